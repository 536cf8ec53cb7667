"""A Sequential hands each of its layers one input, which is too few for some."""

from collections.abc import Iterator

from tf_lint.library.program import Program
from tf_lint.library.readiness import BUILDS
from tf_lint.library.results import SEQUENTIAL
from tf_lint.model.needs.needs import Unmet
from tf_lint.model.network.networks import network_of
from tf_lint.model.tensors.steps import layer_name
from tf_lint.trace.values import Instance, Result, Value


def stacked_needs(program: Program) -> Iterator[Unmet]:
    for made in program.calls_of(SEQUENTIAL):
        network = network_of(made.result, program)
        # One that is never built may serve as a mere list of layers.
        if network.declares_input or program.calls_on(made.result, *BUILDS):
            for slot in (each for each in network.slots if each.is_certain):
                if slot.layer and len(required := _required(slot.layer)) > 1:
                    node = slot.node if slot.event.is_local else None
                    details = {"layer": layer_name(slot.layer), "wanted": len(required)}
                    yield Unmet("stacked", slot.event, node, word=required[1], details=details)


def _required(layer: Value) -> list[str]:
    """Returns the parameters of a layer's `call` that Keras does not fill by itself."""
    if isinstance(layer, Instance):
        function = None if layer.cls.find("__call__") else layer.cls.method("call")
        signature = function.signature if function and not function.decorators else None
    else:
        entry = layer.type.entry("call") if isinstance(layer, Result) and layer.type else None
        signature = entry.signature if entry else None
    names = (each for each in signature.positional if each in signature.required) if signature else ()
    return [each for each in names if each not in ("mask", "training")][isinstance(layer, Instance) :]
