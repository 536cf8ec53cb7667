"""A function that runs after its loop has ended sees only the last value of the loop's variables."""

from collections.abc import Iterator

from tf_lint.api import (
    DATASET,
    MODEL,
    PYTHON_BRIDGES,
    STEPS_WITH_FUNCTIONS,
    Call,
    Context,
    Frame,
    Function,
    Loop,
    LoopEntered,
    Program,
    Tree,
    Violation,
    holds_symbolic,
    is_concrete,
    lineage,
    nodes,
    operation_name,
    rule,
    walk,
)

_LAMBDA = "keras.layers.Lambda"
_MODEL_USES = ("compile", "evaluate", "export", "fit", "predict", "predict_on_batch")
_DATASET_USES = ("as_numpy_iterator", "get_single_element", "reduce", "save")
_READERS = ("builtins.iter", "builtins.list")


@rule("late-binding")
def check(program: Program, ctx: Context) -> Iterator[Violation]:
    reported = set()
    for call in (*program.calls_of(_LAMBDA, *PYTHON_BRIDGES), *program.method_calls("from_generator")):
        function = call.values[0] if call.arguments and call.is_reachable and call.is_local else None
        if not isinstance(function, Function) or function.tree is not ctx.tree or function.node in reported:
            continue
        for loop in function.place.around(Loop):
            name = _varying_name(function.node, loop.node, ctx.tree) if loop.count not in (0, 1) else None
            if name and _outlives(call, loop, program):
                reported.add(function.node)
                yield Violation(name, details={"name": name.id, "function": operation_name(call)})
                break


def _varying_name(function: nodes.Node, loop: nodes.Node, tree: Tree) -> nodes.Name | None:
    def varies(name: nodes.Name, seen: frozenset[str]) -> bool:
        for bound in tree.scopes.bindings_of(name) if name.id not in seen else ():
            if bound.role != "variable" or function in tree.ancestors(bound.node):
                continue
            if bound.node is loop or loop in tree.ancestors(bound.node):
                if bound.value is None:
                    return not isinstance(bound.node, nodes.WithItem)
                if any(varies(each, seen | {name.id}) for each in _names(bound.value)):
                    return True
        return False

    return next((name for name in _names(function) if varies(name, frozenset())), None)


def _names(root: nodes.Node) -> list[nodes.Name]:
    """A parameter's default is worked out at once, which is the usual mend."""
    return [node for node in walk(root, skip=(nodes.Parameter,)) if isinstance(node, nodes.Name)]


def _outlives(call: Call, loop: Loop, program: Program) -> bool:
    """Whether the function is run after the pass that made it: nothing in the pass uses up its model or dataset."""
    inside = program.within(loop, Call)
    if any(each.is_opaque or _uses_up(each) for each in inside):
        return False
    if call.name == _LAMBDA:
        inputs = [each.values[0] for each in program.calls_on(call.result) if each.arguments]
        # A helper whose caller is unknown is taken to be used as it is elsewhere in the file.
        uses = (each for each in program.calls_of(_LAMBDA) if each.node is call.node)
        frames = (
            frame for use in ([call] if call.run is program.main.run else uses) for frame in use.place.around(Frame)
        )
        is_at_once = any(frame.name == "call" for frame in frames) or any(map(is_concrete, inputs))
        return not is_at_once
    is_deferred = call.method == "from_generator" or any(
        each.via and each.via.method in STEPS_WITH_FUNCTIONS and each.via.place.is_within(loop)
        for each in call.callers()
    )
    read = [each.loop.iterable for each in program.within(loop, LoopEntered)]
    read += [each.values[0] for each in inside if each.name in _READERS and each.arguments]
    return is_deferred and not any(each.is_a(DATASET) for each in lineage(*filter(None, read)))


def _uses_up(call: Call) -> bool:
    is_run = call.is_method(MODEL, "__call__") and not holds_symbolic(call.result) and not call.body
    return (
        is_run
        or call.is_method(MODEL, *_MODEL_USES)
        or call.is_method(DATASET, *_DATASET_USES)
        or call.method == "adapt"
    )
