"""What `fit` and its kin demand of their arguments, whatever the model does with them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from tf_lint.library.program import Program
from tf_lint.library.results import DATASET
from tf_lint.library.shapes import UNKNOWN, Shape
from tf_lint.library.sizes import Count, as_int, differ
from tf_lint.library.tensor import ANY, Data, TensorKind, shapes_in, single
from tf_lint.model.feeding.scorings import batch_size, compile_of
from tf_lint.model.network.networks import network_of
from tf_lint.model.tensors.batches import Feed, declared_shape
from tf_lint.model.tensors.certainty import is_certain
from tf_lint.model.tensors.inference import inference_of, tensor_of
from tf_lint.model.tensors.kinds import tensor_kind
from tf_lint.model.tensors.mismatches import Misfit
from tf_lint.trace.lineage import leaves, operands
from tf_lint.trace.values import Const, Mapping, Sequence, Value, constant


@dataclass(frozen=True, eq=False)
class FeedMismatch(Misfit):
    @classmethod
    def search(cls, program: Program) -> Iterator[FeedMismatch]:
        for feed in program.all(Feed):
            # Arrays that the model refuses are a cause of their own.
            if not (feed.passage and any(step.mismatch for step in feed.passage.with_inner())):
                checks = (_unequal, _listed, _empty, _scalar, _unlabelled, _unweighable, _resized, _sized_by_samples)
                found = (check(feed) for check in checks)
                yield from list(filter(None, found))[:1]


def _found(
    message: str, feed: Feed, shape: Shape, other: Shape | None = None, **details: object
) -> FeedMismatch | None:
    sources = [
        each.source if each and each.source and each.source.root is not feed.call else None for each in (shape, other)
    ]
    if not is_certain(feed.call, *(each.root for each in sources if each)):
        return None
    details |= {"method": feed.call.method, "shape": str(shape), "other": str(other)}
    related, cause = list(filter(None, sources[:1])), (message, feed.model, shape, other)
    return FeedMismatch(message, feed.call, feed.node, details=details, related=related, link=sources[1], cause=cause)


def _unequal(feed: Feed) -> FeedMismatch | None:
    shapes = list(shapes_in(feed.parts)) if feed.is_sliced else []
    is_split = not feed.is_validation and feed.call.method == "fit" and not _is_off(feed, "validation_split")
    for first, second in combinations(shapes, 2):
        counts = as_int(first.at(0)), as_int(second.at(0))
        # `validation_split` cuts every array down to the length of the first.
        may_be_cut = is_split and not (first is shapes[0] and counts[0] and counts[1] and counts[1] < counts[0])
        if differ(first.at(0), second.at(0)) and not may_be_cut:
            return _found("samples", feed, first, second)
    return None


def _listed(feed: Feed) -> FeedMismatch | None:
    """Keras 2 converts lists of numbers, unless an array comes with them. Keras 3 never does."""
    values = list(filter(None, map(feed.call.value, ("x", "y")))) if feed.is_sliced and not feed.is_validation else []
    lists = [each for each in values if _lists_numbers(each, feed.program)]
    if not lists or not (
        feed.is_keras3 or any(tensor_kind(each) is TensorKind.ARRAY for each in values if each not in lists)
    ):
        return None
    found = _found("list", feed, tensor_of(lists[0], feed.program).shape)
    name = "x" if lists[0] is feed.call.value("x") else "y"
    return replace(found, node=feed.call.written(name)) if found and feed.call.is_local else found


def _lists_numbers(value: Value, program: Program) -> bool:
    if not isinstance(value, Sequence):
        return tensor_of(value, program).holder == "ragged"
    numbers = [each for each in leaves(value) if not isinstance(constant(each), str)]
    return value.kind == "list" and bool(numbers) and all(tensor_of(each, program).shape.rank == 0 for each in numbers)


def _empty(feed: Feed) -> FeedMismatch | None:
    shape = next(shapes_in(feed.inputs), UNKNOWN)
    is_run = feed.is_sliced and feed.call.method == "predict" and not feed.has_own_step
    return _found("no-samples", feed, shape) if is_run and shape.at(0) == 0 else None


def _is_off(feed: Feed, name: str) -> bool:
    given = feed.call.value(name)
    return isinstance(given, Const) and not given.value


def _scalar(feed: Feed) -> FeedMismatch | None:
    """Keras 3 takes no scalar from a generator. From a dataset, one meets the model's declared input."""
    if feed.is_sliced and feed.is_keras3 and not feed.is_validation:
        return _lone_number(feed)
    if not (feed.stream and feed.is_keras3) or feed.has_own_step:
        return None
    checked: Data = feed.parts
    if feed.stream.is_a(DATASET):
        checked = single(feed.inputs) if network_of(feed.model, feed.program).declares_input else ()
    return next((_found("scalar", feed, shape) for shape in shapes_in(checked) if shape.rank == 0), None)


