"""The sets of data that come with Keras and scikit-learn, and those that scikit-learn makes up."""

from dataclasses import replace

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.images import pixels
from tf_lint.library.data_format import is_channels_first
from tf_lint.library.registry import models
from tf_lint.library.shapes import Shape
from tf_lint.library.sizes import Count, Size, as_int
from tf_lint.library.tensor import ANY, Data, Ids, Tensor

# The rows, columns and classes of each. A regression has no classes.
_TABLES = {
    "load_breast_cancer": (569, 30, 2),
    "load_diabetes": (442, 10, None),
    "load_digits": (1797, 64, 10),
    "load_iris": (150, 4, 3),
    "load_wine": (178, 13, 3),
    "fetch_california_housing": (20_640, 8, None),
}
# The default numbers of columns and of classes.
_MADE_UP = {"make_classification": (20, 2), "make_regression": (100, None), "make_blobs": (2, 3)}
_SURFACES = {"friedman1": 10, "friedman2": 4, "friedman3": 4, "s_curve": 3, "swiss_roll": 3}
# The texts have more words than this, so any lower limit is reached.
_FEWEST_WORDS = 25_000


def _labels(call: Arguments, shape: Shape, classes: int | None, dtype: str | None = "int64") -> Tensor:
    if classes is None:
        return Tensor(shape, call.means("quantities"), call.gives("float64"))
    return Tensor(shape, call.means("class ids"), call.gives(dtype), Ids(0, classes - 1, call.call))


def _lengths(call: Arguments, train: int, test: int) -> tuple[Size, Size]:
    if all(map(call.call.lacks, ("maxlen", "test_split", "version"))):
        return train, test
    return Count((call.call, "train"), is_many=True), Count((call.call, "test"), is_many=True)


@models("keras.datasets.mnist.load_data", "keras.datasets.fashion_mnist.load_data")
def digits(call: Arguments) -> Data:
    return tuple(
        (Tensor(Shape((rows, 28, 28)), pixels(call), call.gives("uint8")), _labels(call, Shape((rows,)), 10, "uint8"))
        for rows in (60_000, 10_000)
    )


@models("keras.datasets.cifar10.load_data", "keras.datasets.cifar100.load_data")
def cifar(call: Arguments) -> Data:
    image = {True: (3, 32, 32), False: (32, 32, 3), None: (None, 32, None)}[is_channels_first(call, by_default=True)]
    is_ten, mode = ".cifar10." in (call.call.name or ""), call.plain("label_mode")
    labels = _labels(
        call, Shape((1,)), 10 if is_ten else 20 if mode == "coarse" else 100, "uint8" if is_ten else "int64"
    )
    labels = labels if is_ten or mode in ("fine", "coarse") else replace(labels, ids=None)
    images = Tensor(Shape(image), pixels(call, "RGB"), call.gives("uint8"))
    return tuple(tuple(x.with_shape(x.shape.stacked(rows)) for x in (images, labels)) for rows in (50_000, 10_000))


@models("keras.datasets.imdb.load_data", "keras.datasets.reuters.load_data")
def texts(call: Arguments) -> Data:
    """Each sample is a list of its own length, so the array has one axis."""
    is_imdb, words = ".imdb." in (call.call.name or ""), as_int(call.plain("num_words"))
    ids = Ids(0, words - 1, call.call, is_reached=words <= _FEWEST_WORDS) if words else None
    lengths = _lengths(call, 25_000, 25_000) if is_imdb else _lengths(call, 8982, 2246)
    return tuple(
        (
            Tensor(Shape((rows,)), None, call.gives("object"), ids, "ragged"),
            _labels(call, Shape((rows,)), 2 if is_imdb else 46),
        )
        for rows in lengths
    )


@models("keras.datasets.boston_housing.load_data", "keras.datasets.california_housing.load_data")
def housing(call: Arguments) -> Data:
    is_boston = ".boston_housing." in (call.call.name or "")
    lengths, width = (_lengths(call, 404, 102), 13) if is_boston else (_lengths(call, 16_512, 4128), 8)
    prices = call.means("quantities")
    return tuple((Tensor(Shape((rows, width)), prices), Tensor(Shape((rows,)), prices)) for rows in lengths)


@models(*(f"sklearn.datasets.{name}" for name in _TABLES))
def table(call: Arguments) -> Data:
    rows, columns, classes = _TABLES[call.kind]
    is_pair, is_frame = call.flag("return_X_y"), call.flag("as_frame")
    if is_pair is None or is_frame is None or call.value("n_class") or call.call.positional:
        return ANY
    x = Tensor(Shape((rows, columns)), dtype=call.gives("float64"), holder="frame" if is_frame else None)
    y = _labels(call, Shape((rows,)), classes)
    y = replace(y, ids=y.ids and replace(y.ids, is_sorted=call.kind != "load_digits"), holder=x.holder)
    images = {"images": Tensor(Shape((rows, 8, 8)), dtype=x.dtype)} if call.kind == "load_digits" else {}
    names = {"target_names": Tensor(Shape((classes,)))} if classes else {}
    whole = {"frame": Tensor(Shape((rows, columns + 1)), holder="frame")} if is_frame else {}
    return (x, y) if is_pair else {"data": x, "target": y, **images, **names, **whole}


@models(*(f"sklearn.datasets.{name}" for name in (*_MADE_UP, "make_circles", "make_moons")))
def made_up(call: Arguments) -> Data:
    if any(map(call.value, ("coef", "return_centers", "return_X_y", "n_targets"))) or not call.call.is_whole:
        return ANY
    rows = as_int(call.option(0, "n_samples", default=100)) or call.many_samples
    width, classes = _MADE_UP.get(call.kind, (2, 2))
    columns = as_int(call.option(1, "n_features", default=width)) if call.kind in _MADE_UP else width
    count = call.plain("centers" if call.kind == "make_blobs" else "n_classes", classes)
    y = _labels(call, Shape((rows,)), classes and (as_int(count) or classes))
    if call.kind == "make_blobs" and not (as_int(count) and isinstance(rows, int)):
        columns, y = None, replace(y, ids=None)
    ids = y.ids and replace(y.ids, is_sorted=call.flag("shuffle", True) is not True) if as_int(count) else None
    return Tensor(Shape((rows, columns)), call.means("quantities"), call.gives("float64")), replace(y, ids=ids)


@models("sklearn.datasets.make_multilabel_classification")
def made_up_tags(call: Arguments) -> Data:
    if any(map(call.value, ("return_distributions", "return_indicator", "sparse"))) or not call.call.is_whole:
        return ANY
    rows = as_int(call.option(0, "n_samples", default=100)) or call.many_samples
    widths = call.option(1, "n_features", default=20), call.plain("n_classes", 5)
    dtypes = map(call.gives, ("float64", "int64"))
    return tuple(Tensor(Shape((rows, as_int(width))), dtype=dtype) for width, dtype in zip(widths, dtypes, strict=True))


@models(*(f"sklearn.datasets.make_{name}" for name in _SURFACES))
def made_up_surface(call: Arguments) -> Data:
    rows = as_int(call.option(0, "n_samples", default=100)) or call.many_samples
    width = _SURFACES[call.kind.removeprefix("make_")]
    columns = as_int(call.option(1, "n_features", default=width)) if call.kind == "make_friedman1" else width
    x = Tensor(Shape((rows, columns)), call.means("quantities"), call.gives("float64"))
    return x, _labels(call, Shape((rows,)), None)
