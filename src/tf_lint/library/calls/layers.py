"""Dense, activation, reshaping, normalization and wrapping layers."""

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.spatial import Grid, needs_groups
from tf_lint.library.layers import RANDOM
from tf_lint.library.registry import layer_names, models
from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, as_shape, axes_in, refusal, reshaped
from tf_lint.library.sizes import BATCH, as_int, count, product
from tf_lint.library.tensor import Data, Tensor, single
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import walk
from tf_lint.trace.definitions import function_of
from tf_lint.trace.values import Symbol

_SAME_SHAPE = (
    "ActivityRegularization", "AutoContrast", "ELU", "Equalization", "LeakyReLU", "Masking", "RandAugment",
    "RandomColorJitter", "RandomErasing", "RandomGaussianBlur", "RandomGrayscale", "RandomHue", "RandomInvert",
    "RandomPerspective", "RandomSaturation", "RandomSharpness", "RandomShear", "ReLU", "Solarization",
    "ThresholdedReLU", "UnitNormalization",
)  # fmt: skip
_MOVING = layer_names("RandomFlip", "RandomRotation", "RandomTranslation", "RandomZoom")

_REGROUPING = ("concat", "concatenate", "crelu", "glu", "reshape", "split", "stack")


@models("keras.layers.Dense")
def dense(layer: Arguments, x: Tensor) -> Tensor:
    if x.shape.rank == 1:
        raise MismatchError("rank", x.shape, Shape((BATCH, "F")))
    features, units = x.shape.at(-1), layer.size("units")
    kernel = (features, units)
    layer.has_weights(count(kernel, (layer.weight("use_bias"), units)), features, kernel)
    layer.also_has(bias=Shape((units,)))
    return Tensor(x.shape.with_last(None if _may_change_width(layer) else units), layer.projected)


def _may_change_width(layer: Arguments) -> bool:
    """Whether its activation is a gate or a maxout, which gives fewer numbers than it gets, or else more."""
    given = layer.value("activation")
    if function := function_of(given) if given else None:
        return any(isinstance(each, nodes.Subscript) or last_name(each) in _REGROUPING for each in walk(function.node))
    return layer.activation("activation") == "glu" or (isinstance(given, Symbol) and given.name.endswith(".crelu"))


@models("keras.layers.Activation")
def activation(layer: Arguments, x: Tensor) -> Tensor:
    name = layer.activation("activation")
    return (
        x
        if name == "linear"
        else Tensor(x.shape.with_last(None) if _may_change_width(layer) else x.shape, layer.content(name))
    )


@models("keras.layers.Softmax")
def softmax(layer: Arguments, x: Tensor) -> Tensor:
    return Tensor(x.shape, layer.content("softmax"))


@models("keras.layers.Identity")
def identity(layer: Arguments, x: Tensor) -> Tensor:
    return x


@models(*layer_names(*_SAME_SHAPE), *(RANDOM - {"keras.layers.RandomCrop"}))
def elementwise(layer: Arguments, x: Tensor) -> Tensor:
    if layer.kind.startswith("SpatialDropout"):
        Grid(layer, x)
    if layer.kind == "ReLU" and not layer.call.arguments:
        return Tensor(x.shape, layer.content("relu"))
    return x.redrawn(x.shape) if layer.call.name in _MOVING else Tensor(x.shape)


@models("keras.layers.RMSNormalization")
def rms_normalization(layer: Arguments, x: Tensor) -> Tensor:
    layer.has_weights(None)
    return Tensor(x.shape, dtype=x.dtype)


@models("keras.layers.SpectralNormalization")
def spectral_normalization(layer: Arguments, given: Data) -> Data:
    layer.has_weights(None)
    return layer.apply("layer", given).data


@models("keras.layers.PReLU")
def prelu(layer: Arguments, x: Tensor) -> Tensor:
    layer.has_weights(count(x.shape.sizes[1:]) if x.shape.rank and layer.plain("shared_axes") is None else None)
    return Tensor(x.shape)


@models("keras.layers.Flatten")
def flatten(layer: Arguments, x: Tensor) -> Tensor:
    return x.rearranged(Shape((x.shape.batch, None if x.shape.is_open else product(x.shape.sizes[1:]))))


@models("keras.layers.Reshape")
def reshape(layer: Arguments, x: Tensor) -> Tensor:
    target = as_shape(layer.plain("target_shape"))
    return x.rearranged(UNKNOWN if target.is_open else reshaped(x.shape, target.sizes, kept=1))


@models("keras.layers.Permute")
def permute(layer: Arguments, x: Tensor) -> Tensor:
    order = [as_int(each) or 0 for each in as_shape(layer.plain("dims")).sizes]
    if not order or 0 in order:
        return x.rearranged(UNKNOWN)
    if sorted(order) != list(range(1, len(order) + 1)):
        raise MismatchError("permute", x.shape, details={"dims": tuple(order)})
    sizes = x.needs_axes(*"?" * len(order))
    return x.rearranged(Shape(tuple(sizes[axis] for axis in (0, *order))))


@models("keras.layers.RepeatVector")
def repeat_vector(layer: Arguments, x: Tensor) -> Tensor:
    batch, features = x.needs_axes("F")
    return Tensor(Shape((batch, layer.size("n"), features)))


@models(*layer_names("Normalization", "BatchNormalization", "GroupNormalization", "LayerNormalization"))
def normalization(layer: Arguments, x: Tensor) -> Tensor:
    plain = layer.plain("axis")
    axes = map(as_int, plain if isinstance(plain, tuple) else (plain,))
    axes_in(x.shape, plain)  # It raises on an axis that is not there.
    size = product(None if axis is None else x.shape.at(axis) for axis in axes)
    if layer.kind == "GroupNormalization":
        needs_groups(layer, x, size)
    if layer.kind == "Normalization":
        if size == BATCH:
            raise refusal("axis=-1", f"axis={plain}")
        layer.has_weights(count((2, size), (1,)) if layer.plain("mean") is None else None)
        # What it has learnt has a batch axis, which one sample gets too.
        shape = UNKNOWN if x.shape.rank == 1 and plain is not None else x.shape
        return Tensor(shape, None if layer.value("invert") else layer.prepared_by(layer.call.result))
    statistics = 2 if layer.kind == "BatchNormalization" else 0
    weights = count((layer.weight("center"), size), (layer.weight("scale"), size), (statistics, size))
    layer.has_weights(weights if layer.flag("renorm") is False else None, size if statistics else None)
    return Tensor(x.shape)


@models("keras.layers.TimeDistributed")
def time_distributed(layer: Arguments, x: Tensor) -> Tensor:
    shape = x.shape
    if shape.rank in (1, 2):
        raise MismatchError("rank", shape, Shape((BATCH, "T", "F", "...")))
    try:
        inner = layer.apply("layer", x.rearranged(Shape((shape.batch, *shape.sizes[2:])) if shape.rank else UNKNOWN))
    except MismatchError as error:
        raise MismatchError(error.kind, shape, Shape((BATCH, "T", *error.expected.sizes[1:]))) from None
    layer.has_weights(inner.parameters if shape.rank else None, inner.features)
    step = single(inner.data)
    if not shape.rank or step.shape.is_open:
        return step if shape.rank else step.rearranged(UNKNOWN)
    return step.rearranged(Shape((*shape.sizes[:2], *step.shape.sizes[1:])))
