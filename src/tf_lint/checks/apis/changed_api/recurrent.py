"""How recurrent layers are given their states."""

from collections.abc import Iterator

from tf_lint.api import (
    LAYER,
    NONE,
    Call,
    Const,
    Context,
    Signature,
    Violation,
    constant,
    dotted_name,
    mentions,
    nodes,
    reaches_keras3,
    rule,
)

_RNN = "keras.layers.RNN"
_CELLS = ("keras.layers.GRUCell", "keras.layers.LSTMCell", "keras.layers.SimpleRNNCell")


@rule("changed-api", porting=True)
def check(call: Call, ctx: Context) -> Iterator[Violation]:
    if not call.arguments or call.body or not reaches_keras3(call, ctx.program):
        return
    first = call.arguments[0].node
    if call.is_method(_RNN, "reset_states"):
        statement, function, patch = ctx.tree.parent(call.node), call.node.function, ctx.fix.impossible()
        if first and isinstance(statement, nodes.ExpressionStatement) and isinstance(function, nodes.Attribute):
            state, value = ctx.fix.fresh_name("state"), ctx.fix.fresh_name("value")
            loop = f"for {state}, {value} in zip({{}}.states, {{}}({{}})):\n    {state}.assign({value})"
            flatten = ctx.fix.symbol("tensorflow.nest.flatten", statement)
            patch = ctx.fix.replace(statement, ctx.fix.code(loop, function.value, flatten, first.value))
        yield Violation(call.node, "set-states", fix=patch.unsafe())
    elif call.is_method(LAYER, "get_initial_state"):
        yield from _check_initial_state(call, ctx)
    elif (
        call.is_method(_RNN, "__call__")
        and first
        and isinstance(first.value, nodes.Collection)
        and call.lacks("initial_state")
    ):
        sequences, *states = first.value.items
        if states and call.owner and call.owner.name != _RNN:
            patch = ctx.fix.replace(first.value, sequences)
            listed = ctx.fix.code(f"[{', '.join(['{}'] * len(states))}]", *states)
            yield Violation(
                first, "listed-states", fix=(patch + ctx.fix.add_argument(call.node, "initial_state", listed)).unsafe()
            )


def _check_initial_state(call: Call, ctx: Context) -> Iterator[Violation]:
    """`get_initial_state(inputs)` and `get_initial_state(batch_size=n, dtype=t)` come to take a batch size alone."""
    is_layer = call.is_method(_RNN)
    names = ("inputs",) if is_layer else ("inputs", "batch_size", "dtype")
    given = {
        name: each for name, each in call.bound_to(Signature(positional=names)).given.items() if each.value != NONE
    }
    is_ported = len(call.arguments) == 1 and call.arguments[0].keyword == "batch_size"
    source = given.get("batch_size") or given.get("inputs")
    if (
        is_ported
        or source is None
        or source.node is None
        or isinstance(constant(given["inputs"].value if "inputs" in given else None), int)
    ):
        return
    size = ctx.fix.code("{}", source.node.value)
    if "batch_size" not in given:
        size = ctx.fix.code("{}({})[0]", ctx.fix.symbol("keras.ops.shape", call.node), size)
    patch = ctx.fix.replace(call.node, ctx.fix.code("{}(batch_size={})", call.node.function, size))
    yield Violation(call.node, "initial-state", fix=patch.unsafe())


@rule("changed-api", porting=True)
def check_cell(call: Call, ctx: Context) -> Iterator[Violation]:
    """A cell that is stepped by hand keeps its dropout masks, even from one graph to the next, until they are reset."""
    made = call.receiver.origin if call.method == "__call__" and call.receiver else None
    if made is None or made.name not in _CELLS or mentions(ctx.program, "reset_dropout_mask"):
        return
    if all(made.value(name) in (Const(0), Const(0.0)) for name in ("dropout", "recurrent_dropout")):
        return
    cell, function, patch = (
        dotted_name(call.node.function),
        ctx.tree.enclosing(call.node, nodes.FunctionDef),
        ctx.fix.impossible(),
    )
    loops = [each for each in ctx.tree.ancestors(call.node) if isinstance(each, nodes.For | nodes.While)]
    if cell.startswith("self.") and function and loops:
        patch = ctx.fix.insert_before(loops[-1], f"{cell}.reset_dropout_mask()\n{cell}.reset_recurrent_dropout_mask()")
    yield Violation(call.node.function, "cell-masks", fix=patch.unsafe())
