"""Follows tensors through a Functional model."""

from __future__ import annotations

from dataclasses import replace
from typing import Protocol

from tf_lint.library.calls.inputs import departs, entered, needs_sizes
from tf_lint.library.shapes import UNKNOWN, MismatchError
from tf_lint.library.sizes import Batch
from tf_lint.library.tensor import ANY, Data, Output, Tensor, single
from tf_lint.model.network.networks import Network
from tf_lint.model.network.wiring import upstream
from tf_lint.model.tensors.ends import base_step
from tf_lint.model.tensors.steps import Applier, Step, breaks, total_parameters
from tf_lint.trace.events import Call, Event
from tf_lint.trace.places import Frame
from tf_lint.trace.values import Mapping, Result, Sequence, Value


class _Stepper(Applier, Protocol):
    def assuming(self, assumed: dict[Value, Data]) -> _Stepper: ...

    def step(self, event: Event) -> Step | None: ...

    def steps_within(self, frame: Frame) -> list[Step]: ...


class Wiring:
    def __init__(self, network: Network, inference: _Stepper) -> None:
        self._network, self._inference = network, inference

    def steps(self, view: _Stepper | None = None) -> list[Step]:
        """Returns its steps, in the order of their calls. `view` has what its inputs are fed."""
        inputs, outputs = self._network.inputs, self._network.outputs
        before = set(upstream(inputs)) - set(self._inputs) if inputs else set()
        values = [value for value in upstream(outputs) if value not in before] if outputs else []
        calls = sorted(dict.fromkeys(filter(None, (value.origin for value in values))), key=lambda call: call.order)
        # An input's shape may be measured from earlier models, which each view would follow anew.
        entries = {value.origin for value in self._inputs}
        steps = ((view if view and call not in entries else self._inference).step(call) for call in calls)
        return list(filter(None, steps))

    def follow(self, given: Data, inner: list[Step] | None) -> Output:
        """Returns what it makes of an input, and adds to `inner` its steps at any depth. Raises MismatchError."""
        network, view, fed = self._network, self._inference, self._paired(given)
        if network.outputs is None or (not fed and given != ANY):
            return Output()
        built = steps = self.steps()
        bound = {value: self._entered(value, x) for value, x in fed.items()}
        # Only the program's own arithmetic can mix up the samples with another axis.
        counts_samples = any(isinstance(x.shape.at(0), Batch) for x in bound.values()) and any(
            step.name == "Lambda" or not isinstance(step.layer, Result) for step in steps if step.given
        )
        if counts_samples or any(view.data(value) != x for value, x in bound.items()):
            view = view.assuming({**bound})
            steps = self.steps(view)  # In order, which keeps the recursion shallow.
        # Keras may add or drop a last axis to suit an input whose shape we do not know.
        is_unstated = any(single(self._inference.data(value)).shape.is_open for value in bound)
        if is_unstated and any(step.mismatch and step.mismatch.kind == "rank" for step in steps):
            return Output()
        for value, x in bound.items():
            declared = single(self._inference.data(value)).shape
            if departs(declared, x.shape) and breaks(built, steps, network.construction):
                raise MismatchError("input", fed[value].shape, declared)
        if inner is not None:
            inner += filter(None, (base_step(each, view) for each in upstream(network.outputs)))
            for step in steps:
                body = step.event.body if isinstance(step.event, Call) else None
                inner += (*(view.steps_within(body) if body else ()), step)
        data = view.data(network.outputs)
        if isinstance(data, tuple) and len(data) == 1:
            # Whether a list of one output is unwrapped depends on the version.
            data = single(data[0]).rearranged(UNKNOWN)
        return Output(data, total_parameters(built) if network.is_complete else None)

    @property
    def _inputs(self) -> tuple[Value, ...]:
        inputs = self._network.inputs
        if isinstance(inputs, Mapping):
            return tuple(inputs.entries.values())
        return inputs.items if isinstance(inputs, Sequence) else (inputs,) if inputs else ()

    def _paired(self, given: Data) -> dict[Value, Tensor]:
        """Returns what each input is known to get: by its key, by its name, or by its place in a list."""
        inputs, network = self._network.inputs, self._network
        if isinstance(given, dict):
            named = inputs.entries if isinstance(inputs, Mapping) else {network.part(v).name: v for v in self._inputs}
            return {value: single(given[name]) for name, value in named.items() if name in given}
        parts = given if isinstance(given, tuple) else (given,)
        is_listed = inputs.is_exact if isinstance(inputs, Sequence) else not isinstance(inputs, Mapping)
        is_parallel = is_listed and len(parts) == len(self._inputs)
        return dict(zip(self._inputs, map(single, parts), strict=True)) if is_parallel else {}

    def _entered(self, value: Value, x: Tensor) -> Tensor:
        declared, is_keras3 = single(self._inference.data(value)), self._network.is_keras3
        shape = entered(declared.shape, x.shape, is_keras3)
        if is_keras3:
            needs_sizes(declared.shape, shape)
        # The model casts numbers to the dtype of its input.
        return replace(x.rearranged(shape), dtype=x.dtype if x.holds_no_numbers else declared.dtype)
