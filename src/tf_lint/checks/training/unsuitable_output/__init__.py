"""A model's last activation should suit its loss, and be able to give its targets."""

from collections.abc import Iterator

from tf_lint.api import (
    SPARSE_CROSSENTROPY,
    Compile,
    Context,
    Objective,
    Outcome,
    Program,
    Scoring,
    Severity,
    Tensor,
    Violation,
    as_int,
    is_only_part,
    meeting_site,
    rule,
)
from tf_lint.checks.training.unsuitable_output.targets import beyond_reach


@rule("unsuitable-output")
def check_loss(compiled: Compile, ctx: Context) -> Iterator[Violation]:
    for loss, head in compiled.paired_heads:
        output = head.tensor.content
        message = _clash(loss, head.tensor) if loss.is_crossentropy else None
        if not (output and message and (site := meeting_site(compiled.call, output.source))):
            continue
        if (message == "one-class" and _is_refused(compiled, ctx.program)) or is_only_part(
            compiled.call.receiver, ctx.program
        ):
            continue
        is_fatal = message == "one-class" or (message == "unbounded" and "categorical" in (loss.built_in or ""))
        yield Violation(
            compiled.node_of("loss") if site is compiled.call else site.node,
            message,
            details={"loss": loss.built_in, "activation": output.meaning},
            related=[output.source],
            severity=None if is_fatal else Severity.WARNING,
        )


@rule("unsuitable-output")
def check_targets(program: Program, ctx: Context) -> Iterator[Violation]:
    reported = set()
    for scoring in program.reachable(Scoring):
        output = scoring.output.content
        if output and output.source not in reported and (found := beyond_reach(scoring, output)):
            reported.add(output.source)
            details = {"activation": output.meaning, "value": f"{found.value:.3g}"}
            yield Violation(scoring.node, details=details, related=[output.source], link=found.source)


def _clash(loss: Objective, output: Tensor) -> str | None:
    is_binary, units = (loss.built_in or "").startswith("binary"), as_int(output.shape.at(-1))
    if output.holding("relu", "tanh"):
        return {False: "unbounded", True: "bounded-logits", None: None}[loss.takes_logits]
    if loss.takes_logits is not False:
        return None
    if output.holding("sigmoid") and not is_binary and units:
        return "sigmoids" if units > 1 else None if loss.built_in == SPARSE_CROSSENTROPY else "one-class"
    return "softmax" if output.holding("softmax") and is_binary and units and units > 1 else None


def _is_refused(compiled: Compile, program: Program) -> bool:
    """Whether the labels are seen not to fit the output, which is `shape-mismatch`."""
    scorings = (each for each in program.all(Scoring) if each.objective in compiled.losses)
    return any(each.outcome is not Outcome.UNHARMED for each in scorings)
