"""A program should show the model that it trains."""

from collections.abc import Iterator

from tf_lint.api import (
    MODEL,
    TRAINABLE_LISTS,
    Call,
    Context,
    Fix,
    Member,
    Program,
    Reason,
    Training,
    Undecided,
    Value,
    Violation,
    escapes,
    is_foreign,
    lineage,
    network_of,
    nodes,
    rule,
    show_summary,
    undecided,
)


@rule("missing-model-summary")
def check(program: Program, ctx: Context) -> Iterator[Violation | Undecided]:
    shown = [option for call in program.method_calls("summary") if call.receiver for option in call.receiver.options]
    # A model of unknown origin may be any of them.
    may_show_all = any(not each.type and not is_foreign(each) for each in shown)
    covered = {part for each in shown for part in (each, *network_of(each, program).all_layers)}
    sources = {each.origin.node for each in covered if each.origin and each.is_a(MODEL)}
    fixes: dict[nodes.Node, Fix | None] = {}
    for training, model in ((each, model) for each in program.all(Training) for model in _trained_by(each.call)):
        made, call, site = model.origin, training.call, training.site
        if made is None or any(each.method == "summary" for each in program.calls_on(model)):
            continue
        network = network_of(model, program, call)
        parts = [each for each in network.layers if not each.is_a("keras.metrics.Metric")]
        is_covered = made.node in sources or (parts and all(each.is_a(MODEL) and each in covered for each in parts))
        if not made.constructs(MODEL):
            yield undecided(site.node, "summary", model)
        elif escapes(model, program):
            yield undecided(site.node, "summary", Reason.OPAQUE_CALL)
        elif call.run is not program.main.run:
            yield undecided(site.node, "summary", Reason.UNKNOWN_CALLER)
        elif call.is_reachable and not (may_show_all or is_covered):
            sources.add(made.node)
            # Of the models that one step trains, each gets its turn once the one before is shown.
            fix = fixes.setdefault(site.node, show_summary(network, call, ctx.fix).unsafe())
            yield Violation(site.node, related=[made], fix=fix)


def _trained_by(call: Call) -> list[Value]:
    """Returns the model whose method is called, or those whose variables the call's arguments come from."""
    if call.receiver and call.receiver.is_a(MODEL):
        return [call.receiver]
    members = (each for each in lineage(*call.values) if isinstance(each, Member))
    return [each.base for each in members if each.name in TRAINABLE_LISTS]
