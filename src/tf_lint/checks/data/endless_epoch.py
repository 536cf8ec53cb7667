"""Endless data needs a step count."""

from collections.abc import Iterator

from tf_lint.api import (
    Call,
    Context,
    DatasetUse,
    Instance,
    ModelCall,
    Value,
    Violation,
    data_arguments,
    is_endless_generator,
    last_name,
    leaves,
    misspelt,
    nodes,
    rule,
    walk,
)

_STEP_COUNTS = {
    "training": "steps_per_epoch",
    "validation": "validation_steps",
    "evaluation": "steps",
    "prediction": "steps",
}
_BATCH_HOOKS = ("on_batch_begin", "on_batch_end", "on_train_batch_begin", "on_train_batch_end")


@rule("endless-epoch")
def check_dataset(use: DatasetUse, ctx: Context) -> Iterator[Violation]:
    call, parameter = use.consumer, _STEP_COUNTS[use.role]
    causes = use.dataset.endless_causes if use.method else []
    if causes and isinstance(call, Call) and _reads_to_the_end(call, parameter):
        yield Violation(use.node, details={"consumer": use.method, "parameter": parameter}, related=causes)


@rule("endless-epoch")
def check_generator(model_call: ModelCall, ctx: Context) -> Iterator[Violation]:
    call = model_call.call
    for data, role in data_arguments(call):
        parameter, maker = _STEP_COUNTS[role], data.value.origin
        if maker and is_endless_generator(data.value) and _reads_to_the_end(call, parameter):
            details = {"consumer": call.method, "parameter": parameter}
            yield Violation(data.node.value if data.node else call.node, details=details, related=(maker,))


def _reads_to_the_end(call: Call, parameter: str) -> bool:
    is_uncounted = call.lacks(parameter) and (call.signature is not None or len(call.positional) < 4)
    is_misspelt = misspelt(parameter, call.binding.unknown) is not None
    callbacks = call.value("callbacks")
    return is_uncounted and not is_misspelt and not (callbacks and any(map(_may_stop, leaves(callbacks))))


def _may_stop(callback: Value) -> bool:
    """Whether it runs the project's code at every batch, and that may end the training."""
    if isinstance(callback, Instance):
        hooks = [hook.node for hook in map(callback.cls.method, _BATCH_HOOKS) if hook]
        helpers = (callback.cls.method(last_name(each)) for each in walk(*hooks) if isinstance(each, nodes.Attribute))
        code = walk(*hooks, *(each.node for each in helpers if each))
        return any(isinstance(node, nodes.Raise) or last_name(node) in ("stop_training", "exit") for node in code)
    return callback.origin is not None and any(each.keyword in _BATCH_HOOKS for each in callback.origin.arguments)
