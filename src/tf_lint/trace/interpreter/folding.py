"""Operators on known values. Each function returns None when its operands do not decide the result."""

import operator
from collections.abc import Callable
from typing import Any

from tf_lint.trace.definitions import Definition, Method
from tf_lint.trace.interpreter.state import content
from tf_lint.trace.values import (
    NONE,
    Const,
    Container,
    Instance,
    Mapping,
    OneOf,
    ProjectModule,
    Sequence,
    Symbol,
    Value,
)

MAX_ITEMS = 256
_MAX_NUMBER = 1 << 64
_MAX_TEXT = 4096

_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": lambda base, power: base**power if abs(power) <= 64 else None,
    "<<": lambda number, bits: number << bits if bits <= 64 else None,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
}
_ORDER: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPERATIONS = _BINARY | _ORDER
_UNARY: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "~": operator.invert}


def attempt(function: Callable[..., object], *operands: object) -> Const | None:
    """Returns what one of Python's pure functions gives for constants, or None if it fails or is very large."""
    try:
        result = function(*operands)
    except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError):
        return None
    if isinstance(result, str):
        return Const(result) if len(result) <= _MAX_TEXT else None
    return Const(result) if isinstance(result, int | float) and abs(result) < _MAX_NUMBER else None


def unary(sign: str, operand: Value) -> Value | None:
    if sign == "not":
        known = truth(operand)
        return None if known is None else Const(not known)
    return attempt(_UNARY[sign], operand.value) if isinstance(operand, Const) else None


def binary(sign: str, left: Value, right: Value) -> Const | Sequence | None:
    if isinstance(left, Const) and isinstance(right, Const):
        # Repeating or formatting text can take any amount of memory.
        is_text = isinstance(left.value, str) or isinstance(right.value, str)
        if sign not in _BINARY or (is_text and sign != "+"):
            return None
        return attempt(_BINARY[sign], left.value, right.value)
    if not isinstance(left, Sequence):
        return None
    if sign == "+" and isinstance(right, Sequence) and len(left.items) + len(right.items) <= MAX_ITEMS:
        return Sequence(left.kind, left.items + right.items, left.is_exact and right.is_exact)
    if sign == "*" and isinstance(right, Const) and isinstance(right.value, int):
        is_small = len(left.items) * right.value <= MAX_ITEMS
        return Sequence(left.kind, left.items * right.value, left.is_exact) if is_small else None
    return None


def compare(sign: str, left: Value, right: Value) -> bool | None:
    if sign in ("is not", "!=", "not in"):
        positive = compare({"is not": "is", "!=": "==", "not in": "in"}[sign], left, right)
        return None if positive is None else not positive
    if sign == "in":
        return _contains(content(right), left)
    if sign in ("is", "==") and right == NONE:
        return _is_none(left)
    if not (isinstance(left, Const) and isinstance(right, Const)):
        return None
    outcome = attempt(_ORDER.get(sign, operator.eq), left.value, right.value)
    return None if outcome is None else bool(outcome.value)


def truth(value: Value) -> bool | None:
    if isinstance(value, Const):
        return bool(value.value)
    if isinstance(value, (Definition, Method, ProjectModule)):
        return True
    # A name below a library's top module may be a flag.
    if isinstance(value, Symbol) and value.path == value.root:
        return True
    size = length(value)
    return None if size is None else size > 0


def length(value: Value) -> int | None:
    """Returns a collection's size. That of an empty list, dict or text is unknown, since unseen code often fills it."""
    held = content(value)
    if isinstance(held, Const) and isinstance(held.value, str):
        return len(held.value) or None
    if not isinstance(held, (Sequence, Mapping)) or not held.is_exact:
        return None
    size = len(held.items if isinstance(held, Sequence) else held.entries)
    return None if size == 0 and isinstance(value, Container) else size


def _is_none(value: Value) -> bool | None:
    if isinstance(value, Const):
        return value.value is None
    if isinstance(value, OneOf):
        return False if all(_is_none(each) is False for each in value.alternatives) else None
    is_object = isinstance(value, (Sequence, Container, Definition, Method, Instance))
    # An annotated parameter has a type too, but may still be None.
    return False if is_object or (value.type and value.origin) else None


def _contains(collection: Value, item: Value) -> bool | None:
    if not isinstance(item, Const):
        return None
    if isinstance(collection, Const):
        outcome = attempt(operator.contains, collection.value, item.value)
        return None if outcome is None else bool(outcome.value)
    if isinstance(collection, Mapping) and collection.is_exact and collection.entries:
        return item.value in collection.entries
    if isinstance(collection, Sequence) and collection.is_exact and collection.items:
        return item in collection.items or (False if all(type(each) is Const for each in collection.items) else None)
    return None
