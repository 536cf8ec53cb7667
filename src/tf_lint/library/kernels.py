"""The dtypes for which TensorFlow's ops have no kernel. A test runs each of them."""

from tf_lint.library import table
from tf_lint.library.arguments import Arguments
from tf_lint.library.tensor import ANY, TensorKind

_ONLY_FLOATS = (
    "cos exp math.acos math.atan math.ceil math.erf math.expm1 math.is_nan math.log math.log1p math.reduce_std"
    " math.reduce_variance math.rsqrt nn.elu nn.l2_normalize nn.log_softmax nn.selu nn.softmax nn.softplus"
    " norm sigmoid sin sqrt tanh"
)
_ONLY_NUMBERS = "abs cumsum reduce_max reduce_mean reduce_min reduce_prod reduce_sum square"

REFUSED: dict[str, tuple[int, tuple[str, ...]]] = {
    table.canonical(f"tensorflow.{name}"): (position, families)
    for names, position, families in (
        (_ONLY_FLOATS, 0, ("bool", "int", "uint")),
        (_ONLY_NUMBERS, 0, ("bool",)),
        ("nn.sparse_softmax_cross_entropy_with_logits one_hot", 0, ("bool", "float")),
        ("gather gather_nd nn.embedding_lookup", 1, ("bool", "float")),
    )
    for name in names.split()
}
"""For each function, the position of an argument and the families of dtypes that it must not have."""


def need_kernel(op: Arguments) -> None:
    """Raises MismatchError if an op is given a tensor of a dtype that it refuses. It may convert an array."""
    position, families = REFUSED.get(op.call.name or "", (0, ()))
    x = op.array(position) if families else ANY
    if x.dtype and x.dtype.family in families and x.kind is TensorKind.TENSOR:
        raise x.dtype.refused_in(x.shape)
