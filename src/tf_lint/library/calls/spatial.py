"""Layers that work along spatial axes: convolution, pooling, padding, cropping and resizing."""

from collections.abc import Iterable

from tf_lint.library.arguments import Arguments
from tf_lint.library.data_format import is_channels_first
from tf_lint.library.registry import layer_names, models
from tf_lint.library.shapes import UNKNOWN, UNSURE, MismatchError, Shape
from tf_lint.library.sizes import BATCH, Size, as_int, compute, count, product
from tf_lint.library.tensor import Tensor
from tf_lint.trace.values import Symbol

_AXES = {1: ("T",), 2: ("H", "W"), 3: ("D", "H", "W")}


class Grid:
    """A layer's input, split into batch, spatial and channel axes. `lead` names the axes before those."""

    def __init__(self, layer: Arguments, x: Tensor, *lead: str) -> None:
        self._layer, self._shape, self._lead = layer, x.shape, lead
        self.rank = _spatial_rank(layer)
        self._is_first = is_channels_first(layer)
        sizes = x.needs_axes(*lead, *self._arranged(_AXES[self.rank], "C"))
        self.head, rest = sizes[: len(lead) + 1], sizes[len(lead) + 1 :]
        if self._is_first is None:
            rest = (None,) * len(rest)
        self.space, self.channels = (rest[1:], rest[0]) if self._is_first else (rest[:-1], rest[-1])

    def shape(self, space: Iterable[Size], channels: Size) -> Shape:
        sizes = self._arranged(tuple(space), channels)
        return Shape((*self.head, *(None if self._is_first is None else size for size in sizes)))

    def per_axis(self, name: str) -> tuple[int | None, ...]:
        """Returns the positive number that an argument gives to each spatial axis."""
        plain = self._layer.plain(name, UNSURE)
        given = map(as_int, plain if isinstance(plain, tuple) and len(plain) == self.rank else (plain,) * self.rank)
        return tuple(number if number and number > 0 else None for number in given)

    def needs_space(self, smallest: list[Size]) -> None:
        pairs = zip(self.space, smallest, strict=True)
        if any(isinstance(size, int) and isinstance(least, int) and size < least for size, least in pairs):
            raise MismatchError("too-small", self._shape, Shape((BATCH, *self._lead, *self._arranged(smallest, "C"))))

    def _arranged(self, space: Iterable[Size], channels: Size) -> tuple[Size, ...]:
        return (channels, *space) if self._is_first else (*space, channels)


