"""What optimizers are made with, and how many models one may serve."""

from collections.abc import Iterator

from tf_lint.api import (
    NONE,
    OPTIMIZER,
    Call,
    ClassDefined,
    Compile,
    Context,
    Violation,
    constant,
    dotted_name,
    is_tensor,
    nodes,
    reaches_keras3,
    rule,
    wrapped,
)


@rule("changed-api", porting=True)
def check_optimizer(call: Call, ctx: Context) -> Iterator[Violation]:
    """A whole number becomes a float, and `epsilon=None` the default that it stood for."""
    if not call.name or not call.constructs(OPTIMIZER) or not reaches_keras3(call, ctx.program):
        return
    for given in filter(None, map(call.argument, ("learning_rate", "momentum"))):
        if given.node and type(number := constant(given.value)) is int:
            value = given.node.value
            patch = (
                ctx.fix.replace(value, f"{number}.0")
                if isinstance(value, nodes.Constant)
                else wrapped(value, "float", ctx.fix)
            )
            yield Violation(given.node, "number", details={"kind": "float"}, fix=patch.unsafe())
        elif given.node and (given.value.is_a("tensorflow.Variable") or is_tensor(given.value)):
            yield Violation(given.node, "variable-rate")
    if (epsilon := call.argument("epsilon")) and epsilon.node and epsilon.node.keyword and epsilon.value == NONE:
        yield Violation(epsilon.node, "no-epsilon", fix=ctx.fix.remove_argument(call.node, epsilon.node).unsafe())
    if call.name.endswith("LossScaleOptimizer") and constant(call.value("dynamic")) is False:
        yield Violation(call.written("dynamic"), "fixed-scale")
    if call.name == "keras.optimizers.Lion" and call.lacks("learning_rate") and not call.argument("lr"):
        fix = ctx.fix.add_argument(call.node, "learning_rate", "0.0001").unsafe()
        yield Violation(call.node, "default-changed", details={"name": "learning_rate"}, fix=fix)


@rule("changed-api", porting=True)
def check_shared(compiled: Compile, ctx: Context) -> Iterator[Violation]:
    """A second model that is compiled with the same optimizer gets a copy of it."""
    given = compiled.call.argument("optimizer", 0) if compiled.call.is_local else None
    if given is None or given.node is None or not given.value.is_a(OPTIMIZER) or not dotted_name(given.node.value):
        return
    earlier = [
        each.call
        for each in ctx.program.all(Compile)
        if each.given("optimizer") is given.value
        and each.call.precedes(compiled.call)
        and each.model is not compiled.model
    ]
    if earlier:
        copy = ctx.fix.code("{0}.from_config({0}.get_config())", given.node.value)
        yield Violation(
            given.node, "shared-optimizer", related=earlier[:1], fix=ctx.fix.replace(given.node.value, copy).unsafe()
        )


@rule("changed-api", porting=True)
def check_subclass(defined: ClassDefined, ctx: Context) -> Iterator[Violation]:
    cls, step = defined.cls, defined.cls.own_method("update_step")
    has_old_hooks = "_resource_apply_dense" in cls.members or (
        step and cls.derives_from(OPTIMIZER) and "learning_rate" not in step.signature.positional
    )
    if has_old_hooks:
        yield Violation(defined.node.name, "own-optimizer")
