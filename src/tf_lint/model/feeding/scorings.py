"""Each place where a loss or a metric is given labels and an output."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from tf_lint.library.comparisons import ON_LOGITS, Outcome, aligned, compared
from tf_lint.library.objectives import LOSS, METRIC
from tf_lint.library.program import CallFact, Program
from tf_lint.library.shapes import Shape
from tf_lint.library.sizes import BATCH, Count
from tf_lint.library.tensor import ANY, Data, Tensor, single
from tf_lint.model.dataset.datasets import dataset_of, whole_number
from tf_lint.model.network.networks import network_of
from tf_lint.model.tensors.batches import Feed
from tf_lint.model.tensors.certainty import is_certain
from tf_lint.model.tensors.inference import Inference, inference_of
from tf_lint.model.tensors.steps import Step
from tf_lint.model.training.compiles import Compile, Objective
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call
from tf_lint.trace.places import Frame
from tf_lint.trace.values import NONE, Instance, Sequence

# With one of these, a metric takes other shapes than its kind does.
_RESHAPING_OPTIONS = ("axis", "class_id", "sparse_y_pred", "sparse_y_true", "top_k")
# Each with the names and positions of the labels and the output.
_ASKING_FOR_LOSS: dict[str | None, tuple[tuple[str, int], ...]] = {
    "compute_loss": (("y", 1), ("y_pred", 2)),
    "compiled_loss": (("y_true", 0), ("y_pred", 1)),
}


@dataclass(frozen=True, eq=False)
class Scoring(CallFact):
    objective: Objective
    labels: Tensor
    output: Tensor
    node: nodes.Node
    """Where the linted file hands the labels over."""
    is_loss: bool
    feed: Feed | None = None
    """The data, if Keras calls the objective."""

    @classmethod
    def find(cls, program: Program) -> Iterator[Scoring]:
        found = list(_called(program.events(Call), inference_of(program)))
        for feed in program.all(Feed):
            found += _in_own_step(feed, *feed.own_step) if feed.own_step else _compiled(feed)
        return (each for each in sorted(found, key=lambda each: each.call.order) if each.is_certain)

    @property
    def name(self) -> str:
        function = self.objective.function
        return (
            ON_LOGITS.get(self.call.name or "")
            or self.objective.built_in
            or ((function.owner or function).name if function else "")
        )

    @property
    def is_certain(self) -> bool:
        roots = (each.shape.source.root for each in (self.labels, self.output) if each.shape.source)
        return is_certain(self.call, *roots)

    @cached_property
    def outcome(self) -> Outcome:
        is_compiled = self.feed is not None or self.call.method in _ASKING_FOR_LOSS
        made = self.objective.value.origin or (None if is_compiled else self.call)
        if made and (not made.is_whole or any(map(made.argument, _RESHAPING_OPTIONS))):
            return Outcome.UNHARMED
        if not (self.objective.built_in or self.call.name in ON_LOGITS):
            return Outcome.UNHARMED
        is_object = is_compiled or self.objective.value.is_a(LOSS)
        labels, output = map(self.sized, (self.labels.shape, self.output.shape))
        if self.output.holding("softmax") and output.rank and output.at(-1) is None:
            # Nobody takes the softmax of one class.
            output = output.with_last(Count(self.call, is_many=True))
        return compared(self.name, labels, output, self.is_keras3, self.is_keras3 and self.is_loss and is_object)

    @property
    def cause(self) -> object:
        """What the scorings share that one edit mends, such as the loss and the metrics of one model."""
        made = self.output.shape.source
        return (made.node if made else self.node, self.labels.shape.row.sizes, self.output.shape.row.sizes)

    def sized(self, shape: Shape) -> Shape:
        """Returns the shape with the number of samples in the first batch, if that is known."""
        size = batch_size(self.feed) if self.feed and shape.at(0) == BATCH else None
        return shape.with_first(size) if size else shape

    @cached_property
    def own_steps(self) -> list[Step]:
        """The steps that a loss of the project's takes on what Keras gives it."""
        function, program = self.objective.function, self.program
        frame = program.standalone_frame(function) or (function.rehearsal if function else None)
        labels, output = self.labels.shape, self.output.shape
        if frame is None or self.feed is None or labels.is_open or output.is_open:
            return []
        # Keras 3 evens the ranks for a function, but not for a method of a class.
        if not (self.is_keras3 and isinstance(self.objective.value, Instance)):
            ways = aligned(labels.sizes, output.sizes)
            if len(ways) > 1 or (not self.is_keras3 and labels.rank != output.rank):
                return []
            labels, output = Shape(ways[0][0], source=labels.source), Shape(ways[0][1], source=output.source)
        steps: list[Step] = []
        inference_of(program).rerun(frame, Tensor(labels), Tensor(output), inner=steps)
        return steps


