"""What a frame or a series is: its columns, and the parts that an index picks."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from tf_lint.library.calls.indexing import Window, picked, sliced
from tf_lint.library.shapes import MismatchError, Shape, is_known_slice, shared_length
from tf_lint.library.sizes import Size, differ
from tf_lint.library.tensor import ANY, Content, Dtype, Tensor, TensorKind
from tf_lint.trace.events import Call

NO_COLUMN = "column"
"""The kind of mismatch that unknown-key reports."""


class WordColumn(str):
    """The name of a column whose first cells in a file all hold words."""

    reader: Call

    def __new__(cls, name: str, reader: Call) -> "WordColumn":
        column = super().__new__(cls, name)
        column.reader = reader
        return column


class Dummies(str):
    """What the names start with of the unknown number of columns that `get_dummies` makes of one."""


def as_numbers(columns: Iterable[str], changed: Collection[str]) -> tuple[str, ...]:
    """Returns the columns, of which the `changed` ones are no longer known to hold words."""
    return tuple(str(name) if type(name) is WordColumn and name in changed else name for name in columns)


def _holding(x: Tensor, columns: Iterable[str], dtype: str) -> Tensor:
    reader = next((each.reader for each in columns if isinstance(each, WordColumn)), None)
    return replace(x, content=Content("words", reader), dtype=Dtype(dtype, reader)) if reader else x


def frame(rows: Size, columns: tuple[str, ...] | Size) -> Tensor:
    """Returns a frame with columns of these names, or with so many."""
    names = columns if isinstance(columns, tuple) else None
    width = (None if Dummies in map(type, columns) else len(columns)) if isinstance(columns, tuple) else columns
    shape = Shape((rows, width))
    return _holding(Tensor(shape, holder="frame", columns=names, kind=TensorKind.ARRAY), names or (), "object")


def series(rows: Size) -> Tensor:
    return Tensor(Shape((rows,)), holder="frame", kind=TensorKind.ARRAY)


def names_in(plain: object) -> tuple[str, ...] | None:
    """Returns the strings of a list that holds nothing else."""
    is_names = isinstance(plain, tuple) and plain and all(type(each) in (str, WordColumn) for each in plain)
    return plain if is_names and isinstance(plain, tuple) else None


def selected(x: Tensor, key: object) -> Tensor:
    """Returns `frame[key]`. The key is a plain value, a `Window` or the `Tensor` of a mask."""
    rows = x.shape.at(0)
    if isinstance(key, slice | Window) or (isinstance(key, Tensor) and key.holder == "frame" and key.shape.rank == 1):
        size = sliced(rows, key) if isinstance(key, slice) else key.width if isinstance(key, Window) else None
        return (
            with_rows(x, size) if not isinstance(key, Tensor) or (key.dtype and key.dtype.name == "bool") else _table(x)
        )
    if x.shape.rank == 1:
        return ANY
    if x.columns and isinstance(key, Tensor) and key.shape.rank == 1 and key.dtype and "int" in key.dtype.name:
        raise MismatchError("op-positions", x.shape)
    need_columns(x, key if isinstance(key, tuple) else (key,))
    own = {name: name for name in x.columns or ()}
    if names := names_in(key):
        return _from(x, frame(rows, tuple(own.get(name, name) for name in names)))
    return _from(x, _column(rows, own.get(key, key))) if type(key) is str and x.shape.rank == 2 else ANY


def _column(rows: Size, name: str) -> Tensor:
    return _holding(series(rows), [name], "string")


def need_column(table: Tensor, x: Tensor) -> None:
    """Raises MismatchError if an array cannot become a column of a frame. One with no rows takes any number."""
    if x.kind is not TensorKind.ARRAY or x.holder or not x.shape.rank:
        return
    if x.shape.rank == 2 and differ(x.shape.at(-1), 1):
        raise MismatchError("op-rank", x.shape, Shape(("N",)))
    shared_length([table.shape, x.shape] if table.shape.at(0) and x.shape.at(0) != 1 else [])


def need_columns(x: Tensor, names: tuple[object, ...]) -> None:
    """Raises MismatchError if a frame surely lacks one of them. A date may pick rows, and a flag is part of a mask."""
    for name in names if x.columns else ():
        is_label = (type(name) is str and not name[:1].isdigit()) or type(name) is int
        if is_label and not has_column(x.columns or (), name):
            raise MismatchError(NO_COLUMN, x.shape, details={"name": name})


def has_column(columns: tuple[str, ...], name: object) -> bool:
    return name in columns or any(type(each) is Dummies and str(name).startswith(each) for each in columns)


def _from(whole: Tensor, part: Tensor) -> Tensor:
    return part.with_shape(replace(part.shape, source=whole.shape.source))


def _table(x: Tensor) -> Tensor:
    """A series that picks from a frame is a mask, or else lists columns."""
    return frame(None, None) if x.shape.rank == 2 else series(None) if x.shape.rank == 1 else ANY


def located(x: Tensor, parts: tuple[object, ...], by_label: bool) -> Tensor:
    """Returns `frame.iloc[parts]` or `frame.loc[parts]`."""
    if x.holder != "frame":
        x = frame(None, None) if len(parts) == 2 else ANY
    if by_label:
        rows = x.shape.at(0) if parts[0] == slice(None) else None
        is_rows = isinstance(parts[0], slice) or (isinstance(parts[0], Tensor) and parts[0].shape.rank == 1)
        if not is_rows or x == ANY:
            return ANY
        return (
            with_rows(x, rows)
            if len(parts) == 1
            else selected(with_rows(x, rows), parts[1])
            if not isinstance(parts[1], slice | Tensor | Window)
            else ANY
        )
    # Unlike NumPy, pandas takes every row of one list with every column of another.
    if len(parts) == 2 and all(isinstance(each, Tensor | tuple) for each in parts):
        return ANY
    part = picked(replace(x, holder=None, dtype=None) if x.holding("words") else replace(x, holder=None), parts)
    if part.shape.rank == 2 and len(parts) == 1:
        return with_rows(x, part.shape.at(0))
    if x.columns and x.shape.at(1) and part.shape.rank and isinstance(parts[0], slice) and len(parts) == 2:
        if isinstance(span := parts[1], slice) and is_known_slice(span) and x.columns[span]:
            return _from(x, frame(part.shape.at(0), x.columns[span]))
        if isinstance(span, int):
            return _from(x, _column(part.shape.at(0), x.columns[span]))
    return replace(part, holder="frame") if part.shape.rank else ANY


def with_rows(x: Tensor, rows: Size) -> Tensor:
    # A part of a row may leave its words out.
    kept = replace(x, content=None) if x.shape.rank == 1 and x.holding("words") else x
    return kept.thinned.with_shape(x.shape.with_first(rows))
