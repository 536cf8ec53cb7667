"""The elements of datasets."""

from collections.abc import Callable
from dataclasses import replace

from tf_lint.library.arguments import Arguments, Evaluator
from tf_lint.library.calls.indexing import row_of
from tf_lint.library.calls.records import as_declared
from tf_lint.library.datasets import SIZE_KEEPING_STEPS
from tf_lint.library.registry import models, models_stream, op_names
from tf_lint.library.results import DATASET
from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, as_shape, refusal, shared_length
from tf_lint.library.sizes import BATCH, Batch, Size, as_int
from tf_lint.library.tensor import ANY, Data, Tensor, TensorKind, either_data, mapped, shapes_in, single
from tf_lint.trace.binding import Signature, bind
from tf_lint.trace.events import Call
from tf_lint.trace.places import Frame
from tf_lint.trace.values import Mapping, Sequence, Value


def _structure(value: Value | None, leaf: Callable[[Value], Data]) -> Data:
    """To tf.data a tuple or a dict is a structure, whereas a list becomes one tensor."""
    if isinstance(value, Sequence) and value.kind == "tuple":
        is_plain = value.is_exact and not value.fields
        return tuple(_structure(each, leaf) for each in value.items) if is_plain else ANY
    if isinstance(value, Mapping):
        is_named = value.is_exact and value.entries and all(isinstance(key, str) for key in value.entries)
        return {str(key): _structure(each, leaf) for key, each in value.entries.items()} if is_named else ANY
    return leaf(value) if value else ANY


def _converted(value: Value | None, evaluator: Evaluator) -> Data:
    def leaf(part: Value) -> Data:
        is_list = any(isinstance(each, Sequence) and each.kind != "tuple" for each in part.options)
        data = evaluator.array(part) if is_list else evaluator.data(part)
        return mapped(lambda x: x.as_array, data)

    return _structure(value, leaf)


@models_stream(".from_tensor_slices")
def from_tensor_slices(call: Arguments) -> Data:
    whole = _converted(call.call.value("tensors", 0), call.evaluator)
    for shape in (each for each in shapes_in(whole) if each.rank == 0):
        raise MismatchError("op-rank", shape, Shape(("N", "...")))
    shared_length(list(shapes_in(whole)))
    return mapped(row_of, whole)


@models_stream("tensorflow.data.Dataset.from_tensors")
def from_tensors(call: Arguments) -> Data:
    return _converted(call.call.value("tensors", 0), call.evaluator)


@models_stream("tensorflow.data.Dataset.range")
def numbers(call: Arguments) -> Tensor:
    return Tensor(Shape(()), dtype=call.gives(None if call.value("output_type") else "int64"))


@models_stream(*(f"tensorflow.data.{name}" for name in ("Dataset.list_files", "TextLineDataset", "TFRecordDataset")))
@models(*op_names("io.read_file"))
def strings(call: Arguments) -> Tensor:
    return Tensor(Shape(()), dtype=call.gives("string"))


@models_stream("tensorflow.data.experimental.CsvDataset")
def csv_rows(call: Arguments) -> Data:
    columns = call.value("record_defaults")
    return (Tensor(Shape(())),) * len(columns.items) if isinstance(columns, Sequence) and columns.is_exact else ANY


@models_stream("tensorflow.data.Dataset.from_generator")
def from_generator(call: Arguments) -> Data:
    callbacks = call.call.callbacks
    return as_declared(call, call.evaluator.element(callbacks[0].result) if len(callbacks) == 1 else ANY)


@models_stream("tensorflow.data.Dataset.zip")
def zipped(call: Arguments) -> Data:
    parts = tuple(_structure(each.value, call.evaluator.element) for each in call.call.positional)
    return ANY if not call.call.is_whole or not parts else parts[0] if len(parts) == 1 else parts


def spread(element: Data) -> tuple[Data, ...]:
    """Returns the arguments that a step gives its function."""
    return element if isinstance(element, tuple) else (element,)


def function_given(step: Call, element: Data) -> Frame | None:
    """Returns the run of a step's function, if the element's parts are surely what its first parameters get."""
    callback = step.callbacks[0] if len(step.callbacks) == 1 else None
    # `functools.partial` puts its own arguments first, and an unknown decorator hides the result.
    if callback is None or callback.positional or callback.result.origin is callback:
        return None
    frame = callback.body
    if frame is None or frame.function is None:
        return None
    signature = Signature.of(frame.function.node.parameters[frame.receiver is not None :])
    keywords = {each.keyword: ANY for each in callback.arguments if each.keyword}
    is_refused = element != ANY and bind(signature, spread(element), keywords, is_whole=True).fails
    return None if is_refused or signature.has_varargs else frame


@models_stream(".map")
def map_elements(step: Arguments, element: Data) -> Data:
    if (frame := function_given(step.call, element)) is None:
        return ANY
    # At the top, a list is taken for a tuple.
    returned = replace(frame.returned, kind="tuple") if isinstance(frame.returned, Sequence) else frame.returned
    return _converted(returned, step.evaluator.entering(frame, *spread(element)))


@models_stream(".flat_map", ".interleave")
def flat_map(step: Arguments, element: Data) -> Data:
    frame = function_given(step.call, element)
    return step.evaluator.entering(frame, *spread(element)).element(frame.returned) if frame and frame.returned else ANY


