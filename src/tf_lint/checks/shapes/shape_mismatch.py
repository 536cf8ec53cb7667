"""A layer must be able to take its input, and a model its data, labels and weights."""

from collections.abc import Iterator

from tf_lint.api import (
    Context,
    FailedAssertion,
    FeedMismatch,
    LabelMismatch,
    LiteShape,
    Mismatch,
    Program,
    SignatureShape,
    Violation,
    WeightMismatch,
    rule,
)


@rule("shape-mismatch")
def check(program: Program, ctx: Context) -> Iterator[Violation]:
    # Arrays of unequal length often fail the loss as well.
    refused = {each.event for each in program.all(FeedMismatch)}
    labels = (each for each in program.all(LabelMismatch) if each.event not in refused)
    kinds = (Mismatch, FailedAssertion, FeedMismatch, WeightMismatch, LiteShape, SignatureShape)
    others = (each for kind in kinds for each in program.all(kind))
    return (each.violation() for each in (*others, *labels))
