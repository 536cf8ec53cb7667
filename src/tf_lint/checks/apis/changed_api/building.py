"""When a model has its weights and its symbolic ends, and which of them are trained."""

from collections.abc import Iterator

from tf_lint.api import (
    INPUT,
    LAYER,
    LOAD_MODEL,
    MODEL,
    SEQUENTIAL,
    Call,
    Const,
    Context,
    Instance,
    Member,
    Sequence,
    Style,
    Value,
    Violation,
    dotted_name,
    in_force,
    is_version_guarded,
    mentions,
    network_of,
    nodes,
    passes_symbolic,
    rule,
)


@rule("changed-api", porting=True)
def check_end(node: nodes.Attribute, ctx: Context) -> Iterator[Violation]:
    """A Sequential's `input` becomes `inputs[0]`, which it has without having been called."""
    if node.name not in ("input", "output"):
        return
    models = [each.value.base for each in ctx.program.readings(node) if isinstance(each.value, Member)]
    if (
        models
        and all(_is_uncalled_sequential(each, ctx) for each in models)
        and not is_version_guarded(*ctx.program.visits(node))
    ):
        is_rewired = any(network_of(each, ctx.program).calls("add") for each in models)
        if node.name == "output" and is_rewired and mentions(ctx.program, "GradientTape"):
            yield Violation(node, "sequential-tape")
            return
        fix = ctx.fix.rename_attribute(node, f"{node.name}s[0]").unsafe()
        yield Violation(node, "sequential-end", details={"name": node.name}, fix=fix)


def _is_uncalled_sequential(model: Value, ctx: Context) -> bool:
    network = network_of(model, ctx.program)
    saved = network.as_built if model.is_made_by(LOAD_MODEL) else network
    if model.type is None or not saved.value.is_a(SEQUENTIAL) or not ctx.program.is_keras3(model.type.flavor):
        return False
    is_nested = any(each.constructs(LAYER) or each.method == "add" for each in ctx.program.calls_with(model))
    return not is_nested and not any(
        map(passes_symbolic, (each for each in ctx.program.calls_on(model) if each.method == "__call__"))
    )


@rule("changed-api", porting=True)
def check_build(call: Call, ctx: Context) -> Iterator[Violation]:
    """`model.build(shape)` of a subclass becomes a call on an `Input`: Keras 3 does not run `call` to build."""
    model = call.receiver
    if not call.is_method(MODEL, "build") or call.body or call.is_super or len(call.arguments) != 1:
        return
    if not isinstance(model, Instance) or network_of(model, ctx.program).style is not Style.SUBCLASS:
        return
    shape, function, patch = call.arguments[0], call.node.function, ctx.fix.impossible()
    is_several = isinstance(shape.value, Sequence) and any(isinstance(each, Sequence) for each in shape.value.items)
    if shape.node and isinstance(function, nodes.Attribute):
        template = "{0}([{1}(batch_shape=each) for each in {2}])" if is_several else "{0}({1}(batch_shape={2}))"
        patch = ctx.fix.replace(
            call.node, ctx.fix.code(template, function.value, ctx.fix.symbol(INPUT, call.node), shape.node.value)
        )
    yield Violation(function, "build", fix=patch.unsafe())


@rule("changed-api", porting=True)
def check_frozen(call: Call, ctx: Context) -> Iterator[Violation]:
    """A model that is frozen after `compile`, as a GAN's discriminator is, is thawed for its own step."""
    model, function = call.receiver, call.node.function
    if call.method != "train_on_batch" or model is None or not isinstance(function, nodes.Attribute):
        return
    switches = [each for each in ctx.program.stores_on(model) if each.name == "trainable"]
    compiles = in_force((each for each in ctx.program.calls_on(model) if each.method == "compile"), call)
    last = in_force(switches, call)
    if not compiles or not last or any(each.value != Const(False) for each in last):
        return
    if any(each.value == Const(False) for each in in_force(switches, compiles[-1])):
        return
    statement, patch = ctx.tree.enclosing(call.node, nodes.Statement), ctx.fix.impossible()
    if isinstance(statement, nodes.Assign | nodes.AugmentedAssign | nodes.ExpressionStatement) and (
        name := dotted_name(function.value)
    ):
        patch = ctx.fix.replace(
            statement, ctx.fix.code(f"{name}.trainable = True\n{{}}\n{name}.trainable = False", statement)
        )
    yield Violation(function, "frozen", related=last, fix=patch.unsafe())
