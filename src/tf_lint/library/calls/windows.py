"""Ops that move a window over images, without a layer around them."""

from tf_lint.library.arguments import Arguments
from tf_lint.library.data_format import is_channels_first
from tf_lint.library.registry import Array, models, op_names
from tf_lint.library.shapes import MismatchError, Shape, refusal
from tf_lint.library.sizes import Size, as_int, compute, product
from tf_lint.library.tensor import ANY, Tensor


@models("tensorflow.nn.conv2d")
def raw_convolution(op: Arguments, x: Array) -> Tensor:
    kernel = op.array(1, "filters").shape
    for shape, axes in ((x.shape, "NHWC"), (kernel, "HWIO")):
        if shape.rank is not None and shape.rank < 4:
            raise MismatchError("op-rank", shape, Shape(tuple(axes)))
    channels, taken = as_int(x.shape.at(-1)), as_int(kernel.at(-2))
    if op.plain("data_format") == "NHWC" and channels and taken and channels % taken:
        raise refusal(f"filters=[H, W, {channels}, O]", kernel)
    return _slid(op, x, (kernel.at(0), kernel.at(1)), kernel.at(-1)) if op.call.lacks("dilations") else ANY


@models(*op_names("nn.max_pool nn.max_pool2d nn.avg_pool nn.avg_pool2d"))
def raw_pooling(op: Arguments, x: Array) -> Tensor:
    window = op.plain("ksize")
    pools_channels = isinstance(window, tuple) and len(window) == 4 and window[-1] != 1
    return _slid(op, x, _on_image(window), None if pools_channels else x.shape.at(-1))


def count_windows(length: int, width: int, step: int) -> int:
    """Returns how many whole windows fit along an axis."""
    return max(0, (length - width) // step + 1)


def _on_image(plain: object) -> tuple[Size, Size]:
    """Returns what one, two or four numbers say for the height and the width."""
    given = plain if isinstance(plain, tuple) else (plain,)
    height, width = {1: given * 2, 2: given, 4: given[1:3]}.get(len(given), (None, None))
    return as_int(height) or None, as_int(width) or None


def _slid(op: Arguments, x: Tensor, window: tuple[Size, Size], channels: Size) -> Tensor:
    """Returns what one of TensorFlow's own ops gives when it moves a window over a batch of images."""
    padding = op.plain("padding")
    if x.shape.rank != 4 or op.plain("data_format") not in (None, "NHWC") or padding not in ("SAME", "VALID"):
        return ANY
    axes = zip(
        x.shape.sizes[1:3], window if padding == "VALID" else (1, 1), _on_image(op.plain("strides")), strict=True
    )
    sizes = (compute(count_windows, *axis) for axis in axes)
    return Tensor(Shape((x.shape.batch, *sizes, channels)), dtype=x.dtype if x.is_tensor else None)


@models(*op_names("nn.depth_to_space nn.space_to_depth"))
def blocks(op: Arguments, x: Array) -> Tensor:
    block = as_int(op.plain("block_size"))
    if x.shape.rank != 4 or not block or op.plain("data_format") != "NHWC":
        return ANY
    is_spread = op.kind == "depth_to_space"
    batch, *sizes = x.shape.sizes
    factors = [(block, 1), (block, 1), (1, block**2)] if is_spread else [(1, block), (1, block), (block**2, 1)]
    for size, (_, divisor) in zip(sizes, factors, strict=True):
        if isinstance(size, int) and size % divisor:
            raise MismatchError("op-split", x.shape, details={"count": divisor})
    scaled = (compute(lambda n, a, b: n * a // b, size, *pair) for size, pair in zip(sizes, factors, strict=True))
    return Tensor(Shape((batch, *scaled)), dtype=x.dtype)


@models("tensorflow.image.extract_patches")
def patches(op: Arguments, x: Array) -> Tensor:
    window = _on_image(op.plain("sizes"))
    is_plain = _on_image(op.plain("rates")) == (1, 1)
    return _slid(op, x, window, product((*window, x.shape.at(-1)))) if is_plain else ANY


@models("keras.ops.image.extract_patches")
def square_patches(op: Arguments, x: Array) -> Tensor:
    size = as_int(op.plain("size"))
    if x.shape.rank != 4 or not size or len(op.call.arguments) != 2 or is_channels_first(op) is not False:
        return ANY
    batch, *space, channels = x.shape.sizes
    grid = (compute(lambda n: n // size, each) for each in space)
    return Tensor(Shape((batch, *grid, product((size, size, channels)))))
