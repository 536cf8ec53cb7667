"""The arguments of a library call as numbers and tensors, bound by the signature of the Keras that the project uses."""

from __future__ import annotations

from typing import Protocol

from tf_lint.library import table
from tf_lint.library.dtypes import dtype_name, floatx, seen_at
from tf_lint.library.program import Program
from tf_lint.library.results import LAYER
from tf_lint.library.shapes import UNKNOWN, UNSURE, Shape, as_shape
from tf_lint.library.sizes import Count, Size, as_size
from tf_lint.library.spellings import Flavor
from tf_lint.library.tensor import ANY, Content, Data, Dtype, Meaning, Output, Tensor, TensorKind, single
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call, Event, Store
from tf_lint.trace.lineage import lineage
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import Frame, RunKind
from tf_lint.trace.values import NONE, Instance, Member, OneOf, Parameter, Sequence, Symbol, Value, constant

# Layers take these through `**kwargs`.
_COMMON = frozenset(
    {
        "name", "dtype", "trainable", "autocast", "activity_regularizer", "weights", "keepdims", "implementation",
        "input_shape", "input_dim", "input_length", "batch_input_shape", "batch_size", "alpha", "fused",
    }
)  # fmt: skip
_ACTIVATION_MODULES = (
    "keras.activations", "keras.ops", "keras.backend", "tensorflow", "tensorflow.nn", "tensorflow.compat.v1.nn",
)  # fmt: skip
_NAMED_ACTIVATIONS: tuple[Meaning, ...] = ("linear", "softmax", "sigmoid", "relu", "tanh")
_MEANINGS: dict[str | None, Meaning] = {name: name for name in _NAMED_ACTIVATIONS}


class Evaluator(Protocol):
    """What a library call's model may ask about the values around it."""

    program: Program

    def data(self, value: Value) -> Data: ...

    def data_at(self, value: Value, at: Event | None, is_read_again: bool = False) -> Data: ...

    def array(self, value: Value, at: Event | None = None) -> Tensor: ...

    def element(self, stream: Value) -> Data: ...

    def entering(self, frame: Frame, *given: Data) -> Evaluator: ...

    def attempt(self, layer: Value, given: Data, at: Event | None = None) -> Data: ...

    def plain(self, value: Value) -> object: ...

    def output(self, layer: Value, given: Data, at: Event | None = None) -> Output: ...


