"""Names, aliases, bases and signatures of TensorFlow and Keras, as scripts/generate_api_table.py found them."""

import json
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

from tf_lint.library.spellings import KERAS2_VERSION, ROOTS, VERSIONS, Flavor, is_within, parse_spelling
from tf_lint.trace.binding import Signature
from tf_lint.trace.symbols import Entry

__all__ = [
    "KERAS2_VERSION",
    "ROOTS",
    "TABLE_PATH",
    "VERSIONS",
    "Flavor",
    "canonical",
    "entry_in",
    "flavor_of",
    "is_attribute_anywhere",
    "lookup",
    "members",
    "versions_with",
    "versions_with_attribute",
    "versions_with_parameter",
]

TABLE_PATH = Path(__file__).with_name("api_table.tsv")
_Record = Mapping[str, Any]


def flavor_of(path: str) -> Flavor | None:
    """Returns which Keras `path`, as the user spelled it, asks for."""
    return parse_spelling(path).flavor


@cache
def canonical(path: str) -> str:
    """Returns the one name of the object at `path`. Of an unknown path, only the known beginning is renamed."""
    if path.partition(".")[0] not in ROOTS:
        return path
    name, rest = _descend(parse_spelling(path).path)
    if rest and _record(name)["kind"] == "module":
        return _tf1_name(path, len(rest)) or _private_keras_name(name, rest) or ".".join((name, *rest))
    return ".".join((name, *rest))


@cache
def lookup(name: str, flavor: Enum | None = Flavor.KERAS3) -> Entry | None:
    """Returns the object or `Class.method` with this canonical name; from the other Keras when only that has it."""
    if _record(name).get("kind") == "module":
        return Entry(name, "module")
    versions = (KERAS2_VERSION, *VERSIONS) if flavor is Flavor.KERAS2 else VERSIONS
    return next(filter(None, (entry_in(name, version) for version in versions)), None)


@cache
def members(path: str) -> frozenset[str]:
    """Returns what `from path import *` can give in any version; empty if unknown."""
    spelling = parse_spelling(path)
    found = _record(spelling.path).get("members", {})
    return frozenset(name for name, (mask, *_) in found.items() if spelling.route.versions(mask))


@cache
def versions_with(path: str, *, imported: bool = False) -> frozenset[str]:
    """Returns which of `VERSIONS` have this exact spelling.

    `imported` also counts submodules that only an import statement reaches. The table does not look inside private
    names, implementation modules, functions and constants: what lies there counts as present wherever they are.
    """
    if path.partition(".")[0] not in ROOTS:
        return frozenset()
    if path.startswith("tensorflow.python."):
        return frozenset(VERSIONS)
    spelling = parse_spelling(path)
    versions = frozenset([KERAS2_VERSION] if is_within(path, "tf_keras") else VERSIONS)
    name, *parts = spelling.path.split(".")
    for part in parts:
        record = _record(name)
        if part.startswith("_"):
            break
        if record["kind"] == "class":
            return versions & versions_with_attribute(name, part)
        if "members" not in record:
            break
        if part not in record["members"]:
            return frozenset()
        mask = record["members"][part][0]
        if not imported:
            mask &= ~record.get("import_only", {}).get(part, 0)
        versions &= spelling.route.versions(mask)
        name = _member(name, part)
    return versions


@cache
def versions_with_attribute(name: str, attribute: str) -> frozenset[str]:
    """Returns the versions in which objects of the class with this canonical name have a public attribute."""
    return frozenset(v for v in VERSIONS if (entry := entry_in(name, v)) and attribute in entry.attributes)


@cache
def is_attribute_anywhere(attribute: str) -> bool:
    """Whether the instances of any class have it in any version."""
    return any(
        versions_with_attribute(name, attribute)
        for name, line in lines_of(TABLE_PATH).items()
        if f'"{attribute}"' in line
    )


