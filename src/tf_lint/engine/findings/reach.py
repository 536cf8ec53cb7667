"""Which code a suppression comment covers."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property

from tf_lint.core.spans import Span
from tf_lint.source.magics import shell_lines
from tf_lint.source.positions import Locator
from tf_lint.source.source import Kind
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import Tree, walk

# A line of a dependency file that is not a comment, with its continuations.
_ENTRY = re.compile(r"^[ \t]*([^\s#](?:\\\r?\n|[^\r\n])*)", re.MULTILINE)


class Reach:
    def __init__(self, tree: Tree, locator: Locator) -> None:
        self._tree = tree
        self._locator = locator

    def of(self, comment: nodes.Comment) -> Span:
        """Returns the whole lines of the statement or header that it sits in; on a line of its own, of the next one."""
        line = self._locator.line_at(comment.start)
        starts, ends = self._logical_lines
        index = bisect_right(starts, comment.start) - 1
        if index >= 0 and comment.start <= ends[index]:
            return Span(starts[index], ends[index])
        index = bisect_left(starts, comment.end)
        cell = self._locator.cell_at(comment.start)
        has_next = index < len(starts) and (cell is None or starts[index] <= cell.end)
        has_own_line = not self._tree.source.text[line.start : comment.start].strip()
        return Span(line.start, ends[index]) if has_own_line and has_next else line

    @cached_property
    def _logical_lines(self) -> tuple[list[int], list[int]]:
        """Their starts and ends. Statements that share a line, as in `if a: b; c`, are one."""
        starts: list[int] = []
        ends: list[int] = []
        for span in sorted(self._units()):
            start, end = self._locator.line_at(span.start).start, self._locator.line_at(span.end).end
            if ends and start <= ends[-1]:
                ends[-1] = max(end, ends[-1])
            else:
                starts.append(start)
                ends.append(end)
        return starts, ends

    def _units(self) -> Iterator[Span]:
        source = self._tree.source
        if source.kind is Kind.DEPENDENCIES:
            yield from (Span(*line.span(1)) for line in _ENTRY.finditer(source.text))
        for node in walk(self._tree.module, skip=(nodes.Expression,)):
            if isinstance(node, nodes.FunctionDef | nodes.ClassDef) and node.decorators:
                yield Span(node.decorators[0].start, node.header_end)
            elif isinstance(node, nodes.Header):
                yield Span(node.start, node.header_end)
            elif isinstance(node, nodes.Statement):
                yield Span(node.start, node.end)
        yield from (Span(command.start, command.end) for command in shell_lines(source))
