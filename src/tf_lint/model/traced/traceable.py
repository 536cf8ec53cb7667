"""Whether a function that runs eagerly would still work under `tf.function`."""

from tf_lint.library.program import Program
from tf_lint.library.results import MODEL, TAPE
from tf_lint.library.tracing import COMPILED_MODEL_METHODS
from tf_lint.model.tensors.kinds import is_tensor
from tf_lint.model.traced.functions import makes_state
from tf_lint.model.traced.numbers import changing_loops
from tf_lint.model.traced.reads import values_read
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call, Event, LoopEntered, Store
from tf_lint.trace.lineage import leaves
from tf_lint.trace.paths import open_branches
from tf_lint.trace.places import Frame, Loop
from tf_lint.trace.values import Const, Container, Symbol

_HARMLESS = ("builtins.zip", "builtins.len", "builtins.list", "builtins.tuple", "builtins.sum", "builtins.super")
_GRAPH_METHODS = frozenset(
    {"__call__", "apply", "apply_gradients", "assign", "assign_add", "assign_sub", "gradient", "result"}
    | {"update_state", "watch"}
)


def is_traceable(frame: Frame, program: Program) -> bool:
    """Whether the function only runs ops, in a straight line, and on the same objects every time."""
    given = (leaf for value in frame.arguments.values() for leaf in leaves(value))
    others = (call.body for call in program.events(Call) if call.body and call.body.function is frame.function)
    return (
        not any(isinstance(event, Store | LoopEntered) for event in program.within(frame, Event))
        and all(_is_op(call) and not any(open_branches(call.place, frame)) for call in program.within(frame, Call))
        and not any(makes_state(loop, program) for loop in frame.around(Loop))
        and not any(any(changing_loops(value, program)) for value in given)
        and all(_objects(other) == _objects(frame) for other in others)
    )


def is_traceable_in_importers(function: nodes.FunctionDef, program: Program) -> bool:
    """Whether other files call a function of the linted one, and each of their calls could be traced."""
    importers = program.index.importers(program) if program.index else None
    runs = [
        (call.body, importer)
        for importer in importers or ()
        for call in importer.events(Call)
        if call.body
        and call.body.path == program.path
        and call.body.function
        and call.body.function.node.start == function.start
    ]
    return bool(runs) and all(is_traceable(frame, importer) for frame, importer in runs)


def eager_only_call(frame: Frame, program: Program) -> Call | None:
    """Returns the first call in the function that would raise under `tf.function`."""
    return next(filter(_is_eager_only, program.within(frame, Call)), None)


def _is_eager_only(call: Call) -> bool:
    runs_model = call.body is None and call.is_method(MODEL, *COMPILED_MODEL_METHODS, "predict_on_batch")
    return runs_model or any(call.name is None or is_tensor(value) for value in values_read(call))


def _objects(frame: Frame) -> list[object]:
    return [value for value in frame.arguments.values() if value.type or isinstance(value, Const)]


def _is_op(call: Call) -> bool:
    if isinstance(call.callee, Symbol):
        return call.name in (*_HARMLESS, TAPE) or (is_tensor(call.result) and not call.result.type)
    return call.body is not None or (call.method in _GRAPH_METHODS and not isinstance(call.receiver, Container))
