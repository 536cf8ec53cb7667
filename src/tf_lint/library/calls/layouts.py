"""Calls that lay the same numbers out in another way, in NumPy, TensorFlow, `keras.ops` and the old backend."""

from dataclasses import replace
from itertools import zip_longest

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.arrays import as_written
from tf_lint.library.calls.indexing import need_room, sliced
from tf_lint.library.dtypes import need_one_dtype
from tf_lint.library.registry import Array, array_names, models, models_op, op_names
from tf_lint.library.shapes import MAX_RANK, UNKNOWN, MismatchError, Shape, as_shape, axes_in, refusal, reshaped
from tf_lint.library.sizes import Count, as_int, differ, is_whole_data_set, product, total
from tf_lint.library.tensor import ANY, Data, Tensor, single

_MAX_PARTS = 64


def _laid_out(op: Arguments, x: Tensor, shape: Shape) -> Tensor:
    return replace(x.rearranged(shape), dtype=op.keeps(x.dtype), kind=x.kind if op.is_method else None)


@models_op(*op_names("reshape", "reshape", "reshape"))
@models(*array_names("reshape"))
def reshape(op: Arguments, x: Array) -> Tensor:
    plain = op.option(1, "shape", "newshape")
    target = op.listed_sizes() if op.is_method else as_shape(plain if as_int(plain) is None else (plain,))
    # An unknown object may be a module, as in `backend.reshape(x, shape)`.
    if op.is_method and x == ANY and target.sizes == (None, None):
        return ANY
    if not op.is_method and op.is_given_by_caller(1) and (other := op.array(1).shape).min_rank > 1:
        raise refusal("shape", other)
    written = plain if isinstance(plain, tuple) else (plain,)
    for size in (each for each in written if op.library != "numpy" and (as_int(each) or 0) < -1):
        raise refusal("-1", size)
    is_filled = x.shape.rank and all(isinstance(size, int | Count) and size for size in x.shape.sizes)
    # Only an empty list is meant to be given a size of zero.
    if 0 in target.sizes and (is_filled or -1 in target.sizes or (x.shape.min_rank > 1 and 0 not in x.shape.sizes)):
        raise refusal("-1", 0)
    return _laid_out(op, x, UNKNOWN if target.is_open else reshaped(x.shape, target.sizes))


@models(*array_names("ravel", "ravel flatten"), *op_names("", "ravel", "flatten"))
def flatten(op: Arguments, x: Array) -> Tensor:
    is_array = op.library != "numpy" or not op.is_method or x.kind or x.shape.rank
    size = None if x.shape.is_open else product(x.shape.sizes)
    return _laid_out(op, x, Shape((size,))) if is_array and not op.find(1) else ANY


@models_op(*op_names("transpose", "transpose", "permute_dimensions"))
@models(*array_names("transpose"))
def transpose(op: Arguments, x: Array) -> Tensor:
    # The method of an unknown object may be PyTorch's, which swaps two axes.
    if op.is_method and x.kind is None and x.shape.is_open:
        return x.rearranged(UNKNOWN)
    order = op.listed_sizes().sizes if op.is_method and op.find(1) else op.option(1, "axes")
    return _laid_out(op, x, transposed(x.shape, order))


def transposed(shape: Shape, order: object = None) -> Shape:
    if order is None:
        return UNKNOWN if shape.is_open else Shape(shape.sizes[::-1])
    if not isinstance(order, tuple) or not order:
        return UNKNOWN
    if shape.rank not in (None, len(order)) or shape.min_rank > len(order):
        raise MismatchError("op-indices", shape, details={"count": len(order)})
    # The order names every axis, and so tells the rank.
    sizes = [shape.at(axis) or shape.at(axis - len(order)) for axis in range(len(order))]
    is_known = all(as_int(axis) is not None for axis in order)
    if is_known and sorted(axis + len(order) * (axis < 0) for axis in order) != list(range(len(order))):
        raise refusal(str(tuple(range(len(order)))[::-1]), order)
    return Shape(tuple(sizes[axis] for axis in order)) if is_known else UNKNOWN


