"""Calls that make arrays and tensors, or convert them."""

from dataclasses import replace

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.tables import as_numbers
from tf_lint.library.registry import Array, array_names, models, models_op, op_names
from tf_lint.library.shapes import UNKNOWN, UNSURE, MismatchError, Shape, as_shape, narrowed, refusal
from tf_lint.library.sizes import BATCH, Count, as_int, as_size, common, compute
from tf_lint.library.spellings import CURRENT, Flavor
from tf_lint.library.tensor import ANY, Data, Dtype, Ids, Meaning, Tensor, TensorKind, mapped, single, tensors
from tf_lint.trace.lineage import is_from, leaves, lineage
from tf_lint.trace.values import NONE, Const, Instance, Mapping, Sequence, Value, constant

_TYPES = "float16 float32 float64 int32 int64 uint8"


@models(*array_names("zeros ones empty ndarray", ""), *op_names("zeros ones", "zeros ones"))
def filled(call: Arguments) -> Tensor:
    return Tensor(call.stated_shape(0, "shape"), dtype=call.dtype(1, default=call.default_float))


@models("numpy.full", *op_names("fill", "full"))
def full(call: Arguments) -> Tensor:
    is_tf_float = call.library == "tensorflow" and isinstance(call.plain(1), float)
    return Tensor(call.stated_shape(0, "shape"), dtype=call.dtype(default="float32" if is_tf_float else None))


@models_op(*op_names("zeros_like ones_like", "zeros_like ones_like", "zeros_like ones_like"))
@models(*array_names("zeros_like ones_like empty_like full_like", ""), *op_names("", "full_like"))
def filled_alike(call: Arguments, x: Array) -> Tensor:
    position = 2 if call.kind == "full_like" else 1
    dtype = call.keeps(as_written(call, x).dtype) if call.call.lacks("dtype", position) else call.dtype(position)
    is_length = call.library == "numpy" and (call.find(0) or NONE).is_made_by("builtins.len")
    dtype = call.dtype(position, default="int64") if is_length else dtype
    return Tensor(UNKNOWN if call.value("shape") else x.shape, dtype=dtype)


@models(*array_names("eye identity", ""), *op_names("eye", "eye"))
def identity_matrix(call: Arguments) -> Tensor:
    rows, columns = (
        as_size(call.option(0, "N", "n", default=UNSURE)),
        None if call.kind == "identity" else call.option(1, "M"),
    )
    shape = UNKNOWN if call.value("batch_shape") else Shape((rows, rows if columns is None else as_int(columns)))
    return Tensor(shape, dtype=call.dtype(1 if call.kind == "identity" else 3, default=call.default_float))


