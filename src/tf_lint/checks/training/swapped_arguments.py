"""A loss or a metric takes the labels first, and the prediction second."""

from collections.abc import Iterator

from tf_lint.api import (
    CROSSENTROPIES,
    LAYER,
    LOGIT_LOSSES,
    LOSS,
    METRIC,
    VARIABLE_MAKERS,
    Call,
    Compile,
    Computed,
    Context,
    Instance,
    Objective,
    Operation,
    Parameter,
    Prediction,
    Program,
    Unknown,
    Value,
    Violation,
    is_scorer,
    is_uniform,
    lineage,
    operation_name,
    rule,
    tape_around,
    trail,
)

_ONE_SIDED = (
    *CROSSENTROPIES, "auc", "binary_accuracy", "categorical_hinge", "kl_divergence", "mean_absolute_percentage_error",
    "poisson", "precision", "r2_score", "recall", "sparse_categorical_accuracy", "top_k_categorical_accuracy",
    "classification_report", "precision_score", "recall_score",
)  # fmt: skip
_DECISIONS = ("argmax", "cast", "round", "sigmoid", "softmax")


@rule("swapped-arguments")
def check_call(call: Call, ctx: Context) -> Iterator[Violation]:
    if (sides := _sides(call)) is None:
        return
    name, truth, answer = sides
    compared = trail(truth, *_DECISIONS)[-1]
    if isinstance(compared, Computed) and compared.operation.operator in (">", ">="):
        truth = compared.operation.operands[0]
    prediction = Prediction.behind(truth, ctx.program, *_DECISIONS)
    # The divergence from an even prior is a penalty, and is meant this way round.
    if name == "kl_divergence" and is_uniform(answer):
        return
    if prediction and _is_only_data(answer, call, ctx.program):
        yield Violation(call.node, details={"function": name}, related=[prediction.call])


@rule("swapped-arguments")
def check_own_loss(compiled: Compile, ctx: Context) -> Iterator[Violation]:
    for loss in () if compiled.has_own_step else compiled.losses:
        frame = ctx.program.standalone_frame(loss.function)
        if frame is None or len(frame.inputs) < 2:
            continue
        labels, output = frame.inputs[:2]
        calls = ctx.program.within(frame, Call)
        sides = [(each, call) for call in calls if (each := _sides(call))]
        as_answers = [(each[2], call) for each, call in sides]
        as_answers += [(call.values[0], call) for call in calls if operation_name(call) == "log" and call.arguments]
        if not as_answers or any(output in lineage(value) for value, _ in as_answers):
            continue
        # A logarithm of the labels may also be how they are scaled, unless it is multiplied by the output.
        wrong = (call for value, call in as_answers if labels in lineage(value) and _weighs(output, call, ctx.program))
        if (first := next(wrong, None)) and first.site:
            yield Violation(first.site.node, "own", related=[compiled.call])


def _sides(call: Call) -> tuple[str, Value, Value] | None:
    """Returns the name of an objective in which the order matters, and what it gets as labels and as prediction."""
    if call.name in LOGIT_LOSSES:
        name, truth, answer = operation_name(call), call.value("labels", 0), call.value("logits", 1)
        return (name, truth, answer) if truth and answer else None
    if call.method in ("__call__", "update_state") and call.receiver and call.receiver.is_a(LOSS, METRIC):
        name = Objective(call.receiver).built_in or ""
    else:
        name = operation_name(call) if is_scorer(call) else (call.name and Objective(call.callee).built_in) or ""
    if name not in _ONE_SIDED or call.result.type:
        return None
    truth, answer = (call.value("y_true", 0) or call.value("target")), (call.value("y_pred", 1) or call.value("output"))
    return (name, truth, answer) if truth and answer else None


def _is_only_data(value: Value, at: Call, program: Program) -> bool:
    """Whether no model had a part in it. What was made before a tape began has no gradient, whatever it is."""
    tape = tape_around(at)
    for each in lineage(value):
        call = each.origin
        is_run = (
            call
            and (call.is_opaque or call.method in (None, "__call__", "get_tensor", "predict", "run"))
            and not call.name
        )
        if is_run or each.is_a(LAYER, *VARIABLE_MAKERS) or program.stores_on(each):
            return False
        if isinstance(each, Parameter | Unknown | Instance) and tape is None:
            return False
    return tape is None or not any(call.method == "watch" for call in program.calls_on(tape.manager))


def _weighs(output: Value, call: Call, program: Program) -> bool:
    if sides := _sides(call):
        return output in lineage(sides[1])
    products = (each.operands for each in program.within(call.frame, Operation) if each.operator == "*")
    return any(call.result in pair and output in lineage(*pair) for pair in products)