@models_stream(".filter")
def filtered(step: Arguments, element: Data) -> Data:
    frame = function_given(step.call, element) if step.call.is_method(DATASET) else None
    if frame and frame.returned:
        answer = step.evaluator.entering(frame, *spread(element)).data(frame.returned)
        x = single(answer)
        if not isinstance(answer, Tensor) or x.shape.min_rank or (x.dtype and x.dtype.name != "bool"):
            raise refusal("-> bool", f"-> {', '.join(map(str, shapes_in(answer)))}")
    return mapped(lambda x: x.thinned, element)


def _regrouped(element: Data, change: Callable[[Shape], Shape]) -> Data:
    """What is wholly unknown stays so, since it may be a tuple."""
    return mapped(lambda x: x if x == ANY or x.holder else x.with_shape(replace(change(x.shape), source=None)), element)


def _batch_size(step: Arguments) -> Size:
    size = as_int(step.option(1, "batch_size"))
    window = single(step.evaluator.data(step.call.receiver)) if step.call.receiver else ANY
    if window.holder == "window":
        if step.call.is_whole and not step.find(1, "batch_size"):
            raise refusal("batch_size", "()")
        return size if window.shape.at(0) == size or step.flag("drop_remainder") else None
    if _has_one_element(step.call.receiver):
        return 1
    return BATCH if not size or size < 0 else size if step.flag("drop_remainder") else Batch(size)


def _has_one_element(dataset: Value | None) -> bool:
    made = dataset.origin if dataset else None
    if made and made.method in SIZE_KEEPING_STEPS:
        return _has_one_element(made.receiver)
    return made is not None and made.method == "from_tensors"


@models_stream(".batch")
def batch(step: Arguments, element: Data) -> Data:
    return _regrouped(element, lambda shape: shape.stacked(_batch_size(step)))


@models_stream(".padded_batch")
def padded_batch(step: Arguments, element: Data) -> Data:
    is_stated = not step.call.lacks("padded_shapes", 1)

    def padded(shape: Shape) -> Shape:
        return (Shape((None,) * len(shape.sizes), shape.is_open) if is_stated else shape).stacked(_batch_size(step))

    _need_ranks(element, step.call.value("padded_shapes", 1), step.evaluator)
    is_zero = step.call.lacks("padding_values", 2)
    return mapped(lambda x: replace(x, ids=x.ids if is_zero else None), _regrouped(element, padded))


def _need_ranks(element: Data, shapes: Value | None, evaluator: Evaluator) -> None:
    """Raises MismatchError unless a tuple of listed shapes has one of the right rank for each part of the element."""
    if not (isinstance(shapes, Sequence) and shapes.is_exact and shapes.kind == "tuple" and isinstance(element, tuple)):
        return
    if len(shapes.items) != len(element):
        raise refusal(f"len(padded_shapes) == {len(element)}", len(shapes.items))
    for part, stated in zip(element, shapes.items, strict=True):
        shape = as_shape(evaluator.plain(stated))
        if None not in (shape.rank, single(part).shape.rank) and shape.rank != single(part).shape.rank:
            raise MismatchError("op-indices", single(part).shape, details={"count": shape.rank})


@models_stream(".ragged_batch", ".bucket_by_sequence_length")
def ragged_batch(step: Arguments, element: Data) -> Data:
    return _regrouped(element, lambda shape: UNKNOWN)


@models_stream(".rebatch")
def rebatch(step: Arguments, element: Data) -> Data:
    return _regrouped(element, lambda shape: shape.with_first(BATCH))


@models_stream(".unbatch")
def unbatch(step: Arguments, element: Data) -> Data:
    shared_length(list(shapes_in(element)))
    return mapped(row_of, element)


@models_stream(".window")
def window(step: Arguments, element: Data) -> Data:
    size = as_int(step.plain("size")) if step.flag("drop_remainder") else None
    return mapped(lambda x: x if x == ANY else replace(x, shape=x.shape.stacked(size), holder="window"), element)


@models_stream(".enumerate")
def enumerated(step: Arguments, element: Data) -> Data:
    return Tensor(Shape(()), dtype=step.gives("int64")), element


@models_stream(".concatenate")
def concatenate(step: Arguments, element: Data) -> Data:
    return either_data([element, step.evaluator.element(step.call.values[0])]) if step.call.arguments else ANY


@models_stream(".cache", ".ignore_errors", ".prefetch", ".repeat", ".shuffle", ".with_options")
def unchanged(step: Arguments, element: Data) -> Data:
    return element


@models_stream(".shard", ".skip", ".take")
def part(step: Arguments, element: Data) -> Data:
    return mapped(lambda x: x.thinned if x.ids and x.ids.is_sorted else x, element)


@models_stream(".as_numpy_iterator")
def as_numpy_iterator(step: Arguments, element: Data) -> Data:
    return mapped(lambda x: replace(x, kind=TensorKind.ARRAY), element)


@models_stream("builtins.iter")
def iterator(call: Arguments) -> Data:
    return call.evaluator.element(call.call.values[0]) if len(call.call.arguments) == 1 else ANY
