"""Reductions and functions of each number, in NumPy, TensorFlow, `keras.ops` and the old backend."""

from dataclasses import replace

from tf_lint.library import table
from tf_lint.library.arguments import Arguments
from tf_lint.library.registry import Array, array_names, models, models_op, op_names
from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, axes_in, broadcast, refusal, shared_length
from tf_lint.library.sizes import as_int, total
from tf_lint.library.tensor import ANY, Data, Ids, Tensor

_MATH = "abs cos exp sin sqrt square tanh stop_gradient"
_NUMPY_MATH = (
    "abs absolute arccos arcsin arctan around ceil cos exp expm1 floor log log10 log1p log2 nan_to_num negative"
    " cbrt cosh deg2rad degrees exp2 fabs imag rad2deg radians real reciprocal rint round sign sin sinh sqrt square tan"
    " arccosh arcsinh arctanh conj fix i0 positive sinc tanh trunc unwrap"
)
_RARER_MATH = "ceil erf expm1 floor log1p negative reciprocal round rsqrt sign tan"
_PREDICATES = "isnan isinf isfinite logical_not"
_ACTIVATIONS = "elu gelu leaky_relu log_softmax relu relu6 selu silu softplus"
_REDUCTIONS = "sum mean max min prod std"
# These give whole numbers for whole numbers.
_EXACT = ("abs", "clip", "clip_by_value", "identity", "max", "min", "reduce_max", "reduce_min", "stop_gradient")


@models_op(
    *op_names(" ".join(f"math.reduce_{name}" for name in f"{_REDUCTIONS} variance".split())),
    *op_names("", f"{_REDUCTIONS} var", f"{_REDUCTIONS} var"),
)
@models(*array_names(f"{_REDUCTIONS} var amax amin median", f"{_REDUCTIONS} var"))
def reduction(op: Arguments, x: Array) -> Tensor:
    axis, keeps = op.option(1, "axis"), op.flag("keepdims")
    is_other = any(map(op.value, ("keep_dims", "reduction_indices", "dim", "dtype")))
    if keeps is None or is_other or (op.library == "numpy" and op.find(2)) or _may_be_frame(op, x):
        return ANY
    if isinstance(axis, tuple) and op.library != "keras" and len(set(axes := axes_in(x.shape, axis) or ())) < len(axes):
        raise refusal("axis=(i, j)", f"axis={axis}")
    is_kept = op.library == "tensorflow" or op.kind in _EXACT or (x.dtype and x.dtype.is_float)
    is_kept = is_kept and not _is_complex(x)
    content = op.means("quantities" if x.scores and op.kind.endswith("max") else None)
    return Tensor(_reduced(x.shape, axis, keeps), content, op.keeps(x.dtype) if is_kept else None, kind=op.kind_of(x))


@models(
    *array_names(
        "all any average count_nonzero linalg.norm nanmax nanmean nanmin nanstd nansum percentile ptp quantile",
        "all any",
    ),
    *op_names("reduce_all reduce_any reduce_logsumexp math.count_nonzero norm", "all any amax amin logsumexp norm"),
)
def rarer_reduction(op: Arguments, x: Array) -> Tensor:
    position = 2 if op.kind in ("norm", "percentile", "quantile") else 1
    if op.call.name == "numpy.linalg.norm" and x.shape.min_rank > 2 and op.find(1, "ord") and not op.find(2, "axis"):
        raise refusal("axis", "ord")
    keeps, is_many = op.flag("keepdims"), op.kind.endswith("ntile") and op.array(1, "q").shape.rank != 0
    if keeps is None or is_many or op.value(position + 1) or op.value("returned") or _may_be_frame(op, x):
        return ANY
    return Tensor(_reduced(x.shape, op.option(position, "axis"), keeps), kind=op.kind_of(x))


def _may_be_frame(op: Arguments, x: Tensor) -> bool:
    """The method of an unknown object may be a frame's, which keeps its columns."""
    return op.is_method and x.shape.is_open


