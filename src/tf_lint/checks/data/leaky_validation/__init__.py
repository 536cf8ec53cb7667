"""A model should be judged on data that is like its training data, and that training has not seen."""

from collections.abc import Iterator

from tf_lint.api import (
    LOAD_MODEL,
    NONE,
    Call,
    Const,
    Context,
    Element,
    Fit,
    Loop,
    Serving,
    Severity,
    Value,
    Violation,
    escapes,
    lineage,
    makers,
    nodes,
    operands_and_index,
    rule,
    sorted_by_class,
    walk,
)
from tf_lint.checks.data.leaky_validation.overlaps import is_held_out_of, overlap
from tf_lint.checks.data.leaky_validation.scalers import check_oversampling, check_scalers

_FOLDS = tuple(
    f"sklearn.model_selection.{name}"
    for name in (
        "GroupKFold", "KFold", "LeaveOneGroupOut", "LeaveOneOut", "RepeatedKFold", "RepeatedStratifiedKFold",
        "ShuffleSplit", "StratifiedGroupKFold", "StratifiedKFold", "StratifiedShuffleSplit",
    )
)  # fmt: skip
_RESETS = ("assign", "load_weights", "restore", "set_weights")

rule("leaky-validation")(check_scalers)
rule("leaky-validation")(check_oversampling)


@rule("leaky-validation")
def check_split(fit: Fit, ctx: Context) -> Iterator[Violation]:
    share, labels = fit.given("validation_split"), fit.given("y")
    is_split = share and share not in (NONE, Const(0)) and fit.given("validation_data") == NONE
    if is_split and labels and (cause := sorted_by_class(labels, ctx.program)):
        node = fit.call.written("validation_split") if fit.site is fit.call else fit.site.node
        yield Violation(node, "sorted", related=[cause])


@rule("leaky-validation")
def check_overlap(fit: Fit, ctx: Context) -> Iterator[Violation]:
    trained, held = fit.given("x"), fit.given("validation_data")
    if trained and held and held != NONE and (message := overlap(trained, held, fit.call, ctx.program)):
        node = fit.call.written("validation_data") if fit.site is fit.call else fit.site.node
        yield Violation(node, message, severity=Severity.WARNING)


@rule("leaky-validation")
def check_test_set(serving: Serving, ctx: Context) -> Iterator[Violation]:
    lessons = serving.lessons if serving.call.method == "evaluate" else ()
    if leaky := [each.call for each in lessons if is_held_out_of(serving.data, each.data)]:
        yield Violation(serving.node, "tested", related=leaky[:1], severity=Severity.WARNING)


@rule("leaky-validation")
def check_folds(fit: Fit, ctx: Context) -> Iterator[Violation]:
    made, program = fit.model.origin, ctx.program
    for loop in fit.call.place.around(Loop):
        splits = (call for call in makers(loop.iterable or NONE) if call.method == "split" and call.receiver)
        splitters = (each for call in splits if call.receiver and (each := call.receiver.origin))
        folds = next((each for each in splitters if each.name in _FOLDS), None)
        if not (folds and made) or made.place.is_within(loop) or folds.value("n_splits", 0) == Const(1):
            continue
        is_per_fold = any(isinstance(each, Element) and each.loop is loop for each in _with_indices(fit.given("x")))
        is_reset = any(call.method in _RESETS or call.name == LOAD_MODEL for call in program.within(loop, Call))
        may_skip = any(isinstance(each, nodes.Keyword) and each.word != "pass" for each in walk(loop.node))
        if is_per_fold and not (is_reset or may_skip or escapes(fit.model, program)):
            yield Violation(fit.site.node, "folds", related=[made])
            return


def _with_indices(data: Value | None) -> Iterator[Value]:
    return lineage(data or NONE, sources=operands_and_index)
