"""The ways in which a model states the shape of its input."""

from tf_lint.library.arguments import Arguments
from tf_lint.library.registry import models_op
from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, as_shape
from tf_lint.library.sizes import BATCH, DYNAMIC, Size, as_size, differ
from tf_lint.library.tensor import Tensor

INPUTS = ("keras.Input", "keras.layers.InputLayer")


@models_op("keras.Input")
def declared_input(layer: Arguments) -> Tensor:
    """Returns what an `Input`, or a model's first layer, says that it takes."""
    dtype = (
        layer.dtype(default=layer.default_float) if layer.call.name in INPUTS and not layer.value("tensor") else None
    )
    return Tensor(_declared_shape(layer), dtype=dtype)


def _declared_shape(layer: Arguments) -> Shape:
    is_input = layer.call.name in INPUTS

    def given(name: str) -> object:
        return layer.plain(name) if layer.value(name) else None

    if whole := given("batch_input_shape") or (is_input and given("batch_shape")):
        return batched(as_shape(whole).sizes)
    rest = given("shape") if is_input and layer.value("shape") else given("input_shape")
    if rest is None and layer.kind == "Embedding" and not layer.is_keras3:
        rest = (given("input_length"),)
    elif rest is None and layer.kind == "Dense" and layer.value("input_dim"):
        rest = (given("input_dim"),)
    # Keras 3 reads `batch_size` only on an input.
    shape, batch = as_shape(rest), given("batch_size") if is_input or not layer.is_keras3 else None
    return UNKNOWN if shape.is_open else batched((as_size(batch), *shape.sizes))


def batched(sizes: tuple[Size, ...]) -> Shape:
    """Returns the shape whose first size, unless it is fixed, is the batch's."""
    return Shape((BATCH if sizes[0] in (None, DYNAMIC) else sizes[0], *sizes[1:])) if sizes else UNKNOWN


def entered(declared: Shape, given: Shape, is_keras3: bool) -> Shape:
    """Returns what the layers of a model get, once Keras has added or dropped a last axis of one.

    Sizes that contradict the declared ones are kept. Raises MismatchError if Keras 3 cannot mend the rank; some
    releases of Keras 2 only warn.
    """
    if declared.is_open or not declared.sizes:
        return given if declared.is_open else declared
    # A size that is declared for the batch binds nothing but a stateful layer.
    assumed = declared.with_first(given.batch or BATCH)
    if given.is_unknown or (given.rank == 0 and not (given.source and is_keras3)):
        return assumed
    sizes, spare = given.sizes, len(given.sizes) - len(declared.sizes)
    if given.is_open:
        if spare >= 0 or not (differ(given.at(-1), 1) and differ(declared.at(-1), 1)):
            return assumed
        sizes = (given.batch, *[None] * (-spare - 1), *sizes)
    elif spare == 1 and not differ(sizes[-1], 1):
        sizes = sizes[:-1]
    elif spare == -1 and declared.at(-1) in (1, None):
        sizes = (*sizes, 1)
    elif spare and is_keras3:
        raise MismatchError("one-sample" if is_one_sample(given, declared) else "input", given, declared)
    elif spare:
        return given
    rest = (
        new if isinstance(new, int) or old in (None, DYNAMIC) or differ(new, old) else old
        for old, new in zip(declared.sizes, sizes, strict=True)
    )
    return Shape((assumed.batch, *list(rest)[1:]), source=given.source or declared.source)


def is_one_sample(given: Shape, declared: Shape) -> bool:
    """Whether a batch axis is all that it lacks. Keras adds a last axis of one by itself."""
    spare = len(declared.sizes) - len(given.sizes)
    is_row = given.rank and (spare == 1 or (spare == 2 and declared.at(-1) == 1))
    return bool(is_row) and not any(map(differ, given.sizes, declared.sizes[1:]))


def departs(declared: Shape, shape: Shape) -> bool:
    """Whether a sample surely has another shape than the model declares."""
    if declared.is_open or shape.is_open:
        return False
    return declared.rank != shape.rank or any(map(differ, declared.sizes[1:], shape.sizes[1:]))


def needs_sizes(declared: Shape, shape: Shape) -> None:
    """Raises MismatchError where a Functional model of Keras 3 would. Keras 3.0 overlooks a last size of one."""
    if departs(declared, shape.with_last(None) if shape.at(-1) == 1 else shape):
        raise MismatchError("input", shape, declared)
