"""The batches of Keras's loaders: datasets from folders and arrays, and the iterators of `ImageDataGenerator`."""

from dataclasses import replace

from tf_lint.library.arguments import Arguments, Evaluator
from tf_lint.library.augmentation import IMAGE_DATA_GENERATOR
from tf_lint.library.calls.images import pixels, preprocessed, rescaled
from tf_lint.library.calls.indexing import row_of
from tf_lint.library.calls.pictures import CHANNELS, pair_of
from tf_lint.library.calls.stored import CHANGING_FOLDERS
from tf_lint.library.calls.tables import need_columns
from tf_lint.library.data_format import is_channels_first
from tf_lint.library.registry import models_stream
from tf_lint.library.shapes import MismatchError, Shape, as_shape, refusal, shared_length
from tf_lint.library.sizes import BATCH, Size, as_int
from tf_lint.library.tensor import ANY, Data, Ids, Tensor, TensorKind, mapped, single
from tf_lint.trace.events import Call
from tf_lint.trace.references import mentions
from tf_lint.trace.text import text_of
from tf_lint.trace.values import Symbol

# With one of these, a generator changes pixels in a way that their range does not follow.
_NORMALIZING = (
    "featurewise_center",
    "samplewise_center",
    "featurewise_std_normalization",
    "samplewise_std_normalization",
    "zca_whitening",
)


def _batched(call: Arguments, sample: Data) -> Data:
    """A batch size that is not known is taken to be a number."""
    is_single = call.plain("batch_size") is None
    return sample if is_single else mapped(lambda x: x.with_shape(x.shape.stacked(BATCH)), sample)


def _image(call: Arguments, size: str, is_first: bool | None) -> Shape:
    if isinstance(given := call.plain(size), tuple) and len(given) < 2:
        raise refusal(f"{size}=(height, width)", as_shape(given))
    sizes, channels = pair_of(given), CHANNELS.get(call.plain("color_mode"))
    return Shape({True: (channels, *sizes), False: (*sizes, channels), None: (None,) * 3}[is_first])


def _class_folders(call: Arguments) -> int | None:
    """Returns how many folders the directory has on disk, unless the program may change that."""
    program, directory = call.program, call.value("directory")
    if not (program.index and directory) or mentions(program, *CHANGING_FOLDERS):
        return None
    names = program.index.subfolders(text_of(directory), program)
    # Releases differ on hidden folders, and a lone folder is what is left of data that is kept elsewhere.
    return len(names) if len(names) > 1 and not any(name.startswith((".", "_")) for name in names) else None


def _labelled(call: Arguments, x: Tensor) -> Data:
    mode, names = call.plain("label_mode"), call.plain("class_names")
    if mode is None or call.plain("labels") is None:
        return _batched(call, x)
    classes = len(names) if isinstance(names, tuple) else None
    if names is None and call.plain("labels") == "inferred":
        classes = _class_folders(call)
    labels = {
        "int": Tensor(
            Shape(()), call.means("class ids"), call.gives("int32"), Ids(0, classes - 1, call.call) if classes else None
        ),
        "binary": Tensor(Shape((1,)), None, call.gives("float32"), Ids(0, 1, call.call)),
        "categorical": Tensor(Shape((classes,)), call.means("one-hot"), call.gives("float32")),
    }
    if mode == "int" and call.plain("labels") != "inferred":
        # They are whatever the program lists.
        return _batched(call, (x, ANY))
    return _batched(call, (x, labels[mode])) if isinstance(mode, str) and mode in labels else ANY


@models_stream("keras.utils.image_dataset_from_directory")
def images_from_directory(call: Arguments) -> Data:
    shape = _image(call, "image_size", is_channels_first(call))
    is_float = call.plain("interpolation") == "bilinear"
    content = pixels(call, "RGB" if call.plain("color_mode") == "rgb" else None)
    return _labelled(call, Tensor(shape, content, call.gives("float32" if is_float else None)))


@models_stream("keras.utils.text_dataset_from_directory")
def texts_from_directory(call: Arguments) -> Data:
    return _labelled(call, Tensor(Shape(()), dtype=call.gives("string")))


@models_stream("keras.utils.audio_dataset_from_directory")
def sounds_from_directory(call: Arguments) -> Data:
    length = None if call.value("sampling_rate") else as_int(call.plain("output_sequence_length"))
    return _labelled(call, Tensor(Shape((length, None)), dtype=call.gives("float32")))


