"""Rows and columns as tf-lint counts them, and as the editor does."""

from dataclasses import dataclass
from functools import cached_property

from lsprotocol import types

from tf_lint.core.findings import Position
from tf_lint.source.positions import split_lines

_BOM = "\ufeff"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True, eq=False)
class Text:
    """A file's or a cell's."""

    uri: str
    written: str
    encoding: str
    version: int | None = None

    @property
    def content(self) -> str:
        """What is linted. Some editors leave a byte order mark in the buffer, and count it as a column."""
        return self.written.removeprefix(_BOM)

    @cached_property
    def _lines(self) -> list[str]:
        lines = split_lines(self.written)
        return lines if lines and not lines[-1].endswith(("\r", "\n")) else [*lines, ""]

    def line(self, row: int) -> str:
        """Returns a line without its end."""
        return self._lines[row - 1].rstrip("\r\n")[self._skipped(row - 1) :]

    def range(self, start: Position, end: Position) -> types.Range:
        return types.Range(self.outgoing(start), self.outgoing(end))

    def outgoing(self, position: Position) -> types.Position:
        index = min(position.row, len(self._lines)) - 1
        return types.Position(index, self._units(self._lines[index][: position.column - 1 + self._skipped(index)]))

    def incoming(self, position: types.Position) -> Position:
        index, column = self._place(position)
        return Position(index + 1, max(column - self._skipped(index), 0) + 1)

    def changed(self, change: types.TextDocumentContentChangeEvent, version: int) -> "Text":
        written = change.text
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = self._offset(change.range.start), self._offset(change.range.end)
            written = self.written[:start] + change.text + self.written[end:]
        return Text(self.uri, written, self.encoding, version)

    def _offset(self, position: types.Position) -> int:
        index, column = self._place(position)
        return sum(map(len, self._lines[:index])) + column

    def _place(self, position: types.Position) -> tuple[int, int]:
        """A position past the end of its line, or of the text, means that end."""
        if position.line >= len(self._lines):
            return len(self._lines) - 1, len(self._lines[-1])
        line = self._lines[position.line].rstrip("\r\n")
        units = 0
        for column, character in enumerate(line):
            if units >= position.character:
                return position.line, column
            units += self._units(character)
        return position.line, len(line)

    def _units(self, text: str) -> int:
        codec, size = _CODECS[self.encoding]
        return len(text.encode(codec, "surrogatepass")) // size

    def _skipped(self, index: int) -> int:
        return int(index == 0 and self.written.startswith(_BOM))
