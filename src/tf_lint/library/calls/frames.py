"""The functions and methods of pandas."""

from dataclasses import replace

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.tables import Dummies, as_numbers, frame, names_in, need_columns, selected, series, with_rows
from tf_lint.library.program import Program
from tf_lint.library.registry import models
from tf_lint.library.shapes import MismatchError, Shape, refusal, shared_length
from tf_lint.library.sizes import Count, as_int, differ, is_many, total
from tf_lint.library.tensor import ANY, Data, Ids, Tensor, TensorKind, either, single
from tf_lint.trace.events import Call, Store
from tf_lint.trace.lineage import lineage
from tf_lint.trace.memo import remembered
from tf_lint.trace.references import mentions
from tf_lint.trace.values import NONE, Mapping, Sequence, constant

_SHOWN = 5
_STATISTICS = ("max", "mean", "median", "min", "std", "sum", "var")
NOT_FRAMES = frozenset({
    *_STATISTICS, "agg", "all", "any", "apply", "count", "ewm", "expanding", "groupby", "nunique", "quantile",
    "resample", "rolling", "squeeze", "value_counts", "xs",
})  # fmt: skip
"""The methods of a frame that may give a series, or groups."""
_NAMING_LEVELS = ("groupby", "pivot", "pivot_table", "rename_axis", "set_index", "stack", "value_counts")
_SAME = "abs bfill clip ffill fillna interpolate replace round shift diff pct_change"
_FEWER_ROWS = "drop_duplicates dropna head query sample tail"


@models("pandas.DataFrame")
def data_frame(call: Arguments) -> Tensor:
    given, names = call.data("data") if call.value("data") else call.data(0), names_in(call.plain("columns"))
    if isinstance(given, dict):
        arrays = [
            x.shape for x in map(single, given.values()) if x.kind is TensorKind.ARRAY and not x.holder and x.shape.rank
        ]
        for shape in (each for each in arrays if each.rank != 1 and not call.value("columns")):
            raise MismatchError("op-rank", shape, Shape(("N",)))
        rows = shared_length([] if call.value("columns") else arrays)
        return frame(rows or Count(call.call), names if call.value("columns") else tuple(given))
    if not call.call.arguments and call.call.is_whole:
        return frame(Count(call.call), ())
    x = call.array(0, "data")
    if x.kind is TensorKind.ARRAY and not single(given).holder and x.shape.rank and not x.may_nest:
        _need_labels(call, x.shape)
    is_table = x.shape.rank == 2 and not call.value("index")
    table = frame(
        (x.shape.at(0) if is_table else None) or Count(call.call),
        names or (x.shape.at(1) if is_table and not call.value("columns") else None),
    )
    return replace(table, content=x.holding("prepared"))


def _need_labels(call: Arguments, shape: Shape) -> None:
    """Raises MismatchError unless an array has a label for each row and each column. One row is repeated."""
    if shape.min_rank > 2:
        raise MismatchError("op-rank", shape, Shape(("N", "F")))
    rows, columns = (call.array(position, name).shape for position, name in ((1, "index"), (2, "columns")))
    if columns.rank == 1 and differ(columns.at(0), width := shape.at(1) if shape.rank == 2 else 1):
        raise refusal(f"len(columns) == {width}", columns.at(0))
    shared_length([shape, rows] if rows.rank == 1 and shape.at(0) != 1 else [])


@models(*(f"pandas.{name}" for name in ("cut", "qcut", "to_datetime", "to_numeric")))
@models("frame.between", "frame.isin", "frame.isna", "frame.isnull", "frame.notna", "frame.notnull", "frame.rank")
def of_each_cell(call: Arguments, x: Tensor) -> Tensor:
    is_alike = x.holder == "frame" and (call.is_method or x.shape.rank == 1) and not call.value("retbins")
    is_test = call.kind.startswith(("between", "is", "not"))
    if not is_alike or call.value("numeric_only"):
        return ANY
    return Tensor(x.shape, dtype=call.gives("bool" if is_test else None), holder="frame", kind=x.kind)


@models("frame.ewm", "frame.expanding", "frame.rolling")
def moving_windows(call: Arguments, x: Tensor) -> Tensor:
    return Tensor(x.shape, holder="rolling") if x.shape.rank == 1 and not call.value("step") else ANY


@models(*(f"rolling.{name}" for name in _STATISTICS))
def moving_statistic(call: Arguments, x: Tensor) -> Tensor:
    return series(x.shape.at(0))


@models("pandas.Series")
def new_series(call: Arguments) -> Tensor:
    x = single(call.data(0))
    if x.kind is TensorKind.ARRAY and not x.holder and x.shape.min_rank > 1:
        raise MismatchError("op-rank", x.shape, Shape(("N",)))
    return series(1 if call.array(0, "data").shape.sizes == (1,) and not call.value("index") else Count(call.call))


