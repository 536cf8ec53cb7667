"""Defining project functions and classes, and running a function's body."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace

from tf_lint.core.undecided import Reason
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import Tree, walk
from tf_lint.trace.binding import Binding, bind
from tf_lint.trace.definitions import Class, Definition, Function, Scope, decorator_name
from tf_lint.trace.events import Call, ClassDefined, FunctionDefined
from tf_lint.trace.interpreter import names, reach
from tf_lint.trace.interpreter.machine import Activation, Exit, Machine, evaluates, executes
from tf_lint.trace.interpreter.state import content, resolved, snapshot
from tf_lint.trace.joins import can_vary, join
from tf_lint.trace.places import Frame
from tf_lint.trace.values import NONE, Const, Instance, Item, Mapping, Parameter, Sequence, Unknown, Value


@dataclass(slots=True)
class Actuals:
    """A call's arguments as the callee sees them: containers are still shared."""

    positional: list[Value] = field(default_factory=list)
    keywords: dict[str, Value] = field(default_factory=dict)
    has_hidden_positionals: bool = False
    has_hidden_keywords: bool = False
    starred: Value | None = None
    """The last thing that a `*` spread without its items being known."""


@executes(nodes.FunctionDef)
def _function_statement(machine: Machine, node: nodes.FunctionDef) -> None:
    outermost = node.decorators[0] if node.decorators else None
    if isinstance(outermost, nodes.Attribute) and outermost.name in ("setter", "deleter"):
        # The name stays bound to the property's getter.
        accessor = _define_function(machine, node)
        accessor.decorators = accessor.decorators[1:]
        machine.state.write(machine.active.scope.cells, f"{node.name.id}.{outermost.name}", accessor)
    else:
        names.bind(machine, node.name.id, _define_function(machine, node))


@executes(nodes.ClassDef)
def _class_statement(machine: Machine, node: nodes.ClassDef) -> None:
    names.bind(machine, node.name.id, _define_class(machine, node))


@evaluates(nodes.Lambda)
def _define_function(machine: Machine, node: nodes.FunctionDef | nodes.Lambda) -> Function:
    decorators = tuple(map(machine.evaluate, node.decorators)) if isinstance(node, nodes.FunctionDef) else ()
    defaults = {name: machine.evaluate(default) for name, default in _computed_defaults(node)}
    scope = _enclosing(machine.active.scope)
    function = Function(machine.place.frame.tree, machine.place, decorators, node, scope, defaults)
    if machine.active.is_local:
        for annotation in _library_annotations(node, function.tree):
            machine.evaluate(annotation)
        machine.definitions.append(function)
        machine.emit(FunctionDefined(node, machine.place, next(machine.clock), function))
    return function


def _library_annotations(node: nodes.FunctionDef | nodes.Lambda, tree: Tree) -> list[nodes.Attribute]:
    """Returns the dotted names among its annotations, if Python looks them up when it defines the function."""
    written = (*(each.annotation for each in node.parameters), getattr(node, "returns", None))
    dotted = [each for each in written if type(each) is nodes.Attribute]
    return [] if not dotted or "annotations" in tree.module.bound else dotted


def _computed_defaults(node: nodes.FunctionDef | nodes.Lambda) -> list[tuple[str, nodes.Expression]]:
    return [(p.name, p.default) for p in node.parameters if p.default and type(p.default) is not nodes.Constant]


def _enclosing(scope: Scope) -> Scope:
    """Returns the scope that a function defined here closes over, which must then outlive its call."""
    while scope.is_class and scope.parent:
        scope = scope.parent
    outer: Scope | None = scope
    while outer and not outer.is_captured:
        outer.is_captured = True
        outer = outer.parent
    return scope


def _define_class(machine: Machine, node: nodes.ClassDef) -> Class:
    decorators = tuple(map(machine.evaluate, node.decorators))
    bases = [(argument, machine.evaluate(argument.value)) for argument in node.arguments]
    parents = tuple(base.base if isinstance(base, Item) else base for each, base in bases if each.keyword is None)
    cls = Class(machine.place.frame.tree, machine.place, decorators, node, parents)
    outer = machine.active.scope
    scope = machine.active.scope = Scope(outer, node.bound, is_class=True)
    machine.execute(node.body if machine.active.is_local else _after_plain_members(machine, node, scope))
    machine.active.scope, machine.is_live = outer, True
    cls.members.update({name: resolved(value) or Unknown() for name, value in scope.cells.items()})
    for member in cls.members.values():
        if isinstance(member, Function) and node.start <= member.node.start < node.end and member.tree is cls.tree:
            member.owner = member.owner or cls
    if machine.active.is_local:
        machine.definitions.append(cls)
        machine.emit(ClassDefined(node, machine.place, next(machine.clock), cls))
    return cls


