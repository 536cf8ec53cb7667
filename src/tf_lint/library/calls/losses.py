"""What losses give when the program calls them itself."""

from tf_lint.library.arguments import Arguments
from tf_lint.library.dtypes import need_one_dtype
from tf_lint.library.objectives import CROSSENTROPIES, LOSS, REGRESSION_LOSSES
from tf_lint.library.registry import models
from tf_lint.library.shapes import Shape
from tf_lint.library.sizes import differ
from tf_lint.library.table import canonical
from tf_lint.library.tensor import ANY, Tensor, TensorKind
from tf_lint.trace.values import NONE, Const


@models(
    *(canonical(f"keras.losses.{name}") for name in (*CROSSENTROPIES, *REGRESSION_LOSSES)),
    *(f"tensorflow.nn.{name}_cross_entropy_with_logits" for name in ("sigmoid", "softmax", "sparse_softmax")),
)
def loss_of_each(call: Arguments) -> Tensor:
    """Labels of another shape may be broadcast, or get an axis."""
    labels, output = call.array(0).shape, call.array(1).shape
    if call.kind.startswith("sigmoid"):
        need_one_dtype(call.array(0), call.array(1))
    is_alike = labels.sizes == output.sizes[: -1 if call.kind.startswith("sparse") else None] and not labels.is_open
    if not (is_alike and output.rank) or call.value("axis"):
        return ANY
    return Tensor(Shape(output.sizes if call.kind.startswith("sigmoid") else output.sizes[:-1]))


@models(f"{LOSS}.__call__")
def reduced_loss(call: Arguments) -> Tensor:
    made = call.call.receiver.origin if call.call.receiver else None
    if not (made and (made.name or "").startswith("keras.losses.") and made.is_whole):
        return ANY
    if not made.argument("reduction"):
        return Tensor(Shape(()), kind=TensorKind.TENSOR)
    labels, output = (call.array(position, name).shape for position, name in ((1, "y_true"), (2, "y_pred")))
    is_sparse = (made.name or "").endswith(".SparseCategoricalCrossentropy")
    is_alike = (
        (output.rank or 0) > 1
        and differ(output.at(-1), 1)
        and labels == (Shape(output.sizes[:-1]) if is_sparse else output)
    )
    is_plain = (
        (made.name or "").endswith(("Crossentropy", "Error"))
        and not made.argument("axis")
        and len(call.call.arguments) == 2
    )
    is_kept = made.value("reduction") in (NONE, Const("none"))
    return Tensor(Shape(output.sizes[:-1]), kind=TensorKind.TENSOR) if is_alike and is_plain and is_kept else ANY