@models(*array_names("swapaxes moveaxis", "swapaxes"), *op_names("", "swapaxes moveaxis"))
def move_axis(op: Arguments, x: Array) -> Tensor:
    axes, sizes = (
        axes_in(x.shape, (op.option(1, "axis1", "source"), op.option(2, "axis2", "destination"))),
        list(x.shape.sizes),
    )
    if axes and op.kind == "swapaxes":
        sizes[axes[0]], sizes[axes[1]] = sizes[axes[1]], sizes[axes[0]]
    elif axes:
        sizes.insert(axes[1], sizes.pop(axes[0]))
    return _laid_out(op, x, Shape(tuple(sizes)) if axes else UNKNOWN)


@models_op(*op_names("expand_dims", "expand_dims", "expand_dims"))
@models("numpy.expand_dims")
def expand_dims(op: Arguments, x: Array) -> Tensor:
    axis = op.option(1, "axis")
    result = _laid_out(op, x, inserted(x.shape, axis, 1))
    return replace(result, content=x.content) if axis == 0 else result


def inserted(shape: Shape, axis: object, size: int | str | None) -> Shape:
    """Returns the shape with one more axis. Raises MismatchError."""
    if shape.is_open:
        return (
            shape.stacked(size) if axis == 0 else replace(shape, sizes=(*shape.sizes, size)) if axis == -1 else UNKNOWN
        )
    axes = axes_in(shape, as_int(axis), spare=1)
    return Shape((*shape.sizes[: axes[0]], size, *shape.sizes[axes[0] :])) if axes else UNKNOWN


@models_op(*op_names("squeeze", "squeeze", "squeeze"))
@models(*array_names("squeeze"))
def squeeze(op: Arguments, x: Array) -> Tensor:
    sizes, axis = x.shape.sizes, op.option(1, "axis", "squeeze_dims")
    axes = axes_in(x.shape, axis)
    # With no axis, a batch of one would go too.
    if axis is None and not x.shape.is_open and all(isinstance(size, int) or is_whole_data_set(size) for size in sizes):
        axes = [at for at, size in enumerate(sizes) if size == 1]
    for at in axes or ():
        if isinstance(sizes[at], int) and sizes[at] != 1:
            raise MismatchError("op-squeeze", x.shape, details={"axis": at})
    return _laid_out(
        op, x, UNKNOWN if axes is None else Shape(tuple(size for at, size in enumerate(sizes) if at not in axes))
    )


@models_op(*op_names("tile", "tile", "tile"))
@models("numpy.tile")
def tile(op: Arguments, x: Array) -> Tensor:
    plain = op.option(1, "reps")
    sizes, times = x.shape.sizes, as_shape(plain if as_int(plain) is None else (plain,))
    if x.shape.is_open or times.is_open:
        return x.redrawn()
    if op.library == "tensorflow" and x.shape.rank != times.rank:
        raise MismatchError("op-indices", x.shape, details={"count": times.rank})
    pairs = zip_longest(reversed(sizes), reversed(times.sizes), fillvalue=1)
    return _laid_out(op, as_written(op, x), Shape(tuple(map(product, pairs))[::-1]))


@models("numpy.broadcast_to", *op_names("broadcast_to", "broadcast_to"))
def broadcast_to(op: Arguments, x: Array) -> Tensor:
    target = op.stated_shape(1, "shape")
    need_room(target, x.shape if x.shape.min_rank <= len(target.sizes) else UNKNOWN)
    return _laid_out(op, x, target)


@models("numpy.meshgrid", "tensorflow.meshgrid")
def meshgrid(op: Arguments) -> Data:
    arrays, order = [op.array(at) for at in range(len(op.call.positional))], op.plain("indexing", "xy")
    shapes = [x.shape for x in arrays]
    if not shapes or not op.call.is_whole or op.value("sparse") or order not in ("xy", "ij"):
        return ANY
    if len(shapes) == 1:
        return (Tensor(Shape((None,))),)
    first, second, *rest = (each.at(0) if each.rank == 1 else None for each in shapes)
    shape = Shape((second, first, *rest) if order == "xy" else (first, second, *rest))
    for x in arrays if op.library == "tensorflow" else ():
        need_one_dtype(arrays[0], x)
    return tuple(Tensor(shape, dtype=x.dtype if op.library == "numpy" or x.is_tensor else None) for x in arrays)


