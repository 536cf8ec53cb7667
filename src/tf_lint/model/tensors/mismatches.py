"""The places where a layer, an op or a model is certain not to take its input."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import ClassVar

from tf_lint.core.edits import Fix
from tf_lint.core.spans import Site
from tf_lint.core.violations import Violation
from tf_lint.library.calls.inputs import INPUTS, is_one_sample
from tf_lint.library.calls.tables import NO_COLUMN
from tf_lint.library.dtypes import may_be_other_float
from tf_lint.library.program import Program
from tf_lint.library.results import SEQUENTIAL
from tf_lint.library.shapes import MismatchError, Shape
from tf_lint.library.sizes import DYNAMIC, differ
from tf_lint.library.tensor import Data, shapes_in, single, tensors
from tf_lint.model.breaches import Breach
from tf_lint.model.network.networks import network_of
from tf_lint.model.tensors.batches import Feed
from tf_lint.model.tensors.certainty import SHAPE_ERRORS, is_certain
from tf_lint.model.tensors.inference import inference_of
from tf_lint.model.tensors.operations import failed_operations
from tf_lint.model.tensors.plain import measured
from tf_lint.model.tensors.steps import Step
from tf_lint.model.tensors.survey import Route, routes, sequentials
from tf_lint.trace.events import Call, Event, Indexing, Operation, Store
from tf_lint.trace.lineage import lineage
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import RunKind
from tf_lint.trace.values import Value

_SYMMETRIC = ("merge", "concatenate")
_RECURRENT = ("Bidirectional", "GRU", "LSTM", "RNN", "SimpleRNN")
_ABOUT_ARGUMENTS = ("op-argument", "op-uneven")
# These may be about a constant or a dtype, and so about no shape that has a source.
_NEED_NO_SOURCE = (*_ABOUT_ARGUMENTS, "op-dtype", "op-dtypes", "op-rank")
_ABOUT_THE_INPUT = ("input", "one-sample")
_FIXING_SIZES = ("keras.layers.Flatten", "keras.layers.Reshape")

_Uses = dict[Value, tuple[Step, Event]]
"""Each layer's first application, and the event that brings it about."""


@dataclass(frozen=True, eq=False)
class Misfit(Breach):
    """Data that does not suit what it meets. `related` is where it comes from."""

    errors: ClassVar[tuple[str, ...]] = SHAPE_ERRORS

    link: Site | None = field(default=None, kw_only=True)
    """Where the demand comes from."""

    def violation(self, fix: Fix | None = None) -> Violation:
        return replace(super().violation(fix), link=self.link)


@dataclass(frozen=True, eq=False)
class Mismatch(Misfit):
    @classmethod
    def search(cls, program: Program) -> Iterator[Mismatch]:
        first_uses: _Uses = {}
        for route in (*routes(program), *((step,) for step in failed_operations(program))):
            error = route[0].mismatch or _misuse(route[0], route[-1].event, first_uses, program)
            is_fed_in_vain = error and error.kind in _ABOUT_THE_INPUT and route[0].layer in _miswired(program)
            if error and not is_fed_in_vain and (found := mismatch_on(route, error, program)):
                yield found


@remembered
def _miswired(program: Program) -> set[Value]:
    """Returns the Sequentials whose layers refuse the input that they declare, which is then wrong for any data."""
    return {call.result for call, (_, steps) in sequentials(program).items() if any(each.mismatch for each in steps)}


