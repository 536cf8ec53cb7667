"""Labels should stay what they were, and stay with their samples."""

from collections.abc import Iterator

from tf_lint.api import (
    NONE,
    Call,
    Context,
    Fit,
    Program,
    Violation,
    dataset_of,
    has_own_step,
    inputs_of,
    is_from,
    is_uniform,
    lineage,
    operation_name,
    pipelines_of,
    remembered,
    rule,
    trail,
)
from tf_lint.checks.data.corrupted_labels.blending import check_encoded, check_trained
from tf_lint.checks.data.corrupted_labels.moving import check_fit, check_map

rule("corrupted-labels")(check_encoded)
rule("corrupted-labels")(check_trained)
rule("corrupted-labels")(check_fit)
rule("corrupted-labels")(check_map)


@rule("corrupted-labels")
def check_arrays(fit: Fit, ctx: Context) -> Iterator[Violation]:
    program, shuffles = ctx.program, []
    for data in filter(None, map(fit.given, ("x", "y") if _shuffles_in_place(program) else ())):
        calls = (call for each in trail(data, "to_categorical") for call in program.calls_with(each))
        shuffles += [call for call in calls if _is_in_place(call) and call.precedes(fit.call)][-1:]
    if len(shuffles) < 2 or shuffles[0] is shuffles[1] or shuffles[0].receiver is not shuffles[1].receiver:
        return
    first, second = sorted(shuffles, key=lambda call: call.order)
    between = (call for call in program.events(Call) if first.precedes(call) and call.precedes(second))
    is_replayed = any("seed" in (name := operation_name(call)) or "state" in name for call in between)
    if second.site and not is_replayed and first.values[0] not in lineage(second.values[0]):
        yield Violation(second.site.node, "shuffled", related=[first])


@rule("corrupted-labels")
def check_zip(fit: Fit, ctx: Context) -> Iterator[Violation]:
    dataset = None if has_own_step(fit.model) else dataset_of(fit.given("x"), ctx.program)
    for pipeline in dataset.pipelines if dataset else ():
        zipped = pipeline.source
        sides = [each for side in inputs_of(zipped) for each in pipelines_of(side)] if zipped else []
        if not (zipped and zipped.site and zipped.method == "zip" and len(sides) == 2):
            continue
        shuffles, sources = [each.live_shuffles for each in sides], [each.source for each in sides]
        seeds = [[call.given("seed") for call in calls] for calls in shuffles]
        is_alike = seeds[0] == seeds[1] and NONE not in seeds[0]
        if is_alike or not (sources[0] and sources[1]) or sources[0].values[:1] == sources[1].values[:1]:
            continue
        if any(is_uniform(value) for source in sources if source for value in source.values[:1]):
            continue
        # A `map` may mix two random batches on purpose, but not when they are the names of files.
        if not any(step.method == "map" for step in pipeline.steps) or sources[0].method == "list_files":
            yield Violation(zipped.site.node, "shuffled", related=[*shuffles[0], *shuffles[1]][:1])


@remembered
def _shuffles_in_place(program: Program) -> bool:
    return any(map(_is_in_place, (*program.events(Call), *program.import_events(Call))))


def _is_in_place(call: Call) -> bool:
    return operation_name(call) == "shuffle" and is_from(call.result, "numpy", "random")
