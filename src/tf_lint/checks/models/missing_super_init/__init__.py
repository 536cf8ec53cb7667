"""A layer works only after Keras's own constructor has run."""

from collections.abc import Iterator

from tf_lint.api import (
    LAYER,
    LOSS,
    METRIC,
    Call,
    Class,
    ClassDefined,
    Context,
    Fix,
    Frame,
    Function,
    Violation,
    is_abstract,
    is_docstring,
    last_name,
    nodes,
    rule,
    subclasses,
    walk,
)
from tf_lint.checks.models.missing_super_init.holders import is_plain_holder


@rule("missing-super-init")
def check(defined: ClassDefined, ctx: Context) -> Iterator[Violation]:
    cls = defined.cls
    initializer = cls.own_method("__init__") if cls.derives_from(LAYER, LOSS, METRIC) else None
    if initializer is None or not isinstance(node := initializer.node, nodes.FunctionDef):
        return
    if _calls_an_initializer(node, ctx) or isinstance(node.body[-1], nodes.Raise):
        return
    # A metric that keeps only plain attributes can be used by hand.
    if cls.derives_from(METRIC) and {"add_variable", "add_weight"}.isdisjoint(map(last_name, walk(node))):
        return
    if cls.has_unknown_base or initializer.decorators or is_abstract(cls) or _may_be_rewritten(cls):
        return
    # A subclass with another base may go straight to Keras's constructor.
    if any(len(each.bases) > 1 for each in subclasses(cls, ctx.program)):
        return
    # With a `__call__` of its own, or with nothing to call, Keras's may never run.
    if cls.find("__call__") or is_plain_holder(cls, ctx.program):
        return
    frame = ctx.program.method_frame(cls, "__init__")
    if frame and not any(_may_initialize(call, frame) for call in ctx.program.within(frame, Call)):
        yield Violation(node.name, details={"name": cls.name}, fix=_call_parent(cls, node, ctx))


def _may_be_rewritten(cls: Class) -> bool:
    """Returns whether a decorator of the project's handles the class's `__init__`."""
    return any(
        last_name(node) == "__init__"
        for each in cls.decorators
        if isinstance(each, Function)
        for node in walk(each.node)
    )


def _calls_an_initializer(function: nodes.Node, ctx: Context) -> bool:
    """Returns whether it uses an `__init__`, even in unreachable code. A bare `super().__init__` does not count."""
    mentions = (each for each in walk(function) if isinstance(each, nodes.Attribute) and each.name == "__init__")
    return any(not isinstance(ctx.tree.parent(each), nodes.ExpressionStatement) for each in mentions)


def _may_initialize(call: Call, frame: Frame) -> bool:
    gets_self = call.receiver is frame.receiver or frame.receiver in call.values
    is_builtin = (call.name or "").startswith("builtins.")
    return gets_self and (call.method == "__init__" or (call.is_opaque and not is_builtin))


def _call_parent(cls: Class, node: nodes.FunctionDef, ctx: Context) -> Fix | None:
    names = {each.id for each in walk(*node.body) if isinstance(each, nodes.Name)}
    if "super" in names or _parent_needs_arguments(cls):
        return None
    unused = [f"**{each.name}" for each in node.parameters if each.kind == "**" and each.name not in names]
    code, first = f"super().__init__({''.join(unused)})", node.body[0]
    return (ctx.fix.insert_after(first, code) if is_docstring(first) else ctx.fix.insert_before(first, code)).unsafe()


def _parent_needs_arguments(cls: Class) -> bool:
    if parent := cls.method("__init__", after=cls):
        return bool(parent.signature.required[1:])
    entry = cls.library_base.entry() if cls.library_base else None
    return entry is None or entry.signature is None or bool(entry.signature.required)
