"""Whether a reader can be given `dataset.prefetch(...)` in place of a dataset, with the same result."""

from tf_lint.api import (
    DATASET,
    STEP_LIMITS,
    STEPS_WITH_FUNCTIONS,
    Call,
    Context,
    DatasetUse,
    Frame,
    Loop,
    LoopEntered,
    Operation,
    Program,
    Truth,
    Value,
    calls_made_by,
    can_run_ahead,
    dataset_of,
    dotted_name,
    is_python_bridge,
    makers,
    may_stop,
    nodes,
    performs,
    uses_state,
    walk,
)

_LOADER_ATTRIBUTES = ("class_names", "file_paths", "__dict__")
_REFLECTION = ("builtins.setattr", "builtins.getattr", "builtins.hasattr", "builtins.vars", "builtins.id")


def can_prefetch(use: DatasetUse, ctx: Context) -> bool:
    """Returns whether the reader gets the same elements, and nothing can tell the new dataset from the old."""
    program, dataset = ctx.program, use.dataset
    if any(_may_run_python(call, program) or uses_state(call, program) for call in dataset.calls):
        return False
    # What is drawn ahead and never read uses up random numbers that a later pass would have had.
    if not (can_run_ahead(dataset) or _is_read_to_its_end(use) or _is_last_pass(use, program)):
        return False
    goes_straight_to_reader = use.consumer.is_local and use.consumer.node in ctx.tree.ancestors(use.node)
    return goes_straight_to_reader or _is_only_a_stream(use, ctx)


def _may_run_python(step: Call, program: Program) -> bool:
    """Returns whether Python code, with whatever state it has, may run for each element."""
    calls = calls_made_by(step, program) if step.method in STEPS_WITH_FUNCTIONS else []
    if calls is None or step.method == "from_generator":
        return True
    return any(is_python_bridge(call) or call.is_opaque or not call.is_reachable for call in calls)


def _is_read_to_its_end(use: DatasetUse) -> bool:
    if any(performs(call, step) is not Truth.NO for call in use.dataset.calls for step in ("repeat", "take")):
        return False
    if isinstance(reader := use.consumer, LoopEntered) and reader.loop.iterable:
        is_cut = any(call.name in ("builtins.zip", "itertools.islice") for call in makers(reader.loop.iterable))
        return not is_cut and not may_stop(reader.loop)
    return isinstance(reader, Call) and use.method is not None and all(map(reader.lacks, STEP_LIMITS))


def _is_last_pass(use: DatasetUse, program: Program) -> bool:
    """Returns whether the reader makes one iterator, and nothing reads the data after it."""
    consumer = use.consumer
    loops = [loop for loop in consumer.place.around(Loop) if loop.node is not consumer.node]
    if loops or use.role == "validation" or (use.method == "fit" and use.dataset.has_step("repeat") is not Truth.YES):
        return False
    later: list[Value | None] = [
        each.loop.iterable for each in program.events(LoopEntered) if each.order > consumer.order
    ]
    for call in (call for call in program.events(Call) if call.order > consumer.order):
        later += [call.receiver, *call.values]
    own = set(use.dataset.calls)
    return all(own.isdisjoint(dataset.calls) for dataset in filter(None, (dataset_of(each, program) for each in later)))


def _is_only_a_stream(use: DatasetUse, ctx: Context) -> bool:
    """Returns whether a dataset that is handed to a function has no attribute or identity that counts."""
    program = ctx.program
    handed = [reading.value for reading in program.readings(use.node)] or [use.dataset.value]
    calls = [call for value in handed for call in program.calls_with(value)]
    if any(map(program.stores_on, handed)) or any(call.is_opaque or call.name in _REFLECTION for call in calls):
        return False
    if any(sum(each.is_a(DATASET) for each in event.operands) > 1 for event in program.events(Operation)):
        return False
    frames = {*use.consumer.place.around(Frame), *(call.body for call in calls if call.body)}
    if any(map(_reads_internals, frames)):
        return False
    # Another file can reach a dataset that this file's top-level code has made, and set an attribute on it.
    origins = (option.origin for value in handed for option in value.options)
    is_shared = any(origin is None or origin.frame.function is None for origin in origins)
    return not (is_shared and ctx.tree.enclosing(use.node, nodes.FunctionDef) and ctx.others.may_import())


def _reads_internals(frame: Frame) -> bool:
    """Returns whether a function reads an attribute that only some kinds of dataset have, such as `_batch_size`."""
    for node in walk(frame.function.node) if frame.function else ():
        if isinstance(node, nodes.Attribute) and dotted_name(node.value) != "self":
            is_private = node.name.startswith("_") and not node.name.endswith("__")
            if is_private or node.name in _LOADER_ATTRIBUTES:
                return True
    return False
