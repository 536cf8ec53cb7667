"""The learning rate's key in the logs, also where only a port can tell that they are Keras's."""

from collections.abc import Iterator

from tf_lint.api import (
    Context,
    Harm,
    Member,
    Store,
    Tree,
    Value,
    Violation,
    imported_keras,
    is_version_guarded,
    last_name,
    nodes,
    rule,
    string_of,
)


@rule("changed-api", porting=True)
def check_rate_key(tree: Tree, ctx: Context) -> Iterator[Violation]:
    """`logs["lr"]` becomes `logs["learning_rate"]`."""
    keys = [node for node in tree.all(nodes.Constant) if node.value == "lr"]
    looked_up = {key: holder for key in keys if (holder := _holder(key, tree)) and _is_log(holder, ctx)}
    if not looked_up or not ctx.program.is_keras3(imported_keras(ctx.program)):
        return
    # A callback of the program's own may log that key.
    written = (each.node for each in ctx.program.events(Store) if each.name is None)
    is_logged = any(isinstance(each, nodes.Subscript) and string_of(each.index) == "lr" for each in written)
    if is_logged or any(isinstance(tree.parent(key), nodes.Entry) and _is_in_hook(key, tree) for key in keys):
        return
    for key in looked_up:
        is_item = isinstance(tree.parent(key), nodes.Subscript)
        if not is_version_guarded(*ctx.program.visits(looked_up[key])):
            fix = ctx.fix.respell(key, "lr", "learning_rate").unsafe()
            yield Violation(key, "rate-key", fix=fix, harm=None if is_item else Harm.WRONG_RESULT)


def _holder(key: nodes.Constant, tree: Tree) -> nodes.Expression | None:
    """Returns the `logs` of `logs[key]`, `logs.get(key)` and `key in logs`."""
    match outer := tree.parent(key):
        case nodes.Subscript(value=holder) | nodes.Comparison(operators=["in" | "not in"], comparators=[holder]):
            return holder
        case nodes.Argument():
            call = tree.parent(outer)
            function = call.function if isinstance(call, nodes.Call) and call.arguments[0] is outer else None
            return function.value if isinstance(function, nodes.Attribute) and function.name in ("get", "pop") else None
    return None


def _is_log(holder: nodes.Expression, ctx: Context) -> bool:
    def is_log(value: Value) -> bool:
        if value.origin and value.origin.name in ("pandas.DataFrame", "builtins.dict") and value.origin.arguments:
            return is_log(value.origin.values[0])
        return isinstance(value, Member) and value.name == "history"

    return last_name(holder) == "logs" or any(is_log(each.value) for each in ctx.program.readings(holder))


def _is_in_hook(node: nodes.Node, tree: Tree) -> bool:
    function, owner = tree.enclosing(node, nodes.FunctionDef), tree.enclosing(node, nodes.ClassDef)
    is_callback = owner is not None and any(last_name(each.value) == "Callback" for each in owner.arguments)
    return is_callback and function is not None and function.name.id.startswith("on_")
