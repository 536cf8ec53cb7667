"""Growing a tensor copies all of it on every pass."""

from collections.abc import Iterator

from tf_lint.api import (
    DATASET,
    Call,
    Carried,
    Context,
    Sequence,
    Traced,
    Violation,
    is_layer_call,
    is_traced,
    makers,
    numerics,
    rule,
    updated_target,
)


@rule("tensor-grown-in-loop")
def check(call: Call, ctx: Context) -> Iterator[Violation]:
    given = call.values if call.name in numerics.CONCATENATIONS else ()
    parts = next((each.items for each in given if isinstance(each, Sequence)), None)
    if not parts or not (traced := Traced.at(call, ctx.program)):
        return
    update = call.handed_out_by
    target, tree = updated_target(update), update.frame.tree
    # The tensor may keep its size if something else, such as a slice, is done to the result first.
    if target is None or tree.parent(target) is not tree.parent(update.node):
        return
    for loop in (each.loop for each in parts if isinstance(each, Carried) and call.place.is_within(each.loop)):
        over = loop.iterable
        is_graph_loop = over is None or over.is_a(DATASET) or traced.is_symbolic(over)
        counts = over and over.is_made_by("builtins.range")
        # In a Python loop, joining a tensor with a layer's output is architecture, as in DenseNet.
        has_layer = any(is_layer_call(each) and each.place.is_within(loop) for each in makers(*parts))
        if is_traced(loop, ctx.program) and (is_graph_loop or (counts and not has_layer)):
            yield Violation(call.node, details={"name": tree.text(target)})
