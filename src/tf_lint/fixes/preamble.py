"""The top of a file, where new imports and definitions go."""

import re
import sys

from tf_lint.core.edits import Edit
from tf_lint.fixes.code import Code, written
from tf_lint.fixes.lines import Lines
from tf_lint.syntax import nodes
from tf_lint.syntax.nodes import Statement
from tf_lint.syntax.scopes import bound_name
from tf_lint.syntax.tree import walk

ImportStatement = nodes.Import | nodes.ImportFrom
_STANDARD, _OTHER, _RELATIVE = range(3)
_PROGRAM = (nodes.FunctionDef, nodes.ClassDef, nodes.For, nodes.While)


class Preamble:
    """The leading imports, with what is set up between them, such as `os.environ` before TensorFlow loads.

    Nothing here depends on who asks, so fixes that need the same line get the same edit.
    """

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._body = lines.tree.module.body
        self._runs = self._import_runs()
        self._prologue = [each for each in self._body if is_prologue(each, self._body)]
        self._first = next((each for each in self._body if self._is_code(each)), None)
        self._anchor: Statement | None = self._runs[-1][-1] if self._runs else None
        if self._anchor is None and self._prologue and not lines.tree.source.cells:
            self._anchor = self._prologue[-1]
        self.end = self._end()
        """Where new definitions go, or None when there is no room for them."""

    def import_edit(self, statement: str, module: str) -> Edit | None:
        if self.end is None:
            return None
        lines, newline = self._lines, self._lines.newline(self.end)
        if not self._runs:
            return self._paragraph(self.end, statement)
        key = (_section(module), statement.startswith("from"), module.lower())
        run = self._runs[0 if key[0] == _STANDARD else -1]
        index = max((number + 1 for number, each in enumerate(run) if _order(each) <= key), default=0)
        joins_above = index > 0 and _order(run[index - 1])[0] == key[0]
        joins_below = index < len(run) and _order(run[index])[0] == key[0]
        if index > 0 and (joins_above or not joins_below):
            if (end := lines.end(run[index - 1].end)) != self.end:
                return Edit(end, end, newline * (1 if joins_above else 2) + statement)
            index, joins_below = index - 1, True
        start = lines.start(run[index].start)
        return Edit(start, start, statement + newline * (1 if joins_below else 2))

    def definition_edits(self, assignment: Code, used_at: int) -> frozenset[Edit] | None:
        """Returns the edits that put an assignment after the imports and leading constants, with its own imports."""
        end = self.end
        if end is None or assignment.text is None or assignment.valid_from > end:
            return None
        newline = self._lines.newline(end)
        text = written(self._lines, assignment, end, margin="").text or ""
        if last := self._last_constant(end, used_at):
            below, line_end = self._lines.next_start(last.end), self._lines.end(last.end)
            edit = Edit(line_end, line_end, newline + text) if below is None else Edit(below, below, text + newline)
            return assignment.edits | {edit}
        if not self._runs:  # Imports would land at the same offset, so they travel in the same edit.
            imports = [edit.text.strip() for edit in sorted(assignment.edits)]
            return frozenset({self._paragraph(end, (2 * newline).join([*imports, text]))})
        if self._lines.start(end) != end:
            return assignment.edits | {Edit(end, end, newline), Edit(end, end, newline + text)}
        edits = assignment.edits | {Edit(end, end, text + newline)}
        # All definitions share one blank line: as the smallest text, it lands above them.
        return edits | {Edit(end, end, newline)} if self._lines.content(end - 1).strip() else edits

    def _last_constant(self, start: int, used_at: int) -> Statement | None:
        """Returns the last of the constants that open the code at `start`, in the same cell."""
        last, limit = None, min(used_at, self._lines.region(start).end)
        for statement in (each for each in self._body if each.start >= start):
            if statement.end > limit or not (_is_constant(statement) and self._lines.owns_lines(statement)):
                break
            last = statement
        return last

    def _paragraph(self, offset: int, text: str) -> Edit:
        newline = self._lines.newline(offset)
        if self._anchor is not None:
            return Edit(offset, offset, newline + text + newline)
        return Edit(
            offset, offset, text + newline * (3 if isinstance(self._first, (nodes.FunctionDef, nodes.ClassDef)) else 2)
        )

    def _end(self) -> int | None:
        lines, anchor = self._lines, self._anchor
        if anchor is None:
            start = lines.statement_start(self._first) if self._first else None
            return lines.above_comments(start) if start is not None and lines.begins_line(start) else None
        if not lines.ends_line(anchor.end):
            return None
        below = lines.next_start(anchor.end)
        if below is None:
            return lines.end(anchor.end) if self._runs else None
        constants = re.compile(r"\s*[\r\n](?=[A-Z][A-Z\d_]* =)").match(lines.text, below, lines.region(below).end)
        return constants.end() if constants and self._runs else below

    def _is_code(self, statement: Statement) -> bool:
        is_masked = self._lines.is_masked(self._lines.start(statement.start), self._lines.end(statement.start))
        return not (is_masked or isinstance(statement, nodes.Unparsed) or statement in self._prologue)

    def _import_runs(self) -> list[list[ImportStatement]]:
        """Groups of imports that follow each other, up to the first statement that uses a library."""
        runs: list[list[ImportStatement]] = [[]]
        libraries: set[str] = set()
        for statement in self._body:
            inside = list(walk(statement))
            if any(_is_program(node, libraries) for node in inside):
                break
            for node in inside:
                if isinstance(node, ImportStatement) and _order(node)[0] != _STANDARD:
                    libraries.update(bound_name(alias) for alias in node.aliases)
            if not isinstance(statement, ImportStatement):
                runs.append([])
            elif is_prologue(statement, self._body):
                runs = [[]]
            elif self._lines.owns_lines(statement) and not self._lines.indent(statement.start):
                runs[-1].append(statement)
        return [run for run in runs if run]


def is_prologue(statement: Statement, body: list[Statement]) -> bool:
    """Whether it is a docstring or a `__future__` import, which nothing may precede."""
    if isinstance(statement, nodes.ImportFrom):
        return statement.module == "__future__"
    if statement is not body[0] or not isinstance(statement, nodes.ExpressionStatement):
        return False
    return isinstance(statement.value, nodes.Constant) and isinstance(statement.value.value, str)


def is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def _is_constant(statement: Statement) -> bool:
    return isinstance(statement, nodes.Assign) and all(
        isinstance(target, nodes.Name) and target.id.isupper() for target in statement.targets
    )


def _is_program(node: nodes.Node, libraries: set[str]) -> bool:
    if isinstance(node, nodes.Call) and isinstance(node.function, nodes.Name) and "*" in libraries:
        return True
    return isinstance(node, _PROGRAM) or (isinstance(node, nodes.Name) and node.id in libraries)


def _section(module: str) -> int:
    return _STANDARD if is_standard(module) else _OTHER


def _order(statement: ImportStatement) -> tuple[int, bool, str]:
    if isinstance(statement, nodes.Import):
        return _section(statement.aliases[0].name), False, statement.aliases[0].name.lower()
    return _RELATIVE if statement.level else _section(statement.module), True, statement.module.lower()
