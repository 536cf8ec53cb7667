"""Code that runs on Keras 3, but not quite as it did on Keras 2."""

from collections.abc import Iterator

from tf_lint.api import (
    LAYER,
    NONE,
    Artifact,
    Call,
    Const,
    Context,
    Sequence,
    Use,
    Violation,
    is_keras_variable,
    mentions,
    network_of,
    nodes,
    rule,
)


@rule("changed-behaviour")
def check_call(call: Call, ctx: Context) -> Iterator[Violation]:
    if (message := _difference(call, ctx)) and _is_for_keras2(ctx):
        yield Violation(call.node.function, message)


def _difference(call: Call, ctx: Context) -> str | None:
    if call.name == "keras.utils.to_categorical":
        is_cast = any(each.method == "astype" for each in ctx.program.calls_on(call.result))
        return "float64" if mentions(ctx.program, "GradientTape") and not is_cast else None
    if call.name == "tensorflow.Variable" and call.value("trainable") == Const(False):
        return "unsaved" if call.frame.receiver and call.frame.receiver.is_a(LAYER) else None
    if call.is_method("tensorflow.train.Checkpoint", "restore", "read"):
        return "checkpoint"
    if call.method == "fit" and call.argument("steps_per_epoch") and (data := call.value("x", 0)):
        is_flow = data.origin is not None and (data.origin.method or "").startswith("flow")
        steps = (call.value("steps_per_epoch") or NONE).origin
        is_all = steps is not None and steps.name in ("builtins.len", "math.ceil", "numpy.ceil")
        return "short-epochs" if (is_flow or data.is_a("keras.utils.Sequence")) and not is_all else None
    if (
        call.method in ("evaluate", "train_on_batch", "test_on_batch")
        and call.receiver
        and not call.argument("return_dict")
    ):
        network = network_of(call.receiver, ctx.program, call)
        has_several = isinstance(network.outputs, Sequence) and len(network.outputs.items) > 1
        has_metrics = network.compilation is not None and not network.compilation.lacks("metrics")
        return "result-order" if has_several and has_metrics and not call.is_discarded else None
    return None


@rule("changed-behaviour")
def check_variable_name(node: nodes.Attribute, ctx: Context) -> Iterator[Violation]:
    readings = ctx.program.readings(node.value) if node.name == "name" else ()
    if any(is_keras_variable(each.value) for each in readings) and _is_for_keras2(ctx):
        yield Violation(node, "variable-name")


@rule("changed-behaviour")
def check_file(file: Artifact, ctx: Context) -> Iterator[Violation]:
    if not file.call.is_local or file.use not in (Use.LOAD, Use.LOAD_WEIGHTS) or not _is_for_keras2(ctx):
        return
    source = file.location.origin
    if not file.path.known_end and not (
        source and source.name in ("tensorflow.train.latest_checkpoint", "builtins.max")
    ):
        yield Violation(file.call.node.function, "unknown-file")
    elif file.use is Use.LOAD and not file.origins:
        yield Violation(file.call.node.function, "old-model")


def _is_for_keras2(ctx: Context) -> bool:
    return ctx.settings.is_migration or ctx.program.keras_version == 2
