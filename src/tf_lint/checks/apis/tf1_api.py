"""TensorFlow 1's graph mode has successors."""

from collections.abc import Iterator

from tf_lint.api import (
    DATASET,
    Context,
    Harm,
    Member,
    OutdatedName,
    Program,
    Severity,
    Violation,
    is_version_guarded,
    mentions,
    nodes,
    port_name,
    root_symbol,
    rule,
    shortened,
    tf1,
)

_CHECKPOINT_READERS = ("tensorflow.train.load_variable", "tensorflow.train.load_checkpoint")


@rule("tf1-api")
def check_name(use: OutdatedName, ctx: Context) -> Iterator[Violation]:
    change = use.change
    fix = port_name(use, ctx.fix) if change.is_tf1 else None
    if not change.is_tf1 or not (fix or use.is_first):
        return
    if change.subject.rpartition(".")[2] in tf1.COLLECTIONS:
        message = "gone-collection" if change.raises else "collection"
    elif change.successor is None:
        message = "needless" if change.is_needless else "dropped"
    else:
        message = "gone" if change.raises else "default"
    details = {"name": shortened(change.subject), "replacement": shortened(change.successor or "")}
    severity, harm = _cost(change.raises, ctx)
    if not change.raises and _only_converts_checkpoints(ctx.program):
        severity = Severity.CONVENTION
    yield Violation(use.node, message, details=details, fix=fix, severity=severity, harm=harm)


@rule("tf1-api")
def check_dataset(node: nodes.Attribute, ctx: Context) -> Iterator[Violation]:
    readings = ctx.program.readings(node) if node.name in tf1.DATASET_ATTRIBUTES else []
    roots = [isinstance(value, Member) and value.base.is_a(DATASET) and root_symbol(value) for value, _ in readings]
    # The datasets of `compat.v1` still have these.
    is_missing = roots and all(root and root.path.startswith("tensorflow.data.") for root in roots)
    if is_missing and not is_version_guarded(*ctx.program.visits(node)):
        details = {"name": f"Dataset.{node.name}", "replacement": tf1.DATASET_ATTRIBUTES[node.name]}
        severity, harm = _cost(True, ctx)
        yield Violation(node, "gone", details=details, severity=severity, harm=harm)


def _cost(is_gone: bool, ctx: Context) -> tuple[Severity | None, Harm]:
    """Returns the severity and the harm. A Keras 2 project's pins may be old enough to have a name that is gone."""
    return (Severity.ERROR, Harm.RAISES) if is_gone and ctx.program.keras_version == 3 else (None, Harm.FRAGILE)


def _only_converts_checkpoints(program: Program) -> bool:
    """Returns whether the file takes variables out of a checkpoint, and feeds no graph."""
    is_reader = any(call.is_local for call in program.calls_of(*_CHECKPOINT_READERS))
    return is_reader and not mentions(program, "placeholder", "feed_dict", "minimize", "apply_gradients")