@models("pandas.get_dummies")
def get_dummies(call: Arguments, x: Tensor) -> Tensor:
    if isinstance(listed := call.plain("columns"), str) and x.shape.rank == 2:
        raise refusal(f"columns=[{listed!r}]", repr(listed))
    need_columns(x, names_in(listed) or ())
    is_plain = all(each.keyword in (None, "dtype", "prefix") for each in call.call.arguments)
    width = x.classes if is_plain and x.shape.rank == 1 else None
    named = names_in(listed) if x.columns and not (call.value("prefix") or call.value("prefix_sep")) else None
    columns = tuple(Dummies(f"{name}_") if name in named else name for name in x.columns or ()) if named else None
    content = call.means(None if call.value("drop_first") else "one-hot")
    return replace(frame(x.shape.at(0), width), content=content, columns=columns)


@models("pandas.concat")
def concat(call: Arguments) -> Tensor:
    parts = call.data(0)
    if not isinstance(parts, tuple) or not all(
        isinstance(x, Tensor) and x.holder == "frame" and x.shape.rank == 2 for x in parts
    ):
        return ANY
    names = either(x for x in parts if isinstance(x, Tensor)).columns
    rows = Count(call.call, is_many=any(is_many(x.shape.at(0)) for x in map(single, parts)))
    return frame(rows, names if call.plain("axis", 0) == 0 else None)


@models("frame.drop")
def drop(call: Arguments, x: Tensor) -> Tensor:
    axis = call.option(2, "axis", default=0)
    if as_int(axis) not in (None, 0, 1):
        raise refusal("axis=1", f"axis={axis}")
    if call.value("inplace") or x.shape.rank != 2:
        return ANY
    if not call.value("columns") and axis not in (1, "columns"):
        labels = call.option(1, "labels")
        if axis == 0 and names_in(labels if isinstance(labels, tuple) else (labels,)) and _has_numbered_rows(call):
            raise refusal("axis=1", "axis=0")
        return with_rows(x, _some_of(x, call)) if axis in (0, "index") else frame(None, None)
    gone = call.option(1, "columns", "labels")
    names = names_in(gone if isinstance(gone, tuple) else (gone,))
    need_columns(x, names if names and not call.value("errors") else ())
    kept = tuple(each for each in x.columns if each not in names) if x.columns and names else None
    rows = None if call.value("index") else x.shape.at(0)
    if names and not x.columns and not call.value("errors"):
        return frame(rows, total((as_int(x.shape.at(1)), -len(set(names)))))
    return frame(rows, kept) if x.shape.at(1) else replace(frame(rows, None), columns=kept)


def _has_numbered_rows(call: Arguments) -> bool:
    """Whether the method's frame still has the index that `read_csv` gives it unasked."""
    made = call.call.receiver and call.call.receiver.origin
    while made and made.receiver and made.method in ("copy", "drop", *_FEWER_ROWS.split(), *_SAME.split()):
        made = made.receiver.origin
    is_plain = made and made.name == "pandas.read_csv" and made.lacks("index_col") and made.lacks("names")
    return bool(is_plain) and not call.value("errors") and not mentions(call.program, "index", "set_index", "loc")


@models("frame.pop")
def pop(call: Arguments, x: Tensor) -> Tensor:
    need_columns(x, (key := call.option(1, "item"),))
    return selected(x, key) if type(key) is str else series(x.shape.at(0)) if x.shape.rank == 2 else ANY


@models(*(f"frame.{name}" for name in _SAME.split()), "frame.sort_values", "frame.sort_index")
def same_table(call: Arguments, x: Tensor) -> Tensor:
    if call.kind == "shift" and isinstance(call.find(1, "periods"), Sequence):
        return ANY  # A list of periods gives a column for each.
    if call.kind == "sort_values":
        by_columns(call, x)
    columns = x.columns and (as_numbers(x.columns, x.columns) if call.kind == "replace" else x.columns)
    return ANY if call.value("inplace") else replace(x, content=None, dtype=None, ids=None, columns=columns)


