"""Labels that a loss or a metric refuses, or silently spreads over the output."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from tf_lint.library.comparisons import SPARSE, Outcome, needed, weighted
from tf_lint.library.objectives import SPARSE_CROSSENTROPY
from tf_lint.library.program import Program
from tf_lint.library.shapes import Shape
from tf_lint.library.sizes import differ, product
from tf_lint.library.tensor import shapes_in
from tf_lint.model.dataset.datasets import dataset_of
from tf_lint.model.feeding.arrays import FeedMismatch
from tf_lint.model.feeding.scorings import Scoring
from tf_lint.model.tensors.batches import Feed, labels_of
from tf_lint.model.tensors.certainty import is_certain
from tf_lint.model.tensors.mismatches import Misfit, mismatch_on
from tf_lint.model.tensors.steps import Step
from tf_lint.model.tensors.survey import routes, routes_from
from tf_lint.trace.events import Event, Operation
from tf_lint.trace.lineage import lineage
from tf_lint.trace.values import Computed

M = TypeVar("M", bound=Misfit)

_MEANS = ("keras.backend.mean", "keras.ops.mean", "numpy.mean", "tensorflow.reduce_mean")


@dataclass(frozen=True, eq=False)
class LabelMismatch(Misfit):
    @classmethod
    def search(cls, program: Program) -> Iterator[Misfit]:
        for scoring in program.all(Scoring):
            if scoring.outcome is Outcome.RAISES and not _is_fault_of_the_loss(scoring):
                yield misfit(cls, _diagnosis(scoring), scoring)
            elif _has_unfit_weights(scoring) and scoring.feed:
                rows, weights = Shape(scoring.output.shape.sizes[:-1]), scoring.feed.weights.shape
                yield misfit(cls, "sample-weights", scoring, weights, expected=str(rows))
            for route in (route for step in scoring.own_steps for route in routes_from(step)):
                if route[0].mismatch and (found := mismatch_on(route, route[0].mismatch, program)):
                    yield replace(found, event=scoring.call)


@dataclass(frozen=True, eq=False)
class Spread(Misfit):
    """Two tensors that are meant to be compared sample by sample, and are broadcast against each other instead."""

    @classmethod
    def search(cls, program: Program) -> Iterator[Spread]:
        refused = {each.cause for each in program.all(Scoring) if each.outcome is Outcome.RAISES}
        unfed = {each.event for each in program.all(FeedMismatch)}
        for scoring in (each for each in program.all(Scoring) if each.call not in unfed):
            if scoring.outcome is Outcome.SPREADS and scoring.cause not in refused:
                yield misfit(cls, "default", scoring)
            for step in filter(_crosses_the_batch, scoring.own_steps):
                yield from cls._crossed(step, scoring.call, program)
        for step, *outer in routes(program):
            if _crosses_the_batch(step):
                yield from cls._crossed(step, (outer or [step])[-1].event, program)

    @classmethod
    def _crossed(cls, step: Step, event: Event, program: Program) -> Iterator[Spread]:
        if _is_averaged_out(step.event, program):
            return
        row, column = sorted(shapes_in(step.given), key=lambda shape: len(shape.sizes))
        if column.source and column.source.name == "Dense" and step.site and is_certain(step.event, column.source.root):
            square = Shape((column.batch, column.batch))
            details = {"operator": step.name, "shape": str(row), "output": str(column), "result": str(square)}
            related = [row.source] if row.source else []
            yield cls(
                "operator", event, step.site, details=details, related=related, link=column.source, cause=step.site
            )


def misfit(kind: type[M], message: str, scoring: Scoring, given: Shape | None = None, **more: object) -> M:
    """Returns a finding about the labels of a scoring, or about something else that it is given."""
    shape, output = given or scoring.labels.shape, scoring.output.shape
    details = {
        "objective": scoring.name,
        "shape": str(shape),
        "output": str(output),
        "expected": str(needed(scoring.name, output)),
        "method": scoring.call.method,
        "other": str(output),
        **more,
    }
    related = [shape.source] if shape.source and shape.source.root is not scoring.call else []
    node = scoring.feed.node if given and scoring.feed else scoring.node
    return kind(message, scoring.call, node, details=details, related=related, link=output.source, cause=scoring.cause)


def _diagnosis(scoring: Scoring) -> str:
    """Returns the message with the likeliest mend."""
    labels, output = scoring.labels.shape, scoring.output.shape
    dataset = dataset_of(scoring.feed.stream, scoring.program) if scoring.feed else None
    if dataset and not dataset.may_have_step("batch") and labels.rank == 0:
        return "labels-unbatched"
    if scoring.feed and differ(labels.at(0), output.at(0)) and labels.rank and labels.rank == output.rank:
        return "samples"
    if not scoring.is_loss:
        return "metric"
    if labels.rank and output.rank and output.rank > max(labels.rank + (scoring.name in SPARSE), 2):
        return "labels-axes"
    is_one_each = labels.rank is not None and product(labels.sizes[1:]) == 1
    return "labels-ids" if is_one_each and differ(output.at(-1), 1) and scoring.name not in SPARSE else "labels"


def _is_fault_of_the_loss(scoring: Scoring) -> bool:
    """Whether the model is fitted on one-hot labels under the sparse loss, which loss-mismatch reports and fixes."""
    feed, program = scoring.feed, scoring.program
    if feed is None:
        return False
    is_sparse = any(
        each.feed is feed and each.is_loss and each.name == SPARSE_CROSSENTROPY for each in program.all(Scoring)
    )
    fits = (each.call for each in program.all(Feed) if each.model is feed.model and each.call.method == "fit")
    return is_sparse and any(labels_of(fit, program).holding("one-hot") for fit in fits)


def _has_unfit_weights(scoring: Scoring) -> bool:
    if not (scoring.feed and scoring.is_loss and scoring.is_keras3 and scoring.objective.built_in):
        return False
    made = scoring.objective.value.origin
    # These do not average over just the last axis.
    if scoring.objective.built_in in ("ctc", "dice", "tversky") or (made and not made.lacks("axis")):
        return False
    weights, output = map(scoring.sized, (scoring.feed.weights.shape, scoring.output.shape))
    # Against labels without it, a last axis of one is dropped before the loss is averaged over the next.
    return (output.rank == 2 or differ(output.at(-1), 1)) and weighted(weights, output) is Outcome.RAISES


def _is_averaged_out(event: Event, program: Program) -> bool:
    """Whether the mean is taken at once of a sum or a difference. That over all pairs is the same."""
    means = (call for call in program.calls_of(*_MEANS) if len(call.values) == 1 and call.frame is event.frame)
    operations = (each.operation for call in means if isinstance(each := call.values[0], Computed))
    return any(each is event and each.operator in ("+", "-") for each in operations)


def _crosses_the_batch(step: Step) -> bool:
    """Whether it is arithmetic on `[B]` and `[B, 1]`, neither of which was made from the other."""
    shapes = list(shapes_in(step.given))
    if not isinstance(step.event, Operation) or not len(step.event.operands) == len(shapes) == 2:
        return False
    row, column = sorted(shapes, key=lambda shape: len(shape.sizes))
    if row.rank != 1 or column.rank != 2 or column.at(1) != 1 or 1 in (row.at(0), column.at(0)):
        return False
    left, right = step.event.operands
    is_same_batch = row.at(0) is not None and row.at(0) == column.at(0)
    return is_same_batch and left not in lineage(right) and right not in lineage(left)
