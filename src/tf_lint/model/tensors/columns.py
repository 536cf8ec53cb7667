"""The columns of a frame that the program changes in place."""

from typing import NamedTuple

from tf_lint.library.calls.tables import as_numbers, names_in
from tf_lint.library.program import Program
from tf_lint.library.tensor import Tensor
from tf_lint.model.tensors.writes import may_resize, otherwise_written, stores_into
from tf_lint.trace.events import Call, Event, Store
from tf_lint.trace.lineage import makers, one_or_listed
from tf_lint.trace.values import Const, Value, constant

_KEEPING_COLUMNS = ("drop_duplicates", "dropna", "fillna", "replace", "sort_values")


class _Change(NamedTuple):
    event: Event
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] | None = ()
    """None if it is not known which columns go."""


def possible_columns(value: Value, x: Tensor, program: Program) -> tuple[str, ...] | None:
    """Returns all the columns that a frame has at any time, given `x`, which it starts as."""
    changes = None if x.columns is None else _changes(value, program)
    if x.columns is None or changes is None:
        return None
    added = [name for each in changes for name in each.added]
    return as_numbers(dict.fromkeys((*x.columns, *added)), added)


def columns_at(value: Value, x: Tensor, at: Event, program: Program, is_read_again: bool) -> tuple[str, ...] | None:
    """Returns exactly the columns that a frame has at an event, and if it `is_read_again`, ever after."""
    changes, birth = (
        None if x.columns is None or x.shape.at(1) is None else _changes(value, program),
        next(makers(value), None),
    )
    if x.columns is None or changes is None or birth is None or id(value) in otherwise_written(program):
        return None
    columns, found = x.columns, None
    for event, added, removed in changes:
        if event.order >= at.order:
            found = found or columns
        changed = tuple(name for name in dict.fromkeys((*columns, *added)) if name not in (removed or ()))
        is_sure = event.run is birth.run and not event.doubts(birth) and not (found and is_read_again)
        if removed is None or (changed != columns and not is_sure):
            return None
        columns = changed
    return as_numbers(found or columns, [name for each in changes for name in each.added])


def _changes(value: Value, program: Program) -> list[_Change] | None:
    """Returns the changes in order, or None if one may add a column whose name is unknown."""
    stores = (_stored(each, value) for each in stores_into(value, program))
    changes = [*stores, *(_called(each) for each in program.calls_on(value) if may_resize(each))]
    if None in changes or program.opaque_calls_near(value):
        return None
    return sorted(filter(None, changes), key=lambda each: each.event.order)


def _stored(store: Store, frame: Value) -> _Change | None:
    names = _names(store.index) if store.base is frame and store.index else None
    return _Change(store, added=names) if names else None


def _called(call: Call) -> _Change | None:
    is_across = constant(call.value("axis")) in (1, "columns")
    if call.method in _KEEPING_COLUMNS:
        may_drop = call.method == "dropna" and (call.positional or not call.lacks("axis"))
        return _Change(call, removed=None if may_drop else ())
    if call.method not in ("drop", "pop"):
        return None
    gone = call.value("columns") or (call.value("labels", 0) if is_across or call.method == "pop" else None)
    is_in_place = call.method == "pop" or call.value("inplace") == Const(True)
    return _Change(call, removed=_names(gone) if gone and is_in_place else None)


def _names(key: Value) -> tuple[str, ...] | None:
    """Returns the strings that a key is or lists, unless there is anything else."""
    return names_in(tuple(map(constant, one_or_listed(key))))
