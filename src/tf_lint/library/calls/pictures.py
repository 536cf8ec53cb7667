"""Reading and resizing images: Keras's helpers, Pillow, OpenCV and `tf.image`."""

import re
from dataclasses import replace

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.images import pixels, standardized
from tf_lint.library.data_format import is_channels_first
from tf_lint.library.registry import Array, models, op_names
from tf_lint.library.results import DATASET
from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, as_shape, broadcast, refusal
from tf_lint.library.sizes import Size, as_int, differ
from tf_lint.library.tensor import ANY, Data, Tensor
from tf_lint.trace.lineage import lineage
from tf_lint.trace.values import NONE, Computed, Const, Symbol, Value

CHANNELS: dict[object, int] = {"grayscale": 1, "rgb": 3, "rgba": 4}

_MODES: dict[object, int] = {"L": 1, "P": 1, "RGB": 3, "RGBA": 4}
_CONVERSION = re.compile(r"cv2\.COLOR_(BGRA?|RGBA?|GRAY|HSV|LAB|YUV)2(BGRA?|RGBA?|GRAY|HSV|LAB|YUV)")
_DECODE_ANY, *_CASTS = op_names("io.decode_image cast image.convert_image_dtype")
_SAME_SIZE = (
    "adjust_brightness adjust_contrast adjust_gamma adjust_hue adjust_saturation flip_left_right flip_up_down"
    " random_brightness random_contrast random_flip_left_right random_flip_up_down random_hue random_saturation"
    " stateless_random_brightness stateless_random_contrast stateless_random_flip_left_right"
    " stateless_random_flip_up_down stateless_random_hue stateless_random_saturation"
)


def pair_of(plain: object) -> tuple[Size, Size]:
    """Returns the first two positive numbers of a size such as `(224, 224)`."""
    if not isinstance(plain, tuple) or len(plain) < 2:
        return None, None
    first, second = (as_int(each) for each in plain[:2])
    return (first if first and first > 0 else None), (second if second and second > 0 else None)


def _needs_pair(plain: object, wanted: str) -> tuple[Size, Size]:
    """Does as `pair_of`, for a call that takes no more and no fewer. Raises MismatchError."""
    if as_int(plain) is not None or (isinstance(plain, tuple) and len(plain) != 2):
        raise refusal(wanted, as_shape(plain) if isinstance(plain, tuple) else plain)
    return pair_of(plain)


def _picture(call: Arguments, sizes: tuple[Size, ...], channels: Size) -> Tensor:
    """Until it is an array, one of Pillow's images has an axis of channels even if it is grey."""
    content = pixels(call, "RGB" if channels == 3 else None)
    return Tensor(Shape((*sizes, channels)), content, call.gives("uint8" if channels else None), holder="picture")


@models("keras.utils.load_img")
def load_img(call: Arguments) -> Tensor:
    channels = None if call.value("grayscale") else CHANNELS.get(call.plain("color_mode"))
    size = call.plain("target_size")
    if call.is_keras3 and isinstance(mode := call.plain("color_mode"), tuple):
        raise refusal(f"target_size={as_shape(mode)}", f"color_mode={as_shape(mode)}")
    if as_int(size) is not None or (isinstance(size, tuple) and len(size) < 2):
        raise refusal("target_size=(height, width)", as_shape(size) if isinstance(size, tuple) else size)
    return _picture(call, pair_of(size), channels)


@models("keras.utils.img_to_array")
def img_to_array(call: Arguments, image: Tensor) -> Tensor:
    sizes = {2: (*image.shape.sizes, 1), 3: image.shape.sizes}.get(
        image.shape.rank or 0, (image.shape.at(0), None, None)
    )
    shape = Shape(sizes if is_channels_first(call) is False else (None,) * 3)
    return Tensor(shape, image.holding("pixels"), call.dtype(2, default=call.default_float))


