"""Tensors that can be exactly zero."""

from tf_lint.api import (
    Call,
    Computed,
    Const,
    Event,
    Frame,
    Item,
    Operation,
    Parameter,
    Program,
    Value,
    constant,
    is_epsilon,
    is_layer_call,
    leaves,
    lineage,
    numerics,
    remembered,
    tensor_count,
)


def is_unguarded_zero(value: Value, at: Event, program: Program) -> bool:
    """Whether the value can be zero, and its function neither tests it nor leaves that to callers in the file."""
    if not _can_be_zero(value) or is_tested(value, at, program):
        return False
    function = at.frame.function if at.frame.call is None else None
    called = (call.body.function for call in program.events(Call) if call.body and call.is_reachable)
    return function is None or not any(each and each.node is function.node for each in called)


def is_prediction(value: Value, at: Event, program: Program) -> bool:
    """Whether it is what a compiled loss gets from the model, or one minus that."""
    value = _without_complement(value)
    frames = (frame for frame in at.place.around(Frame) if frame.inputs[1:2] == [value])
    return isinstance(value, Parameter) and any(tensor_count(frame, program) == 2 for frame in frames)


def activation_of(value: Value) -> str | None:
    """Returns "softmax" or "sigmoid" if the value is what one gives, as an op or in a layer, or one minus that."""
    call = _without_complement(value).origin
    if call is None or not is_layer_call(call):
        return numerics.PROBABILITIES.get(call.name or "") if call else None
    layer = call.receiver.origin if call.receiver else None
    if layer is None or layer.body:
        return None
    name = "softmax" if layer.constructs("keras.layers.Softmax") else str(constant(layer.value("activation")))
    return name if name in numerics.PROBABILITIES.values() else None


def is_tested(value: Value, at: Event, program: Program) -> bool:
    """Whether the function compares the value, or is one side of a `cond`: its author has thought of zero."""
    if at.frame.function and any(call.name in numerics.CONDITIONS for call in program.calls_with(at.frame.function)):
        return True
    tested = [list(each.operands) for each in program.within(at.frame, Operation) if each.is_comparison]
    tested += [call.values for call in program.within(at.frame, Call) if call.name in numerics.COMPARISONS]
    parts = lineage(value, sources=lambda each: _input(each, numerics.KEEP_ZERO))
    return any(part in given for part in parts for given in tested)


@remembered
def _can_be_zero(value: Value) -> bool:
    """Whether it is a sum, a norm, a deviation or a probability, and nothing was added to it."""
    if isinstance(value, Item):
        return value.index == Const(1) if _input(value.base, numerics.MOMENTS) else _can_be_zero(value.base)
    if isinstance(value, Computed) and value.operation.operator in ("+", "*"):
        return (all if value.operation.operator == "+" else any)(map(_can_be_zero, value.operation.operands))
    return (
        bool(activation_of(value) or _input(value, numerics.DEVIATIONS))
        or any(map(_can_be_zero, _input(value, numerics.KEEP_ZERO)))
        or not all(map(_is_positive, _input(value, numerics.SUMS)))
    )


@remembered
def _is_positive(value: Value) -> bool:
    if isinstance(value, Computed):
        operator, parts = value.operation.operator, value.operation.operands
        is_shifted = operator == "+" and any(isinstance(part, Const) or is_epsilon(part) for part in parts)
        return is_shifted or (operator in ("+", "*", "/") and any(map(_is_positive, parts)))
    if isinstance(value, Item):
        return any(map(_is_positive, _input(value.base, numerics.KEEP_POSITIVE)))
    return (
        bool(activation_of(value) or value.is_made_by(*numerics.POSITIVE))
        or any(constant(leaf) for each in _input(value, numerics.LITERALS) for leaf in leaves(each))
        or any(map(_is_positive, _input(value, numerics.KEEP_POSITIVE)))
    )


def _input(value: Value, ops: frozenset[str]) -> list[Value]:
    """Returns the first argument in a list if one of the ops made the value, or else an empty list."""
    return value.origin.values[:1] if value.origin and value.origin.name in ops else []


def _without_complement(value: Value) -> Value:
    """Returns the `p` of `1 - p`, and any other value as it is."""
    parts = value.operation.operands if isinstance(value, Computed) and value.operation.operator == "-" else ()
    return parts[1] if len(parts) == 2 and parts[0] == Const(1) else value
