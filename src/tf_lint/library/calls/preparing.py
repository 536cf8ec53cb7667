"""Splitting data, scoring predictions, and one-hot labels."""

from dataclasses import replace
from math import ceil, floor

from tf_lint.library.arguments import Arguments
from tf_lint.library.preparation import SPLIT
from tf_lint.library.registry import Array, models, models_stream, op_names
from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, refusal, shared_length
from tf_lint.library.sizes import Count, Size, as_int, differ
from tf_lint.library.tensor import ANY, Data, Tensor, TensorKind, single
from tf_lint.trace.values import constant

_ON_CLASSES = (
    "accuracy_score", "balanced_accuracy_score", "classification_report", "cohen_kappa_score", "confusion_matrix",
    "f1_score", "hamming_loss", "jaccard_score", "matthews_corrcoef", "precision_recall_fscore_support",
    "precision_score", "recall_score",
)  # fmt: skip
_ON_NUMBERS = (
    "average_precision_score", "log_loss", "mean_absolute_error", "mean_absolute_percentage_error",
    "mean_squared_error", "precision_recall_curve", "r2_score", "roc_auc_score", "roc_curve", "root_mean_squared_error",
)  # fmt: skip
_FOLDS = ("KFold", "StratifiedKFold")


def _samples(call: Arguments) -> list[Tensor]:
    """Returns the arrays that are split or shuffled together. A list stays a list."""
    values = [each.value for each in call.call.positional]
    arrays = [(single(call.evaluator.data_at(each, call.call)), call.evaluator.array(each)) for each in values]
    return [x if x != ANY or array == ANY else _as_list(array) for x, array in arrays]


def _as_list(x: Tensor) -> Tensor:
    return replace(x, shape=x.shape.with_first(None), holder="list")


def _mixed(x: Tensor, rows: Size, is_shuffled: bool) -> Tensor:
    ids = x.ids and replace(
        x.ids, exceeded=None, is_sorted=False, is_reached=x.ids.is_reached and (is_shuffled or not x.ids.is_sorted)
    )
    return replace(x, shape=replace(x.shape.with_first(rows), source=None), ids=ids)


@models(SPLIT)
def train_test_split(call: Arguments) -> Data:
    if call.call.has_hidden_positionals:
        return ANY
    for name in ("train_size", "test_size"):
        if isinstance(size := call.plain(name), int | float) and (size <= 0 or (isinstance(size, float) and size >= 1)):
            raise refusal(f"0 < {name} < 1", f"{name}={size}")
    for number in (each for given in call.call.positional if isinstance(each := constant(given.value), float)):
        raise refusal(f"test_size={number}", number)
    wholes = _samples(call)
    rows = shared_length([each.shape for each in wholes]) or Count(call.call)
    halves = _halves(rows, call.plain("train_size"), call.plain("test_size")) or (
        Count((call.call, 0), is_many=True),
        Count((call.call, 1), is_many=True),
    )
    return tuple(_mixed(x, size, call.flag("shuffle", True) is True) for x in wholes for size in halves)


def _halves(rows: Size, train: object, test: object) -> tuple[Size, Size] | None:
    test = 0.25 if train is None and test is None else test
    given = train if test is None else test
    if (train is not None and test is not None) or not isinstance(given, int | float):
        return None
    if isinstance(rows, int):
        part = given if isinstance(given, int) else floor(given * rows) if test is None else ceil(given * rows)
        halves: tuple[Size, Size] = (part, rows - part)
    elif isinstance(rows, Count):
        halves = (given, rows.plus(-given)) if isinstance(given, int) else (rows.part(given), rows.part(1 - given))
    else:
        return None
    return halves if test is None else (halves[1], halves[0])


@models("sklearn.utils.resample", "sklearn.utils.shuffle")
def shuffle(call: Arguments) -> Data:
    if not call.call.is_whole:
        return ANY
    wholes, count = _samples(call), call.plain("n_samples")
    rows = shared_length([each.shape for each in wholes])
    is_all = count is None and call.kind == "shuffle"
    parts = tuple(
        _mixed(x if is_all else x.thinned, rows if count is None else as_int(count), is_shuffled=True) for x in wholes
    )
    return parts[0] if len(parts) == 1 else parts


@models(*(f"sklearn.model_selection.{name}" for name in _FOLDS))
def folds(call: Arguments) -> Tensor:
    if isinstance(call.plain("random_state"), int) and call.flag("shuffle") is False:
        raise refusal("shuffle=True", "random_state")
    return ANY


@models_stream(".split")
def fold_indices(call: Arguments) -> Data:
    made = call.call.receiver.origin if call.call.receiver else None
    if not (made and made.name and made.name.rpartition("sklearn.model_selection.")[2] in _FOLDS):
        return ANY
    wholes = [call.array(1, "X").shape, call.array(2, "y").shape]
    rows, count = shared_length(wholes), as_int(Arguments(made, call.evaluator).option(0, "n_splits", default=5))
    # Folds differ in size by a sample, so they are shares of a count even where the whole is known.
    whole = rows if isinstance(rows, Count) else Count(call.call)
    sizes = (whole.part(1 - 1 / count), whole.part(1 / count)) if count and count > 1 else (None, None)
    return tuple(Tensor(Shape((size,)), dtype=call.gives("int64"), kind=TensorKind.ARRAY) for size in sizes)


