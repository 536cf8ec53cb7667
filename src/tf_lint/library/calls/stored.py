"""Tables and arrays that are read from files. One that lies in the project tells its columns and shapes."""

import csv
import json
import re
from typing import Any

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.tables import NO_COLUMN, WordColumn, frame, names_in, need_columns
from tf_lint.library.kinds import is_number_text
from tf_lint.library.program import Program
from tf_lint.library.registry import models, models_stream
from tf_lint.library.shapes import UNKNOWN, UNSURE, MismatchError, Shape, as_shape, refusal
from tf_lint.library.sizes import BATCH, Size, as_int, compute, total
from tf_lint.library.tensor import ANY, Data, Tensor
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import is_from
from tf_lint.trace.memo import remembered
from tf_lint.trace.references import mentions
from tf_lint.trace.text import Text, is_same_path, text_of
from tf_lint.trace.values import Const, Element, Value, constant

CHANGING_FOLDERS = (
    "chdir", "copytree", "extractall", "get_file", "makedirs", "mkdir", "move", "rename", "rmdir", "rmtree",
    "subprocess", "system", "unpack_archive",
)  # fmt: skip
_CHANGING_FILES = (
    "chdir", "copyfile", "extractall", "get_file", "savez", "shutil", "subprocess", "system", "urlretrieve",
)  # fmt: skip
# With no other keyword, the first line of a table names its columns.
_PLAIN_READING = {
    None, "filepath_or_buffer", "delimiter", "dtype", "encoding", "index_col", "low_memory", "na_values", "nrows",
    "parse_dates", "sep", "usecols",
}  # fmt: skip
_PLAIN_LOADING = {None, "delimiter", "dtype", "encoding", "skip_header", "skiprows"}
_TABLES = (".csv", ".dat", ".data", ".tsv", ".txt")
_DELIMITERS = (None, ",", ";", "|", "\t")
# A comment, what Git LFS leaves in the place of a file, or what `csv` refuses.
_ODD_LINE = re.compile(r"#|git-lfs|\x00|[^,;|\t]{1000}")
# pandas reads these as missing or as truths, and programs leave out the rows that have one of the rest.
_NO_WORD = re.compile(r"\W*|<?n/?a>?|none|null|true|false", re.IGNORECASE)
_TYPE_CODE = re.compile(r"[<|]([fiu])(\d)")
_FAMILIES = {"f": "float", "i": "int", "u": "uint"}


def outline_at(path: Value | None, program: Program) -> Any:
    """Returns what `source/data_files.py` tells of a file, unless the program may write it."""
    name = text_of(path).exact
    outline = program.index.outline(name, program) if name and program.index else None
    if not (name and outline) or mentions(program, *_CHANGING_FILES) or program.calls_of("numpy.save"):
        return None
    if any(is_same_path(each, path) for each in written_paths(program) if path):
        return None
    tables = (each for each in _table_writers(program) if name.endswith(_TABLES))
    if not all(each.values and _is_other_name(text_of(each.values[0]), name) for each in tables):
        return None
    return json.loads(outline)


def _table_writers(program: Program) -> list[Call]:
    return [*program.calls_of("numpy.savetxt"), *program.method_calls("to_csv")]


def _is_other_name(written: Text, name: str) -> bool:
    """Whether a path surely ends in another file's name."""
    end = written.known_end.rpartition("/")[2]
    return not name.endswith(end) and not end.endswith(name.rpartition("/")[2])


@remembered
def written_paths(program: Program) -> list[Value]:
    """Returns the paths that the program opens for writing."""
    opened = (
        call
        for call in program.calls_of("builtins.open")
        if not str(constant(call.value("mode", 1) or Const("r"))).startswith("r")
    )
    writers = (*opened, *program.calls_of("tensorflow.io.TFRecordWriter"), *_table_writers(program))
    return [call.values[0] for call in writers if call.arguments]


def _rows(call: Arguments, delimiter: object, skipped: object = 0) -> tuple[list[list[str]], Size]:
    """Returns the cells of a file's first lines, if there are several and they are equally many, and how many lines."""
    outline = outline_at(call.value(0), call.program) if text_of(call.value(0)).ends_with(*_TABLES) else None
    count, *lines = outline or [None]
    if delimiter not in _DELIMITERS or skipped not in (0, 1, 2) or any(map(_ODD_LINE.search, lines)):
        return [], call.many_samples
    first = as_int(skipped) or 0
    rows = list(csv.reader(lines[first:], delimiter=str(delimiter))) if delimiter else [*map(str.split, lines[first:])]
    is_table = len(rows) > 1 and len(set(map(len, rows))) == 1
    return rows if is_table else [], count - first if is_table and count else call.many_samples


def _fields_in(path: Value | None, program: Program) -> dict[str, bool]:
    return outline_at(path, program) or {} if text_of(path).ends_with(".json") else {}


def record_fields(record: Value, program: Program) -> dict[str, bool]:
    """Returns the keys of a record that a loop draws from a JSON file, and whether each holds a number."""
    load = record.iterable.origin if isinstance(record, Element) else None
    if not (load and load.name == "json.load" and load.arguments) or program.calls_on(load.result):
        return {}
    opening = load.values[0].origin
    is_plain = opening and opening.name == "builtins.open" and not program.stores_on(record)
    return _fields_in(opening.value("file", 0), program) if opening and is_plain else {}


@models("pandas.read_json")
def read_records(call: Arguments) -> Tensor:
    keys = tuple(_fields_in(call.value(0), call.program)) if len(call.call.arguments) == 1 else ()
    return frame(call.many_samples, keys) if keys else ANY