def _lone_number(feed: Feed) -> FeedMismatch | None:
    """Returns the finding for one number that stands among several arrays of samples."""
    for listed in (
        each for each in map(feed.call.value, ("x", "y")) if isinstance(each, Sequence | Mapping) and each.is_exact
    ):
        parts = [
            tensor_of(each, feed.program)
            for each in operands(listed)
            if constant(each) is None or isinstance(constant(each), int | float)
        ]
        if any(x.kind and x.shape.rank for x in parts):
            return next((_found("scalar", feed, x.shape) for x in parts if x.shape.rank == 0), None)
    return None


def _unlabelled(feed: Feed) -> FeedMismatch | None:
    compiled = compile_of(feed) if feed.labels is None and not isinstance(feed.inputs, dict) else None
    objective = compiled.only_loss if compiled and feed.is_keras3 else None
    # Keras 3 converts the labels for a project's loss even if that ignores them.
    function = objective.function if objective else None
    own = (function.owner or function).name if function and function.name != "__call__" else None
    loss = objective and (objective.built_in or own)
    return _found("no-labels", feed, next(shapes_in(feed.inputs), UNKNOWN), objective=loss) if loss else None


def _unweighable(feed: Feed) -> FeedMismatch | None:
    """Keras 3 looks up one class for each sample of an array."""
    given = feed.call.value("class_weight") if not feed.is_validation else None
    weights = (
        inference_of(feed.program).array(given) if given and tensor_of(given, feed.program).holder != "frame" else ANY
    )
    if weights.shape.rank == 1 and not feed.has_own_step:
        return _found("unkeyed-weights", feed, weights.shape)
    labels = single(feed.labels or ()).shape
    is_weighted = isinstance(feed.call.value("class_weight"), Mapping) and not feed.is_validation
    has_many = (labels.rank or 0) > 2 and any(differ(size, 1) for size in labels.sizes[1:-1])
    return (
        _found("class-weights", feed, labels)
        if is_weighted and has_many and feed.is_sliced and feed.is_keras3
        else None
    )


def _resized(feed: Feed) -> FeedMismatch | None:
    """A stateful layer keeps one state for each sample of the batch that it was built for."""
    network = network_of(feed.model, feed.program, feed.call)
    made = (each.origin for each in network.certain_layers if each.origin)
    if feed.has_own_step or not any(each.value("stateful") == Const(True) for each in made):
        return None
    # `predict` is often given just one batch, which is then no larger than its samples.
    if feed.call.method == "predict" and feed.is_sliced and single(feed.inputs).shape.at(0) is None:
        return None
    built, size = declared_shape(network).at(0), batch_size(feed)
    return (
        _found("stateful", feed, single(feed.inputs).shape, size=size, expected=built) if differ(built, size) else None
    )


def _sized_by_samples(feed: Feed) -> FeedMismatch | None:
    """A whole table may be square, but a share of its rows is not."""
    shape = single(feed.inputs).shape
    if not (feed.is_sliced and isinstance(rows := shape.at(0), Count) and rows.share != 1) or feed.has_own_step:
        return None
    declared = declared_shape(network_of(feed.model, feed.program, feed.call))
    is_taken = shape.rank == declared.rank == 2 and declared.at(1) == rows != shape.at(1)
    return _found("sample-count", feed, shape, declared, size=str(rows)) if is_taken else None
