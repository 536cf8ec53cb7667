"""What Keras 2 let a program do to a model whose weights did not exist yet, or existed already."""

from collections.abc import Iterator

from tf_lint.api import SEQUENTIAL, Artifact, Call, Context, Harm, Style, Truth, Use, Violation, network_of, nodes, rule


@rule("changed-api", porting=True)
def check_rebuilt(call: Call, ctx: Context) -> Iterator[Violation]:
    """Keras 2 ignored `build` on a Sequential that declares its input. Keras 3 raises if the two shapes differ."""
    if not call.is_method(SEQUENTIAL, "build") or call.body or not call.receiver:
        return
    statement = ctx.tree.parent(call.node)
    if call.arguments and network_of(call.receiver, ctx.program, call).declares_input:
        fix = ctx.fix.delete(statement).unsafe() if isinstance(statement, nodes.ExpressionStatement) else None
        yield Violation(call.node, "rebuilt", fix=fix, harm=Harm.FRAGILE)


@rule("changed-api", porting=True)
def check_saved(file: Artifact, ctx: Context) -> Iterator[Violation]:
    call, network = file.call, file.network if file.use is Use.SAVE_WEIGHTS else None
    if network is None or not call.is_local:
        return
    made, uses = network.value.origin, (*ctx.program.calls_on(network.value), *ctx.program.calls_with(network.value))
    is_fresh = made is not None and network.style is Style.SUBCLASS and made.frame is call.frame
    is_unused = all(
        call.order <= each.order or each.method == "__init__" or each.name == "builtins.super" for each in uses
    )
    if network.state.is_built is Truth.NO or (is_fresh and is_unused and not call.doubts(made)):
        yield Violation(call.node, "unbuilt")
