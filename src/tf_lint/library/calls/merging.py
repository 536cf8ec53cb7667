"""Layers that merge a list of tensors. The lower-case names are functions that make such a layer and call it."""

from functools import reduce

from tf_lint.library.arguments import Arguments
from tf_lint.library.registry import layer_names, models_op
from tf_lint.library.shapes import MismatchError, Shape, axes_in, broadcast, concatenated
from tf_lint.library.sizes import Size, as_int, common, differ
from tf_lint.library.tensor import ANY, Tensor

_BROADCASTING = ("Add", "Average", "Maximum", "Minimum", "Multiply", "Subtract")


@models_op(*layer_names(*_BROADCASTING, *map(str.lower, _BROADCASTING)))
def merge(layer: Arguments, inputs: list[Tensor]) -> Tensor:
    return Tensor(reduce(_merge_pair, [each.shape for each in inputs])) if inputs else ANY


def _merge_pair(first: Shape, second: Shape) -> Shape:
    """Unlike an operator, a merging layer broadcasts only the axes after the batch."""
    try:
        rest = broadcast(*(each if each.is_open else Shape(each.sizes[1:]) for each in (first, second)))
    except MismatchError:
        raise MismatchError("merge", second, first) from None
    sizes = rest.sizes if rest.is_open else (common((first.batch, second.batch)), *rest.sizes)
    return Shape(sizes, rest.is_open, first.source)


@models_op(*layer_names("Concatenate", "concatenate"))
def concatenate(layer: Arguments, inputs: list[Tensor]) -> Tensor:
    axis = as_int(layer.plain("axis"))
    shape = concatenated([each.shape for each in inputs], axis)
    for each in inputs:
        axes_in(each.shape, axis)
    return Tensor(shape)


@models_op(*layer_names("Dot", "dot"))
def dot(layer: Arguments, inputs: list[Tensor]) -> Tensor:
    plain = layer.plain("axes")
    axes = [as_int(each) for each in (plain if isinstance(plain, tuple) else (plain, plain))]
    if len(inputs) != 2 or len(axes) != 2:
        return ANY
    first, second = (each.shape for each in inputs)
    kept: list[Size] = []
    summed: list[Size] = []
    for shape, axis in zip((first, second), axes, strict=True):
        axes_in(shape, axis)
        if shape.rank not in (2, 3) or axis is None or not 0 < abs(axis) < len(shape.sizes):
            return ANY
        summed.append(shape.at(axis))
        kept += [size for index, size in enumerate(shape.sizes) if index not in (0, axis % len(shape.sizes))]
    if differ(*summed):
        raise MismatchError("merge", second, first)
    return Tensor(Shape((first.batch, *(kept or [1]))))
