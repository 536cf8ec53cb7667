"""The fix that moves a layer from `call` to `__init__`."""

from tf_lint.api import (
    LAYER,
    MODEL,
    Class,
    Code,
    Context,
    Fix,
    Loop,
    Patch,
    callee_name,
    last_name,
    nodes,
    numbered,
    own_stores,
    variable_name_for,
    walk,
)
from tf_lint.checks.models.layer_in_call.arguments import is_known_early
from tf_lint.checks.models.layer_in_call.made import LayerMadeInCall
from tf_lint.checks.models.layer_in_call.safety import moves_unnoticed

_NEW_INITIALIZER = "def __init__(self, **kwargs):\n    super().__init__(**kwargs)\n    {}"


def hoist(made: LayerMadeInCall, ctx: Context) -> Fix | None:
    cls = _home(made, ctx)
    if cls is None:
        return None
    node, statement, store = made.call.node, ctx.tree.parent(made.call.node), made.store
    if not made.is_kept:
        attribute = _fresh_attribute(made, cls, ctx)
        removal = ctx.fix.replace(node, f"self.{attribute}")
    elif store and store.name and isinstance(statement, nodes.Assign) and statement.targets == [store.node]:
        attribute, removal = store.name, ctx.fix.delete(statement)
        if made.is_made_once or len({each.node for each in own_stores(cls, ctx.program) if each.name == attribute}) > 1:
            return None
    else:
        return None
    definition = _define(ctx.fix.code("self.{} = {}", attribute, node), made, cls, ctx)
    return (removal + definition).safe_if(moves_unnoticed(made, cls, attribute, ctx))


def _home(made: LayerMadeInCall, ctx: Context) -> Class | None:
    """Returns the class whose `__init__` could make the layer: it is made once a call, from what is known there."""
    function = made.call.frame.function
    if made.site is not made.call or function is None or function.owner is None:
        return None
    if made.call.frame.receiver is not made.forward.receiver or function.node.parameters[0].name != "self":
        return None
    if any(isinstance(place, Loop) for place in made.call.place.between(made.forward)):
        return None
    if function.name != "call" and sum(each.name == function.name for each in ctx.tree.all(nodes.Attribute)) > 1:
        return None
    return function.owner if is_known_early(made.call.node, function, function.owner, ctx) else None


def _define(code: Code, made: LayerMadeInCall, cls: Class, ctx: Context) -> Patch:
    if initializer := cls.own_method("__init__"):
        node = initializer.node
        if isinstance(node, nodes.Lambda) or node.parameters[0].name != "self" or any(map(_runs_or_leaves, walk(node))):
            return ctx.fix.impossible()
        return ctx.fix.append_to(node, code)
    # Only one fix may write the `__init__`; the others follow in the next round.
    is_first = next(each for each in _siblings(cls, ctx) if _home(each, ctx)).call.node is made.call.node
    is_direct = len(cls.mro) == 2 and cls.library_base is not None and cls.library_base.name in (LAYER, MODEL)
    first_method = next(each for each in cls.node.body if isinstance(each, nodes.FunctionDef))
    if not (is_first and is_direct):
        return ctx.fix.impossible()
    return ctx.fix.insert_before(first_method, ctx.fix.code(_NEW_INITIALIZER, code))


def _runs_or_leaves(node: nodes.Node) -> bool:
    """Returns whether it runs the layer or returns, so that a line at the end of `__init__` would come too late."""
    match node:
        case nodes.Call(function=nodes.Attribute(value=called, name="call" | "build") | called):
            return last_name(called) == "self"
    return isinstance(node, nodes.Return)


def _siblings(cls: Class, ctx: Context) -> list[LayerMadeInCall]:
    made = {(each.site.node.start, each.site.node.end): each for each in ctx.program.all(LayerMadeInCall)}
    return [made[start, end] for start, end in sorted(made) if cls.node.start < start < cls.node.end]


def _fresh_attribute(made: LayerMadeInCall, cls: Class, ctx: Context) -> str:
    """Returns a free name. They go out in source order, so that fixes applied together never pick the same one."""
    taken = {each.name for each in ctx.tree.all(nodes.Attribute)} | {each.name for each in own_stores(cls, ctx.program)}
    for each in _siblings(cls, ctx):
        stem = variable_name_for(callee_name(each.call)).replace("lambda", "lambda_layer")
        name = next(name for name in numbered(stem) if name not in taken and not cls.has_attribute(name))
        if each.site.node is made.site.node:
            break
        taken.add(name)
    return name
