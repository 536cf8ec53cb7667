"""The learning rate that a training runs at."""

from tf_lint.library.results import OPTIMIZER
from tf_lint.model.training.trainings import Fit
from tf_lint.trace.events import Store
from tf_lint.trace.references import mentions
from tf_lint.trace.truth import Truth
from tf_lint.trace.values import Instance, constant

_NAMED_RATES: dict[object, float] = {"adam": 0.001, "rmsprop": 0.001, "sgd": 0.01}


def steady_rate(fit: Fit) -> float | None:
    """Returns the rate that a `fit` starts with, if it is known and the program has no way to raise it."""
    is_scheduled = fit.callbacks.has("keras.callbacks.LearningRateScheduler") is not Truth.NO
    if not fit.optimizer or is_scheduled or fit.program.has_method_call("assign", "load_weights"):
        return None
    if mentions(fit.program, "set_value") or any(
        each.name in ("learning_rate", "lr") and not isinstance(each.base, Instance)
        for each in fit.program.events(Store)
    ):
        return None
    made = fit.optimizer.origin
    if made and made.name and fit.optimizer.is_a(OPTIMIZER) and made.lacks("lr"):
        return rate if isinstance(rate := constant(made.value("learning_rate")), float) else None
    return _NAMED_RATES.get(str(constant(fit.optimizer)).lower())
