"""What Python's own operations demand of their operands: indexing, loops, operators, calls and formats."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tf_lint.library.program import Program
from tf_lint.library.sorts import Sort
from tf_lint.model.contracts.things import FRAME, ONLY_METHODS, SERIES, thing_of
from tf_lint.model.tensors.inference import tensor_of
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call, Event, Operation, Store
from tf_lint.trace.lineage import is_from, lineage
from tf_lint.trace.values import Computed, Const, Sequence, Value, constant

UNCALLED = Sort.NONE | Sort.FUNCTION
NO_DATA = UNCALLED | Sort.CLASS | Sort.LAYER | Sort.TOOL
NO_ITEMS = NO_DATA | Sort.NUMBER | Sort.SCALAR | Sort.PATH
_STREAMS = Sort.DATASET | Sort.FILE | Sort.ITERATOR
_SEQUENCES = Sort.STR | Sort.LIST | Sort.TUPLE
NO_NUMBER = NO_DATA | _STREAMS | _SEQUENCES | Sort.DICT | Sort.PATH | Sort.SEVERAL
_NO_FUNCTION = ~(Sort.FUNCTION | Sort.CLASS | Sort.DTYPE | Sort.LAYER)
_NO_INDEX = (NO_NUMBER | Sort.FLOAT) & ~Sort.NONE
_NO_ARRAY_INDEX = _NO_INDEX & ~(_SEQUENCES | Sort.SEVERAL)
_UNCHANGEABLE = Sort.TENSOR | Sort.TUPLE | Sort.STR | Sort.NUMBER | Sort.FUNCTION | Sort.LAYER | Sort.TOOL
_NO_METHODS = ("ndim", "shape", "size")
_OF_PROXIES = ("assert_", "bind", "call_", "called", "delay", "options", "remote", "return_value", "side_effect")
_OPERATORS = frozenset({"+", "-", "*", "/", "//", "%", "**", "@", "<", "<=", ">", ">="})
_NUMBER_FORMAT = re.compile(r":[^:{}]*[deEfg%]\}$")
_PERCENT_FIELD = re.compile(r"%[-+ #0]*\d*(?:\.\d*)?([a-zA-Z%(*])")


class Use(NamedTuple):
    """A place that takes a value, and raises if it is of certain sorts."""

    event: Event
    node: nodes.Node | None
    value: Value
    refused: Sort
    message: str = "stray"
    callee: str = "[]"
    holder: tuple[nodes.Node, Value] | None = None
    """What is indexed, on whose sort the refusal rests."""


def operands_used(program: Program) -> Iterator[Use]:
    tree = program.tree
    for node, refused, message in _written(program):
        for value, place in program.readings(node):
            if (thing := thing_of(value, program)).name and thing.sorts & refused:
                yield Use(Event(node, place, 0), node, value, refused, message, "format")
    for subscript in tree.all(nodes.Subscript):
        yield from _indices(subscript, program)
    for operation, sides in operators(program):
        yield from _operands(operation, sides, program)
    for store in program.reachable(Store):
        if store.base and isinstance(store.node, nodes.Subscript):
            yield Use(store, store.node.value, store.base, _UNCHANGEABLE, "unchangeable")
    for call in program.reachable(Call):
        if call.method in ("__call__", *_NO_METHODS) and not (call.body or call.has_rivals or call.wrapper):
            yield Use(call, call.node.function, call.callee, _NO_FUNCTION, "no-function")
        if call.method == "item" and call.receiver and not call.arguments and call.is_whole:
            yield Use(call, None, call.receiver, Sort.SEVERAL)


def _written(program: Program) -> Iterator[tuple[nodes.Expression, Sort, str]]:
    """Yields the expressions whose place alone tells what they may not be."""
    tree = program.tree
    # An index into a scalar is a mismatch of shapes.
    no_subscript = (NO_ITEMS | _STREAMS) & ~(Sort.CLASS | Sort.SCALAR)
    yield from ((each.value, no_subscript, "no-items") for each in tree.all(nodes.Subscript))
    unpacked = (each.value for each in tree.all(nodes.Assign) if isinstance(each.targets[0], nodes.Collection))
    drawn = [each.iterable for each in tree.all(nodes.For)] + [each.iterable for each in tree.all(nodes.ForClause)]
    yield from ((each, NO_ITEMS, "no-items") for each in (*unpacked, *drawn) if each)
    # The target of an assignment has no readings.
    read = (each for each in tree.all(nodes.Attribute) if each.name[0] != "_" and program.readings(each))
    yield from ((each.value, UNCALLED, "") for each in read if not _is_on_proxy(each))
    yield from ((each.manager, UNCALLED | Sort.CLASS, "") for each in tree.all(nodes.WithItem))
    formatted = (each for each in tree.all(nodes.Placeholder) if not each.is_plain)
    yield from ((each.value, NO_NUMBER, "stray") for each in formatted if _NUMBER_FORMAT.search(tree.text(each)))
    for test in (each.test for each in tree.all(nodes.If)):
        # Against `None` or in an old graph, `==` gives one truth.
        is_equality = isinstance(test, nodes.Comparison) and {"==", "!="} & {*test.operators}
        yield from () if is_equality else [(test, Sort.SEVERAL, "")]


def _is_on_proxy(read: nodes.Attribute) -> bool:
    """Whether a method that is known only by its name is used as that of a Ray actor, a task or a mock."""
    is_guessed = isinstance(read.value, nodes.Attribute) and read.value.name in ONLY_METHODS
    return is_guessed and read.name.startswith(_OF_PROXIES)


def _indices(node: nodes.Subscript, program: Program) -> Iterator[Use]:
    """A base that differs from one reading to the next must refuse the index each time."""
    bases = [each.value for each in program.readings(node.value)]
    refused = _NO_INDEX if bases else Sort.UNKNOWN
    for base in bases:
        sorts = thing_of(base, program).sorts
        if sorts & (Sort.ARRAY | Sort.TENSOR):
            x = tensor_of(base, program)
            # Records have named fields, but the values of a table do not.
            is_table = x.shape.min_rank > 1 and any(is_from(each, "pandas", "sklearn") for each in lineage(base))
            has_no_fields = Sort.TENSOR in sorts or is_table or x.content or (x.dtype and x.dtype.is_number)
            refused &= _NO_ARRAY_INDEX | (Sort.STR if has_no_fields else Sort.UNKNOWN)
        elif not sorts & _SEQUENCES:
            return
    for index, place in program.readings(node.index) if bases else ():
        is_spread = isinstance(index, Sequence) and index.kind == "tuple" and Sort.TUPLE not in refused
        for part in index.items if is_spread and isinstance(index, Sequence) else (index,):
            is_slice = isinstance(part, Computed) and part.operation.operator == ":"
            for value in part.operation.operands if is_slice and isinstance(part, Computed) else (part,):
                # An array of floats as the index of a known array is a mismatch of shapes.
                if not is_slice and _is_float_data(value, program) and tensor_of(bases[0], program).shape.rank:
                    continue
                event, demanded = Event(node.index, place, 0), _NO_INDEX & ~Sort.STR if is_slice else refused
                yield Use(event, node.index, value, demanded, holder=(node.value, bases[0]))


def _is_float_data(value: Value, program: Program) -> bool:
    return not isinstance(value, Const) and (dtype := tensor_of(value, program).dtype) is not None and dtype.is_float


def operators(program: Program) -> Iterator[tuple[Operation, tuple[nodes.Node, ...]]]:
    """Yields each operation that computes or orders, with the code of its operands."""
    for operation in program.reachable(Operation):
        node = operation.node
        if operation.operator not in _OPERATORS:
            continue
        if isinstance(node, nodes.BinaryOp):
            yield operation, (node.left, node.right)
        elif isinstance(node, nodes.AugmentedAssign):
            yield operation, (node.target, node.value)
        elif isinstance(node, nodes.UnaryOp):
            yield operation, (node.operand,)
        elif isinstance(node, nodes.Comparison) and len(node.comparators) == 1:
            yield operation, (node.left, *node.comparators)


def _operands(operation: Operation, sides: tuple[nodes.Node, ...], program: Program) -> Iterator[Use]:
    given = operation.operands[-1]
    values = given.items if isinstance(given, Sequence) and given.kind == "tuple" and given.is_exact else (given,)
    for letter, value in zip(percent_fields(operation) or (), values, strict=False):
        yield from [Use(operation, sides[1], value, NO_NUMBER & ~Sort.TUPLE, callee="%")] if letter in "deEfgi" else ()
    # A table aligns a dict with its columns.
    left = thing_of(operation.operands[0], program)
    is_table = left.cls in (FRAME, SERIES)
    refused = NO_DATA | _STREAMS | (Sort.UNKNOWN if is_table else Sort.DICT)
    yield Use(operation, sides[0], operation.operands[0], refused, "no-number")
    # A string formats anything, a list is extended by anything with items, and a view of a dict loses them.
    is_numeric = left.sorts & (Sort.NUMBER | Sort.DATA)
    is_lenient = operation.operator == "-" or isinstance(operation.node, nodes.AugmentedAssign)
    if len(sides) > 1 and (is_numeric or operation.operator != "%"):
        yield Use(operation, sides[1], given, NO_DATA if is_lenient and not is_numeric else refused, "no-number")


def percent_fields(operation: Operation) -> list[str] | None:
    """Returns the letter of each field in `"..." % values`, or None for any other operation."""
    template = constant(operation.operands[0]) if operation.operator == "%" else None
    letters = [each for each in _PERCENT_FIELD.findall(template) if each != "%"] if isinstance(template, str) else None
    return letters if letters and all(map(str.isalpha, letters)) else None
