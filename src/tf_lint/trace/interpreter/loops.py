"""Loops and comprehensions.

One pass, with the variables that the loop changes made uncertain, stands for all passes. A short loop that builds
something different on each pass, such as a stack of layers, is then run again pass by pass.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from tf_lint.syntax import nodes
from tf_lint.syntax.scopes import target_names
from tf_lint.trace.definitions import Scope
from tf_lint.trace.events import LoopEntered
from tf_lint.trace.interpreter import containers, iteration, names
from tf_lint.trace.interpreter.branches import branch
from tf_lint.trace.interpreter.machine import Checkpoint, Machine, evaluates, executes
from tf_lint.trace.interpreter.state import CONTENT, Cells, Changes, content, snapshot
from tf_lint.trace.interpreter.statements import assign
from tf_lint.trace.joins import can_vary, join
from tf_lint.trace.places import Branch, Loop
from tf_lint.trace.values import (
    Carried,
    Const,
    Container,
    Mapping,
    Sequence,
    Unknown,
    Value,
)

Pass = Callable[[Value], object]

_MAX_UNROLLED_STATEMENTS = 3_000
_ALWAYS_UNROLLED_COMPREHENSION = 16


@executes(nodes.For)
def _for(machine: Machine, node: nodes.For) -> None:
    def run_pass(element: Value) -> None:
        assign(machine, node.target, element)
        machine.execute(node.body)

    _iterate(machine, node, machine.evaluate(node.iterable), node.bound, run_pass)
    if node.orelse:
        machine.maybe(partial(machine.execute, node.orelse))


@executes(nodes.While)
def _while(machine: Machine, node: nodes.While) -> None:
    def run_pass(_: Value) -> None:
        machine.evaluate(node.test)
        machine.execute(node.body)

    _summarise(machine, _enter(machine, node, None), node.bound, run_pass, Unknown())
    if node.orelse:
        machine.maybe(partial(machine.execute, node.orelse))


@evaluates(nodes.Comprehension)
def _comprehension(machine: Machine, node: nodes.Comprehension) -> Value:
    empty = Sequence("set", (), is_exact=False) if node.kind == "set" else Sequence("list", ())
    result = machine.container(Mapping({}) if node.key else empty)
    first = machine.evaluate(node.clauses[0].iterable)
    bound = {name for clause in node.clauses for name in target_names(clause.target)}
    outer = machine.active.scope
    machine.active.scope = Scope(outer, bound)
    added: list[Value] = []
    _run_clauses(machine, node, 0, first, result, added)
    machine.active.scope = outer
    if isinstance(held := content(result), Mapping) and not held.is_exact and len(added) == 1:
        machine.state.write(result.cells, CONTENT, replace(held, every=snapshot(added[0])))
    return result


def _run_clauses(
    machine: Machine, node: nodes.Comprehension, index: int, iterable: Value, result: Container, added: list[Value]
) -> None:
    clause = node.clauses[index]

    def proceed(conditions: list[nodes.Expression]) -> None:
        if conditions:
            test = conditions[0]
            branch(machine, test, machine.evaluate(test), partial(proceed, conditions[1:]), lambda: None)
        elif index + 1 < len(node.clauses):
            _run_clauses(machine, node, index + 1, machine.evaluate(node.clauses[index + 1].iterable), result, added)
        else:
            key = machine.evaluate(node.key) if node.key else None
            containers.add(machine, result, key, value := machine.evaluate(node.element))
            added.append(value)

    def run_pass(element: Value) -> None:
        assign(machine, clause.target, element)
        proceed(clause.conditions)

    _iterate(machine, node, iterable, (), run_pass)


def _enter(machine: Machine, node: nodes.For | nodes.While | nodes.Comprehension, iterable: Value | None) -> Loop:
    loop = Loop(machine.place, node, iterable and snapshot(iterable))
    machine.emit(LoopEntered(node, machine.place, next(machine.clock), loop))
    return loop


def _iterate(
    machine: Machine, node: nodes.For | nodes.Comprehension, iterable: Value, bound: Iterable[str], run_pass: Pass
) -> None:
    loop = _enter(machine, node, iterable)
    elements = iteration.exact_elements(iterable)
    is_empty_for_now = isinstance(iterable, Container) and not elements
    loop.count = None if is_empty_for_now else iteration.count_of(iterable)
    is_short = elements and len(elements) <= _ALWAYS_UNROLLED_COMPREHENSION and machine.fuel.left > 0
    if elements and is_short and isinstance(node, nodes.Comprehension):
        machine.fuel.left -= len(elements)
        _unroll(machine, loop, elements, run_pass)
        return

    checkpoint, fuel, repetitions = machine.checkpoint(), machine.fuel.left, machine.repetitions
    _summarise(machine, loop, bound, run_pass, iteration.any_element(iterable, loop))
    if elements is None or is_empty_for_now or (elements and machine.repetitions == repetitions):
        return
    if (fuel - machine.fuel.left + 1) * len(elements) > min(machine.fuel.left, _MAX_UNROLLED_STATEMENTS):
        return
    machine.rewind(checkpoint)
    _unroll(machine, loop, elements, run_pass)
    if not elements:
        machine.active.is_partial = True
        if machine.visits_unreachable:
            unreachable = Branch(machine.place, is_taken=False)
            skipped = Loop(unreachable, node, loop.iterable)
            machine.visit_unreachable(unreachable, partial(_summarise, machine, skipped, bound, run_pass, Unknown()))


def _unroll(machine: Machine, loop: Loop, elements: list[Value], run_pass: Pass) -> None:
    loop.is_unrolled = True
    mark, first_exit = len(machine.state.trail), len(machine.active.exits)
    for element in elements:
        is_after_exit = len(machine.active.exits) > first_exit
        _one_pass(machine, Branch(loop) if is_after_exit else loop, mark, partial(run_pass, element))
        _resume(machine, mark, _take_exits(machine, first_exit, "continue"))
        if not machine.is_live:
            break
    _resume(machine, mark, _take_exits(machine, first_exit, "break"))


def _summarise(machine: Machine, loop: Loop, bound: Iterable[str], run_pass: Pass, element: Value) -> None:
    carried: dict[tuple[int, str], Carried] = {}
    for name in bound:
        cells = names.owner_of(machine.active.scope, name).cells
        if (value := cells.get(name)) and can_vary(value):
            machine.state.write(cells, name, carried.setdefault((id(cells), name), Carried(value, loop)))

    checkpoint, decisions = machine.checkpoint(), machine.decisions
    paths = _summary_pass(machine, loop, checkpoint, partial(run_pass, element))
    if machine.fuel.left > 0 and (stale := _assumed_constant(paths, machine.decisions > decisions)):
        # The pass relied on a counter or a list that it went on to change.
        machine.rewind(checkpoint)
        for cells, key in stale:
            machine.state.write(cells, key, _varied(cells[key], loop))
        paths = _summary_pass(machine, loop, machine.checkpoint(), partial(run_pass, element))
    for slot, variable in carried.items():
        variable.last = snapshot(join(path[slot][1] if slot in path else variable for path in paths))
    filled = (
        [(cells, value) for (_, key), (cells, value) in paths[0].items() if key == CONTENT] if len(paths) == 1 else []
    )
    filled = [(cells, value) for cells, value in filled if _gains_one(cells.get(CONTENT), value)]
    machine.state.merge([{}, *paths])
    for cells, value in filled:
        assert isinstance(value, Sequence)
        machine.state.write(cells, CONTENT, Sequence("list", value.items, False, passes=(loop, *value.passes)))
    machine.is_live = True


def _gains_one(before: Value | None, after: Value) -> bool:
    """Whether a pass finds a list empty, and leaves one item in it, or one for each pass of inner loops."""
    is_empty = isinstance(before, Sequence) and before.kind == "list" and before.is_exact and not before.items
    return is_empty and isinstance(after, Sequence) and len(after.items) == 1 and (after.is_exact or bool(after.passes))


def _summary_pass(
    machine: Machine, loop: Loop, checkpoint: Checkpoint, run_pass: Callable[[], object]
) -> list[Changes]:
    _one_pass(machine, loop, checkpoint.trail, run_pass)
    paths = _take_exits(machine, checkpoint.exits, "continue") + _take_exits(machine, checkpoint.exits, "break")
    if machine.is_live:
        paths.append(machine.state.changes(checkpoint.trail))
    machine.state.undo(checkpoint.trail)
    return paths


def _one_pass(machine: Machine, place: Loop | Branch, mark: int, run_pass: Callable[[], object]) -> None:
    active, origin = machine.active, machine.place
    outer_mark, active.loop_mark, machine.place = active.loop_mark, mark, place
    run_pass()
    active.loop_mark, machine.place = outer_mark, origin


def _take_exits(machine: Machine, start: int, word: str) -> list[Changes]:
    exits = machine.active.exits
    taken = [each.changes for each in exits[start:] if each.word == word]
    exits[start:] = [each for each in exits[start:] if each.word != word]
    return taken


def _resume(machine: Machine, mark: int, paths: list[Changes]) -> None:
    if paths:
        if machine.is_live:
            paths.append(machine.state.changes(mark))
        machine.state.undo(mark)
        machine.state.merge(paths)
        machine.is_live = True


def _assumed_constant(paths: list[Changes], has_decided: bool) -> list[tuple[Cells, str]]:
    stale = {
        slot: (cells, slot[1])
        for path in paths
        for slot, (cells, value) in path.items()
        if (before := cells.get(slot[1])) != value
        and (
            isinstance(before, Const)
            or _changes_kind(before, value)
            or (has_decided and slot[1] == CONTENT and _has_content(before))
        )
    }
    return list(stale.values())


def _changes_kind(before: Value | None, after: Value) -> bool:
    """Whether something else takes the place of a list or a dict, as after `scores = np.append(scores, score)`."""
    return type(before) is Container and any(type(each) is not Container for each in after.options)


def _has_content(held: Value | None) -> bool:
    if isinstance(held, Sequence):
        return held.is_exact and bool(held.items)
    return isinstance(held, Mapping) and bool(held.entries)


def _varied(value: Value, loop: Loop) -> Value:
    if type(value) is Container:
        return join([value, Unknown()])
    held = content(value)
    if isinstance(held, Sequence):
        return Sequence(held.kind, held.items, False)
    if isinstance(held, Mapping):
        return containers.with_entry(held, Unknown(), Unknown())
    return Carried(value, loop)
