"""What a function with an input signature is given: a `tf.function`, or the `serve` of an exported model."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.records import declared_by
from tf_lint.library.program import CallFact, Program
from tf_lint.library.saving import Use
from tf_lint.library.sizes import BATCH
from tf_lint.library.tensor import Tensor, single
from tf_lint.library.tracing import EAGER_SWITCHES
from tf_lint.model.artifacts.artifacts import artifacts
from tf_lint.model.tensors.batches import declared_shape
from tf_lint.model.tensors.certainty import is_certain
from tf_lint.model.tensors.inference import inference_of, tensor_of
from tf_lint.model.tensors.mismatches import Misfit
from tf_lint.model.traced.tracers import signature_maker
from tf_lint.trace.events import Argument, Call


@dataclass(frozen=True, eq=False)
class SignedInput(CallFact):
    """One argument of such a call."""

    argument: Argument
    declared: Tensor

    @classmethod
    def find(cls, program: Program) -> Iterator[SignedInput]:
        for call in program.reachable(Call):
            maker = signature_maker(call.body) if call.body else None
            if maker and not program.calls_of(*EAGER_SWITCHES):
                specs = declared_by(maker.value("input_signature", 1), Arguments(maker, inference_of(program)))
                for argument, spec in zip(call.positional, specs if isinstance(specs, tuple) else (), strict=False):
                    yield cls(call, program, argument, single(spec))
            elif call.method == "serve" and len(call.positional) == 1 and (served := _exported_input(call, program)):
                yield cls(call, program, call.positional[0], served)

    @property
    def x(self) -> Tensor:
        return tensor_of(self.argument.value, self.program)


def _exported_input(serve: Call, program: Program) -> Tensor | None:
    """Returns the input of the model that a plain `export` wrote, whose batch may have any size."""
    loads = (each for each in artifacts(program, Use.LOAD_EXPORT) if each.call.result is serve.receiver)
    load = next(loads, None)
    if load is None or len(load.origins) != 1 or len(load.sources) != 1:
        return None
    export, network = load.origins[0].call, load.sources[0].as_built
    shape = declared_shape(network)
    if export.method != "export" or len(export.arguments) != 1 or not shape.rank:
        return None
    return Tensor(shape.with_first(BATCH), dtype=tensor_of(network.inputs, network.program).dtype)


@dataclass(frozen=True, eq=False)
class SignatureShape(Misfit):
    @classmethod
    def search(cls, program: Program) -> Iterator[SignatureShape]:
        for each in program.all(SignedInput):
            given, needed = each.x.as_array.shape, each.declared.shape
            if given.differs_from(needed) and given.source and is_certain(each.call, given.source.root):
                details = {"shape": str(given), "expected": str(needed), "source": given.source.name}
                yield cls("signature", each.call, each.argument.node, details=details, related=[given.source])


@dataclass(frozen=True, eq=False)
class SignatureDtype(Misfit):
    """An array is converted, but a tensor is not."""

    @classmethod
    def search(cls, program: Program) -> Iterator[SignatureDtype]:
        for each in program.all(SignedInput):
            given, needed = each.x.dtype, each.declared.dtype
            if each.x.is_tensor and given and needed and given != needed and is_certain(each.call, given.source):
                details = {"dtype": given.name, "expected": needed.name}
                yield cls("signature", each.call, each.argument.node, details=details, related=[given.source])