def _windows(x: Tensor, length: Size) -> Tensor:
    return x.with_shape(replace(x.shape.with_first(length), source=None))


@models_stream("keras.utils.timeseries_dataset_from_array")
def timeseries(call: Arguments) -> Data:
    x = _windows(call.array(0), as_int(call.plain("sequence_length")))
    if call.plain("targets") is None:
        return _batched(call, x)
    return _batched(call, (x, row_of(call.array(1)))) if call.is_surely_given("targets") else ANY


@models_stream("keras.preprocessing.sequence.TimeseriesGenerator")
def timeseries_generator(call: Arguments) -> Data:
    shared_length([call.array(0).shape, call.array(1).shape])
    length = as_int(call.plain("length")) if call.plain("sampling_rate") == 1 else None
    return _batched(call, (_windows(call.array(0), length), row_of(call.array(1))))


def _augmented(call: Arguments, x: Tensor) -> Tensor:
    """Returns a batch of images as the method's `ImageDataGenerator` gives it."""
    made = call.call.receiver and call.call.receiver.origin
    is_plain = made and made.name == IMAGE_DATA_GENERATOR and all(map(made.lacks, _NORMALIZING))
    if not (made and is_plain):
        return Tensor(x.shape, kind=TensorKind.ARRAY)
    maker = Arguments(made, call.evaluator)
    content = x.content
    if not made.lacks("preprocessing_function"):
        function = made.value("preprocessing_function")
        content = preprocessed(function.name if isinstance(function, Symbol) else None, x, made)
        if content is None:
            return Tensor(x.shape, kind=TensorKind.ARRAY)
    if not made.lacks("rescale"):
        content = rescaled(Tensor(content=content), maker.plain("rescale"), 0, made)
    return Tensor(x.shape, content, maker.dtype(default=maker.default_float), kind=TensorKind.ARRAY)


@models_stream(f"{IMAGE_DATA_GENERATOR}.flow")
def flow(call: Arguments) -> Data:
    x, y = call.data(0), call.array(2, "y")
    if not isinstance(x, Tensor) or not call.call.lacks("sample_weight"):
        return ANY
    if x.shape.rank not in (None, 4):
        raise MismatchError("op-rank", x.shape, Shape(("N", "H", "W", "C")))
    images = _augmented(call, x.with_shape(x.shape.with_first(BATCH)))
    if call.plain("y") is None:
        return images
    shared_length([x.shape, y.shape])
    return (images, y.with_shape(y.shape.with_first(BATCH))) if call.is_surely_given("y") else ANY


@models_stream(f"{IMAGE_DATA_GENERATOR}.flow_from_directory", f"{IMAGE_DATA_GENERATOR}.flow_from_dataframe")
def flow_from_files(call: Arguments) -> Data:
    made = call.call.receiver and call.call.receiver.origin
    is_first = (
        is_channels_first(Arguments(made, call.evaluator)) if made and made.name == IMAGE_DATA_GENERATOR else None
    )
    content = pixels(call, "RGB" if call.plain("color_mode") == "rgb" else None)
    x = _augmented(call, Tensor(_image(call, "target_size", is_first).stacked(BATCH), content))
    mode, names = call.plain("class_mode"), call.plain("classes")
    if isinstance(size := call.plain("target_size"), tuple) and len(size) > 2:
        raise refusal("target_size=(height, width)", as_shape(size))
    if call.kind == "flow_from_dataframe":
        labels = call.plain("y_col") if mode in ("binary", "categorical", "sparse") else None
        need_columns(single(call.data("dataframe")), (call.plain("x_col"), labels))
    classes = len(names) if isinstance(names, tuple) and names else None
    if names is None and call.kind == "flow_from_directory":
        classes = _class_folders(call)
    if mode is None or not isinstance(mode, str) or call.value("weight_col"):
        return x if mode is None else ANY
    kinds = {
        "categorical": Tensor(Shape((BATCH, classes)), call.means("one-hot")),
        "binary": Tensor(Shape((BATCH,))),
        "sparse": Tensor(
            Shape((BATCH,)), call.means("class ids"), ids=Ids(0, classes - 1, call.call) if classes else None
        ),
        "input": x,
    }
    return x, kinds.get(mode, ANY)


def class_count(loader: Call, evaluator: Evaluator) -> int | None:
    """Returns the number of classes that a loader finds in a directory."""
    call = Arguments(loader, evaluator)
    is_plain = call.kind.endswith("_from_directory") and not any(map(call.value, ("class_names", "classes", "labels")))
    return _class_folders(call) if is_plain else None
