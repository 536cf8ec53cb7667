"""What a pipeline's functions do, and whether it gives the same elements on more threads or ahead of its reader."""

from tf_lint.library import augmentation, layers, table
from tf_lint.library.datasets import (
    OPAQUE_SOURCES,
    ORDER_OPTIONS,
    PYTHON_BRIDGES,
    STATEFUL_CLASSES,
    STATEFUL_METHODS,
    STEPS_WITH_FUNCTIONS,
)
from tf_lint.library.program import Program
from tf_lint.library.results import DATASET, LAYER, OPTIMIZER, SEQUENTIAL
from tf_lint.model.dataset.datasets import Dataset
from tf_lint.model.dataset.pipelines import may_be_step, performs, reshuffles
from tf_lint.model.dataset.steps import Step
from tf_lint.model.network.networks import network_of
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import walk
from tf_lint.trace.definitions import decorator_name, function_of
from tf_lint.trace.events import Call, Event, Operation, Store
from tf_lint.trace.lineage import is_from, leaves, root_symbol
from tf_lint.trace.places import Branch, Frame
from tf_lint.trace.truth import Truth
from tf_lint.trace.values import NONE, Const, Container, Item, Member, Result, Symbol, Value, constant

_REGROUPING = ("builtins.dict", "builtins.list", "builtins.tuple", "builtins.zip", "collections.OrderedDict")
_DICT_METHODS = ("copy", "get", "items", "keys", "pop", "values")


def calls_made_by(step: Call, program: Program) -> list[Call] | None:
    """Returns all that a step's function calls, at any depth, or None if the function is unknown."""
    if not step.callbacks:
        return [] if step.arguments and is_from(step.arguments[0].value, *table.ROOTS) else None
    inner = [call for callback in step.callbacks if callback.body for call in program.within(callback.body, Call)]
    return [*step.callbacks, *inner]


def is_python_bridge(call: Call) -> bool:
    """Whether it calls `tf.py_function` or its kin, or a function decorated with one."""
    function = function_of(call.callee)
    names = (call.name, decorator_name(call.callee), *(function.decorator_names if function else ()))
    return any(name in PYTHON_BRIDGES for name in names)


def uses_state(step: Call, program: Program) -> bool:
    """Whether its function uses a variable, a queue or the like, which may change before an element is read."""
    for body in filter(None, (callback.body for callback in step.callbacks)):
        used = [body.returned]
        for event in program.within(body, Event):
            used += [branch.value for branch in event.place.between(body) if isinstance(branch, Branch)]
            used += event.operands if isinstance(event, Operation) else ()
            used += event.values if isinstance(event, Call) else ()
            if isinstance(event, Call) and _works_on_state(event):
                return True
        if any(_is_variable(leaf) for value in used if value for leaf in leaves(value)):
            return True
    return False


def _works_on_state(call: Call) -> bool:
    receiver = call.receiver
    is_stateful = receiver is not None and receiver.is_a(*STATEFUL_CLASSES, *layers.VARIABLE_MAKERS)
    return is_stateful or (call.method or "").startswith(STATEFUL_METHODS)


def _is_variable(value: Value) -> bool:
    if isinstance(value, Item):
        return _is_variable(value.base)
    if isinstance(value, Member):
        return value.base.is_a(LAYER, OPTIMIZER)
    return value.is_a(*layers.VARIABLE_MAKERS) or (value.origin is not None and value.origin.method == "add_weight")


def is_pure(step: Call, program: Program) -> bool:
    """Whether its function, if it takes one, certainly gives the same result whenever it is run."""
    callees = _library_callees(step, program)
    return callees is not None and all(_is_pure_callee(callee, program) for callee in callees)


def can_be_parallel(step: Step) -> bool:
    """Whether any number of threads gives the same elements in the same order."""
    call, program = step.call, step.program
    # Left to itself, `interleave` takes its cycle length from the number of threads.
    if call.method == "interleave" and not constant(call.value("cycle_length", 1)):
        return False
    # Options hold for a whole pipeline, wherever in it they are set.
    has_options = any(each.method == "with_options" for each in (*step.before.calls, *step.later))
    if has_options or call.given("deterministic") not in (NONE, Const(True)):
        return False
    is_reordered = any(store.name in ORDER_OPTIONS and store.value != Const(True) for store in program.events(Store))
    return not is_reordered and is_pure(call, program) and can_run_ahead(step.before)