@models(*array_names("delete insert diff", ""))
def resized_axis(op: Arguments, x: Array) -> Tensor:
    axis = op.option(3 if op.kind == "insert" else 2, "axis", default=-1 if op.kind == "diff" else None)
    if not (axes := axes_in(x.shape, as_int(axis))):
        return Tensor(Shape((None,))) if axis is None else ANY
    size = x.shape.at(axes[0])
    is_one_fewer = not op.find(1, "n") if op.kind == "diff" else op.kind == "delete" and as_int(op.plain(1)) is not None
    is_known = is_one_fewer and not (op.value("prepend") or op.value("append"))
    left = None if not is_known else size.plus(-1) if isinstance(size, Count) else total((size, -1))
    return Tensor(x.shape.with_size(axes[0], left))


@models(*array_names("repeat"), *op_names("repeat", "repeat"))
def repeat(op: Arguments, x: Array) -> Tensor:
    axis, times, shape = op.option(2, "axis"), as_int(op.option(1, "repeats")), x.shape
    if axis is None and (shape.rank is not None or not op.is_method):
        axis, shape = 0, Shape((None if shape.is_open else product(shape.sizes),))
    axes = axes_in(shape, as_int(axis))
    x = as_written(op, x) if times else x.thinned
    return _laid_out(op, x, shape.with_size(axes[0], product((shape.at(axes[0]), times))) if axes else UNKNOWN)


@models("numpy.rot90")
def turned(op: Arguments, x: Array) -> Tensor:
    if x.shape.rank in (0, 1):
        raise MismatchError("op-rank", x.shape, Shape(("H", "W")))
    if x.shape.is_open or op.find(2, "axes"):
        return x.redrawn()
    (height, width, *rest), turns = x.shape.sizes, as_int(op.option(1, "k", default=1))
    unsure = (height, width) if height == width else (None, None)
    return _laid_out(op, x, Shape((*(unsure if turns is None else (height, width)[:: -1 if turns % 2 else 1]), *rest)))


@models("numpy.lib.stride_tricks.sliding_window_view")
def sliding_windows(op: Arguments, x: Array) -> Tensor:
    width, axis = as_int(op.option(1, "window_shape")), op.option(2, "axis")
    axes = axes_in(x.shape, 0 if axis is None and x.shape.rank == 1 else as_int(axis))
    if not (axes and width):
        return ANY
    size = x.shape.at(axes[0])
    left = size.plus(1 - width) if isinstance(size, Count) else total((size, 1 - width))
    return _laid_out(op, x, inserted(x.shape.with_size(axes[0], left), -1, width))


@models(*array_names("flip fliplr flipud roll sort", ""), *op_names("reverse roll sort random.shuffle", "flip roll"))
def reordered(op: Arguments, x: Array) -> Tensor:
    axis = as_int(op.option(1, "axis", default=-1)) if op.kind == "sort" else None
    axes_in(x.shape, axis)
    result = _laid_out(op, x, UNKNOWN if op.kind == "sort" and axis is None else x.shape)
    content = result.content and replace(
        result.content, order=None if op.kind in ("flip", "reverse") else result.content.order
    )
    return replace(result, content=content, ids=x.ids and replace(x.ids, is_sorted=op.kind != "shuffle"))