@models(*(f"frame.{name}" for name in _FEWER_ROWS.split()))
def fewer_rows(call: Arguments, x: Tensor) -> Tensor:
    if call.value("inplace") or call.value("axis") or (call.kind == "dropna" and call.call.positional):
        return ANY
    count, share = call.option(1, "n"), call.plain("frac")
    if call.kind == "sample" and isinstance(count, float) and count % 1:
        raise refusal(f"frac={count}", count)
    if (
        call.kind == "sample"
        and isinstance(share, int | float)
        and (share < 0 or (share > 1 and not call.value("replace")))
    ):
        raise refusal("0 <= frac <= 1", f"frac={share}")
    rows = x.shape.at(0)
    if call.kind == "sample" and as_int(count):
        return with_rows(x, as_int(count))
    if isinstance(rows, int) and isinstance(share, float):
        return with_rows(x, round(share * rows))
    return with_rows(x, rows if share == 1 else _some_of(x, call))


def _some_of(x: Tensor, call: Arguments) -> Count:
    """Returns the rows that a method leaves. Cleaning leaves most of a data set, and picking perhaps one."""
    asked = as_int(call.option(1, "n", default=_SHOWN if call.kind in ("head", "tail") else None))
    is_wide = call.kind.startswith("drop") or bool(call.value("frac")) or (asked or 0) > 1
    return Count(call.call, is_many=is_wide and is_many(x.shape.at(0)))


@models("frame.reset_index")
def reset_index(call: Arguments, x: Tensor) -> Tensor:
    return ANY if call.value("inplace") else x if call.flag("drop") else frame(x.shape.at(0), None)


@models("frame.assign")
def assign(call: Arguments, x: Tensor) -> Tensor:
    names = [each.keyword or "" for each in call.call.arguments]
    shared_length(
        [
            x.shape,
            *(
                each.shape
                for each in (single(call.data(name)) for name in names)
                if not each.holder and each.shape.rank
            ),
        ]
    )
    is_known = x.columns and x.shape.at(1) and call.call.is_whole
    return frame(x.shape.at(0), as_numbers(dict.fromkeys((*(x.columns or ()), *names)), names) if is_known else None)


@models("frame.groupby", "frame.set_index")
def by_columns(call: Arguments, x: Tensor) -> Tensor:
    keys = None if call.value("axis") or _may_have_levels(call) else call.option(1, "by", "keys")
    need_columns(x, names_in(keys if isinstance(keys, tuple) else (keys,)) or ())
    return ANY


def _may_have_levels(call: Arguments) -> bool:
    """Whether the method's frame may have a named index, whose levels serve as keys too."""
    earlier = [each.origin for each in lineage(call.call.receiver or NONE) if each.origin]
    return any(map(_names_levels, earlier)) or _sets_an_index(call.program)


def _names_levels(call: Call) -> bool:
    return call.method in _NAMING_LEVELS or any(map(call.argument, ("index", "index_col", "keys")))


@remembered
def _sets_an_index(program: Program) -> bool:
    is_given = any(map(_names_levels, program.calls_of("pandas.DataFrame", "pandas.read_csv")))
    return is_given or any(each.name in ("index", "name") for each in program.events(Store))


@models("frame.pivot", "frame.pivot_table")
def pivot(call: Arguments, x: Tensor) -> Tensor:
    keys = ("values",) if _may_have_levels(call) else ("index", "columns", "values")
    need_columns(x, tuple(key for key in map(call.plain, keys) if type(key) is str))
    # With several values, a name stands for a group of columns.
    return (
        frame(Count(call.call), None)
        if type(call.plain("values")) is str and not isinstance(call.value("aggfunc"), Sequence)
        else ANY
    )


@models("frame.unique")
def unique_values(call: Arguments, x: Tensor) -> Tensor:
    return Tensor(Shape((x.classes,))) if x.shape.rank == 1 else ANY


@models("pandas.factorize", "frame.factorize")
def factorize(call: Arguments, x: Tensor) -> Data:
    codes = Tensor(Shape((x.shape.at(0),)), call.means("class ids"), call.gives("int64"), kind=TensorKind.ARRAY)
    return codes, ANY


@models("frame.map")
def map_values(call: Arguments, x: Tensor) -> Tensor:
    table = call.value(0)
    given = list(map(constant, table.entries.values())) if isinstance(table, Mapping) and table.is_exact else []
    numbers = [each for each in map(as_int, given) if each is not None]
    # Whoever gives a class its number has samples of it.
    ids = Ids(min(numbers), max(numbers), call.call, is_sorted=True) if numbers and numbers == given else None
    return replace(series(x.shape.at(0)), ids=ids) if x.shape.rank == 1 else ANY


@models(*(f"frame.{name}" for name in _STATISTICS))
def statistic(call: Arguments, x: Tensor) -> Tensor:
    if x.shape.rank == 1:
        return Tensor(Shape(()))
    axis = call.option(1, "axis", default=0)
    is_known = x.shape.rank == 2 and axis in (0, 1) and not call.value("numeric_only")
    return series(x.shape.at(1 if axis == 0 else 0)) if is_known else ANY
