"""The operations on data that surely raise, other than the steps of a model."""

from collections.abc import Iterable, Iterator

from tf_lint.library.calls.indexing import need_room
from tf_lint.library.calls.streams import function_given, spread
from tf_lint.library.calls.tables import need_column
from tf_lint.library.datasets import STEPS_WITH_FUNCTIONS
from tf_lint.library.program import Program
from tf_lint.library.shapes import UNKNOWN, MismatchError
from tf_lint.library.tensor import ANY, Output, TensorKind, single
from tf_lint.model.tensors.inference import Inference, inference_of
from tf_lint.model.tensors.parts import failed_items, item_of
from tf_lint.model.tensors.steps import Step
from tf_lint.model.tensors.survey import called_steps
from tf_lint.trace.events import Call, Event, Indexing, Operation, Store
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import Frame
from tf_lint.trace.values import Item, constant


@remembered
def failed_operations(program: Program) -> list[Step]:
    """Returns a step with a mismatch for each of them. None of these is among `called_steps`."""
    if not program.is_tensorflow_code(Event(program.tree.module, program.main, 0)):
        return []
    inference, listed = inference_of(program), {step.event for step in called_steps(program) if step.mismatch}
    events = sorted((*program.events(Call), *program.events(Operation)), key=lambda event: event.order)
    indexings = (each for each in program.events(Indexing) if each.is_reachable)
    failed = [*_failures(events, inference), *failed_items(indexings, inference), *_failed_stores(inference)]
    for frame, view in _mapped_functions(inference):
        failed += (step for step in view.steps_within(frame) if step.mismatch)
    return list({step.node: step for step in reversed(failed) if step.event not in listed}.values())[::-1]


def _failures(events: Iterable[Event], inference: Inference) -> Iterator[Step]:
    steps = (inference.outcome(event) for event in events if event.is_reachable)
    return (step for step in steps if step and step.mismatch)


def _mapped_functions(inference: Inference) -> Iterator[tuple[Frame, Inference]]:
    """Yields each function of a dataset's step, with a view in which it is given the dataset's element."""
    for call in inference.program.method_calls(*STEPS_WITH_FUNCTIONS):
        element = inference.element(call.receiver) if call.receiver and call.callbacks and call.is_reachable else ANY
        if element != ANY and (frame := function_given(call, element)):
            yield frame, inference.entering(frame, *spread(element))


def _failed_stores(inference: Inference) -> Iterator[Step]:
    """Yields each `array[index] = value` where the index or the value does not fit."""
    for store in inference.program.events(Store):
        if not (store.base and store.index and store.is_reachable):
            continue
        x = single(inference.data(store.base))
        try:
            if x.holder == "frame" and x.shape.rank == 2 and isinstance(constant(store.index), str):
                x, table = single(inference.data(store.value)), x
                need_column(table, x)
            elif x.kind is TensorKind.ARRAY and x.holder is None:
                target = single(item_of(Item(store.base, store.index), inference))
                # An array of objects takes anything.
                need_room(
                    target.shape if x.dtype and x.dtype.is_number else UNKNOWN, inference.array(store.value).shape
                )
        except MismatchError as error:
            yield Step("[]", store, store.node, x, Output(), None, error.with_traceback(None))
