"""What Keras no longer does for a layer's `call`."""

from collections.abc import Iterator

from tf_lint.api import (
    LAYER,
    Class,
    ClassDefined,
    Computed,
    Context,
    Item,
    Span,
    Value,
    Violation,
    constructions_of,
    converts_arguments,
    is_layer_call,
    is_tensor,
    nodes,
    rule,
    subclasses,
    walk,
)

_PLAIN = ("executing_eagerly", "split", "unstack")


@rule("changed-api", porting=True)
def check_training(defined: ClassDefined, ctx: Context) -> Iterator[Violation]:
    """`call(self, x, training)` gets the default that Keras 2 supplied, as do the parameters that follow."""
    method = _call_method(defined, ctx)
    required = [each for each in method.parameters if each.kind == "normal" and not each.default] if method else []
    flag = next((each for each in required if each.name == "training"), None)
    if flag and not _is_always_given(defined.cls, ctx):
        patch = ctx.fix.nothing()
        for each in required[required.index(flag) :]:
            equals = " = " if each.annotation else "="
            patch += ctx.fix.replace(Span(each.end, each.end), f"{equals}{False if each is flag else None}")
        yield Violation(flag, "required-training", fix=patch.unsafe())


def _is_always_given(cls: Class, ctx: Context) -> bool:
    """Whether only this file calls the layer, directly, and passes `training` each time."""
    layers = [each.result for each in constructions_of(cls, ctx.program)]
    calls = [call for each in layers for call in ctx.program.calls_on(each) if is_layer_call(call)]
    is_handed_on = any(map(ctx.program.calls_with, layers)) or subclasses(cls, ctx.program) or ctx.others.may_import()
    return bool(calls) and not is_handed_on and all(each.body and each.argument("training") for each in calls)


@rule("changed-api", porting=True)
def check_autograph(defined: ClassDefined, ctx: Context) -> Iterator[Violation]:
    method = _call_method(defined, ctx)
    if method is None or method.decorators:
        return
    tests = (each.test for each in walk(method) if isinstance(each, nodes.If | nodes.While | nodes.IfExpression))
    loops = (each.iterable for each in walk(method) if isinstance(each, nodes.For))
    for test in (*tests, *loops):
        if any(_is_computed(value) for value, _ in ctx.program.readings(test)):
            patch = ctx.fix.add_decorator(method, ctx.fix.symbol("tensorflow.function", defined.node))
            yield Violation(test, "autograph", fix=patch.unsafe())
            return


def _call_method(defined: ClassDefined, ctx: Context) -> nodes.FunctionDef | None:
    method = defined.cls.own_method("call") if defined.cls.derives_from(LAYER) else None
    return method.node if method and isinstance(method.node, nodes.FunctionDef) else None


def _is_computed(value: Value) -> bool:
    """Whether it is a tensor that an op gave, or a comparison with one. Some ops give a plain list."""
    if isinstance(value, Computed) and value.operation.operator not in ("is", "is not", "in", "not in"):
        return any(map(_is_computed, value.operation.operands))
    made = (value.base if isinstance(value, Item) else value).origin
    name = (made.name or "") if made else ""
    return made is not None and converts_arguments(name) and is_tensor(made.result) and not name.endswith(_PLAIN)
