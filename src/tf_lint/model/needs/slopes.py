"""Losses that no gradient flows back from, and gradients that a tape cannot give."""

from collections.abc import Callable, Iterator

from tf_lint.library.externals import is_layer_call
from tf_lint.library.gradients import FLAT_OPERATORS, is_flat
from tf_lint.library.layers import VARIABLE_MAKERS
from tf_lint.library.objectives import LOSS
from tf_lint.library.program import Program
from tf_lint.library.results import DATASET, LAYER, TAPE
from tf_lint.model.lifetimes import holders
from tf_lint.model.needs.needs import Unmet
from tf_lint.model.network.constructions import callee_name
from tf_lint.model.network.networks import Network, network_of
from tf_lint.model.objects import escapes
from tf_lint.model.tensors.kinds import ARITHMETIC, is_tensor
from tf_lint.model.training.gradients import Gradient
from tf_lint.model.training.trainings import Training
from tf_lint.model.updates.calls import zipped_pairs
from tf_lint.trace.events import Call, Event, Operation
from tf_lint.trace.lineage import lineage, operands
from tf_lint.trace.paths import tested_around
from tf_lint.trace.references import hands_on_method
from tf_lint.trace.values import (
    Computed,
    Const,
    Element,
    Instance,
    Item,
    Member,
    Parameter,
    Result,
    Sequence,
    Symbol,
    Value,
)

# What these give is never a variable, so a tape does not watch it unasked.
_CONSTANT_MAKERS = tuple(
    f"tensorflow.{name}"
    for name in (
        "cast",
        "constant",
        "convert_to_tensor",
        "expand_dims",
        "linspace",
        "ones",
        "random.",
        "reshape",
        "zeros",
    )
)


class MissingGradient(Unmet):
    @classmethod
    def search(cls, program: Program) -> Iterator[Unmet]:
        for training in program.reachable(Training):
            yield from _compiled_loss(training)
        for gradient in program.reachable(Gradient):
            yield from _taped_loss(gradient) if gradient.update else _unwatched(gradient)
            yield from _loss_applied(gradient)


def _compiled_loss(training: Training) -> Iterator[Unmet]:
    compiled, program = training.compiled, training.program
    loss = compiled.only_loss if compiled and not compiled.has_own_step else None
    function = loss.function if loss else None
    if compiled is None or loss is None or function is None or function.decorators:
        return
    cls = loss.value.cls if isinstance(loss.value, Instance) else None
    frame = program.method_frame(cls, function.name) if cls else program.standalone_frame(function)
    if frame is None or frame.returned is None or len(frame.inputs) < 2:
        return
    labels, output = frame.inputs[:2]
    ends = _dead_ends(frame.returned, lambda value: [] if value is labels else None)
    if ends is not None and not training.networks[0].may_add_losses:
        yield _breach(ends, {output}, Event(function.node, frame, 0), training.call)


def _taped_loss(gradient: Gradient) -> Iterator[Unmet]:
    program = gradient.program
    if not (isinstance(gradient.sources, Member) and gradient.models and gradient.update):
        return
    network = network_of(gradient.models[0], program, gradient.call)
    own = {network.value, *network.all_layers}

    def beyond(value: Value) -> list[Value] | None:
        """Data leads nowhere, and another model leads to what it was given."""
        call = value.origin
        if call and call.receiver and is_layer_call(call):
            return call.values if _is_apart(network.part(call.receiver), own) else None
        return [] if isinstance(value, Element) and value.iterable.is_a(DATASET) else None

    ends = _dead_ends(gradient.loss, beyond) if network.is_transparent else None
    if ends is not None and not gradient.call.argument("unconnected_gradients"):
        yield _breach(ends, own, gradient.call, gradient.update)


