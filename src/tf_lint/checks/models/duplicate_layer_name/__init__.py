"""Keras needs each layer's name to be unique in its model, and to hold no slash."""

from collections.abc import Iterator

from tf_lint.api import (
    INPUT,
    LAYER,
    MERGE_FUNCTIONS,
    Assembly,
    Call,
    Context,
    Event,
    Flavor,
    Harm,
    Mapping,
    Network,
    Sequence,
    Severity,
    Style,
    Violation,
    is_version_guarded,
    network_of,
    operands,
    rule,
    text_of,
    without_slashes,
)
from tf_lint.checks.models.duplicate_layer_name.loops import stacked_by_loops, written_name


@rule("duplicate-layer-name")
def check(assembly: Assembly, ctx: Context) -> Iterator[Violation]:
    network, flavor = assembly.network, assembly.call.flavor
    # Early releases of Keras 2 compare a Sequential's names only if it starts with an input shape.
    is_any_keras2 = flavor is not Flavor.KERAS2 and not ctx.program.is_keras3(flavor)
    if network.style is Style.SEQUENTIAL and is_any_keras2 and not network.declares_input:
        return
    owners: dict[str, Call] = {}
    for made in _named_parts(network):
        name = network_of(made.result, ctx.program).name
        if name and (first := owners.setdefault(name, made)) is not made and (site := _where_they_part(made, first)):
            other = _where_they_part(first, made) or first
            yield Violation(site.node, details={"name": name}, related=[] if other.node is site.node else [other])
    for made, loop in stacked_by_loops(assembly):
        if loop.frame.is_local and (name := written_name(network_of(made.result, ctx.program))):
            step = next(call for call in made.route() if call.frame is loop.frame)
            severity, harm = (None, None) if loop.count else (Severity.WARNING, Harm.FRAGILE)
            yield Violation(step.node, "loop", details={"name": name}, severity=severity, harm=harm)


def _named_parts(network: Network) -> list[Call]:
    """Returns the calls that make the inputs, layers and merges which certainly share the model's names, in order."""
    inputs = operands(network.inputs) if isinstance(network.inputs, Sequence | Mapping) else [network.inputs]
    made = {part.origin for part in (*network.certain_layers, *inputs) if part and part.origin}
    return sorted({*made, *network.merges(certainly=True)}, key=lambda call: call.order)


def _where_they_part(made: Call, other: Call) -> Event | None:
    """Returns the layer's construction, or the second call of the helper that makes both."""
    shared = {call.node for call in other.route()}
    own = [call for call in made.route() if call.node not in shared] or [made]
    return next((each for each in own if each.is_local), None)


@rule("duplicate-layer-name")
def check_slash(call: Call, ctx: Context) -> Iterator[Violation]:
    if not call.arguments or not (call.constructs(LAYER) or call.name == INPUT or call.name in MERGE_FUNCTIONS):
        return
    written = call.argument("name")
    if written and "/" in text_of(written.value).pattern and ctx.program.is_keras3(call.flavor):
        naming = network_of(call.result, ctx.program).naming
        if naming and "/" in text_of(naming.value("name")).pattern and not is_version_guarded(call):
            yield Violation(written.node or call.node, "slash", fix=without_slashes(written, ctx.fix).unsafe())