def can_run_ahead(dataset: Dataset) -> bool:
    """Whether drawing elements early, or drawing some that nobody reads, changes neither them nor a later pass."""
    root = root_symbol(dataset.value)
    if not (all(each.source for each in dataset.pipelines) or (root and root.name in OPAQUE_SOURCES)):
        return False
    # Reading on into the next repetition uses up a seed that the next pass would have had.
    if any(map(reshuffles, dataset.calls)) and any(performs(each, "repeat") is not Truth.NO for each in dataset.calls):
        return False
    return all(call.method != "from_generator" and _restarts_each_pass(call, dataset.program) for call in dataset.calls)


def _restarts_each_pass(step: Call, program: Program) -> bool:
    callees = _library_callees(step, program)
    return callees is not None and all(
        _is_pure_callee(each, program) or (isinstance(each, Symbol) and augmentation.RESEEDED_OP.fullmatch(each.name))
        for each in callees
    )


def _library_callees(step: Call, program: Program) -> list[Value] | None:
    """Returns the library functions and layers that decide whether its function is pure, or None if more does."""
    if step.method not in STEPS_WITH_FUNCTIONS:
        return []
    if not step.callbacks:
        return [step.arguments[0].value] if step.arguments else None
    callees: list[Value] = []
    for call in calls_made_by(step, program) or ():
        if call.is_opaque or is_python_bridge(call) or (call.body and not _is_seen_whole(call.body, program)):
            return None
        if call.body or isinstance(call.receiver, Container | Const):
            continue
        if call.name or call.method == "__call__":
            callees += [call.callee, *filter(_is_library_callable, call.values)]
        elif may_be_step(call) and call.result.is_a(DATASET) and call.method != "shuffle":
            callees += call.values[:1] if call.method in STEPS_WITH_FUNCTIONS and not call.callbacks else ()
        elif call.method not in augmentation.PURE_METHODS:
            return None
    return None if uses_state(step, program) else callees


def _is_library_callable(value: Value) -> bool:
    return value.is_a(LAYER) or (isinstance(value, Symbol) and value.root in table.ROOTS)


def _is_seen_whole(body: Frame, program: Program) -> bool:
    """Whether no call in it was passed over, as one is behind a flag that another caller may set otherwise."""
    if body.function is None:
        return False
    code = body.function.node.body
    written = walk(*(code if isinstance(code, list) else [code]), skip=(nodes.FunctionDef, nodes.Lambda, nodes.Raise))
    seen = {call.node for call in program.within(body, Call)}
    return all(node in seen for node in written if isinstance(node, nodes.Call))


def _is_pure_callee(callee: Value, program: Program) -> bool:
    if isinstance(callee, Symbol):
        is_known = callee.root in table.ROOTS or callee.root in augmentation.TRACE_TIME_ROOTS
        return is_known and not augmentation.IMPURE_NAME.search(callee.name)
    if not isinstance(callee, Result) or callee.type is None:
        return False
    if callee.is_a(SEQUENTIAL):
        network = network_of(callee, program)
        inner = (layer for layer in network.layers if layer.is_a(LAYER))
        return network.is_complete and all(_is_pure_callee(layer, program) for layer in inner)
    name = callee.type.name
    return name in augmentation.LOOKUP_LAYERS or (name in layers.STATELESS and name != "keras.layers.Lambda")


def only_picks_fields(step: Call, program: Program) -> bool:
    """Returns whether a step's function only selects, slices or regroups the parts of an element."""
    given = step.arguments[0].value.origin if step.arguments else None
    if given and given.name == "operator.itemgetter":
        return True
    bodies = [each.body for each in step.callbacks if each.body]
    calls = [call for body in bodies for call in program.within(body, Call)]
    functions = (each.body.function.node for each in (*step.callbacks, *calls) if each.body and each.body.function)
    operations = (each for body in bodies for each in program.within(body, Operation))
    return (
        step.is_reachable
        and len(bodies) == len(step.callbacks) > 0
        # A branch that today's flags rule out may do real work.
        and not any(isinstance(each, nodes.If | nodes.IfExpression) for each in walk(*functions))
        and all(call.body or call.name in _REGROUPING or call.method in _DICT_METHODS for call in calls)
        and all(each.operator in (":", "f", "in", "not in") for each in operations)
    )
