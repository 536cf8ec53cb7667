"""The kinds of value that the contracts table tells apart."""

from enum import Enum


class Kind(Enum):
    """A kind is refused only if every sample of it was. A value can be of several kinds."""

    NONE = "none"
    BOOL = "bool"
    STRING = "string"
    """Any string that does not spell a number."""
    FLOAT = "float"
    """Any float but zero, which often stands for "not given"."""
    NUMBERS = "numbers"
    """A list or tuple of one or more numbers."""
    CLASS = "class"
    """A class of Keras, as opposed to an instance of it."""
    FUNCTION = "function"
    LAYER = "layer"
    LOSS = "loss"
    """An object that scores predictions: a loss, or a metric."""
    OPTIMIZER = "optimizer"
    TENSOR = "tensor"
    """An eager tensor."""
    SYMBOLIC = "symbolic"
    """What `keras.Input` returns, and what layers make of it."""

    INT_BELOW_MINUS_ONE = "i<-1"
    INT_MINUS_ONE = "i=-1"
    INT_ZERO = "i=0"
    INT_ONE = "i=1"
    INT_ABOVE_ONE = "i>1"
    FLOAT_NEGATIVE = "f<0"
    FLOAT_ZERO = "f=0"
    FLOAT_FRACTION = "0<f<1"
    FLOAT_ONE = "f=1"
    FLOAT_ABOVE_ONE = "f>1"

    ONE_NUMBER = "n=1"
    TWO_NUMBERS = "n=2"
    THREE_NUMBERS = "n=3"
    FOUR_NUMBERS = "n=4"
    FIVE_NUMBERS = "n=5"


LENGTHS = {
    1: Kind.ONE_NUMBER,
    2: Kind.TWO_NUMBERS,
    3: Kind.THREE_NUMBERS,
    4: Kind.FOUR_NUMBERS,
    5: Kind.FIVE_NUMBERS,
}
_INTEGERS = {-1: Kind.INT_MINUS_ONE, 0: Kind.INT_ZERO, 1: Kind.INT_ONE}


def kinds_of(value: object) -> tuple[Kind, ...]:
    """Returns the kinds of a Python literal, the widest first. A `Kind` stands for any value of that kind."""
    match value:
        case Kind():
            return (value,)
        case None:
            return (Kind.NONE,)
        case bool():
            return (Kind.BOOL,)
        case int():
            return (_INTEGERS.get(value, Kind.INT_ABOVE_ONE if value > 0 else Kind.INT_BELOW_MINUS_ONE),)
        case float():
            return _kinds_of_float(value)
        case str() if any(map(str.isalpha, value)) and not is_number_text(value):
            return (Kind.STRING,)
        case [_, *_] if all(type(item) in (int, float) for item in value):
            return (Kind.NUMBERS, LENGTHS[len(value)]) if len(value) in LENGTHS else (Kind.NUMBERS,)
    return ()


def _kinds_of_float(value: float) -> tuple[Kind, ...]:
    if value == 0:
        return (Kind.FLOAT_ZERO,)
    if value < 0:
        return Kind.FLOAT, Kind.FLOAT_NEGATIVE
    if value < 1:
        return Kind.FLOAT, Kind.FLOAT_FRACTION
    return Kind.FLOAT, Kind.FLOAT_ONE if value == 1 else Kind.FLOAT_ABOVE_ONE


def is_number_text(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
