"""What a library's calls demand of their arguments. Plain functions were probed, and the rest is stated here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tf_lint.library import table
from tf_lint.library.externals import is_layer_call
from tf_lint.library.layers import MERGE_FUNCTIONS
from tf_lint.library.objectives import LOSS, METRIC
from tf_lint.library.program import Program
from tf_lint.library.readiness import ON_BATCH, RUNS
from tf_lint.library.registry import OPS
from tf_lint.library.results import CALLBACK, DATASET, LAYER, MODEL, OPTIMIZER, SEQUENTIAL, TAPE
from tf_lint.library.sorts import Demand, Sort
from tf_lint.library.spellings import CURRENT, SUPPORTED
from tf_lint.model.contracts.owners import is_of_known_class, is_unbound
from tf_lint.model.contracts.things import behaviour_behind, thing_of
from tf_lint.model.contracts.uses import NO_DATA, NO_ITEMS, NO_NUMBER, Use
from tf_lint.model.dataset.generators import is_python_feed
from tf_lint.model.network.networks import network_of
from tf_lint.model.tensors.kinds import holds_symbolic, is_array, is_tensor
from tf_lint.trace.events import Argument, Call
from tf_lint.trace.lineage import is_from, leaves, operands
from tf_lint.trace.values import NONE, Mapping, Sequence, Value

_DATA = Demand(NO_DATA, NO_DATA)
_ROWS = Demand(NO_ITEMS, NO_DATA)
# Keras takes `None` for what is not given.
_LABELS = Demand(NO_ITEMS & ~Sort.NONE, NO_DATA & ~Sort.NONE)
_CALLBACKS = Sort.LAYER | Sort.TOOL | Sort.DATA | Sort.DATASET | Sort.INT
_HELD_OUT = Sort.LAYER | Sort.TOOL | Sort.INT
_WATCHED = Demand(NO_DATA | Sort.NUMBER | Sort.ARRAY, Sort.LAYER | Sort.TOOL | Sort.NUMBER)
_PAIR = {"0": _DATA, "1": _DATA}
_RUN = {"x": _ROWS, "y": _LABELS, "callbacks": Demand(_CALLBACKS, _CALLBACKS)}
_METHODS: dict[str | None, dict[str, dict[str, Demand]]] = {
    **{method: {MODEL: _RUN | {"validation_data": Demand(_HELD_OUT, _HELD_OUT)}} for method in RUNS},
    **{
        method: {MODEL: {"x": Demand(NO_DATA | Sort.DATASET, NO_DATA), "y": Demand(_LABELS.items, _LABELS.items)}}
        for method in ON_BATCH
    },
    **{method: {LOSS: _PAIR, METRIC: _PAIR} for method in ("__call__", "update_state")},
    "adapt": {LAYER: {"0": _ROWS}},
    "apply": {OPTIMIZER: {"0": Demand(Sort.ITERATOR)}},
    **{
        method: {TAPE: {"target": _DATA, "source": _WATCHED, "sources": _WATCHED}}
        for method in ("batch_jacobian", "gradient", "jacobian")
    },
    "watch": {TAPE: {"tensor": Demand(_WATCHED.whole & ~Sort.LAYER)}},
}
_TRANSFORMS = ("fit_on_texts", "fit_transform", "inverse_transform", "texts_to_sequences", "transform")
_FUNCTIONS: dict[str | None, dict[str, Demand]] = {
    MODEL: {"inputs": Demand(Sort.NUMBER | Sort.STR), "outputs": Demand(NO_DATA & ~Sort.LAYER, NO_DATA)},
    **{name: {"0": _DATA} for name in MERGE_FUNCTIONS},
    # An array of one function is of no use, though NumPy makes it.
    **{f"numpy.{name}": {"0": Demand(Sort.FUNCTION)} for name in ("array", "asarray")},
}
_SIZE = Demand(Sort.LAYER | Sort.TOOL | Sort.DATASET | Sort.SEVERAL | Sort.FUNCTION | Sort.DICT)
_PATH = Demand(_SIZE.whole & ~Sort.DICT)
_SEEDED = {"random_state": _SIZE}
# These mean the same in every call of TensorFlow's and Keras's.
_BY_NAME = {
    **dict.fromkeys(("epochs", "input_dim", "key_dim", "num_classes", "num_heads", "output_dim", "units"), _SIZE),
    **dict.fromkeys(("subgraph_index", "tensor_index"), Demand(NO_NUMBER | Sort.ARRAY)),
    **dict.fromkeys(("directory", "export_dir", "filepath", "model_path", "saved_model_dir"), _PATH),
    **dict.fromkeys(("image_size", "shape", "target_shape", "target_size"), Demand(items=_SIZE.whole)),
    "max_tokens": Demand(NO_NUMBER & ~Sort.NONE),
    "batch_size": Demand(_SIZE.whole | Sort.STR),
    "input_shape": Demand(items=_SIZE.whole & ~Sort.DICT),
    "seed": _SIZE._replace(whole=_SIZE.whole & ~Sort.SEVERAL),
    "learning_rate": Demand(_SIZE.whole & ~(Sort.FUNCTION | Sort.DICT) | Sort.STR),
    "obj": Demand(Sort.STR | Sort.PATH),
}
# The word that was probed is refused here, but others are not.
_NAMED_BY_WORDS = ("dtype", "legacy", "out_type")
_EVEN_FUNCTIONS = (
    MODEL, "keras.layers.concatenate", "tensorflow.concat", "tensorflow.constant", "tensorflow.convert_to_tensor",
)  # fmt: skip


def arguments_used(call: Call, program: Program) -> Iterator[Use]:
    """Yields a use for each argument of a library's call, and for each item of one, that seems to be refused."""
    if not call.arguments or is_unbound(call.callee):
        return
    for argument, demand in _demands(call, program):
        value, node = argument.value, argument.node
        is_nested = isinstance(value, Sequence) or (
            isinstance(value, Mapping) and demand is _ROWS and call.is_method(MODEL)
        )
        is_filled = isinstance(value, Sequence) and bool(value.passes)
        is_known = is_filled or (isinstance(value, Sequence | Mapping) and value.is_exact)
        items = operands(value) if is_nested and is_known and demand.items else ()
        for each, refused in ((value, demand.whole), *((item, demand.items) for item in items)):
            if not (node and refused and (thing := thing_of(each, program)).sorts & refused):
                continue
            if not (refused is _CALLBACKS and (each.is_a(CALLBACK) or thing.name == "History")):
                yield Use(call, node, each, refused, callee=_title(call, program))
    for argument, parts, refused in _nested(call, program):
        yield from (Use(call, argument.node, each, refused, callee=_title(call, program)) for each in parts)


