"""Reads a settings file and checks the type of each key."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from tf_lint.catalog.page import Language
from tf_lint.catalog.toml import tomllib
from tf_lint.config.errors import NOT_UTF8, SettingsError, not_toml, unknown
from tf_lint.config.options import LANGUAGES, OUTPUT_FORMATS, PRESETS, Options
from tf_lint.core.bilingual import about, both, in_language
from tf_lint.core.severity import Severity

T = TypeVar("T")

OWN_FILE = "tf-lint.toml"
SHARED_FILE = "pyproject.toml"
BASELINE_FILE = "tf-lint-baseline.json"
TYPE_NAMES: Mapping[type, str] = {
    bool: both("true or false", " true 或 false"),
    int: both("a whole number", "整数"),
    float: both("a number", "数字"),
    str: both("a string", "字符串"),
    list: both("a list", "列表"),
}


def absolute(path: Path) -> Path:
    """Returns the path without `..`. Symlinks are kept: a linked file belongs to the project in which it appears."""
    return path if path.is_absolute() and ".." not in path.parts else Path(os.path.abspath(path))  # noqa: PTH100


def find_in(folder: Path) -> tuple[Path, Options] | None:
    for path in (folder / OWN_FILE, folder / SHARED_FILE):
        if os.path.isfile(path) and (options := read(path)) is not None:  # noqa: PTH113 (it never raises)
            return path, options
    return None


def language_set_in(folder: Path) -> Language | None:
    """Returns the `lang` of the nearest settings file, whatever else is wrong with its keys."""
    for path in (each / name for each in absolute(folder / OWN_FILE).parents for name in (OWN_FILE, SHARED_FILE)):
        with suppress(OSError, ValueError, RecursionError):
            text = path.read_bytes().decode("utf-8-sig") if path.is_file() else ""
            is_ours = text and (path.name == OWN_FILE or "tf-lint" in text)
            if is_ours and (table := _our_table(tomllib.loads(text), path.name == SHARED_FILE)) is not None:
                return next((each for each in LANGUAGES if each == table.get("lang")), None)
    return None


def read(path: Path) -> Options | None:
    """Returns what a settings file says, or None for a `pyproject.toml` that says nothing of us."""
    try:
        data = path.read_bytes()
        # A project's unrelated pyproject.toml may be a template that is not TOML at all.
        if path.name == SHARED_FILE and not any(mark in data.replace(b"\0", b"") for mark in (b"tf-lint", b"tf_lint")):
            return None
        table = _our_table(tomllib.loads(data.decode("utf-8-sig")), is_shared=path.name == SHARED_FILE)
        return None if table is None else _options(table, path.parent)
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise SettingsError(about(path, NOT_UTF8)) from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SettingsError(not_toml(path, error)) from error
    except ValueError as error:
        raise SettingsError(about(path, error)) from error


def _our_table(document: dict[str, Any], is_shared: bool) -> Mapping[str, object] | None:
    tools = _table("tool", document.get("tool", {}))
    if "tf_lint" in tools:
        raise ValueError(unknown("table", "tool.tf_lint", ["tool.tf-lint"]))
    if "tf-lint" in tools:
        return _table("tool.tf-lint", tools["tf-lint"])
    return None if is_shared else document


def _options(table: Mapping[str, object], folder: Path) -> Options:
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key not in KEYS:
            raise ValueError(unknown("key", key, KEYS))
        checked = KEYS[key](key, value)
        if isinstance(checked, Path):
            checked = absolute(folder / checked)
        values["language" if key == "lang" else key.replace("-", "_")] = checked
    if "plugins" in values:
        values["plugins"] = tuple(
            str(absolute(folder / plugin)) if plugin.endswith(".py") else plugin for plugin in values["plugins"]
        )
    return Options(**values)


def wrong_type(key: str, expected: str, value: object) -> ValueError:
    shown = str(value).lower() if isinstance(value, bool) else repr(value)
    return ValueError(
        both(f"`{key}` must be {expected}, not {shown}", f"`{key}` 必须是{in_language(expected, 'zh')}，而不是 {shown}")
    )


def _of_type(kind: type[T], expected: str) -> Callable[[str, object], T]:
    def check(key: str, value: object) -> T:
        if not isinstance(value, kind):
            raise wrong_type(key, expected, value)
        return value

    return check


def _one_of(choices: Sequence[T]) -> Callable[[str, object], T]:
    def check(key: str, value: object) -> T:
        for choice in choices:
            if choice == value:
                return choice
        names = [repr(getattr(choice, "value", choice)) for choice in choices]
        first = ", ".join(names[:-1])
        raise wrong_type(key, both(f"{first} or {names[-1]}", f" {first} 或 {names[-1]}"), value)

    return check


_flag = _of_type(bool, TYPE_NAMES[bool])
_text = _of_type(str, TYPE_NAMES[str])
_table = _of_type(dict, both("a table", "表"))
check_severity = _one_of(list(Severity))


def _strings(key: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise wrong_type(key, both("a list of strings", "字符串列表"), value)
    return tuple(value)


def _count(key: str, value: object) -> int:
    if type(value) is not int or value < 1:
        raise wrong_type(key, both("a whole number above zero", "正整数"), value)
    return value


def _path(key: str, value: object) -> Path:
    if "\0" in (text := _text(key, value)):
        raise wrong_type(key, both("a path", "路径"), value)
    return Path(text)


def _table_of(check: Callable[[str, object], T]) -> Callable[[str, object], dict[str, T]]:
    return lambda key, value: {name: check(f"{key}.{name}", item) for name, item in _table(key, value).items()}


KEYS: Mapping[str, Callable[[str, object], object]] = {
    "preset": _one_of(PRESETS),
    "select": _strings,
    "extend-select": _strings,
    "ignore": _strings,
    "per-file-ignores": _table_of(_strings),
    "unfixable": _strings,
    "rules": _table_of(_table),
    "plugins": _strings,
    "ruff": _flag,
    "exclude": _strings,
    "extend-exclude": _strings,
    "force-exclude": _flag,
    "src": _strings,
    "keras-version": _one_of([2, 3]),
    "lang": _one_of(LANGUAGES),
    "fail-on": check_severity,
    "fix": _flag,
    "unsafe-fixes": _flag,
    "diff": _flag,
    "output-format": _one_of(OUTPUT_FORMATS),
    "output-file": _path,
    "statistics": _flag,
    "exit-zero": _flag,
    "changed-since": _text,
    "no-cache": _flag,
    "cache-dir": _path,
    "jobs": _count,
}
