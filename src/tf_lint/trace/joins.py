"""One value for what several paths produce."""

from collections.abc import Iterable
from functools import cache

from tf_lint.core.undecided import Reason
from tf_lint.trace.values import MAX_OPTIONS, Const, Instance, Mapping, OneOf, Sequence, Symbol, Term, Unknown, Value


def join(values: Iterable[Value]) -> Value:
    given = list(dict.fromkeys(values))
    if len(given) == 1:
        return given[0]
    distinct = list(dict.fromkeys(each for value in given for each in _alternatives(value)))
    if len(distinct) < 2:
        return distinct[0] if distinct else Unknown()
    if tuples := _parallel_tuples(distinct):
        return join_sequences(tuples)
    symbols = [value for value in distinct if isinstance(value, Symbol)]
    if len(symbols) == len(distinct) and (shared := _one_symbol(symbols)):
        return shared
    choice = OneOf(tuple(distinct))
    return choice if len(distinct) <= MAX_OPTIONS else Unknown(choice.type, Reason.BRANCHES)


def join_sequences(sequences: list[Sequence]) -> Sequence:
    first = sequences[0]
    if all(each.is_exact and len(each.items) == len(first.items) for each in sequences):
        columns = zip(*(each.items for each in sequences), strict=True)
        fields = first.fields if all(each.fields == first.fields for each in sequences) else ()
        return Sequence(first.kind, tuple(map(join, columns)), fields=fields)
    return Sequence(first.kind, tuple(dict.fromkeys(item for each in sequences for item in each.items)), False)


def join_mappings(mappings: list[Mapping]) -> Mapping:
    keys = dict.fromkeys(key for each in mappings for key in each.entries)
    entries = {key: join(each.entries[key] for each in mappings if key in each.entries) for key in keys}
    is_exact = all(each.is_exact and len(each.entries) == len(keys) for each in mappings)
    return Mapping(entries, is_exact, tuple(dict.fromkeys(value for each in mappings for value in each.merged)))


def blurred(value: Value) -> Value:
    """Returns the value after something unseen may have changed it: a constant is no longer certain."""
    return join([value, Unknown()]) if isinstance(value, Const) else value


def can_vary(value: Value | None) -> bool:
    """Whether code may update the value, as it does numbers and tensors. Objects keep their identity."""
    if isinstance(value, OneOf):
        return all(map(can_vary, value.alternatives))
    return isinstance(value, (Const, Sequence, Term)) and value.type is None and not isinstance(value, Instance)


def _alternatives(value: Value) -> tuple[Value, ...]:
    return value.alternatives if isinstance(value, OneOf) else (value,)


def _parallel_tuples(values: list[Value]) -> list[Sequence]:
    tuples = [value for value in values if isinstance(value, Sequence) and value.kind == "tuple" and value.is_exact]
    return tuples if len(tuples) == len(values) and len({len(each.items) for each in tuples}) == 1 else []


def _one_symbol(symbols: list[Symbol]) -> Symbol | None:
    """Returns the one object that several spellings name, though maybe of no certain edition."""
    first = symbols[0]
    if any(each.name != first.name for each in symbols):
        return None
    return first if all(each.flavor is first.flavor for each in symbols) else without_flavor(first)


@cache
def without_flavor(original: Symbol) -> Symbol:
    return Symbol(original.path, original.name, None, original.table)
