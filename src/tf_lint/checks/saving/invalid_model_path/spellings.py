"""In a port, what depends on a saved file changes with it."""

from collections.abc import Iterator

from tf_lint.api import (
    INDEX_SUFFIX,
    MODEL,
    NEW_SUFFIXES,
    WEIGHTS_SUFFIX,
    Artifact,
    Call,
    Context,
    Move,
    Span,
    Tree,
    Violation,
    final_literal,
    model_files,
    move_of,
    move_of_name,
    nodes,
    reaches_keras3,
    replace_suffix,
    rule,
    spelled_files,
)

_STATUS_METHODS = ("expect_partial", "assert_consumed", "assert_existing_objects_matched", "assert_nontrivial_match")


@rule("invalid-model-path", porting=True)
def check_strings(tree: Tree, ctx: Context) -> Iterator[Violation]:
    """Each string that spells a renamed file changes with it, be it a setting, a test or a pattern."""
    for string, suffix, path in spelled_files(ctx.program):
        own = {
            move_of(each) for each in model_files(ctx.program) if final_literal(each.location, ctx.program) is string
        }
        move = own.pop() if len(own) == 1 else None if own else move_of_name(path, ctx.program)
        new = (
            WEIGHTS_SUFFIX
            if (move, suffix) == (Move.EXTEND, INDEX_SUFFIX)
            else NEW_SUFFIXES.get(move)
            if move and suffix != INDEX_SUFFIX
            else None
        )
        if new:
            yield Violation(
                string,
                "rename",
                details={"suffix": new},
                fix=replace_suffix(string, suffix, new, tree, ctx.fix).unsafe(),
            )


@rule("invalid-model-path")
def check_status(call: Call, ctx: Context) -> Iterator[Violation]:
    """`load_weights` no longer returns a status to call `expect_partial` on."""
    load = call.receiver.origin if call.method in _STATUS_METHODS and call.receiver else None
    if (
        load
        and load.method == "load_weights"
        and not load.body
        and (ctx.is_porting or (load.is_method(MODEL) and reaches_keras3(load, ctx.program)))
    ):
        statement, function = ctx.tree.parent(call.node), call.node.function
        patch = ctx.fix.delete(statement) if isinstance(statement, nodes.ExpressionStatement) else ctx.fix.impossible()
        if isinstance(function, nodes.Attribute) and function.value is load.node:
            patch = ctx.fix.delete(Span(load.node.end, call.node.end))
        yield Violation(function, "status", details={"name": call.method}, fix=patch.unsafe())


@rule("invalid-model-path", porting=True)
def check_served(file: Artifact, ctx: Context) -> Iterator[Violation]:
    """What `export` writes is called through `serve`, where a saved model could be called itself."""
    if file.call.name != "tensorflow.saved_model.load":
        return
    # A call that got no fix must still be told of once its writer has been ported.
    if move_of(file) is Move.NEST or any(each.call.method == "export" for each in file.origins):
        for call in (each for each in ctx.program.all(Call) if each.callee is file.call.result):
            function = call.node.function
            patch = ctx.fix.replace(Span(function.end, function.end), ".serve")
            # `serve` does not keep the loaded object alive, so one that has no name would lose its variables.
            is_portable = len(call.arguments) == 1 and not isinstance(function, nodes.Call)
            yield Violation(function, "serve", fix=patch.unsafe() if is_portable else None)
