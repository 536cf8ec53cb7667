"""What is known of any value as a tensor, worked out when it is asked for and then remembered."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.applications import APPLICATION
from tf_lint.library.calls.indexing import row_of
from tf_lint.library.calls.tables import frame as frame_of
from tf_lint.library.datasets import BATCH_CLASSES
from tf_lint.library.program import Program
from tf_lint.library.registry import EFFECTS
from tf_lint.library.results import DATASET, LAYER, is_application
from tf_lint.library.shapes import UNSURE, MismatchError, Shape, as_shape
from tf_lint.library.tensor import (
    ANY,
    Data,
    Dtype,
    Output,
    Tensor,
    TensorKind,
    either,
    either_data,
    mapped,
    single,
    tensors,
)
from tf_lint.model.network.networks import Style, network_of
from tf_lint.model.tensors.changes import after_changes
from tf_lint.model.tensors.columns import columns_at
from tf_lint.model.tensors.effects import applies_activation, effect_name, layer_effect, of_kind, stream_name
from tf_lint.model.tensors.ends import end_of
from tf_lint.model.tensors.event_steps import data_step, network_step
from tf_lint.model.tensors.functional import Wiring
from tf_lint.model.tensors.parts import collected, element_of, failed_items, item_of, length_of, member_of
from tf_lint.model.tensors.plain import evaluate
from tf_lint.model.tensors.seeds import seed_of
from tf_lint.model.tensors.sequential import Chain
from tf_lint.model.tensors.steps import Step, layer_name
from tf_lint.model.tensors.weights import copied_weights, weight_of
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call, Event, Indexing
from tf_lint.trace.memo import remembered
from tf_lint.trace.paths import is_handled
from tf_lint.trace.places import Frame, Loop
from tf_lint.trace.values import (
    NONE,
    Carried,
    Computed,
    Const,
    Element,
    Instance,
    Item,
    Mapping,
    Member,
    OneOf,
    Parameter,
    Result,
    Sequence,
    Symbol,
    Value,
    constant,
)

# Models can nest, or hold themselves. Past these counts, tensors are unknown.
_MAX_APPLICATIONS = 20_000
_MAX_NESTING = 8
_MAX_PASSES = 400
_MAX_TENSORS = 256

_HARMLESS_ATTRIBUTES = ("trainable", "name", "_name")


def tensor_of(value: Value | None, program: Program) -> Tensor:
    """Returns what is known of a value as one array or tensor."""
    return single(inference_of(program).data(value)) if value else ANY


@remembered
def inference_of(program: Program) -> Inference:
    return Inference(program, _Effort(), {})


@remembered
def _thorough_inference(program: Program) -> Inference:
    return Inference(program, _Effort(is_thorough=True), {})


@dataclass
class _Effort:
    applications: int = 0
    nesting: int = 0
    passes: int = 0
    is_thorough: bool = False
    """A step lists all the steps inside it, and not only those that no other place shows."""


class Inference:
    """Follows tensors through the library's calls, by their models in `library/calls/`, and through networks."""

    def __init__(
        self, program: Program, effort: _Effort, assumed: dict[Value, Data], outer: Inference | None = None
    ) -> None:
        """What `outer` already knows holds in this view too."""
        self.program = program
        self._outer = outer
        self._effort = effort
        self._data = assumed
        self._elements: dict[Value, Data] = {}
        self._arrays: dict[Value, Tensor] = {}
        self._outcomes: dict[Event, Step | None] = {}
        self._plains: dict[Value, object] = {}
        self._steps: dict[Event, Step | None] = {}

    def assuming(self, assumed: dict[Value, Data]) -> Inference:
        """Returns a view of the same program in which some values are these tensors."""
        return Inference(self.program, self._effort, dict(assumed))

    def data(self, value: Value) -> Data:
        if isinstance(value, Const):
            return Tensor(Shape(())) if value.value is not None else ANY
        if isinstance(value, Symbol) and value.name in ("math.e", "math.pi", "numpy.e", "numpy.pi"):
            return Tensor(Shape(()))
        if value not in self._data and (known := self._inherited(value)) is not ANY:
            return known
        if value not in self._data:
            self._data[value] = ANY
            self._data[value] = after_changes(value, of_kind(self._infer(value), value), self)
        return self._data[value]

    def data_at(self, value: Value, at: Event | None, is_read_again: bool = False) -> Data:
        """Does as `data`, and knows the columns that a frame which is changed in place has at that moment."""
        x = self.data(value)
        if not (at and isinstance(x, Tensor) and x.holder == "frame" and x.shape.rank == 2 and x.shape.at(1) is None):
            return x
        columns = columns_at(value, single(self._infer(value)), at, self.program, is_read_again)
        table = frame_of(x.shape.at(0), columns) if columns else x
        return table.with_shape(table.shape.made_by(x.shape.source))

    def array(self, value: Value, at: Event | None = None) -> Tensor:
        """Returns a value as NumPy would convert it: a list becomes one array."""
        if value.origin and value.is_a(LAYER):
            return Tensor(Shape(()), dtype=Dtype("object", value.origin))
        if not isinstance(value, Sequence) or value.kind == "set":
            return single(self.data_at(value, at)).as_array
        if value not in self._arrays:
            parts = list(map(self.array, value.items))
            # Beside a number, an item is a number too, or else one object.
            is_flat = value.is_exact and any(isinstance(constant(each), int | float) for each in value.items)
            row = either(parts).with_shape(Shape(())) if is_flat and ANY in parts else either(parts)
            rows = len(value.items) if value.is_exact and value.items else length_of(value, self)
            self._arrays[value] = (row if value.is_exact else collected(row)).with_shape(row.shape.stacked(rows))
        return self._arrays[value]

    def element(self, stream: Value) -> Data:
        """Returns what each element of a dataset, a generator, a `PyDataset` or one of Keras's iterators is."""
        if stream not in self._elements:
            self._elements[stream] = ANY
            element = self._element(stream)
            is_dataset = stream.is_a(DATASET)
            self._elements[stream] = (
                mapped(lambda x: x.with_kind(TensorKind.TENSOR), element) if is_dataset else element
            )
        return self._elements[stream]

    def trial(self, model: Value, given: Data, at: Call) -> Step:
        """Returns the application of a model to this input, with every layer and op that it meets as inner steps."""
        thorough = _thorough_inference(self.program)
        thorough._effort.applications = 0
        return thorough.apply(model, given, at, at.node)

    def entering(self, frame: Frame, *given: Data) -> Inference:
        """Returns a view in which a function that was run on unknown inputs is given these."""
        unknown = takewhile(lambda each: isinstance(each, Parameter), frame.inputs)
        pairs = zip(unknown, given, strict=False)
        return self.assuming({value: after_changes(value, data, self) for value, data in pairs})

    def attempt(self, layer: Value, given: Data, at: Event | None = None) -> Data:
        """Returns what a layer or a model gives, which is unknown if it refuses the input."""
        try:
            return self.output(layer, given, at).data
        except MismatchError:
            return ANY

    def rerun(self, frame: Frame, *given: Data, inner: list[Step] | None = None) -> Data:
        """Returns what a function that was run on unknown inputs gives for these, and adds to `inner` its steps."""
        view = self.entering(frame, *given)
        if inner is not None:
            inner += (
                (each for each in view.steps_within(frame.preparation) if each.mismatch) if frame.preparation else ()
            )
            inner += view.steps_within(frame)
        return view.data(frame.returned) if frame.returned else ANY

    def steps_within(self, frame: Frame) -> list[Step]:
        """Returns the steps that a function takes, in order and at any depth of calls, and what else fails there."""
        outcomes = filter(None, map(self.outcome, self.program.within(frame, Event)))
        failed = failed_items(self.program.within(frame, Indexing), self)
        return [*(each for each in outcomes if each.mismatch or self.step(each.event)), *failed]

    def plain(self, value: Value) -> object:
        if isinstance(value, Const):
            return value.value
        if value not in self._plains:
            self._plains[value] = UNSURE
            self._plains[value] = evaluate(value, self)
        return self._plains[value]

    def step(self, event: Event) -> Step | None:
        """Returns the application of a layer or an op that an event is, if it is one."""
        if event not in self._steps:
            self._steps[event] = None
            self._steps[event] = network_step(event, self)
        return self._steps[event]

    def outcome(self, event: Event) -> Step | None:
        """Returns the step that an event is, or else what it makes of data or of a dataset's element."""
        if event not in self._outcomes:
            self._outcomes[event] = None
            self._outcomes[event] = self.step(event) or data_step(event, self)
        return self._outcomes[event]

    def apply(self, layer: Value, given: Data, event: Event, node: nodes.Node) -> Step:
        inner: list[Step] = []
        at = event if isinstance(event, Call) and event.receiver is layer else None
        step = Step.taken(layer_name(layer), event, node, given, lambda: self.output(layer, given, at, inner), layer)
        return replace(step, inner=tuple(inner)) if inner else step

    def output(self, layer: Value, given: Data, at: Event | None = None, inner: list[Step] | None = None) -> Output:
        """Returns what a layer or a model makes of an input, and adds to `inner` its steps. Raises MismatchError."""
        effort = self._effort
        effort.applications += 1
        if effort.applications > _MAX_APPLICATIONS or effort.nesting > _MAX_NESTING or not layer.is_a(LAYER):
            return Output()
        effort.nesting += 1
        try:
            return self._output(layer, given, at, [] if inner is None else inner)
        finally:
            effort.nesting -= 1

    def _output(self, layer: Value, given: Data, at: Event | None, inner: list[Step]) -> Output:
        made = layer.origin
        if isinstance(layer, OneOf):
            return self._either(layer, given, at)
        if made and made.name and (name := APPLICATION if is_application(made.name) else made.name) in EFFECTS:
            arguments = Arguments(made, self)
            is_changed = any(store.name not in _HARMLESS_ATTRIBUTES for store in self.program.stores_on(layer))
            return layer_effect(name, arguments, given) if arguments.is_accepted and not is_changed else Output()
        if made and made.name == "keras.models.clone_model" and len(made.arguments) == 1:
            return Output() if self.program.calls_on(layer, "add", "pop") else self.output(made.values[0], given, made)
        network = network_of(layer, self.program, at)
        if (built := network.as_built) is not network:
            return Inference(built.program, self._effort, {}).output(built.value, given, built.at, inner)
        shown = inner if self._effort.is_thorough else None
        if network.forward:
            return Output(self.rerun(network.forward, given, inner=shown))
        if network.style is Style.SEQUENTIAL and not (isinstance(layer, Instance) and layer.cls.method("call")):
            # A Sequential's own layers are applied when it is, not when they are added.
            chain = Chain(network, self)
            output, steps = chain.follow(single(given))
            inner += steps if chain.declared.is_open or shown is not None else ()
            return output
        if network.style is Style.FUNCTIONAL:
            return Wiring(network, self).follow(given, shown)
        return self._lambda(made, given, shown) if made and made.name == "keras.layers.Lambda" else Output()

    def _either(self, layer: OneOf, given: Data, at: Event | None) -> Output:
        try:
            return Output(either(single(self.output(each, given, at).data) for each in layer.options))
        except MismatchError:
            return Output()

    def _lambda(self, creation: Call, given: Data, inner: list[Step] | None) -> Output:
        frame = self.program.standalone_frame(creation.value("function", 0))
        data = self.rerun(frame, given, inner=inner) if frame else ANY
        if creation.lacks("output_shape"):
            return Output(data, 0)
        # Keras wires the model with the stated shape, and runs it with the real one.
        stated, real = as_shape(self.plain(creation.value("output_shape") or NONE)), single(data).shape
        return Output(data if real.rank and real.row == stated else ANY, 0)

    def _element(self, stream: Value) -> Data:
        if isinstance(stream, OneOf):
            return either_data([self.element(each) for each in stream.options])
        if isinstance(stream, Item):
            return self.element(stream.base) if stream.is_a(DATASET) else ANY
        if isinstance(stream, Instance) and stream.is_a(*BATCH_CLASSES):
            return self.data(stream.rehearsal.returned) if stream.rehearsal and stream.rehearsal.returned else ANY
        if isinstance(stream, Parameter) and single(self.data(stream)).holder == "window":
            return row_of(single(self.data(stream)))
        # Keras's iterators read their options anew for each batch.
        if not isinstance(stream, Result) or (not stream.is_a(DATASET) and self.program.stores_on(stream)):
            return ANY
        if isinstance(yielded := stream.call.returned, Sequence) and not yielded.is_exact:
            return mapped(collected, either_data([self.data(each) for each in yielded.items]))
        step = (
            None if effect_name(stream.call, self) else self.outcome(stream.call) if stream_name(stream.call) else None
        )
        return step.output.data if step else ANY

    def _inherited(self, value: Value) -> Data:
        outer = self._outer
        return ANY if outer is None else outer._data.get(value) or outer._inherited(value)

    def _infer(self, value: Value) -> Data:
        if isinstance(value, Result) and applies_activation(value.call):
            x = single(self.data(value.call.values[0]))
            return ANY if x.kind is TensorKind.ARRAY else Tensor(x.shape, kind=x.kind)
        if isinstance(value, Result) and value.call.is_method(LAYER, "get_weights") and not value.call.is_own:
            return copied_weights(value.call, self)
        if isinstance(value, Result):
            is_modelled = self.step(value.call) or effect_name(value.call, self)
            step = self.outcome(value.call) if is_modelled else None
            return step.output.data if step else ANY
        if isinstance(value, Computed):
            return step.output.data if (step := self.outcome(value.operation)) else ANY
        if isinstance(value, Element):
            return element_of(value, self)
        if isinstance(value, Member):
            return end_of(value, self) or weight_of(value, self) or member_of(value, self)
        if isinstance(value, Carried):
            return self._carried(value)
        if isinstance(value, Sequence) and value.is_exact:
            items = tuple(map(self.data, value.items))
            return items if sum(1 for _ in tensors(items)) <= _MAX_TENSORS else ANY
        if isinstance(value, Mapping) and value.is_exact and all(isinstance(key, str) for key in value.entries):
            named: Data = {str(key): self.data(each) for key, each in value.entries.items()}
            return named if 0 < sum(1 for _ in tensors(named)) <= _MAX_TENSORS else ANY
        if isinstance(value, OneOf):
            return either_data([self.data(each) for each in value.options])
        if isinstance(value, Item):
            with suppress(MismatchError):
                return item_of(value, self)
        return Tensor(seed_of(value, self.program)) if isinstance(value, Parameter) else ANY

    def _carried(self, variable: Carried) -> Data:
        """Returns what holds on every pass: as much of the first value as a pass keeps true."""
        known, loop = self.data(variable.first), variable.loop
        # The test of a `while` may be there to keep the first value out.
        if isinstance(loop.node, nodes.While) and not isinstance(loop.node.test, nodes.Constant):
            return ANY
        while known != ANY and variable.last and self._effort.passes < _MAX_PASSES:
            self._effort.passes += 1
            view = Inference(self.program, self._effort, {variable: known}, outer=self)
            kept = either_data([known, view.data(variable.last)])
            failed = (step.event for step in view._outcomes.values() if step and step.mismatch)
            # A pass that raises has no successor.
            if kept == known or any(_ends_each_pass(each, loop) for each in failed):
                return known
            known = kept
        return ANY


def _ends_each_pass(failure: Event, loop: Loop) -> bool:
    is_met = failure.place.is_within(loop) and failure.is_implied_by(Event(loop.node, loop, 0))
    return is_met and not is_handled(failure)
