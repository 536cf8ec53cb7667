"""Tells what a file of data holds, from as little of it as will do. No reader here runs code."""

import ast
import json
from pathlib import Path
from typing import IO

from tf_lint.source.settings_files import settings_in

_HEAD = 256 * 1024
_ROWS = 4
_MOST_ARRAYS = 32


def outline_of(path: Path) -> str | None:
    """Returns JSON, or None if the file cannot be read.

    For NumPy's files it has each array's shape and type by name, for JSON the keys of the records in a list and
    whether each holds a number, for an INI file the options of each section, and for other text the number of lines,
    if it is plain, and the first few.
    """
    import zipfile  # Few programs need it.

    try:
        # Opening a named pipe would wait for ever.
        if not path.is_file():
            return None
        if path.suffix == ".npz":
            with zipfile.ZipFile(path) as archive:
                names = archive.namelist()
                arrays = {name.removesuffix(".npy"): _array(archive.open(name)) for name in names[:_MOST_ARRAYS]}
            return json.dumps(arrays) if len(arrays) == len(names) else None
        with path.open("rb") as file:
            return json.dumps({"": _array(file)} if path.suffix == ".npy" else _text(file.read(_HEAD), path.suffix))
    except Exception:  # A broken archive, header or text can raise nearly anything.
        return None


def _array(file: IO[bytes]) -> tuple[list[int], str]:
    width = 2 if file.read(8)[6] == 1 else 4
    header = ast.literal_eval(
        file.read(min(int.from_bytes(file.read(width), "little"), 1024)).decode("latin-1").strip()
    )
    return [int(size) for size in header["shape"]], str(header["descr"])


def _text(head: bytes, suffix: str) -> object:
    if suffix == ".json":
        records = json.loads(head)
        keys = sorted(set().union(*(record.keys() for record in records)))
        return {key: all(isinstance(record.get(key), int | float) for record in records) for key in keys}
    if suffix in (".cfg", ".ini"):
        sections = settings_in(head.decode("utf-8-sig"), "ini") or {}
        return {name: list(section) for name, section in sections.items() if isinstance(section, dict)}
    is_whole = len(head) < _HEAD
    lines = head.splitlines()[: None if is_whole else -1]
    is_counted = is_whole and b'"' not in head and b"#" not in head and all(map(bytes.strip, lines))
    return [len(lines) if is_counted else None, *(line.decode("utf-8-sig") for line in lines[:_ROWS])]
