"""Lines of source with a span underlined."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tf_lint.core.findings import Location
from tf_lint.report.text import printable, width_of
from tf_lint.source.positions import LINE_END
from tf_lint.source.source import Source

_MAX_SPAN_LINES = 4
_CUT = "..."


@dataclass(frozen=True, slots=True)
class Line:
    """A printable line, split around the span. Context has nothing marked."""

    row: int
    before: str
    marked: str = ""
    after: str = ""


class Excerpts:
    def __init__(self, source_of: Callable[[Path], Source | None]) -> None:
        self._source_of = lru_cache(maxsize=16)(source_of)
        self._lines = lru_cache(maxsize=16)(self._read)

    def of(self, location: Location, width: int, context: int = 0) -> list[Line]:
        """Returns the span's lines after `context` others, each within `width`. A long span loses its middle."""
        lines = self._lines(location.path, location.cell)
        start, end = location.start, location.end
        if start.row > len(lines):
            return []
        last = min(len(lines), end.row - 1 if end.column == 1 and end.row > start.row else end.row)
        rows = list(range(start.row, last + 1))
        if len(rows) > _MAX_SPAN_LINES:
            rows = [*rows[: _MAX_SPAN_LINES - 2], last]

        above = range(max(1, start.row - context), start.row)
        shown = [
            Line(row, _head(_shown(lines[row - 1][: width * 2]), width)) for row in above if lines[row - 1].strip()
        ]
        for row in rows:
            text = lines[row - 1]
            left = start.column - 1 if row == start.row else len(text) - len(text.lstrip())
            right = end.column - 1 if row == end.row else len(text.rstrip())
            if row == start.row and right <= left:
                # An empty span still points somewhere.
                text, right = text.ljust(left + 1), left + 1
            shown.append(Line(row, *_fit(text, left, right, width)))
        return shown

    def _read(self, path: Path, cell: int | None) -> list[str]:
        source = self._source_of(path)
        if source is None:
            return []
        if cell is None:
            return LINE_END.split(source.text) if source.text and not source.cells else []
        texts = (source.text[found.start : found.end] for found in source.cells if found.number == cell)
        return [line for text in texts for line in LINE_END.split(text)]


def _shown(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _fit(text: str, left: int, right: int, width: int) -> Iterator[str]:
    """Returns what is before, in and after the span, trimmed so that the span's start is always in view."""
    reach = width * 2
    before = _shown(text[max(0, left - reach) : left])
    marked = _shown(text[left : min(right, left + reach)])
    after = _shown(text[right : right + reach])
    before = _head(before[::-1], max(width // 2, width - width_of(marked) - min(width_of(after), width // 4)))[::-1]
    room = width - width_of(before)
    if width_of(marked + after) > room and width_of(marked) > room - len(_CUT):
        return iter((before, _head(marked + after, room), ""))
    return iter((before, marked, _head(after, room - width_of(marked))))


def _head(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    text = text[: width - len(_CUT)]
    while text and width_of(text) > width - len(_CUT):
        text = text[:-1]
    return text + _CUT
