"""A loss should be given the kind of output and labels that it expects."""

from collections.abc import Iterator

from tf_lint.api import (
    CROSSENTROPIES,
    SPARSE_CROSSENTROPY,
    Compile,
    Context,
    Fit,
    Fix,
    Severity,
    Violation,
    has_own_step,
    is_of_one_kind,
    is_only_part,
    is_scored,
    keras_root,
    labels_of,
    meeting_site,
    nodes,
    rule,
    string_of,
)
from tf_lint.checks.training.loss_mismatch.uses import LossUse


@rule("loss-mismatch")
def check_output(use: LossUse, ctx: Context) -> Iterator[Violation]:
    site = meeting_site(use.call, use.output.source) if use.is_mismatched else None
    if site is None or (site is not use.call and use.is_inside_one_class):
        return
    if use.call.method == "compile" and ctx.is_test_code and not is_scored(use.call.receiver, ctx.program):
        return
    if use.call.method == "compile" and is_only_part(use.call.receiver, ctx.program):
        return
    message = "op" if use.loss is None else "probabilities" if use.takes_logits else "default"
    yield Violation(
        use.node if site is use.call else site.node,
        message,
        details={"activation": use.output.meaning},
        related=[use.output.source],
        link=None if site is use.call else use.call,
        fix=_flip_from_logits(use, ctx) if site is use.call else None,
        severity=Severity.WARNING if message == "probabilities" else None,
    )


@rule("loss-mismatch")
def check_labels(fit: Fit, ctx: Context) -> Iterator[Violation]:
    labels = labels_of(fit.call, ctx.program).source_of("one-hot")
    compiled = fit.compiled if labels and not has_own_step(fit.model) else None
    if not (labels and compiled and compiled.only_loss and compiled.only_loss.built_in == SPARSE_CROSSENTROPY):
        return
    site = meeting_site(compiled.call, labels)
    if site is compiled.call:
        node = compiled.node_of("loss")
        is_plain = string_of(node) == SPARSE_CROSSENTROPY
        fix = ctx.fix.respell(node, "sparse_", "").unsafe() if is_plain else None
        yield Violation(node, "labels", related=[labels], fix=fix)
    elif site:
        yield Violation(site.node, "labels", related=[labels], link=compiled.call)


def _flip_from_logits(use: LossUse, ctx: Context) -> Fix | None:
    if use.loss is None:
        return None
    maker = use.loss.value.origin or (use.call if use.call.method != "compile" else None)
    if maker is None:
        if string_of(use.node) is None and not isinstance(use.node, nodes.Attribute):
            return None
        name = f"keras.losses.{CROSSENTROPIES[use.loss.built_in or ''][0]}"
        code = ctx.fix.code("{}(from_logits=True)", ctx.fix.symbol(name, use.node, keras_root(use.call.flavor)))
        return ctx.fix.replace(use.node, code).unsafe() if _suits_all(use.node, ctx) else None
    is_editable = maker.is_local and maker.is_literal("from_logits") and is_of_one_kind(maker.node, ctx.program)
    patch = ctx.fix.set_parameter(maker, "from_logits", str(not use.takes_logits)) if is_editable else None
    return patch.unsafe() if patch and _suits_all(maker.node, ctx) else None


def _suits_all(written: nodes.Node, ctx: Context) -> bool:
    """Whether the loss that is written there serves no other output for which it is, or may be, right."""
    others = [(use.node, use.loss) for use in ctx.program.all(LossUse) if not use.is_mismatched]
    for compiled in ctx.program.all(Compile):
        others += [(compiled.node_of("loss"), loss) for loss, head in compiled.paired_heads if not head.tensor.scores]
    made = (loss.value.origin.node for _, loss in others if loss and loss.value.origin)
    return written not in (*made, *(node for node, _ in others))