def compile_of(feed: Feed) -> Compile | None:
    """Returns the `compile` that is certain to be in force, if Keras's own step scores the data."""
    if feed.has_own_step or "predict" in (feed.call.method or ""):
        return None
    return Compile.of(network_of(feed.model, feed.program, feed.call))


def batch_size(feed: Feed) -> int | None:
    """Returns the number of samples in the first batch."""
    if dataset := dataset_of(feed.stream, feed.program):
        sizes = {whole_number(call.value("batch_size")) for call in dataset.calls if call.value("batch_size")}
        return sizes.pop() if len(sizes) == 1 else None
    return feed.slice_size


def _compiled(feed: Feed) -> Iterator[Scoring]:
    compiled, labels, call, program = compile_of(feed), feed.labels, feed.call, feed.program
    if compiled is None or labels is None or feed.passage is None or any(s.mismatch for s in feed.passage.with_inner()):
        return
    is_apart = call.is_local and not feed.is_validation and call.argument("y")
    node, output, heads = call.written("y") if is_apart else feed.node, feed.passage.output.data, compiled.heads
    if len(heads) > 1:
        for loss, head in compiled.paired_heads:
            place = heads.index(head)
            truth, scores = (_part(each, place, head.name, len(heads)) for each in (labels, output))
            yield Scoring(call, program, loss, truth, scores, node, True, feed)
        return
    is_listed = heads and isinstance(network_of(feed.model, program, call).outputs, Sequence)
    scores, metrics = heads[0].tensor if is_listed else single(output), compiled.given("metrics")
    if compiled.only_loss:
        yield Scoring(call, program, compiled.only_loss, single(labels), scores, node, True, feed)
    for metric in metrics.items if isinstance(metrics, Sequence) and metrics.is_exact else ():
        yield Scoring(call, program, Objective(metric), single(labels), scores, node, False, feed)


def _in_own_step(feed: Feed, step: Frame, view: Inference) -> Iterator[Scoring]:
    """A model's own step may score the data itself, or ask for the loss that it was compiled with."""
    program = feed.program
    calls = list(program.within(step, Call))
    yield from _called(calls, view)
    compiled = Compile.of(network_of(feed.model, program, feed.call))
    for call in (each for each in calls if each.receiver is feed.model and each.is_reachable and not each.body):
        places = _ASKING_FOR_LOSS.get(call.method, ())
        if places and compiled and compiled.only_loss and len(compiled.heads) <= 1 and (site := call.site):
            labels, output = (single(view.data(call.value(name, at) or NONE)) for name, at in places)
            yield Scoring(call, program, compiled.only_loss, labels, output, site.node, True)


def _part(data: Data, place: int, name: object, count: int) -> Tensor:
    if isinstance(data, dict):
        return single(data.get(str(name), ANY))
    return single(data[place]) if isinstance(data, tuple) and len(data) == count else ANY


def _called(calls: Iterable[Call], inference: Inference) -> Iterator[Scoring]:
    for call in calls:
        if call.method in ("__call__", "update_state") and call.receiver and call.receiver.is_a(LOSS, METRIC):
            objective, names = Objective(call.receiver), ("y_true", "y_pred")
        elif (call.name or "").startswith(("keras.losses.", "keras.metrics.")) and not call.result.type:
            objective, names = Objective(call.callee), ("y_true", "y_pred")
        elif (call.name or "").startswith("keras.ops.") and (call.name or "").endswith("_crossentropy"):
            objective, names = Objective(call.callee), ("target", "output")
        elif call.name in ON_LOGITS:
            objective, names = Objective(call.callee), ("labels", "logits")
        else:
            continue
        if (objective.built_in or call.name in ON_LOGITS) and call.is_reachable and (site := call.site):
            labels, output = (single(inference.data(call.value(name, at) or NONE)) for at, name in enumerate(names))
            yield Scoring(
                call, inference.program, objective, labels, output, site.node, not objective.value.is_a(METRIC)
            )
