"""What a tape did not record."""

from tf_lint.api import (
    LOSS,
    Call,
    Carried,
    Computed,
    Element,
    Event,
    Gradient,
    Item,
    Managed,
    Member,
    Operation,
    Parameter,
    Program,
    Result,
    Term,
    Value,
    is_tensor,
    leaves,
    lineage,
    operands,
    remembered,
)

_TO_NUMPY = ("numpy", "predict", "predict_on_batch")
_MAKE_LISTS = ("tensorflow.split", "tensorflow.unstack", "keras.ops.split", "keras.ops.unstack")
# These hand back the very tensor that they were given, when there is nothing to do.
_MAY_RETURN_THEIR_INPUT = frozenset(
    {"tensorflow.add_n", "tensorflow.cast", "tensorflow.convert_to_tensor", "keras.backend.cast"}
    | {"keras.ops.cast", "keras.ops.convert_to_tensor"}
)


def missed_op(gradient: Gradient) -> Event | None:
    """Returns the op at which the way from the variables to the loss is certain to leave the tape."""
    has_block = blocks_of(gradient.tape, gradient.program)
    return (_unrecorded_last_op(gradient) or _broken_link(gradient)) if has_block else None


def blocks_of(tape: Value, program: Program) -> list[Managed]:
    """Returns the `with` blocks of a tape. One that is entered by hand has none."""
    return [block for block in _blocks(program) if block.manager is tape]


@remembered
def _blocks(program: Program) -> set[Managed]:
    places = {event.place for event in (*program.events(Call), *program.events(Operation))}
    return {block for place in places for block in place.around(Managed)}


def _unrecorded_last_op(gradient: Gradient) -> Event | None:
    """Returns the op that made the loss, if the tape did not see it."""
    loss, made = gradient.loss, _op_of(gradient.loss)
    if made is None or gradient.records(made) or loss in lineage(gradient.sources):
        return None
    if isinstance(loss, Computed):
        is_op = loss.operation.operator in ("*", "/", "-", "**") or any(map(_is_loss, operands(loss)))
    else:
        # An unknown function that is given a prediction and something else is taken for a loss.
        is_unknown = isinstance(made, Call) and made.method == "__call__" and not made.body and len(made.values) > 1
        is_op = _is_loss(loss) or (is_unknown and any(_is_prediction(each, gradient) for each in operands(loss)))
    return made if is_op or is_tensor(loss) else None


def _broken_link(gradient: Gradient) -> Event | None:
    """Returns where the variables' only way to the loss leaves the tape, if all others are known to end elsewhere."""
    owners = {*gradient.models, *(leaf for leaf in leaves(gradient.sources) if leaf.is_a("tensorflow.Variable"))}

    def sources(value: Value) -> list[Value] | None:
        return [] if _is_off_tape(value, gradient) else _sources(value, gradient)

    ways = list(lineage(gradient.loss, sources=lambda each: sources(each) or ()))
    ends = [each for each in ways if _is_off_tape(each, gradient)]
    if None in map(sources, ways) or not set(ends).isdisjoint(lineage(gradient.sources)):
        return None
    return next((_op_of(each) for each in ends if not owners.isdisjoint(lineage(each))), None)


def _is_off_tape(value: Value, gradient: Gradient) -> bool:
    """Whether the op that made the value is NumPy's, or is one that the tape did not see."""
    made = _op_of(value)
    call = made if isinstance(made, Call) and not made.body else None
    is_numpy = call is not None and (call.method in _TO_NUMPY or (call.name or "").startswith("numpy."))
    is_op = is_tensor(value) or _is_prediction(value, gradient)
    return is_numpy or (made is not None and is_op and not gradient.records(made))


def _op_of(value: Value) -> Event | None:
    if isinstance(value, Computed):
        joins_lists = any(part.is_made_by(*_MAKE_LISTS) for part in operands(value))
        return None if joins_lists else value.operation
    made = value.origin if value.type is None and isinstance(value, Result) else None
    return None if made and made.name in _MAY_RETURN_THEIR_INPUT else made


def _is_prediction(value: Value, gradient: Gradient) -> bool:
    return value.origin is not None and value.origin.method == "__call__" and value.origin.receiver in gradient.models


def _is_loss(value: Value) -> bool:
    return value.origin is not None and value.origin.is_method(LOSS, "__call__")


def _sources(value: Value, gradient: Gradient) -> list[Value] | None:
    """Returns what it was made from. None if it may be a variable, or may have been made with one."""
    if isinstance(value, Result):
        call = value.call
        is_plain = (call.name is not None and is_tensor(value)) or _is_loss(value)
        return call.values if is_plain and not (value.type or call.body or call.callbacks or call.is_opaque) else None
    if isinstance(value, Parameter) or (isinstance(value, Member) and value.name in ("shape", "dtype")):
        return []
    if isinstance(value, Element | Carried):
        is_inside = value.loop is None or any(each.manager is gradient.tape for each in value.loop.around(Managed))
        return None if is_inside else []
    return list(operands(value)) if isinstance(value, Computed | Item) or not isinstance(value, Term) else None