@models("numpy.pad", *op_names("pad", "pad"))
def pad(op: Arguments, x: Array) -> Tensor:
    widths, sizes = op.option(1, "pad_width"), x.shape.sizes
    is_listed = isinstance(widths, tuple) and all(isinstance(each, tuple) for each in widths)
    if op.library == "tensorflow" and isinstance(widths, tuple) and any(map(_is_no_pair, widths)):
        raise refusal("[[before, after], ...]", op.array(1).shape)
    if isinstance(widths, tuple) and is_listed and x.shape.rank and len(widths) not in (1, x.shape.rank):
        raise MismatchError("op-indices", x.shape, details={"count": len(widths)})
    if not (isinstance(widths, tuple) and is_listed and len(widths) == x.shape.rank):
        return x.redrawn()
    margins = (total(map(as_int, pair)) if len(pair) == 2 else None for pair in widths)
    grown = (size if margin == 0 else total((size, margin)) for size, margin in zip(sizes, margins, strict=True))
    return Tensor(Shape(tuple(grown)), x.holding("pixels"), op.keeps(x.dtype))


def _is_no_pair(plain: object) -> bool:
    return as_int(plain) is not None or (isinstance(plain, tuple) and len(plain) != 2)


@models_op(*op_names("split", "split"))
@models("numpy.split")
def split(op: Arguments, x: Array) -> Data:
    sizes, parts = x.shape.sizes, op.option(1, "indices_or_sections")
    axes = axes_in(x.shape, op.option(2, "axis", default=0))
    whole = sizes[axes[0]] if axes else None
    if isinstance(parts, tuple) and op.library == "tensorflow":
        widths = [None if each == -1 else as_int(each) for each in parts]
        if differ(total(widths), whole):
            raise refusal(f"sum(sizes) == {whole}", list(parts))
    elif isinstance(parts, tuple):
        widths = [as_int(sliced(whole, slice(*ends))) for ends in zip((None, *parts), (*parts, None), strict=True)]
    elif isinstance(parts, int) and 0 < parts <= _MAX_PARTS:
        if isinstance(whole, int) and whole % parts:
            raise MismatchError("op-split", x.shape, details={"count": parts})
        widths = [whole // parts if isinstance(whole, int) else None] * parts
    else:
        return ANY
    shapes = (x.shape.with_size(axes[0], width) if axes else UNKNOWN for width in widths)
    return tuple(Tensor(shape, x.holding("pixels") if axes == [0] else None, op.keeps(x.dtype)) for shape in shapes)


@models("numpy.array_split")
def split_unevenly(op: Arguments, x: Array) -> Data:
    count, axes = as_int(op.option(1, "indices_or_sections")), axes_in(x.shape, op.option(2, "axis", default=0))
    if not (axes and count and 0 < count <= _MAX_PARTS) or single(op.data(0)).holder:
        return ANY
    return (_laid_out(op, x, x.shape.with_size(axes[0], None)).thinned,) * count


@models(*op_names("unstack", "unstack"))
def unstack(op: Arguments, x: Array) -> Data:
    axes = axes_in(x.shape, op.plain("axis"))
    number, stated = as_int(x.shape.sizes[axes[0]]) if axes else None, as_int(op.plain("num"))
    if differ(number, stated):
        raise refusal(f"num={number}", f"num={stated}")
    number = number or stated
    if not axes or number is None or number > MAX_RANK:
        return ANY
    return (
        Tensor(Shape((*x.shape.sizes[: axes[0]], *x.shape.sizes[axes[0] + 1 :])), dtype=op.keeps(x.dtype)),
    ) * number


@models("numpy.atleast_2d")
def as_rows(op: Arguments, x: Array) -> Tensor:
    if len(op.call.arguments) != 1 or x.shape.is_open:
        return ANY
    return _laid_out(op, x, Shape((*[1] * (2 - len(x.shape.sizes)), *x.shape.sizes)))


@models("numpy.unpackbits")
def bits(op: Arguments, x: Array) -> Tensor:
    if x.dtype and x.dtype.name != "uint8":
        raise x.dtype.refused_in(x.shape)
    axes = None if op.find(2, "count") else axes_in(x.shape, as_int(op.option(1, "axis")))
    return (
        Tensor(x.shape.with_size(axes[0], product((8, x.shape.at(axes[0])))), dtype=op.gives("uint8")) if axes else ANY
    )
