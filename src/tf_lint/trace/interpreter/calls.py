"""Calls: into the project they are followed, into a library they are recorded."""

from dataclasses import replace
from functools import partial

from tf_lint.core.undecided import Reason
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.trace.definitions import Class, Function, Method, decorator_name, function_of
from tf_lint.trace.events import Argument, Call
from tf_lint.trace.externals import Callback
from tf_lint.trace.interpreter import attributes, builtin_calls, containers, iteration, names, objects, records
from tf_lint.trace.interpreter.functions import Actuals, invoke
from tf_lint.trace.interpreter.machine import Machine, evaluates
from tf_lint.trace.interpreter.settings.holders import pydantic_object
from tf_lint.trace.interpreter.settings.reading import settings_from, supplied_to
from tf_lint.trace.interpreter.state import content, snapshot
from tf_lint.trace.joins import can_vary, join
from tf_lint.trace.lineage import leaves
from tf_lint.trace.places import Branch
from tf_lint.trace.values import (
    Carried,
    Const,
    Container,
    Element,
    Instance,
    Mapping,
    Member,
    OneOf,
    Result,
    Sequence,
    Symbol,
    Term,
    Unknown,
    Value,
)

_UNBOUND_CHANGES = ("builtins.dict.update", "builtins.list.")
_THREADS = ("threading.Thread", "multiprocessing.Process")


@evaluates(nodes.Call)
def _call_expression(machine: Machine, node: nodes.Call) -> Value:
    call = Call(node, machine.place, 0, machine.evaluate(node.function), [])
    if machine.replaced and (name := last_name(node.function)) in machine.replaced:
        call.callee = Member(Unknown(), name)
    return perform(machine, call, _evaluate_arguments(machine, call))


def _evaluate_arguments(machine: Machine, call: Call) -> Actuals:
    actuals = Actuals()

    def add(value: Value, keyword: str | None, node: nodes.Argument | None = None) -> None:
        if keyword is not None:
            actuals.keywords[keyword] = value
        elif actuals.has_hidden_positionals:
            call.spelt = call.spelt and replace(call.spelt, items=(*call.spelt.items, snapshot(value)))
            return
        else:
            actuals.positional.append(value)
        call.arguments.append(Argument(snapshot(value), keyword, node))

    for argument in call.node.arguments:
        value = machine.evaluate(argument.value)
        if not argument.star:
            add(value, argument.keyword, argument)
            continue
        held = content(value)
        if argument.star == "*" and isinstance(held, Sequence) and held.is_exact:
            for item in held.items:
                add(item, None)
        elif argument.star == "*":
            is_spelt = isinstance(held, Term) and not actuals.has_hidden_positionals
            items = (*(each.value for each in call.arguments if not each.keyword), Element(held, None))
            call.spelt = Sequence("tuple", items, is_exact=False, is_spelt=True) if is_spelt else None
            actuals.has_hidden_positionals, actuals.starred = True, held
        else:
            for key, item in held.entries.items() if isinstance(held, Mapping) else ():
                add(item, str(key))
            actuals.has_hidden_keywords |= not (isinstance(held, Mapping) and held.is_exact)
    return actuals


def perform(machine: Machine, call: Call, actuals: Actuals) -> Value:
    callee, externals = call.callee, machine.externals
    if isinstance(callee, OneOf) and (
        len(callee.options) == 1 or any(_is_followed(machine, each) for each in callee.options)
    ):
        return _call_each(machine, call, callee.options, actuals)
    if wrapper := _wrapper_of(machine, callee):
        return _call_wrapped(machine, call, wrapper, actuals)

    call.place, call.order = machine.place, next(machine.clock)
    call.has_hidden_positionals, call.has_hidden_keywords = actuals.has_hidden_positionals, actuals.has_hidden_keywords
    machine.emit(call)
    if call.via:
        call.via.callbacks += (call,)
    result = _dispatch(machine, call, actuals)
    if call.name in iteration.ITERATORS:
        call.iterated = tuple(map(content, actuals.positional))
    if result is None:
        result = Result(call)
        result.type = None if call.body or call.is_refused else externals.result_type(call)
    if call.is_opaque:
        for value in (*actuals.positional, *actuals.keywords.values()):
            containers.release(machine, value)
        for value in filter(None, (call.receiver, *call.values)):
            attributes.unsettle(machine, value)
    if call.body is None:
        _hand_over(machine, call, actuals)
    machine.library_calls += call.receiver is not None and call.receiver.type is not None
    if result.type and result.origin is call:
        machine.repetitions += externals.is_building_block(result)
        machine.notable_calls += externals.is_notable(result)
    elif call.body is None:
        machine.notable_calls += call.method in externals.notable_words
    call.result = snapshot(result)
    for later in () if call.body or call.is_refused else externals.later_callees(call):
        objects.rehearse(machine, later, call)
    objects.rehearse_step(machine, call)
    return result


