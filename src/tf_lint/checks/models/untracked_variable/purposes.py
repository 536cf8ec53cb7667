"""The variables that lose nothing by being left out of a layer's weights."""

from collections.abc import Iterable

from tf_lint.api import (
    CALLBACK,
    MODEL,
    TRAINABLE_LISTS,
    Call,
    Class,
    Container,
    Frame,
    Function,
    Instance,
    Member,
    Program,
    Value,
    attachments,
    leaves,
    lineage,
    names_a_use_of_weights,
    nodes,
    uses_of,
)

# The argument of each method that holds the variables to be trained.
_TRAINED = {
    "gradient": ("sources", 1),
    "apply_gradients": ("grads_and_vars", 0),
    "apply": ("trainable_variables", 1),
    "minimize": ("var_list", 1),
}
# These take statistics, which are measured and not learned, for their `mean` and `variance`.
_NORMALIZATIONS = ("keras.ops.batch_normalization", "tensorflow.nn.batch_normalization")


def needs_no_tracking(variable: Call, layer: Value, attribute: str, program: Program) -> bool:
    """Returns whether the program updates the variable by itself, or does not mean to train it."""
    # Any object's variable in that attribute counts, and so does an unknown object's attribute of the same name.
    held = leaves(*(value for name, value in attachments(layer, program) if name == attribute))
    statistics = (call.value(name) for call in program.calls_of(*_NORMALIZATIONS) for name in ("mean", "variance"))
    if _sources(held) & _sources(leaves(*filter(None, statistics))):
        return True
    changed = list(lineage(*(value for call in program.events(Call) for value in _changed_by(call))))
    if variable.node in _sources(changed) or any(
        isinstance(each, Member) and each.name == attribute for each in changed
    ):
        return True
    # A callback that is given it sets it on a schedule.
    if _is_setting(variable, layer, program) or any(
        each.constructs(CALLBACK) for each in program.calls_with(variable.result)
    ):
        return True
    return isinstance(layer, Instance) and (
        any(map(layer.cls.find, TRAINABLE_LISTS))
        or _is_only_carried(variable, layer.cls, attribute, program)
        or _is_only_run_forward(layer.cls, program)
    )


def _sources(values: Iterable[Value]) -> set[nodes.Call]:
    return {each.origin.node for each in values if each.origin}


def _changed_by(call: Call) -> list[Value]:
    """Returns what a call assigns to, gives to a tape or an optimizer, or adds to a list of weights."""
    method, receiver = call.method or "", call.receiver
    if (call.name or "").rpartition(".")[2].startswith(("assign", "scatter_", "set_value")):
        return call.values[:1]
    if receiver and method.startswith(("assign", "scatter_")):
        return [receiver]
    if method in _TRAINED and (given := call.value(*_TRAINED[method])):
        # In `zip(gradients, variables)`, the gradients are computed from every variable.
        return given.origin.values[-1:] if given.origin and given.origin.name == "builtins.zip" else [given]
    is_weight_list = isinstance(receiver, Member) and receiver.name.lstrip("_") in TRAINABLE_LISTS
    return call.values if method == "_track_variable" or (method in ("append", "extend") and is_weight_list) else []


def _is_setting(variable: Call, layer: Value, program: Program) -> bool:
    """Returns whether the layer is handed it, and passes it to a function that may give it no gradient."""
    callees = (call.callee for call in program.calls_with(variable.result))
    is_passed = any(isinstance(each, Function) and each.is_decorated("tensorflow.custom_gradient") for each in callees)
    return is_passed and not any(frame.receiver is layer for frame in variable.place.around(Frame))


def _is_only_carried(variable: Call, cls: Class, attribute: str, program: Program) -> bool:
    """Returns whether nothing reads it, on a model with no `call`, which is a wrapper for export."""
    is_all_local = all(each.tree is program.tree for each in cls.project_mro)
    if not cls.derives_from(MODEL) or cls.find("call") or not is_all_local:
        return False
    uses = (node for node in program.tree.all(nodes.Attribute) if node.name == attribute)
    read = list(leaves(*(reading.value for node in uses for reading in program.readings(node))))
    # A list or a dict that can still change does not show what it holds.
    return variable.node not in _sources(read) and not any(isinstance(each, Container) for each in read)


def _is_only_run_forward(cls: Class, program: Program) -> bool:
    """Returns whether a script calls the layer and has no use for weights. Others may import one with a main guard."""
    calls = program.main_calls
    called = (call.receiver for call in calls if call.method in ("__call__", "call", "predict"))
    if not any(isinstance(each, Instance) and each.cls.node is cls.node for each in called):
        return False
    if uses_of("__name__", program.tree.module) or any(call.is_opaque or not call.is_local for call in calls):
        return False
    names = (*(node.name for node in program.tree.all(nodes.Attribute)), *(call.name or "" for call in calls))
    return not any(map(names_a_use_of_weights, names))
