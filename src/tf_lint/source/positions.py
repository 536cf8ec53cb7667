"""Offsets in a source's text, and the rows and columns that users see."""

import re
from bisect import bisect_right
from functools import cached_property

from tf_lint.core.findings import Location, Position
from tf_lint.core.spans import Span, Spanned
from tf_lint.source.source import Cell, Source

LINE_END = re.compile(r"\r\n|\r|\n")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def split_lines(text: str) -> list[str]:
    """Returns the lines with their ends. Like Python, it does not break at a form feed or U+2028."""
    return _LINE.findall(text)


def line_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in LINE_END.finditer(text))]


def position_after(text: str) -> Position:
    rows = LINE_END.split(text)
    return Position(len(rows), len(rows[-1]) + 1)


class Locator:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._cell_starts = [cell.start for cell in source.cells]

    @cached_property
    def _row_starts(self) -> list[int]:
        return line_starts(self.source.text)

    def cell_at(self, offset: int) -> Cell | None:
        return self.source.cells[bisect_right(self._cell_starts, offset) - 1] if self.source.cells else None

    def line_at(self, offset: int) -> Span:
        """Returns the line around an offset, without its end."""
        start = self._row_starts[self._row_index(offset)]
        end = LINE_END.search(self.source.text, start)
        return Span(start, end.start() if end else len(self.source.text))

    def location(self, spanned: Spanned) -> Location:
        """A span that runs past its cell is cut short."""
        cell = self.cell_at(spanned.start)
        first_row = self._row_index(cell.start) if cell else 0
        limit = cell.end if cell else len(self.source.text)
        start, end = (self._position(min(offset, limit), first_row) for offset in (spanned.start, spanned.end))
        return Location(self.source.path, cell.number if cell else None, start, end)

    def span(self, location: Location) -> Span:
        cell_start = next((cell.start for cell in self.source.cells if cell.number == location.cell), 0)
        first_row = self._row_index(cell_start)
        start, end = (self._row_starts[first_row + at.row - 1] + at.column - 1 for at in (location.start, location.end))
        return Span(start, end)

    def _row_index(self, offset: int) -> int:
        return bisect_right(self._row_starts, offset) - 1

    def _position(self, offset: int, first_row: int) -> Position:
        index = self._row_index(offset)
        return Position(index - first_row + 1, offset - self._row_starts[index] + 1)
