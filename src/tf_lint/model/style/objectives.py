"""The losses and metrics that a file writes for itself."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tf_lint.library import table
from tf_lint.library.objectives import LOSS, METRIC
from tf_lint.library.program import Fact, Program
from tf_lint.library.results import TAPE
from tf_lint.model.training.compiles import Compile
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import walk
from tf_lint.trace.definitions import Function, function_of
from tf_lint.trace.events import Call, ClassDefined

_COMPUTING_METHODS = ("call", "__call__", "update_state", "result")
_BUILT_IN = ("keras.losses.", "keras.metrics.")
_ADAPTERS = ("cast", "convert_to_tensor", "expand_dims", "reshape", "squeeze")
_KERAS_SIGNATURE = ["y_true", "y_pred"]


@dataclass(frozen=True, eq=False)
class CustomObjective(Fact):
    node: nodes.FunctionDef | nodes.ClassDef

    @classmethod
    def find(cls, program: Program) -> list[CustomObjective]:
        classes = dict.fromkeys(
            each.node
            for each in program.all(ClassDefined)
            if each.cls.derives_from(LOSS, METRIC) and any(map(each.cls.own_method, _COMPUTING_METHODS))
        )
        local = (each.node for each in _functions(program) if each and each.tree is program.tree)
        functions = [
            node
            for node in dict.fromkeys(local)
            if isinstance(node, nodes.FunctionDef) and program.tree.enclosing(node, nodes.ClassDef) not in classes
        ]
        wrappers = _wrappers(program) if functions else set()
        return [*map(cls, classes), *(cls(node) for node in functions if node not in wrappers)]


def _wrappers(program: Program) -> set[nodes.Node]:
    """Returns the functions that only hand their arguments to a built-in loss or metric."""
    names: dict[nodes.Node, str] = {call.node: call.name or "" for call in program.events(Call)}
    found: set[nodes.Node] = set()
    for function in program.tree.all(nodes.FunctionDef):
        only = function.body[0]
        if isinstance(only, nodes.Return) and isinstance(call := only.value, nodes.Call):
            inner = (each for each in walk(call) if each is not call and isinstance(each, nodes.Call | nodes.BinaryOp))
            adapts = all(names.get(each, "").rpartition(".")[2] in _ADAPTERS for each in inner)
            if adapts and names.get(call, "").startswith(_BUILT_IN):
                found.add(function)
    return found


def _functions(program: Program) -> Iterator[Function | None]:
    for compiled in program.all(Compile):
        yield from (function_of(each.value) for each in (*compiled.losses, *(compiled.metrics or ())))
    calls = program.events(Call)
    gradients = (call for call in calls if call.is_method(TAPE, "gradient"))
    targets = {id(target.value) for call in gradients if (target := call.argument("target", 0))}
    conventional = {node for node in program.tree.all(nodes.FunctionDef) if _has_keras_signature(node)}
    for call in calls if targets or conventional else ():
        # A model's forward pass may end in its loss, and is more than that.
        if id(call.result) in targets and (callee := function_of(call.callee)) and "loss" in callee.name.lower():
            yield callee
        caller = call.frame.function
        if caller and caller.node in conventional and (call.name or "").partition(".")[0] in table.ROOTS:
            yield caller


def _has_keras_signature(node: nodes.FunctionDef) -> bool:
    if [each.name for each in node.parameters if each.name != "self"][:2] != _KERAS_SIGNATURE:
        return False
    return any(isinstance(each, nodes.Return) and each.value for each in walk(*node.body, skip=(nodes.Expression,)))
