"""What a TF Lite interpreter is given. Unlike Keras, it converts nothing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tf_lint.library.layers import INPUT
from tf_lint.library.program import CallFact, Program
from tf_lint.library.saving import Use
from tf_lint.library.shapes import UNKNOWN, Shape
from tf_lint.library.sizes import BATCH, DYNAMIC
from tf_lint.library.tensor import Tensor
from tf_lint.model.artifacts.artifacts import Artifact, artifacts
from tf_lint.model.tensors.batches import declared_shape
from tf_lint.model.tensors.certainty import is_certain
from tf_lint.model.tensors.inference import tensor_of
from tf_lint.model.tensors.mismatches import Misfit
from tf_lint.trace.lineage import makers
from tf_lint.trace.paths import in_force, tested_around
from tf_lint.trace.values import Symbol


@dataclass(frozen=True, eq=False)
class LiteInput(CallFact):
    """A call of `set_tensor` for one of the model's inputs."""

    x: Tensor
    conversion: Artifact | None
    """The `convert` that made the model, if the program has it."""

    @classmethod
    def find(cls, program: Program) -> Iterator[LiteInput]:
        for call in program.method_calls("set_tensor"):
            index, opening = call.value("tensor_index", 0), call.receiver.origin if call.receiver else None
            if not (index and opening and any(each.method == "get_input_details" for each in makers(index))):
                continue
            content = opening.value("model_content")
            written = (each.writer for each in artifacts(program, Use.INTERPRET) if each.call is opening)
            made = (each for each in artifacts(program, Use.CONVERT) if each.call.result is content)
            conversion = next(made, None) or next(written, None)
            yield cls(call, program, tensor_of(call.value("value", 1), program), conversion)

    @cached_property
    def declared(self) -> Shape:
        """The shape that the converted model was built for, if it has one input."""
        network = self.conversion.network if self.conversion else None
        is_restated = any(each.argument("input_signature") for each in self.program.method_calls("export"))
        return declared_shape(network) if network and not is_restated else UNKNOWN

    @property
    def dtype(self) -> str | None:
        """The dtype that the converted model takes."""
        made = self.declared.source.root if self.declared.source else None
        converter = self.conversion.call.receiver if self.conversion else None
        network = self.conversion.network if self.conversion else None
        if not (made and converter and network):
            return None
        stores = [each for each in self.program.stores_on(converter) if each.name == "inference_input_type"]
        if self.conversion and (stores := in_force(stores, self.conversion.call)):
            chosen, is_sure = stores[-1].value, stores[-1].is_implied_by(self.call)
            return chosen.name.rpartition(".")[2] if isinstance(chosen, Symbol) and is_sure else None
        first = (network.inputs or network.layers[0]).origin
        return "float32" if first and first.name == INPUT and first.lacks("dtype") else None


@dataclass(frozen=True, eq=False)
class LiteDtype(Misfit):
    @classmethod
    def search(cls, program: Program) -> Iterator[LiteDtype]:
        for each in program.all(LiteInput):
            given, needed = each.x.dtype, each.dtype
            is_chosen = any(
                call.method == "get_input_details" for value in tested_around(each.call.place) for call in makers(value)
            )
            if given is None or is_chosen or not is_certain(each.call, given.source):
                continue
            if needed and given.name != needed:
                yield cls("lite", each.call, details={"dtype": given.name, "expected": needed}, related=[given.source])
            elif given.name == "float64" and each.conversion is None:
                yield cls("lite-float64", each.call, related=[given.source])


@dataclass(frozen=True, eq=False)
class LiteShape(Misfit):
    @classmethod
    def search(cls, program: Program) -> Iterator[LiteShape]:
        for each in () if program.has_method_call("resize_tensor_input") else program.all(LiteInput):
            given, declared = each.x.shape, each.declared
            # The converter fixes every open size at one.
            needed = Shape(tuple(1 if size in (BATCH, DYNAMIC) else size for size in declared.sizes))
            if not (given.rank and declared.rank and given.source and is_certain(each.call, given.source.root)):
                continue
            if given.differs_from(needed):
                details = {"shape": str(given), "expected": str(needed), "source": given.source.name}
                yield cls("lite", each.call, details=details, related=[given.source], link=declared.source)