def _title(call: Call, program: Program) -> str:
    return call.method if call.method and call.method != "__call__" else program.tree.text(call.node.function)


def _demands(call: Call, program: Program) -> Iterator[tuple[Argument, Demand]]:
    probed = behaviour_behind(call, program)
    stated = _stated(call, probed is not None, program)
    for demands in filter(None, (probed and probed.demands, stated)):
        for key, argument in (*enumerate(call.positional), *call.binding.given.items()):
            if demand := demands.get(str(key)):
                takes_word = argument.keyword in _NAMED_BY_WORDS or _is_on_dates(call)
                yield argument, demand._replace(whole=demand.whole & ~Sort.STR) if takes_word else demand


def _is_on_dates(call: Call) -> bool:
    """Whether it is a range with a dtype, which may run between two strings."""
    return call.name == "numpy.arange" and not call.lacks("dtype", 3)


def _stated(call: Call, is_probed: bool, program: Program) -> dict[str, Demand]:
    receiver, name = call.receiver, call.name or ""
    if is_probed:
        return _FUNCTIONS.get(name, {})
    if call.method in _TRANSFORMS and receiver and (receiver.type or Sort.TOOL in thing_of(receiver, program).sorts):
        return {"0": _ROWS}
    if call.method in ("set_weights", "write"):
        return {"0": Demand(Sort.FUNCTION, Sort.FUNCTION)}
    if call.method in ("fit", "predict", "score") and receiver and is_from(receiver, "sklearn"):
        return dict.fromkeys("01", Demand(NO_DATA & ~Sort.NONE))
    if call.signature is None and call.owner is None:
        return _SEEDED if name.startswith("sklearn.") else _FUNCTIONS.get(name, {})
    is_op = name in OPS and name.partition(".")[0] in table.ROOTS and not name.startswith("keras.layers.")
    found = _BY_NAME | _FUNCTIONS.get(name, {"0": _DATA} if is_op else {})
    if name != "tensorflow.saved_model.save":
        del found["obj"]
    if call.argument("input_shape") and _is_first_layer(call.result, program):
        found["input_shape"] = found["input_shape"]._replace(whole=Sort.NUMBER)
    # Keras 3.0 takes a name in that place for true.
    if call.name == SEQUENTIAL and program.versions_of(call.flavor) == CURRENT:
        found["trainable"] = Demand(Sort.STR)
    if call.is_method(MODEL) and not is_array(call.value("x") or NONE):
        # Beside batches, Keras does not look at it.
        del found["batch_size"]
    for owner, demands in _METHODS.get(call.method, {}).items():
        found |= demands if receiver and receiver.is_a(owner) and is_of_known_class(receiver) else {}
    if "y" in found and (x := call.value("x")) and (x.is_a(DATASET) or is_python_feed(x)):
        del found["y"]
    return found