class Arguments:
    def __init__(self, call: Call, evaluator: Evaluator) -> None:
        self.call, self.evaluator, self.program = call, evaluator, evaluator.program
        self.kind = call.method or (call.name or "").rpartition(".")[2]
        self.is_method = call.name is None
        self.library = "numpy" if call.name is None else call.name.partition(".")[0]
        """The top-level package. A method is taken for an array's."""
        self.is_keras3 = self.program.is_keras3(call.flavor)
        entry = table.lookup(call.name, Flavor.KERAS3 if self.is_keras3 else Flavor.KERAS2) if call.name else None
        self._binding = call.bound_to(entry.signature) if entry and entry.signature else call.binding
        self.parameters: int | None = 0
        self.features: Size = None
        self.kernel: Shape | None = None
        self.other_weights: tuple[Shape, ...] | None = None

    @property
    def is_accepted(self) -> bool:
        """Whether a layer takes them all. One with Keras 1's `border_mode`, say, raises or means something else."""
        return not self._binding.doubled and _COMMON.issuperset(self._binding.unknown)

    @property
    def is_refused(self) -> bool:
        """Whether a keyword is doubled or has no parameter. The call then raises, or is from another release."""
        binding = self._binding
        return bool(binding.doubled or (binding.unknown and not binding.signature.has_kwargs))

    def takes(self, name: str) -> bool:
        return self._binding.signature.takes(name)

    def value(self, name: str | int) -> Value | None:
        """Returns the value given for a parameter, which is named or counted from 0."""
        found = self._binding.given.get(self._name(name))
        if found is None and isinstance(name, int) and name < len(self.call.positional):
            found = self.call.positional[name]
        return found.value if found else None

    def plain(self, name: str | int, default: object = None) -> object:
        """Returns an argument as a Python value, or UNSURE. `default` serves where the signature has none."""
        if (value := self.value(name)) is not None:
            return self.evaluator.plain(value)
        return self._binding.signature.defaults.get(self._name(name), default) if self.call.is_whole else UNSURE

    def find(self, position: int, *names: str) -> Value | None:
        """Returns an argument by any of its names, or else by its position, in which a method's object comes first."""
        if self.is_method and position == 0:
            return self.call.receiver
        return next(filter(None, map(self.value, names)), None) or self.value(position - self.is_method)

    def option(self, position: int, *names: str, default: object = None) -> object:
        """Returns what `find` gives as a Python value, or its default, or UNSURE."""
        value = self.find(position, *names)
        return self.plain(position - self.is_method, default) if value is None else self.evaluator.plain(value)

    def is_given_by_caller(self, position: int) -> bool:
        """Whether an argument is an array only by what a library passes to the function around the call."""
        value = self.find(position)
        return value is not None and any(isinstance(each, Parameter) for each in lineage(value))

    def is_surely_given(self, name: str) -> bool:
        """Whether an argument is there, and is not `None` on some branch."""
        value = self.value(name)
        return value is not None and value != NONE and not (isinstance(value, OneOf) and NONE in value.alternatives)

    def array(self, position: int, *names: str) -> Tensor:
        """Returns what `find` gives, as NumPy would convert it."""
        value = self.find(position, *names)
        x = self._converted(value) if value else ANY
        return x.with_shape(x.shape.with_first(None)) if self._may_grow(value) else x

    @property
    def subject(self) -> Tensor:
        """A method's object or a function's first argument, as NumPy would convert it."""
        return self.array(0)

    @property
    def parts(self) -> list[Tensor] | None:
        """The arrays that the first argument lists, unless their number is unknown."""
        value, data = self.value(0), self.data(0)
        if isinstance(value, Sequence) and value.is_exact:
            return None if self._may_grow(value) else [self._converted(each) for each in value.items]
        return [seen_at(single(each), self.call, self.program) for each in data] if isinstance(data, tuple) else None

    def stated_shape(self, position: int, name: str) -> Shape:
        """Returns the shape that an argument gives as a tuple or as one number."""
        sizes = self.option(position, name)
        is_one = sizes is not None and (as_size(sizes) is not None or self.array(position, name).shape.rank == 0)
        return as_shape((sizes,) if is_one else sizes)

    def listed_sizes(self) -> Shape:
        """Returns the shape that a method is given as a tuple, or as one argument for each axis."""
        if self.call.has_hidden_positionals or len(self.call.positional) > 1:
            return self.spread_sizes()
        return self.stated_shape(1, "shape") if self.call.positional else UNKNOWN

    def spread_sizes(self) -> Shape:
        """Returns the shape that is given as one argument for each axis."""
        if self.call.has_hidden_positionals:
            return as_shape(self.evaluator.plain(self.call.spelt)) if self.call.spelt else UNKNOWN
        return as_shape(tuple(self.evaluator.plain(each.value) for each in self.call.positional))

    def data(self, name: str | int) -> Data:
        value = self.value(name)
        return ANY if value is None else self.evaluator.data_at(value, self.call)

    def shape(self, name: str | int) -> Shape:
        return single(self.data(name)).shape

    def size(self, name: str) -> Size:
        plain = self.plain(name, UNSURE)
        return None if plain is None else as_size(plain)

    def flag(self, name: str, default: bool = False) -> bool | None:
        plain = self.plain(name, default)
        return bool(plain) if plain is None or isinstance(plain, int) else None

    def weight(self, name: str) -> int | None:
        """Returns how many times the weights that a flag turns on are there: once or never."""
        flag = self.flag(name)
        return None if flag is None else int(flag)

    def activation(self, name: str) -> str | None:
        """Returns the name of the built-in activation that an argument gives, however it is spelled."""
        value, plain = self.value(name), self.plain(name, UNSURE)
        if isinstance(value, Symbol):
            module, _, function = value.name.rpartition(".")
            return function if module in _ACTIVATION_MODULES else None
        if value and value.is_a("keras.layers.Softmax"):
            return "softmax"
        return "linear" if plain is None else plain if isinstance(plain, str) else None

    def dtype(self, position: int | None = None, default: str | None = None, name: str = "dtype") -> Dtype | None:
        """Returns the dtype that the call asks for, however it is spelled, or `default` if it asks for none."""
        value = self.call.given(name, position)
        return self.gives(default) if value == NONE else self.dtype_in(value)

    def dtype_in(self, value: Value | None) -> Dtype | None:
        if isinstance(value, Member) and value.name == "dtype":
            # A layer's is that of its weights, not that of an array of layers.
            return None if value.base.is_a(LAYER) else self._converted(value.base).dtype
        spelling = value.name.rpartition(".")[2] if isinstance(value, Symbol) else constant(value)
        return self.gives(dtype_name(spelling, self.library == "numpy"))

    def gives(self, dtype: str | None) -> Dtype | None:
        """Returns the dtype of that name, as decided by this call."""
        return Dtype(dtype, self.call) if dtype else None

    def keeps(self, dtype: Dtype | None) -> Dtype | None:
        """Returns an input's dtype if the result surely has it. Keras converts the others, each version in its way."""
        if self.library != "keras" or dtype is None:
            return dtype
        return dtype if dtype.name == "float32" else None

    def kind_of(self, x: Tensor) -> TensorKind | None:
        """Returns the kind of a method's result, which is its object's. That of a function follows from its name."""
        return x.kind if self.is_method else None

    @property
    def default_float(self) -> str | None:
        return {"numpy": "float64", "tensorflow": "float32"}.get(self.library) or floatx(self.program)

    @property
    def many_samples(self) -> Count:
        """The length of a whole data set that this call reads."""
        return Count(self.call, is_many=True)

    def means(self, meaning: Meaning | None) -> Content | None:
        """Returns the content of a tensor whose numbers get that meaning from this call."""
        return Content(meaning, self.call) if meaning else None

    def prepared_by(self, fitted: Value | None) -> Content:
        """Returns the content of what this call has a scaler or a tokenizer make."""
        return Content("prepared", self.call, fitted=fitted)

    def content(self, activation: str | None) -> Content | None:
        """Returns what comes out of this call when it ends in that activation."""
        return None if _swaps_activations(self.program) else self.means(_MEANINGS.get(activation))

    @property
    def projected(self) -> Content | None:
        """What a layer gives that applies its `activation` to a product with its weights."""
        activation = self.activation("activation")
        # Fixed or constrained weights can average probabilities, as an ensemble's last layer does.
        is_free = self.call.lacks("kernel_constraint") and not self.value("trainable")
        return self.content(activation) if is_free or activation != "linear" else None

    def of_part(self, name: str) -> Arguments | None:
        """Returns the arguments that made the layer which this one is given."""
        made = (value := self.value(name)) and value.origin
        return Arguments(made, self.evaluator) if made else None

    def apply(self, name: str, given: Data) -> Output:
        """Returns what the layer which this one is given makes of an input. Raises MismatchError."""
        layer = self.value(name)
        return self.evaluator.output(layer, given) if layer else Output()

    def has_weights(self, parameters: int | None, made_for: Size = None, kernel: tuple[Size, ...] = ()) -> None:
        """Records how many weights the layer has, the size of the input's axis that they are for, and the first."""
        self.parameters, self.features, self.kernel = parameters, made_for, Shape(kernel) if kernel else None

    def also_has(self, *weights: Shape, bias: Shape | None = None) -> None:
        """Records the layer's weights after the first. The `bias` is there unless a flag turns it off."""
        has_bias = bias is not None and self.flag("use_bias")
        has_more = self.value("lora_rank") or (self.value("activation") or NONE).is_a(LAYER)
        if has_bias is not None and not has_more:
            self.other_weights = (*weights, bias) if bias and has_bias else weights

    def gives_up(self) -> Tensor:
        self.has_weights(None)
        return ANY

    def _converted(self, value: Value) -> Tensor:
        return seen_at(self.evaluator.array(value, self.call), self.call, self.program)

    def _may_grow(self, value: Value | None) -> bool:
        """Whether it is a list that was seen at one moment, and that a loop or another caller may make longer."""
        if not isinstance(value, Sequence) or value.kind != "list" or not value.is_exact:
            return False
        written = (each.node.value for each in self.call.arguments if each.node and each.value is value)
        if any(isinstance(node, nodes.Collection | nodes.Comprehension) for node in written):
            return False
        is_repeated = any(place.is_repeated for place in self.call.place.outward())
        return not value.items or is_repeated or self.call.run.kind is not RunKind.MAIN

    def _name(self, name: str | int) -> str:
        return name if isinstance(name, str) else "".join(self._binding.signature.positional[name : name + 1])


@remembered
def _swaps_activations(program: Program) -> bool:
    """Whether it does as `model.layers[-1].activation = None`, to a layer that cannot be told."""
    return any(store.name == "activation" and not isinstance(store.base, Instance) for store in program.events(Store))
