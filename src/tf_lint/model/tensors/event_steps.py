"""The step that a call or an operator takes, by the model of that call."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.applications import need_image_size
from tf_lint.library.calls.inputs import INPUTS
from tf_lint.library.calls.operators import BROADCASTING, OPERATORS, computed
from tf_lint.library.calls.through_numpy import still_a_frame
from tf_lint.library.externals import is_layer_call
from tf_lint.library.registry import EFFECTS, OPS, STREAMS
from tf_lint.library.results import is_application
from tf_lint.library.tensor import ANY, Output, single
from tf_lint.model.network.naming import picked_layer
from tf_lint.model.tensors.effects import effect_name, op_effect, stream_name
from tf_lint.model.tensors.layer_calls import layer_step
from tf_lint.model.tensors.steps import Step, layer_name
from tf_lint.trace.events import Call, Event, Operation
from tf_lint.trace.values import Result

if TYPE_CHECKING:
    from tf_lint.model.tensors.inference import Inference


def network_step(event: Event, inference: Inference) -> Step | None:
    """Returns the application of a layer or an op that an event is, if it is one."""
    if isinstance(event, Call):
        return _call_step(event, inference)
    return _operator_step(event, inference) if isinstance(event, Operation) else None


def data_step(event: Event, inference: Inference) -> Step | None:
    """Returns what an event makes of data or of a dataset's element."""
    if isinstance(event, Operation):
        return _operation(event, inference) if event.operator in OPERATORS else None
    if not isinstance(event, Call):
        return None
    if is_application(event.name or ""):
        return Step.taken(
            layer_name(event.result), event, event.node, (), lambda: need_image_size(Arguments(event, inference))
        )
    of_data = effect_name(event, inference)
    if not (name := of_data or stream_name(event)):
        return None
    arguments, subject = Arguments(event, inference), event.receiver if event.name is None else None
    if arguments.is_refused:
        return None
    if of_data:
        effect, given = EFFECTS[name], inference.data_at(subject, event) if subject else arguments.data(0)
    else:
        effect, given = STREAMS[name], inference.element(subject) if subject else ANY
    return Step.taken(
        arguments.kind, event, event.node, given, lambda: Output(still_a_frame(effect(arguments, given), arguments))
    )


def _operator_step(operation: Operation, inference: Inference) -> Step | None:
    given = map(inference.data, operation.operands) if operation.operator in BROADCASTING else ()
    return _operation(operation, inference) if any(single(each).shape.sizes for each in given) else None


def _operation(operation: Operation, inference: Inference) -> Step:
    given = tuple(map(inference.data, operation.operands))
    return Step.taken(
        operation.operator, operation, operation.node, given, lambda: Output(computed(operation, inference), 0)
    )


def _call_step(call: Call, inference: Inference) -> Step | None:
    if call.receiver and is_layer_call(call):
        picked = picked_layer(call.receiver, inference.program)
        return layer_step(call, picked[1] if picked and isinstance(picked[1], Result) else call.receiver, inference)
    if (name := call.name) is None or name not in OPS or call.result.type:
        return None
    op, is_layer = Arguments(call, inference), name.startswith("keras.layers.")
    given = () if name in INPUTS else op.data(0)
    title, layer = (op.kind.title(), call.result) if is_layer else (op.kind, None)
    return Step.taken(title, call, call.node, given, lambda: op_effect(name, op, given), layer)
