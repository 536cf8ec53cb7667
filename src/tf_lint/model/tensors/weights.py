"""The weights that a layer or a model hands out."""

from tf_lint.library.results import LAYER, MODEL
from tf_lint.library.shapes import Shape, Source
from tf_lint.library.tensor import ANY, Data, Output, Tensor, TensorKind
from tf_lint.model.network.naming import picked_layer
from tf_lint.model.network.networks import Style, network_of
from tf_lint.model.tensors.sequential import Chain
from tf_lint.model.tensors.steps import Applier, layer_name
from tf_lint.trace.events import Call, Event
from tf_lint.trace.references import mentions
from tf_lint.trace.values import Member, Result, Value

_PLACES = {"bias": -1, "embeddings": 0, "kernel": 0}


def weight_of(member: Member, inference: Applier) -> Data | None:
    """Returns a layer's `kernel`, `bias`, `embeddings` or `weights`, or None if the member is something else."""
    if member.name not in (*_PLACES, "weights") or not member.base.is_a(LAYER) or member.base.is_a(MODEL):
        return None
    weights = [Tensor(each, kind=TensorKind.TENSOR) for each in _shapes(member.base, None, inference) or ()]
    if member.name == "weights":
        return tuple(weights) or ANY
    return weights[_PLACES[member.name]] if len(weights) > (member.name == "bias") else ANY


def copied_weights(call: Call, inference: Applier) -> Data:
    """Returns what `get_weights` gives."""
    shapes = _shapes(call.receiver, call, inference) if call.receiver else None
    return ANY if shapes is None else tuple(Tensor(each, kind=TensorKind.ARRAY) for each in shapes)


def _shapes(holder: Value, at: Event | None, inference: Applier) -> list[Shape] | None:
    """Returns the shapes of all the weights that it has once it is built."""
    network, layer = picked_layer(holder, inference.program) or (None, holder)
    if not isinstance(layer, Result) or not layer.call.constructs(LAYER):
        return None
    if inference.program.has_method_call("enable_lora", "quantize"):
        return None
    if layer.is_a(MODEL):
        own = network_of(layer, inference.program, at)
        # A frozen layer's weights come last in some releases.
        if own.style is not Style.SEQUENTIAL or not own.is_complete or mentions(inference.program, "trainable"):
            return None
        parts = [_listed(step.layer, step.output) for step in Chain(own, inference).follow()[1] if step.layer]
        return (
            None
            if None in parts or not parts or len(set(own.layers)) < len(own.layers)
            else [each for part in parts for each in part or ()]
        )
    if network and network.style is Style.SEQUENTIAL:
        steps = (step for step in Chain(network, inference).follow()[1] if step.layer is layer)
        return next((_listed(layer, step.output) for step in steps), None)
    calls = inference.program.calls_on(layer, "__call__")
    given = inference.data(calls[0].values[0]) if len(calls) == 1 and calls[0].arguments else ANY
    return _listed(layer, inference.apply(layer, given, layer.call, layer.call.node).output)


def _listed(layer: Value, output: Output) -> list[Shape] | None:
    if output.parameters == 0:
        return []
    if output.kernel is None or output.other_weights is None or (made := layer.origin) is None:
        return None
    source = Source(layer_name(layer), made.node, made.path, made)
    return [each.made_by(source) for each in (output.kernel, *output.other_weights)]
