"""Keras 3 trains only its own variables."""

import re
from collections.abc import Iterator

from tf_lint.api import (
    LAYER,
    NONE,
    Call,
    Const,
    Context,
    Function,
    Patch,
    Program,
    Store,
    Symbol,
    Value,
    Violation,
    attachments,
    constant,
    function_of,
    is_version_guarded,
    leaves,
    root_symbol,
    rule,
    table,
    text_of,
)
from tf_lint.checks.models.untracked_variable.purposes import needs_no_tracking

_NUMERIC_ROOTS = (*table.ROOTS, "builtins", "math", "numpy")
_DISCRETE_DTYPE = re.compile(r"(^|\.)(u?int\d*|bool_?|str(ing)?)$")
# Without a dtype, these give integers for integers.
_CONVERSIONS = (
    "numpy.arange", "numpy.array", "numpy.asarray", "tensorflow.constant", "tensorflow.convert_to_tensor",
    "tensorflow.range",
)  # fmt: skip


@rule("untracked-variable")
def check(program: Program, ctx: Context) -> Iterator[Violation]:
    made = {call.result: call for call in program.calls_of("tensorflow.Variable") if call.is_reachable}
    for layer in dict.fromkeys(store.base for store in program.events(Store) if made):
        if not (layer and layer.type and layer.is_a(LAYER) and program.is_keras3(layer.type.flavor)):
            continue
        for attribute, value in attachments(layer, program):
            for call in filter(None, map(made.get, leaves(value))):
                site = _site(call, layer) if _is_trainable(call) and not _follows_a_failure(call, program) else None
                if site and not is_version_guarded(call) and not needs_no_tracking(call, layer, attribute, program):
                    yield Violation(site.node, details={"attribute": attribute}, fix=_to_keras(call, ctx).unsafe())


def _to_keras(variable: Call, ctx: Context) -> Patch:
    """Returns the patch that makes it a `keras.Variable`, which a layer tracks, with the same first value."""
    node, first = variable.node, variable.argument("initial_value", 0)
    keywords = {each.keyword for each in node.arguments if first is None or each is not first.node}
    if not variable.is_local or first is None or first.node is None or not keywords <= {"name", "dtype", "trainable"}:
        return ctx.fix.impossible()
    if function_of(first.value) or "/" in text_of(variable.value("name")).pattern:
        return ctx.fix.impossible()
    patch = ctx.fix.replace(node.function, ctx.fix.symbol("keras.Variable", node))
    return patch + ctx.fix.rename_argument(first.node, "initializer") if first.keyword else patch


def _site(variable: Call, layer: Value) -> Call | None:
    """Returns its construction, or the layer's call of a function that makes it, but not of an imported method."""
    site = variable.site
    is_helper = site and site.frame.receiver is layer and isinstance(site.callee, Function)
    return site if site is variable or is_helper else None


def _follows_a_failure(variable: Call, program: Program) -> bool:
    """Returns whether its function first calls what TensorFlow 2 lacks, and so raises before the variable is made."""
    calls = (call for step in variable.route() if step.frame.function for call in program.within(step.frame, Call))
    callees = (call.callee for call in calls if call.precedes(variable) and call.is_implied_by(variable))
    return any(
        isinstance(each, Symbol) and each.root == "tensorflow" and not table.versions_with(each.path)
        for each in callees
    )


def _is_trainable(variable: Call) -> bool:
    """Returns whether it asks to be trained, and holds numbers that have gradients."""
    dtype, initial = variable.value("dtype"), variable.value("initial_value")
    if variable.value("trainable") not in (NONE, Const(True)):
        return False
    if isinstance(dtype, Symbol | Const) and dtype != NONE:
        return "float" in _spelling(dtype)
    # What another library gives may be text or integers.
    if initial and (root := root_symbol(initial)) and root.root not in _NUMERIC_ROOTS:
        return False
    return not (initial and _is_discrete(initial))


def _is_discrete(value: Value) -> bool:
    """Returns whether it holds integers, booleans or text."""
    if (call := value.origin) is None:
        return all(isinstance(each, Const) and type(each.value) is not float for each in leaves(value))
    given = [argument.value for argument in call.arguments if argument.keyword != "name"]
    if any(_DISCRETE_DTYPE.search(_spelling(each)) for each in given):
        return True
    return call.name in _CONVERSIONS and all("float" not in _spelling(each) and _is_discrete(each) for each in given)


def _spelling(dtype: Value) -> str:
    return dtype.name if isinstance(dtype, Symbol) else str(constant(dtype))
