"""Values of a sort that their use refuses: the wrong variable, a function never called, or a `None` never meant."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import PurePath

from tf_lint.library.datasets import BATCH_CLASSES
from tf_lint.library.program import Program
from tf_lint.library.readiness import RUNS
from tf_lint.library.results import DATASET, MODEL
from tf_lint.library.sorts import Sort
from tf_lint.library.spellings import VERSIONS
from tf_lint.model.breaches import Breach
from tf_lint.model.contracts.callees import is_written_out
from tf_lint.model.contracts.demands import arguments_used
from tf_lint.model.contracts.owners import is_assigned, is_of_known_class, is_rebound, lacks_return
from tf_lint.model.contracts.things import thing_of
from tf_lint.model.contracts.uses import NO_DATA, Use, operands_used, operators
from tf_lint.model.contracts.values import WrongKind, comes_of_a_failure
from tf_lint.model.network.model_calls import has_own_step
from tf_lint.model.network.networks import network_of
from tf_lint.model.tensors.certainty import is_certain
from tf_lint.model.tensors.inference import tensor_of
from tf_lint.model.training.compiles import Compile
from tf_lint.syntax import nodes
from tf_lint.trace.definitions import Function
from tf_lint.trace.events import Call, Event
from tf_lint.trace.interpreter.folding import OPERATIONS
from tf_lint.trace.lineage import leaves
from tf_lint.trace.paths import open_branches
from tf_lint.trace.places import RunKind
from tf_lint.trace.references import mentions
from tf_lint.trace.values import NONE, Const, Instance, Member, OneOf, Symbol, Term, Value

# Each describes or holds a part of a record, and only its instances do.
_DESCRIPTIONS = re.compile(r"tensorflow\.(TensorSpec|io\.\w+LenFeature|train\.(\w+List|Features?))")
_SIZED = Sort.SCALAR | Sort.SEVERAL | Sort.MATRIX
_SAMPLES: dict[Sort, tuple[object, ...]] = {
    Sort.NUMBER: (2,),
    Sort.NUMBER | Sort.INT: (2,),
    Sort.NUMBER | Sort.FLOAT: (0.5,),
    Sort.STR: ("a",),
    Sort.PATH: (PurePath(),),
    Sort.LIST: ([1], {1: 1}.keys()),
    Sort.TUPLE: ((1,),),
}


def stray_uses(program: Program, refused: Collection[Event]) -> Iterator[Breach]:
    """Yields a breach for each value that is used in vain. The `refused` calls are known to fail already."""
    is_on_data = "numpy" in program.imports.libraries(program.tree)
    if not (is_on_data or program.is_tensorflow_code(Event(program.tree.module, program.main, 0))):
        return
    calls = [call for call in program.reachable(Call) if not (call.is_own or call.has_rivals or call in refused)]
    for use in (*operands_used(program), *(each for call in calls for each in arguments_used(call, program))):
        if use.refused & thing_of(use.value, program).sorts and (found := refusal_of(use, program)):
            yield found
    yield from _unlike_operands(program)
    for call in calls:
        if (call.name or "").startswith("tensorflow.") and ".nest." not in str(call.name):
            for value in leaves(*call.values):
                if isinstance(value, Symbol) and _DESCRIPTIONS.fullmatch(value.name):
                    word = value.name.rpartition(".")[2]
                    yield WrongKind("uncalled", call, word=word, subject=value, cause=word)
        yield from (_unreturned(call, None, each, None) for each in _answering(call, program) if lacks_return(each))


def _may_mean_module(read: nodes.Attribute, value: Value, program: Program) -> bool:
    """Whether a function bears the name of its module, which has that attribute. Imports decide which is meant."""
    if not isinstance(value, Function) or read.name not in value.tree.module.bound:
        return False
    return value.tree.source.path.stem == value.name and value.tree is not program.tree


def refusal_of(use: Use, program: Program) -> Breach | None:
    """Returns the breach of a use, if its value is surely of a sort that it refuses."""
    event, node, value = use.event, use.node, use.value
    thing, made = thing_of(value, program), value.origin
    hit = use.refused & thing.sorts
    if not hit or not all(is_settled(*each, event, program) for each in filter(None, ((node, value), use.holder))):
        return None
    if Sort.NONE in hit and made:
        if made.body and made.body.function:
            return _unreturned(event, node, made.body.function, value)
        return WrongKind("in-place", event, node, word=thing.name, related=[made], subject=value, cause=made.node)
    if hit & (Sort.FUNCTION | Sort.CLASS):
        read = (each for each in (node, node and program.tree.parent(node)) if isinstance(each, nodes.Attribute))
        is_replaced = any(is_assigned(each.name, program) or _may_mean_module(each, value, program) for each in read)
        return None if is_replaced else WrongKind("uncalled", event, node, word=thing.name, subject=value, cause=thing)
    source = tensor_of(value, program).shape.source if hit & _SIZED else None
    if hit in _SIZED and not (source and is_certain(event, source.root)):
        return None
    takes_one = use.refused is Sort.SEVERAL or (Sort.LIST in use.refused and Sort.INT not in use.refused)
    if source and Sort.SEVERAL in hit and takes_one:
        return WrongKind("several", event, node, word=thing.name, related=[source], subject=value, cause=node)
    return WrongKind(
        use.message,
        event,
        node,
        word="float" if hit is Sort.FLOAT and Sort.SEVERAL not in thing.sorts else thing.name,
        details={"callee": use.callee},
        subject=value,
        cause=event.node if use.message == "stray" else (use.message, value),
        # Older releases, and Python 2, were more lenient with numbers and lists.
        versions=None if hit & (NO_DATA | Sort.DATASET) else VERSIONS,
    )


def is_settled(node: nodes.Node | None, value: Value, event: Event, program: Program) -> bool:
    """Whether code out of sight, or an undecided test on the way, cannot have put something else in its place."""
    node = node.value if isinstance(node, nodes.Argument) else node
    if isinstance(node, nodes.Expression) and is_rebound(node, event):
        return False
    sorts = thing_of(value, program).sorts
    if sorts & (NO_DATA | Sort.DATA | Sort.DATASET | Sort.DTYPE):
        return not comes_of_a_failure(value, program)
    if isinstance(node, nodes.Attribute):
        return isinstance(value, Member) and value.name == node.name
    if isinstance(value, Term) or isinstance(node, nodes.Constant):
        return True
    if event.run.kind is not RunKind.MAIN or not isinstance(node, nodes.Expression):
        return False
    is_constant = isinstance(value, Const | OneOf) and isinstance(node, nodes.Name)
    if is_constant and len(program.tree.scopes.bindings_of(node)) != 1:
        return False
    return is_written_out(node, program.tree) or not any(open_branches(event.place, event.frame))


def _unlike_operands(program: Program) -> Iterator[Breach]:
    for operation, sides in operators(program):
        sorts, names, _ = zip(*(thing_of(each, program) for each in operation.operands), strict=True)
        # A list is extended in place by anything that has items.
        is_extended = isinstance(operation.node, nodes.AugmentedAssign) and Sort.NUMBER not in sorts[-1]
        if len(sorts) < 2 or is_extended or not all(map(_SAMPLES.get, sorts)) or _joins(operation.operator, *sorts):
            continue
        pairs = list(zip(sides, operation.operands, strict=True))
        if all(is_settled(*each, operation, program) for each in pairs):
            details = {"operator": operation.operator, "left": names[0], "right": names[1]}
            subject = operation.operands[Sort.NUMBER in sorts[0]]
            yield WrongKind("operands", operation, details=details, subject=subject, cause=operation.node)


@cache
def _joins(sign: str, left: Sort, right: Sort) -> bool:
    """Whether Python has this operator for values of these sorts."""
    for operands in product(_SAMPLES[left], _SAMPLES[right]) if sign in OPERATIONS else ():
        with suppress(TypeError):
            OPERATIONS[sign](*operands)
            return True
    return sign not in OPERATIONS or (sign, left) == ("%", Sort.STR)


def _unreturned(event: Event, node: nodes.Node | None, function: Function, value: Value | None) -> Breach:
    assert isinstance(function.node, nodes.FunctionDef)
    related = [Event(function.node.name, function.place, 0)]
    return WrongKind("no-return", event, node, word=function.name, related=related, subject=value, cause=function.node)


def _answering(call: Call, program: Program) -> list[Function]:
    """Returns the project's functions whose result a library call needs."""
    model = call.receiver
    if call.is_method(DATASET, "map") and (program.calls_on(call.result) or program.calls_with(call.result)):
        functions = (each.body.function for each in call.callbacks if each.body)
        return [each for each in functions if each and not each.is_stub]
    if not (model and call.is_method(MODEL, *RUNS) and is_of_known_class(model)):
        return []
    feeds = (each for each in call.values if isinstance(each, Instance) and each.call and each.is_a(*BATCH_CLASSES))
    needed = [each.cls.method("__getitem__") for each in feeds]
    if has_own_step(model):
        needed.append(call.rehearsed.function if call.rehearsed and not call.is_own else None)
        return list(filter(None, needed))
    if isinstance(model, Instance) and not mentions(program, "add_loss"):
        needed.append(model.cls.method("call"))
    if call.method != "predict" and (compiled := Compile.of(network_of(model, program, call))):
        needed.append(compiled.only_loss.function if compiled.only_loss else None)
        needed += (each for each in leaves(compiled.given("metrics") or NONE) if isinstance(each, Function))
    return list(filter(None, needed))
