"""Arithmetic and comparisons, as operators and as functions."""

from contextlib import suppress
from dataclasses import replace

from tf_lint.library import dtypes
from tf_lint.library.arguments import Arguments, Evaluator
from tf_lint.library.calls.gathering import places_of_truth
from tf_lint.library.calls.images import rescaled, standardized
from tf_lint.library.calls.matrices import dtype_for, multiplied
from tf_lint.library.registry import Array, array_names, models, models_op, op_names
from tf_lint.library.shapes import MismatchError, Shape, broadcast, refusal
from tf_lint.library.sizes import LARGEST
from tf_lint.library.spellings import CURRENT, Flavor
from tf_lint.library.tensor import ANY, Content, Data, Dtype, Ids, Tensor, TensorKind, single
from tf_lint.syntax import nodes
from tf_lint.trace.events import COMPARISONS, Event, Operation
from tf_lint.trace.values import Computed, Sequence, Value, constant

BROADCASTING = frozenset({"+", "-", "*", "/", "//", "%", "**"})
OPERATORS = BROADCASTING | COMPARISONS | {"@", "&", "|", "^", "~", "<<", ">>"}

_PAIRS = "add subtract multiply divide maximum minimum"
_SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "true_divide": "/", "pow": "**", "power": "**"}
_LOGICAL = "logical_and logical_or"
_TESTS = "equal not_equal less less_equal greater greater_equal"


def computed(operation: Operation, evaluator: Evaluator) -> Tensor:
    """Returns the result of an operator. Raises MismatchError."""
    values, sign = operation.operands, operation.operator
    given = (single(evaluator.data_at(each, operation)) for each in values)
    x, *others = (dtypes.seen_at(each, operation, evaluator.program) for each in given)
    if not others:
        return Tensor(x.shape, dtype=x.dtype, holder=x.holder, kind=x.kind)
    # Beside an array or a tensor, a list of numbers is converted.
    if len(others) == 1 and isinstance(values[1], Sequence) and x.kind and x.holder is None and x.shape.rank:
        others = [Tensor(evaluator.array(values[1]).shape)] if values[1].is_exact and sign in BROADCASTING else others
    if len(others) > 1 or any(isinstance(constant(each), str) for each in values):
        return ANY
    are_arrays = x.kind is others[0].kind is TensorKind.ARRAY and not (x.holder or others[0].holder)
    if sign in ("==", "!=") and are_arrays and evaluator.program.versions_of(Flavor.KERAS3) == CURRENT:
        broadcast(x.shape, others[0].shape)  # It raises, as NumPy does since 1.25.
    result = operated(sign, x, others[0], (constant(values[0]), constant(values[1])), operation)
    if sign == "/" and (centred := _centred(values[0])) and _is_spread(values[1]):
        result = replace(result, content=standardized(single(evaluator.data(centred)), operation) or result.content)
    is_in_place = isinstance(operation.node, nodes.AugmentedAssign)
    if not (is_in_place and x.kind is result.kind is TensorKind.ARRAY and x.shape.min_rank and x.holder is None):
        return result
    if x.dtype and result.dtype and result.dtype.is_float and not x.dtype.is_float:
        raise MismatchError("op-in-place", x.shape, details={"dtype": x.dtype.name})
    return replace(result, shape=x.shape, dtype=x.dtype)


def _centred(value: Value) -> Value | None:
    """Returns `x` for `x - anything`."""
    return value.operation.operands[0] if isinstance(value, Computed) and value.operation.operator == "-" else None


def _is_spread(value: Value) -> bool:
    """Whether it is a standard deviation, perhaps with a little added."""
    if isinstance(value, Computed) and value.operation.operator == "+":
        return any(map(_is_spread, value.operation.operands))
    call = value.origin
    return call is not None and not call.body and (call.method or call.name or "").endswith("std")


def operated(sign: str, x: Tensor, y: Tensor, numbers: tuple[object, object], by: Event) -> Tensor:
    """Returns `x sign y`. `numbers` are the operands as plain values. Raises MismatchError."""
    kind = max(filter(None, (x.kind, y.kind)), default=None)
    if x.holder or y.holder:
        return _aligned(sign, x, y, numbers, by)
    if sign == "@":
        for each in (x, y) if dtypes.is_strict(x) or dtypes.is_strict(y) else ():
            if each.shape.rank in (0, 1) and kind is TensorKind.TENSOR:
                raise MismatchError("op-rank", each.shape, Shape(("N", "M")))
        return Tensor(multiplied(x.shape, y.shape), x.holding("quantities"), dtypes.of_pair(x, y), kind=kind)
    if sign in ("==", "!="):
        # Between shapes that do not fit, these long gave False.
        with suppress(MismatchError):
            return Tensor(broadcast(x.shape, y.shape), dtype=_truth(x, y, by), kind=kind)
        return ANY
    shape = broadcast(x.shape, y.shape)
    if sign in COMPARISONS:
        return Tensor(shape, dtype=_truth(x, y, by), kind=kind)
    is_reversed = isinstance(numbers[0], int | float)
    subject, number = (y, numbers[0]) if is_reversed else (x, numbers[1])
    quantities = (x.holding("quantities") or y.holding("quantities")) if sign in "+-*/" else None
    if not isinstance(number, int | float) or abs(number) >= LARGEST:
        dtype = dtypes.of_pair(x, y)
        return Tensor(shape, quantities, dtypes.divided(dtype, kind) if sign == "/" else dtype, kind=kind)
    dtype = dtypes.with_number(subject, number)
    pixels = _rescaled(sign, subject, number, is_reversed, by)
    ids = _shifted(subject, sign, number, by) if sign == "+" or not is_reversed else None
    return Tensor(shape, pixels or quantities, dtypes.divided(dtype, kind) if sign == "/" else dtype, ids, kind=kind)


