"""Examples should be shuffled, not whole batches."""

from collections.abc import Iterator

from tf_lint.api import (
    Call,
    Context,
    Fix,
    Pipeline,
    Step,
    Truth,
    Violation,
    constant,
    dotted_name,
    kind_of,
    nodes,
    performs,
    rule,
    shuffles_as_it_generates,
    span_of,
    walk,
)

_KEEP_BATCHES = ("cache", "filter", "map", "prefetch", "repeat", "skip", "take", "with_options")
# With one of these to come, the first `batch` cut sequences, or its batches are broken up again.
_REGROUP = ("apply", "batch", "flat_map", "interleave", "rebatch", "unbatch")


@rule("shuffle-after-batch", try_fixes=True)
def check(step: Step, ctx: Context) -> Iterator[Violation]:
    if step.kind != "shuffle" or step.before.may_have_step("shuffle"):
        return
    batches = [_batching(pipeline) for pipeline in step.before.pipelines]
    if not all(batches) or step.is_followed_by(*_REGROUP) or step.is_discarded or step.is_held_out:
        return
    if any(shuffles_as_it_generates(call, ctx.program) for call in step.before.calls):
        return
    if at := step.blame(*batches):
        fix = _swap(batches[0], step.call, ctx) if batches[0] and len(batches) == 1 and step.is_local else None
        yield Violation(at, related=[batch for batch in batches if batch], fix=fix)


def _batching(pipeline: Pipeline) -> Call | None:
    last = next((call for call in reversed(pipeline.calls) if kind_of(call) not in _KEEP_BATCHES), None)
    if last is None or kind_of(last) in ("flat_map", "interleave") or performs(last, "batch") is not Truth.YES:
        return None
    return last if constant(last.value("batch_size")) != 1 else None


def _swap(batch: Call, shuffle: Call, ctx: Context) -> Fix | None:
    """Returns the fix that exchanges two calls which are neighbours in a chain, or in two like assignments."""
    if not batch.is_local or kind_of(batch) != "batch" or shuffle.receiver is not batch.result:
        return None
    function = shuffle.node.function
    is_chained = isinstance(function, nodes.Attribute) and function.value is batch.node
    if not is_chained and not _are_consecutive(batch, shuffle, ctx):
        return None
    first, second = span_of(batch), span_of(shuffle)
    text = ctx.tree.text
    if "\n" in text(first) + text(second):
        return None
    return (ctx.fix.replace(first, text(second)) + ctx.fix.replace(second, text(first))).unsafe()


def _are_consecutive(batch: Call, shuffle: Call, ctx: Context) -> bool:
    """Whether they stand as `data = ....batch(8)`, and in the next statement `data = data.shuffle(100)`."""
    first, second, function = ctx.tree.parent(batch.node), ctx.tree.parent(shuffle.node), shuffle.node.function
    if not (isinstance(first, nodes.Assign) and isinstance(second, nodes.Assign) and first.end <= second.start):
        return False
    names = [*first.targets, *second.targets, function.value if isinstance(function, nodes.Attribute) else function]
    may_read_it = any(isinstance(each, nodes.Call) for argument in shuffle.node.arguments for each in walk(argument))
    is_next = not any(first.end <= each.start < second.start for each in walk(ctx.tree.parent(first) or first))
    is_one_name = all(map(dotted_name, names)) and len(set(map(dotted_name, names))) == 1
    return is_next and is_one_name and not may_read_it and batch.place is shuffle.place
