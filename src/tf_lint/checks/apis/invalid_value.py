"""A string must be one that the callee knows, and a number must lie in its range."""

from collections.abc import Iterator

from tf_lint.api import Context, Fix, RefusedValue, Violation, nodes, rule


@rule("invalid-value")
def check(breach: RefusedValue, ctx: Context) -> Iterator[Violation]:
    if breach.word == "auto" and breach.details["parameter"] == "reduction" and ctx.is_porting:
        return  # changed-api rewrites it.
    yield breach.violation(_mend(breach, breach.node, ctx) if isinstance(breach.node, nodes.Constant) else None)


def _mend(breach: RefusedValue, literal: nodes.Constant, ctx: Context) -> Fix | None:
    if breach.meant:
        return ctx.fix.respell(literal, breach.word, breach.meant).unsafe()
    replacement = breach.details.get("replacement")
    return ctx.fix.replace(literal, str(replacement)).unsafe() if replacement else None