@models("tensorflow.nn.moments", "keras.ops.moments")
def moments(op: Arguments, x: Array) -> Data:
    keeps = op.flag("keepdims")
    return (ANY if keeps is None else Tensor(_reduced(x.shape, op.plain("axes"), keeps)),) * 2


@models(*array_names("cumsum cumprod argsort"), *op_names("cumsum math.cumprod argsort", "cumsum argsort sort"))
def along_axis(op: Arguments, x: Array) -> Tensor:
    axis = op.option(1, "axis", default=-1 if op.kind == "argsort" else None)
    if as_int(axis) is None:
        return (
            Tensor(Shape((x.shape.at(0) if x.shape.rank == 1 else None,))) if axis is None and not op.is_method else ANY
        )
    axes_in(x.shape, axis)
    is_kept = op.library == "tensorflow" and op.kind.startswith("cum") and x.is_tensor
    return Tensor(x.shape if x.shape.rank else UNKNOWN, dtype=x.dtype if is_kept else None, kind=op.kind_of(x))


@models(*op_names("math.top_k", "top_k"))
def top_k(op: Arguments, x: Array) -> Data:
    count, width = as_int(op.plain("k")), as_int(x.shape.at(-1))
    if count and width and count > width:
        raise refusal(f"k <= {width}", f"k={count}")
    return Tensor(x.shape.with_last(count), dtype=op.keeps(x.dtype)), Tensor(x.shape.with_last(count))


@models(*op_names("math.in_top_k", "in_top_k"))
def among_best(op: Arguments, labels: Array) -> Tensor:
    scores = op.array(1).shape
    if scores.rank == 2 and labels.shape.rank not in (None, 1):
        raise MismatchError("op-rank", labels.shape, Shape(("N",)))
    shared_length([labels.shape, scores])
    return Tensor(labels.shape, dtype=op.gives("bool"))


@models("tensorflow.clip_by_global_norm")
def clip_by_global_norm(op: Arguments) -> Data:
    if isinstance(number := op.plain(0), int | float):
        raise refusal("[tensor, ...]", number)
    return ANY, Tensor(Shape(()))


@models(*array_names(_PREDICATES, ""), *op_names("math.is_nan math.is_inf math.is_finite logical_not", _PREDICATES))
def predicate(op: Arguments, x: Tensor) -> Tensor:
    return ANY if x.holder else Tensor(x.shape, dtype=op.gives("bool"))


def _reduced(shape: Shape, axis: object, keeps: bool) -> Shape:
    if axis is None and not keeps:
        return Shape(())
    if shape.is_open and axis == -1 and shape.sizes:
        return shape.with_last(1) if keeps else replace(shape, sizes=shape.sizes[:-1], source=None)
    axes = axes_in(shape, tuple(range(len(shape.sizes))) if axis is None else axis)
    if axes is None:
        return UNKNOWN
    return Shape(tuple(1 if at in axes else size for at, size in enumerate(shape.sizes) if keeps or at not in axes))


@models_op(*op_names("argmax argmin", "argmax argmin", "argmax argmin"))
@models(*array_names("argmax argmin"))
def position(op: Arguments, x: Array) -> Tensor:
    axis, keeps = op.option(1, "axis"), op.flag("keepdims")
    axis = 0 if axis is None and op.library == "tensorflow" else axis
    if keeps is None or op.value("dimension") or op.value("dim") or (op.is_method and x.shape.is_unknown):
        return ANY
    shape = _reduced(x.shape, axis, keeps)
    classes = as_int(x.shape.at(axis)) if isinstance(axis, int) else None
    is_plain = op.library != "keras" and not op.find(2, "output_type")
    ids = Ids(0, classes - 1, op.call, is_reached=False) if classes else None
    meaning = op.means("class ids" if x.holding("one-hot") and axis in (1, -1) else None)
    return Tensor(shape, meaning, op.gives("int64" if is_plain else None), ids, kind=op.kind_of(x))


