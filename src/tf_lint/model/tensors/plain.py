"""Arguments as plain Python values, including those that are read from shapes, such as `x.shape[-1] // 2`."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from tf_lint.library.arguments import Evaluator
from tf_lint.library.calls.estimators import fitted_on
from tf_lint.library.calls.loaders import class_count
from tf_lint.library.shapes import MAX_RANK, UNSURE, Shape, is_known_slice
from tf_lint.library.sizes import LARGEST, Count, Size, as_size, product
from tf_lint.library.tensor import single
from tf_lint.model.tensors.seeds import built_for
from tf_lint.trace.events import Call, Operation
from tf_lint.trace.values import (
    Computed,
    Const,
    Element,
    Item,
    Member,
    OneOf,
    Parameter,
    Result,
    Sequence,
    Symbol,
    Value,
)

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
}
_SHAPE_READERS = frozenset(
    {"tensorflow.shape", "keras.ops.shape", "keras.backend.shape", "keras.backend.int_shape", "numpy.shape"}
)
_COPIES = frozenset({"builtins.tuple", "builtins.list", "tensorflow.TensorShape"})
_PRODUCTS = frozenset({"numpy.prod", "math.prod", "tensorflow.reduce_prod"})
_NUMERIC: dict[str | None, Callable[..., Any]] = {
    "builtins.int": int,
    "builtins.round": round,
    "builtins.max": max,
    "builtins.min": min,
    "math.ceil": math.ceil,
    "math.floor": math.floor,
}


def evaluate(value: Value, inference: Evaluator) -> object:
    """Returns a constant, a size's name, a tuple or slice of such things, a `Shape` of unknown rank, or UNSURE."""
    if isinstance(value, Const):
        return value.value
    if isinstance(value, Sequence):
        return tuple(map(inference.plain, value.items)) if value.is_exact else _spelt(value, inference)
    if isinstance(value, OneOf):
        return _agreed([inference.plain(each) for each in value.alternatives])
    if tensor := built_for(value, inference.program) if isinstance(value, Parameter) else measured(value):
        return _sizes(single(inference.data(tensor)).shape)
    if isinstance(value, Member) and value.name in ("ndim", "size"):
        x = single(inference.data(value.base))
        is_known = x.shape.rank is not None and x.holder is None and x.kind is not None
        return UNSURE if not is_known else x.shape.rank if value.name == "ndim" else _plain(product(x.shape.sizes))
    if isinstance(value, Member) and value.name == "num_classes":
        return _plain(_class_count(value, inference))
    if isinstance(value, Item):
        return _item(inference.plain(value.base), inference.plain(value.index))
    if isinstance(value, Computed):
        return _operation(value.operation, inference)
    if isinstance(value, Result):
        return _call(value.call, inference)
    if isinstance(value, Symbol):
        return ... if value.name == "builtins.Ellipsis" else None if value.name.endswith(".newaxis") else UNSURE
    return UNSURE


def measured(value: Value) -> Value | None:
    """Returns the tensor whose shape the value is, if it is one."""
    if isinstance(value, Member) and value.name == "shape":
        return value.base
    if not isinstance(value, Result):
        return None
    call = value.call
    if call.method == "get_shape":
        return call.receiver
    return call.arguments[0].value if call.name in _SHAPE_READERS and len(call.arguments) == 1 else None


def _spelt(sequence: Sequence, inference: Evaluator) -> object:
    """Returns `(1, 28, 28)` for `(1, *image.shape)`."""
    parts = [
        inference.plain(each.iterable) if isinstance(each, Element) and not each.loop else (inference.plain(each),)
        for each in (sequence.items if sequence.is_spelt else ())
    ]
    known = [each for each in parts if isinstance(each, tuple)]
    return sum(known, ()) if parts and len(known) == len(parts) else UNSURE


def _sizes(shape: Shape) -> object:
    return shape if shape.is_open else tuple(map(_plain, shape.sizes))


def _plain(size: Size) -> object:
    return UNSURE if size is None else size


def _agreed(options: list[object]) -> object:
    tuples = [each for each in options if isinstance(each, tuple)]
    if len(tuples) == len(options) and len(set(map(len, tuples))) == 1:
        return tuple(_agreed(list(column)) for column in zip(*tuples, strict=True))
    return options[0] if all(each == options[0] for each in options) else UNSURE


