"""Variables, attributes and containers, with a trail that lets a branch be undone and merged with its sibling."""

from collections.abc import Callable, Iterator
from itertools import count

from tf_lint.trace.joins import blurred, join, join_mappings, join_sequences
from tf_lint.trace.values import Container, Mapping, OneOf, Sequence, Unknown, Value

Cells = dict[str, Value]
Changes = dict[tuple[int, str], tuple[Cells, Value]]

CONTENT = "<content>"
BORN = "<born>"
MAX_NESTING = 6
MAX_COLLECTIONS = 300
_HOLDERS = frozenset({Container, Sequence, Mapping, OneOf})


class Attributes(dict[str, Value]):
    """An object's cells. Unlike a variable, an attribute that one path never set may still have a value."""


class Deferred(Value):
    """An import or an imported definition, worked out when first read."""

    def __init__(self, compute: Callable[[], Value | None]) -> None:
        self._compute: Callable[[], Value | None] | None = compute
        self._value: Value | None = None

    def get(self) -> Value | None:
        """Returns the value, or None while it is being worked out, as in an import cycle."""
        if compute := self._compute:
            self._compute = None
            self._value = compute()
        return self._value


def resolved(value: Value | None) -> Value | None:
    return value.get() if isinstance(value, Deferred) else value


def content(value: Value) -> Value:
    """Returns what a container holds now, and any other value as it is."""
    return (value.cells.get(CONTENT) or Unknown()) if isinstance(value, Container) else value


def snapshot(value: Value) -> Value:
    """Returns the value with every container in it replaced by its present content."""
    return _snapshot(value, 0, count()) if type(value) in _HOLDERS else value


def _snapshot(value: Value, depth: int, visits: Iterator[int]) -> Value:
    if depth > MAX_NESTING or next(visits) > MAX_COLLECTIONS:  # A list can hold itself, or another many times.
        return Unknown()
    value = content(value)
    if isinstance(value, Mapping):
        parts = tuple(value.entries.values())
    else:
        parts = value.items if isinstance(value, Sequence) else value.alternatives if isinstance(value, OneOf) else ()
    if _HOLDERS.isdisjoint(map(type, parts)):
        return value
    copies = tuple([_snapshot(part, depth + 1, visits) if type(part) in _HOLDERS else part for part in parts])
    if copies == parts:
        return value
    if isinstance(value, Sequence):
        return Sequence(value.kind, copies, value.is_exact, value.fields, value.passes, value.is_spelt)
    if isinstance(value, Mapping):
        return Mapping(dict(zip(value.entries, copies, strict=True)), value.is_exact, value.merged)
    return OneOf(copies)


class State:
    def __init__(self) -> None:
        self.trail: list[tuple[Cells, str, Value | None]] = []

    def write(self, cells: Cells, key: str, value: Value) -> None:
        self.trail.append((cells, key, cells.get(key)))
        cells[key] = value

    def changes(self, mark: int) -> Changes:
        """Returns what has been written since `mark`. The cells of a finished call are empty, and so left out."""
        return {(id(cells), key): (cells, cells[key]) for cells, key, _ in self.trail[mark:] if key in cells}

    def undo(self, mark: int) -> None:
        trail = self.trail
        while len(trail) > mark:
            cells, key, old = trail.pop()
            if old is None:
                cells.pop(key, None)
            elif cells:
                cells[key] = old

    def merge(self, paths: list[Changes]) -> None:
        """Goes from the state that the paths began in to one that holds after any of them."""
        touched = {slot: cells for path in paths for slot, (cells, _) in path.items()}
        for slot, cells in touched.items():
            owner, key = slot
            before = cells.get(key)
            outcomes = [path[slot][1] if slot in path else before for path in paths]
            values = [value for value in outcomes if value is not None]
            merged = values[0] if len(values) == 1 else _merge(key, values)
            if type(cells) is Attributes and len(values) < len(outcomes) and (owner, BORN) not in touched:
                merged = blurred(merged)
            self.write(cells, key, merged)


def _merge(key: str, values: list[Value]) -> Value:
    first = values[0]
    if all(value is first for value in values):
        return first
    if key == CONTENT:
        sequences = [value for value in values if isinstance(value, Sequence)]
        return join_sequences(sequences) if sequences else join_mappings([v for v in values if isinstance(v, Mapping)])
    if any(isinstance(value, Deferred) for value in values):
        return Deferred(lambda: join(filter(None, map(resolved, values))))
    return join(values)
