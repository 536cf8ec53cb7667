"""What a model answered, and where the program goes on to use it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from tf_lint.library.program import CallFact, Program
from tf_lint.library.results import MODEL
from tf_lint.library.tensor import ANY, Tensor
from tf_lint.model.network.networks import network_of
from tf_lint.model.tensors.inference import tensor_of
from tf_lint.model.tensors.regrouping import operation_name, trail
from tf_lint.model.training.compiles import Compile, Objective
from tf_lint.model.training.trainings import Training
from tf_lint.trace.events import Call, Event
from tf_lint.trace.paths import tested_around
from tf_lint.trace.values import Element, Item, Unknown, Value, constant


@dataclass(frozen=True, eq=False)
class Prediction(CallFact):
    """The result of `model.predict(x)` or `model(x)`, as it is after some regrouping."""

    forms: tuple[Value, ...]
    """What became of it, latest first."""

    @staticmethod
    def behind(value: Value | None, program: Program, *through: str) -> Prediction | None:
        """Returns the prediction whose numbers a value holds. `through` is as for `trail`."""
        forms = trail(value, *through) if value else []
        call = forms[-1].origin if forms else None
        return Prediction(call, program, tuple(forms)) if call and is_prediction(call) else None

    @cached_property
    def output(self) -> Tensor:
        """What the model gave. It is unknown if the program writes into that, or if there are several outputs."""
        is_written = any(self.program.stores_on(each) for each in self.forms)
        return ANY if is_written else tensor_of(self.call.result, self.program)

    @property
    def is_table(self) -> bool:
        """Whether the model gave one row of scores for each sample, as far as anything shows."""
        shape = self.output.shape
        return shape.rank == 2 or (shape.is_open and len(shape.sizes) == 1)

    @property
    def is_whole(self) -> bool:
        """Whether it still has the axes that the model gave it."""
        return all(operation_name(each.origin) in ("array", "asarray", "numpy") for each in self.forms[:-1])

    @property
    def is_row(self) -> bool:
        """Whether it is the answer for one sample."""
        picks = [each for each in self.forms if isinstance(each, Item | Element)]
        if not picks:
            return self.output.shape.at(0) == 1
        index = picks[-1].index if isinstance(picks[-1], Item) else None
        return index is None or isinstance(constant(index), int) or _is_counter(index)

    def is_inspected_before(self, event: Event) -> bool:
        """Whether a test of the model or of its answer leads to the event, as in a helper for any kind of model."""
        return any(each is self.call.receiver for each in tested_around(event.place))

    @property
    def losses(self) -> list[Objective]:
        """Those that the model is trained with, in this script or in the one that saved it."""
        network = network_of(self.call.receiver or Unknown(), self.program, self.call).as_built
        if compiled := Compile.of(network):
            return compiled.losses
        trainings = network.program.reachable(Training)
        own = (each for each in trainings if any(trained.value is network.value for trained in each.networks))
        return [loss for each in own for loss in each.losses]


def is_prediction(call: Call) -> bool:
    """Whether a Keras model is run. Of an unknown object, only a `training` argument tells."""
    if call.is_method(MODEL, "__call__", "predict", "predict_on_batch", "predict_generator"):
        return True
    return call.name is None and call.body is None and any(each.keyword == "training" for each in call.arguments)


def _is_counter(index: Value) -> bool:
    made = index.iterable.origin if isinstance(index, Element) else None
    return made is not None and made.name in ("builtins.range", "builtins.enumerate")


def is_scorer(call: Call) -> bool:
    """Whether it is a function outside Keras that takes the labels, and then the predictions."""
    name = call.name or ""
    is_sklearn = name.startswith("sklearn.metrics.") and not any(word in name for word in ("pairwise", "Display"))
    return (is_sklearn or name.endswith((".confusion_matrix", ".from_predictions"))) and len(call.arguments) > 1
