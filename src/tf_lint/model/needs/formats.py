"""A format string needs one value for each of its fields."""

from collections.abc import Iterator
from string import Formatter

from tf_lint.library.program import Program
from tf_lint.library.sorts import Sort
from tf_lint.model.contracts.things import thing_of
from tf_lint.model.contracts.uses import percent_fields
from tf_lint.model.needs.needs import Unmet
from tf_lint.trace.events import Operation
from tf_lint.trace.values import Sequence, Value, constant


def format_needs(program: Program) -> Iterator[Unmet]:
    for operation in program.reachable(Operation):
        fields, given = percent_fields(operation), operation.operands[-1]
        if fields and (count := _formatted(given, program)) not in (None, len(fields)):
            yield Unmet("fields", operation, details={"count": count, "wanted": len(fields)}, subject=given)
    for call in program.method_calls("format"):
        if call.is_whole and (wanted := _numbered_fields(constant(call.receiver))) > len(call.positional):
            yield Unmet("fields", call, details={"count": len(call.positional), "wanted": wanted})


def _formatted(given: Value, program: Program) -> int | None:
    """Returns how many values the right side of a `%` stands for."""
    if isinstance(given, Sequence) and given.kind == "tuple":
        return len(given.items) if given.is_exact else None
    return 1 if thing_of(given, program).sorts & (Sort.NUMBER | Sort.STR | Sort.DATA) else None


def _numbered_fields(template: object) -> int:
    """Returns how many arguments `format` needs by position."""
    try:
        names = [name for _, name, *_ in Formatter().parse(template)] if isinstance(template, str) else []
    except ValueError:
        return 0
    return max([names.count(""), *(int(name) + 1 for name in names if name and name.isdecimal())])
