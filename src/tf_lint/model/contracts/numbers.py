"""Arrays and tensors that stand where Python needs one number."""

import re
from collections.abc import Iterator

from tf_lint.library.program import Program
from tf_lint.library.sizes import Batch, Count, as_int
from tf_lint.model.breaches import Breach
from tf_lint.model.contracts.strays import tool_named
from tf_lint.model.contracts.values import WrongKind
from tf_lint.model.tensors.certainty import is_certain
from tf_lint.model.tensors.inference import tensor_of
from tf_lint.model.tensors.kinds import tensor_kind
from tf_lint.syntax import nodes
from tf_lint.trace.events import Event, Operation
from tf_lint.trace.values import Sequence, Value, constant

_CONVERTERS = ("builtins.float", "builtins.int", "builtins.range", "math.ceil", "math.exp", "math.floor", "math.sqrt")
_NUMBER_FORMAT = re.compile(r":[^:{}]*[deEfg%]\}$")
_PERCENT_FIELD = re.compile(r"%[-+ #0]*\d*(?:\.\d+)?([a-zA-Z%(*])")


def several_for_one(program: Program) -> Iterator[Breach]:
    if not program.is_tensorflow_code(Event(program.tree.module, program.main, 0)):
        return
    yield from _stray_indices(program)
    for event, node, value in _needing_one(program):
        name, source = array_named(value, program), tensor_of(value, program).shape.source
        if name and source and is_certain(event, source.root):
            yield WrongKind("several", event, node, word=name, related=[source], subject=value, cause=node)


def _stray_indices(program: Program) -> Iterator[Breach]:
    """Yields a breach for each list that is indexed by a float of an array, or for each sequence by a model."""
    for node in program.tree.all(nodes.Subscript):
        bases = [reading.value for reading in program.readings(node.value)]
        is_list = bool(bases) and all(isinstance(base, Sequence) for base in bases)
        is_array = bool(bases) and all(tensor_kind(base) and tensor_of(base, program).shape.rank for base in bases)
        for value, place in program.readings(node.index) if is_list or is_array else ():
            x = tensor_of(value, program)
            is_float = is_list and x.kind and x.dtype and x.dtype.is_float and x.shape.rank == 0
            if name := "float" if is_float else tool_named(value, program):
                details = {"callee": "[]"}
                yield WrongKind("stray", Event(node.index, place, 0), word=name, details=details, subject=value)


def array_named(value: Value, program: Program) -> str | None:
    """Returns a name for an array or a tensor that holds several numbers."""
    x = tensor_of(value, program)
    is_many = any(isinstance(size, Count | Batch) or (as_int(size) or 0) > 1 for size in x.shape.sizes)
    return ("Tensor" if x.is_tensor else "array") if x.kind and is_many else None


def percent_fields(operation: Operation) -> list[str] | None:
    """Returns the letter of each field in `"..." % values`, or None for any other operation."""
    template = constant(operation.operands[0]) if operation.operator == "%" else None
    letters = [each for each in _PERCENT_FIELD.findall(template) if each != "%"] if isinstance(template, str) else None
    return letters if letters and all(map(str.isalpha, letters)) else None


def _needing_one(program: Program) -> Iterator[tuple[Event, nodes.Node | None, Value]]:
    for call in program.calls_of(*_CONVERTERS):
        yield from ((call, each.node if call.is_local else None, each.value) for each in call.positional)
    for call in program.method_calls("item"):
        yield from [(call, None, call.receiver)] if call.receiver and not call.arguments and call.is_whole else ()
    for operation in program.reachable(Operation):
        given = operation.operands[-1] if operation.operands else None
        values = given.items if isinstance(given, Sequence) and given.kind == "tuple" and given.is_exact else (given,)
        for letter, value in zip(percent_fields(operation) or (), values, strict=False) if given else ():
            yield from [(operation, None, value)] if value and letter in "deEfgi" else ()
    for node in _written(program):
        yield from ((Event(node, place, 0), node, value) for value, place in program.readings(node))


def _written(program: Program) -> Iterator[nodes.Expression]:
    """Yields what an f-string formats as a number, what `if` tests, and what picks an item of a list."""
    tree = program.tree
    yield from (each.value for each in tree.all(nodes.Placeholder) if _NUMBER_FORMAT.search(tree.text(each)))
    # Against `None` or in an old graph, `==` gives one truth.
    tests = (each.test for each in tree.all(nodes.If))
    yield from (each for each in tests if not (isinstance(each, nodes.Comparison) and {"==", "!="} & {*each.operators}))
    for each in tree.all(nodes.Subscript):
        bases = [reading.value for reading in program.readings(each.value)]
        if bases and all(isinstance(base, Sequence) for base in bases):
            yield each.index
