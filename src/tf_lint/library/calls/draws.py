"""Random arrays and tensors."""

from dataclasses import replace
from functools import reduce

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.indexing import need_room
from tf_lint.library.calls.layouts import inserted
from tf_lint.library.registry import Array, models
from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, broadcast, refusal
from tf_lint.library.sizes import as_int, as_size, differ, product
from tf_lint.library.tensor import ANY, Ids, Tensor
from tf_lint.trace.lineage import is_from
from tf_lint.trace.values import NONE

# Where each of NumPy's distributions takes its size.
_SIZE_AT = {
    **dict.fromkeys(("random", "random_sample", "standard_normal"), 0),
    **dict.fromkeys(("exponential", "poisson"), 1),
    **dict.fromkeys(("beta", "binomial", "gamma", "laplace", "lognormal", "normal", "uniform"), 2),
}
_COUNTING = ("binomial", "poisson")
# With this many draws for each, the highest id nearly always comes up.
_DRAWS_PER_ID = 3


def _drawn(*names: str) -> list[str]:
    """Returns the names of functions of `numpy.random`, and of the methods of its generators."""
    return [f"{owner}.{name}" for owner in ("numpy.random", "") for name in names]


def _is_numpy(call: Arguments) -> bool:
    return is_from(call.call.result, "numpy")


def _size(call: Arguments, position: int) -> Shape:
    """With no size, the result has the shape of the distribution's parameters."""
    position += call.is_method
    if call.option(position, "size") is not None:
        size = call.stated_shape(position, "size")
        for each in call.call.positional[: position - call.is_method]:
            need_room(size, call.evaluator.array(each.value).shape)
        return size
    shapes = (call.evaluator.array(each).shape for each in call.call.values)
    return reduce(broadcast, shapes, Shape(())) if call.call.is_whole else UNKNOWN


@models(
    *(f"{at}.random.{name}" for at in ("tensorflow", "keras") for name in ("normal", "truncated_normal", "uniform"))
)
def drawn_tensor(call: Arguments) -> Tensor:
    # A plain number there is of the wrong kind.
    if call.library == "tensorflow" and (sizes := call.array(0, "shape")).shape.rank == 0 and sizes.is_tensor:
        raise refusal("shape=(n,)", "shape=n")
    dtype, shape = call.dtype(default=call.default_float), call.stated_shape(0, "shape")
    # The parameters of the distribution broadcast against the draws.
    given = (call.call.argument(name) for name in ("mean", "stddev", "minval", "maxval"))
    ranks = {call.evaluator.array(each.value).shape.rank for each in given if each and each.value != NONE}
    if any(ranks) or (None in ranks and shape.rank == 0):
        shape = UNKNOWN
    if dtype and not dtype.is_float:
        return Tensor(shape, dtype=dtype, ids=_below(call, call.plain("minval"), call.plain("maxval"), shape))
    return Tensor(shape, call.means("quantities" if dtype else None), dtype)


@models("tensorflow.random.gamma", "tensorflow.random.poisson")
def drawn_for_each(call: Arguments) -> Tensor:
    """The axes of the distribution's parameters come after those that are asked for."""
    given = (call.value(name) for name in ("alpha", "beta", "lam"))
    are_numbers = all(call.evaluator.array(each).shape.rank == 0 for each in given if each and each != NONE)
    return Tensor(call.stated_shape(0, "shape") if are_numbers else UNKNOWN, dtype=call.dtype(default="float32"))


@models("keras.random.randint")
def drawn_id_tensor(call: Arguments) -> Tensor:
    shape = call.stated_shape(0, "shape")
    return Tensor(shape, dtype=call.dtype(3, default="int32"), ids=_below(call, call.plain(1), call.plain(2), shape))


@models("tensorflow.random.categorical", "keras.random.categorical")
def drawn_classes(call: Arguments, logits: Array) -> Tensor:
    if call.library == "tensorflow" and logits.shape.rank not in (None, 2):
        raise MismatchError("op-rank", logits.shape, Shape(("N", "C")))
    return Tensor(Shape((logits.shape.at(0), call.size("num_samples"))) if logits.shape.rank == 2 else UNKNOWN)


