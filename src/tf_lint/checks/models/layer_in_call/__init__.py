"""A layer's `call` should use layers, not make them."""

from collections.abc import Iterator

from tf_lint.api import (
    Call,
    Context,
    Severity,
    Undecided,
    Violation,
    callee_name,
    rule,
    unknown_op,
)
from tf_lint.checks.models.layer_in_call.hoisting import hoist
from tf_lint.checks.models.layer_in_call.made import LayerMadeInCall


@rule("layer-in-call", unreachable=True)
def check(made: LayerMadeInCall, ctx: Context) -> Iterator[Violation]:
    method = made.forward.function
    entry = next((call for call in made.site.callers() if call.frame is made.forward), None)
    if made.is_made_once:
        message, severity = "guarded", Severity.WARNING
    elif made.has_state:
        message, severity = "helper" if entry else "default", None
    elif made.is_kept and made.call.result.type and ctx.program.is_keras3(made.call.result.type.flavor):
        message, severity = "stored", None
    elif made.is_harmless:
        message, severity = "weightless", Severity.CONVENTION
    else:
        message, severity = "stateless", Severity.WARNING
    yield Violation(
        made.site.node,
        message,
        details={"layer": callee_name(made.call), "outer": method.owner.name if method and method.owner else ""},
        related=[made.call] if made.site is not made.call else [],
        link=entry,
        fix=hoist(made, ctx),
        severity=severity,
    )


@rule("layer-in-call")
def check_unknown(call: Call, ctx: Context) -> Iterator[Undecided]:
    yield from unknown_op(call)
