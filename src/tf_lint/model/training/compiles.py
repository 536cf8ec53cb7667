"""What a call of `compile` was given."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from tf_lint.library import contracts
from tf_lint.library.objectives import CROSSENTROPIES, LOSS, LOSS_MODULES, METRIC, objective_name, snake_case
from tf_lint.library.program import CallFact, Program
from tf_lint.library.results import LOSS_SCALER, MODEL
from tf_lint.library.spellings import VERSIONS
from tf_lint.model.network.model_calls import ModelCall, has_own_step
from tf_lint.model.network.networks import Network, network_of
from tf_lint.model.training.outputs import Head, heads_of
from tf_lint.syntax import nodes
from tf_lint.trace.definitions import Function, function_of
from tf_lint.trace.events import Argument, Call
from tf_lint.trace.lineage import leaves
from tf_lint.trace.memo import remembered
from tf_lint.trace.paths import tested_around
from tf_lint.trace.values import NONE, Const, Instance, Mapping, Member, Result, Sequence, Symbol, Value

PER_OUTPUT = ("loss", "loss_weights", "metrics", "weighted_metrics")
"""The arguments that may give each output its own, in a list or a dict."""


@dataclass(frozen=True, eq=False)
class Objective:
    """A loss or a metric, however it is spelled."""

    value: Value

    @cached_property
    def built_in(self) -> str | None:
        """Its name, such as `mean_squared_error`, if it is Keras's own."""
        match self.value:
            case Const(value=str(name)):
                return objective_name(name)
            case Symbol(name=name) if name.rpartition(".")[0] in (*LOSS_MODULES, "keras.metrics"):
                return objective_name(name)
            case Result(call=call) if call.name and self.value.is_a(LOSS, METRIC):
                return objective_name(call.name)
        return None

    @property
    def is_crossentropy(self) -> bool:
        return self.built_in in CROSSENTROPIES

    @property
    def takes_logits(self) -> bool | None:
        """The `from_logits` of a cross-entropy. None if that is unknown, or it is another loss."""
        setting = self.value.origin.value("from_logits") if self.value.origin else Const(False)
        return bool(setting.value) if self.is_crossentropy and isinstance(setting, Const) else None

    @property
    def function(self) -> Function | None:
        """The project's function or method that Keras gives the labels and the output to."""
        loss = self.value
        if isinstance(loss, Instance) and loss.is_a(METRIC):
            return loss.cls.method("update_state")
        if isinstance(loss, Instance):
            return loss.cls.method("__call__") or (loss.cls.method("call") if loss.is_a(LOSS) else None)
        return loss if isinstance(loss, Function) and not loss.owner else None

    @property
    def logged_name(self) -> str | None:
        """The key that `fit` logs a metric under. It is unknown for a name that no Keras takes."""
        match self.value:
            case Const(value=name):
                is_refused = contracts.refused_value(f"{MODEL}.compile", "metrics[]", name, VERSIONS)
                return None if is_refused else str(name)
            case Symbol(path=path) if self.built_in:
                return snake_case(path.rpartition(".")[2])
            case Result(call=call) if self.built_in not in (None, "mean_metric_wrapper"):
                given = call.value("name")
                return str(given.value or self.built_in) if isinstance(given, Const) else None
        function = function_of(self.value)
        return function.name if function and not function.decorators else None


@dataclass(frozen=True, eq=False)
class Compile(CallFact):
    """A call of `compile`, in the linted file or in an imported function that it calls."""

    model: Value

    positions: ClassVar = {"optimizer": 0, "loss": 1}

    @classmethod
    def find(cls, program: Program) -> list[Compile]:
        calls = (each for each in ModelCall.everywhere(program) if each.method == "compile" and not each.call.is_super)
        return [cls(each.call, program, each.model) for each in calls]

    @staticmethod
    def of(network: Network) -> Compile | None:
        """Returns the `compile` that is certain to be in force at a model's moment."""
        call, program = network.compilation, network.program
        return _by_call(program).get(call) or Compile(call, program, network.value) if call else None

    def argument(self, name: str) -> Argument | None:
        return self.call.argument(name, self.positions.get(name))

    def node_of(self, name: str) -> nodes.Node:
        """Returns an argument as it is written, or else the call."""
        argument = self.argument(name)
        return argument.node.value if argument and argument.node else self.call.node

    def site_for(self, name: str) -> nodes.Node | None:
        """Returns where the linted file chooses an argument: in this call, or in the one that hands it to a helper."""
        if self.call.is_local:
            return self.node_of(name)
        handed = (
            (each.node for each in site.arguments if each.value == self.given(name)) if (site := self.call.site) else ()
        )
        return next((node.value for node in handed if node), None)

    @property
    def has_own_step(self) -> bool:
        """Whether the model's class, rather than Keras, may decide how the loss and the metrics are used."""
        return has_own_step(self.model)

    @cached_property
    def losses(self) -> list[Objective]:
        """All that it may be given, on any branch and for any output."""
        return [Objective(leaf) for leaf in leaves(self.given("loss") or NONE) if leaf != NONE]

    @property
    def only_loss(self) -> Objective | None:
        return self.losses[0] if len(self.losses) == 1 else None

    @cached_property
    def metrics(self) -> list[Objective] | None:
        """All that it may be given, weighted ones too. None if some may be hidden."""
        plain, weighted = self.given("metrics"), self.given("weighted_metrics")
        # Keras 2 takes `metrics` third, and Keras 3 fourth.
        if len(self.call.positional) > 2 or not (plain and weighted) or hides_items(plain) or hides_items(weighted):
            return None
        return [Objective(leaf) for leaf in leaves(plain, weighted) if leaf != NONE]

    @property
    def optimizer(self) -> Value | None:
        """The optimizer, without the loss scaling around it."""
        given = self.given("optimizer")
        if isinstance(given, Result) and given.is_a(LOSS_SCALER):
            return given.call.value("inner_optimizer", 0)
        return given

    @cached_property
    def heads(self) -> list[Head]:
        """The known outputs that Keras's own step gives to the losses."""
        return [] if self.has_own_step else heads_of(network_of(self.model, self.program, self.call)) or []

    @cached_property
    def paired_heads(self) -> list[tuple[Objective, Head]]:
        """Each loss with the output that it is given."""
        tested = tested_around(self.call.place)
        # Code that asks the model what it is compiles only some models in this way.
        is_chosen = any(isinstance(each, Member) and each.base is self.model for each in tested)
        match self.given("loss") if self.losses and not is_chosen else None:
            case None:
                return []
            case Mapping(entries=named):
                heads = [head for head in self.heads if isinstance(head.name, str)]
                return [(Objective(loss), head) for key, loss in named.items() for head in heads if head.name == key]
            case Sequence(items=listed, is_exact=is_exact):
                is_parallel = is_exact and len(listed) == len(self.heads)
                return list(zip(map(Objective, listed), self.heads, strict=True)) if is_parallel else []
            case loss:
                return [(Objective(loss), head) for head in self.heads]


@remembered
def _by_call(program: Program) -> dict[Call, Compile]:
    return {each.call: each for each in program.all(Compile)}


def hides_items(value: Value) -> bool:
    """Whether it is a list or a dict that may hold something unknown."""
    if isinstance(value, Mapping):
        return not value.is_exact
    return isinstance(value, Sequence) and not (value.is_exact or value.items)
