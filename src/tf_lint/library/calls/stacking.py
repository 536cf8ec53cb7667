"""Functions that join a list of arrays or tensors into one."""

from dataclasses import replace
from functools import reduce

from tf_lint.library import dtypes
from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.indexing import item_in
from tf_lint.library.calls.layouts import inserted
from tf_lint.library.registry import array_names, models, models_op, op_names
from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, axes_in, concatenated
from tf_lint.library.sizes import as_int, common, product, total
from tf_lint.library.tensor import ANY, Tensor, TensorKind, either, single


@models_op(*op_names("stack", "stack", "stack"))
@models("numpy.stack")
def stack(op: Arguments) -> Tensor:
    parts, axis = op.parts, op.option(1, "axis", default=0)
    if not parts:
        whole = op.subject
        return _joined(
            op, [item_in(whole)], inserted(item_in(whole).shape, axis, whole.shape.at(0)), keeps_rows=axis == 0
        )
    return _joined(op, parts, inserted(_common_shape(parts), axis, len(parts)), keeps_rows=axis == 0)


@models_op(*op_names("concat", "concatenate", "concatenate"))
@models("numpy.concat", "numpy.concatenate")
def concatenate(op: Arguments) -> Tensor:
    # TensorFlow takes an array for a list of one, where NumPy joins its rows.
    if op.library == "tensorflow" and (whole := single(op.data(0))).kind and whole.holder is None:
        return whole
    return _along(op, op.parts, as_int(op.option(1, "axis", default=0)))


@models("numpy.append")
def append(op: Arguments) -> Tensor:
    axis = op.option(2, "axis")
    parts = [op.subject, op.array(1, "values")]
    if axis is None:
        return Tensor(Shape((total(None if x.shape.is_open else product(x.shape.sizes) for x in parts),)))
    return _along(op, parts, as_int(axis))


@models(*array_names("vstack hstack dstack column_stack", ""), *op_names("", "vstack hstack"))
def stack_along(op: Arguments) -> Tensor:
    parts = [each.with_shape(_widened(op.kind, each.shape)) for each in op.parts or [item_in(op.subject)]]
    ranks = {each.shape.rank for each in parts} - {None}
    if op.kind == "hstack" and not ranks:
        return ANY
    axis = {"vstack": 0, "dstack": 2}.get(op.kind, 0 if ranks == {1} else 1)
    return _along(op, parts, axis) if op.parts else _of_many(op, parts[0], axis)


def _widened(function: str, shape: Shape) -> Shape:
    """Returns the shape with the axes that one of these functions adds to a small array."""
    if shape.is_open:
        return UNKNOWN
    sizes = shape.sizes or (1,)
    wider = {
        ("vstack", 1): (1, *sizes),
        ("column_stack", 1): (*sizes, 1),
        ("dstack", 1): (1, *sizes, 1),
        ("dstack", 2): (*sizes, 1),
    }
    return replace(shape, sizes=wider.get((function, len(sizes)), sizes))


def _along(op: Arguments, parts: list[Tensor] | None, axis: int | None) -> Tensor:
    if not parts:
        return _of_many(op, item_in(op.subject), axis)
    shapes = [each.shape for each in parts]
    if axis is None and op.library == "numpy":
        return ANY
    # TensorFlow hands a lone tensor back unseen.
    for shape in shapes if len(shapes) > 1 else ():
        axes_in(shape, axis)
    return _joined(op, parts, concatenated(shapes, axis), keeps_rows=axis == 0)


def _of_many(op: Arguments, part: Tensor, axis: int | None) -> Tensor:
    """Returns the concatenation of as many such parts as the first argument holds."""
    rank, sizes = part.shape.rank, list(part.shape.sizes)
    if not rank or axis is None or not -rank <= axis < rank:
        return _joined(op, [part], part.shape.with_length(None) if axis == 0 and not rank else UNKNOWN, axis == 0)
    sizes[axis] = as_int(product((op.subject.shape.at(0), sizes[axis])))
    return _joined(op, [part], Shape(tuple(sizes), source=part.shape.source), keeps_rows=axis == 0)


def _joined(op: Arguments, parts: list[Tensor], shape: Shape, keeps_rows: bool) -> Tensor:
    for each in parts if op.library == "tensorflow" else ():
        dtypes.need_one_dtype(parts[0], each)
    alike = either(parts)
    dtype = reduce(dtypes.promoted, (each.dtype for each in parts)) if op.library == "numpy" else op.keeps(alike.dtype)
    if op.library == "tensorflow" and not all(each.is_tensor for each in parts):
        dtype = None  # It may read a list of arrays as one of Python's numbers.
    ids = alike.ids and replace(alike.ids, is_sorted=True)
    content = alike.content if keeps_rows and not alike.scores else alike.holding("pixels")
    return Tensor(shape, content, None if op.value("dtype") else dtype, ids)


@models("tensorflow.add_n")
def summed(op: Arguments) -> Tensor:
    return Tensor(_common_shape(op.parts or []))


def _common_shape(parts: list[Tensor]) -> Shape:
    """Returns the shape of parts that must all have the same. Raises MismatchError."""
    shapes = [each.shape for each in parts if not each.shape.is_open]
    for other in shapes:
        if other.differs_from(shapes[0]):
            raise MismatchError("op-stack", other, shapes[0])
    return Shape(tuple(map(common, zip(*(each.sizes for each in shapes), strict=True)))) if shapes else UNKNOWN


def joined_by_index(name: str, parts: list[Tensor]) -> Tensor:
    """Returns `np.r_[parts]` or `np.c_[parts]`. Raises MismatchError."""
    shapes = [Shape((1,)) if x.shape.rank == 0 else x.shape for x in parts]
    shapes = shapes if name == "r_" else [_widened("column_stack", each) for each in shapes]
    return Tensor(concatenated(shapes, 0 if name == "r_" else -1), kind=TensorKind.ARRAY)
