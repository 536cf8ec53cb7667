"""Assignments, `with` and the other plain statements."""

from dataclasses import replace

from tf_lint.syntax import nodes
from tf_lint.trace.definitions import Method
from tf_lint.trace.events import Unpacking
from tf_lint.trace.interpreter import attributes, containers, iteration, names
from tf_lint.trace.interpreter.expressions import combine
from tf_lint.trace.interpreter.machine import Exit, Machine, executes
from tf_lint.trace.interpreter.state import CONTENT, content
from tf_lint.trace.joins import join
from tf_lint.trace.places import Managed
from tf_lint.trace.values import Const, Container, Instance, Item, Mapping, OneOf, Sequence, Unknown, Value

_EXITS = ("builtins.exit", "builtins.quit", "os._exit", "sys.exit")


def assign(machine: Machine, target: nodes.Expression, value: Value) -> None:
    if isinstance(target, nodes.Name):
        names.bind(machine, target.id, value, target)
    elif isinstance(target, nodes.Attribute):
        attributes.write(machine, machine.evaluate(target.value), target.name, value, target)
    elif isinstance(target, nodes.Subscript):
        base = machine.evaluate(target.value)
        containers.store_item(machine, base, machine.evaluate(target.index), value, target)
    elif isinstance(target, nodes.Collection):
        count = sum(not isinstance(each, nodes.Starred) for each in target.items)
        machine.emit(Unpacking(target, machine.place, next(machine.clock), value, count, count < len(target.items)))
        _unpack(machine, target.items, value)


def _unpack(machine: Machine, targets: list[nodes.Expression], value: Value) -> None:
    if isinstance(value, OneOf) and not any(isinstance(each, nodes.Starred) for each in targets):
        value = _fitting(value, len(targets))
    items = iteration.exact_elements(value)
    source = value if items is None else Sequence("tuple", tuple(items))
    star = next((index for index, each in enumerate(targets) if isinstance(each, nodes.Starred)), len(targets))
    for index, target in enumerate(targets):
        if not isinstance(target, nodes.Starred):
            part = containers.item(machine, source, Const(index - len(targets) * (index > star)))
            if isinstance(part, Item) and part.base is source and star == len(targets):
                part.among = len(targets)
            assign(machine, target, part)
        elif items is None:
            assign(machine, target.value, Unknown())
        else:
            rest = items[index : len(items) - (len(targets) - index - 1)]
            assign(machine, target.value, containers.collection(machine, "list", rest, True))


def _fitting(choice: OneOf, count: int) -> Value:
    """Returns the options that unpack into `count` parts, as the pair does where a flag chooses a dataset or a pair."""
    counts = {option: iteration.count_of(option) for option in choice.options}
    if count not in counts.values():
        return choice
    return join(option for option, size in counts.items() if size == count or (size is None and option.type is None))


@executes(nodes.Assign)
def _assign(machine: Machine, node: nodes.Assign) -> None:
    if node.value:
        value = machine.evaluate(node.value)
        # Nothing else can have changed a list that is unpacked where it is written.
        is_new = isinstance(node.value, (nodes.Collection, nodes.Comprehension)) and type(value) is Container
        if is_new and all(isinstance(each, nodes.Collection) for each in node.targets):
            value = replace(held, kind="tuple") if isinstance(held := content(value), Sequence) else value
        for target in node.targets:
            assign(machine, target, value)


@executes(nodes.AugmentedAssign)
def _augmented(machine: Machine, node: nodes.AugmentedAssign) -> None:
    before = machine.evaluate(node.target)
    after = combine(machine, node, node.operator, before, machine.evaluate(node.value))
    if isinstance(before, Container):
        if type(content(after)) is type(content(before)) and isinstance(content(after), (Sequence, Mapping)):
            machine.state.write(before.cells, CONTENT, content(after))
            after = before
        else:
            containers.release(machine, before)
    assign(machine, node.target, after)


@executes(nodes.ExpressionStatement)
def _expression(machine: Machine, node: nodes.ExpressionStatement) -> None:
    if not isinstance(node.value, nodes.Constant):
        value = machine.evaluate(node.value)
        if value.is_made_by(*_EXITS) and value.origin and value.origin.node is node.value:
            machine.is_live &= value.origin.has_rivals


@executes(nodes.With)
def _with(machine: Machine, node: nodes.With) -> None:
    origin = machine.place
    for item in node.items:
        manager = entered = machine.evaluate(item.manager)
        if isinstance(manager, Instance) and (enter := manager.cls.method("__enter__")):
            entered = attributes.run_implied(machine, Method(enter, manager), item.manager) or Unknown()
        elif manager.origin and isinstance(manager.origin.returned, Sequence):
            entered = iteration.any_element(manager, None)
        machine.place = Managed(machine.place, item, manager)
        if item.target:
            assign(machine, item.target, entered)
    machine.execute(node.body)
    machine.place = origin


@executes(nodes.Keyword)
def _keyword(machine: Machine, node: nodes.Keyword) -> None:
    mark = machine.active.loop_mark
    if node.word != "pass" and mark is not None:
        machine.active.exits.append(Exit(node.word, machine.state.changes(mark)))
        machine.is_live = False


@executes(nodes.Raise)
def _raise(machine: Machine, node: nodes.Raise) -> None:
    for part in filter(None, (node.exception, node.cause)):
        machine.evaluate(part)
    machine.is_live = False


@executes(nodes.Assert)
def _assert(machine: Machine, node: nodes.Assert) -> None:
    for part in filter(None, (node.test, node.message)):
        machine.evaluate(part)


@executes(nodes.Delete)
def _delete(machine: Machine, node: nodes.Delete) -> None:
    for target in node.targets:
        if not isinstance(target, nodes.Subscript):
            assign(machine, target, Unknown())
            continue
        base, key = machine.evaluate(target.value), machine.evaluate(target.index)
        held = content(base)
        if isinstance(base, Container) and isinstance(held, Mapping) and isinstance(key, Const):
            machine.state.write(base.cells, CONTENT, containers.without_entry(held, key))
        else:
            containers.release(machine, base)


@executes(nodes.Declaration)
def _declaration(machine: Machine, node: nodes.Declaration) -> None:
    """The parser has already taken it into account, in the function's `bound` and `globals`."""


@executes(nodes.Unparsed)
def _unparsed(machine: Machine, node: nodes.Unparsed) -> None:
    """What a broken cell may have rebound is forgotten after it, as `notebooks.py` says."""
