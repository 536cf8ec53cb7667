"""What `fit` and `evaluate` need: a compiled model, a loss, and an optimizer of its own."""

from collections.abc import Iterator

from tf_lint.library.layers import WEIGHTED
from tf_lint.library.program import Program
from tf_lint.library.readiness import FITS, SCORES
from tf_lint.library.results import OPTIMIZER
from tf_lint.library.spellings import SUPPORTED
from tf_lint.model.artifacts.artifacts import Artifact
from tf_lint.model.lifetimes import has_had
from tf_lint.model.needs.needs import Unmet, model_runs
from tf_lint.model.network.networks import Network
from tf_lint.model.objects import escapes
from tf_lint.model.training.compiles import Compile
from tf_lint.model.training.trainings import Fit, Training
from tf_lint.model.updates.calls import zipped_pairs
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import walk
from tf_lint.trace.events import Call
from tf_lint.trace.paths import may_stop, open_branches
from tf_lint.trace.places import Loop, Run
from tf_lint.trace.truth import Truth
from tf_lint.trace.values import NONE, Instance, Member, Result, Symbol, Value

_OWN_SCORING = ("test_step", "compute_loss", "make_test_function", "evaluate")


def compile_needs(program: Program) -> Iterator[Unmet]:
    for call, network in model_runs(program, *FITS, *SCORES):
        compiled, details = Compile.of(network), {"method": call.method}
        if compiled is None:
            if _is_uncompiled(network):
                yield Unmet(
                    "uncompiled",
                    call,
                    details=details,
                    related=_made(network),
                    cause=network.value,
                    subject=network.value,
                )
        elif (
            _lacks_loss(compiled) and (message := _without_loss(call, network, compiled)) and not network.may_add_losses
        ):
            yield Unmet(
                message,
                call,
                details=details,
                related=[compiled.call],
                cause=compiled.call,
                versions=None if message == "lossless" and call.method in FITS else SUPPORTED,
                flavor=call.flavor,
            )


def optimizer_needs(program: Program) -> Iterator[Unmet]:
    """Keras 3 builds an optimizer for the weights that it first updates, and refuses any other."""
    first: dict[tuple[Value, Run], Training] = {}
    for training in program.reachable(Training):
        optimizer, call = training.optimizer, training.call
        if not (isinstance(optimizer, Result) and optimizer.call.constructs(OPTIMIZER)):
            continue
        # Keras 2's legacy optimizers take new weights at any time.
        if isinstance(callee := optimizer.call.callee, Symbol) and ".legacy." in callee.path:
            continue
        earlier = first.setdefault((optimizer, call.run), training)
        if any(each.method in ("build", "__init__") for each in program.calls_on(optimizer)):
            continue
        if _is_remade(training, optimizer.call) if earlier is training else _has_other_weights(training, earlier):
            related = [optimizer.call if earlier is training else earlier.call]
            flavor = optimizer.call.flavor
            yield Unmet("optimizer", call, related=related, cause=optimizer, versions=SUPPORTED, flavor=flavor)


def _made(network: Network) -> list[Call]:
    return [network.value.origin] if network.value.origin else []


def _is_uncompiled(network: Network) -> bool:
    model, program = network.value, network.program
    if network.state.is_compiled is not Truth.UNKNOWN:
        return network.state.is_compiled is Truth.NO
    if (
        (own := program.calls_on(model, "compile"))
        and all(_forgets_keras(each, program) for each in own)
        and network.construction
    ):
        return not (isinstance(model, Instance) and model.cls.has_unknown_base) and not escapes(model, program)
    file = next((each for each in program.all(Artifact) if each.call is model.origin), None)
    writer = file.writer if file and len(file.writers) == 1 else None
    if not (writer and writer.network and writer.call.is_implied_by(network.at)):
        return False
    return writer.network.state.is_compiled is Truth.NO and has_had(model, program, network.at, "compile") is Truth.NO


def _forgets_keras(compiling: Call, program: Program) -> bool:
    """Whether it runs a class's own `compile`, which only sets attributes and never calls its parent's."""
    function = compiling.body.function if compiling.body else None
    attributes = (
        {each.name for each in walk(function.node) if isinstance(each, nodes.Attribute)} if function else {"compile"}
    )
    inner = program.within(compiling.body, Call) if compiling.body else ()
    return not any("compile" in name for name in (*attributes, *(each.method or "" for each in inner)))


def _lacks_loss(compiled: Compile) -> bool:
    is_sketch = any(isinstance(each.value, nodes.OtherLiteral) for each in compiled.call.node.arguments)
    return compiled.given("loss") == NONE and not is_sketch


def _without_loss(call: Call, network: Network, compiled: Compile) -> str | None:
    """Returns the message for a run of a model that was compiled with no loss, if Keras's own step needs one."""
    model = network.value
    if not compiled.has_own_step:
        return "lossless"
    if not isinstance(model, Instance) or any(map(model.cls.find, _OWN_SCORING)) or not model.cls.find("train_step"):
        return None
    validates = any(each.call is call and each.validates is Truth.YES for each in network.program.all(Fit))
    return "test-step" if validates or call.method in SCORES else None


def _updated(training: Training) -> list[Network]:
    """Returns the models whose weights the call updates, or none if there may be other weights too."""
    if training.is_by_keras:
        return [] if training.compiled and training.compiled.has_own_step else training.networks
    sources = [each.sources for each in training.gradients]
    is_whole = len(sources) == 1 and isinstance(sources[0], Member)
    variables = (zipped_pairs(training.call) or training.call).values[1:2]
    return training.networks if is_whole and variables == sources else []


def _learners(network: Network) -> list[Value]:
    """Returns the layers, at any depth, whose weights it is sure to train."""
    if network.state.is_frozen is not Truth.NO or not network.is_transparent:
        return []
    own = [network.value] if network.value.is_a(*WEIGHTED) else []
    return own + [layer for part in network.state.learning_layers for layer in _learners(part)]


def _has_other_weights(training: Training, earlier: Training) -> bool:
    before, now = _updated(earlier), _updated(training)
    if not (before and now and earlier.call.precedes(training.call)):
        return False
    known = {before[0].value, *before[0].all_layers}
    is_sure = not any(open_branches(earlier.call.place)) or earlier.call.is_implied_by(training.call)
    return is_sure and bool(_learners(before[0])) and not known.issuperset(_learners(now[0]))


def _is_remade(training: Training, optimizer: Call) -> bool:
    """Whether each pass of a loop trains new layers with the one optimizer, as in cross-validation."""
    made = [layer.origin for network in _updated(training) for layer in _learners(network) if layer.origin]
    for loop in training.call.place.around(Loop):
        if optimizer.place.is_within(loop) or not loop.is_repeated or loop.count in (0, 1) or may_stop(loop):
            continue
        if any(each.place.is_within(loop) and not any(open_branches(each.place, loop)) for each in made):
            return not any(open_branches(training.call.place, loop))
    return False
