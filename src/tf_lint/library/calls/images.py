"""Calls that change the range of pixels, and those that keep it."""

import re
from math import isclose

from tf_lint.library.arguments import Arguments
from tf_lint.library.registry import Array, models
from tf_lint.library.results import is_application
from tf_lint.library.tensor import Content, Order, Tensor
from tf_lint.trace.events import Call, Event
from tf_lint.trace.values import Const, constant

PIXEL_RANGE = (0.0, 255.0)

_DEEP_SCALES = (1 / 65535, 1 / 65536)
_PIXEL_DIVISORS = (255, 256, 127.5)
_SELF_SCALING = re.compile(r"keras\.applications\.(\w+\.)?(ConvNeXt|EfficientNet|MobileNetV3)\w+")
_CAFFE_RANGE = (-114.8, 140.2)
# What each `preprocess_input` makes of black and white, on average over the colours.
_PREPROCESSED = {
    f"keras.applications.{family}.preprocess_input": bounds
    for families, bounds in (
        ("inception_resnet_v2 inception_v3 mobilenet mobilenet_v2 nasnet resnet_v2 xception", (-1.0, 1.0)),
        ("densenet", (-1.99, 2.44)),
        ("resnet vgg16 vgg19", _CAFFE_RANGE),
    )
    for family in families.split()
}
_IDLE = [
    f"keras.applications.{family}.preprocess_input"
    for family in ("convnext", "efficientnet", "efficientnet_v2", "mobilenet_v3")
]


def is_pixel_scale(factor: object) -> bool:
    """Whether multiplying by it takes pixels from 0 to 255 down to about 1."""
    return isinstance(factor, float) and any(isclose(factor * each, 1, rel_tol=1e-3) for each in _PIXEL_DIVISORS)


def scales_pixels(made: Call) -> bool:
    """Whether the call makes a layer or an application that expects pixels from 0 to 255."""
    if made.name == "keras.layers.Rescaling":
        return is_pixel_scale(constant(made.value("scale", 0)))
    if not (made.name and _SELF_SCALING.fullmatch(made.name)):
        return False
    return made.lacks("include_preprocessing") or made.value("include_preprocessing") == Const(True)


def imagenet_input(made: Call) -> tuple[str, tuple[float, float]] | None:
    """Returns the function that an application with ImageNet's weights needs before it, and the range that it gives."""
    if not is_application(made.name or "") or made.value("weights") != Const("imagenet"):
        return None
    family = re.sub(r"(?<=Net)(\d+|Large|Mobile)", "", made.name or "").lower() + ".preprocessinput"
    return next((each for each in _PREPROCESSED.items() if each[0].replace("_", "") == family), None)


def pixels(call: Arguments, order: Order | None = None) -> Content:
    """Returns the content of an image as a file holds it."""
    return Content("pixels", call.call, PIXEL_RANGE, order)


def rescaled(x: Tensor, factor: object, offset: object, by: Event) -> Content | None:
    """Returns the pixels in `x * factor + offset`. Whatever is divided by 255 is taken to hold pixels."""
    held = x.holding("pixels")
    if is_pixel_scale(factor) and not (held and held.bounds):
        held = Content("pixels", by, PIXEL_RANGE, x.order)
    if not (held and held.bounds and isinstance(factor, int | float) and isinstance(offset, int | float)):
        return None
    if held.bounds == PIXEL_RANGE and factor in _DEEP_SCALES:
        return None  # Its file has 16 bits for each pixel.
    black, white = (bound * factor + offset for bound in held.bounds)
    return Content("pixels", held.source if held.is_scaled_down else by, (black, white), held.order)


def standardized(x: Tensor, by: Event) -> Content | None:
    """Returns the pixels that are left when their mean is taken off and they are divided by their spread."""
    return Content("pixels", by, order=x.order, is_standardized=True) if x.holding("pixels") else None


def preprocessed(function: str | None, x: Tensor, by: Event) -> Content | None:
    """Returns the pixels that an application's `preprocess_input` gives, or None for any other function."""
    if function not in _PREPROCESSED:
        return x.holding("pixels") if function in _IDLE else None
    black, white = _PREPROCESSED[function]
    given = x.content.bounds if x.content and x.content.bounds else PIXEL_RANGE
    low, high = (black + each / 255 * (white - black) for each in given)
    result = Content("pixels", by, (low, high), x.order)
    return result.swapped if (black, white) == _CAFFE_RANGE else result


@models("keras.layers.Rescaling")
def rescaling(layer: Arguments, x: Tensor) -> Tensor:
    return Tensor(x.shape, rescaled(x, layer.plain("scale"), layer.plain("offset"), layer.call))


@models(*_PREPROCESSED)
def preprocess_input(call: Arguments, x: Array) -> Tensor:
    return Tensor(x.shape, preprocessed(call.call.name, x, call.call), kind=x.kind)


@models(*_IDLE)
def leave_to_the_model(call: Arguments, x: Tensor) -> Tensor:
    return x


@models("tensorflow.image.convert_image_dtype")
def convert_image_dtype(call: Arguments, x: Array) -> Tensor:
    """It scales only between whole numbers and floats."""
    dtype, held = call.dtype(1), x.holding("pixels")
    if not (dtype and dtype.is_float and x.dtype):
        return Tensor(x.shape, dtype=dtype)
    return Tensor(x.shape, held if x.dtype.is_float else Content("pixels", call.call, (0, 1), x.order), dtype)
