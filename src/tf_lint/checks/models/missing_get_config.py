"""A class that Keras saves should say how to rebuild it."""

from collections.abc import Iterator

from tf_lint.api import (
    LAYER,
    ClassDefined,
    Context,
    Fix,
    Reason,
    Serializable,
    Severity,
    Truth,
    Undecided,
    Violation,
    accept_config,
    docstring_of,
    entries_for,
    is_abstract,
    left_saved_models,
    listed,
    rule,
    saving_of,
    undecided,
)

_PURPOSES = {"en": "Returns the arguments that rebuild this object.", "zh": "返回重建该对象所需的构造参数。"}


@rule("missing-get-config")
def check(owner: Serializable, ctx: Context) -> Iterator[Violation]:
    if ctx.settings.is_migration and not left_saved_models(ctx.program):
        return
    cls, initializer = owner.cls, owner.cls.method("__init__")
    if "get_config" in cls.members or initializer is None or initializer.owner is None:
        return
    # A concrete parent that has the same constructor gets the finding.
    if (initializer.owner is cls or is_abstract(initializer.owner)) and owner.unrecorded:
        details = {"name": cls.name, "arguments": listed(owner.unrecorded)}
        is_saved, saver = saving_of(cls, ctx.program)
        fix = _write_get_config(owner, ctx) if ctx.wants_fixes else None
        if is_saved is Truth.NO:
            yield Violation(cls.node.name, "unsaved", details=details, fix=fix, severity=Severity.CONVENTION)
            return
        message = "inferred" if _is_inferred(owner) else "saved" if saver else "default"
        # There is a fix only if no argument looks like an object, and then Keras 3 infers the same config.
        severity = Severity.CONVENTION if message == "inferred" and fix and not saver else None
        related = [saver] if saver else []
        yield Violation(cls.node.name, message, details=details, related=related, fix=fix, severity=severity)


@rule("missing-get-config")
def check_unknown(defined: ClassDefined, ctx: Context) -> Iterator[Undecided]:
    """A decorator may add the method."""
    cls = defined.cls
    is_judged = any(each.cls.node is cls.node for each in ctx.program.all(Serializable))
    if cls.derives_from(LAYER) and cls.decorators and not is_judged:
        yield undecided(cls.node.name, "get_config", Reason.OPAQUE_CALL)


def _is_inferred(owner: Serializable) -> bool:
    """Returns whether Keras 3 makes the config from the constructor's arguments. For a Model it may not."""
    if owner.base.name != LAYER or owner.cls.find("get_config") or owner.kwargs is None:
        return False
    call = owner.library_initializer
    return call is not None and not call.positional and owner.program.is_keras3(owner.base.flavor)


def _write_get_config(owner: Serializable, ctx: Context) -> Fix | None:
    entries = entries_for(owner.unrecorded, owner, ctx.fix, ctx.others)
    inherited = ["**super().get_config()"] if owner.root_keys or owner.config.entries else []
    lines = "".join(f"        {entry},\n" for entry in (*inherited, *entries.codes))
    purpose = _PURPOSES[_language(owner, ctx)]
    method = ctx.fix.add_method(
        owner.cls.node, f'def get_config(self):\n    """{purpose}"""\n    return {{\n{lines}    }}'
    )
    loses_nothing = bool(inherited) or owner.parameters.keys().isdisjoint(("name", "dtype"))
    return (method + entries.stores + accept_config(owner, ctx.fix)).safe_if(entries.are_safe and loses_nothing)


def _language(owner: Serializable, ctx: Context) -> str:
    """Returns the language that docstring-language asks for, or else that of the class's own docstring."""
    asked, own = ctx.settings.rules.get("docstring-language"), docstring_of(owner.cls.node)
    return "zh" if (asked and asked.options["language"] == "zh") or (own and own.is_chinese) else "en"
