"""The variables that a notebook's commands and broken cells may change behind the interpreter's back."""

import re

from tf_lint.syntax import nodes
from tf_lint.syntax.scopes import bound_by
from tf_lint.syntax.tree import Tree, walk
from tf_lint.trace.interpreter.machine import Machine
from tf_lint.trace.joins import can_vary
from tf_lint.trace.memo import remembered

_ASSIGNED = re.compile(r"\b(\w+)\s*[=,]")
_LOADING = re.compile(r"%?run[ \t]|%store[ \t]+-r")
_TIMING = re.compile(r"%%timeit\b.*|%timeit\b[^\r\n]*", re.DOTALL)


def rebound_by(statement: nodes.Statement, machine: Machine) -> list[str]:
    """Returns the variables whose values are in doubt after a top-level statement."""
    tree, variables = machine.place.frame.tree, machine.active.scope.cells
    if isinstance(statement, nodes.Unparsed):
        cells = (each for each in tree.source.cells if each.start <= statement.start <= each.end)
        return sorted({name for each in cells for name in _ASSIGNED.findall(tree.text(each))})
    if _LOADING.match(tree.source.text, statement.start) and tree.source.code.startswith("__", statement.start):
        return [name for name, value in variables.items() if can_vary(value) and not name.startswith("__")]
    # What is timed runs in a function of its own, so the notebook never sees what it assigns.
    if any(statement.start in span for span in _timed_spans(tree)):
        return [each.name for node in walk(statement) for each in bound_by(node) if not each.owner]
    return []


@remembered
def _timed_spans(tree: Tree) -> list[range]:
    found = (each for cell in tree.source.cells for each in _TIMING.finditer(tree.source.text, cell.start, cell.end))
    return [range(*each.span()) for each in found]
