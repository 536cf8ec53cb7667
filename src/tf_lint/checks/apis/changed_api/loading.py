"""Models that Keras 2 loaded back whole, and Keras 3 does not."""

from collections.abc import Iterator

from tf_lint.api import (
    HDF5_SUFFIXES,
    REGISTER,
    Artifact,
    Call,
    Context,
    Serializable,
    Use,
    Violation,
    lambda_to_layer,
    left_saved_models,
    nodes,
    project_uses,
    rule,
)


@rule("changed-api", porting=True)
def check_lambda(call: Call, ctx: Context) -> Iterator[Violation]:
    """In a project that loads its own models, `Lambda(lambda x: ...)` becomes a registered layer."""
    given = call.argument("function", 0) if call.name == "keras.layers.Lambda" else None
    if given and given.node and isinstance(given.node.value, nodes.Lambda):
        uses = project_uses(ctx.program)
        # Where there is no fix, `unloadable-lambda` tells which model fails to load.
        if (
            Use.LOAD in uses
            and uses & {Use.SAVE, Use.CHECKPOINT}
            and (fix := lambda_to_layer(call, given.node, ctx.program, ctx.fix).unsafe())
        ):
            yield Violation(given.node, "lambda", fix=fix)


@rule("changed-api", porting=True)
def check_resumed(file: Artifact, ctx: Context) -> Iterator[Violation]:
    """The optimizer in an `.h5` file comes back bound to other variables than the model's."""
    if file.use is Use.LOAD and file.path.ends_with(*HDF5_SUFFIXES):
        calls = [
            each
            for each in ctx.program.calls_on(file.call.result)
            if each.method in ("compile", "fit", "train_on_batch")
        ]
        if calls and calls[0].method != "compile" and calls[0].is_local:
            yield Violation(calls[0].node.function, "resumed", related=[file.call])


@rule("changed-api", porting=True)
def check_class(owner: Serializable, ctx: Context) -> Iterator[Violation]:
    """A SavedModel held its classes' code, and a `.keras` file only names them."""
    node = owner.cls.node
    if owner.cls.tree is ctx.tree and not node.decorators and left_saved_models(ctx.program):
        decorator = ctx.fix.code("{}()", ctx.fix.symbol(REGISTER, node))
        yield Violation(
            node.name,
            "unregistered",
            details={"name": node.name.id},
            fix=ctx.fix.add_decorator(node, decorator).unsafe(),
        )
