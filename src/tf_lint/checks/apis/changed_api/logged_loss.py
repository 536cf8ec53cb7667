"""A custom step has to log its own loss."""

from collections.abc import Iterator

from tf_lint.api import (
    MODEL,
    Call,
    Context,
    Instance,
    Patch,
    Span,
    Violation,
    dotted_name,
    is_model_step,
    lineage,
    nodes,
    rule,
    walk,
    with_library_names,
    word_of,
)

# Batches count by their size, as they did.
_TRACK = """\
for {tracker} in self.metrics:
    if {tracker}.name == "loss":
        {tracker}.update_state({loss}, $tensorflow.shape($tensorflow.nest.flatten({outputs})[0])[0])"""


@rule("changed-api", porting=True)
def check_untracked_loss(call: Call, ctx: Context) -> Iterator[Violation]:
    """A step that returns Keras's metrics must itself hand the loss to the one named "loss"."""
    step = call.frame.function
    if not call.is_method(MODEL, "compute_loss") or step is None or not is_model_step(call.frame):
        return
    words = set(map(word_of, walk(step.node)))
    if (
        call.body
        or words.isdisjoint({"metrics", "compute_metrics", "get_metrics_result"})
        or (isinstance(call.receiver, Instance) and call.receiver.cls.find("metrics"))
    ):
        return
    updates = (each for each in ctx.program.within(call.frame, Call) if each.method == "update_state")
    if not any(call.result in lineage(*each.values) for each in updates):
        yield Violation(call.node.function, "untracked-loss", fix=_track(call, ctx).unsafe())


def _track(call: Call, ctx: Context) -> Patch:
    statement, given = ctx.tree.parent(call.node), call.argument("y_pred")
    outputs = dotted_name(given.node.value) if given and given.node else ""
    loss = ctx.fix.fresh_name("loss")
    if isinstance(statement, nodes.Assign):
        loss, patch = dotted_name(statement.targets[0]), ctx.fix.nothing()
    elif isinstance(statement, nodes.ExpressionStatement):
        patch = ctx.fix.replace(Span(statement.start, statement.start), f"{loss} = ")
    else:
        return ctx.fix.impossible()
    tracking = _TRACK.format(tracker=ctx.fix.fresh_name("tracker"), loss=loss, outputs=outputs)
    return (
        patch + ctx.fix.insert_after(statement, with_library_names(tracking, statement, ctx.fix))
        if loss and outputs
        else ctx.fix.impossible()
    )
