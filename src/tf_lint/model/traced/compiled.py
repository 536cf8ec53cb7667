"""The project's functions that Keras traces when it fits, evaluates or predicts."""

from collections.abc import Iterator

from tf_lint.library.program import Program
from tf_lint.library.results import LAYER, MODEL
from tf_lint.library.tracing import COMPILED_MODEL_METHODS
from tf_lint.model.network.classes import inherits
from tf_lint.model.network.model_calls import is_model_call, is_model_step
from tf_lint.model.network.networks import network_of
from tf_lint.syntax import nodes
from tf_lint.trace.definitions import Class, Function, function_of
from tf_lint.trace.events import Call, Store
from tf_lint.trace.lineage import leaves
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import Frame
from tf_lint.trace.values import Const, Instance, Symbol, Value, constant

_OTHER_BACKENDS = ("torch", "jax")
# The methods of a loss or a metric that Keras calls, with how many tensors it gives each.
_OBJECTIVE_METHODS = {"call": 2, "__call__": 2, "update_state": 2, "result": 0}


def tensor_count(frame: Frame, program: Program) -> int | None:
    """Returns how many of the function's first parameters are tensors, or None if Keras does not trace it."""
    if frame.function is None or _has_other_backend(program):
        return None
    if is_model_step(frame):
        return 1 if _is_run_by_keras(frame.receiver, frame.function, program) else None
    count = _compiled_functions(program).get(frame.function.node)
    # A caller's own arguments may choose a path that Keras never takes.
    return None if count is not None and frame.call and len(frame.call.arguments) > count else count


@remembered
def _compiled_functions(program: Program) -> dict[nodes.Node, int]:
    models = (model for model in _compiled_models(program) if not _is_dynamic(model, program))
    return {each.node: count for model in models for each, count in _functions_of(model, program) if each}


def _functions_of(model: Value, program: Program) -> Iterator[tuple[Function | None, int]]:
    """Yields each `call`, loss and metric of a model, with its number of tensor parameters."""
    network = network_of(model, program)
    for layer in (*model.options, *network.all_layers):
        if isinstance(layer, Instance) and layer.is_a(LAYER):
            yield layer.cls.method("call"), 1
        elif layer.origin and layer.is_a("keras.layers.Lambda"):
            yield function_of(layer.origin.value("function", 0)), 1
    for call in network.calls("compile"):
        given = filter(None, (call.value("loss", 1), call.value("metrics"), call.value("weighted_metrics")))
        for objective in (leaf for each in given for leaf in leaves(each)):
            yield function_of(objective), 2
            if isinstance(objective, Instance):
                yield from ((objective.cls.method(name), count) for name, count in _OBJECTIVE_METHODS.items())


@remembered
def _compiled_models(program: Program) -> list[Value]:
    """Returns the models that fit, evaluate or predict, and are surely not told to `run_eagerly`."""
    runs = (call for call in program.method_calls(*COMPILED_MODEL_METHODS) if is_model_call(call, program))
    return [
        model
        for model in dict.fromkeys(call.receiver for call in runs if call.receiver and call.is_reachable)
        if _eager_models(program).isdisjoint(model.options)
        and not any(call.has_hidden_keywords for call in network_of(model, program).calls("compile"))
    ]


@remembered
def _eager_models(program: Program) -> set[Value]:
    told = [call.receiver for call in program.method_calls("compile") if _may_be_set(call, "run_eagerly")]
    told += [store.base for store in program.events(Store) if store.name == "run_eagerly" and _may_hold(store.value)]
    return {option for model in told if model for option in model.options}


@remembered
def _has_other_backend(program: Program) -> bool:
    settings = {constant(each.value) for each in program.events(Store) if isinstance(each.base, Symbol)}
    libraries = program.imports.libraries(program.tree)
    return any(each in settings or (each in libraries and "tensorflow" not in libraries) for each in _OTHER_BACKENDS)


def _is_run_by_keras(model: Value | None, step: Function, program: Program) -> bool:
    """Whether Keras compiles a `train_step` or `test_step`. One that the program calls itself only has that name."""
    if not isinstance(model, Instance) or len(step.node.parameters) != 2:
        return False
    eager = _eager_models(program)
    if any(_derives(each, model.cls) or not (each.origin and each.origin.constructs(MODEL)) for each in eager):
        return False
    if any(_derives(option, model.cls) for each in _compiled_models(program) for option in each.options):
        return not _is_dynamic(model, program)
    called = (call.body.function for call in program.method_calls(step.name) if call.body and not call.is_super)
    return not any(each and each.node is step.node for each in called)


def _derives(model: Value, cls: Class) -> bool:
    return isinstance(model, Instance) and inherits(model.cls, cls)


def _is_dynamic(model: Value, program: Program) -> bool:
    """Whether it has a layer with `dynamic=True`, which makes Keras 2 run the whole model eagerly."""
    layers = (*model.options, *network_of(model, program).all_layers)
    calls = (call for layer in layers for call in (layer.origin, *network_of(layer, program).calls("__init__")))
    return any(call and _may_be_set(call, "dynamic") for call in calls)


def _may_be_set(call: Call, keyword: str) -> bool:
    return any(argument.keyword == keyword and _may_hold(argument.value) for argument in call.arguments)


def _may_hold(flag: Value) -> bool:
    return not isinstance(flag, Const) or bool(flag.value)