@models("PIL.Image.open")
def open_picture(call: Arguments) -> Tensor:
    """It may be grey, but any colours that it has are in this order."""
    return replace(_picture(call, (None, None), None), content=pixels(call, "RGB"))


@models("PIL.Image.new")
def new_picture(call: Arguments) -> Tensor:
    width, height = _needs_pair(call.option(1, "size"), "(width, height)")
    return replace(_picture(call, (height, width), _MODES.get(call.option(0, "mode"))), content=None)


@models("PIL.Image.fromarray")
def from_array(call: Arguments, x: Array) -> Tensor:
    if x.shape.rank == 0 or x.shape.min_rank > 3:
        raise MismatchError("op-rank", x.shape, Shape(("H", "W", "C")))
    # A mode makes Pillow read the bytes as they are.
    if x.shape.rank == 3 and not call.find(1, "mode"):
        if x.dtype and x.dtype.name != "uint8":
            raise x.dtype.refused_in(x.shape)
        if isinstance(channels := x.shape.at(-1), int) and not 2 <= channels <= 4:
            raise MismatchError("op-rank", x.shape, Shape(("H", "W", 3)))
    sizes = {2: (*x.shape.sizes, 1), 3: x.shape.sizes}.get(x.shape.rank or 0, (None,) * 3)
    return Tensor(Shape(sizes), x.holding("pixels"), holder="picture")


@models("keras.utils.array_to_img")
def array_to_img(call: Arguments, x: Array) -> Tensor:
    if x.shape.rank not in (None, 3):
        raise MismatchError("op-rank", x.shape, Shape(("H", "W", "C")))
    return Tensor(
        x.shape if x.shape.rank and is_channels_first(call) is False else Shape((None,) * 3), holder="picture"
    )


@models("picture.convert", ".convert", "PIL.ImageOps.grayscale")
def convert(call: Arguments, image: Tensor) -> Tensor:
    """One of Pillow's modes shows an unknown object to be a picture."""
    channels = 1 if call.kind == "grayscale" else _MODES.get(call.option(1, "mode"))
    if image.holder != "picture" and not channels:
        return ANY
    result = _picture(call, image.shape.sizes[:2] if image.holder == "picture" else (None, None), channels)
    # An array of OpenCV's stays in its order, whatever Pillow calls it.
    is_kept = channels == 3 and image.shape.at(-1) != 1
    content = image.holding("pixels") or pixels(call) if is_kept else result.content
    return replace(result, content=content if channels else None)


@models("picture.resize", "PIL.ImageOps.fit")
def resize_picture(call: Arguments, image: Tensor) -> Tensor:
    width, height = _needs_pair(call.option(1, "size"), "(width, height)")
    return replace(image, shape=Shape((height, width, image.shape.at(-1))), holder="picture")


@models("picture.crop", "picture.rotate", "picture.transpose", "picture.filter")
def redraw_picture(call: Arguments, image: Tensor) -> Tensor:
    return image.with_shape(Shape((None, None, image.shape.at(-1))))


@models("cv2.imread", "cv2.imdecode")
def imread(call: Arguments) -> Tensor:
    flag = call.find(1, "flags")
    mode = flag.name if isinstance(flag, Symbol) else call.option(1, "flags", default=1)
    if mode in (0, "cv2.IMREAD_GRAYSCALE"):
        return Tensor(Shape((None, None)), pixels(call), call.gives("uint8"))
    is_colour = mode in (1, "cv2.IMREAD_COLOR")
    return Tensor(Shape((None, None, 3)), pixels(call, "BGR"), call.gives("uint8")) if is_colour else ANY


@models(".read")
def read_frame(call: Arguments) -> Data:
    camera = call.call.receiver.origin if call.call.receiver else None
    frame = Tensor(Shape((None, None, 3)), pixels(call, "BGR"), call.gives("uint8"))
    return (ANY, frame) if camera and camera.name == "cv2.VideoCapture" else ANY


