"""Class ids that a resize blends with their neighbours."""

from collections.abc import Iterator

from tf_lint.api import (
    MOVING_OPS,
    NONE,
    RESIZERS,
    SPARSE_CROSSENTROPY,
    SPLIT,
    Call,
    Computed,
    Const,
    Context,
    Fit,
    Instance,
    Parameter,
    Program,
    Sequence,
    Symbol,
    Value,
    Violation,
    constant,
    dataset_of,
    first_input,
    lineage,
    operation_name,
    regrouped,
)

_ENCODERS = ("keras.utils.to_categorical", "tensorflow.one_hot", "keras.ops.one_hot")
# None of these brings back the ids that were there.
_THROUGH = ("cast", "flip_left_right", "flip_up_down", "round", "stack", "uint8")


def check_encoded(program: Program, ctx: Context) -> Iterator[Violation]:
    for call in program.calls_of(*_ENCODERS):
        if call.arguments and call.is_reachable and Const(2) not in call.values:
            yield from _blended(call.values[0], call, program)


def check_trained(fit: Fit, ctx: Context) -> Iterator[Violation]:
    compiled = fit.compiled
    if not (compiled and compiled.only_loss and compiled.only_loss.built_in == SPARSE_CROSSENTROPY):
        return
    # Between two classes, there is no third to invent.
    if not any(head.tensor.shape.at(-1) == 2 for head in compiled.heads):
        for labels in _labels(fit):
            yield from _blended(labels, compiled.call, ctx.program)


def _labels(fit: Fit) -> Iterator[Value]:
    """Yields the labels as they are given, or as each function that may make them returns them."""
    data, labels = fit.given("x"), fit.given("y")
    if labels and labels != NONE:
        yield labels
    elif isinstance(data, Instance) and data.rehearsal:
        yield from _second(data.rehearsal.returned)
    elif dataset := dataset_of(data, fit.program):
        for pipeline in dataset.pipelines:
            for step in reversed([each for each in pipeline.steps if each.method == "map"]):
                made = _second(step.callbacks[0].result) if len(step.callbacks) == 1 else []
                yield from made
                if not any(isinstance(each, Parameter) for value in made for each in _forms(value, fit.program)):
                    break


def _second(batch: Value | None) -> list[Value]:
    return list(batch.items[1:2]) if isinstance(batch, Sequence) and batch.is_exact else []


def _forms(labels: Value, program: Program) -> Iterator[Value]:
    def earlier(value: Value) -> list[Value]:
        if isinstance(value, Computed) and value.operation.operator in ("+", "-"):
            return list(value.operation.operands[:1]) if isinstance(value.operation.operands[-1], Const) else []
        call = value.origin
        if call and call.arguments and (operation_name(call) in _THROUGH or call.name in MOVING_OPS):
            return list(filter(None, [first_input(call)]))
        if call and call.name == SPLIT:
            return []
        return [*regrouped(value), *(store.value for store in program.stores_on(value))]

    return lineage(labels, sources=earlier)


def _blended(labels: Value, use: Call, program: Program) -> Iterator[Violation]:
    for call in filter(None, (each.origin for each in _forms(labels, program))):
        resizer = call.receiver.origin if call.receiver and call.method == "__call__" else call
        if not (resizer and resizer.name in RESIZERS and call.site):
            continue
        method = resizer.given(*RESIZERS[resizer.name])
        name = method.path if isinstance(method, Symbol) else "linear" if method == NONE else constant(method)
        is_binary = any(map(_leaves_two_classes, _forms(first_input(call) or NONE, program)))
        if isinstance(name, str) and "nearest" not in name.lower() and not is_binary:
            yield Violation(call.site.node, "blended", related=[use])


def _leaves_two_classes(value: Value) -> bool:
    """Between the two that a comparison or `// 255` gives, there is no third to invent."""
    made = value.operation if isinstance(value, Computed) else None
    return made is not None and (made.is_comparison or (made.operator in ("/", "//") and Const(255) in made.operands))
