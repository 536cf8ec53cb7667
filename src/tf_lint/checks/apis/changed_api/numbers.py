"""Counts that Keras 2 rounded."""

from collections.abc import Iterator

from tf_lint.api import (
    LAYER,
    RUNS,
    STEP_LIMITS,
    Call,
    Computed,
    Context,
    Value,
    Violation,
    constant,
    is_model_call,
    reaches_keras3,
    rule,
    suiting_keras2,
    wrapped,
)

_ROUNDERS = ("numpy.ceil", "numpy.floor")


@rule("changed-api")
def check_steps(call: Call, ctx: Context) -> Iterator[Violation]:
    """`steps_per_epoch=n / 32` becomes `math.ceil(n / 32)`, the number of steps that Keras 2 took."""
    if call.method not in RUNS or not is_model_call(call, ctx.program):
        return
    for given in (
        each for each in call.arguments if each.keyword in STEP_LIMITS and each.node and _is_float(each.value)
    ):
        if given.node and reaches_keras3(call, ctx.program):
            is_whole = given.value.is_made_by(*_ROUNDERS)
            function = "int" if is_whole else ctx.fix.symbol("math.ceil", call.node)
            fix = suiting_keras2(wrapped(given.node.value, function, ctx.fix).safe_if(is_whole))
            yield Violation(given.node, "number", details={"kind": "int"}, fix=fix)


@rule("changed-api", porting=True)
def check_sizes(call: Call, ctx: Context) -> Iterator[Violation]:
    if not call.name or not call.constructs(LAYER) or not reaches_keras3(call, ctx.program):
        return
    for given in filter(None, map(call.argument, ("units", "filters"))):
        if given.node and _is_float(given.value):
            yield Violation(
                given.node, "number", details={"kind": "int"}, fix=wrapped(given.node.value, "int", ctx.fix).unsafe()
            )


def _is_float(value: Value) -> bool:
    if isinstance(value, Computed):
        operator = value.operation.operator
        return operator == "/" or (operator in ("+", "-", "*", "//") and any(map(_is_float, value.operation.operands)))
    return isinstance(constant(value), float) or value.is_made_by(*_ROUNDERS)
