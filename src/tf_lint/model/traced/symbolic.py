"""Which values in traced code are tensors that have no value yet."""

from collections.abc import Callable
from functools import cache

from tf_lint.library.objectives import LOSS, METRIC
from tf_lint.library.program import Program
from tf_lint.library.results import DATASET, LAYER, TAPE
from tf_lint.library.tracing import NUMPY_ARRAYS
from tf_lint.model.origins import is_foreign
from tf_lint.model.tensors.kinds import ARITHMETIC, is_tensor
from tf_lint.model.traced.compiled import tensor_count
from tf_lint.model.traced.tracers import Tracer, has_input_signature, is_traced, tracers
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import earliest, leaves, operands
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import Frame, Place
from tf_lint.trace.values import Carried, Computed, Element, Item, OneOf, Parameter, Result, Term, Value

_OPERATORS = ARITHMETIC | {"==", "!=", "not"}
_TENSOR_METHODS = ((TAPE, "gradient"), (LOSS, "__call__"), (METRIC, "result"))


def symbolic_test(place: Place, program: Program, if_tensor: bool) -> Callable[[Value], bool]:
    """Returns the function that answers `Traced.is_symbolic` at a place."""
    given = {value for each in tracers(place, program) for value in _placeholders(*each, program, if_tensor)}

    @cache
    def is_symbolic(value: Value) -> bool:
        if value in given:
            return True
        if isinstance(value, Result):
            return is_symbolic_result(value.call)
        if isinstance(value, OneOf):
            return all(map(is_symbolic, value.options))
        if isinstance(value, Element) and value.iterable.is_a(DATASET):
            return value.loop is not None and is_traced(value.loop, program)
        is_derived = isinstance(value, Computed) and value.operation.operator in _OPERATORS
        return (is_derived or isinstance(value, Item | Element | Carried)) and any(map(is_symbolic, operands(value)))

    def is_symbolic_result(call: Call) -> bool:
        value = call.result
        if value.is_a("tensorflow.Variable") or call.is_method(LAYER, "add_weight"):
            return True
        if not is_traced(call.place, program):
            return False
        if is_tensor(value) or any(call.is_method(*method) for method in _TENSOR_METHODS):
            return True
        is_open = if_tensor and not value.type and call.name is None and not is_foreign(value)
        return is_open and any(is_symbolic(leaf) for each in call.values for leaf in leaves(each))

    return is_symbolic


def _placeholders(frame: Frame, tracer: Tracer, program: Program, if_tensor: bool) -> list[Value]:
    """Returns the arguments of a traced function that tracing replaces with symbolic tensors."""
    if frame.function is None:
        return []
    parameters = frame.function.node.parameters[frame.receiver is not None :]
    required = [frame.arguments[each.name] for each in parameters if each.default is None and each.kind != "**"]
    if tracer is Tracer.DATASET:
        unset = [each for each in required if isinstance(each, Parameter) and each.function is frame.function]
        return [*unset[: 1 if _may_have_presets(frame) else None]]
    if tracer is Tracer.KERAS:
        # Traced callers may pass anything, and only the runs from those callers show what.
        is_open = not if_tensor and frame.function.node in _called_from_traced_code(program)
        tensors = [] if is_open else required[: tensor_count(frame, program)]
        return [leaf for value in tensors for leaf in leaves(value) if _may_be_tensor(leaf)]
    is_replaced = _may_be_tensor if if_tensor or has_input_signature(frame) else _is_converted
    return [leaf for value in frame.inputs for leaf in leaves(value) if is_replaced(leaf)]


@remembered
def _called_from_traced_code(program: Program) -> set[nodes.Node]:
    frames = (call.body for call in program.events(Call) if call.body and is_traced(call.place, program))
    return {frame.function.node for frame in frames if frame.function}


def _may_have_presets(frame: Frame) -> bool:
    """Whether a Dataset's step calls it through `functools.partial(function, **settings)`."""
    via = frame.call.via if frame.call else None
    partial = via.values[0].origin if via and via.arguments else None
    return partial is not None and not partial.is_whole


def _may_be_tensor(value: Value) -> bool:
    return isinstance(value, Term) and (value.type is None or value.is_a("tensorflow.Tensor"))


def _is_converted(value: Value) -> bool:
    """Whether it is surely a tensor, an element of a Dataset or a NumPy array."""
    whole = earliest(value, lambda each: each.base if isinstance(each, Item) else None)
    if is_tensor(value) or value.is_a("tensorflow.Tensor") or whole.is_made_by(*NUMPY_ARRAYS):
        return True
    return isinstance(whole, Element) and whole.iterable.is_a(DATASET)
