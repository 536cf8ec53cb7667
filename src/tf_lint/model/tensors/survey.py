"""Every step that a program takes."""

from collections.abc import Iterable, Iterator

from tf_lint.library.calls.operators import BROADCASTING
from tf_lint.library.externals import is_layer_call
from tf_lint.library.layers import INPUT
from tf_lint.library.program import Program
from tf_lint.library.registry import OPS
from tf_lint.library.results import SEQUENTIAL
from tf_lint.library.tensor import Output
from tf_lint.model.network.networks import network_of
from tf_lint.model.tensors.batches import Feed
from tf_lint.model.tensors.inference import inference_of
from tf_lint.model.tensors.seeds import seeds
from tf_lint.model.tensors.sequential import Chain
from tf_lint.model.tensors.steps import Step
from tf_lint.trace.events import Call, Event, Operation
from tf_lint.trace.memo import remembered
from tf_lint.trace.values import Value

Route = tuple[Step, ...]
"""A step, and then each step that it is inside of."""


@remembered
def called_steps(program: Program) -> list[Step]:
    """Returns the steps that are written as a call or an operator, in order, if the program is about layers."""
    calls = [
        call for call in program.events(Call) if (call.name in OPS and not call.result.type) or is_layer_call(call)
    ]
    if not any(is_layer_call(call) or call.name == INPUT for call in calls) and not seeds(program):
        return []
    operations = [each for each in program.events(Operation) if each.operator in BROADCASTING]
    events: list[Event] = [each for each in (*calls, *operations) if each.is_reachable]
    steps = map(inference_of(program).step, sorted(events, key=lambda event: event.order))
    return [step for step in steps if step]


@remembered
def sequentials(program: Program) -> dict[Call, tuple[Output, tuple[Step, ...]]]:
    """Returns the output and steps of each Sequential, unless it states no input and is applied to something."""
    made = [call for call in program.calls_of(SEQUENTIAL) if call.is_reachable]
    applied = _applied(called_steps(program)) if made else set()
    followed = {}
    # An outer one is usually made last, and following it spares following those that it holds.
    for call in reversed(made):
        if call.result not in applied:
            followed[call] = Chain(network_of(call.result, program), inference_of(program)).follow()
            applied |= _applied(followed[call][1])
    return {call: followed[call] for call in made if call.result not in applied}


def _applied(steps: Iterable[Step]) -> set[Value | None]:
    return {each.layer for step in steps if step.inner for each in step.with_inner() if each.inner}


@remembered
def outer_steps(program: Program) -> list[Step]:
    return [*called_steps(program), *(step for _, steps in sequentials(program).values() for step in steps)]


@remembered
def all_steps(program: Program) -> list[Step]:
    return [each for step in outer_steps(program) for each in step.with_inner()]


def fed_steps(program: Program) -> list[Step]:
    """Returns each model's application to the data that `fit` and its kin give it."""
    return [feed.passage for feed in program.all(Feed) if feed.passage]


@remembered
def routes(program: Program) -> list[Route]:
    """Returns the way to every step, those that data takes inside `fit` and its kin included."""
    # The first call of a layer makes its weights, so the order counts.
    steps = sorted((*outer_steps(program), *fed_steps(program)), key=lambda step: step.event.order)
    return [route for step in steps for route in routes_from(step)]


def routes_from(step: Step, outer: Route = ()) -> Iterator[Route]:
    yield (route := (step, *outer))
    for inner in step.inner:
        yield from routes_from(inner, route)
