"""Gradients that are taken from a tape, and the updates that they feed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from tf_lint.library.callers import TRANSPARENT_DECORATORS
from tf_lint.library.gradients import STOPS
from tf_lint.library.layers import TRAINABLE_LISTS
from tf_lint.library.program import CallFact, Program
from tf_lint.library.results import TAPE
from tf_lint.model.updates.calls import UPDATE_METHODS, first_training, training_calls
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call, Event
from tf_lint.trace.lineage import lineage, operands
from tf_lint.trace.places import Frame, Managed
from tf_lint.trace.values import Computed, Element, Member, OneOf, Sequence, Value

_WEIGHTS = (*TRAINABLE_LISTS, "variables", "weights")


@dataclass(frozen=True, eq=False)
class Gradient(CallFact):
    """`tape.gradient(loss, sources)`, in the linted file or in an imported function that it calls."""

    tape: Value
    loss: Value
    sources: Value
    update: Call | None
    """The first call that applies it. One that only feeds another gradient, as a penalty's does, has none."""

    @classmethod
    def find(cls, program: Program) -> Iterator[Gradient]:
        updates = (call for call in reversed(training_calls(program)) if call.method in UPDATE_METHODS)
        applied = {value.origin: update for update in updates for value in _fed_to(update, program)}
        for call in program.method_calls("gradient"):
            loss, sources = call.value("target", 0), call.value("sources", 1)
            if call.receiver and call.is_method(TAPE) and loss and sources:
                yield cls(call, program, call.receiver, loss, sources, applied.get(call))

    @staticmethod
    def applied(program: Program) -> list[Gradient]:
        """Returns the reachable ones that update weights."""
        return [gradient for gradient in program.reachable(Gradient) if gradient.update]

    @cached_property
    def models(self) -> list[Value]:
        """The models, layers and modules whose weights, all of them, are among the sources."""
        members = (each for each in lineage(self.sources, sources=_joined_lists) if isinstance(each, Member))
        owners = (each.base for each in members if each.name in _WEIGHTS and not isinstance(each.base, OneOf))
        return list(dict.fromkeys(owners))

    @cached_property
    def inputs(self) -> list[Value]:
        """All that the loss is computed from, and that the gradient can flow back to."""
        return _back_to(lambda call: call.name in STOPS or call.method == "numpy", self.loss)

    @property
    def step(self) -> Frame:
        """The innermost frame that both takes and applies it."""
        frames = self.call.place.around(Frame)
        return next((each for each in frames if self.update and self.update.place.is_within(each)), self.call.frame)

    def records(self, event: Event) -> bool:
        """Whether the event happens inside a `with` block of its tape."""
        return any(block.manager is self.tape for block in event.place.around(Managed))

    def site_for(self, model: Value, at: Call) -> Call | None:
        """Returns where to report a step's fault with a model. An imported step is at fault only with this file's."""
        made = model.origin
        if made and made.run is self.program.main.run and _is_abandoned(at, self.program):
            return None
        return at.site if at.is_local or (made and all(each.path != at.path for each in made.route())) else None


def _is_abandoned(event: Event, program: Program) -> bool:
    """Whether it is in a function that the file never mentions, in a script that trains without it."""
    function = list(event.place.around(Frame))[-1].function
    if not (function and isinstance(function.node, nodes.FunctionDef) and first_training(program)) or function.owner:
        return False
    # Another decorator may hand the function to a framework that calls it.
    is_plain = TRANSPARENT_DECORATORS.issuperset(function.decorator_names)
    return is_plain and all(
        name.id != function.name or name is function.node.name for name in program.tree.all(nodes.Name)
    )


def _fed_to(update: Call, program: Program) -> list[Value]:
    """Returns what an update is given, back to the nearest gradients, and through variables that sum them."""
    direct = _back_to(lambda call: call.method == "gradient", *update.values)
    calls = (call for value in direct if value.is_a("tensorflow.Variable") for call in program.calls_on(value))
    summed = (value for call in calls if call.method == "assign_add" for value in call.values)
    return direct + _back_to(lambda call: call.method == "gradient", *summed)


def _back_to(is_end: Callable[[Call], bool], *values: Value) -> list[Value]:
    return list(lineage(*values, sources=lambda each: () if each.origin and is_end(each.origin) else operands(each)))


def _joined_lists(value: Value) -> Iterator[Value]:
    """Yields the parts of `a + b`, `[a, b]` or `[*a]`."""
    is_sum = isinstance(value, Computed) and value.operation.operator == "+"
    if is_sum or isinstance(value, Sequence) or (isinstance(value, Element) and value.loop is None):
        yield from operands(value)
