"""Products of matrices and of tensors, and the other calls that treat an array as a matrix."""

from dataclasses import replace

from tf_lint.library import dtypes
from tf_lint.library.arguments import Arguments
from tf_lint.library.registry import Array, array_names, models, models_op, op_names
from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, axes_in, broadcast, refusal, shared_length
from tf_lint.library.sizes import Size, as_int, compute, crosses, differ, product
from tf_lint.library.tensor import ANY, Dtype, Tensor, TensorKind


def multiplied(first: Shape, second: Shape) -> Shape:
    """Returns the shape of a matrix product, in which a vector stands for a row on the left, or else a column."""
    if 0 in (first.rank, second.rank):
        return UNKNOWN
    summed = first.at(-1), second.at(-1 if second.rank == 1 else -2)
    if differ(*summed) or crosses(*summed):
        raise MismatchError("op-matmul", first, second)
    if first.is_open or second.is_open:
        return first.with_last(second.at(-1)) if second.rank == 2 else UNKNOWN
    lead = broadcast(*(Shape(each.sizes[:-2], source=each.source) for each in (first, second)))
    return Shape((*lead.sizes, *first.sizes[-2:-1], *second.sizes[1:][-1:]))


@models_op(*op_names("matmul", "matmul"))
@models("numpy.matmul")
def matmul(op: Arguments, x: Array) -> Tensor:
    flags = [op.flag(name) for name in ("transpose_a", "transpose_b", "adjoint_a", "adjoint_b")]
    if None in flags or any(flags[2:]):
        return ANY
    y = op.array(1)
    for each in (x, y) if op.library == "tensorflow" else ():
        if each.shape.rank in (0, 1):
            raise MismatchError("op-rank", each.shape, Shape(("N", "M")))
    first, second = (_turned(each.shape) if flag else each.shape for each, flag in zip((x, y), flags, strict=False))
    return Tensor(multiplied(first, second), dtype=dtype_for(op, x, y))


@models("numpy.dot", ".dot", *op_names("", "dot", "dot"))
def dot(call: Arguments, x: Array) -> Tensor:
    y = call.array(1)
    if x.shape.rank and y.shape.min_rank > 2 and differ(x.shape.at(-1), y.shape.at(-2)):
        raise MismatchError("op-matmul", x.shape, y.shape)
    return Tensor(multiplied(x.shape, y.shape)) if y.shape.rank in (1, 2) else ANY


def _turned(shape: Shape) -> Shape:
    return replace(shape, sizes=(*shape.sizes[:-2], shape.at(-1), shape.at(-2)))


@models("numpy.einsum", *op_names("einsum", "einsum"))
def einsum(op: Arguments) -> Tensor:
    equation, operands = op.option(0, "equation"), op.call.positional[1:]
    terms, arrow, result = str(equation).replace(" ", "").partition("->")
    if arrow and op.call.is_whole and terms.count(",") != len(operands) - 1:
        raise refusal(
            f"einsum({equation!r}{', x' * (terms.count(',') + 1)})", f"einsum({equation!r}{', x' * len(operands)})"
        )
    if not arrow or "." in terms or not op.call.is_whole:
        return ANY
    sizes: dict[str, Shape] = {}
    for term, operand in zip(terms.split(","), operands, strict=True):
        shape = op.evaluator.array(operand.value).shape
        if shape.rank not in (None, len(term)):
            raise MismatchError("op-indices", shape, details={"count": len(term)})
        for at, letter in enumerate(term, -len(term)):
            own = Shape((shape.at(at),), source=shape.source)
            sizes[letter] = broadcast(sizes.get(letter, own), own)
    return Tensor(Shape(tuple(sizes.get(letter, UNKNOWN).at(-1) for letter in result)))


def dtype_for(op: Arguments, x: Tensor, y: Tensor) -> Dtype | None:
    """Returns the dtype in which a function combines two operands. Raises MismatchError."""
    if op.library == "tensorflow":
        dtypes.need_one_dtype(x, y)
    if op.library == "numpy":
        return dtypes.of_pair(replace(x, kind=TensorKind.ARRAY), replace(y, kind=TensorKind.ARRAY))
    return op.keeps(x.dtype) if x.dtype == y.dtype else None


