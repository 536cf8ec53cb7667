"""Arguments that must now be passed by keyword."""

from collections.abc import Iterator

from tf_lint.api import (
    Call,
    Context,
    Element,
    Flavor,
    Instance,
    Item,
    Member,
    OneOf,
    Parameter,
    Patch,
    Violation,
    constant,
    first_moved_argument,
    forward_pass,
    is_layer_call,
    is_version_guarded,
    last_name,
    leaves,
    reaches_keras3,
    rule,
    table,
)


@rule("changed-api", porting=True)
def check_flag(call: Call, ctx: Context) -> Iterator[Violation]:
    """`layer(x, True)` becomes `layer(x, training=True)`: only tensors may come by position."""
    if len(call.positional) < 2:
        return
    if not is_layer_call(call):
        flag = next(
            (each.node for each in call.positional[1:] if each.node and last_name(each.node.value) == "training"), None
        )
        is_unknown = (
            call.method in (None, "__call__")
            and not (call.name or call.body)
            and isinstance(call.callee, Item | Element | OneOf | Parameter | Member)
        )
        if flag and is_unknown and forward_pass(call.place):
            yield Violation(flag, "positional", fix=ctx.fix.rename_argument(flag, "training").unsafe())
        return
    names = _call_parameters(call)
    for index, given in enumerate(call.positional[1:], 1):
        is_plain = any(constant(each) is not None for each in leaves(given.value))
        is_flag = any(
            "training" in name
            for name in (*names[index : index + 1], last_name(given.node.value) if given.node else "")
        )
        if (
            given.node
            and (is_plain or is_flag)
            and call.owner
            and ctx.program.is_keras3(call.owner.flavor)
            and not is_version_guarded(call)
        ):
            yield Violation(given.node, "positional", fix=_name_from(index, call, names, ctx).unsafe())
            return


def _call_parameters(call: Call) -> tuple[str, ...]:
    """Returns the parameters of a layer's `call`, as Keras 2 orders them."""
    layers = call.receiver.options if call.receiver else ()
    own = {
        ("inputs", *method.signature.positional[2:])
        for each in layers
        if isinstance(each, Instance) and (method := each.cls.method("call"))
    }
    entry = table.lookup(f"{call.owner.name}.call", Flavor.KERAS2) if call.owner and not own else None
    return own.pop() if len(own) == 1 else entry.signature.positional if entry and entry.signature else ()


def _name_from(first: int, call: Call, names: tuple[str, ...], ctx: Context) -> Patch:
    last = call.positional[-1].node
    if len(names) <= first == len(call.positional) - 1 and last and last_name(last.value) == "training":
        return ctx.fix.name_argument(last, "training")
    patch = ctx.fix.nothing() if len(names) >= len(call.positional) else ctx.fix.impossible()
    for name, given in zip(names[first:], call.positional[first:], strict=False):
        patch += ctx.fix.name_argument(given.node, name) if given.node else ctx.fix.impossible()
    return patch


@rule("changed-api", porting=True)
def check_order(call: Call, ctx: Context) -> Iterator[Violation]:
    """An argument by position gets its name, where Keras 3 has another parameter in its place."""
    if not call.positional or not reaches_keras3(call, ctx.program):
        return
    moved = first_moved_argument(call)
    if moved is not None and (given := call.positional[moved[0]]).node:
        details = {"name": moved[1][moved[0]]}
        yield Violation(given.node, "order", details=details, fix=_name_from(moved[0], call, moved[1], ctx).unsafe())
