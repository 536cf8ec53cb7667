"""The one home of "what was it derived from?"."""

from collections.abc import Callable, Iterable, Iterator

from tf_lint.trace.events import Call
from tf_lint.trace.memo import remembered
from tf_lint.trace.values import (
    Carried,
    Computed,
    Element,
    Instance,
    Item,
    Mapping,
    Member,
    OneOf,
    Parameter,
    Result,
    Sequence,
    Symbol,
    Value,
)

_HOLDERS = frozenset({Sequence, Mapping, OneOf})


def operands(value: Value) -> Iterator[Value]:
    """Yields the values that a value was directly made from."""
    if isinstance(value, (Result, Instance)) and (call := value.call):
        if call.receiver is not None:
            yield call.receiver
        yield from (argument.value for argument in call.arguments)
        if call.returned is not None:
            yield call.returned
    elif isinstance(value, Computed):
        yield from value.operation.operands
    elif isinstance(value, (Member, Item)):
        yield value.base
    elif isinstance(value, Element):
        yield value.iterable
    elif isinstance(value, Carried):
        yield value.first
    elif isinstance(value, OneOf):
        yield from value.alternatives
    elif isinstance(value, Sequence):
        yield from value.items
    elif isinstance(value, Mapping):
        yield from value.entries.values()
        yield from value.merged


def operands_and_index(value: Value) -> list[Value]:
    """Returns the `operands`, and what picks an item, which has a say in it though it gives it no number."""
    return [*operands(value), *([value.index] if isinstance(value, Item) else [])]


def leaves(*values: Value) -> Iterator[Value]:
    """Yields each value itself, or all that it may hold if it is a collection or a choice."""
    for value in values:
        if type(value) in _HOLDERS:
            yield from leaves(*operands(value))
        else:
            yield value


def one_or_listed(value: Value) -> tuple[Value, ...]:
    """Returns the items of a list or a tuple that is known in full, and any other value by itself."""
    return value.items if isinstance(value, Sequence) and value.is_exact else (value,)


def lineage(*values: Value, sources: Callable[[Value], Iterable[Value]] = operands) -> Iterator[Value]:
    """Yields the values and all that they were made from, each once, nearest first.

    `sources` says what to go on to from each value, and so where to stop.
    """
    pending = list({id(value): value for value in values}.values())
    seen = set(map(id, pending))
    for value in pending:
        yield value
        for source in sources(value):
            if id(source) not in seen:
                seen.add(id(source))
                pending.append(source)


def makers(*values: Value) -> Iterator[Call]:
    """Yields the calls that took part in making the values, nearest first."""
    return filter(None, (each.origin for each in lineage(*values)))


def earliest(value: Value, step: Callable[[Value], Value | None]) -> Value:
    """Returns the value at which `step`, applied again and again, finds nothing earlier."""
    while (earlier := step(value)) is not None:
        value = earlier
    return value


@remembered
def root_symbol(value: Value) -> Symbol | None:
    """Returns the library name at the head of a chain: `pandas.read_csv` for `pd.read_csv(p).dropna()["a"]`."""
    if isinstance(value, Symbol):
        return value
    if isinstance(value, Result):
        return root_symbol(value.call.callee)
    if isinstance(value, Member | Item | Element | Carried):
        return root_symbol(next(operands(value)))
    if isinstance(value, Instance):
        bases = [base for base in value.cls.mro if isinstance(base, Symbol)]
        return next((base for base in bases if base.as_class), bases[0] if bases else None)
    return value.annotation if isinstance(value, Parameter) else None


def is_from(value: Value, *roots: str) -> bool:
    """Whether the value comes from one of these top-level libraries on every branch."""
    symbols = [root_symbol(option) for option in value.options]
    return bool(symbols) and all(symbol and symbol.root in roots for symbol in symbols)