@models(*_drawn(*_SIZE_AT))
def drawn_array(call: Arguments) -> Tensor:
    if not _is_numpy(call):
        return ANY
    shape = _size(call, _SIZE_AT[call.kind])
    maker = call.call.receiver if call.kind == "uniform" else None
    if maker and maker.is_made_by("numpy.random.default_rng"):
        low, high = call.option(1, "low", default=0), call.option(2, "high", default=1)
        if isinstance(low, int | float) and isinstance(high, int | float) and low > high:
            raise refusal("low <= high", f"{low}, {high}")
    if call.kind in _COUNTING:
        return Tensor(shape, dtype=call.gives("int64" if shape.rank else None))
    return Tensor(shape, call.means("quantities"), call.dtype(default="float64"))


@models(*_drawn("dirichlet", "multivariate_normal"))
def drawn_vectors(call: Arguments) -> Tensor:
    vector, position = call.array(call.is_method, "alpha", "mean").shape, (1 if call.kind == "dirichlet" else 2)
    is_one = call.option(position + call.is_method, "size") is None
    lead = Shape(()) if is_one else call.stated_shape(position + call.is_method, "size")
    return Tensor(inserted(lead, -1, vector.at(-1)), dtype=call.gives("float64")) if _is_numpy(call) else ANY


@models(*_drawn("rand", "randn"))
def drawn_by_sizes(call: Arguments) -> Tensor:
    if not _is_numpy(call):
        return ANY
    return Tensor(call.spread_sizes(), call.means("quantities"), call.gives("float64"))


@models(*_drawn("randint"), ".integers")
def drawn_ids(call: Arguments) -> Tensor:
    if not _is_numpy(call):
        return ANY
    low, high = call.option(call.is_method, "low"), call.option(1 + call.is_method, "high")
    shape = _size(call, 2)
    ids = None if call.value("endpoint") else _below(call, *((0, low) if high is None else (low, high)), shape)
    first, limit = (0, low) if high is None else (low, high)
    if (
        isinstance(first, int)
        and isinstance(limit, int)
        and first >= limit
        and 0 not in shape.sizes
        and not call.value("endpoint")
    ):
        raise refusal("low < high", f"{first}, {limit}")
    return Tensor(shape, dtype=call.dtype(3, default="int64" if shape.rank else None), ids=ids)


@models(*_drawn("choice"))
def chosen(call: Arguments) -> Tensor:
    pool = call.array(call.is_method, "a")
    if not _is_numpy(call) or pool.shape.rank not in (0, 1):
        return ANY
    size = call.option(1 + call.is_method, "size")
    shape = Shape(()) if size is None else call.stated_shape(1 + call.is_method, "size")
    ids = _below(call, 0, call.option(call.is_method, "a"), shape)
    count = pool.shape.at(0) if pool.shape.rank else as_int(call.option(call.is_method, "a"))
    if differ(count, (chances := call.array(3 + call.is_method, "p").shape).at(0)):
        raise refusal(f"len(p) == {count}", chances)
    wanted = as_int(product(shape.sizes))
    if isinstance(count, int) and wanted and wanted > count and call.option(2 + call.is_method, "replace") is False:
        raise refusal(f"size <= {count}", wanted)
    is_even = not call.find(3 + call.is_method, "p")
    return Tensor(shape, dtype=pool.dtype if pool.shape.rank else call.gives("int64"), ids=ids if is_even else None)


@models(*_drawn("permutation"))
def permutation(call: Arguments) -> Tensor:
    x, length = call.array(call.is_method, "x"), call.option(call.is_method, "x")
    if x.shape.rank == 0:
        return Tensor(Shape((as_size(length),)), dtype=call.gives("int64")) if _is_numpy(call) else ANY
    return replace(x, ids=x.ids and replace(x.ids, is_sorted=False)) if _is_numpy(call) and x.shape.rank else ANY


def _below(call: Arguments, low: object, high: object, shape: Shape) -> Ids | None:
    lowest, limit, draws = as_int(low), as_int(high), as_int(product(shape.sizes))
    if lowest is None or limit is None or lowest >= limit:
        return None
    are_few = not shape.is_open and draws is not None and draws < _DRAWS_PER_ID * (limit - lowest)
    is_repeated = any(place.is_repeated for place in call.call.place.outward())
    ids = Ids(lowest, limit - 1, call.call)
    return ids.drawn(draws or 0) if are_few and not is_repeated else ids
