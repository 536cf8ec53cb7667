"""One application of a layer or an op."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from tf_lint.library.arguments import Evaluator
from tf_lint.library.results import MODEL, is_application
from tf_lint.library.shapes import MismatchError, Shape, Source
from tf_lint.library.sizes import differ
from tf_lint.library.tensor import Data, Output, Tensor, mapped, shapes_in, single
from tf_lint.syntax import nodes
from tf_lint.trace.events import Event
from tf_lint.trace.values import Instance, Value


@dataclass(slots=True, eq=False)
class Step:
    name: str
    """The layer's class, or the op."""
    event: Event
    node: nodes.Node
    """The call; in a Sequential, the item of its list or the call of `add`."""
    given: Data
    output: Output
    layer: Value | None = None
    mismatch: MismatchError | None = None
    inner: tuple[Step, ...] = ()
    """The layers of a Sequential that learns its input's shape only here. In a trial, all that happens inside it."""

    @staticmethod
    def taken(
        name: str, event: Event, node: nodes.Node, given: Data, effect: Callable[[], Output], layer: Value | None = None
    ) -> Step:
        """Returns the step that `effect` describes, with each output's shape signed by what made it."""
        try:
            output = effect()
        except MismatchError as error:
            return Step(name, event, node, given, Output(), layer, error.with_traceback(None))
        if isinstance(output.data, Tensor) and output.data.shape.is_unknown:
            return Step(name, event, node, given, output, layer)
        inputs = list(shapes_in(given))
        roots = [each.source.root for each in (*inputs, *shapes_in(output.data)) if each.source]
        root = min((*roots, event), key=lambda each: each.order)

        def signed(data: Tensor) -> Tensor:
            if data.shape.is_unknown:
                return data
            # A layer that passes its input's shape on is not the one to blame for it.
            earlier = inputs[0].source if inputs and inputs[0] == data.shape and not output.kernel else None
            # Nor is a model, whose last layer is.
            earlier = data.shape.source if layer and layer.is_a(MODEL) and data.shape.source else earlier
            maker = (earlier.name, earlier.node, earlier.path) if earlier else (name, node, event.path)
            return data.with_shape(data.shape.made_by(Source(*maker, root)))

        output = output.with_data(mapped(signed, output.data))
        return Step(name, event, node, given, output, layer)

    @property
    def shape(self) -> Shape:
        """The shape of its output, if that is one tensor."""
        return single(self.output.data).shape

    @property
    def site(self) -> nodes.Node | None:
        """Where it is written in the linted file, or else the call there that leads to it."""
        site = self.event.site
        return self.node if site is self.event else site.node if site else None

    @property
    def path(self) -> Path:
        return self.event.path

    def with_inner(self) -> Iterator[Step]:
        yield self
        for step in self.inner:
            yield from step.with_inner()


class Applier(Evaluator, Protocol):
    """An evaluator that can also apply a layer."""

    def apply(self, layer: Value, given: Data, event: Event, node: nodes.Node) -> Step: ...


def layer_name(layer: Value) -> str:
    if isinstance(layer, Instance):
        return layer.cls.name
    if layer.origin and (name := layer.origin.name) and is_application(name):
        return name.rpartition(".")[2]
    return layer.type.name.rpartition(".")[2] if layer.type else "Layer"


def total_parameters(steps: list[Step] | tuple[Step, ...]) -> int | None:
    """Returns the number of weights, if all are known. A layer that is used twice counts once."""
    counts = {step.layer or step: step.output.parameters for step in reversed(steps)}.values()
    return None if None in counts else sum(filter(None, counts))


def breaks(built: Sequence[Step], fed: Sequence[Step], made: Event | None) -> bool:
    """Whether the layers of a model, which took one input when it was `made`, surely refuse another."""
    if len(built) != len(fed) or any(each.mismatch for step in built for each in step.with_inner()):
        return False
    pairs = (pair for pair in zip(built, fed, strict=True) if pair[0].event.is_implied_by(made))
    return any(
        second.mismatch
        or differ(first.output.features, second.output.features)
        or breaks(first.inner, second.inner, made)
        for first, second in pairs
    )
