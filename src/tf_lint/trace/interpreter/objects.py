"""Objects of project classes: making them, and calling them as their framework does."""

from dataclasses import replace

from tf_lint.core.undecided import Reason
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import walk
from tf_lint.trace.definitions import Class, Function, Method
from tf_lint.trace.events import Call
from tf_lint.trace.interpreter import attributes, records
from tf_lint.trace.interpreter.functions import Actuals, invoke
from tf_lint.trace.interpreter.machine import Machine
from tf_lint.trace.interpreter.reach import is_notable_file
from tf_lint.trace.interpreter.state import BORN, Attributes, snapshot
from tf_lint.trace.places import Frame, Run, RunKind
from tf_lint.trace.values import Instance, Member, Parameter, Unknown, Value

BUILT = "<built>"


def new_instance(machine: Machine, cls: Class, call: Call | None) -> Instance:
    instance = Instance(cls, call)
    instance.attributes = Attributes()
    machine.state.write(instance.attributes, BORN, instance)
    return instance


def instantiate(machine: Machine, cls: Class, call: Call, actuals: Actuals) -> Value | None:
    """Returns a new object, or None if its class does not accept the arguments or may give another's."""
    if (maker := cls.method("__new__")) and _may_make_another(maker):
        call.why_opaque = Reason.OPAQUE_CALL
        return None
    if records.refuses(cls, call):
        call.why_opaque = Reason.REFUSED
        return None
    if records.is_named_tuple(cls):
        return records.make_declared_tuple(cls, actuals)
    instance = new_instance(machine, cls, call)
    initializer = cls.method("__init__")
    if initializer and _is_only_a_part(machine, instance):
        call.why_opaque = Reason.BUDGET
    elif initializer:
        invoke(machine, initializer, instance, actuals, call)
    elif cls.library_base is None:
        records.fill(machine, instance, call, actuals)
    if call.is_opaque:
        attributes.tamper(machine, instance)
    return None if call.is_refused else instance


def _may_make_another(maker: Function) -> bool:
    """Whether a `__new__` may return anything but what `super().__new__(cls)` gives."""
    inner = list(walk(maker.node))
    made = [each for each in inner if isinstance(each, nodes.Call) and last_name(each.function) == "__new__"]
    classes = {last_name(each.arguments[0].value) for each in made if each.arguments}
    returned = [each.value for each in inner if isinstance(each, nodes.Return)]
    is_own = classes == {*maker.signature.positional[:1]}
    return not is_own or not all(
        each in made or isinstance(each, nodes.Name | nodes.Attribute | nodes.Subscript) for each in returned
    )


def call_instance(machine: Machine, instance: Instance, call: Call, actuals: Actuals) -> Value | None:
    if override := instance.cls.method("__call__"):
        return invoke(machine, override, instance, actuals, call)
    return call_through_framework(machine, instance, call, actuals)


def call_through_framework(machine: Machine, instance: Instance, call: Call, actuals: Actuals) -> Value | None:
    """Runs `prepare` once, then `forward`. The result stays a term of this call, with the inner value as `returned`."""
    framework = machine.externals.framework
    forward = instance.cls.method(framework.forward)
    if forward is None or not instance.is_a(*framework.bases):
        call.why_opaque = None if instance.type else Reason.OPAQUE_CALL
        return None
    if forward.tree is not machine.tree and not _starts_from_script(machine.place.frame.run):
        # In a library, following every layer into every other costs much and shows nothing in this file.
        call.why_opaque = Reason.BUDGET
        return None
    if prepare := _unprepared(machine, instance):
        shape = Member(snapshot(actuals.positional[0]), framework.prepared_with) if actuals.positional else Unknown()
        invoke(machine, prepare, instance, Actuals([shape]), call)
    preparation, call.body = call.body, None
    receiver = None if forward.is_static else instance
    invoke(machine, forward, receiver, _with_propagated(machine, forward, actuals), call)
    if call.body:
        call.body.preparation = preparation
    return None


