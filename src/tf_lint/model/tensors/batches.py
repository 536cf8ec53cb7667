"""What a model gets from the data that `fit` and its kin are given."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from tf_lint.library.program import CallFact, Program
from tf_lint.library.readiness import ON_BATCH, RUNS, STEP_LIMITS
from tf_lint.library.results import DATASET, MODEL
from tf_lint.library.shapes import UNKNOWN, Shape, Source
from tf_lint.library.sizes import BATCH, Batch, as_int
from tf_lint.library.tensor import ANY, Data, Output, Tensor, mapped, shapes_in, single, tensors
from tf_lint.model.network.model_calls import has_own_step
from tf_lint.model.network.networks import Network, Style, network_of
from tf_lint.model.tensors.inference import Inference, inference_of, tensor_of
from tf_lint.model.tensors.kinds import is_array
from tf_lint.model.tensors.sequential import Chain
from tf_lint.model.tensors.steps import Step, layer_name
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call
from tf_lint.trace.places import Frame
from tf_lint.trace.values import NONE, Const, Instance, Sequence, Value

_DEFAULT_BATCH = 32
_OWN_LOSS = "compute_loss"


def features_of(data: Value, program: Program) -> Tensor:
    """Returns the first input in an array, a list of arrays, a dataset or an iterator."""
    element = inference_of(program).element(data)
    return next(tensors(inference_of(program).data(data) if element == ANY else element), ANY)


def declared_shape(network: Network) -> Shape:
    """Returns the shape that a model with one input was built for."""
    if network.style is Style.SEQUENTIAL:
        return Chain(network, inference_of(network.program)).declared
    return tensor_of(network.inputs, network.program).shape


def labels_of(fit: Call, program: Program) -> Tensor:
    """Returns the labels that a call is given as `y`, or else as the second part of each element of `x`."""
    data, labels = fit.given("x", 0), fit.given("y", 1)
    if labels != NONE or data is None:
        return tensor_of(labels, program)
    element = inference_of(program).element(data)
    return single(element[1]) if isinstance(element, tuple) and len(element) > 1 else ANY


@dataclass(frozen=True, eq=False)
class Feed(CallFact):
    """Data that one of a model's own methods is given. `fit` has a second one for its validation data."""

    model: Value
    node: nodes.Node
    """Where the linted file hands it over."""
    parts: tuple[Data, ...]
    """The inputs, then the labels and the samples' weights as far as they may be given."""
    stream: Value | None = None
    """The dataset or generator, if the parts are one of its elements."""
    is_validation: bool = False

    @classmethod
    def find(cls, program: Program) -> Iterator[Feed]:
        for call in program.method_calls(*RUNS, *ON_BATCH):
            model, site = call.receiver, call.site
            if not (model and site and call.is_reachable and model.is_a(MODEL)) or call.is_own or call.is_super:
                continue
            built = network_of(model, program, call).as_built.value
            if isinstance(built, Instance) and built.cls.find(call.method or ""):
                continue  # It was loaded, and its class has a method of that name.
            given = list(map(call.given, ("x",) if "predict" in (call.method or "") else ("x", "y", "sample_weight")))
            held_out = call.value("validation_data")
            for name, values in (("x", given), ("validation_data", _unpacked(held_out))):
                if values and (first := values[0]) and first != NONE:
                    node = call.written(name) if site is call else site.node
                    parts, stream = _parts(first, values[1:], program, node, call)
                    yield cls(call, program, model, node, parts, stream, name != "x")

    @property
    def inputs(self) -> Data:
        return self.parts[0]

    @property
    def labels(self) -> Data | None:
        """None if there surely are none."""
        return self._batch(self.parts[1]) if len(self.parts) > 1 else None

    @property
    def weights(self) -> Tensor:
        return single(self._batch(self.parts[2])) if len(self.parts) > 2 else ANY

    @property
    def is_sliced(self) -> bool:
        """Whether its parts are whole arrays, which Keras cuts into batches."""
        return self.stream is None and self.call.method in RUNS

    @cached_property
    def slice_size(self) -> int | None:
        """The number of samples in the first batch that Keras cuts from whole arrays."""
        names = ("validation_batch_size", "batch_size") if self.is_validation else ("batch_size",)
        given = next((each for each in map(self.call.given, names) if each != NONE), NONE)
        is_counted = any(not self.call.lacks(name) for name in STEP_LIMITS)
        size = (
            (None if is_counted else _DEFAULT_BATCH)
            if given == NONE
            else as_int(inference_of(self.program).plain(given or NONE))
        )
        samples = as_int(single(self.inputs).shape.at(0))
        if samples and size and samples < 2 * size and self.call.value("validation_split") not in (None, Const(0.0)):
            return None
        return min(size, samples or size) if size and self.is_sliced else None

    @property
    def has_own_step(self) -> bool:
        """Whether the model's class may decide what becomes of the data."""
        classes = (each.cls for each in self.model.options if isinstance(each, Instance))
        return has_own_step(self.model) or any(each.find("predict_step") for each in classes)

    @cached_property
    def passage(self) -> Step | None:
        """The model's application to one batch, by Keras's step or by its own, with its own `compute_loss`."""
        if self.own_step is None:
            return None if self.has_own_step else self._trial
        frame, view = self.own_step
        steps = tuple(view.steps_within(frame))
        if frame.name == _OWN_LOSS:
            return replace(self._trial, inner=(*self._trial.inner, *steps))
        return Step(layer_name(self.model), self.call, self.node, self.inputs, Output(), self.model, inner=steps)

    @cached_property
    def own_step(self) -> tuple[Frame, Inference] | None:
        """The model's own `train_step` or `compute_loss`, and a view in which that is given a batch."""
        frame, batch = self.call.rehearsed, tuple(map(self._batch, self.parts))
        if frame is None or self.is_validation:
            return None
        inference = inference_of(self.program)
        if frame.name != _OWN_LOSS:
            return frame, inference.entering(frame, batch if len(batch) > 1 else batch[0])
        given = {"x": batch[0], "y": self.labels or ANY, "y_pred": self._trial.output.data}
        return frame, inference.entering(frame, *(given.get(name, ANY) for name in list(frame.arguments)[1:]))

    @cached_property
    def _trial(self) -> Step:
        return replace(
            inference_of(self.program).trial(self.model, self._batch(self.inputs), self.call), node=self.node
        )

    def _batch(self, data: Data) -> Data:
        own = next((x.shape.at(0) for x in tensors(self.inputs)), None)
        # Of an unknown number of samples there may be just one.
        size = Batch(self.slice_size) if self.slice_size and own else own if isinstance(own, Batch) else BATCH

        def cut(x: Tensor) -> Tensor:
            # Some releases of Keras 2 make a column of an input that has only a batch axis.
            if x.shape.rank == 1 and data is self.inputs and not self.is_keras3:
                return x.with_shape(UNKNOWN)
            # Keras casts the floats of whole arrays to its own type.
            x = replace(x, dtype=None) if self.is_sliced and x.dtype and x.dtype.name == "float64" else x
            is_fixed = not self.is_sliced and isinstance(x.shape.at(0), int)
            return x.with_shape(x.shape.with_first(size)) if (x.shape.rank or x.shape.first) and not is_fixed else x

        return mapped(cut, data)