@models(*(f"sklearn.metrics.{name}" for name in _ON_CLASSES))
def class_metric(call: Arguments) -> Tensor:
    """These compare classes, which a model's scores are not."""
    sides = [call.array(0, "y_true"), call.array(1, "y_pred")]
    for x in sides:
        if (x.shape.rank == 0 and x.kind) or x.shape.min_rank > 2:
            raise MismatchError("op-rank", x.shape, Shape(("N",)))
        if (x.scores or x.holding("quantities")) and x.shape.source:
            raise MismatchError("op-scores", x.shape)
    for x, other in (sides, sides[::-1]):
        if x.holding("one-hot") and x.shape.rank == 2 and differ(x.shape.at(-1), 1) and other.shape.rank == 1:
            raise MismatchError("op-scores", x.shape)
    _need_same_table(*(x.shape for x in sides))
    return Tensor(Shape((None, None)), kind=TensorKind.ARRAY) if call.kind == "confusion_matrix" else ANY


@models(*(f"sklearn.metrics.{name}" for name in _ON_NUMBERS), "tensorflow.math.confusion_matrix")
def number_metric(call: Arguments) -> Data:
    shapes = [call.array(0, "y_true").shape, call.array(1, "y_pred", "y_score").shape]
    if call.kind.endswith(("_error", "r2_score")):
        _need_same_table(*shapes)
    else:
        shared_length(shapes)
    if call.library == "tensorflow":
        return Tensor(Shape((as_int(call.plain("num_classes")),) * 2))
    points = Count(call.call)
    curve = Tensor(Shape((points,)), dtype=call.gives("float64"), kind=TensorKind.ARRAY)
    # No threshold goes with the last precision.
    thresholds = Tensor(Shape((points.plus(-(call.kind != "roc_curve")),)), kind=TensorKind.ARRAY)
    return (curve, curve, thresholds) if call.kind.endswith("_curve") else ANY


def _need_same_table(labels: Shape, predictions: Shape) -> None:
    """Raises MismatchError unless both have as many rows and as many columns. A vector is one column."""
    shared_length([labels, predictions])
    widths = [1 if each.rank == 1 else each.at(1) if each.rank == 2 else None for each in (labels, predictions)]
    if differ(*widths):
        raise MismatchError("merge", predictions, labels)


@models("sklearn.utils.class_weight.compute_class_weight", "sklearn.utils.compute_class_weight")
def class_weights(call: Arguments) -> Tensor:
    classes, labels = call.array(1, "classes"), call.array(2, "y")
    if (labels.shape.rank or 0) > 1 and differ(labels.shape.at(-1), 1):
        raise MismatchError("op-rank", labels.shape, Shape(("N",)))
    if classes.ids and labels.classes and labels.ids and differ(classes.shape.at(0), labels.classes):
        raise refusal(f"len(classes) == {labels.classes}", classes.shape.at(0))
    return Tensor(Shape((classes.shape.at(0),)), dtype=call.gives("float64"), kind=TensorKind.ARRAY)


@models("keras.utils.to_categorical")
def to_categorical(call: Arguments, labels: Array) -> Tensor:
    shape, stated, ids = labels.shape, call.plain("num_classes"), labels.ids
    highest = (
        1 if labels.holding("one-hot") and differ(shape.at(-1), 1) else ids.highest if ids and ids.is_reached else None
    )
    classes = highest + 1 if stated is None and highest is not None else as_int(stated)
    if ids and ids.is_reached and classes and ids.highest >= classes and labels.kind is TensorKind.ARRAY:
        raise MismatchError("op-classes", shape, details={"highest": ids.highest, "count": classes})
    is_column = len(shape.sizes) > 1 and shape.at(-1) == 1  # A last axis of one is dropped.
    if not shape.is_open and (len(shape.sizes) <= 1 or isinstance(shape.at(-1), int)):
        shape = Shape((*shape.sizes[: -1 if is_column else None], classes))
    else:
        shape = Shape((classes,), is_open=True, first=shape.at(0))
    return Tensor(shape, call.means("one-hot"), kind=TensorKind.ARRAY if labels.kind is TensorKind.ARRAY else None)


@models(*op_names("one_hot", "one_hot", "one_hot"))
def one_hot(call: Arguments, ids: Array) -> Tensor:
    is_last = call.plain("axis") in (None, -1)
    shape = replace(ids.shape, sizes=(*ids.shape.sizes, as_int(call.plain(1))), source=None) if is_last else UNKNOWN
    is_plain = not (call.value("on_value") or call.value("off_value"))
    return Tensor(shape, call.means("one-hot"), call.dtype(default=call.default_float if is_plain else None))
