"""What works only on a model that has been built, applied to a symbolic tensor, compiled or fitted."""

from collections.abc import Collection, Iterator

from tf_lint.library.layers import WEIGHTED
from tf_lint.library.program import Program
from tf_lint.library.readiness import ENDS, FITS, PREDICTS, SEQUENTIAL_ENDS
from tf_lint.library.results import LAYER, MODEL, SEQUENTIAL
from tf_lint.library.spellings import KERAS2_VERSION, SUPPORTED
from tf_lint.model.artifacts.artifacts import Artifact
from tf_lint.model.artifacts.refusals import is_path_refused
from tf_lint.model.needs.needs import Unmet
from tf_lint.model.network.networks import Network, network_of
from tf_lint.model.network.state import picked_from
from tf_lint.syntax import nodes
from tf_lint.trace.events import Access, Call, Event
from tf_lint.trace.lineage import earliest
from tf_lint.trace.places import RunKind
from tf_lint.trace.references import hands_on_method
from tf_lint.trace.truth import Truth
from tf_lint.trace.values import Instance, Member, Sequence, Value

# Each with the versions that refuse it, or None for all. Keras 2 restores a TensorFlow checkpoint later, when it can.
_NEED_WEIGHTS = {
    "count_params": None,
    "export": None,
    "load_weights": SUPPORTED,
    "save_weights": SUPPORTED,
    "set_weights": None,
    "summary": {KERAS2_VERSION},
}

_OWN_RUNNING = ("build", "__call__", "add", "fit", "train_step", "predict_step")


def build_needs(program: Program) -> Iterator[Unmet]:
    for call in (*program.method_calls(*_NEED_WEIGHTS), *program.calls_of("keras.utils.plot_model")):
        model, name = call.receiver or call.value("model"), call.method or "plot_model"
        if (
            model is None
            or not model.is_a(LAYER)
            or call.is_own
            or (name == "set_weights" and not _gives_weights(call, program))
        ):
            continue
        # Keras looks at the path first, and the rule about paths reports that.
        refused = (each.call for each in program.all(Artifact) if is_path_refused(each))
        if _is_unbuilt(network_of(model, program, call)) and not (name == "load_weights" and call in refused):
            message = "saved-unbuilt" if name == "save_weights" else "unbuilt"
            yield _unmet(message, call, model, name, _NEED_WEIGHTS.get(name))
    for access in program.events(Access):
        is_gained = access.name in (*ENDS, *SEQUENTIAL_ENDS, "history", "optimizer") and access.base.is_a(MODEL)
        if is_gained and (lack := _missing(access, network_of(access.base, program, access))):
            yield _unmet(lack, access, access.base, access.name, SUPPORTED)
    yield from _ends_of_picked_layers(program)
    for call in program.method_calls(*FITS, *PREDICTS, "__call__"):
        if call.receiver and call.receiver.is_a(SEQUENTIAL) and _is_empty(network_of(call.receiver, program, call)):
            yield _unmet("empty", call, call.receiver, "", SUPPORTED)


def _unmet(message: str, event: Event, model: Value, name: str, versions: Collection[str] | None) -> Unmet:
    related, flavor = [model.origin] if model.origin else [], model.type.flavor if model.type else None
    return Unmet(
        message, event, word=name, related=related, subject=model, cause=model, versions=versions, flavor=flavor
    )


def _is_empty(network: Network) -> bool:
    """Whether it is a Sequential that the running script has given no layer, and that Keras's own `build` meets."""
    model, made, at = network.value, network.construction, network.at
    is_own = isinstance(model, Instance) and (model.cls.has_unknown_base or any(map(model.cls.find, _OWN_RUNNING)))
    is_in_sight = made is not None and at is not None and made.run is at.run and at.run.kind is RunKind.MAIN
    is_in_sight = is_in_sight and not hands_on_method(model, network.program, "add")
    return is_in_sight and not is_own and not network.slots and not network.calls("add")


def _is_unbuilt(network: Network) -> bool:
    is_weighted = any(each.is_a(*WEIGHTED) for each in (network.value, *network.all_layers))
    return is_weighted and network.state.is_built is Truth.NO


def _gives_weights(call: Call, program: Program) -> bool:
    """Whether `set_weights` gets any. One unbuilt model can take the empty list of another."""
    weights = call.value("weights", 0)
    if isinstance(weights, Sequence):
        return weights.is_exact and bool(weights.items)
    source = weights.origin if weights else None
    if not (source and source.method == "get_weights" and source.receiver):
        return False
    network = network_of(source.receiver, program, source)
    return network.state.is_built is Truth.YES and any(each.is_a(*WEIGHTED) for each in network.all_layers)


def _missing(access: Access, network: Network) -> str | None:
    """Returns the message for an attribute that the model does not have yet."""
    model, state = network.value, network.state
    if any(store.name == access.name for store in network.program.stores_on(model)):
        return None
    if access.name == "history":
        return "unfitted-model" if state.has_history is Truth.NO else None
    if access.name == "optimizer":
        return "no-optimizer" if state.is_compiled is Truth.NO else None
    if access.name in ENDS:
        message = "unwired" if model.is_a(SEQUENTIAL) else "unwired-subclass" if isinstance(model, Instance) else None
        return message if state.is_wired is Truth.NO else None
    return "unbuilt" if model.is_a(SEQUENTIAL) and _is_unbuilt(network) else None


def _ends_of_picked_layers(program: Program) -> Iterator[Unmet]:
    """Yields `model.layers[0].output` and the like, on a Sequential that has never seen an input."""
    for node in program.tree.all(nodes.Attribute):
        for value, place in program.readings(node) if node.name in ENDS else ():
            model = earliest(value.base, picked_from) if isinstance(value, Member) else value
            if not model.is_a(SEQUENTIAL) or (isinstance(value, Member) and model is value.base):
                continue
            # Such a read is no event, so the statement in which the layer is picked gives its moment.
            statement = program.tree.enclosing(node, nodes.Statement) or node
            picks = (each for each in program.events(Access) if each.base is model and each.frame is place.frame)
            picked = [each for each in picks if statement.start <= each.node.start < statement.end]
            if picked and _is_unbuilt(network_of(model, program, picked[0])):
                yield _unmet("unbuilt", Event(node, place, picked[0].order), model, node.name, None)
