"""The stored form of a baseline: JSON, sorted, with one entry a line so that git can merge it."""

import json
import os
from collections import Counter
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple

from tf_lint.config.errors import cannot_write
from tf_lint.core.anchor import Anchor
from tf_lint.core.bilingual import both
from tf_lint.core.findings import Finding
from tf_lint.engine.request import RunError

VERSION = 2


class Entry(NamedTuple):
    """A recorded finding. One from a file of version 1 has no anchor."""

    code: str
    fingerprint: str
    anchor: Anchor | None = None

    @classmethod
    def of(cls, finding: Finding) -> "Entry":
        return cls(finding.code, finding.fingerprint, finding.anchor)


Tally = Counter[Entry]
"""How many of one file's findings each entry stands for."""
Entries = dict[str, Tally]
"""By path from the baseline's folder, with forward slashes."""

_FIELDS = {"path": str, "code": str, "fingerprint": str, "count": int}
_ANCHOR_FIELDS = {field.name: field.type for field in fields(Anchor) if field.compare}


class BaselineError(RunError):
    """A baseline cannot be read or written."""


def read_baseline(path: Path) -> Entries:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BaselineError(f"{path}: {error.strerror}") from error
    if b"\n<<<<<<< " in b"\n" + data:
        english = f"{path} has a merge conflict; keep both sides' lines, then run `tf-lint baseline --prune`"
        raise BaselineError(both(english, f"{path} 存在合并冲突；请保留双方的行，再运行 `tf-lint baseline --prune`"))
    try:
        return _entries(json.loads(data), path)
    except (ValueError, RecursionError) as error:
        remedy = "restore it from version control, or delete it and run `tf-lint baseline`"
        chinese = f"{path} 已损坏（{error}）；请从版本控制中恢复，或删除后运行 `tf-lint baseline`"
        raise BaselineError(both(f"{path} is damaged ({error}); {remedy}", chinese)) from error


def _entries(document: object, path: Path) -> Entries:
    if not isinstance(document, dict) or type(version := document.get("version")) is not int or version < 1:
        raise ValueError("it has no version")
    if version > VERSION:
        english = f"{path} has version {version}, and this tf-lint reads {VERSION}; upgrade tf-lint"
        raise BaselineError(
            both(english, f"{path} 的版本是 {version}，而当前的 tf-lint 只能读取 {VERSION}；请升级 tf-lint")
        )
    if not isinstance(document.get("findings"), list):
        raise ValueError("it has no list of findings")
    entries: Entries = {}
    first: dict[tuple[object, ...], Entry] = {}
    for number, entry in enumerate(document["findings"], 1):
        if not isinstance(entry, dict) or any(type(entry.get(key)) is not kind for key, kind in _FIELDS.items()):
            raise ValueError(f"entry {number} needs a path, a code, a fingerprint and a count")
        anchor = _anchor(entry, number) if "anchor" in entry else None
        # A merge can leave an entry in twice, in two states even, which must not hide a second copy.
        tally = entries.setdefault(entry["path"], Counter())
        place = entry["path"], entry["code"], entry["fingerprint"], anchor and (anchor.mark, anchor.nth)
        key = first.setdefault(place, Entry(entry["code"], entry["fingerprint"], anchor))
        tally[key] = max(tally[key], entry["count"])
    return entries


def _anchor(entry: dict[str, object], number: int) -> Anchor:
    stored = entry["anchor"]
    if not isinstance(stored, dict) or {key: type(value) for key, value in stored.items()} != _ANCHOR_FIELDS:
        raise ValueError(f"the anchor of entry {number} needs {', '.join(_ANCHOR_FIELDS)}")
    return Anchor(**stored, borrowed=str(entry.get("borrowed", "")))


def _line(name: str, entry: Entry, count: int) -> str:
    stored: dict[str, object] = dict(zip(_FIELDS, (name, entry.code, entry.fingerprint, count), strict=True))
    if entry.anchor:
        stored["anchor"] = {key: getattr(entry.anchor, key) for key in _ANCHOR_FIELDS}
        # An anchor has exactly its fields, so one that only some entries have stands beside it.
        if entry.anchor.borrowed:
            stored["borrowed"] = entry.anchor.borrowed
    return "\n    " + json.dumps(stored, ensure_ascii=False)


def write_baseline(path: Path, entries: Entries) -> None:
    lines = [
        line
        for name, tally in sorted(entries.items())
        for line in sorted(_line(name, entry, count) for entry, count in tally.items() if count > 0)
    ]
    text = f'{{\n  "version": {VERSION},\n  "findings": [{",".join(lines)}\n  ]\n}}\n'
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        # A file name that is not UTF-8 holds lone surrogates, and their backslash form is JSON's own.
        with draft.open("xb") as file:
            file.write(text.encode("utf-8", "backslashreplace"))
        draft.replace(target)
    except OSError as error:
        raise BaselineError(cannot_write(path, error)) from error
    finally:
        draft.unlink(missing_ok=True)