def _after_plain_members(machine: Machine, node: nodes.ClassDef, scope: Scope) -> list[nodes.Statement]:
    """Binds an imported class's members the quick way where defining them evaluates nothing, and returns the rest."""
    rest, outer, place = [], _enclosing(scope), machine.place
    for statement in node.body:
        if type(statement) is nodes.FunctionDef and not (statement.decorators or _computed_defaults(statement)):
            scope.cells[statement.name.id] = Function(place.frame.tree, place, (), statement, outer, {})
        elif type(statement) is nodes.Assign and (value := _plain_field(statement)):
            scope.cells.update((target.id, value) for target in statement.targets if type(target) is nodes.Name)
        elif type(statement) is not nodes.ExpressionStatement:
            rest.append(statement)
    return rest


def _plain_field(statement: nodes.Assign) -> Value | None:
    """Returns the value of a literal, or an unknown for a dataclass's `field(...)`, whose factory tells nothing."""
    value = statement.value
    if type(value) is nodes.Constant:
        return Const(value.value)
    is_field = statement.annotation and type(value) is nodes.Call and last_name(value.function) == "field"
    return Unknown() if is_field else None


@executes(nodes.Return)
def _return(machine: Machine, node: nodes.Return) -> None:
    value = machine.evaluate(node.value) if node.value else NONE
    machine.active.exits.append(Exit("return", machine.state.changes(machine.active.mark), value))
    machine.is_live = False


def invoke(machine: Machine, function: Function, receiver: Value | None, actuals: Actuals, call: Call) -> Value | None:
    """Follows a call into a project function. Returns its result, or None if that cannot be known."""
    caller = machine.place.frame
    is_inherited = receiver is not None and receiver is caller.receiver and function.name == caller.name
    depth = 0 if function.tree is machine.tree else max(1, machine.active.foreign_depth + (not is_inherited))
    terms = reach.permit(machine, function, depth, [*actuals.positional, *actuals.keywords.values()])
    if isinstance(terms, Reason):
        call.why_opaque = terms
        return None
    is_wrapped = _is_wrapped(machine, function)
    if is_wrapped and any(_may_change_arguments(machine, each) for each in function.decorators):
        actuals = replace(actuals, positional=[_handed_on(machine, each) for each in actuals.positional])
    # A decorator such as `gin.configurable` or `click.option` supplies arguments of its own.
    has_hidden_keywords = actuals.has_hidden_keywords or is_wrapped
    positional = actuals.positional if receiver is None else [receiver, *actuals.positional]
    is_whole = not (has_hidden_keywords or actuals.has_hidden_positionals)
    binding = bind(function.signature, positional, actuals.keywords, is_whole)
    if binding.fails and not is_wrapped and _is_refused(machine, function, receiver, call, _sure_part(binding, call)):
        call.why_opaque = Reason.REFUSED
        return None
    call.body = Frame(machine.place, caller.run, function.tree, function, call, receiver)
    arguments = _arguments(machine, function, binding, actuals.has_hidden_positionals, has_hidden_keywords)
    with reach.spending(machine, function, terms), _at_its_time(machine, call.body, function.scope.module):
        result = run_body(machine, call.body, function, arguments, terms.depth)
    if result and receiver is None and function.is_cached:
        key = f"<{function.name}{[each if type(each) is Const else id(each) for each in call.values]}>"
        result = function.scope.cells.get(key) or result
        machine.state.write(function.scope.cells, key, result)
    is_pending = function.is_async and not isinstance(caller.tree.parent(call.node), nodes.Await)
    return None if is_wrapped or is_pending else result


def _at_its_time(machine: Machine, frame: Frame, module: Scope) -> AbstractContextManager[None]:
    """Returns a context in which a deferred function is unsure of the globals that the script goes on to rebind."""
    if not (frame.call and frame.is_local and frame.call.is_local and frame.is_deferred):
        return nullcontext()
    rebound, now = frame.tree.scopes.rebound_globals, frame.call.route()[-1].node.end
    return names.blurring(machine, module, [name for name, binders in rebound.items() if binders[-1].at.start > now])


