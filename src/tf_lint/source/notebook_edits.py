"""Splices edits into a notebook's JSON. Writing the JSON again would respell its numbers, escapes and layout."""

import json
import re
from collections.abc import Iterator, Sequence

from tf_lint.core.edits import Edit
from tf_lint.source.source import Cell, Source

_GAP = re.compile(r"[\s,:\ufeff]*")
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")
_ESCAPED_NON_ASCII = re.compile(r"\\u(?!00[0-7])")
_DECODER = json.JSONDecoder()


def splice(content: bytes, source: Source, edits: Sequence[Edit]) -> bytes:
    """Applies sorted edits, each of which lies within one cell of `source`."""
    document = content.decode()
    escapes = document.removeprefix("\ufeff").isascii() and bool(_ESCAPED_NON_ASCII.search(document))
    starts = [start for start, _ in _members(document, _field(document, _skip(document, 0), "cells")[0])]
    pieces: list[str] = []
    copied = 0
    for cell in source.cells:
        if inside := edits_in(cell, edits):
            start, end = _field(document, starts[cell.number - 1], "source")
            pieces += document[copied:start], _edit_value(document[start:end], inside, escapes)
            copied = end
    return ("".join(pieces) + document[copied:]).encode()


def edits_in(cell: Cell, edits: Sequence[Edit]) -> list[Edit]:
    """Returns the edits that start in a cell, with offsets from its start."""
    inside = (edit for edit in edits if cell.start <= edit.start <= cell.end)
    return [Edit(edit.start - cell.start, edit.end - cell.start, edit.text) for edit in inside]


def _edit_value(value: str, edits: Sequence[Edit], escapes: bool) -> str:
    """`value` is the JSON of a string, or of a list of lines."""
    strings = list(_STRING.finditer(value))
    characters = [spelling for string in strings for spelling in _CHARACTER.findall(string[1])]
    for edit in reversed(edits):
        characters[edit.start : edit.end] = [json.dumps(new, ensure_ascii=escapes)[1:-1] for new in edit.text]
    if value.startswith('"'):
        return f'"{"".join(characters)}"'
    opening, closing = (value[: strings[0].start()], value[strings[-1].end() :]) if strings else ("[", "]")
    separator = value[strings[0].end() : strings[1].start()] if len(strings) > 1 else f",{opening[1:]}"
    # JSON holds no raw line end, so one can mark where the list's items part.
    lines = "".join(f"{spelling}\n" if spelling == r"\n" else spelling for spelling in characters).split("\n")
    items = [f'"{line}"' for line in lines if line]
    return opening + separator.join(items) + closing if items else "[]"


def _field(document: str, start: int, name: str) -> tuple[int, int]:
    """Returns where a value lies in the object at `start`. As in `json.loads`, the last of repeated keys wins."""
    members = _members(document, start)
    return {json.loads(document[slice(*key)]): value for key, value in zip(members, members, strict=True)}[name]


def _members(document: str, start: int) -> Iterator[tuple[int, int]]:
    """Yields the items of the array at `start`; or an object's keys and values, by turns."""
    offset = _skip(document, start + 1)
    while document[offset] not in "]}":
        _, end = _DECODER.raw_decode(document, offset)
        yield offset, end
        offset = _skip(document, end)


def _skip(document: str, offset: int) -> int:
    gap = _GAP.match(document, offset)
    return gap.end() if gap else offset
