"""Decides which calls are worth following. Code that leads to notable objects, such as models, comes first."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tf_lint.core.undecided import Reason
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import Tree
from tf_lint.trace.definitions import Function
from tf_lint.trace.interpreter.budget import BUDGETS, MAX_DEPTH, Fuel
from tf_lint.trace.interpreter.machine import Machine
from tf_lint.trace.interpreter.relevance import Concern, concern_of
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import RunKind
from tf_lint.trace.values import Value

_THIN_WRAPPER = 2
_NEAR = 3
_SHORT = 10
_DULL_VISITS = 2


class Permit(NamedTuple):
    depth: int
    """How many calls deep in other files the function counts as being."""
    fuel: Fuel


def permit(machine: Machine, function: Function, depth: int, given: Sequence[Value]) -> Permit | Reason:
    """Returns the terms on which a call is followed, or why it is not."""
    kind, fuel = machine.place.frame.run.kind, machine.fuel
    if function.node in machine.stack:
        return Reason.RECURSION
    # What a script calls nearby is always followed: it may be what gives a layer its sizes.
    if (kind is not RunKind.MAIN or depth > _NEAR) and machine.dull_visits[function.node] >= _DULL_VISITS:
        return Reason.BUDGET
    if machine.is_test and depth and kind is not RunKind.MAIN and not _is_thin(function):
        return Reason.BUDGET
    is_near, has_room = _is_near(machine, function, depth), len(machine.stack) < MAX_DEPTH
    if is_near and has_room and not fuel.is_low:
        return Permit(depth, fuel)

    concern = concern_of(machine, function, given)
    if concern is Concern.NOTABLE:
        depth = depth if is_near else depth - 1
        fuel = fuel.reserve if fuel.is_low and fuel.reserve and fuel.reserve.left > fuel.left // 2 else fuel
    elif not is_near or (concern is Concern.NONE and fuel.idle <= 0 and not _is_thin(function)):
        return Reason.BUDGET
    if has_room and fuel.left > 0:
        return Permit(depth, fuel)
    return Reason.BUDGET if concern is Concern.NONE else Reason.CUT_SHORT


@contextmanager
def spending(machine: Machine, function: Function, terms: Permit) -> Iterator[None]:
    """Runs a call on its permit's fuel, and notes whether it was worth what it cost."""
    outer, fuel = machine.fuel, terms.fuel
    left, idle, library_calls, notable_calls = fuel.left, fuel.idle, machine.library_calls, machine.notable_calls
    machine.fuel = fuel
    yield
    machine.fuel, spent = outer, left - fuel.left
    if machine.library_calls == library_calls:
        fuel.idle = idle - spent
    if (terms.depth or machine.is_test) and spent > _SHORT and machine.notable_calls == notable_calls:
        machine.dull_visits[function.node] += 1


def is_notable_file(machine: Machine, tree: Tree) -> bool:
    """Whether a file reads one of the notable attributes."""
    return not _attributes(tree).isdisjoint(machine.externals.notable_words)


def _is_near(machine: Machine, function: Function, depth: int) -> bool:
    """Whether it is followed whatever it does. The insides of other files' layers cost much, and show nothing here."""
    budget = BUDGETS[machine.place.frame.run.kind]
    if depth <= budget.foreign_depth:
        return True
    return depth <= budget.training_depth and (_is_thin(function) or is_notable_file(machine, function.tree))


def _is_thin(function: Function) -> bool:
    body = function.node.body
    if not isinstance(body, list):
        return True
    return len(body) <= _THIN_WRAPPER and not any(isinstance(statement, nodes.Compound) for statement in body)


@remembered
def _attributes(tree: Tree) -> frozenset[str]:
    return frozenset(node.name for node in tree.all(nodes.Attribute))
