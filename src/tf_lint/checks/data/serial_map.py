"""A Dataset's `map` should use more than one thread."""

from collections.abc import Iterator

from tf_lint.api import (
    ORDER_OPTIONS,
    Context,
    Reason,
    Severity,
    Step,
    Store,
    Undecided,
    Violation,
    can_be_parallel,
    is_pure,
    lineage,
    may_be_step,
    only_picks_fields,
    rule,
    undecided,
)


@rule("serial-map", unreachable=True)
def check(step: Step, ctx: Context) -> Iterator[Violation | Undecided]:
    call = step.call
    if step.kind != "map" or not step.is_local or not call.lacks("num_parallel_calls", 1):
        return
    is_chosen = call.argument("num_parallel_calls", 1) or call.argument("synchronous")
    # The outer step decides how many inner datasets run at once.
    is_nested = any(caller.via and may_be_step(caller.via) for caller in call.callers())
    if is_chosen:
        yield undecided(step.span, "num_parallel_calls", Reason.UNJUDGED)
    if is_chosen or is_nested or _is_parallelized_by_option(step) or only_picks_fields(call, ctx.program):
        return
    autotune = ctx.fix.symbol("tensorflow.data.AUTOTUNE", at=call.node)
    patch = ctx.fix.add_argument(call.node, "num_parallel_calls", autotune)
    may_be_reordered = any(map(ctx.others.may_touch, ORDER_OPTIONS))
    fix = patch.safe_if(can_be_parallel(step) and not may_be_reordered)
    # The releases of TensorFlow that come with Keras 3 make a pure `map` parallel by themselves.
    is_done = ctx.settings.pins.keras_version == 3 and is_pure(call, ctx.program)
    yield Violation(step.span, fix=fix, severity=Severity.CONVENTION if is_done else None)


def _is_parallelized_by_option(step: Step) -> bool:
    """Whether its pipeline is given options that set `map_parallelization`. They hold wherever they are given."""
    given = [call.value("options", 0) for call in (*step.before.calls, *step.later) if call.method == "with_options"]
    stores = (store for store in step.program.events(Store) if store.name == "map_parallelization")
    return any(owner in given for store in stores if store.base for owner in lineage(store.base))
