"""A layer that keeps to `keras.ops` runs on every backend."""

from collections.abc import Iterator

from tf_lint.api import (
    Call,
    Context,
    Undecided,
    Violation,
    forward_pass,
    rule,
    to_keras_ops,
    twin_of,
    unknown_op,
)


@rule("backend-specific-op", unreachable=True)
def check(call: Call, ctx: Context) -> Iterator[Violation]:
    if not (twin := twin_of(call)) or not (forward := forward_pass(call.place)):
        return
    layer = forward.receiver.type if forward.receiver else None
    if layer and ctx.program.is_keras3(layer.flavor):
        details = {"op": ctx.tree.text(call.node.function), "twin": twin.name}
        yield Violation(call.node.function, details=details, fix=to_keras_ops(call, ctx.fix).unsafe())


@rule("backend-specific-op")
def check_unknown(call: Call, ctx: Context) -> Iterator[Undecided]:
    yield from unknown_op(call)
