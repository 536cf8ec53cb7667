"""The names by which a model's layers, inputs and outputs are looked up."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tf_lint.library.externals import is_layer_call
from tf_lint.library.layers import INPUT, MERGE_FUNCTIONS
from tf_lint.library.program import Program
from tf_lint.library.results import LAYER, MODEL
from tf_lint.model.network.constructions import callee_name
from tf_lint.model.network.networks import Network, Style, network_of
from tf_lint.trace.events import Call, Store
from tf_lint.trace.lineage import leaves
from tf_lint.trace.values import NONE, Const, Instance, Item, Mapping, Member, Result, Sequence, Value, constant

_CELLS = tuple(f"keras.layers.{name}Cell" for name in ("GRU", "LSTM", "SimpleRNN"))
_SEVERAL_OUTPUTS = ("keras.layers.Bidirectional", "keras.layers.Lambda", "keras.layers.TimeDistributed", MODEL)
# The layers that prepare images hand a dict on, with its boxes and masks.
_STRUCTURED = re.compile(
    "Attention|Cell|FeatureSpace|Identity|Pipeline"
    "|AutoContrast|BoundingBoxes|CenterCrop|Equalization|Mix|Mosaic|Rand|Resizing|Solarization"
)


@dataclass(frozen=True)
class Name:
    """A name that the program gives, or else the stem of the one that Keras makes up. With neither, it is unknown."""

    given: str | None = None
    stem: str | None = None

    def may_be(self, key: str) -> bool:
        """Keras numbers its names by the layers made before, in any cell or file, so any number may be right."""
        if self.given is not None:
            return key == self.given
        return self.stem is None or re.search(self.stem, key.replace("_", "")) is not None


@dataclass(frozen=True)
class Ports:
    """A Functional model's inputs or outputs, each of which is known to be one tensor."""

    names: tuple[Name, ...]
    is_dict: bool

    def __len__(self) -> int:
        return len(self.names)

    @property
    def given(self) -> list[str]:
        return given_names(self.names)

    def may_have(self, key: str) -> bool:
        return any(name.may_be(key) for name in self.names)


def given_names(names: Iterable[Name]) -> list[str]:
    return [name.given for name in names if name.given is not None]


def inputs_of_model(network: Network) -> Ports | None:
    """Returns the inputs that a Functional model must be given, or None if one is unknown or optional."""
    return _ports(network.inputs, network, _input_name)


def outputs_of_model(network: Network) -> Ports | None:
    """Returns a Functional model's outputs, or None if one may stand for several."""
    return _ports(network.outputs, network, _output_name)


def layer_names_of(network: Network) -> list[Name] | None:
    """Returns the names that `get_layer` finds, or None unless all the layers are known."""
    if not network.is_complete or (isinstance(network.value, Instance) and network.value.cls.find("layers")):
        return None
    if any(
        each.name in ("_name", "name") and not isinstance(each.base, Instance) for each in network.program.events(Store)
    ):
        return None
    if network.style is Style.SEQUENTIAL:
        return [name_of(each, network) for each in network.layers]
    starts = list(leaves(network.inputs or NONE))
    made = [each.origin for each in network.tensors() if not isinstance(each, Sequence | Mapping | Item | Const)]
    # Keras 2 makes a layer of every op, and a model that starts in the middle gets an input layer of its own.
    if not all(call and (is_layer_call(call) or call.name in MERGE_FUNCTIONS) for call in made):
        return None
    layers = (*network.layers, *(call.result for call in network.merges()))
    return [*(name_of(each, network) for each in layers), *(_input_name(each, network) or Name() for each in starts)]


def name_of(layer: Value, network: Network) -> Name:
    part, made = network.part(layer), layer.origin
    if part.name:
        return Name(given=part.name)
    if made is None or part.naming is None or part.naming.given("name") != NONE or layer.is_a(MODEL):
        return Name()
    if made.name == INPUT or layer.is_a("keras.layers.InputLayer"):
        return Name(stem="input|kerastensor")
    return Name(stem=rf"^{re.escape(callee_name(made).lower().replace('_', ''))}\d*$")


def _ports(ends: Value | None, network: Network, name: Callable[[Value, Network], Name | None]) -> Ports | None:
    if ends is None or (isinstance(ends, Sequence | Mapping) and not ends.is_exact):
        return None
    if isinstance(network.value, Instance) and any(map(network.value.cls.find, ("call", "__call__"))):
        return None
    tensors = (
        ends.entries.values() if isinstance(ends, Mapping) else ends.items if isinstance(ends, Sequence) else [ends]
    )
    names = [found for each in tensors if (found := name(each, network))]
    if len(names) != len(tensors):
        return None
    if isinstance(ends, Mapping):
        return Ports(tuple(Name(str(key)) for key in ends.entries), is_dict=True)
    return Ports(tuple(names), is_dict=False)


def _input_name(tensor: Value, network: Network) -> Name | None:
    made = tensor.origin
    is_required = made and made.name == INPUT and made.given("optional") in (NONE, Const(False))
    return name_of(tensor, network) if is_required else None


def _output_name(tensor: Value, network: Network) -> Name | None:
    call = tensor.origin
    if call and call.name in MERGE_FUNCTIONS:
        return name_of(tensor, network)
    return name_of(call.receiver, network) if call and call.receiver and gives_one_tensor(call) else None


def gives_one_tensor(call: Call) -> bool:
    """Whether it applies a built-in layer that, as it is set up, has a single output."""
    return is_layer_call(call) and call.is_whole and has_one_output(call.receiver)


def has_one_output(layer: Value | None) -> bool:
    if not (isinstance(layer, Result) and layer.call.constructs(LAYER)):
        return False
    is_asked_for_more = layer.call.given("return_state") not in (NONE, Const(False))
    is_open = layer.is_a(*_SEVERAL_OUTPUTS) or _STRUCTURED.search(layer.call.name or "")
    # A project's cell may give a structure of outputs.
    cell = layer.call.value("cell", 0) if layer.call.name == "keras.layers.RNN" else None
    is_nested = cell is not None and not (isinstance(cell, Result) and cell.is_a(*_CELLS))
    return not (is_asked_for_more or is_open or is_nested)


def picked_layer(value: Value, program: Program) -> tuple[Network, Value] | None:
    """Returns the model and the layer that `model.get_layer(name)` or `model.layers[index]` surely is."""
    made = value.origin
    if made and made.receiver and made.is_method(MODEL, "get_layer"):
        model, key = made.receiver, constant(made.value("name")) or constant(made.value("index"))
    elif isinstance(value, Item) and isinstance(value.base, Member) and value.base.name == "layers":
        model, key = value.base.base, constant(value.index)
    else:
        return None
    network = network_of(model, program)
    if not isinstance(model, Result) or not network.is_complete or network.calls("pop"):
        return None
    layers = [each for each in network.layers if not each.is_made_by(INPUT, "keras.layers.InputLayer")]
    if isinstance(key, str):
        return next(((network, each) for each in layers if network.part(each).name == key), None)
    if network.style is Style.FUNCTIONAL:
        # Only a plain chain lists its layers in the order of their calls, after that of its input.
        is_chain = len(network.tensors()) == len(layers) and not isinstance(network.inputs, Sequence | Mapping)
        key = key - (key > 0) if is_chain and isinstance(key, int) and key else None
    elif network.calls("add") and isinstance(key, int) and key < 0:
        # More layers may be added after it is picked.
        return None
    return (network, layers[key]) if isinstance(key, int) and -len(layers) <= key < len(layers) else None