def _hand_over(machine: Machine, call: Call, actuals: Actuals) -> None:
    """Forgets what a library may change by running a function, or a method of an object, that it is given."""
    for each in leaves(*call.values):
        # What a layer sets up when it is built is followed at that time.
        if type(each) is Instance and each.type and not each.cls.find(machine.externals.framework.prepare):
            attributes.unsettle(machine, each)
    for value in (*actuals.positional, *actuals.keywords.values()):
        if type(value) is Member and type(value.base) is Container and value.name not in (*containers.READERS, "get"):
            containers.release(machine, value.base)
        elif type(value) is Container and (call.name or "").startswith(_UNBOUND_CHANGES):
            containers.release(machine, value)
        elif (function := function_of(value)) and isinstance(function.node, nodes.FunctionDef) and not call.callbacks:
            for name in function.node.globals:
                if can_vary(held := function.scope.module.cells.get(name)) or type(held) is Container:
                    names.blur_name(machine, function.scope.module, name)
            if isinstance(value, Method):
                containers.release_filled(machine, value.receiver)


def _dispatch(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    callee = call.callee
    if isinstance(callee, Symbol):
        call.name = callee.name
        if callee.owner:
            call.receiver, call.method = callee.owner, callee.name.rpartition(".")[2]
        call.why_opaque = None if callee.root in machine.externals.quiet_roots else Reason.OPAQUE_CALL
        machine.library_calls += callee.root in machine.externals.data_roots
        known = builtin_calls.call_builtin(machine, callee.name, call, actuals) or settings_from(machine, call, actuals)
        return known or _unpacked_map(machine, call, actuals) or _call_back(machine, call, actuals)
    if isinstance(callee, Function):
        if not call.arguments:
            actuals = replace(actuals, keywords=supplied_to(machine, callee))
        return invoke(machine, callee, None, actuals, call)
    if isinstance(callee, Method):
        call.receiver, call.method = callee.receiver, callee.function.name
        return invoke(machine, callee.function, callee.receiver, actuals, call)
    if isinstance(callee, Class):
        model = pydantic_object(machine, callee, call, containers.keywords_of(actuals))
        return model or objects.instantiate(machine, callee, call, actuals)
    if isinstance(callee, Member):
        call.receiver, call.method = callee.base, callee.name
        return _call_library_method(machine, call, callee, actuals)
    if callee.origin and callee.origin.name == "collections.namedtuple":
        return records.make_named_tuple(callee.origin, actuals)
    call.receiver, call.method = callee, "__call__"
    is_applied_again = machine.externals.is_building_block(callee) and any(
        type(each) is Carried for each in actuals.positional
    )
    machine.repetitions += is_applied_again or isinstance(callee, OneOf)
    if isinstance(callee, Instance):
        return objects.call_instance(machine, callee, call, actuals)
    call.why_opaque = None if callee.type else Reason.OPAQUE_CALL
    return None


def _unpacked_map(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    """Returns the parts in `x, y = map(np.array, parts)`."""
    if call.name != "builtins.map" or len(actuals.positional) != 2 or not isinstance(actuals.positional[0], Symbol):
        return None
    function, parts = actuals.positional[0], iteration.exact_elements(actuals.positional[1])
    outer = machine.place.frame.tree.parent(call.node)
    if not (parts and isinstance(outer, nodes.Assign) and isinstance(outer.targets[0], nodes.Collection)):
        return None
    return Sequence("tuple", tuple(_call_implicitly(machine, function, Actuals([each]), call) for each in parts))


def _call_library_method(machine: Machine, call: Call, member: Member, actuals: Actuals) -> Value | None:
    receiver, method = member.base, member.name
    if method.startswith(("merge_", "update_from")) or (method == "update" and type(receiver) is Result):
        containers.merge_into(machine, receiver)
    if isinstance(receiver, Container):
        return containers.call_method(machine, receiver, call, actuals)
    if isinstance(receiver, Const) and isinstance(receiver.value, str):
        return builtin_calls.call_text_method(receiver.value, method, actuals)
    if isinstance(receiver, OneOf) and method not in ("get", "items", "keys", "values"):
        for option in receiver.options:
            containers.release(machine, option)
    if isinstance(receiver, Instance):
        if method == "__call__":
            return objects.call_through_framework(machine, receiver, call, actuals)
        if method == "start" and receiver.cls.derives_from(*_THREADS) and (run := receiver.cls.method("run")):
            return _call_implicitly(machine, Method(run, receiver), Actuals(), call)
    if isinstance(receiver, Class) and method in ("model_validate", "parse_obj") and actuals.positional:
        return pydantic_object(machine, receiver, call, actuals.positional[0])
    if method == "update" and isinstance(receiver, Member) and receiver.name == "__dict__":
        for given in (*actuals.positional, containers.keywords_of(actuals)):
            attributes.write_all(machine, receiver.base, given, call.node)
    if method in machine.externals.dict_methods and receiver.type:
        return machine.container(Mapping({}, False, (Result(call),)))
    return settings_from(machine, call, actuals) or _call_back(machine, call, actuals)


def _wrapper_of(machine: Machine, callee: Value) -> Call | None:
    call = callee.call if type(callee) is Result else None
    is_wrapper = call is not None and decorator_name(call.callee) in machine.externals.wrappers
    return call if call and is_wrapper and call.positional and _wraps(call) else None


def _wraps(call: Call) -> bool:
    """Whether the call is `wrapper(f)` or `wrapper(option=True)(f)`, and not a call of what those return."""
    return call.name is not None or (call.callee.origin is not None and not call.callee.origin.positional)


def _is_followed(machine: Machine, callee: Value) -> bool:
    return bool(_wrapper_of(machine, callee)) or isinstance(callee, (Function, Method, Class, Symbol, Instance, Member))


def _call_each(machine: Machine, call: Call, callees: tuple[Value, ...], actuals: Actuals) -> Value:
    if len(callees) == 1:
        return perform(machine, replace(call, callee=callees[0]), actuals)
    machine.repetitions += 1
    results: list[Value] = []

    def follow(callee: Value) -> None:
        results.append(perform(machine, replace(call, callee=callee, has_rivals=True), actuals))

    machine.fork(*((Branch(machine.place), partial(follow, callee)) for callee in callees))
    return join(results)


def _call_wrapped(machine: Machine, call: Call, wrapper: Call, actuals: Actuals) -> Value:
    """Calls the function inside a wrapper such as `functools.partial(f, ...)`."""
    wrapped, *preset = wrapper.arguments
    if wrapper.name != "functools.partial":
        return perform(machine, replace(call, callee=wrapped.value, wrapper=wrapper), actuals)
    kept = [Argument(each.value, each.keyword) for each in preset if each.keyword not in actuals.keywords]
    merged = Actuals(
        [each.value for each in kept if each.keyword is None] + actuals.positional,
        {each.keyword: each.value for each in kept if each.keyword} | actuals.keywords,
        actuals.has_hidden_positionals or wrapper.has_hidden_positionals,
        actuals.has_hidden_keywords or wrapper.has_hidden_keywords,
    )
    return perform(machine, replace(call, callee=wrapped.value, arguments=kept + call.arguments, spelt=None), merged)


def _call_back(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    """Follows the project functions that a library call runs. Returns a result only if one of them gives it."""
    for callback in machine.externals.callbacks_of(call):
        argument = call.argument(callback.parameter, callback.position)
        callee = argument.value if argument else None
        if callee is None and callback.default:
            callee = names.read(machine, machine.active.scope.module, callback.default)
        if callback.is_pipe:
            if callee and call.receiver and function_of(callee):
                rest = {name: each for name, each in actuals.keywords.items() if name != callback.parameter}
                given = replace(actuals, positional=[call.receiver, *actuals.positional[1:]], keywords=rest)
                return _call_implicitly(machine, callee, given, call)
            continue
        if callee is None or not any(_may_be_project_code(machine, each) for each in callee.options):
            continue
        run = partial(_call_implicitly, machine, callee, _callback_arguments(call, callback, actuals), call)
        if callback.is_certain:
            run()
        else:
            machine.maybe(run)
    return None


def _may_be_project_code(machine: Machine, callee: Value) -> bool:
    return bool(_wrapper_of(machine, callee)) or function_of(callee) is not None or isinstance(callee, Instance)


def _callback_arguments(call: Call, callback: Callback, actuals: Actuals) -> Actuals:
    if callback.takes_the_rest:
        return replace(actuals, positional=actuals.positional[1:])
    given = call.argument(*callback.arguments) if callback.arguments else None
    if given and isinstance(given.value, Sequence) and given.value.is_exact:
        return Actuals(list(given.value.items), has_hidden_keywords=call.argument("kwargs") is not None)
    return Actuals(has_hidden_positionals=True, has_hidden_keywords=True)


def _call_implicitly(machine: Machine, callee: Value, actuals: Actuals, via: Call) -> Value:
    arguments = [Argument(snapshot(value)) for value in actuals.positional]
    call = Call(via.node, machine.place, 0, callee, arguments, via=via)
    return perform(machine, call, actuals)