@cache
def versions_with_parameter(name: str, parameter: str) -> frozenset[str]:
    """Returns the versions in which the function, class or `Class.method` with this canonical name has a parameter.

    A constructor's `**kwargs` lead on to its bases. A keyword that is only picked out of `**kwargs` is not declared.
    """
    return frozenset(
        version
        for version in VERSIONS
        if any(parameter in (*found.positional, *found.keyword_only) for found in _signatures(name, version))
    )


@cache
def lines_of(path: Path) -> Mapping[str, str]:
    """Returns the JSON text that a generated table has for each name."""
    return dict(line.split("\t") for line in path.read_text(encoding="ascii").splitlines())


@cache
def _record(name: str) -> _Record:
    record: _Record = json.loads(lines_of(TABLE_PATH).get(name, "{}"))
    return record


def _member(module: str, member: str) -> str:
    _, *renamed = _record(module)["members"][member]
    return str(renamed[0]) if renamed else f"{module}.{member}"


def _descend(path: str) -> tuple[str, list[str]]:
    """Returns the canonical name of the longest known beginning of `path`, and the parts after it."""
    name, *rest = path.split(".")
    while rest and rest[0] in _record(name).get("members", ()):
        name = _member(name, rest.pop(0))
    return name, rest


def _tf1_name(path: str, unknown_parts: int) -> str | None:
    """Returns the name that TensorFlow 1 gave `path`, if that explains more of it."""
    if not path.startswith("tensorflow.") or path.startswith(("tensorflow.compat.", "tensorflow.python.")):
        return None
    name, rest = _descend(parse_spelling(path.replace("tensorflow", "tensorflow.compat.v1", 1)).path)
    return ".".join((name, *rest)) if len(rest) < unknown_parts else None


def _private_keras_name(module: str, rest: list[str]) -> str | None:
    """Returns the public name of what is imported from the file that defines it, such as `keras.layers.core.Dense`."""
    if not is_within(module, "keras"):
        return None
    if module == "keras.src":
        module, rest = _descend(".".join(("keras", *rest)))
        if not rest or _record(module)["kind"] != "module":
            return ".".join((module, *rest))
    elif not rest[0].islower():
        return None
    for index, part in enumerate(rest):
        if module != "keras" and part in _record(module).get("members", ()):
            name = _member(module, part)
        else:
            # The classes behind `keras.ops` share their names with layers, and are private.
            name = "" if is_within(module, "keras.ops") else _record("#keras-classes").get(part, "")
        # `keras.layers.merge.add` is a function; `add` in `keras.src.layers.merging.add.Add` is a file.
        if name and (part[0].isupper() or index == len(rest) - 1):
            return ".".join((name, *rest[index + 1 :]))
    return None


@cache
def _variant(name: str, version: str) -> _Record | None:
    return next((found for versions, found in _record(name).get("variants", ()) if version in versions), None)


def _lineage(name: str, version: str) -> list[_Record]:
    ancestors = (_variant(name, version) or {}).get("ancestors", ())
    return [found for ancestor in ancestors if (found := _variant(ancestor, version))]


@cache
def entry_in(name: str, version: str) -> Entry | None:
    """Returns the object or `Class.method` with this canonical name in one of `VERSIONS`."""
    if (variant := _variant(name, version)) is not None:
        attributes = (a for base in _lineage(name, version) for a in (*base["methods"], *base["attributes"]))
        return Entry(
            name,
            _record(name)["kind"],
            tuple(variant.get("ancestors", ())),
            signature_from(variant.get("signature")),
            frozenset(attributes),
        )
    owner, _, method = name.rpartition(".")
    for base in _lineage(owner, version):
        if method in base["methods"]:
            return Entry(name, "function", signature=signature_from(base["methods"][method]))
    return None


def _signatures(name: str, version: str) -> Iterator[Signature]:
    """Yields the signatures that a keyword passed to `name` can reach."""
    entry = entry_in(name, version)
    for reached in (entry.ancestors or (name,)) if entry else ():
        if (found := entry_in(reached, version)) and found.signature:
            yield found.signature
            if not found.signature.has_kwargs:
                return


def signature_from(fields: _Record | None) -> Signature | None:
    return None if fields is None else Signature(**_frozen(fields))


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
