"""What we take over from a project's own ruff settings: all that bears on layout and leaves the standard intact."""

import contextlib
import os
import re
from collections.abc import Mapping, Sequence
from glob import glob
from pathlib import Path
from typing import Any

from tf_lint.catalog.toml import tomllib
from tf_lint.config.errors import SettingsError, not_toml
from tf_lint.config.files import SHARED_FILE, absolute
from tf_lint.config.patterns import Patterns
from tf_lint.config.settings import MAX_COLUMNS, RuffSetup
from tf_lint.core.bilingual import about, both

OWN_FILES = (".ruff.toml", "ruff.toml")
_RUFF_DEFAULT_COLUMNS = 88
_GROUPS = ["standard-library", "third-party", "first-party"]
_NEWER_STANDARD_LIBRARY = ["tomllib"]
_OLDEST_PYTHON = re.compile(rb"""^requires-python *= *["'][^"']*[>~=]= *3\.([7-9]|1[0-3])\b""", re.MULTILINE)

Table = dict[str, Any]


class RuffSetups:
    """Remembers what it reads. Any method may raise `SettingsError`."""

    def __init__(self, *, isolated: bool) -> None:
        self._isolated = isolated
        self._nearest: dict[Path, tuple[Path, Table] | None] = {}
        self._setups: dict[Path, RuffSetup] = {}

    def setup_in(self, folder: Path, root: Path, src: Sequence[Path]) -> RuffSetup:
        if folder not in self._setups:
            if found := self._find(folder):
                origin, table = found
                patterns = _strings(origin, table, "src") or [".", "src"]
                roots = [path for pattern in patterns for path in _matches(origin.parent, pattern)]
                table = {"line-length": _RUFF_DEFAULT_COLUMNS} | _required_python(origin.parent) | table
            else:
                # With no ruff of the project's own to agree with, a script's neighbours are local, as they truly are.
                origin, roots = None, [root, root / "src", *src, _import_root(folder)]
                table = {"isort": {"extra-standard-library": _NEWER_STANDARD_LIBRARY}}
            if (folder / "__init__.py").is_file():
                roots.append(_import_root(folder))
            roots = list(dict.fromkeys(roots))
            self._setups[folder] = RuffSetup(origin, _settings(table, roots), tuple(map(_module_names, roots)))
        return self._setups[folder]

    def spared(self, path: Path) -> set[str]:
        """Returns the checks whose fixes the project keeps away from this file."""
        if (found := self._find(path.parent)) is None:
            return set()
        origin, table = found
        parts = path.relative_to(origin.parent).parts
        if Patterns([*_strings(origin, table, "exclude"), *_strings(origin, table, "extend-exclude")]).match(parts):
            return {"FMT001", "I001"}
        return {"FMT001"} if Patterns(_strings(origin, _table(table, "format"), "exclude")).match(parts) else set()

    def _find(self, folder: Path) -> tuple[Path, Table] | None:
        if self._isolated:
            return None
        if folder not in self._nearest:
            files = (folder / name for name in (*OWN_FILES, SHARED_FILE) if os.path.isfile(folder / name))  # noqa: PTH113
            found = next(((file, table) for file in files if (table := _read(file)) is not None), None)
            self._nearest[folder] = found or (None if folder == folder.parent else self._find(folder.parent))
        return self._nearest[folder]


def _read(path: Path, extending: Sequence[Path] = ()) -> Table | None:
    """Returns ruff's settings over those that they extend, or None for a `pyproject.toml` that has none."""
    try:
        data = path.read_bytes()
        if path.name == SHARED_FILE and b"ruff" not in data:
            return None
        table = tomllib.loads(data.decode("utf-8-sig"))
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise SettingsError(not_toml(path, error)) from error
    if path.name == SHARED_FILE:
        if "ruff" not in _table(table, "tool"):
            return None
        table = _table(table, "tool", "ruff")
    if not isinstance(table.get("extend"), str):
        return table
    base = absolute(path.parent / Path(os.path.expandvars(table["extend"])).expanduser())
    if base in extending:
        raise SettingsError(about(path, both("`extend` goes round in a circle", "`extend` 形成了循环")))
    return _merged(_read(base, (*extending, path)) or {}, table)


def _required_python(folder: Path) -> Table:
    """ruff infers its `target-version` from this."""
    with contextlib.suppress(OSError):
        if oldest := _OLDEST_PYTHON.search((folder / SHARED_FILE).read_bytes()):
            return {"target-version": f"py3{int(oldest[1])}"}
    return {}


def _merged(base: Table, over: Table) -> Table:
    return base | {
        key: _merged(_table(base, key), value) if isinstance(value, dict) else value for key, value in over.items()
    }


def _settings(table: Table, roots: Sequence[Path]) -> Mapping[str, object]:
    columns = table.get("line-length", MAX_COLUMNS)
    isort = _without(_table(table, "isort") | _table(table, "lint", "isort"), "no-sections", "no-lines-before")
    order = isort.get("section-order")
    if isinstance(order, list) and [group for group in order if group in _GROUPS] != _GROUPS:
        isort = _without(isort, "section-order", "sections", "default-section")
    layout = _without(_table(table, "format"), "exclude", "indent-style", "line-ending")
    return {
        "line-length": min(columns, MAX_COLUMNS) if isinstance(columns, int) else columns,
        "target-version": table.get("target-version", "py310"),
        "src": [str(root) for root in roots],
        "format": {"preview": table.get("preview", False)} | layout,
        "lint": {"isort": isort, "pycodestyle": {"max-line-length": MAX_COLUMNS}},
    }


def _table(table: Table, *keys: str) -> Table:
    for key in keys:
        table = table[key] if isinstance(table.get(key), dict) else {}
    return table


def _without(table: Table, *keys: str) -> Table:
    return {key: value for key, value in table.items() if key not in keys}


def _strings(origin: Path, table: Table, key: str) -> list[str]:
    value = table.get(key, [])
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise SettingsError(
            about(origin, both(f"ruff's `{key}` must be a list of strings", f"ruff 的 `{key}` 必须是字符串列表"))
        )
    return value


def _matches(folder: Path, pattern: str) -> list[Path]:
    return [absolute(folder / match) for match in sorted(glob(pattern, root_dir=folder))]  # noqa: PTH207


def _import_root(folder: Path) -> Path:
    return next((outer for outer in (folder, *folder.parents) if not (outer / "__init__.py").is_file()), folder)


def _module_names(folder: Path) -> str:
    names: list[str] = []
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        names = [entry.name.removesuffix(".py") for entry in entries if entry.name.endswith(".py") or entry.is_dir()]
    return " ".join(sorted(name for name in names if name.isidentifier() and name != "__pycache__"))
