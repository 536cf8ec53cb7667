"""The one description of something that happens in traced code.

Tracing runs a function's Python once. It follows both sides of a test on a tensor, but one side of any other test.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tf_lint.library.program import Program
from tf_lint.library.tracing import MODE_TESTS, TF_FUNCTION
from tf_lint.model.guesses import training_flags
from tf_lint.model.network.model_calls import is_model_step
from tf_lint.model.traced.symbolic import symbolic_test
from tf_lint.model.traced.tracers import Tracer, is_switched_off_by_import, tracers
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import walk
from tf_lint.trace.events import Event
from tf_lint.trace.lineage import leaves, lineage, operands
from tf_lint.trace.paths import is_handled
from tf_lint.trace.places import Branch, Frame, Loop, Place
from tf_lint.trace.values import Computed, Member, Parameter, Value


@dataclass(frozen=True, eq=False)
class Traced:
    event: Event
    frame: Frame
    """The traced function that the event is judged within."""
    tracer: Tracer
    program: Program

    @classmethod
    def at(cls, event: Event, program: Program) -> Traced | None:
        """Returns the event within the innermost traced function, or None unless it is reachable and surely traced."""
        found = next(tracers(event.place, program), None) if event.is_reachable else None
        return found and cls(event, *found, program)

    @cached_property
    def outermost(self) -> Traced:
        """The same event within the function whose trace holds all the others around it."""
        return Traced(self.event, *list(tracers(self.event.place, self.program))[-1], self.program)

    @property
    def site(self) -> Event | None:
        """Where the linted file can act on it. None if another file both traces and holds it, or may run it eagerly."""
        frame, call = self.frame, self.frame.call
        if not (self.event.is_local or frame.is_local):
            is_self_evident = is_model_step(frame) or (frame.function and frame.function.is_decorated(TF_FUNCTION))
            if is_self_evident or call is None or not (call.wrapper or call).is_local:
                return None
        return None if is_switched_off_by_import(self.tracer, self.program) else self.event.site

    @property
    def places(self) -> list[Place]:
        """The calls, loops and branches between the event and the traced function, innermost first."""
        return list(self.event.place.between(self.frame))

    def is_symbolic(self, value: Value, *, if_tensor: bool = False) -> bool:
        """Whether the value is a tensor or a variable that cannot be read here. A captured eager tensor can be.

        `if_tensor` is for a value whose use shows it to be a tensor, as `.numpy()` does.
        """
        return symbolic_test(self.event.place, self.program, if_tensor)(value)

    def is_tensor_test(self, place: Place) -> bool:
        return isinstance(place, Branch) and place.value is not None and self.is_symbolic(place.value)

    @property
    def is_caught(self) -> bool:
        """Whether the traced function handles what the event raises."""
        return is_handled(self.event, within=self.frame)

    @property
    def may_be_skipped(self) -> bool:
        """Whether an undecided Python test, such as a debugging flag, may keep tracing away from the event."""
        return any(branch.is_conditional for branch in self._python_branches)

    @property
    def may_run_once(self) -> bool:
        """Whether a Python test may let only the first trace through. Constants may decide it otherwise next time."""
        if self._python_branches or any(isinstance(each, Loop) and each.iterable is None for each in self.places):
            return True
        tests = [place.test for place in self.places if isinstance(place, Branch)]
        return any(guard.test not in tests for step in self.event.route(self.frame) for guard in _exits_before(step))

    @property
    def is_behind_early_exit(self) -> bool:
        """Whether a test on Python state may end the trace first. A test on an argument only chooses among traces."""
        for branch in self._python_branches:
            guard = branch.frame.tree.parent(branch.test) if branch.test and branch.is_conditional else None
            if isinstance(guard, nodes.If) and not all(isinstance(each, Parameter) for each in _tested(branch)):
                other_side = guard.orelse if branch.outcome else guard.body
                if any(isinstance(node, nodes.Return) for node in walk(*other_side)):
                    return True
        return False

    @property
    def is_for_eager_mode(self) -> bool:
        """Whether the code around the event asks if it is being traced."""
        tested = lineage(*(place.value for place in self.places if isinstance(place, Branch) and place.value))
        return any(
            each.name == "run_eagerly" if isinstance(each, Member) else each.is_made_by(*MODE_TESTS) for each in tested
        )

    @cached_property
    def _python_branches(self) -> list[Branch]:
        """The branches that tracing may not take. Training takes those that only ask whether it is training."""
        # Tracing runs every function that `tf.cond` and its like are given.
        callbacks = [frame.parent for frame in self.event.place.around(Frame) if frame.call and frame.call.via]
        branches = (each for each in self.places if isinstance(each, Branch) and (each.test or each not in callbacks))
        return [branch for branch in branches if not self._is_taken(branch)]

    def _is_taken(self, branch: Branch) -> bool:
        flags = training_flags(branch.frame.arguments)
        return branch.value is not None and all(
            self.is_symbolic(part) or any(flag is (part if branch.outcome else _negated(part)) for flag in flags)
            for part in list(leaves(branch.value)) or [branch.value]
        )


def _negated(value: Value) -> Value | None:
    """Returns the `x` of `not x`."""
    return next(operands(value)) if isinstance(value, Computed) and value.operation.operator == "not" else None


def _tested(branch: Branch) -> list[Value]:
    """Returns the values whose truth a branch asks for, without `not`, `and` and `or`."""
    return [_negated(part) or part for part in leaves(branch.value)] if branch.value else []


def _exits_before(step: Event) -> Iterator[nodes.If]:
    """Yields each earlier `if ...: return` of the event's function, also those that constants decide."""
    function = step.frame.function.node if step.frame.function else None
    body = function.body if isinstance(function, nodes.FunctionDef) else []
    for node in walk(*body, skip=(nodes.Expression, nodes.FunctionDef)):
        if isinstance(node, nodes.If) and node.end <= step.node.start and isinstance(node.body[-1], nodes.Return):
            yield node
