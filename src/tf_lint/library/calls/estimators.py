"""scikit-learn's transformers and predictors."""

from dataclasses import replace

from tf_lint.library.arguments import Arguments, Evaluator
from tf_lint.library.calls.tables import names_in, need_columns
from tf_lint.library.preparation import COMPOSERS, PROJECTORS, SCALERS
from tf_lint.library.readiness import TRANSFORMER_FITS
from tf_lint.library.registry import models
from tf_lint.library.saving import PICKLERS
from tf_lint.library.shapes import MismatchError, Shape, shared_length
from tf_lint.library.sizes import AtMost, Count, Size, as_int, differ, total
from tf_lint.library.tensor import ANY, Ids, Tensor, TensorKind, single
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import is_from, leaves, makers
from tf_lint.trace.values import NONE, Instance, Item, Sequence

_SUPERVISED = ("Classifier", "Lasso", "NB", "Regression", "Regressor", "Ridge", "SVC", "SVR")
_LENIENT = tuple(
    f"sklearn.{each}" for each in ("compose", "dummy", "ensemble.Hist", "gaussian_process", "isotonic", "multi")
)
_OF_ONE_TARGET = ("LogisticRegression", "NB", "SVC", "SVR")
_BY_COLUMNS = ("ColumnTransformer", "make_column_transformer")
_OF_TABLES = (
    "Binarizer", "FastICA", "IterativeImputer", "KBinsDiscretizer", "KNNImputer", "KernelPCA", "NMF", "OrdinalEncoder",
    "PolynomialFeatures", "SelectKBest", "SimpleImputer", "TSNE", "VarianceThreshold",
)  # fmt: skip


@models(".fit", ".score")
def fit_estimator(call: Arguments) -> Tensor:
    """One that learns without labels takes them and looks no further."""
    made = _transformer(call.call)
    if made and _takes_tables(made, *_SUPERVISED):
        _need_table(x := call.array(1, "X"), ANY)
        shared_length([x.shape, y := call.array(2, "y").shape])
        if (made.name or "").endswith(_OF_ONE_TARGET) and y.rank == 2 and differ(y.at(1), 1):
            raise MismatchError("op-rank", y, Shape(("N",)))
    return ANY


def _takes_tables(made: Call, *endings: str) -> bool:
    """Whether it is an estimator of such a name that reads the data itself, unlike one around a pipeline."""
    name = made.name or ""
    holds_others = any(each.origin or isinstance(each, Instance) for each in leaves(*made.values))
    return name.startswith("sklearn.") and name.endswith(endings) and not (name.startswith(_LENIENT) or holds_others)


def _transformer(call: Call) -> Call | None:
    """Returns the construction of the method's object, which `fit` hands back."""
    made = call.receiver.origin if call.receiver else None
    return _transformer(made) if made and made.method == "fit" else made


def fitted_on(made: Call, evaluator: Evaluator) -> Tensor:
    """Returns what an estimator learns from, if it is fitted in one place."""
    fits = evaluator.program.calls_on(made.result, *TRANSFORMER_FITS)
    # `fit` hands the estimator back, to be fitted again.
    if any(each.method == "fit" and evaluator.program.calls_on(each.result, *TRANSFORMER_FITS) for each in fits):
        return ANY
    return Arguments(fits[0], evaluator).array(1, "X", "y") if len(fits) == 1 else ANY


@models(".fit_predict", ".predict", ".predict_proba")
def estimate(call: Arguments) -> Tensor:
    made = _transformer(call.call)
    if not (made and _takes_tables(made, *_SUPERVISED, "KMeans")):
        return ANY
    x, seen = call.array(1, "X"), fitted_on(made, call.evaluator)
    _need_table(x, ANY if call.kind == "fit_predict" else seen)
    fits = call.program.calls_on(made.result, "fit")
    is_flat = (made.name or "").endswith("KMeans") or all(
        Arguments(each, call.evaluator).array(2, "y").shape.rank == 1 for each in fits
    )
    sizes = (x.shape.at(0), None) if call.kind == "predict_proba" else (x.shape.at(0),)
    return Tensor(Shape(sizes), kind=TensorKind.ARRAY) if is_flat and (fits or call.kind == "fit_predict") else ANY


def _need_table(x: Tensor, seen: Tensor) -> None:
    """Raises MismatchError unless it is a table of numbers, as wide as the one that was `seen`."""
    if x.shape.rank not in (None, 2) or x.shape.at(0) == 0:
        raise MismatchError("op-rank", x.shape, Shape(("N", "F")))
    if x.holding("words"):
        raise MismatchError("op-words", x.shape)
    if seen.shape.rank == 2 and differ(x.shape.at(-1), seen.shape.at(-1)):
        raise MismatchError("op-fitted", x.shape, seen.shape)


