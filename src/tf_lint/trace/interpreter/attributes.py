"""Reading and writing attributes."""

from dataclasses import replace

from tf_lint.syntax import nodes
from tf_lint.trace.defaults import Setting
from tf_lint.trace.definitions import Class, Function, Method, Super
from tf_lint.trace.events import Access, Call, Event, Store
from tf_lint.trace.interpreter import names
from tf_lint.trace.interpreter.functions import Actuals, invoke
from tf_lint.trace.interpreter.machine import Machine, evaluates
from tf_lint.trace.interpreter.state import CONTENT, Attributes, content, snapshot
from tf_lint.trace.joins import blurred, can_vary, join
from tf_lint.trace.values import (
    Const,
    Container,
    Instance,
    Mapping,
    Member,
    OneOf,
    ProjectModule,
    Sequence,
    Symbol,
    Term,
    Unknown,
    Value,
)

TAMPERED = "<tampered>"


@evaluates(nodes.Attribute)
def _attribute(machine: Machine, node: nodes.Attribute) -> Value:
    value = read(machine, base := machine.evaluate(node.value), node.name, node)
    if type(value) is Member and base.type:
        machine.emit(Access(node, machine.place, next(machine.clock), base, node.name))
    elif type(value) is Member and value.first_read is None:
        value.first_read = Event(node, machine.place, next(machine.clock))
    return value


def read(machine: Machine, base: Value, name: str, node: nodes.Expression) -> Value:
    if (settings := _settings(machine, base)) and isinstance(held := content(settings), Mapping):
        if name == "__dict__":
            return settings
        if name in held.entries and not hasattr(dict, name):
            return held.entries[name]
    if isinstance(base, (Symbol, ProjectModule)):
        return names.module_member(machine, base, name) or Unknown()
    if isinstance(base, Instance):
        return _read_instance(machine, base, name, node)
    if isinstance(base, Term):
        stored = base.attributes.get(name) if base.attributes else None
        return stored or _member(base, name)
    if isinstance(base, Super):
        receiver = base.receiver
        cls = receiver.cls if isinstance(receiver, Instance) else base.after
        found = cls.find(name, after=base.after)
        return _bound(machine, found, receiver, cls, node) if found else Member(receiver, name)
    if isinstance(base, Class):
        found = base.find(name)
        if isinstance(found, Function) and found.is_decorated("builtins.classmethod"):
            return _bound(machine, found, base, base, node)
        return found or Member(base, name)
    if isinstance(base, Sequence) and name in base.fields:
        return base.items[base.fields.index(name)]
    if isinstance(base, OneOf) and (len(base.options) == 1 or any(map(_has_known_members, base.options))):
        return join(read(machine, option, name, node) for option in base.options)
    return Member(base, name)


def write(machine: Machine, base: Value, name: str, value: Value, node: nodes.Node) -> None:
    machine.emit(Store(node, machine.place, next(machine.clock), base, name, snapshot(value)))
    for target in base.options:
        cells = _cells(machine, target)
        if isinstance(target, Class):
            # Class members are not on the trail, so they can only grow less certain.
            target.members[name] = join([target.members.get(name, value), value, Unknown()])
        elif (settings := _settings(machine, target)) and isinstance(held := content(settings), Mapping):
            stored = value if len(base.options) == 1 else Unknown()
            if settings.takes_defaults and isinstance(stored, (Const, Sequence)):
                stored = machine.defaults.value(Setting.at(name, machine.place.frame.tree.source, node), stored)
            machine.state.write(settings.cells, CONTENT, replace(held, entries={**held.entries, name: stored}))
        elif isinstance(target, Symbol):
            if isinstance(value, (Function, Method, Class)):
                machine.replaced.add(name)
        elif isinstance(target, Instance) and (setter := _setter(target, name)) and isinstance(node, nodes.Expression):
            run_implied(machine, Method(setter, target), node, value)
        elif cells is not None and _is_converted(target, name):
            machine.state.write(cells, name, Unknown())
        elif cells is not None:
            is_only = len(base.options) == 1
            machine.state.write(cells, name, value if is_only else join([cells.get(name) or Unknown(), value]))


def write_all(machine: Machine, base: Value, given: Value, node: nodes.Node) -> None:
    """Sets an attribute for each entry of a dict."""
    held = content(given)
    if isinstance(held, Mapping) and held.is_exact:
        for name, value in held.entries.items():
            write(machine, base, str(name), value, node)
    else:
        tamper(machine, base)


def _setter(instance: Instance, name: str) -> Function | None:
    """Returns the setter of a property, which is kept in the class that gave it."""
    getter = instance.cls.method(name)
    return instance.cls.method(f"{name}.setter") if getter and getter.is_property else None


