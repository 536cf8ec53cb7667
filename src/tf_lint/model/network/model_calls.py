"""Calls of a Keras model's own methods."""

from __future__ import annotations

from dataclasses import dataclass

from tf_lint.library.program import CallFact, Program
from tf_lint.library.readiness import FITS, SCORES
from tf_lint.library.results import CALLBACK, DATASET, MODEL, SEQUENTIAL
from tf_lint.model.network.networks import Assembly
from tf_lint.model.origins import has_untyped_receiver
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import leaves, makers
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import Frame
from tf_lint.trace.values import Instance, Term, Value

# No other library that TensorFlow code uses has these.
_OWN_METHODS = ("train_on_batch", "test_on_batch", "fit_generator", "evaluate_generator", "predict_generator")
_SHARED_METHODS = ("compile", "fit", "evaluate", "predict", "save", "save_weights", "export", "summary")
_OWN_KEYWORDS: dict[str | None, set[str]] = {
    "fit": {"epochs", "nb_epoch", "steps_per_epoch", "validation_data", "validation_split"},
    "compile": {"optimizer", "loss"},
}
_STEP_METHODS = ("train_step", "test_step", "compute_loss", "compute_metrics", "metrics", "fit")


@dataclass(frozen=True, eq=False)
class ModelCall(CallFact):
    """`model.fit(...)`, `model.compile(...)` or another of Keras's methods, on what is or is used as a model."""

    model: Value

    @classmethod
    def find(cls, program: Program) -> list[ModelCall]:
        return [each for each in cls.everywhere(program) if each.call.is_local]

    @staticmethod
    @remembered
    def everywhere(program: Program) -> list[ModelCall]:
        """Returns those in the linted file, and those inside the imported functions that it calls."""
        calls = (call for call in program.events(Call) if call.method != "__call__" and is_model_call(call, program))
        return [ModelCall(call, program, call.receiver) for call in calls if call.receiver]

    @property
    def method(self) -> str | None:
        return self.call.method


def is_model_call(call: Call, program: Program) -> bool:
    """Whether it calls a method of Keras's on a model, or on an unknown object that is used as only a model can be."""
    if call.receiver is None or call.body or (call.is_opaque and call.name is None):
        return False
    if call.receiver.is_a(MODEL):
        return True
    may_be_model = call.method in _OWN_METHODS + _SHARED_METHODS and has_untyped_receiver(call, program)
    return may_be_model and (_is_unmistakable(call) or any(map(_is_unmistakable, program.calls_on(call.receiver))))


def is_scored(model: Value | None, program: Program) -> bool:
    """Whether the program trains or evaluates the model. One that a test does neither with only stands in for one."""
    return model is not None and bool(program.calls_on(model, *FITS, *SCORES))


def is_only_part(model: Value | None, program: Program) -> bool:
    """Whether it is put into another model and never scored by itself, as a GAN's generator is."""
    if model is None or is_scored(model, program):
        return False
    is_listed = any(call.name == SEQUENTIAL or call.is_method(SEQUENTIAL, "add") for call in program.calls_with(model))
    wired = makers(*(value for assembly in program.all(Assembly) for value in assembly.call.values))
    return is_listed or not set(program.calls_on(model, "__call__")).isdisjoint(wired)


def has_own_step(model: Value) -> bool:
    """Whether the model's class may decide what the loss and the metrics are given, and what is logged."""
    classes = [option.cls for option in model.options if isinstance(option, Instance)]
    stored = {name for option in model.options if isinstance(option, Term) for name in option.attributes or ()}
    is_replaced = not stored.isdisjoint(_STEP_METHODS)
    return is_replaced or any(cls.has_unknown_base or any(map(cls.find, _STEP_METHODS)) for cls in classes)


def is_model_step(frame: Frame) -> bool:
    """Whether it runs a Model's own `train_step` or `test_step`, which Keras compiles."""
    return frame.name in ("train_step", "test_step") and frame.receiver is not None and frame.receiver.is_a(MODEL)


def _is_unmistakable(call: Call) -> bool:
    if call.method in _OWN_METHODS or any(
        each.keyword in _OWN_KEYWORDS.get(call.method, ()) for each in call.arguments
    ):
        return True
    return call.method == "fit" and any(each.is_a(DATASET, CALLBACK) for each in leaves(*call.values))