@models("numpy.tensordot", *op_names("tensordot", "tensordot"))
def tensordot(op: Arguments, x: Array) -> Tensor:
    first, second, axes = x.shape, op.array(1).shape, op.option(2, "axes", default=2)
    if isinstance(axes, tuple):
        return _over_axes(first, second, axes)
    depth = as_int(axes)
    if depth is None or not 0 <= depth <= min(first.rank or -1, second.rank or -1):
        return ANY
    kept = len(first.sizes) - depth
    # TensorFlow flattens the axes that are summed over, so only their total counts.
    if differ(product(first.sizes[kept:]), product(second.sizes[:depth])):
        raise MismatchError("op-matmul", first, second)
    return Tensor(Shape((*first.sizes[:kept], *second.sizes[depth:])))


def _over_axes(first: Shape, second: Shape, axes: tuple[object, ...]) -> Tensor:
    if len(axes) != 2:
        raise refusal("axes=(first, second)", axes)
    left, right = axes_in(first, axes[0]), axes_in(second, axes[1])
    if left is None or right is None:
        return ANY
    if differ(product(map(first.at, left)), product(map(second.at, right))):
        raise MismatchError("op-matmul", first, second)
    sides = ((first, left), (second, right))
    return Tensor(Shape(tuple(size for shape, gone in sides for at, size in enumerate(shape.sizes) if at not in gone)))


@models("tensorflow.linalg.band_part", "tensorflow.linalg.diag_part", "tensorflow.linalg.trace")
def of_matrices(op: Arguments, x: Array) -> Tensor:
    if x.shape.rank in (0, 1):
        raise MismatchError("op-rank", x.shape, Shape(("N", "M")))
    if op.kind == "band_part":
        return Tensor(x.shape, dtype=x.dtype)
    diagonal = [] if op.kind == "trace" else [None if op.value("k") else _shorter_side(x)]
    return Tensor(Shape((*x.shape.sizes[:-2], *diagonal)), dtype=x.dtype) if x.shape.rank else ANY


@models("numpy.corrcoef", "numpy.cov")
def covariance(op: Arguments, x: Array) -> Tensor:
    if x.shape.min_rank > 2:
        raise MismatchError("op-rank", x.shape, Shape(("N", "M")))
    y, by_rows = op.array(1, "y").shape, op.option(2, "rowvar", default=True)
    if x.shape.rank == y.rank == 1:
        shared_length([x.shape, y])
        return Tensor(Shape((2, 2)))
    size = x.shape.at(0 if by_rows else 1) if isinstance(by_rows, int) and x.shape.rank == 2 else None
    return Tensor(Shape((size, size))) if differ(size, 1) and not op.find(1, "y") else ANY


@models("numpy.outer", *op_names("", "outer"))
def outer(op: Arguments, x: Array) -> Tensor:
    return Tensor(Shape(tuple(product(each.sizes) if each.rank else None for each in (x.shape, op.array(1).shape))))


@models("numpy.kron")
def kron(op: Arguments, x: Array) -> Tensor:
    y = op.array(1).shape
    return (
        Tensor(Shape(tuple(map(product, zip(x.shape.sizes, y.sizes, strict=True)))))
        if x.shape.rank and x.shape.rank == y.rank
        else ANY
    )


def _shorter_side(matrix: Tensor) -> Size:
    return compute(min, matrix.shape.at(-2), matrix.shape.at(-1))


@models("numpy.diag")
def diagonal(op: Arguments, x: Array) -> Tensor:
    """It makes a matrix of a vector, and a vector of a matrix."""
    if x.shape.rank not in (None, 1, 2):
        raise MismatchError("op-rank", x.shape, Shape(("N", "M")))
    size = None if op.find(1, "k") else x.shape.at(0) if x.shape.rank == 1 else _shorter_side(x)
    return Tensor(Shape((size,) * (3 - x.shape.rank)), dtype=x.dtype) if x.shape.rank else ANY


@models(*array_names("triu tril", ""), *op_names("", "triu tril"))
def triangle(op: Arguments, x: Array) -> Tensor:
    return Tensor(x.shape if len(x.shape.sizes) > 1 else UNKNOWN, dtype=op.keeps(x.dtype))


@models("tensorflow.linalg.matvec")
def times_vector(op: Arguments, x: Array) -> Tensor:
    y = op.array(1)
    is_plain = y.shape.rank == 1 and op.flag("transpose_a") is op.flag("adjoint_a") is False
    if x.shape.rank in (0, 1):
        raise MismatchError("op-rank", x.shape, Shape(("N", "M")))
    return Tensor(multiplied(x.shape, y.shape), dtype=dtype_for(op, x, y)) if is_plain else ANY


@models("tensorflow.sparse.sparse_dense_matmul")
def sparse_matmul(op: Arguments) -> Tensor:
    is_plain = op.flag("adjoint_b") is False and op.shape(1).rank == 2
    return Tensor(Shape((None, op.shape(1).at(1) if is_plain else None)))
