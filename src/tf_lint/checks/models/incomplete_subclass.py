"""A subclassed model makes its layers in `__init__` and uses them in `call`."""

from collections.abc import Iterator

from tf_lint.api import (
    MODEL,
    Assembly,
    Call,
    Class,
    ClassDefined,
    Context,
    Instance,
    Reason,
    Undecided,
    Violation,
    constructions_of,
    is_abstract,
    listed,
    rule,
    subclasses,
    undecided,
)

_TRAINING_HOOKS = ("train_step", "test_step", "predict_step", "compute_loss", "compute_metrics", "compile", "fit")


@rule("incomplete-subclass")
def check(defined: ClassDefined, ctx: Context) -> Iterator[Violation | Undecided]:
    cls = defined.cls
    if cls.library_base is None or cls.library_base.name != MODEL or cls.has_unknown_base or is_abstract(cls):
        return
    missing = [name for name in ("__init__", "call") if not cls.find(name)]
    if not missing or subclasses(cls, ctx.program):
        return
    # With neither method and no object, it only lends its helpers to subclasses in other files.
    if len(missing) == 2 and any(map(cls.own_method, cls.members)) and not constructions_of(cls, ctx.program):
        return
    if "call" in missing and (any(map(cls.find, _TRAINING_HOOKS)) or _may_be_functional(cls, ctx)):
        yield undecided(cls.node.name, "call", Reason.UNJUDGED)
        return
    yield Violation(cls.node.name, details={"name": cls.name, "methods": listed(missing)})


def _may_be_functional(cls: Class, ctx: Context) -> bool:
    models = (each.model for each in ctx.program.all(Assembly))
    if any(isinstance(model, Instance) and model.cls.node is cls.node for model in models):
        return True
    constructor = ctx.program.method_frame(cls, "__init__")
    if constructor is None:
        return cls.find("__init__") is not None
    calls = ctx.program.within(constructor, Call)
    return any(call.method == "__init__" and (call.has_hidden_positionals or call.is_opaque) for call in calls)