def _is_keras3(call: Call, program: Program) -> bool:
    return program.versions_of(call.flavor) <= SUPPORTED


def _is_first_layer(layer: Value, program: Program) -> bool:
    """Whether a Sequential starts with it. Keras 3 reads no other layer's `input_shape`."""
    models = (call.receiver or call.result for call in program.calls_with(layer))
    return any(each.is_a(SEQUENTIAL) and layer in network_of(each, program).layers[:1] for each in models)


def _nested(call: Call, program: Program) -> Iterator[tuple[Argument, Iterable[Value], Sort]]:
    """Yields the arguments whose parts refuse a sort only at times, with those parts."""
    if call.method == "compile" and call.receiver and call.is_method(MODEL):
        if (metrics := call.argument("metrics")) and isinstance(metrics.value, Sequence | Mapping):
            yield metrics, leaves(metrics.value), Sort.INT
        # Keras 2 takes the metrics in that place.
        weights = call.argument("loss_weights")
        if weights and _is_keras3(call, program) and program.calls_on(call.receiver, "fit", "evaluate"):
            yield weights, leaves(weights.value), Sort.STR | Sort.LAYER | Sort.TOOL
    is_model = call.is_method(MODEL, *RUNS) or is_layer_call(call)
    is_merging = call.name in MERGE_FUNCTIONS and _is_keras3(call, program)
    is_joining = is_merging or call.name in _EVEN_FUNCTIONS or call.method in ("fit_on_texts", "texts_to_sequences")
    if is_joining or (is_model and _is_keras3(call, program)):
        # A number cannot stand among strings or tensors.
        for argument in call.arguments if is_joining and not is_merging else call.positional[:1]:
            items = argument.value.items if isinstance(argument.value, Sequence) else ()
            if any(_is_unlike_number(each, call, program) for each in items):
                yield argument, items, Sort.INT


def _is_unlike_number(value: Value, call: Call, program: Program) -> bool:
    is_data = call.name in (None, "tensorflow.concat", *MERGE_FUNCTIONS)
    sorts = thing_of(value, program).sorts
    return bool(sorts & (Sort.STR | Sort.SEVERAL) or holds_symbolic(value) or (is_data and is_tensor(value)))