def slide(layer: Arguments, grid: Grid, window: str = "kernel_size") -> list[Size]:
    """Returns the spatial sizes after a window has moved over them."""
    padding, strides = _padding(layer), grid.per_axis(window if layer.plain("strides") is None else "strides")
    if padding is None or _may_be_keras1(layer):
        return [None] * grid.rank
    reach: list[Size] = _reach(layer, grid, window) if padding == "valid" else [1] * grid.rank
    grid.needs_space(reach)
    return [
        size if (width, stride) == (1, 1) else compute(lambda n, w, s: (n - w) // s + 1, size, width, stride)
        for size, width, stride in zip(grid.space, reach, strides, strict=True)
    ]


@models(*layer_names("Conv{}"))
def convolution(layer: Arguments, x: Tensor) -> Tensor:
    if _may_have_more_batch_axes(layer, x):
        return layer.gives_up()
    grid, filters = Grid(layer, x), layer.size("filters")
    share = compute(lambda total, parts: total // parts, grid.channels, as_int(layer.plain("groups", 1)) or None)
    needs_groups(layer, x, grid.channels)
    kernel = (*grid.per_axis("kernel_size"), share, filters)
    layer.has_weights(count(kernel, (layer.weight("use_bias"), filters)), grid.channels, kernel)
    layer.also_has(bias=Shape((filters,)))
    return Tensor(_with_spare_axes(layer, x, grid.shape(slide(layer, grid), filters)), layer.projected)


def needs_groups(layer: Arguments, x: Tensor, channels: Size) -> None:
    """Raises MismatchError if the layer's `groups` do not share the channels evenly."""
    groups = as_int(layer.plain("groups", 1))
    if groups and groups > 0 and isinstance(channels, int) and channels % groups:
        raise MismatchError("groups", x.shape, details={"groups": groups, "channels": channels})


@models(*layer_names("DepthwiseConv{}", "SeparableConv{}"))
def depthwise(layer: Arguments, x: Tensor) -> Tensor:
    grid, is_separable = Grid(layer, x), layer.takes("filters")
    depth = product((grid.channels, layer.size("depth_multiplier")))
    filters = layer.size("filters") if is_separable else depth
    kernels = (*grid.per_axis("kernel_size"), depth), (int(is_separable), depth, filters)
    layer.has_weights(count(*kernels, (layer.weight("use_bias"), filters)), made_for=grid.channels)
    return Tensor(grid.shape(slide(layer, grid), filters))


@models(*layer_names("Conv{}Transpose"))
def transposed(layer: Arguments, x: Tensor) -> Tensor:
    if _may_have_more_batch_axes(layer, x):
        return layer.gives_up()
    grid, filters, extra = Grid(layer, x), layer.size("filters"), layer.plain("output_padding")
    extras = extra if isinstance(extra, tuple) and len(extra) == grid.rank else (extra,) * grid.rank
    axes = zip(grid.space, _reach(layer, grid, "kernel_size"), grid.per_axis("strides"), extras, strict=True)
    weights = count((*grid.per_axis("kernel_size"), grid.channels, filters), (layer.weight("use_bias"), filters))
    layer.has_weights(weights, made_for=grid.channels)
    return Tensor(grid.shape([_spread(_padding(layer), *axis) for axis in axes], filters), layer.projected)


def _spread(padding: str | None, size: Size, width: Size, stride: Size, extra: object) -> Size:
    if padding == "same" and extra is None:
        return product((size, stride))
    if padding == "same":
        return compute(lambda n, w, s, m: (n - 1) * s + w % 2 + m, size, width, stride, as_int(extra))
    if padding == "valid" and extra is None:
        return compute(lambda n, w, s: (n - 1) * s + max(w, s), size, width, stride)
    grown = compute(lambda n, w, s, m: (n - 1) * s + w + m, size, width, stride, as_int(extra))
    return grown if padding == "valid" else None


@models(*layer_names("MaxPooling{}", "AveragePooling{}"))
def pooling(layer: Arguments, x: Tensor) -> Tensor:
    grid = Grid(layer, x)
    return Tensor(grid.shape(slide(layer, grid, "pool_size"), grid.channels))


@models(*layer_names("GlobalMaxPooling{}", "GlobalAveragePooling{}"))
def global_pooling(layer: Arguments, x: Tensor) -> Tensor:
    grid = Grid(layer, x)
    kept, dropped = grid.shape([1] * grid.rank, grid.channels), Shape((*grid.head, grid.channels))
    shape = {True: kept, False: dropped, None: UNKNOWN}[layer.flag("keepdims")]
    return x.rearranged(shape) if "Average" in layer.kind else Tensor(shape)


@models(*layer_names("ZeroPadding{}"))
def zero_padding(layer: Arguments, x: Tensor) -> Tensor:
    grid = Grid(layer, x)
    pairs = zip(grid.space, _margins(layer.plain("padding"), grid.rank), strict=True)
    return Tensor(grid.shape((compute(lambda n, m: n + m, *pair) for pair in pairs), grid.channels))


@models(*layer_names("Cropping{}"))
def cropping(layer: Arguments, x: Tensor) -> Tensor:
    grid = Grid(layer, x)
    margins = _margins(layer.plain("cropping"), grid.rank)
    grid.needs_space([compute(lambda margin: margin + 1, each) for each in margins])
    pairs = zip(grid.space, margins, strict=True)
    return Tensor(grid.shape((compute(lambda n, m: n - m, *pair) for pair in pairs), grid.channels))


@models(*layer_names("UpSampling{}"))
def upsampling(layer: Arguments, x: Tensor) -> Tensor:
    grid = Grid(layer, x)
    return Tensor(grid.shape(map(product, zip(grid.space, grid.per_axis("size"), strict=True)), grid.channels))


@models(*layer_names("Resizing", "CenterCrop", "RandomCrop"))
def resizing(layer: Arguments, x: Tensor) -> Tensor:
    if x.shape.rank == 3 and is_channels_first(layer) is False:  # These also take one image without a batch axis.
        return x.redrawn(Shape((layer.size("height"), layer.size("width"), x.shape.at(-1))))
    if x.shape.rank != 4:
        return x.redrawn()
    grid = Grid(layer, x)
    return x.redrawn(grid.shape((layer.size("height"), layer.size("width")), grid.channels))


def _spatial_rank(layer: Arguments) -> int:
    return 1 if "1D" in layer.kind else 3 if "3D" in layer.kind else 2


def _reach(layer: Arguments, grid: Grid, window: str) -> list[Size]:
    rates = grid.per_axis("dilation_rate") if layer.takes("dilation_rate") else (1,) * grid.rank
    pairs = zip(grid.per_axis(window), rates, strict=True)
    return [compute(lambda width, rate: (width - 1) * rate + 1, *pair) for pair in pairs]


def _padding(layer: Arguments) -> str | None:
    given = layer.plain("padding")
    return given.lower() if isinstance(given, str) and given.lower() in ("valid", "same", "causal") else None


def _margins(given: object, rank: int) -> list[Size]:
    """Returns the sum of both ends for each axis."""
    axes = given if rank > 1 and isinstance(given, tuple) and len(given) == rank else (given,) * rank
    ends = [each if isinstance(each, tuple) and len(each) == 2 else (each, each) for each in axes]
    return [compute(lambda before, after: before + after, *map(as_int, pair)) for pair in ends]


def _may_have_more_batch_axes(layer: Arguments, x: Tensor) -> bool:
    """Whether it is one of Keras 2's convolutions, which take several batch axes, and is given spare axes."""
    return x.shape.min_rank > _spatial_rank(layer) + 2 and not layer.is_keras3


def _with_spare_axes(layer: Arguments, x: Tensor, shape: Shape) -> Shape:
    """Returns a convolution's shape, with its rank left open where Keras 2 may be given several batch axes."""
    return (
        Shape(shape.sizes[1:], is_open=True, first=shape.sizes[0]) if x.shape.is_open and not layer.is_keras3 else shape
    )


def _may_be_keras1(layer: Arguments) -> bool:
    """`Convolution2D(32, 3, 3)` once gave the kernel's rows and columns, and Keras 2 long went on reading it so."""
    callee = layer.call.callee
    is_old = not layer.is_keras3 or (isinstance(callee, Symbol) and callee.path.endswith("Convolution2D"))
    is_numbers = all(as_int(layer.plain(position)) for position in (1, 2)) and len(layer.call.positional) >= 3
    return is_old and is_numbers and layer.kind in ("Conv2D", "Conv3D")