def mismatch_on(route: Route, error: MismatchError, program: Program) -> Mismatch | None:
    """Returns the finding for a step that fails, unless something on the way to it may keep this shape out."""
    step, given, expected = route[0], error.given, error.expected
    if error.kind == NO_COLUMN or (error.kind == "op-dtypes" and may_be_other_float(_operands(step, program), program)):
        return None
    sources = [each.source for each in (given, expected, *shapes_in(step.given)) if each.source]
    roots: list[Event] = [source.root for source in sources]
    others = list(_other_roots(route, program)) if sources else []
    if error.kind in _NEED_NO_SOURCE:
        roots += [step.event, *(x.dtype.source for x in tensors(step.given) if x.dtype)]
    node = next(filter(None, (each.site for each in route)), None)
    if not (roots and node and all(is_certain(each.event, *roots, others=others) for each in route)):
        return None
    if given.source is None and expected.source and error.kind in _SYMMETRIC:
        given, expected = expected, given
    # A part of a layer's only input comes from where the whole does.
    source = given.source or single(step.given).shape.source
    details = {"layer": step.name, "shape": str(given), "expected": str(expected), **error.details}
    kind, is_entry = error.kind, error.kind in _ABOUT_THE_INPUT
    if source is None and not expected.is_unknown and not error.details:
        return Mismatch("data", route[-1].event, node, details=details, cause=node)
    if kind == "rank" and source and source.name in _RECURRENT and given.rank == 2:
        kind = "last-state"
    # Each use of one wrong index fails alike.
    cause = (source.node, *error.details.values()) if kind in ("op-index", "op-indices") and source else node
    feed = next((each for each in program.all(Feed) if each.passage is step), None)
    if feed and is_entry and _is_traced_loosely(feed, given, expected):
        return None
    if feed and is_entry:
        # The user knows the whole array or element, not the batch that is made of it.
        whole = next((each for each in shapes_in(feed.inputs) if each.source == source), given)
        is_labelled = whole.at(0) is not None and any(each.at(0) == whole.at(0) for each in shapes_in(feed.parts[1:]))
        is_lone = not is_labelled and is_one_sample(whole, expected)
        details["shape"], kind = str(whole), "input" if not is_lone else "unbatched" if feed.stream else "one-sample"
    failing = step.event if kind in _ABOUT_ARGUMENTS and not step.event.is_local else None
    return Mismatch(
        kind,
        route[-1].event,
        node,
        details={**details, "source": source.name if source else step.name},
        related=[source] if source else [],
        link=expected.source if is_entry else failing,
        cause=(step.layer, expected, given.row.sizes) if is_entry else cause,
    )


def _operands(step: Step, program: Program) -> Data:
    """Returns all that a step is given, of which `given` may be only the first."""
    more = step.event.values if isinstance(step.event, Call) else ()
    return (step.given, *map(inference_of(program).data, more[1:]))


def _is_traced_loosely(feed: Feed, given: Shape, expected: Shape) -> bool:
    """Whether other middle sizes may pass. Once a method has run, Keras traces it with those that differ left open."""
    program, call = feed.program, feed.call
    if given.rank != expected.rank or differ(given.at(-1), expected.at(-1)):
        return False
    has_run = any(each.precedes(call) for each in program.calls_on(feed.model, call.method or ""))
    return has_run and not any(each.is_a(*_FIXING_SIZES) for each in network_of(feed.model, program, call).all_layers)


def _other_roots(route: Route, program: Program) -> Iterator[Event]:
    """Yields what else gave sizes on the way here: data, and tensors that were measured, as in `Input(x.shape[1:])`."""
    inference = inference_of(program)
    values = (value for step in route if isinstance(step.event, Operation) for value in step.event.operands)
    results = (step.event.result for step in route if isinstance(step.event, Call))
    indexed = (step.event.item for step in route if isinstance(step.event, Indexing))
    changed = (step.event.base for step in route if isinstance(step.event, Store) and step.event.base)
    for value in lineage(*values, *results, *indexed, *changed):
        if tensor := measured(value):
            yield from (shape.source.root for shape in shapes_in(inference.data(tensor)) if shape.source)
        elif value.origin and not inference.step(value.origin) and not _is_shapeless(inference.data(value)):
            yield value.origin


def _is_shapeless(data: Data) -> bool:
    return all(each.is_unknown for each in shapes_in(data))


def _misuse(step: Step, event: Event, first_uses: _Uses, program: Program) -> MismatchError | None:
    """Returns the error if the layer's weights were made for an earlier input of another size."""
    if step.layer and step.output.features == DYNAMIC and step.layer not in first_uses:
        return _open_axis(step, step.layer, event, program)
    if step.layer is None or not isinstance(step.output.features, int):
        return None
    first, then = first_uses.setdefault(step.layer, (step, event))
    is_earlier = then is event or (then.run is event.run and then.precedes(event))
    is_implied = then.is_implied_by(event) and first.event.is_implied_by(step.event, event)
    if is_earlier and is_implied and differ(first.output.features, step.output.features):
        return MismatchError("reused", single(step.given).shape, single(first.given).shape)
    return None


def _open_axis(step: Step, layer: Value, event: Event, program: Program) -> MismatchError | None:
    """Returns the error if a new layer has to make weights for a size that a symbolic input leaves open."""
    shape, made = single(step.given).shape, layer.origin
    is_new = made and made.run is event.run and len(program.calls_on(layer, "__call__", "build")) <= 1
    root = shape.source.root if shape.source else None
    is_declared = isinstance(root, Call) and root.name in (*INPUTS, SEQUENTIAL) and root.run.kind is RunKind.MAIN
    return MismatchError("open-axis", shape) if is_new and is_declared and step.output.kernel else None