@models_op(*op_names("range", "arange"))
@models("builtins.range", "numpy.arange")
def arange(op: Arguments) -> Tensor:
    start, stop, step = op.option(0, "start"), op.option(1, "stop"), op.option(2, "step")
    # The first argument is the end when it is alone.
    start, stop, step = (0, start, step) if stop is None else (0 if start is None else start, stop, step)
    first, by = as_int(start), 1 if step is None else as_int(step)
    size = compute(lambda low, end, pace: max(0, -((low - end) // pace)), first, as_int(stop), by) if by else None
    if isinstance(stop, Count) and first is not None and by == 1:
        size = stop.plus(-first)
    # A bound that NumPy has worked out brings its own dtype.
    is_typed = op.library != "numpy" and any(is_from(each, "numpy") for each in lineage(*op.call.values))
    whole = {"numpy": "int64", "tensorflow": "int32"}.get(op.library) if size is not None and not is_typed else None
    ids = (
        Ids(first, first + size - 1, op.call, is_sorted=True)
        if first is not None and by == 1 and isinstance(size, int) and size
        else None
    )
    return Tensor(Shape((size,)), dtype=op.dtype(3, default=whole), ids=ids)


@models("numpy.linspace", *op_names("linspace", "linspace"))
def linspace(call: Arguments) -> Tensor:
    if call.value("retstep"):
        return ANY
    is_flat = call.array(0, "start").shape.rank == call.array(1, "stop").shape.rank == 0
    shape = Shape((as_int(call.option(2, "num", default=50)),)) if is_flat else UNKNOWN
    are_floats = call.library == "tensorflow" and all(isinstance(call.plain(at), float) for at in (0, 1))
    dtype = call.dtype(default="float64" if call.library == "numpy" and is_flat else "float32" if are_floats else None)
    return Tensor(shape, call.means(None if call.value("dtype") else "quantities"), dtype)


@models(
    *array_names(f"array asarray asanyarray ascontiguousarray copy {_TYPES}", ""),
    *op_names("constant convert_to_tensor", "array convert_to_tensor convert_to_numpy", "constant"),
)
def packed(call: Arguments, x: Array) -> Tensor:
    if _may_be_records(call):
        return ANY
    _need_even_rows(call)
    x = as_written(call, x)
    if call.value("shape") or call.value("ndmin"):
        x = x.rearranged(call.stated_shape(2, "shape") if call.value("shape") else UNKNOWN)
    if call.kind in _TYPES.split() or call.value("dtype_hint") not in (None, NONE):
        return _converted(x, call.gives(call.kind if call.kind in _TYPES.split() else None))
    return _cast(call, x, 1)


def _may_be_records(call: Arguments) -> bool:
    """With a dtype of several fields, each tuple is one item. With that of characters, a string is several."""
    given = call.find(1, "dtype") if call.library == "numpy" and not call.dtype(1) else None
    made = given.origin if given else None
    return given is not None and (
        isinstance(given, Sequence | Mapping)
        or "," in str(constant(given))
        or constant(given) == "c"
        or bool(made and made.name == "numpy.dtype")
    )


def _need_even_rows(call: Arguments) -> None:
    """Raises MismatchError if a list's items differ in shape. NumPy before 1.24 made an array of objects of them."""
    value = call.find(0)
    parts = call.parts if isinstance(value, Sequence) and value.is_exact and call.kind != "copy" else None
    shapes = [x.shape for x in parts or () if x.shape.rank is not None]
    for other in (each for each in shapes if each.differs_from(shapes[0])):
        is_current = call.program.versions_of(Flavor.KERAS3) == CURRENT
        if call.library == "tensorflow" or call.dtype(1) or (is_current and call.call.lacks("dtype", 1)):
            raise MismatchError("op-uneven", UNKNOWN, details={"wanted": shapes[0], "given": other})


def as_written(call: Arguments, x: Tensor) -> Tensor:
    """Returns the array with what its numbers tell, where the program spells them out."""
    value = call.find(0)
    parts = list(leaves(value)) if value else []
    written = [each.value for each in parts if isinstance(each, Const)]
    if numbers := [each for each in written if isinstance(each, int | float) and each not in (0, 1)]:
        meaning: Meaning = "quantities" if any(each % 1 for each in numbers) else "counts"
        x = replace(x, content=call.means(meaning))
    if not written or len(written) < len(parts) or not isinstance(value, Sequence | Const):
        return x
    kinds, bits = set(map(type, written)), 64 if call.library == "numpy" else 32
    name = "bool" if kinds == {bool} else "string" if kinds == {str} else None
    bits = 64 if kinds == {int} and any(isinstance(each, int) and abs(each) >= 2**31 for each in written) else bits
    if kinds <= {int, float} and (call.library != "keras" or float in kinds):
        name = f"{'float' if float in kinds else 'int'}{bits}"
    whole = [each for each in map(as_int, written) if each is not None] if kinds == {int} else []
    is_sure = isinstance(x.shape.at(0), int) and all(len(each.options) == 1 for each in _items(value))
    ids = Ids(min(whole), max(whole), call.call, is_reached=is_sure, is_sorted=True) if whole else None
    return replace(x, dtype=call.gives(name), ids=ids)


def _items(value: Sequence | Const) -> tuple[Value, ...]:
    return value.items if isinstance(value, Sequence) else ()


@models("numpy.frombuffer", "numpy.fromfile", "numpy.fromiter")
def read_numbers(call: Arguments) -> Tensor:
    dtype = call.dtype(1, default="float64")
    return Tensor(Shape((None,)), dtype=dtype) if dtype else ANY


@models("tensorflow.Variable")
def variable(call: Arguments, x: Array) -> Tensor:
    is_fixed = not call.value("shape") and not call.value("validate_shape")
    dtype = as_written(call, x).dtype if call.call.lacks("dtype") else call.dtype()
    return Tensor(x.shape if is_fixed else UNKNOWN, dtype=dtype)


@models(*(f"tensorflow.Variable.{name}" for name in ("assign", "assign_add", "assign_sub")))
def assign(call: Arguments, x: Tensor) -> Tensor:
    """A variable broadcasts nothing."""
    given = call.array(1, "value", "delta").shape
    if given.differs_from(x.shape):
        raise MismatchError("op-assign", given, x.shape)
    return ANY


@models("keras.layers.Layer.add_weight", "keras.metrics.Metric.add_variable", "keras.metrics.Metric.add_weight")
def weight(call: Arguments) -> Tensor:
    given = call.call.argument("shape")
    if given is None:
        return Tensor(Shape(()), kind=TensorKind.TENSOR) if call.call.is_whole and not call.call.positional else ANY
    plain = call.evaluator.plain(given.value)
    if call.is_keras3 and as_int(plain) is not None:
        raise refusal(f"shape=({plain},)", f"shape={plain}")
    for size in (each for each in plain if isinstance(each, float) and each % 1) if isinstance(plain, tuple) else ():
        raise refusal("shape=(int, ...)", size)
    shape = as_shape(plain) if isinstance(given.value, Sequence) else UNKNOWN
    inputs = (each for caller in call.call.callers() for each in caller.values[:1])
    if shape.at(0) == BATCH and any(single(call.evaluator.data(each)).kind is TensorKind.SYMBOLIC for each in inputs):
        raise refusal("shape=(int, ...)", shape)
    return ANY if shape.is_open else Tensor(shape, kind=TensorKind.TENSOR)


@models_op(*op_names("cast", "cast", "cast"))
def cast(call: Arguments, x: Array) -> Tensor:
    if (other := call.array(1).shape).min_rank:
        raise refusal("dtype", other)
    return _cast(call, x, 1)


@models(".astype", "frame.astype")
def astype(call: Arguments, x: Tensor) -> Tensor:
    cast = _converted(x, None) if call.value("errors") else _cast(call, x, 0)
    # Words may have become dates or categories.
    return replace(cast, columns=as_numbers(cast.columns, cast.columns)) if cast.columns else cast


@models(".resize", "numpy.resize")
def resize(call: Arguments) -> Tensor:
    """Unlike `reshape`, these leave no size to NumPy."""
    sizes = call.listed_sizes() if call.is_method else call.stated_shape(1, "new_shape")
    if sizes.at(0) == -1 and (len(call.call.positional) > 1 or not call.is_method):
        raise refusal("reshape", "resize")
    return ANY if call.is_method else Tensor(sizes)


@models(".copy", "frame.copy", "picture.copy", "list.copy")
def copied(call: Arguments, given: Data) -> Data:
    return given


@models(".numpy", ".to_numpy", "frame.to_numpy", "sparse.toarray")
def as_array(call: Arguments, x: Array) -> Tensor:
    return replace(_cast(call, x, 0), kind=TensorKind.ARRAY) if x != ANY else ANY


@models(".tolist", "frame.tolist", "frame.to_list", "builtins.list")
def as_list(call: Arguments, x: Tensor) -> Tensor:
    is_rows = x.shape.min_rank and (x.holder in (None, "list") or x.shape.rank == 1)
    shape = UNKNOWN.stacked(x.shape.at(0)) if x.may_nest else x.shape
    return Tensor(shape, x.content, ids=x.ids, holder="list") if is_rows else ANY


@models(*op_names("ensure_shape"))
def ensure_shape(call: Arguments, x: Tensor) -> Tensor:
    return with_stated_shape(x, call.plain(1))


def with_stated_shape(x: Tensor, sizes: object) -> Tensor:
    """Returns a tensor that has been asserted to have these sizes, among which None stands for any."""
    stated = as_shape(sizes)
    if stated.is_open:
        return x
    return x.with_shape(narrowed(Shape(tuple(map(as_int, stated.sizes))), x.shape))


@models("builtins.len", "builtins.int", "builtins.float", "random.randint", "random.randrange", "random.random")
@models("builtins.ord", ".index", "random.uniform", *op_names("size rank nn.l2_loss linalg.global_norm"))
def number(call: Arguments) -> Tensor:
    return Tensor(Shape(()))


@models(*(f"builtins.{name}" for name in ("abs", "max", "min", "round")))
def of_numbers(call: Arguments) -> Tensor:
    are_numbers = all(call.evaluator.array(each).shape.rank == 0 for each in call.call.values)
    return Tensor(Shape(())) if are_numbers and call.call.is_whole and call.call.arguments else ANY


@models("builtins.next", ".next", ".get_next", ".get_single_element", ".__next__")
def next_element(call: Arguments) -> Data:
    stream = call.find(0)
    return call.evaluator.element(stream) if stream and not call.find(1) else ANY


@models("tensorflow.GradientTape.gradient")
def gradient(call: Arguments) -> Data:
    def slope(x: Tensor) -> Tensor:
        return Tensor(x.shape, dtype=x.dtype, kind=TensorKind.TENSOR) if x.shape.rank else ANY

    return mapped(slope, call.data("sources"))


@models("tensorflow.GradientTape.batch_jacobian", "tensorflow.GradientTape.jacobian")
def jacobian(call: Arguments) -> Tensor:
    target, source = call.shape(0), call.shape(1)
    if target.is_open or source.is_open:
        return ANY
    return Tensor(Shape((*target.sizes, *source.sizes[call.kind == "batch_jacobian" :])), kind=TensorKind.TENSOR)


@models("keras.Model.predict", "keras.Model.predict_on_batch")
def predict(call: Arguments) -> Data:
    model, given = call.call.receiver, call.data(0)
    # Keras 2 may make a column of a vector, and a list of vectors may be one of samples.
    are_tables = all((x.shape.rank or 0) > 1 and x.kind and not x.holder for x in tensors(given))
    rows = common(x.shape.at(0) for x in tensors(given)) if are_tables else single(given).shape.at(0)
    if model is None or (isinstance(model, Instance) and model.cls.method("predict_step")):
        return ANY

    def gathered(x: Tensor) -> Tensor:
        shape = x.shape.with_first(rows) if x.shape.min_rank > 1 or (x.shape.is_open and x.shape.sizes) else UNKNOWN
        return Tensor(shape, x.content, x.dtype, kind=TensorKind.ARRAY)

    batch = mapped(lambda x: Tensor(x.shape.with_first(BATCH)), given) if are_tables else ANY
    answer = call.evaluator.attempt(model, batch, call.call)
    # A model that refuses its input still tells what it was made to give.
    return mapped(gathered, call.evaluator.attempt(model, ANY, call.call) if answer == ANY != batch else answer)


def _cast(call: Arguments, x: Tensor, position: int) -> Tensor:
    """Returns the tensor in the dtype that the call names, if it names one."""
    kind = call.kind_of(x)
    if call.call.lacks("dtype", position):
        return replace(x, dtype=x.dtype if x.dtype and x.dtype.source is call.call else call.keeps(x.dtype), kind=kind)
    return replace(_converted(x, call.dtype(position)), kind=kind)


def _converted(x: Tensor, dtype: Dtype | None) -> Tensor:
    """Rounding leaves only labels and whole pixels as they are."""
    if dtype and dtype.is_number and dtype.name != "bool" and x.holding("words"):
        raise MismatchError("op-words", x.shape)
    may_round = not dtype.is_float if dtype else x.has_quantities
    content = x.holding("one-hot", "class ids", "counts") if may_round or x.holding("words") else x.content
    if dtype and dtype.name == "uint8" and x.content and x.content.bounds == (0, 255):
        content = x.content
    fits = (
        x.ids
        and dtype
        and dtype.is_number
        and dtype.name != "bool"
        and 0 <= x.ids.lowest <= x.ids.highest < 2 ** (dtype.bits - 1)
    )
    was_truth = dtype and x.dtype and x.dtype.name == "bool" and dtype.is_number
    ids = Ids(0, 1, dtype.source, is_reached=False) if dtype and was_truth else x.ids if fits else None
    return replace(x, content=content, dtype=dtype, ids=ids)