@models(".fit_transform", ".transform", ".inverse_transform")
def transform(call: Arguments) -> Tensor:
    made = _transformer(call.call)
    prepared = None if call.kind == "inverse_transform" else call.prepared_by(call.call.receiver)
    held = call.call.receiver
    if (held.base if isinstance(held, Item) else held or NONE).is_made_by(*PICKLERS) or (
        made and made.name in PICKLERS
    ):
        return Tensor(content=prepared)
    if made is None or made.name is None or not is_from(made.result, "sklearn"):
        return ANY
    maker, x = Arguments(made, call.evaluator), call.array(1, "X", "y")
    seen = x if call.kind == "fit_transform" else fitted_on(made, call.evaluator)
    rows = x.shape.at(0) or Count(call.call)
    if call.program.has_method_call("set_output") or call.program.calls_of("sklearn.set_config"):
        return ANY
    if made.name in SCALERS:
        return replace(_scaled(call, x, seen, rows), content=prepared)
    if maker.kind == "Normalizer":  # It scales each row by itself, and learns nothing.
        return _scaled(call, x, seen, rows)
    is_changed = call.program.calls_on(made.result, "set_params") or call.program.stores_on(made.result)
    if call.kind == "inverse_transform" or is_changed:
        return ANY
    holds_scaler = made.name.startswith(COMPOSERS) and any(each.name in SCALERS for each in makers(made.result))
    encoded = _encoded(call, maker, seen, rows)
    return replace(encoded, content=prepared) if holds_scaler or made.name in PROJECTORS else encoded


def _scaled(call: Arguments, x: Tensor, seen: Tensor, rows: Size) -> Tensor:
    # Undoing a scaling checks nothing, so that of one column is broadcast over any number.
    is_checked = call.kind == "transform" or (call.kind == "inverse_transform" and differ(seen.shape.at(-1), 1))
    _need_table(x, seen if is_checked else ANY)
    columns = x.shape.at(-1) or (seen.shape.at(-1) if call.kind == "transform" else None)
    dtype = (x.dtype if x.dtype.is_float else call.gives("float64")) if x.dtype and not x.is_tensor else None
    is_sparse = single(call.data(0)).holder == "sparse"
    return Tensor(Shape((rows, columns)), dtype=dtype, holder="sparse" if is_sparse else None, kind=TensorKind.ARRAY)


def _encoded(call: Arguments, maker: Arguments, seen: Tensor, rows: Size) -> Tensor:
    classes, x = seen.classes, call.array(1, "X")
    if maker.kind in ("OneHotEncoder", *_OF_TABLES) and x.shape.rank not in (None, 2):
        raise MismatchError("op-rank", x.shape, Shape(("N", "F")))
    if maker.kind == "LabelEncoder":
        ids = Ids(0, classes - 1, call.call, is_sorted=True) if classes else None
        return Tensor(Shape((rows,)), call.means("class ids"), call.gives("int64"), ids)
    if maker.kind == "LabelBinarizer" and not maker.call.arguments:
        # Two classes get one column.
        is_wide = classes is not None and classes > 2
        return Tensor(Shape((rows, classes if is_wide else classes and 1)), call.means("one-hot" if is_wide else None))
    if maker.kind == "OneHotEncoder":
        is_plain = all(each.keyword in ("sparse", "sparse_output", "handle_unknown") for each in maker.call.arguments)
        is_one = is_plain and seen.shape.at(-1) == 1
        is_dense = False in (maker.flag("sparse", True), maker.flag("sparse_output", True))
        shape = Shape((rows, classes if is_one else None))
        return Tensor(shape, call.means("one-hot" if is_one else None), holder=None if is_dense else "sparse")
    if maker.kind == "MultiLabelBinarizer" and not maker.call.arguments:
        return Tensor(Shape((rows, None)), dtype=call.gives("int64"), kind=TensorKind.ARRAY)
    if maker.kind in _BY_COLUMNS:
        return Tensor(Shape((rows, _width_by_columns(call, maker))))
    if maker.kind.endswith("LabelBinarizer"):
        return Tensor(Shape((rows, None)))
    if maker.kind in _OF_TABLES:
        # An imputer drops the columns that are wholly missing.
        width = as_int(x.shape.at(1)) if maker.kind.endswith("Imputer") and not maker.value("add_indicator") else None
        return Tensor(Shape((rows, width and AtMost(width))), kind=TensorKind.ARRAY if width else None)
    if maker.kind in ("PCA", "TruncatedSVD"):
        _need_table(x, seen)
        return Tensor(Shape((rows, as_int(maker.option(0, "n_components")))))
    limit = None if maker.value("vocabulary") else as_int(maker.plain("max_features"))
    words = Tensor(Shape((rows, AtMost(limit) if limit else None)), holder="sparse")
    return words if maker.kind.endswith("Vectorizer") else ANY


def _width_by_columns(call: Arguments, maker: Arguments) -> Size:
    """Returns how many columns its parts give together. Raises MismatchError if a frame lacks one that they name."""
    listed = (
        maker.find(0, "transformers")
        if maker.kind == "ColumnTransformer"
        else Sequence("tuple", tuple(each.value for each in maker.call.positional))
    )
    widths: list[Size] = []
    for part in listed.items if isinstance(listed, Sequence) and listed.is_exact else [NONE]:
        step, columns = part.items[-2:] if isinstance(part, Sequence) and len(part.items) > 1 else (NONE, NONE)
        names = names_in(call.evaluator.plain(columns))
        need_columns(single(call.data(0)), names or ())
        widths.append(len(names) if names and step.is_made_by(*SCALERS) else None)
    return total(widths) if maker.call.is_whole and not maker.value("remainder") else None
