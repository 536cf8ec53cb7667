"""A class's own config should be enough to rebuild it."""

from collections.abc import Iterator

from tf_lint.api import (
    Context,
    Reason,
    Serializable,
    Severity,
    Undecided,
    Violation,
    is_never_rebuilt,
    left_saved_models,
    listed,
    nodes,
    rule,
    undecided,
)
from tf_lint.checks.models.incomplete_get_config.completion import complete_get_config
from tf_lint.checks.models.incomplete_get_config.keys import lacking_keys, refused_keys


@rule("incomplete-get-config")
def check(owner: Serializable, ctx: Context) -> Iterator[Violation | Undecided]:
    if ctx.settings.is_migration and not left_saved_models(ctx.program):
        return
    method = owner.cls.own_method("get_config")
    if method and not owner.config.is_fully_known:
        yield undecided(owner.cls.node.name, "get_config", Reason.RUN_TIME)
    elif method and isinstance(method.node, nodes.FunctionDef) and not owner.has_custom_loader:
        lacking, refused = lacking_keys(owner), refused_keys(owner)
        refuses_own_key = not owner.config.entries.keys().isdisjoint(refused)
        if lacking:
            message = "mismatched" if refuses_own_key else "default"
        else:
            message = "refused" if owner.kwargs or refuses_own_key else "kwargs"
        if lacking or refused:
            details = {"name": owner.cls.name, "keys": listed(lacking or refused), "refused": listed(refused)}
            fix = complete_get_config(owner, method.node, lacking, refused, ctx)
            severity = Severity.CONVENTION if is_never_rebuilt(owner.cls, ctx.program) else None
            yield Violation(method.node.name, message, details=details, fix=fix, severity=severity)
