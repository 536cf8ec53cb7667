"""What `strategy.run` gives each replica, and how their losses add up."""

from collections.abc import Iterator

from tf_lint.api import (
    LOSS,
    NONE,
    STRATEGY,
    Call,
    Computed,
    Context,
    Element,
    Gradient,
    Item,
    Member,
    Program,
    Severity,
    Value,
    Violation,
    dataset_of,
    distributes,
    first_input,
    leaves,
    lineage,
    makers,
    operands,
    operation_name,
)

_AVERAGE = "tensorflow.nn.compute_average_loss"
_MEANS = ("mean", "reduce_mean")


def check_data(program: Program, ctx: Context) -> Iterator[Violation]:
    for run in _runs(program):
        drawn = (_drawn_from(each) for each in leaves(run.value("args", 1) or NONE))
        dataset = next(filter(None, (dataset_of(each, program) for each in drawn)), None)
        # Workers with one device each may share out the data by hand.
        if dataset and run.site and not any(call.method == "shard" for call in dataset.calls):
            yield Violation(run.site.node, "undistributed", related=dataset.calls[-1:])


def check_average(gradient: Gradient, ctx: Context) -> Iterator[Violation]:
    runs = {call.via for call in gradient.call.callers()}
    run = next((each for each in _runs(ctx.program) if each in runs), None)
    if run is None or gradient.update is None:
        return
    loss, optimizer = gradient.loss, gradient.update.receiver
    site = loss.operation.site if isinstance(loss, Computed) and _is_shared_out(loss) else None
    if site and any(call.name == _AVERAGE for call in makers(loss)):
        yield Violation(site.node, "divided-twice", related=[run])
    # An adaptive optimizer takes the same step whatever the size of the gradients.
    mean = loss.origin if optimizer and optimizer.is_a("keras.optimizers.SGD") else None
    if mean and mean.site and operation_name(mean) in _MEANS and not _may_be_shared_out(gradient):
        yield Violation(mean.site.node, "mean", related=[run], severity=Severity.WARNING)


def _runs(program: Program) -> list[Call]:
    """Returns the calls of `run` on a strategy that is made for several replicas."""
    runs = (call for call in program.method_calls("run") if call.is_reachable and call.is_method(STRATEGY))
    return list(filter(distributes, runs))


def _drawn_from(batch: Value) -> Value | None:
    while isinstance(batch, Item):
        batch = batch.base
    if isinstance(batch, Element):
        return batch.iterable
    iterator = first_input(batch.origin) if batch.origin and operation_name(batch.origin) == "next" else None
    made = iterator.origin if iterator else None
    return first_input(made) if made and made.name == "builtins.iter" else None


def _is_shared_out(value: Value) -> bool:
    is_quotient = isinstance(value, Computed) and value.operation.operator == "/"
    divisor = list(operands(value))[-1] if is_quotient else None
    return isinstance(divisor, Member) and divisor.name == "num_replicas_in_sync"


def _may_be_shared_out(gradient: Gradient) -> bool:
    """A `Loss` that reduces divides by the replicas itself in newer releases, and a step may scale its gradients."""
    sources = lineage(*gradient.update.values) if gradient.update else ()
    return any(
        (isinstance(each, Member) and each.name == "num_replicas_in_sync")
        or (each.origin and (each.origin.name == _AVERAGE or each.origin.method == "all_reduce"))
        or (each.origin and each.is_a(LOSS) and each.origin.lacks("reduction"))
        for each in sources
    )
