"""Activations that Keras 3 spells, or computes, differently."""

from collections.abc import Iterator

from tf_lint.api import LAYER, Call, Context, Symbol, Violation, constant, helper, nodes, reaches_keras3, rule

_LAYERS = ("ELU", "LeakyReLU", "PReLU", "ReLU", "Softmax")
_HARD_SIGMOID = "keras.activations.hard_sigmoid"


@rule("changed-api", porting=True)
def check(call: Call, ctx: Context) -> Iterator[Violation]:
    if not call.name or not reaches_keras3(call, ctx.program):
        return
    if call.name == _HARD_SIGMOID:
        yield _steep(call.node.function, ctx)
    if not call.constructs(LAYER):
        return
    for given in filter(None, map(call.argument, ("activation", "recurrent_activation"))):
        name = given.value.name if isinstance(given.value, Symbol) else constant(given.value)
        if given.node is None:
            continue
        is_written = isinstance(given.node.value, nodes.Constant | nodes.Attribute)
        if name in ("hard_sigmoid", _HARD_SIGMOID):
            yield _steep(given.node.value, ctx) if is_written else Violation(given.node, "hard-sigmoid")
        elif name in _LAYERS:
            layer = ctx.fix.code("{}()", ctx.fix.symbol(f"keras.layers.{name}", call.node))
            fix = ctx.fix.replace(given.node.value, layer).unsafe() if is_written else None
            yield Violation(given.node, "activation-layer", details={"name": name}, fix=fix)
    if call.name.startswith("keras.layers.ConvLSTM") and call.lacks("recurrent_activation"):
        patch = ctx.fix.add_argument(
            call.node, "recurrent_activation", helper("steep_hard_sigmoid", call.node, ctx.fix)
        )
        yield Violation(
            call.node.function, "default-changed", details={"name": "recurrent_activation"}, fix=patch.unsafe()
        )


def _steep(node: nodes.Expression, ctx: Context) -> Violation:
    return Violation(
        node, "hard-sigmoid", fix=ctx.fix.replace(node, helper("steep_hard_sigmoid", node, ctx.fix)).unsafe()
    )
