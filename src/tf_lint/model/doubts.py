"""Says why a value is unknown, for a rule that has to give up on it."""

from collections.abc import Iterator

from tf_lint.core.spans import Spanned
from tf_lint.core.undecided import Reason, Undecided
from tf_lint.library.results import DATASET
from tf_lint.model.dataset.datasets import Dataset
from tf_lint.model.dataset.generators import is_python_feed
from tf_lint.model.network.constructions import forward_pass
from tf_lint.model.network.model_calls import ModelCall
from tf_lint.model.origins import is_from_unknown_library
from tf_lint.model.tensors.kinds import is_array
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import lineage
from tf_lint.trace.truth import Truth
from tf_lint.trace.values import Carried, Const, OneOf, Parameter, Unknown, Value


def undecided(at: Spanned, subject: str, cause: Value | Reason | None) -> Undecided:
    """Returns an `Undecided` about `subject`. The cause is a reason, or the value that could not be seen into."""
    return Undecided(at, cause if isinstance(cause, Reason) else reason_for(cause), {"subject": subject})


def reason_for(value: Value | None) -> Reason:
    """Returns the nearest unknown in the value's history. None stands for an argument that `*` or `**` may hide."""
    if value is None:
        return Reason.HIDDEN_ARGUMENTS
    for each in lineage(value):
        if isinstance(each, OneOf | Carried):
            return Reason.BRANCHES
        if isinstance(each, Parameter):
            return Reason.UNKNOWN_CALLER
        if is_from_unknown_library(each):
            return Reason.UNKNOWN_LIBRARY
        if reason := each.reason if isinstance(each, Unknown) else each.origin and each.origin.why_opaque:
            return reason
    is_known_object = value.type is not None and not value.type.name.startswith("builtins.")
    return Reason.UNJUDGED if isinstance(value, Const) or is_known_object else Reason.RUN_TIME


def step_reason(dataset: Dataset, step: str) -> Reason:
    """Returns why a dataset is neither sure to have a step nor sure to lack it."""
    is_known = all(pipeline.has_step(step) is not Truth.UNKNOWN for pipeline in dataset.pipelines)
    return Reason.BRANCHES if is_known else reason_for(dataset.value)


def unknown_input(fit: ModelCall, step: str) -> Iterator[Undecided]:
    """Yields an `Undecided` about a step if `fit` is given something that may or may not be a dataset."""
    if fit.method != "fit" or fit.call.argument("y", 1):
        return
    data = fit.call.value("x", 0)
    if data is None or not (data.is_a(DATASET) or is_array(data) or is_python_feed(data)):
        yield undecided(fit.call.node, step, data)


def unknown_op(call: Call) -> Iterator[Undecided]:
    """Yields an `Undecided` if a layer's forward pass calls into a library that tf-lint knows nothing about."""
    if call.is_opaque and call.name and is_from_unknown_library(call.callee) and forward_pass(call.place):
        yield undecided(call.node, call.name, Reason.UNKNOWN_LIBRARY)
