"""The models of `keras.applications`. Their arguments tell the rank of the output, and the number of classes."""

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.inputs import batched, entered, needs_sizes
from tf_lint.library.registry import models
from tf_lint.library.shapes import Shape, as_shape, refusal
from tf_lint.library.sizes import as_int
from tf_lint.library.tensor import ANY, Output, Tensor

APPLICATION = "keras.applications"
_SMALLEST = 32


@models(APPLICATION)
def application(model: Arguments, x: Tensor) -> Tensor:
    model.has_weights(None)
    if model.is_keras3 and (declared := declared_image(model).shape).rank:
        needs_sizes(declared, entered(declared, x.shape, is_keras3=True))
    has_top, pooling = model.flag("include_top"), model.plain("pooling")
    if has_top is None or not model.takes("include_top"):
        return ANY
    if has_top:
        shape = Shape((x.shape.batch, model.size("classes")))
        return Tensor(shape, model.content(model.activation("classifier_activation")))
    if pooling is None:
        return Tensor(Shape((x.shape.batch, None, None, None)))
    return Tensor(Shape((x.shape.batch, None))) if pooling in ("avg", "max") else ANY


def declared_image(model: Arguments) -> Tensor:
    sample = as_shape(model.plain("input_shape"))
    return Tensor(batched((None, *sample.sizes))) if sample.rank == 3 and model.call.lacks("input_tensor") else ANY


def need_image_size(model: Arguments) -> Output:
    """Raises MismatchError if the model is made for images that are too small. Another size may be the channels'."""
    sample = as_shape(model.plain("input_shape"))
    if sample.rank == 3 and any(4 < (as_int(size) or 0) < _SMALLEST for size in sample.sizes[:2]):
        raise refusal(f"input_shape >= ({_SMALLEST}, {_SMALLEST})", sample)
    return Output()