@models_stream("tensorflow.data.experimental.make_csv_dataset")
def csv_batches(call: Arguments) -> Data:
    is_plain = not any(map(call.value, ("column_names", "select_columns", "header", "field_delim")))
    header, *_ = (_rows(call, ",")[0] if is_plain else []) or [[]]
    label, column = call.plain("label_name"), Tensor(Shape((BATCH,)))
    if header and isinstance(label, str) and label not in header:
        raise MismatchError(NO_COLUMN, UNKNOWN, details={"name": label})
    features: Data = {name: column for name in header if name != label} if header and label is not UNSURE else ANY
    return features if label is None else (features, column) if call.is_surely_given("label_name") else ANY


@models(*(f"pandas.read_{name}" for name in ("csv", "table", "excel", "parquet", "feather")))
def read_table(call: Arguments) -> Tensor:
    if any(map(call.value, ("chunksize", "iterator", "squeeze", "sheet_name"))) or not call.call.is_whole:
        return ANY
    used, is_indexed = call.plain("usecols"), call.value("index_col") or call.value("parse_dates")
    columns = (
        (names_in(used) or (len(used) if isinstance(used, tuple) else None))
        if used is not None
        else names_in(call.plain("names"))
    )
    return _table_on_disk(call) or frame(call.many_samples, None if is_indexed else columns)


def _table_on_disk(call: Arguments) -> Tensor | None:
    keywords = {each.keyword for each in call.call.arguments}
    if call.kind != "read_csv" or not keywords <= _PLAIN_READING:
        return None
    rows, lines = _rows(call, call.option(1, "sep", "delimiter", default=",") or UNSURE)
    # pandas renames a column that is blank or doubled.
    if not rows or not len({*rows[0]} - {""}) == len(rows[0]) > 1:
        return None
    header, used, index, dates = rows[0], *map(call.plain, ("usecols", "index_col", "parse_dates"))
    # Lists of columns are joined into one of dates.
    if not (dates is None or isinstance(dates, bool) or names_in(dates)) or not (used is None or names_in(used)):
        return None
    need_columns(frame(None, tuple(header)), names_in(used) or ())
    names = [name for name in header if name in (names_in(used) or header)]
    label = names[index] if type(index) is int and 0 <= index < len(names) else index
    if label is not None and label not in names:
        return None
    may_convert = keywords & {"dtype", "na_values", "parse_dates"} or _changes_cells(call.program)
    words = () if may_convert else [name for name, *cells in zip(*rows, strict=True) if all(map(_is_word, cells))]
    columns = tuple(WordColumn(name, call.call) if name in words else name for name in names if name != label)
    limit = call.plain("nrows")
    count = compute(min, total((as_int(lines), -1)), as_int(lines if limit is None else limit))
    return frame(count or call.many_samples, columns or None)


def _is_word(cell: str) -> bool:
    return not is_number_text(cell) and not _NO_WORD.fullmatch(cell.strip())


@remembered
def _changes_cells(program: Program) -> bool:
    """Whether it does as `frame["a"].replace(..., inplace=True)`, which reaches the frame in older releases."""
    calls = program.method_calls("mask", "replace", "update", "where")
    return any(
        call.argument("inplace") or (call.method == "update" and is_from(call.result, "pandas")) for call in calls
    )


@models("numpy.loadtxt", "numpy.genfromtxt")
def read_text(call: Arguments) -> Tensor:
    """A file with one column gives a vector, so without the file only a second index shows that there are two axes."""
    used, dtype = call.plain("usecols"), call.dtype(1, default="float64")
    if (
        any(map(call.value, ("unpack", "names", "ndmin")))
        or dtype is None
        or (call.value("dtype") and call.call.lacks("dtype"))
    ):
        return ANY
    if isinstance(used, tuple) or as_int(used) is not None:
        width = (len(used),) if isinstance(used, tuple) and len(used) > 1 else ()
        return Tensor(Shape((call.many_samples, *width)), dtype=dtype)
    is_plain = len(call.call.positional) == 1 and {each.keyword for each in call.call.arguments} <= _PLAIN_LOADING
    rows, count = _rows(
        call, call.plain("delimiter") if is_plain else UNSURE, call.option(1, "skiprows", "skip_header", default=0)
    )
    if rows and call.kind == "loadtxt" and dtype.is_float and not all(map(is_number_text, rows[0])):
        raise refusal("float", "str")
    if rows and len(rows[0]) > 1:
        return Tensor(Shape((count, len(rows[0]))), dtype=dtype)
    return Tensor(UNKNOWN.stacked(call.many_samples), dtype=dtype, holder="text")


@models("numpy.savetxt")
def write_text(call: Arguments) -> Tensor:
    if (shape := call.array(1, "X").shape).rank == 0 or shape.min_rank > 2:
        raise MismatchError("op-rank", shape, Shape(("N", "F")))
    return ANY


@models("numpy.load")
def load(call: Arguments) -> Data:
    headers = outline_at(call.value(0), call.program) if text_of(call.value(0)).ends_with(".npy", ".npz") else None
    if not isinstance(headers, dict) or not headers:
        return ANY
    arrays: dict[str, Data] = {}
    for name, (sizes, code) in headers.items():
        match = _TYPE_CODE.fullmatch(code)
        dtype = match and call.gives(f"{_FAMILIES[match[1]]}{8 * int(match[2])}")
        arrays[name] = Tensor(as_shape(tuple(sizes)), dtype=dtype) if dtype else ANY
    return arrays.get("", arrays)
