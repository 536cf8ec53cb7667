"""Lists, tuples, sets and dicts: displays, subscripts, and the methods that change them."""

from typing import Literal

from tf_lint.core.undecided import Reason
from tf_lint.syntax import nodes
from tf_lint.trace.definitions import Method
from tf_lint.trace.events import Call, Indexing, Lookup, Operation, Store
from tf_lint.trace.interpreter.attributes import run_implied
from tf_lint.trace.interpreter.folding import MAX_ITEMS
from tf_lint.trace.interpreter.functions import Actuals
from tf_lint.trace.interpreter.machine import Machine, evaluates
from tf_lint.trace.interpreter.state import CONTENT, content, snapshot
from tf_lint.trace.joins import blurred, can_vary, join
from tf_lint.trace.lineage import lineage, operands
from tf_lint.trace.values import (
    NONE,
    Computed,
    Const,
    Container,
    Element,
    Instance,
    Item,
    Mapping,
    OneOf,
    Primitive,
    Result,
    Sequence,
    Term,
    Unknown,
    Value,
)

READERS = frozenset({"count", "index", "issubset", "union", "intersection", "difference"})


def collection(machine: Machine, kind: Literal["tuple", "list", "set"], items: list[Value], is_exact: bool) -> Value:
    if kind == "set":
        items = list(dict.fromkeys(items))
        is_exact = is_exact and (len(items) < 2 or all(type(each) is Const for each in items))
    sequence = _bounded(kind, items, is_exact)
    return sequence if kind == "tuple" else machine.container(sequence)


def _bounded(kind: Literal["tuple", "list", "set"], items: list[Value], is_exact: bool) -> Sequence:
    is_short = len(items) <= MAX_ITEMS
    return Sequence(kind, tuple(items) if is_short else (Unknown(reason=Reason.BUDGET),), is_exact and is_short)


def spread(value: Value) -> tuple[list[Value], bool]:
    """Returns the items that `*value` gives, and whether they are exact."""
    held = content(value)
    if isinstance(held, Sequence):
        return list(held.items), held.is_exact
    if isinstance(held, Mapping) and held.is_exact:
        return [Const(key) for key in held.entries], True
    return [Element(snapshot(held), None)], False


def updated(mapping: Mapping, other: Value) -> Mapping:
    held = content(other)
    if isinstance(held, Mapping) and held.is_exact:
        return Mapping({**mapping.entries, **held.entries}, mapping.is_exact, mapping.merged)
    entries = {key: join([each, Unknown()]) if can_vary(each) else each for key, each in mapping.entries.items()}
    if isinstance(held, Mapping):
        return Mapping({**entries, **held.entries}, False, mapping.merged + (held.merged or (Unknown(),)))
    return Mapping(entries, False, (*mapping.merged, snapshot(held)))


def with_entry(mapping: Mapping, key: Value, value: Value) -> Mapping:
    if isinstance(key, Const) and len(mapping.entries) < MAX_ITEMS:
        return Mapping({**mapping.entries, key.value: value}, mapping.is_exact, mapping.merged)
    entries = {name: blurred(each) for name, each in mapping.entries.items()}
    return Mapping(entries, False, (*mapping.merged[:MAX_ITEMS], Unknown()))


def without_entry(mapping: Mapping, key: Const) -> Mapping:
    rest = {name: value for name, value in mapping.entries.items() if name != key.value}
    return Mapping(rest, mapping.is_exact, mapping.merged)


def add(machine: Machine, container: Container, key: Value | None, value: Value) -> None:
    held = content(container)
    if isinstance(held, Mapping) and key:
        machine.state.write(container.cells, CONTENT, with_entry(held, key, value))
    elif isinstance(held, Sequence):
        machine.state.write(container.cells, CONTENT, _list_method(held, "append", [value])[1])


def entries_of(value: Value) -> Mapping | None:
    """Returns the known items of a library's object that is indexed as a dict is."""
    held = value.attributes.get(CONTENT) if isinstance(value, Term) and value.attributes else None
    return held if isinstance(held, Mapping) else None


def release(machine: Machine, value: Value) -> None:
    """Says that unseen code may have changed a container, and the dicts inside a dict."""
    if isinstance(value, Term) and value.attributes and (known := entries_of(value)):
        machine.state.write(value.attributes, CONTENT, Unknown())
        for each in known.entries.values():
            release(machine, each)
    elif isinstance(value, Container):
        held = content(value)
        if isinstance(held, Sequence) and (held.is_exact or held.passes):
            machine.state.write(value.cells, CONTENT, Sequence(held.kind, (*held.items, Unknown()), False))
        elif isinstance(held, Mapping):
            for each in lineage(value, sources=_inner_dicts):
                if isinstance(each, Container) and isinstance(inner := content(each), Mapping):
                    machine.state.write(each.cells, CONTENT, with_entry(inner, Unknown(), Unknown()))