def _is_converted(target: Value, name: str) -> bool:
    """Whether the object may keep something else than what is assigned, as a descriptor or a table's labels do."""
    if not isinstance(target, Instance):
        return name in ("columns", "index")
    held = target.cls.find(name)
    is_descriptor = isinstance(held, Instance) and held.cls.find("__set__") is not None
    return is_descriptor or target.cls.converts_attributes


def tamper(machine: Machine, base: Value) -> None:
    """Says that attributes with unknown names were set."""
    if isinstance(base, Instance) and (cells := _cells(machine, base)) is not None:
        machine.state.write(cells, TAMPERED, base)
    elif isinstance(base, ProjectModule) and (scope := names.load(machine, base.path)):
        names.blur_constants(machine, scope)
    elif (settings := _settings(machine, base)) and isinstance(held := content(settings), Mapping):
        machine.state.write(settings.cells, CONTENT, Mapping(dict.fromkeys(held.entries, Unknown()), is_exact=False))


def unsettle(machine: Machine, base: Value) -> None:
    """Says that unseen code may have run an object's methods, and so changed the data that those assign."""
    if isinstance(base, Instance) and (cells := base.attributes):
        for name in sorted(base.cls.changing_attributes & cells.keys()):
            is_data = type(held := cells[name]) is Container or (type(held) is not Const and can_vary(held))
            machine.state.write(cells, name, Unknown() if is_data else blurred(held))


def _settings(machine: Machine, base: Value) -> Container | None:
    """Returns the dict that holds an object's attributes, if it is one that holds settings."""
    if type(base) is Container:
        return base if isinstance(content(base), Mapping) else None
    return machine.flags if machine.flags and type(base) is Symbol and base.name.endswith("flags.FLAGS") else None


def _cells(machine: Machine, base: Value) -> dict[str, Value] | None:
    if isinstance(base, ProjectModule):
        scope = names.load(machine, base.path)
        return scope.cells if scope else None
    if not isinstance(base, Term):
        return None
    if base.attributes is None:
        base.attributes = Attributes()
    return base.attributes


def _has_known_members(value: Value) -> bool:
    return isinstance(value, (Symbol, ProjectModule, Instance, Class))


def _member(base: Term, name: str) -> Member:
    """Returns the same term each time, so that two calls on `agent.model` are known to have one receiver."""
    if base.members is None:
        base.members = {}
    if name not in base.members:
        base.members[name] = Member(base, name)
    return base.members[name]


def _read_instance(machine: Machine, instance: Instance, name: str, node: nodes.Expression) -> Value:
    cells = instance.attributes or {}
    value = cells.get(name)
    if value is None:
        if name == "__class__":
            return instance.cls
        if name == "__dict__" and not _is_updated(machine, node):
            tamper(machine, instance)
        found = instance.cls.find(name)
        if found is None:
            return _member(instance, name)
        # A dataclass copies a field's default to the object, so a function there is no method.
        is_field = (
            isinstance(found, Function)
            and found.name != name
            and any(each.decorators for each in instance.cls.project_mro)
        )
        value = Unknown() if is_field else _bound(machine, found, instance, instance.cls, node)
    return blurred(value) if TAMPERED in cells else value


def _is_updated(machine: Machine, node: nodes.Expression) -> bool:
    """Whether `update` is taken from it, whose call says what it sets."""
    outer = machine.place.frame.tree.parent(node)
    return isinstance(outer, nodes.Attribute) and outer.name == "update"


def _bound(machine: Machine, member: Value, receiver: Value, cls: Class, node: nodes.Expression) -> Value:
    if isinstance(member, Instance) and member.cls.find("__get__"):
        return Unknown()
    if isinstance(member, OneOf):
        return join(_bound(machine, each, receiver, cls, node) for each in member.alternatives)
    if not isinstance(member, Function) or member.is_static:
        return member
    method = Method(member, cls if member.is_decorated("builtins.classmethod") else receiver)
    if not member.is_property:
        return method
    value = run_implied(machine, method, node) or Unknown()
    if member.is_cached and (cells := _cells(machine, receiver)) is not None:
        machine.state.write(cells, member.name, value)
    return value


def run_implied(machine: Machine, method: Method, node: nodes.Expression, *arguments: Value) -> Value | None:
    """Returns the result of a property, an operator or the like. No rule is told of this unwritten call."""
    call = Call(nodes.Call(node.start, node.end, node, []), machine.place, next(machine.clock), method, [])
    return invoke(machine, method.function, method.receiver, Actuals(list(arguments)), call)