def _loss_applied(gradient: Gradient) -> Iterator[Unmet]:
    """Yields an update that pairs the weights with the loss, and leaves its gradients unused."""
    for call in () if gradient.update else gradient.program.method_calls("apply_gradients"):
        if not call.body and (pairs := zipped_pairs(call)) and pairs.values[:1] == [gradient.loss]:
            yield Unmet("loss", call, related=[gradient.call], cause=call.node)


def _is_apart(other: Network, layers: set[Value]) -> bool:
    return other.is_transparent and layers.isdisjoint((other.value, *other.all_layers))


def _breach(ends: list[Call | Operation], wanted: set[Value], loss: Event, update: Call) -> Unmet:
    """Returns the breach at the op that stops the way back to one of `wanted`, or at the loss if none leads there."""
    for end in ends:
        given = end.values if isinstance(end, Call) else end.operands
        if not wanted.isdisjoint(lineage(*given)):
            name = end.operator if isinstance(end, Operation) else callee_name(end)
            return Unmet(
                "default", update, end.node if end.is_local else None, word=name, related=[update], cause=end.node
            )
    return Unmet("unrelated", update, loss.node if loss.is_local else None, related=[update], cause=loss.node)


def _dead_ends(loss: Value, beyond: Callable[[Value], list[Value] | None]) -> list[Call | Operation] | None:
    """Returns the flat ops on the ways back from a loss, or None if one way may lead to a weight.

    `beyond` says where a value leads that is no op, or None if that is unknown.
    """

    def sources(value: Value) -> list[Value] | None:
        if _flat_op(value) or isinstance(value, Const | Symbol):
            return []
        if isinstance(value, Member) and value.name in ("shape", "dtype"):
            return []
        if isinstance(value, Computed | Item) or (isinstance(value, Sequence) and value.is_exact):
            return list(operands(value))
        call = value.call if isinstance(value, Result) else None
        if call is None or call.body or call.callbacks or call.is_opaque or value.type or not call.is_whole:
            return beyond(value)
        return call.values if call.is_method(LOSS, "__call__") or (call.name and is_tensor(value)) else beyond(value)

    ways = list(lineage(loss, sources=lambda each: sources(each) or ()))
    return None if None in map(sources, ways) else list(filter(None, map(_flat_op, ways)))


def _flat_op(value: Value) -> Call | Operation | None:
    if isinstance(value, Computed):
        return value.operation if value.operation.operator in FLAT_OPERATORS else None
    return value.call if isinstance(value, Result) and is_flat(value.call) else None


def _unwatched(gradient: Gradient) -> Iterator[Unmet]:
    """A tape gives None for a tensor that it did not watch, and the first op that gets that raises."""
    source, tape, program, result = gradient.sources, gradient.tape, gradient.program, gradient.call.result
    made = source.origin
    is_element = isinstance(source, Item) and isinstance(source.base, Element) and source.base.iterable.is_a(DATASET)
    is_constant = made and (made.name or "").startswith(_CONSTANT_MAKERS) and _holds_no_variable(source)
    if not (is_element or is_constant) or not (tape.origin and tape.origin.constructs(TAPE)):
        return
    is_watched = any(call.method == "watch" for call in program.calls_on(tape)) or hands_on_method(
        tape, program, "watch"
    )
    if (
        is_watched
        or escapes(tape, program)
        or holders(tape, program, None)
        or gradient.call.argument("unconnected_gradients")
    ):
        return
    uses: list[Event] = [
        call for call in program.calls_with(result) if is_tensor(call.result) and result in call.values
    ]
    uses += [each for each in program.events(Operation) if result in each.operands and each.operator in ARITHMETIC]
    for use in (*uses, *program.calls_on(result)):
        if result not in tested_around(use.place):
            yield Unmet("unwatched", gradient.call, related=[use], cause=gradient.call.node)


def _holds_no_variable(tensor: Value) -> bool:
    """Whether nothing behind it may be a variable, or come from one, so that the tape cannot be following it."""
    behind = lineage(tensor)
    return not any(isinstance(each, Parameter) or each.is_a(*VARIABLE_MAKERS, LAYER) for each in behind)