def release_filled(machine: Machine, base: Value) -> None:
    """Says that unseen code may have run an object's methods, and so put items into its empty containers."""
    cells = base.attributes if isinstance(base, Instance) else None
    for value in (each for each in (cells or {}).values() if isinstance(each, Container)):
        if next(operands(content(value)), None) is None:
            release(machine, value)


def merge_into(machine: Machine, settings: Value) -> None:
    """Says that an unseen method may have overridden any setting in an object, at any depth."""
    release(machine, settings)
    for each in lineage(settings, sources=_untyped_parts):
        if isinstance(each, Result) and each.attributes:
            for name, value in list(each.attributes.items()):
                machine.state.write(each.attributes, name, blurred(value))


def _inner_dicts(value: Value) -> list[Value]:
    held = content(value)
    return [each for each in held.entries.values() if type(each) is Container] if isinstance(held, Mapping) else []


def _untyped_parts(value: Value) -> list[Value]:
    held = value.attributes if isinstance(value, Result) else None
    return [each for each in (held or {}).values() if each.type is None]


@evaluates(nodes.Collection)
def _collection(machine: Machine, node: nodes.Collection) -> Value:
    items: list[Value] = []
    is_exact, is_spelt = True, node.kind == "tuple" and len(node.items) <= MAX_ITEMS
    for item in node.items:
        if isinstance(item, nodes.Starred):
            more, are_exact = spread(starred := machine.evaluate(item.value))
            items += more
            is_exact &= are_exact
            is_spelt &= are_exact or not isinstance(content(starred), Sequence)
        elif _is_ellipsis(item) and isinstance(machine.place.frame.tree.parent(node), nodes.Subscript):
            # Elsewhere, `...` is a placeholder for something unknown.
            items.append(machine.symbol("builtins.Ellipsis"))
        else:
            items.append(machine.evaluate(item))
    if is_spelt and not is_exact and len(items) <= MAX_ITEMS:
        return Sequence("tuple", tuple(items), is_exact=False, is_spelt=True)
    return collection(machine, node.kind, items, is_exact)


@evaluates(nodes.Dict)
def _dict(machine: Machine, node: nodes.Dict) -> Value:
    mapping = Mapping({})
    for entry in node.entries:
        key = machine.evaluate(entry.key) if entry.key else None
        value = machine.evaluate(entry.value)
        if isinstance(key, Const) and len(mapping.entries) < MAX_ITEMS:
            mapping.entries[key.value] = value
        elif key is None:
            mapping = updated(mapping, value)
        elif mapping.is_exact:
            mapping = with_entry(mapping, key, value)
    return machine.container(mapping)


@evaluates(nodes.Slice)
def _slice(machine: Machine, node: nodes.Slice) -> Value:
    bounds = tuple(machine.evaluate(part) if part else NONE for part in (node.lower, node.upper, node.step))
    return Computed(Operation(node, machine.place, next(machine.clock), ":", bounds))


@evaluates(nodes.Subscript)
def _subscript(machine: Machine, node: nodes.Subscript) -> Value:
    base, index = machine.evaluate(node.value), machine.evaluate(node.index)
    if isinstance(base, Instance) and (getter := base.cls.method("__getitem__")):
        return run_implied(machine, Method(getter, base), node, index) or Item(base, snapshot(index))
    found = item(machine, base, index)
    if type(found) is Item and type(index) is Const and found.index is index:
        machine.emit(Lookup(node, machine.place, next(machine.clock), found.base, index.value))
    if type(found) is Item and found.base is base and not found.attributes:
        found.written = machine.emit(Indexing(node, machine.place, next(machine.clock), found))
    return found


def _is_ellipsis(node: nodes.Expression) -> bool:
    return isinstance(node, nodes.OtherLiteral) and node.kind == "ellipsis"


def item(machine: Machine, base: Value, index: Value) -> Value:
    held = content(base)
    if isinstance(held, OneOf) and all(isinstance(each, (Sequence, Container)) for each in held.options):
        return join(item(machine, each, index) for each in held.options)
    if isinstance(held, Sequence) and (found := _sequence_item(machine, held, index)):
        return found
    if isinstance(held, Mapping) and isinstance(index, Const) and index.value in held.entries:
        return held.entries[index.value]
    if isinstance(held, Mapping) and held.is_exact and held.entries and not isinstance(index, Const):
        return join(held.entries.values())
    if isinstance(index, Const) and (known := entries_of(held)) and index.value in known.entries:
        return known.entries[index.value]
    part = Item(snapshot(held), snapshot(index))
    part.type = machine.externals.item_type(held, index)
    return part


def _sequence_item(machine: Machine, sequence: Sequence, index: Value) -> Value | None:
    items = sequence.items
    if isinstance(index, Computed) and index.operation.operator == ":":
        parts = index.operation.operands
        bounds = [each.value for each in parts if isinstance(each, Const) and isinstance(each.value, int | None)]
        if sequence.is_exact and len(bounds) == 3 and bounds[2] != 0:
            return collection(machine, sequence.kind, list(items[bounds[0] : bounds[1] : bounds[2]]), True)
        return collection(machine, sequence.kind, list(items), False)
    if sequence.is_exact and isinstance(index, Const):
        position = index.value
        return items[position] if isinstance(position, int) and -len(items) <= position < len(items) else None
    machine.repetitions += sequence.is_exact
    return join(items if sequence.is_exact else map(blurred, items)) if items else None


