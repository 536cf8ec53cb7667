"""The functions of NumPy's that hand a frame or a series back, with its labels."""

from dataclasses import replace

from tf_lint.library.arguments import Arguments
from tf_lint.library.tensor import Data, Tensor, single

_OF_ONE = frozenset({"all", "any", "cumprod", "cumsum", "max", "mean", "min", "prod", "std", "sum", "transpose", "var"})
_OF_TWO = frozenset({"add", "divide", "maximum", "minimum", "mod", "multiply", "power", "subtract", "true_divide"})


def still_a_frame(result: Data, call: Arguments) -> Data:
    """Returns a call's result, as a frame if it was given one."""
    count = 0 if call.library != "numpy" else 2 if call.kind in _OF_TWO else call.kind in _OF_ONE
    has_frame = any(single(call.data(position)).holder == "frame" for position in range(count))
    if not (has_frame and isinstance(result, Tensor) and result.shape.rank):
        return result
    return replace(result, holder="frame")
