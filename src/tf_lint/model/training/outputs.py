"""A model's outputs, each with the layer that makes it and what is known of it."""

from dataclasses import dataclass

from tf_lint.library.externals import is_layer_call
from tf_lint.library.tensor import ANY, Tensor, single
from tf_lint.model.network.networks import Network, Style
from tf_lint.model.tensors.inference import inference_of, tensor_of
from tf_lint.trace.values import Mapping, Result, Sequence, Value, constant


@dataclass(frozen=True, eq=False)
class Head:
    name: object
    """Its key in a dict of losses, if that is known."""
    layer: Value | None
    """The last layer."""
    tensor: Tensor


def heads_of(network: Network) -> list[Head] | None:
    """Returns a model's outputs in order, or None if even their number is unknown."""
    program = network.program
    outputs = network.outputs or (network.forward.returned if network.forward else None)
    if isinstance(outputs, Mapping) and outputs.is_exact:
        return [Head(key, layer_behind(each), tensor_of(each, program)) for key, each in outputs.entries.items()]
    if isinstance(outputs, Result) or (isinstance(outputs, Sequence) and outputs.is_exact):
        values = outputs.items if isinstance(outputs, Sequence) else (outputs,)
        return [
            Head(_name(each) if network.outputs else None, layer_behind(each), tensor_of(each, program))
            for each in values
        ]
    if outputs or network.is_extended_later:
        return [Head(None, None, ANY)] if network.style is Style.SEQUENTIAL else None
    tensor = single(inference_of(program).output(network.value, ANY, network.at).data)
    last = network.slots[-1].layer if network.slots and network.slots[-1].is_certain else None
    return [Head(None, last, tensor)] if network.style is Style.SEQUENTIAL or tensor.scores else None


def _name(tensor: Value) -> object:
    made = (layer := layer_behind(tensor)) and layer.origin
    return constant(made.value("name")) if made else None


def layer_behind(tensor: Value) -> Value | None:
    """Returns the layer whose output it is."""
    return tensor.origin.receiver if tensor.origin and is_layer_call(tensor.origin) else None