def _unpacked(held_out: Value | None) -> list[Value | None]:
    if isinstance(held_out, Sequence):
        return list(held_out.items) if held_out.is_exact else []
    # Anything but a stream may be a tuple that holds the labels too.
    return [held_out] if held_out and not is_array(held_out) else []


def _parts(
    first: Value, rest: list[Value | None], program: Program, node: nodes.Node, call: Call
) -> tuple[tuple[Data, ...], Value | None]:
    inference = inference_of(program)
    unsigned = Source(call.method or "", node, program.path, call)

    def signed(x: Tensor) -> Tensor:
        return x if x.shape.source else x.with_shape(replace(x.shape, source=unsigned))

    def read(value: Value | None) -> Data:
        data = inference.data_at(value, call) if value else ANY
        if value and isinstance(data, tuple) and any(x.shape.rank == 0 for x in tensors(data)):
            # Where Keras takes a list of numbers at all, it is one array.
            return ANY
        if value and value.is_made_by("builtins.list") and single(data).shape.rank != 1:
            # Its items are arrays, one for each input or output.
            return ANY
        return data[0] if isinstance(data, tuple) and len(data) == 1 else data

    element = inference.element(first)
    if element != ANY or first.is_a(DATASET):
        is_whole = isinstance(element, tuple | dict) or not single(element).shape.is_unknown
        parts = element if isinstance(element, tuple) and element else (element,) if is_whole else (ANY, ANY)
        return tuple(mapped(signed, each) for each in parts), first
    inputs = read(first)
    while rest and rest[-1] == NONE:
        rest = rest[:-1]
    if not rest and (call.value("validation_data") is first or all(each.is_unknown for each in shapes_in(inputs))):
        return (ANY, ANY), None
    return tuple(mapped(signed, each) for each in (inputs, *map(read, rest))), None
