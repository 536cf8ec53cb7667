"""A model's answer should be read as what it is."""

from collections.abc import Iterator

from tf_lint.api import (
    NONE,
    Call,
    Compile,
    Const,
    Context,
    Objective,
    Operation,
    Prediction,
    Program,
    Severity,
    Violation,
    as_int,
    first_input,
    is_scored,
    operation_name,
    rule,
    tensor_of,
)
from tf_lint.checks.training.misread_output.orders import check_order
from tf_lint.checks.training.misread_output.ranking import PICKS, is_only_ranked
from tf_lint.checks.training.misread_output.units import check_units

_SQUASHES = ("expit", "sigmoid", "softmax")
_ROUNDINGS = ("around", "rint", "round")
_CASTS = ("astype", "cast", "int")

rule("misread-output")(check_order)
rule("misread-output")(check_units)


@rule("misread-output")
def check_call(call: Call, ctx: Context) -> Iterator[Violation]:
    name = operation_name(call)
    is_reading = name in (*PICKS, *_SQUASHES, *_ROUNDINGS, *_CASTS)
    prediction = Prediction.behind(first_input(call), ctx.program) if is_reading else None
    if prediction is None or (scores := prediction.output.scores) is None:
        return
    if name in PICKS:
        is_unravelled = any(operation_name(each) == "unravel_index" for each in ctx.program.calls_with(call.result))
        message = None if is_unravelled else _wrong_pick(call, prediction)
    elif name in _SQUASHES:
        is_stand_in = ctx.is_test_code and not is_scored(prediction.call.receiver, ctx.program)
        message = "twice" if scores.is_probability and not (is_stand_in or is_only_ranked(call, ctx.program)) else None
    elif name in _ROUNDINGS:
        message = "logits" if len(call.arguments) == bool(call.name) and _is_binary_logit(prediction) else None
    else:
        dtype = tensor_of(call.result, ctx.program).dtype
        message = "cut" if scores.is_probability and (name == "int" or (dtype and "int" in dtype.name)) else None
    if message and not prediction.is_inspected_before(call):
        details = {"function": name, "activation": scores.meaning}
        yield Violation(call.node, message, details=details, related=[scores.source])


@rule("misread-output")
def check_threshold(operation: Operation, ctx: Context) -> Iterator[Violation]:
    if operation.operator in ("<", "<=", ">", ">=") and Const(0.5) in operation.operands:
        for prediction in filter(None, (Prediction.behind(each, ctx.program) for each in operation.operands)):
            if prediction.output.scores and _is_binary_logit(prediction):
                yield Violation(operation.node, "logits", related=[prediction.output.scores.source])


@rule("misread-output")
def check_counts(program: Program, ctx: Context) -> Iterator[Violation]:
    for call in program.calls_of("tensorflow.math.confusion_matrix"):
        prediction = Prediction.behind(call.value("predictions", 1), program) if call.is_reachable else None
        if prediction and (source := prediction.output.source_of("sigmoid")) and call.site:
            yield Violation(call.site.node, "cut", details={"function": "confusion_matrix"}, related=[source])


@rule("misread-output")
def check_metric(compiled: Compile, ctx: Context) -> Iterator[Violation]:
    loss, site = compiled.only_loss, compiled.site_for("metrics")
    if not (site and loss and _takes_binary_logits(loss) and len(compiled.heads) == 1):
        return
    output = compiled.heads[0].tensor
    for metric in compiled.metrics or ():
        made = metric.value.origin
        is_chosen = metric.built_in == "accuracy" and made is None and output.shape.at(-1) == 1
        is_named = metric.built_in == "binary_accuracy" and (made is None or made.lacks("threshold"))
        if (is_chosen or is_named) and (source := output.source_of("linear")):
            yield Violation(site, "metric", related=[source], severity=Severity.WARNING)


def _wrong_pick(call: Call, prediction: Prediction) -> str | None:
    given = call.given("axis", 1 if call.name else 0)
    if not isinstance(given, Const) or call.argument("dimension"):
        return None
    shape, library = prediction.output.shape, (call.name or "").partition(".")[0]
    default = -1 if (call.name or "").startswith("keras.backend.") else 0 if library == "tensorflow" else None
    axis = default if given == NONE else given.value
    if shape.at(-1) == 1:
        is_last = prediction.is_whole and (axis == -1 or (axis == 1 and prediction.is_table))
        return "one-unit" if is_last or (prediction.is_table and prediction.is_row) else None
    if not (prediction.is_whole and prediction.is_table and isinstance(shape.at(-1), int)):
        return None
    if axis is None:
        return "flat" if (as_int(shape.at(0)) or 1) > 1 else None
    return "axis" if axis == 0 else None


def _is_binary_logit(prediction: Prediction) -> bool:
    losses = prediction.losses if prediction.output.holding("linear") else []
    return bool(losses) and all(map(_takes_binary_logits, losses))


def _takes_binary_logits(loss: Objective) -> bool:
    return loss.takes_logits is True and (loss.built_in or "").startswith("binary")
