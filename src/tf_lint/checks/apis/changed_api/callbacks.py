"""What callbacks may assign and return."""

from collections.abc import Iterator

from tf_lint.api import (
    CALLBACK,
    Call,
    Context,
    Instance,
    Store,
    Symbol,
    Violation,
    function_of,
    is_tensor,
    is_version_guarded,
    last_name,
    nodes,
    rule,
    walk,
    wrapped,
)


@rule("changed-api")
def check_model(store: Store, ctx: Context) -> Iterator[Violation]:
    """`self.model = model` becomes `self.set_model(model)`."""
    base, statement = store.base, ctx.tree.parent(store.node)
    if store.name != "model" or base is None or base.type is None or not base.is_a(CALLBACK):
        return
    if (
        (isinstance(base, Instance) and base.cls.find("model"))
        or not ctx.program.is_keras3(base.type.flavor)
        or is_version_guarded(store)
    ):
        return
    patch = ctx.fix.impossible()
    if isinstance(store.node, nodes.Attribute):
        if store.frame.name == "set_model" or not isinstance(statement, nodes.Assign) or len(statement.targets) > 1:
            # The base class keeps it there. No call could stand in an unpacking, or in `set_model` itself.
            patch = ctx.fix.rename_attribute(store.node, "_model")
        elif statement.value:
            patch = ctx.fix.replace(statement, ctx.fix.code("{}.set_model({})", store.node.value, statement.value))
    yield Violation(store.node, "callback-model", fix=patch.unsafe())


@rule("changed-api", porting=True)
def check_schedule(call: Call, ctx: Context) -> Iterator[Violation]:
    """A `LearningRateScheduler`'s function must return a float, where Keras 2 took a tensor too."""
    schedule = function_of(call.value("schedule")) if call.name == "keras.callbacks.LearningRateScheduler" else None
    if schedule is None or schedule.tree is not ctx.tree:
        return
    node = schedule.node
    returned = (
        [node.body]
        if isinstance(node, nodes.Lambda)
        else [each.value for each in walk(node) if isinstance(each, nodes.Return)]
    )
    for value in filter(None, returned):
        uses_op = any(
            isinstance(each.value, Symbol) and each.value.root == "tensorflow"
            for part in walk(value)
            if isinstance(part, nodes.Attribute)
            for each in ctx.program.readings(part)
        )
        is_plain = isinstance(value, nodes.Call) and last_name(value.function) in ("float", "numpy", "get_value")
        if not is_plain and (uses_op or any(is_tensor(each.value) for each in ctx.program.readings(value))):
            yield Violation(value, "number", details={"kind": "float"}, fix=wrapped(value, "float", ctx.fix).unsafe())