def run_body(
    machine: Machine, frame: Frame, function: Function, arguments: dict[str, Value], foreign_depth: int = 0
) -> Value | None:
    node = function.node
    frame.arguments = {name: snapshot(value) for name, value in arguments.items()}
    scope = Scope(function.scope, node.bound if isinstance(node, nodes.FunctionDef) else tuple(arguments), arguments)
    outer, origin = machine.active, machine.place
    active = Activation(scope, function.tree is machine.tree, len(machine.state.trail), foreign_depth)
    machine.active, machine.place = active, frame
    machine.stack.append(node)

    result: Value | None
    if isinstance(node, nodes.FunctionDef):
        scope.globals = node.globals
        machine.execute(node.body)
        result = _merge_returns(machine, active)
        if node.is_generator:
            result = Sequence("list", tuple(active.yielded), is_exact=False)
    else:
        result = machine.evaluate(node.body)

    machine.stack.pop()
    machine.active, machine.place, machine.is_live = outer, origin, True
    if not scope.is_captured:
        scope.cells.clear()
    if active.is_local and frame.is_reachable and not active.is_partial:
        machine.covered.add(node)
    frame.returned = result and snapshot(result)
    return None if isinstance(node, nodes.FunctionDef) and node.is_generator else result


def _merge_returns(machine: Machine, active: Activation) -> Value | None:
    """Returns the joined results, or None with no `return`: such a function is often one that a subclass replaces."""
    if not active.exits:
        return None
    paths = [each.changes for each in active.exits]
    values = [each.value for each in active.exits if each.value]
    if machine.is_live:
        paths.append(machine.state.changes(active.mark))
        values.append(NONE)
    machine.state.undo(active.mark)
    if not active.scope.is_captured:
        local = id(active.scope.cells)
        paths = [{slot: change for slot, change in path.items() if slot[0] != local} for path in paths]
    machine.state.merge(paths)
    return join(values)


def _is_wrapped(machine: Machine, definition: Definition) -> bool:
    is_decorated = bool(definition.decorators)
    return is_decorated and not machine.externals.transparent_decorators.issuperset(definition.decorator_names)


def _may_change_arguments(machine: Machine, decorator: Value) -> bool:
    """Whether it is unknown, or is the project's and has a wrapper that names arguments."""
    if not isinstance(decorator, Function):
        return decorator_name(decorator) not in machine.externals.transparent_decorators
    wrappers = [each for each in walk(decorator.node) if isinstance(each, nodes.FunctionDef)][1:]
    return any(each.kind == "normal" and each.name != "self" for node in wrappers for each in node.parameters)


def _handed_on(machine: Machine, value: Value) -> Value:
    """Returns what a function gets from a wrapper that may change data, but not layers or the program's objects."""
    is_data = can_vary(content(value)) or (value.type and not isinstance(value, Instance))
    return Unknown() if is_data and not machine.externals.is_building_block(value) else value


def _sure_part(binding: Binding[Value], call: Call) -> Binding[Value]:
    """Returns the binding without the faults of keywords that a `**` may or may not hold."""
    unsure = {each.keyword for each in call.arguments if each.node is None and call.has_hidden_keywords}
    unknown, doubled = ([name for name in found if name not in unsure] for found in (binding.unknown, binding.doubled))
    return replace(binding, unknown=unknown, doubled=doubled)


def _is_refused(
    machine: Machine, function: Function, receiver: Value | None, call: Call, binding: Binding[Value]
) -> bool:
    """Whether arguments that do not fit reach the function as written, with no library or class decorator between."""
    framework, cls = machine.externals.framework, receiver.cls if isinstance(receiver, Instance) else None
    if call.method == "__call__" and function.name != "__call__":
        base = cls.library_base.name if cls and cls.library_base and not cls.has_unknown_base else None
        is_plain = function.name == framework.forward and base in framework.plain_bases and call.is_whole
        unknown = [name for name in binding.unknown if name not in framework.propagated]
        return is_plain and not call.via and replace(binding, unknown=unknown).fails
    classes = cls.mro if cls and function.name == "__init__" else ()
    is_wrapped = any(isinstance(each, Class) and (_is_wrapped(machine, each) or each.has_hooks) for each in classes)
    return binding.fails and not (call.via or is_wrapped)


def _arguments(
    machine: Machine, function: Function, binding: Binding[Value], hides_positionals: bool, hides_keywords: bool
) -> dict[str, Value]:
    """Returns the value that each parameter starts with."""
    bound: dict[str, Value] = {}
    for parameter in function.node.parameters:
        name = parameter.name
        if parameter.kind == "*":
            bound[name] = Sequence("tuple", (*binding.surplus, *[Unknown()] * hides_positionals), not hides_positionals)
        elif parameter.kind == "**":
            rest = Mapping({key: binding.given[key] for key in binding.unknown}, not hides_keywords)
            bound[name] = machine.container(rest)
        elif name in binding.given:
            bound[name] = binding.given[name]
        elif name in function.defaults and not (hides_keywords or hides_positionals):
            bound[name] = function.defaults[name]
        else:
            bound[name] = Parameter(name, function)
    return bound
