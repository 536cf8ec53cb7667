"""A name that is looked up must be one that the model, or the training, really has."""

from collections.abc import Iterator
from dataclasses import replace

from tf_lint.api import Context, Severity, UnknownKey, Violation, nodes, rule


@rule("unknown-key")
def check(breach: UnknownKey, ctx: Context) -> Iterator[Violation]:
    node, fix = breach.node, None
    if breach.meant and isinstance(node, nodes.Constant):
        fix = ctx.fix.respell(node, breach.word, breach.meant).unsafe()
    yield replace(breach.violation(fix), severity=Severity.WARNING if breach.message == "partial" else None)
