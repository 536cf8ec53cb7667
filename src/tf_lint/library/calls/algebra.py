"""Linear algebra on square matrices: inverses, factors and the solutions of equations."""

from tf_lint.library.arguments import Arguments
from tf_lint.library.registry import Array, array_names, models, op_names
from tf_lint.library.shapes import MismatchError, Shape
from tf_lint.library.sizes import common, differ
from tf_lint.library.tensor import ANY, Data, Tensor


def _need_square(shape: Shape) -> None:
    if shape.rank in (0, 1) or differ(shape.at(-1), shape.at(-2)):
        raise MismatchError("op-rank", shape, Shape(("N", "N")))


@models(*array_names("linalg.inv linalg.cholesky", ""), *op_names("linalg.inv linalg.cholesky linalg.expm"))
def of_square(op: Arguments, x: Array) -> Tensor:
    _need_square(x.shape)
    return Tensor(x.shape)


@models("numpy.linalg.det", *op_names("linalg.det linalg.logdet"))
def determinant(op: Arguments, x: Array) -> Tensor:
    _need_square(x.shape)
    return Tensor(Shape(x.shape.sizes[:-2])) if x.shape.rank else ANY


@models(*array_names("linalg.eig linalg.eigh", ""), *op_names("linalg.eigh"))
def eigenvectors(op: Arguments, x: Array) -> Data:
    _need_square(x.shape)
    return (Tensor(Shape(x.shape.sizes[:-1])), Tensor(x.shape)) if x.shape.rank else ANY


@models("numpy.linalg.solve", *op_names("linalg.solve linalg.cholesky_solve linalg.triangular_solve"))
def solution(op: Arguments, x: Array) -> Tensor:
    """NumPy also takes one vector for the right side."""
    _need_square(x.shape)
    y = op.array(1).shape
    if op.library == "tensorflow" and y.rank in (0, 1):
        raise MismatchError("op-rank", y, Shape(("N", "M")))
    if x.shape.rank != 2 or y.rank not in (1, 2):
        return ANY
    if differ(x.shape.at(1), y.at(0)):
        raise MismatchError("op-matmul", x.shape, y)
    return Tensor(y.with_first(common((x.shape.at(1), y.at(0)))))
