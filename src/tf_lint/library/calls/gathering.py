"""Functions that pick numbers by their places, find places, or put numbers there."""

from dataclasses import replace

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.indexing import need_ids_within, need_mask
from tf_lint.library.calls.layouts import inserted
from tf_lint.library.registry import Array, array_names, models, op_names
from tf_lint.library.shapes import MismatchError, Shape, as_shape, axes_in, broadcast, shared_length
from tf_lint.library.sizes import as_int
from tf_lint.library.tensor import ANY, Data, Tensor, TensorKind
from tf_lint.trace.values import Sequence


@models(*op_names("gather nn.embedding_lookup", "take", "gather"), *array_names("take"))
def gather(op: Arguments, x: Array) -> Tensor:
    places, axis = op.array(1, "indices", "ids"), op.option(2, "axis") if op.kind == "take" else op.plain("axis")
    axes = axes_in(x.shape, 0 if axis is None and op.kind != "take" else as_int(axis))
    is_other = op.kind == "embedding_lookup" and (op.value(2) or isinstance(op.value(0), Sequence))
    if (
        op.plain("batch_dims") == 1
        and axis in (None, 1)
        and x.shape.min_rank > 1
        and x.shape.rank
        and places.shape.rank
    ):
        rows = shared_length([x.shape, places.shape])
        return Tensor(Shape((rows, *places.shape.sizes[1:], *x.shape.sizes[2:])), dtype=x.dtype)
    if not axes or places.shape.is_open or op.value("batch_dims") or is_other:
        return ANY
    if op.library != "keras" and not op.value("mode"):
        need_ids_within(x, (*[slice(None)] * axes[0], places))
    sizes = (*x.shape.sizes[: axes[0]], *places.shape.sizes, *x.shape.sizes[axes[0] + 1 :])
    return Tensor(Shape(sizes), dtype=op.keeps(x.dtype), kind=op.kind_of(x))


@models("tensorflow.gather_nd")
def gather_points(op: Arguments, x: Array) -> Tensor:
    places = op.array(1).shape
    if not (x.shape.rank and places.rank and (depth := as_int(places.at(-1)))) or op.value("batch_dims"):
        return ANY
    if depth > x.shape.rank:
        raise MismatchError("op-indices", x.shape, details={"count": depth})
    return Tensor(Shape((*places.sizes[:-1], *x.shape.sizes[depth:])), dtype=x.dtype)


@models("numpy.take_along_axis")
def gather_along(op: Arguments, x: Array) -> Tensor:
    places, axes = op.array(1, "indices").shape, axes_in(x.shape, as_int(op.option(2, "axis")))
    if not axes or places.is_open:
        return ANY
    if places.rank != x.shape.rank:
        raise MismatchError("op-rank", places, Shape((None,) * len(x.shape.sizes)))
    return Tensor(broadcast(x.shape.with_size(axes[0], 1), places), dtype=x.dtype)


@models("tensorflow.slice", "keras.ops.slice")
def cut(op: Arguments, x: Array) -> Tensor:
    sizes = as_shape(op.plain(2))
    if None not in (sizes.rank, x.shape.rank) and sizes.rank != x.shape.rank:
        raise MismatchError("op-indices", x.shape, details={"count": sizes.rank})
    known = replace(sizes, sizes=tuple(None if size == -1 else size for size in sizes.sizes))
    return Tensor(known, x.holding("pixels"), op.keeps(x.dtype))


@models("tensorflow.boolean_mask")
def masked(op: Arguments, x: Array) -> Tensor:
    mask = op.array(1).shape
    if not (mask.rank and x.shape.rank) or op.find(2, "axis"):
        return ANY
    need_mask(x.shape, mask)
    return Tensor(Shape((None, *x.shape.sizes[mask.rank :])), dtype=x.dtype)


@models(*array_names("nonzero argwhere flatnonzero", "nonzero"))
def places_of_truth(op: Arguments, x: Array) -> Data:
    """Also what `where` gives for a condition alone."""
    rank, dtype = x.shape.rank or None, op.gives("int64")
    if op.kind == "argwhere" or op.library == "tensorflow":
        return Tensor(Shape((None, rank)), dtype=dtype)
    places = Tensor(Shape((None,)), dtype=dtype, kind=TensorKind.ARRAY)
    return places if op.kind == "flatnonzero" else (places,) * rank if rank and op.library == "numpy" else ANY


@models(*array_names("digitize isin interp", ""))
def looked_up(op: Arguments, x: Array) -> Tensor:
    return Tensor(x.shape, dtype=op.gives({"digitize": "int64", "isin": "bool"}.get(op.kind)))


@models("numpy.bincount")
def counts(op: Arguments, x: Array) -> Tensor:
    if x.shape.rank not in (None, 1):
        raise MismatchError("op-rank", x.shape, Shape(("N",)))
    is_known = x.ids and x.ids.is_reached and not op.find(2, "minlength")
    return Tensor(Shape((x.ids.highest + 1 if x.ids and is_known else None,)))


@models("tensorflow.sequence_mask")
def sequence_mask(op: Arguments, lengths: Array) -> Tensor:
    return Tensor(inserted(lengths.shape, -1, as_int(op.plain("maxlen"))), dtype=op.dtype(2, default="bool"))


@models("tensorflow.scatter_nd")
def scattered(op: Arguments) -> Tensor:
    return Tensor(as_shape(op.plain("shape")), dtype=op.array(1).dtype)


@models(*op_names("tensor_scatter_nd_update tensor_scatter_nd_add tensor_scatter_nd_sub"))
def scattered_into(op: Arguments, x: Array) -> Tensor:
    return Tensor(x.shape, dtype=x.dtype if x.is_tensor else None)


@models(*op_names(" ".join(f"math.unsorted_segment_{name}" for name in ("max", "mean", "min", "sum"))))
def by_segment(op: Arguments, x: Array) -> Tensor:
    segments = op.array(1).shape
    if segments.rank != 1 or not x.shape.rank:
        return ANY
    shared_length([x.shape, segments])
    return Tensor(x.shape.with_first(as_int(op.plain(2))))
