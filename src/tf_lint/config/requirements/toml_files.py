"""`pyproject.toml`, `pixi.toml` and Pipfiles."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tf_lint.catalog.toml import tomllib
from tf_lint.config.requirements.places import Places
from tf_lint.config.requirements.requirement import Entry, Include, Requirement, as_extra
from tf_lint.config.requirements.spellings import from_archive, from_pip
from tf_lint.config.requirements.versions import behind, from_parts, python_marker

# These match the keys that lead to a value, joined by slashes.
_LISTS = re.compile(
    r"project/dependencies|tool/uv/(dev|constraint|override)-dependencies"
    r"|(project/optional-dependencies|dependency-groups|tool/pdm/dev-dependencies)/(?P<extra>[^/]+)"
)
_TABLES = re.compile(
    r"tool/poetry/(group/(?P<group>[^/]+)/|dev-)?dependencies|tool/uv/sources|(dev-)?packages"
    r"|(?P<pixi>(tool/pixi/)?(feature/(?P<extra>[^/]+)/)?(target/(?P<target>[^/]+)/)?(?P<pypi>pypi-)?dependencies)"
)
_MAX_DEPTH = 8
# A project's own runs have these groups installed.
_ALWAYS_INSTALLED = ("dev", "test", "tests")
_TARGETS = {"win": "sys_platform == 'win32'", "osx": "sys_platform == 'darwin'", "linux": "sys_platform == 'linux'"}


def parsed(text: str) -> dict[str, Any]:
    """Returns a TOML document, or an empty one if the text is not TOML."""
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def entries(text: str) -> Iterator[Entry]:
    document, places = parsed(text), Places(text)
    values = dict(_values(document, ()))
    for keys, value in values.items():
        path = "/".join(keys)
        if (match := _LISTS.fullmatch(path)) and isinstance(value, list):
            extra = "" if match["extra"] in _ALWAYS_INSTALLED else match["extra"]
            for line in _strings(value):
                yield from as_extra(extra, from_pip(line, places.value(keys, line)))
        elif match := _TABLES.fullmatch("/".join(keys[:-1])):
            is_optional = values.get((*keys[:-2], "optional")) is True
            target = _TARGETS.get((match["target"] or "").partition("-")[0], "")
            for choice in value if isinstance(value, list) else [value]:
                found = _from_table(keys, choice if isinstance(choice, dict) else {"version": choice}, places)
                found = behind(target, replace(found, is_conda=bool(match["pixi"] and not match["pypi"])))
                yield from as_extra(match["group"] if is_optional else match["extra"], [found])
        elif path == "tool/setuptools/dynamic/dependencies/file":
            yield from map(Include, _strings(value))
        elif path in ("project/requires-python", "requires/python_version", "requires/python_full_version"):
            for versions in _strings(value):
                start, operator = places.value(keys, versions), "=" if keys[0] == "requires" else ""
                yield from_parts("python", operator + versions, start, start + len(versions))


def _values(table: dict[str, Any], keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        yield (*keys, key), value
        if isinstance(value, dict) and len(keys) < _MAX_DEPTH:
            yield from _values(value, (*keys, key))


def _strings(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def _from_table(keys: tuple[str, ...], table: dict[str, Any], places: Places) -> Requirement:
    """Returns the requirement in a line such as `keras = { version = "^2.10", python = "<3.9" }`."""
    said = {key: value for key, value in table.items() if isinstance(value, str)}
    written = next((said[key] for key in ("version", "url", "file", "path") if key in said), "")
    start = places.key(keys)
    end = places.value(keys, written) + len(written) + 1 if written else start + len(keys[-1])
    found = from_archive(written, start, end) or from_parts(keys[-1], said.get("version", ""), start, end)
    markers = [
        said.get("markers") or said.get("marker"),
        python_marker(said.get("python", "")),
        "platform" in said and f"sys_platform == {said['platform']!r}",
        *(f"{key} {said[key]}" for key in ("sys_platform", "platform_system", "python_version") if key in said),
    ]
    found = behind(" and ".join(f"({marker})" for marker in markers if marker), found)
    return replace(found, extra=keys[-1]) if table.get("optional") is True else found