def _item(base: object, index: object) -> object:
    if isinstance(base, Shape) and isinstance(index, int):
        return _plain(base.at(index))
    if isinstance(base, tuple) and isinstance(index, int) and -len(base) <= index < len(base):
        return base[index]
    return base[index] if isinstance(base, tuple) and is_known_slice(index) and isinstance(index, slice) else UNSURE


def _operation(operation: Operation, inference: Evaluator) -> object:
    sign = operation.operator
    if sign != ":" and sign not in _ARITHMETIC:
        return UNSURE
    operands = [inference.plain(each) for each in operation.operands]
    if sign == ":":
        return slice(*operands)
    left, right = operands if len(operands) == 2 else (0, operands[0])
    if sign == "+" and isinstance(left, tuple) and isinstance(right, tuple):
        return left + right if len(left) + len(right) <= MAX_RANK else UNSURE
    if isinstance(left, Count) or isinstance(right, Count):
        return _counted(sign, *((left, right) if isinstance(left, Count) or sign != "*" else (right, left)))
    if not isinstance(left, int | float) or not isinstance(right, int | float) or (sign in "//%" and not right):
        return UNSURE
    result = _ARITHMETIC[sign](left, right) if max(abs(left), abs(right)) < LARGEST else LARGEST
    return result if abs(result) < LARGEST else UNSURE


def _counted(sign: str, count: object, number: object) -> object:
    if isinstance(count, Count) and isinstance(number, int) and sign in "+-":
        return count.plus(number if sign == "+" else -number)
    return count.part(number) if isinstance(count, Count) and isinstance(number, float) and sign == "*" else UNSURE


def _about_data(call: Call, inference: Evaluator) -> object:
    """Returns the length of an array or a shape, or the highest of its ids."""
    subject = call.receiver if call.name is None else call.values[0] if call.arguments else None
    if subject is None or len(call.arguments) != (call.name is not None):
        return UNSURE
    if call.name != "builtins.len":
        x = single(inference.data(subject))
        is_flat = call.name != "builtins.max" or x.shape.rank == 1
        return x.ids.highest if x.ids and x.ids.is_reached and is_flat and x.holder is None else UNSURE
    if isinstance(subject, Member) and subject.name in ("class_indices", "class_names", "classes_"):
        return _plain(_class_count(subject, inference))
    if measured(subject):
        return len(sizes) if isinstance(sizes := inference.plain(subject), tuple) else UNSURE
    if subject.origin and subject.origin.name == "builtins.set" and subject.origin.arguments:
        return _plain(single(inference.data(subject.origin.values[0])).classes)
    return _plain(single(inference.data(subject)).shape.at(0))


def _class_count(member: Member, inference: Evaluator) -> int | None:
    """Returns how many classes the loader or the encoder has whose attribute this is."""
    made = (member.base.base if isinstance(member.base, Item) and member.base.type else member.base).origin
    if made and (made.name or "").endswith((".LabelBinarizer", ".LabelEncoder")):
        return fitted_on(made, inference).classes
    return class_count(made, inference) if made and not made.body else None


def _call(call: Call, inference: Evaluator) -> object:
    if call.receiver and call.method == "as_list":
        return inference.plain(call.receiver)
    if call.name in ("builtins.len", "numpy.amax", "numpy.max") or (call.method == "max" and not call.body):
        return _about_data(call, inference)
    if call.name in _NUMERIC:
        numbers = [inference.plain(each.value) for each in call.positional]
        if len(numbers) == 1 and (call.name == "builtins.max" or isinstance(numbers[0], Count)):
            return _about_data(call, inference) if call.name == "builtins.max" else numbers[0]
        is_whole = len(numbers) == len(call.node.arguments) and not call.has_hidden_positionals
        is_known = all(isinstance(each, int | float) and abs(each) < LARGEST for each in numbers)
        fits = len(numbers) > 1 if call.name in ("builtins.max", "builtins.min") else len(numbers) == 1
        return _NUMERIC[call.name](*numbers) if is_whole and is_known and fits else UNSURE
    if call.name is None or len(call.arguments) != 1:
        return UNSURE
    if call.name not in _COPIES and call.name not in _PRODUCTS:
        return UNSURE
    given = inference.plain(call.arguments[0].value)
    if not isinstance(given, tuple):
        return UNSURE
    return given if call.name in _COPIES else _plain(product(map(as_size, given)))