@models("cv2.resize")
def resize_array(call: Arguments, x: Array) -> Tensor:
    if (given := call.array(1, "dsize").shape).min_rank > 1:
        raise refusal("(width, height)", given)
    width, height = _needs_pair(call.option(1, "dsize"), "(width, height)")
    channels = as_int(x.shape.at(2))
    if x.shape.rank == 2 or (x.shape.rank == 3 and channels):
        shape = Shape((height, width, *([channels] if channels and channels > 1 else [])))
    else:
        shape = UNKNOWN.stacked(height)
    return Tensor(shape, x.holding("pixels"), x.dtype)


@models("cv2.cvtColor")
def convert_colours(call: Arguments, x: Array) -> Tensor:
    code = call.find(1, "code")
    match = _CONVERSION.fullmatch(code.name) if isinstance(code, Symbol) else None
    if match is None:
        return ANY
    old, new = match.groups()
    sizes = x.shape.sizes[:2] if x.shape.rank in (2, 3) else (x.shape.at(0), None)
    content = x.holding("pixels") if new[:3] in ("RGB", "BGR", "GRA") else None
    if content:
        # The code only says whether the colours are swapped.
        is_swap = {old, new} == {"RGB", "BGR"}
        content = content.swapped if is_swap else replace(content, order=None)
    return Tensor(Shape((*sizes, *([] if new == "GRAY" else [len(new)]))), content, x.dtype)


@models("cv2.flip", "cv2.GaussianBlur", "cv2.medianBlur", "cv2.equalizeHist")
def filter_array(call: Arguments, x: Array) -> Tensor:
    sizes = _needs_pair(call.option(1, "ksize"), "(width, height)") if call.kind == "GaussianBlur" else ()
    for size in (each for each in sizes if isinstance(each, int) and each % 2 == 0):
        raise refusal("ksize % 2 == 1", size)
    is_kept = x.shape.rank == 2 or (x.shape.rank == 3 and x.shape.at(2) in (3, 4))
    return Tensor(x.shape if is_kept else UNKNOWN, x.holding("pixels"), x.dtype)


@models(*op_names("io.decode_png io.decode_jpeg io.decode_bmp io.decode_image"))
def decode(call: Arguments) -> Tensor:
    channels, dtype = as_int(call.plain("channels")) or None, call.dtype(default="uint8")
    # Unless it is told otherwise, this one gives a GIF an axis of frames.
    shape = Shape(
        (None, None, channels), is_open=call.kind == "decode_image" and call.flag("expand_animations") is not False
    )
    return Tensor(
        shape, pixels(call, "RGB" if channels == 3 else None) if dtype and dtype.name == "uint8" else None, dtype
    )


@models(
    *op_names("image.resize image.resize_with_pad image.resize_with_crop_or_pad", "image.resize"),
    "keras.preprocessing.image.smart_resize",
)
def resize(call: Arguments, x: Array) -> Tensor:
    if call.library == "tensorflow" and x.shape.rank not in (None, 3, 4):
        raise MismatchError("op-rank", x.shape, Shape(("H", "W", "C")))
    if call.library == "tensorflow" and call.kind == "resize" and _lacks_rank_in_graph(call):
        raise refusal("decode_image(..., expand_animations=False)", "decode_image(...)")
    if call.library == "keras" and is_channels_first(call) is not False:
        return x.redrawn()
    size = (call.plain(1), call.plain(2)) if "_with_" in call.kind else call.plain(1)
    sizes = _needs_pair(size, "(height, width)") if call.library == "tensorflow" else pair_of(size)
    sizes = sizes if call.flag("preserve_aspect_ratio") is False else (None, None)
    method = call.plain("method", "nearest")
    dtype = x.dtype if method == "nearest" else call.gives("float32" if isinstance(method, str) else None)
    shape = Shape((*x.shape.sizes[:-3], *sizes, x.shape.at(-1)), x.shape.is_open)
    return Tensor(shape, x.holding("pixels"), dtype if call.library == "tensorflow" else None)