def _aligned(sign: str, x: Tensor, y: Tensor, numbers: tuple[object, object], by: Event) -> Tensor:
    """A frame is matched by its labels, and adding to a list lengthens it."""
    frame, other = (x, y) if x.holder else (y, x)
    is_array = other.kind is TensorKind.ARRAY and other.holder is None
    if frame.holder == "frame" and frame.shape.rank == 1 and is_array and sign in BROADCASTING:
        if other.shape.rank == 2 and other.shape.at(0) != 1:
            raise MismatchError("op-rank", other.shape, Shape(("N",)))
        broadcast(frame.shape, other.shape)
    is_alike = other.shape.rank == 0 or other.shape.sizes in (frame.shape.sizes, frame.shape.sizes[1:])
    if frame.holder != "frame" or sign == "@" or other.shape.is_open or not is_alike:
        return Tensor(content=x.holding("quantities") if sign in "+-*/" else None)
    plain = operated(sign, replace(x, holder=None), replace(y, holder=None), numbers, by)
    columns = None if other.holder else frame.columns
    return replace(frame, content=plain.content, dtype=plain.dtype, ids=plain.ids, columns=columns)


def _truth(x: Tensor, y: Tensor, by: Event) -> Dtype | None:
    source = next((each.dtype.source for each in (x, y) if each.dtype), by if x.kind or y.kind else None)
    return Dtype("bool", source) if source else None


def _rescaled(sign: str, x: Tensor, number: float, is_reversed: bool, by: Event) -> Content | None:
    scalings: dict[str, tuple[float, float]] = {"+": (1, number), "*": (number, 0)}
    if number and not is_reversed:
        scalings |= {"-": (1, -number), "/": (1 / number, 0)}
    return rescaled(x, *scalings[sign], by) if number and sign in scalings else None


def _shifted(x: Tensor, sign: str, number: float, by: Event) -> Ids | None:
    if x.ids is None or not isinstance(number, int):
        return None
    if sign == "%" and 0 < number <= x.ids.highest - x.ids.lowest:
        return replace(x.ids, lowest=0, highest=number - 1, source=by, exceeded=None)
    shift = {"+": number, "-": -number}.get(sign)
    # Bytes wrap around.
    if shift is None or (x.dtype and x.dtype.bits == 8 and not -x.ids.lowest <= shift < 128 - x.ids.highest):
        return None
    return replace(x.ids, lowest=x.ids.lowest + shift, highest=x.ids.highest + shift, source=by, exceeded=None)


@models_op(*op_names(_PAIRS, _PAIRS, "maximum minimum"))
@models(*array_names(f"{_PAIRS} power true_divide {_TESTS}", ""), *op_names(f"pow {_TESTS}", f"power {_TESTS}"))
def pairwise(op: Arguments, x: Array) -> Tensor:
    y, numbers = op.array(1), (op.plain(0), op.plain(1))
    if op.value("out") or op.value("dtype"):
        return ANY
    bare = (replace(each, dtype=None) for each in (x, y))
    result = operated(_SIGNS.get(op.kind, "max"), next(bare), next(bare), numbers, op.call)
    dtype = dtype_for(op, x, y)
    for each, number in zip((y, x), numbers, strict=True) if op.library == "tensorflow" else ():
        if isinstance(number, float) and number % 1 and op.kind in _TESTS.split():
            dtypes.with_number(each, number)  # It raises on a tensor of whole numbers.
    if op.kind in _TESTS.split():
        return Tensor(result.shape, dtype=op.gives("bool"))
    if isinstance(numbers[1], int | float) and x.dtype and x.dtype.is_float:
        dtype = x.dtype
    return replace(result, dtype=dtype if "divide" not in op.kind or (dtype and dtype.is_float) else None, kind=None)


@models(
    *array_names(f"{_LOGICAL} arctan2 floor_divide hypot isclose logaddexp logical_xor mod", ""),
    *op_names("math.atan2 math.multiply_no_nan math.truediv math.xlogy", "arctan2 true_divide", "pow equal not_equal"),
    *op_names(f"{_LOGICAL} math.divide_no_nan math.floordiv math.floormod math.squared_difference nn.bias_add"),
    *op_names("", f"{_LOGICAL} divide_no_nan floor_divide mod"),
)
def rarer_pairwise(op: Arguments) -> Tensor:
    x, y = (single(op.data(position)) for position in (0, 1))
    has_format = op.kind == "bias_add" and not op.call.lacks("data_format", 2)
    return ANY if x.holder or y.holder or has_format else Tensor(broadcast(op.array(0).shape, op.array(1).shape))


@models(*op_names("where", "where"), "numpy.where")
def where(op: Arguments, condition: Array) -> Data:
    if not op.value(2):
        return places_of_truth(op, condition) if len(op.call.arguments) == 1 and op.call.is_whole else ANY
    if op.library == "tensorflow" and (numbers := _numbers_in(op.find(0), condition)):
        raise refusal("condition: bool", numbers)
    x, y = op.array(1), op.array(2)
    return Tensor(broadcast(broadcast(condition.shape, x.shape), y.shape), dtype=dtype_for(op, x, y))


def _numbers_in(value: Value | None, x: Tensor) -> str | None:
    """Returns the dtype or the arithmetic which shows that a tensor holds no truths."""
    if x.is_tensor and x.dtype and x.dtype.name != "bool":
        return x.dtype.name
    sign = value.operation.operator if isinstance(value, Computed) and x.kind is not TensorKind.ARRAY else None
    return f"... {sign} ..." if sign in ("-", "/") else None