def rehearse(machine: Machine, callee: Value, at: Call) -> None:
    """Calls what a library is given as that library will, out of the rules' sight, and undoes what that changes."""
    if isinstance(callee, Function) and callee.tree is not machine.tree and at.is_local:
        callee.rehearsal = _on_unknowns(machine, callee, None, at)
    elif isinstance(callee, Instance) and not (callee.rehearsal or callee.cls.method("__call__")):
        is_feed = callee.is_a(*machine.externals.framework.feeds)
        (_rehearse_feed if is_feed else _rehearse_forward)(machine, callee)


def _rehearse_forward(machine: Machine, instance: Instance) -> None:
    forward = instance.cls.method(machine.externals.framework.forward)
    if forward is None or instance.call is None or machine.fuel.left <= 0 or not forward.passed_parameters:
        return
    given = Parameter(forward.passed_parameters[0].name, forward)
    with machine.aside(RunKind.REHEARSAL):
        call = Call(instance.call.node, machine.place, next(machine.clock), instance, [], True, True, instance)
        call.method = "__call__"
        call_through_framework(machine, instance, call, Actuals([given]))
    instance.rehearsal = call.body


def rehearse_step(machine: Machine, call: Call) -> None:
    """Runs the method that a library call will give each batch to, out of the rules' sight."""
    names, instance = machine.externals.framework.steps.get(call.method or ""), call.receiver
    if names is None or call.body or not isinstance(instance, Instance):
        return
    if step := next(filter(None, map(instance.cls.method, names)), None):
        call.rehearsed = _on_unknowns(machine, step, instance, call)


def _on_unknowns(machine: Machine, function: Function, instance: Instance | None, at: Call) -> Frame | None:
    """Returns the run of a function, or of an object's method, that a library call will make with its own arguments."""
    if machine.fuel.left <= 0:
        return None
    names = function.signature.positional[1:] if instance else function.signature.required
    given: list[Value] = [Parameter(name, function) for name in function.signature.positional if name in names]
    with machine.aside(RunKind.REHEARSAL):
        made = Call(
            at.node, machine.place, next(machine.clock), Method(function, instance) if instance else function, []
        )
        invoke(machine, function, instance, Actuals(given), made)
    return made.body


def _rehearse_feed(machine: Machine, instance: Instance) -> None:
    getter = instance.cls.method("__getitem__")
    if getter and instance.call and machine.fuel.left > 0:
        with machine.aside(RunKind.REHEARSAL):
            call = Call(instance.call.node, machine.place, next(machine.clock), Method(getter, instance), [])
            invoke(machine, getter, instance, Actuals([Unknown()]), call)
        instance.rehearsal = call.body


def _starts_from_script(run: Run) -> bool:
    while run.kind is RunKind.REHEARSAL and run.previous:
        run = run.previous
    return run.kind is RunKind.MAIN


def _unprepared(machine: Machine, instance: Instance) -> Function | None:
    """Returns the method that prepares an object, the first time that it is asked."""
    prepare = instance.cls.method(machine.externals.framework.prepare)
    if prepare is None or instance.attributes is None or BUILT in instance.attributes:
        return None
    machine.state.write(instance.attributes, BUILT, instance)
    return prepare


def _with_propagated(machine: Machine, forward: Function, actuals: Actuals) -> Actuals:
    unset = (each.name for each in forward.passed_parameters[len(actuals.positional) :])
    propagated: dict[str, Value] = {name: Unknown() for name in unset if name in machine.externals.framework.propagated}
    return replace(actuals, keywords=propagated | actuals.keywords)


def _is_only_a_part(machine: Machine, instance: Instance) -> bool:
    """Whether it is an imported part in a file of definitions, where nothing asks what it holds."""
    frame, externals = machine.place.frame, machine.externals
    if _starts_from_script(frame.run) or instance.cls.tree is machine.tree or is_notable_file(machine, machine.tree):
        return False
    is_in_forward = any(outer.name == externals.framework.forward for outer in machine.place.around(Frame))
    return externals.is_only_a_part(instance.cls) and not is_in_forward