def _lacks_rank_in_graph(call: Arguments) -> bool:
    """Whether a step of a dataset resizes what may be a GIF, of which the graph does not know how many axes it has."""

    def unconverted(value: Value) -> list[Value]:
        if isinstance(value, Computed):
            return [each for each in value.operation.operands if not isinstance(each, Const)][:1]
        return value.origin.values[:1] if value.origin and value.is_made_by(*_CASTS) else []

    forms = list(lineage(call.value(0) or NONE, sources=unconverted))
    made, step = forms[-1].origin, next((each.via for each in call.call.callers() if each.via), None)
    is_open = made and made.name == _DECODE_ANY and made.value("expand_animations") == Const(True)
    is_stated = any(call.program.calls_on(each) or call.program.opaque_calls_near(each) for each in forms)
    return bool(is_open and step and step.is_method(DATASET, "map")) and not is_stated


@models(*(f"tensorflow.image.{name}" for name in _SAME_SIZE.split()))
def retouch(call: Arguments, x: Array) -> Tensor:
    if x.shape.rank in (0, 1, 2) and call.kind.endswith(("contrast", "left_right", "up_down")):
        raise MismatchError("op-rank", x.shape, Shape(("H", "W", "C")))
    return Tensor(x.shape, x.holding("pixels"), x.dtype)


@models(*op_names("image.per_image_standardization image.rgb_to_hsv image.hsv_to_rgb"))
def recompute(call: Arguments, x: Array) -> Tensor:
    return Tensor(x.shape, standardized(x, call.call) if call.kind == "per_image_standardization" else None)


@models(*op_names("image.psnr image.ssim"))
def likeness(call: Arguments, x: Array) -> Tensor:
    shape = broadcast(x.shape, call.array(1).shape)
    return Tensor(Shape(shape.sizes[:-3]) if (shape.rank or 0) > 2 else UNKNOWN)


@models(*op_names("image.crop_to_bounding_box image.pad_to_bounding_box"))
def box(call: Arguments, x: Array) -> Tensor:
    sizes = (*x.shape.sizes[:-3], as_int(call.plain(3)), as_int(call.plain(4)), x.shape.at(-1))
    return Tensor(Shape(sizes, x.shape.is_open), x.holding("pixels"), x.dtype)


@models(*op_names("image.random_crop image.stateless_random_crop"))
def random_crop(call: Arguments, x: Array) -> Tensor:
    part = call.stated_shape(1, "size")
    if x.shape.rank and part.rank and part.rank > 1:
        pairs = zip(map(as_int, part.sizes), map(as_int, x.shape.sizes), strict=False)
        if part.rank != x.shape.rank or any(size and whole and size > whole for size, whole in pairs):
            raise refusal(f"size <= {x.shape}", part)
    return Tensor(part, x.holding("pixels"), x.dtype)


@models(*op_names("image.central_crop image.rot90"))
def reframe(call: Arguments, x: Array) -> Tensor:
    side = x.shape.at(-2) if call.kind == "rot90" and x.shape.at(-2) == x.shape.at(-3) else None
    shape = Shape((*x.shape.sizes[:-3], side, side, x.shape.at(-1)), x.shape.is_open)
    return Tensor(shape, x.holding("pixels"), x.dtype)


@models(*op_names("image.grayscale_to_rgb image.rgb_to_grayscale"))
def recolour(call: Arguments, x: Array) -> Tensor:
    if differ(x.shape.at(-1), wanted := 1 if call.kind.endswith("rgb") else 3):
        raise MismatchError("op-rank", x.shape, Shape(("H", "W", wanted)))
    content = x.holding("pixels")
    return Tensor(
        x.shape.with_last(3 if call.kind.endswith("rgb") else 1), content and replace(content, order=None), x.dtype
    )
