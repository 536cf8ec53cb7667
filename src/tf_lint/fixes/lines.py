"""The lines of a source: where they end, how they are indented, and which of them a statement has to itself."""

import re
from bisect import bisect_right
from functools import cached_property

from tf_lint.core.spans import Span, Spanned
from tf_lint.source.positions import LINE_END, line_starts
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import Tree

_INDENT = re.compile(r"[ \t]*")
_NOTHING_MORE = re.compile(r"[ \t\f]*(;[ \t\f]*)?(#.*)?")
_GAP = re.compile(r"(?:[\s\\]|#[^\r\n]*)*")


class Lines:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.text = tree.source.text

    @cached_property
    def _starts(self) -> list[int]:
        return line_starts(self.text)

    @cached_property
    def _comments_by_end(self) -> dict[int, nodes.Comment]:
        return {comment.end: comment for comment in self.tree.module.comments}

    @cached_property
    def indent_unit(self) -> str:
        for block in self.tree.module.body:
            body = getattr(block, "body", None)
            if body and self.begins_line(start := self.statement_start(body[0])):
                return self.indent(start).removeprefix(self.indent(block.start)) or "    "
        return "    "

    def region(self, offset: int) -> Spanned:
        """Returns the notebook cell around an offset, or the whole file."""
        cells = self.tree.source.cells
        if not cells:
            return Span(0, len(self.text))
        return cells[max(bisect_right(cells, offset, key=lambda cell: cell.start) - 1, 0)]

    def newline(self, offset: int) -> str:
        region = self.region(offset)
        found = LINE_END.search(self.text, offset, region.end) or LINE_END.search(self.text, region.start, region.end)
        return found[0] if found else "\n"

    def start(self, offset: int) -> int:
        return self._starts[bisect_right(self._starts, offset) - 1]

    def end(self, offset: int) -> int:
        """Returns where the line's content ends."""
        found = LINE_END.search(self.text, offset)
        return found.start() if found else len(self.text)

    def next_start(self, offset: int) -> int | None:
        found = LINE_END.search(self.text, offset, self.region(offset).end)
        return found.end() if found else None

    def previous_start(self, offset: int) -> int | None:
        start = self.start(offset)
        return self.start(start - 1) if start > self.region(offset).start else None

    def content(self, offset: int) -> str:
        start = self.start(offset)
        return self.text[start : self.end(start)]

    def indent(self, offset: int) -> str:
        found = _INDENT.match(self.text, self.start(offset))
        return found[0] if found else ""

    def comment(self, offset: int) -> nodes.Comment | None:
        """Returns the comment that ends the line."""
        return self._comments_by_end.get(self.end(offset))

    def next_token(self, offset: int) -> int:
        found = _GAP.match(self.text, offset)
        return found.end() if found else offset

    def begins_line(self, offset: int) -> bool:
        if self.text[self.start(offset) : offset].strip():
            return False
        above = self.previous_start(offset)
        return above is None or not self.content(above).endswith("\\") or self.comment(above) is not None

    def ends_line(self, offset: int) -> bool:
        """Whether nothing follows on its line but a closing semicolon or a comment."""
        return _NOTHING_MORE.fullmatch(self.text, offset, self.end(offset)) is not None

    def is_masked(self, start: int, end: int) -> bool:
        return self.tree.source.code[start:end] != self.text[start:end]

    def statement_start(self, statement: nodes.Statement) -> int:
        """Returns where a statement starts, counting its decorators."""
        if not isinstance(statement, (nodes.FunctionDef, nodes.ClassDef)) or not statement.decorators:
            return statement.start
        start = self.text.rindex("@", 0, statement.decorators[0].start)
        while (comment := self.comment(start)) and comment.start < start:
            start = self.text.rindex("@", 0, comment.start)
        return start

    def owns_lines(self, statement: nodes.Statement) -> bool:
        """Whether it shares no line with another statement, a block's header or a magic."""
        start = self.statement_start(statement)
        if isinstance(statement, nodes.Unparsed) or self.is_masked(self.start(start), self.end(start)):
            return False
        return self.begins_line(start) and self.ends_line(statement.end)

    def above_comments(self, offset: int) -> int:
        """Returns the start of the comments that sit right above a line, unless they head the file or the cell."""
        top = self.start(offset)
        while (above := self.previous_start(top)) is not None:
            comment = self.comment(above)
            if comment is None or self.text[above : comment.start] != self.indent(offset):
                return top
            if comment.text.startswith("#!") or re.search(r"coding[:=]", comment.text):
                return top
            top = above
        return self.start(offset)