@models("numpy.unique")
def unique(op: Arguments, x: Array) -> Data:
    extras = [op.flag(name) for name in ("return_index", "return_inverse", "return_counts")]
    if None in extras or op.value("axis") or len(op.call.positional) != 1:
        return ANY
    values = Tensor(Shape((x.classes,)), dtype=x.dtype, ids=x.ids)
    return (values, *[ANY] * extras.count(True)) if any(extras) else values


@models_op(
    *op_names("nn.softmax sigmoid compat.v1.nn.softmax", "softmax sigmoid", "softmax sigmoid"),
    *(f"keras.activations.{name}" for name in ("softmax", "sigmoid")),
)
def probabilities(op: Arguments, x: Tensor) -> Tensor:
    axes_in(x.shape, op.plain("axis") if op.kind == "softmax" else None)
    return Tensor(x.shape, op.content(op.kind), op.keeps(x.dtype) if x.dtype and x.dtype.is_float else None)


@models_op(
    *op_names(f"{_MATH} identity math.log clip_by_value", f"{_MATH} {_ACTIVATIONS} log clip"),
    *op_names(" ".join(f"nn.{name}" for name in f"{_ACTIVATIONS} dropout l2_normalize".split())),
    *op_names("", "", f"{_MATH} relu log clip l2_normalize"),
    *(table.canonical(f"keras.activations.{name}") for name in f"{_ACTIVATIONS} tanh".split()),
)
@models(
    *array_names(f"{_NUMPY_MATH} clip", "clip round"),
    *op_names(" ".join(f"math.{name}" for name in _RARER_MATH.split()), f"{_RARER_MATH} log2 normalize"),
    *op_names("clip_by_norm math.acos math.atan math.lgamma math.log_sigmoid nn.softsign"),
    *(f"scipy.special.{name}" for name in ("erf", "expit", "gammaln", "log_softmax", "logit", "softmax")),
    "keras.utils.normalize",
)
def elementwise(op: Arguments, x: Tensor) -> Tensor:
    if op.kind in ("l2_normalize", "log_softmax", "softmax") or op.call.name == "keras.ops.normalize":
        axes_in(x.shape, op.plain("axis"))  # It raises on an axis that is not there.
    is_kept = x.dtype and (x.dtype.is_float or op.kind in _EXACT) and not op.value("dtype") and x.holder is None
    is_kept = is_kept and not _is_complex(x)
    content = op.means("quantities" if op.kind in ("cos", "sin") else None)
    if x.holder and (x.holder != "frame" or op.library != "numpy"):
        x = x.as_array
    shape = x.shape
    if op.library == "numpy" and op.kind == "clip":
        shape = broadcast(broadcast(shape, op.array(1, "a_min", "min").shape), op.array(2, "a_max", "max").shape)
        is_kept = is_kept and x.dtype and x.dtype.is_float
    elif op.kind == "normalize" and shape.rank in (0, 1):
        shape = UNKNOWN
    dtype = op.keeps(x.dtype) if is_kept else None
    if op.call.name == "tensorflow.abs" and x.dtype and _is_complex(x):
        dtype = replace(x.dtype, name=f"float{x.dtype.bits // 2}")
    return Tensor(shape, content, dtype, holder=x.holder, kind=op.kind_of(x))


@models("numpy.histogram")
def histogram(op: Arguments) -> Data:
    bins = as_int(op.option(1, "bins", default=10))
    return Tensor(Shape((bins,))), Tensor(Shape((total((bins, 1)),)))


@models("numpy.convolve")
def convolve(op: Arguments, x: Array) -> Tensor:
    if x.shape.min_rank > 1:
        raise MismatchError("op-rank", x.shape, Shape(("N",)))
    return Tensor(Shape((None,)))


def _is_complex(x: Tensor) -> bool:
    """The size or the spread of complex numbers is real."""
    return x.dtype is not None and x.dtype.name.startswith("complex")