def store_item(machine: Machine, base: Value, index: Value, value: Value, node: nodes.Node) -> None:
    machine.emit(Store(node, machine.place, next(machine.clock), base, None, snapshot(value), snapshot(index)))
    held = content(base)
    if isinstance(base, Instance) and (setter := base.cls.method("__setitem__")) and isinstance(node, nodes.Expression):
        run_implied(machine, Method(setter, base), node, index, value)
    elif isinstance(base, Container) and isinstance(held, Mapping):
        if not isinstance(index, Const):
            # The value may take the place of any entry.
            held = Mapping({key: join([each, value]) for key, each in held.entries.items()}, False, held.merged)
        machine.state.write(base.cells, CONTENT, with_entry(held, index, value))
    elif isinstance(base, Container) and isinstance(held, Sequence):
        items, position = list(held.items), index.value if isinstance(index, Const) else None
        if held.is_exact and isinstance(position, int) and -len(items) <= position < len(items):
            items[position] = value
            machine.state.write(base.cells, CONTENT, Sequence(held.kind, tuple(items)))
        else:
            machine.state.write(base.cells, CONTENT, Sequence(held.kind, (*items[:MAX_ITEMS], value), False))
    else:
        for option in base.options:
            release(machine, option)


def call_method(machine: Machine, container: Container, call: Call, actuals: Actuals) -> Value | None:
    held = content(container)
    if call.method in READERS:
        return None
    if call.method == "lock":
        return container
    if call.method in ("copy", "to_dict") and isinstance(held, (Sequence, Mapping)):
        return machine.container(held)
    if isinstance(held, Mapping):
        result, changed = _dict_method(machine, held, call, actuals)
    elif isinstance(held, Sequence):
        result, changed = _list_method(held, call.method, actuals.positional)
    else:
        return None
    if changed is not held:
        machine.state.write(container.cells, CONTENT, changed)
    return result


def _list_method(held: Sequence, method: str | None, arguments: list[Value]) -> tuple[Value | None, Value]:
    items, is_exact = list(held.items), held.is_exact
    result: Value | None = NONE
    if method in ("append", "add", "appendleft") and arguments:
        items.append(arguments[0])
        is_exact &= method == "append"
    elif method == "extend" and arguments:
        more, are_exact = spread(arguments[0])
        items, is_exact = items + more, is_exact and are_exact
    elif method == "insert" and len(arguments) == 2:
        position = arguments[0].value if isinstance(arguments[0], Const) else None
        items.insert(position if isinstance(position, int) else 0, arguments[1])
        is_exact &= isinstance(position, int)
    elif method == "reverse":
        items.reverse()
    elif method == "pop" and is_exact and items and not arguments:
        result = items.pop()
    else:
        result, is_exact = None, False
    return result, _bounded(held.kind, items, is_exact)


def _dict_method(machine: Machine, held: Mapping, call: Call, actuals: Actuals) -> tuple[Value | None, Value]:
    method, arguments = call.method, actuals.positional
    if method == "update":
        for other in arguments:
            held = updated(held, other)
        return NONE, updated(held, keywords_of(actuals))
    if method in ("keys", "values", "items"):
        return (_view(machine, held, method) if held.is_exact or method == "items" else None), held
    key = arguments[0] if arguments else None
    if method == "get" and key and held.every and len(arguments) == 2:
        return join([Item(held, snapshot(key)), arguments[1]]), held
    if method not in ("get", "pop", "setdefault") or not isinstance(key, Const):
        return None, held if method == "get" else with_entry(held, Unknown(), Unknown())
    default = arguments[1] if len(arguments) > 1 else NONE
    found = held.entries.get(key.value)
    result = (found or default) if held.is_exact else join([found or Result(call), default])
    if method == "pop" and found is None and len(arguments) == 1:
        machine.emit(Lookup(call.node, machine.place, next(machine.clock), held, key.value))
    if method == "pop":
        return result, without_entry(held, key)
    return result, with_entry(held, key, result) if method == "setdefault" else held


def _view(machine: Machine, held: Mapping, method: str) -> Value:
    pairs = [(Const(key), value) for key, value in held.entries.items()]
    items = [Sequence("tuple", pair) if method == "items" else pair[method == "values"] for pair in pairs]
    return collection(machine, "list", [*items, *(Element(each, None) for each in held.merged)], held.is_exact)


def keywords_of(actuals: Actuals) -> Mapping:
    entries: dict[Primitive, Value] = dict(actuals.keywords.items())
    return Mapping(entries, not actuals.has_hidden_keywords)
