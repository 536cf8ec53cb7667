"""Where numbers were before they were picked, reshaped or converted."""

from collections.abc import Iterable

from tf_lint.library import preparation
from tf_lint.library.preparation import SPLIT
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import lineage, operands
from tf_lint.trace.values import Element, Item, Mapping, Member, OneOf, Sequence, Value


def regrouped(value: Value) -> Iterable[Value]:
    """Returns the values whose numbers this one holds unchanged."""
    if call := value.origin:
        if call.name == SPLIT:
            return [each.value for each in call.positional[:1]]
        if call.name in preparation.REGROUPING_FUNCTIONS:
            return call.values[:1]
        return (
            [call.receiver] if call.receiver and call.method in preparation.REGROUPING_METHODS and not call.body else []
        )
    if isinstance(value, Member):
        return [value.base] if value.name in ("iloc", "loc", "values") else []
    return operands(value) if isinstance(value, Sequence | Mapping | Item | Element | OneOf) else []


def first_input(call: Call) -> Value | None:
    """Returns a method's object, or else a function's first argument."""
    return call.receiver if call.name is None and call.receiver else next(iter(call.values), None)


def operation_name(call: Call | None) -> str:
    """Returns `argmax` for `np.argmax(x)`, `tf.argmax(x)` and `x.argmax()`, and nothing for the project's own."""
    return "" if call is None or call.body else call.method or (call.name or "").rpartition(".")[2]


def trail(value: Value, *through: str) -> list[Value]:
    """Returns the value and each earlier form of it, back to the first that is no regrouping of one other.

    `through` names more functions and methods to look through.
    """

    def earlier(each: Value) -> list[Value]:
        call = each.origin
        found = [first_input(call)] if call and operation_name(call) in through else list(regrouped(each))
        return list(filter(None, found)) if len(found) == 1 else []

    return list(lineage(value, sources=earlier))
