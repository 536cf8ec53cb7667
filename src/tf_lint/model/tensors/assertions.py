"""Assertions about a shape that surely fail."""

from collections.abc import Iterator
from dataclasses import dataclass

from tf_lint.library.program import Program
from tf_lint.library.shapes import as_shape
from tf_lint.model.tensors.certainty import is_certain
from tf_lint.model.tensors.inference import inference_of, tensor_of
from tf_lint.model.tensors.mismatches import Misfit
from tf_lint.model.tensors.plain import measured
from tf_lint.syntax import nodes
from tf_lint.trace.events import Event, Operation
from tf_lint.trace.values import Sequence, Value


@dataclass(frozen=True, eq=False)
class FailedAssertion(Misfit):
    errors = ("AssertionError",)

    @classmethod
    def search(cls, program: Program) -> Iterator["FailedAssertion"]:
        for event, (left, right) in _asserted_equal(program):
            tensor = measured(left)
            shape = tensor_of(tensor, program).shape
            if not shape.source or not isinstance(right, Sequence) or right.kind != "tuple":
                continue
            stated = as_shape(inference_of(program).plain(right))
            if shape.differs_from(stated) and is_certain(event, shape.source.root):
                details = {"shape": str(shape), "expected": str(stated), "source": shape.source.name}
                yield cls("assertion", event, details=details, related=[shape.source])


def _asserted_equal(program: Program) -> Iterator[tuple[Event, tuple[Value, ...]]]:
    tests = {each.test for each in program.tree.all(nodes.Assert)}
    for each in program.reachable(Operation) if tests else ():
        if each.node in tests and each.operator == "==" and len(each.operands) == 2:
            yield each, each.operands
