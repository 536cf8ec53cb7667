"""A name, a method or an argument must still exist."""

from collections.abc import Iterator

from tf_lint.api import (
    Context,
    Flavor,
    Member,
    OutdatedArgument,
    OutdatedName,
    RemovedAttribute,
    Tree,
    Violation,
    is_dropped,
    is_version_guarded,
    nodes,
    port_argument,
    port_attribute,
    port_name,
    rule,
    shortened,
)
from tf_lint.checks.apis.removed_api import additions, forms, layers, methods, optimizers, steps  # noqa: F401  (Importing them subscribes their checks.)
from tf_lint.checks.apis.removed_api.rewrites import rewritten

_REWRITES = {"keep_prob": "complement"}


@rule("removed-api")
def check_name(use: OutdatedName, ctx: Context) -> Iterator[Violation]:
    if use.change.is_tf1 or not ctx.program.is_keras3(Flavor.KERAS3):
        return
    if use.change.is_recent and not ctx.is_porting:
        return
    fix, successor = rewritten(use, ctx) or port_name(use, ctx.fix), use.change.successor
    if use.is_first or (fix and fix.is_safe) or ctx.is_porting:
        # The names of one import statement make one finding.
        at = ctx.tree.parent(use.node) if isinstance(use.node, nodes.Alias) else None
        details = {"name": shortened(use.path), "replacement": shortened(successor or "")}
        message = use.change.form or ("default" if successor else "dropped")
        yield Violation(at or use.node, message, details=details, fix=fix)


@rule("removed-api")
def check_attribute(use: RemovedAttribute, ctx: Context) -> Iterator[Violation]:
    if ctx.is_porting or not (use.is_guess or (use.is_in_idle_override and not ctx.others.may_touch(use.node.name))):
        details = {"name": use.node.name, "replacement": use.change.successor}
        message = use.change.form or ("default" if use.change.successor else "dropped")
        yield Violation(use.node, message, details=details, fix=rewritten(use, ctx) or port_attribute(use, ctx.fix))


@rule("removed-api", porting=True)
def check_other_attribute(tree: Tree, ctx: Context) -> Iterator[Violation]:
    for node in tree.all(nodes.Attribute):
        members = (each.value for each in ctx.program.readings(node) if isinstance(each.value, Member))
        if any(is_dropped(each, ctx.program) for each in members) and not is_version_guarded(*ctx.program.visits(node)):
            yield Violation(node, "dropped", details={"name": node.name})


@rule("removed-api", unreachable=True)
def check_argument(use: OutdatedArgument, ctx: Context) -> Iterator[Violation]:
    # An old pin of TensorFlow itself makes a project a Keras 2 project too.
    if use.change.raises and ctx.program.keras_version == 3:
        message = "dropped-argument" if use.change.is_fixable else _REWRITES.get(use.keyword, "signature")
        message = use.change.form or ("renamed-argument" if use.change.successor else message)
        if use.keyword == "lr" and use.argument.value != use.call.value("learning_rate"):
            message = "rate"
        yield Violation(use.node, message, details=use.details, fix=rewritten(use, ctx) or port_argument(use, ctx.fix))
