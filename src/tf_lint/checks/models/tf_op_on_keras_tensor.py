"""TensorFlow's ops cannot take the symbolic tensors of Keras 3."""

from collections.abc import Iterator

from tf_lint.api import (
    GRAPH_GRADIENTS,
    INPUT,
    Call,
    Const,
    Context,
    Item,
    Member,
    Program,
    Sequence,
    Symbol,
    Value,
    Violation,
    direct_call_around,
    forward_pass,
    is_interchangeable,
    is_version_guarded,
    makers,
    nodes,
    ops_in_blocks,
    passes_symbolic,
    refuses_symbolic,
    rule,
    string_of,
    to_keras_ops,
    to_layer,
    twin_of,
)

# On symbolic tensors these must be plain values.
_SETTINGS = ("shape", "perm", "axis", "dtype")


@rule("tf-op-on-keras-tensor")
def check(program: Program, ctx: Context) -> Iterator[Violation]:
    reported = set()
    events = program.events(Call) if program.keras_version == 3 else ()
    refused = [call for call in events if refuses_symbolic(call) and not call.via and call.is_reachable]
    refused = [call for call in refused if not is_version_guarded(call)]
    if ctx.is_porting and ctx.others.may_import():
        refused += ops_in_blocks(program)
    if ctx.is_porting and _names_a_layer("mean", ctx):
        # Keras's loss functions add an op of that name to the model, unless they run inside a layer.
        losses = (call for call in events if (call.name or "").startswith(("keras.losses.", "keras.metrics.")))
        refused += (call for call in losses if call.is_local and passes_symbolic(call) and not forward_pass(call.place))
    ops = {call.node for call in refused}
    for call in refused:
        direct = direct_call_around(call)
        site = (direct or call).site
        # The ops in another's arguments share its cause.
        if site is None or not ops.isdisjoint(call.frame.tree.ancestors(call.node)):
            continue
        details = {"op": call.frame.tree.text(call.node.function)}
        message = (
            "gradients" if call.name in GRAPH_GRADIENTS else "direct" if direct and site is not call else "default"
        )
        if site is not call:
            if passes_symbolic(site) and site.node not in reported:
                reported.add(site.node)
                yield Violation(site.node, message, details=details, related=[call])
        elif (
            (twin := twin_of(call))
            and not is_interchangeable(call.node.function, program)
            and _suits_twin(call, twin.name, ctx)
        ):
            fix = to_keras_ops(call, ctx.fix).safe_if(_always_raises(call, ctx))
            yield Violation(call.node, "twin", details={**details, "twin": twin.name}, fix=fix)
        else:
            is_movable = message == "default" and not is_interchangeable(call.node.function, program)
            yield Violation(
                call.node,
                message,
                details=details,
                fix=to_layer(call, ops, program, ctx.fix).unsafe() if is_movable else None,
            )


def _suits_twin(call: Call, twin: str, ctx: Context) -> bool:
    # Keras names an op after its function, which must not be the name of a layer too.
    if _names_a_layer(twin.rpartition(".")[2], ctx):
        return False
    return all(_is_static(each.value) for each in map(call.argument, _SETTINGS) if each)


def _is_static(value: Value) -> bool:
    if isinstance(value, Sequence):
        return value.is_exact and all(map(_is_static, value.items))
    is_size = isinstance(value, Item) and isinstance(value.base, Member) and value.base.name == "shape"
    return is_size or isinstance(value, Const | Symbol)


def _always_raises(call: Call, ctx: Context) -> bool:
    """Returns whether the line never worked for any caller, so that no result can change."""
    if not all(refuses_symbolic(each) for each in ctx.program.all(Call) if each.node is call.node):
        return False
    makes_own_input = any(each.name == INPUT and each.place.is_within(call.frame) for each in makers(*call.values))
    return makes_own_input or call.frame.function is None or not ctx.others.may_import()


def _names_a_layer(name: str, ctx: Context) -> bool:
    return any(each.keyword == "name" and string_of(each.value) == name for each in ctx.tree.all(nodes.Argument))
