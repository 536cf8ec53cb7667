"""`if`, `match` and `try`."""

from collections.abc import Callable
from functools import partial

from tf_lint.syntax import nodes
from tf_lint.syntax.scopes import bound_by
from tf_lint.syntax.tree import walk
from tf_lint.trace.interpreter import folding, names
from tf_lint.trace.interpreter.machine import Machine, executes
from tf_lint.trace.interpreter.state import snapshot
from tf_lint.trace.places import Branch, Place
from tf_lint.trace.values import Unknown, Value

Path = Callable[[], object]


def branch(machine: Machine, test: nodes.Expression, value: Value, if_true: Path, if_false: Path) -> bool | None:
    """Runs both paths, or first the one that constants choose. Returns that choice."""
    origin, taken, tested = machine.place, folding.truth(value), snapshot(value)
    if taken is None:
        machine.fork((Branch(origin, test, tested, True), if_true), (Branch(origin, test, tested, False), if_false))
        return None
    machine.decisions += 1
    machine.defaults.note_test(value)
    chosen, other = (if_true, if_false) if taken else (if_false, if_true)
    machine.place = Branch(origin, test, tested, taken, is_taken=True)
    mark = len(machine.state.trail)
    chosen()
    machine.place = origin
    if machine.visits_unreachable:
        # The other path must start from the state before the chosen one.
        changes = machine.state.changes(mark)
        machine.state.undo(mark)
        machine.visit_unreachable(Branch(origin, test, tested, not taken, is_taken=False), other)
        machine.state.merge([changes])
    return taken


@executes(nodes.If)
def _if(machine: Machine, node: nodes.If) -> None:
    origin, value = machine.place, machine.evaluate(node.test)
    survivors: list[bool] = []

    def run(block: list[nodes.Statement], outcome: bool) -> None:
        machine.execute(block)
        if machine.is_live:
            survivors.append(outcome)

    exits = len(machine.active.exits)
    taken = branch(machine, node.test, value, partial(run, node.body, True), partial(run, node.orelse, False))
    if taken is None and len(survivors) == 1 and len(machine.active.exits) > exits:
        machine.place = Branch(origin, node.test, snapshot(value), survivors[0])
    elif taken is not None and (node.orelse or not taken):
        machine.active.is_partial = True


@executes(nodes.Match)
def _match(machine: Machine, node: nodes.Match) -> None:
    machine.evaluate(node.subject)

    def run(case: nodes.Case) -> None:
        for name in case.captures:
            names.bind(machine, name, Unknown())
        if case.guard:
            machine.evaluate(case.guard)
        machine.execute(case.body)

    paths: list[tuple[Place, Path]] = [(Branch(machine.place), partial(run, case)) for case in node.cases]
    if not any(case.is_wildcard and case.guard is None for case in node.cases):
        paths.append((machine.place, lambda: None))
    machine.fork(*paths)


@executes(nodes.Try)
def _try(machine: Machine, node: nodes.Try) -> None:
    """A handler starts from the state before the body, but for the variables that the body assigns."""
    scope, assigned = machine.active.scope, _assigned_in(node)

    def handle(handler: nodes.Handler) -> None:
        if handler.exception:
            machine.evaluate(handler.exception)
        if handler.name:
            names.bind(machine, handler.name, Unknown())
        with names.blurring(machine, scope, assigned):
            machine.execute(handler.body)

    origin = machine.place
    handlers = [(Branch(origin), partial(handle, handler)) for handler in node.handlers]
    machine.fork((origin, partial(machine.execute, node.body + node.orelse)), *handlers)
    was_live, machine.is_live = machine.is_live, True
    with names.blurring(machine, scope, () if was_live else assigned):
        machine.execute(node.finalbody)
    machine.is_live &= was_live


def _assigned_in(node: nodes.Try) -> list[str]:
    statements = walk(*node.body, skip=(nodes.ClassDef, nodes.Expression, nodes.FunctionDef))
    return [
        each.name for inner in statements if type(inner) is nodes.Assign for each in bound_by(inner) if not each.owner
    ]
