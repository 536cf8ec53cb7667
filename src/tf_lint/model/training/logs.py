"""What Keras logs for a compiled model: the keys of `history` and of a callback's `logs`, and what `evaluate` gives."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from tf_lint.library.objectives import METRIC, objective_name
from tf_lint.library.results import LAYER, is_application
from tf_lint.model.network.naming import outputs_of_model
from tf_lint.model.network.networks import Network, Style
from tf_lint.model.tensors.kinds import is_tensor
from tf_lint.model.training.compiles import Compile, Objective
from tf_lint.model.training.outputs import heads_of
from tf_lint.trace.events import Store
from tf_lint.trace.lineage import leaves
from tf_lint.trace.references import mentions
from tf_lint.trace.values import NONE, Computed, Const, Instance, Mapping, OneOf, Sequence, Value, constant


@dataclass(frozen=True, eq=False)
class Logs:
    """What Keras's own steps log. Callbacks may add to it."""

    compiled: Compile
    network: Network

    @staticmethod
    def of(network: Network) -> Logs | None:
        """Returns a model's logs at its moment, or None if its `compile` is unknown or it may log anything."""
        compiled = Compile.of(network)
        if compiled is None or compiled.has_own_step or _may_bring_metrics(network):
            return None
        return Logs(compiled, network) if compiled.metrics is not None else None

    @cached_property
    def keys(self) -> list[str] | None:
        """The loss and the metrics, before any prefix. None if one has an unknown name."""
        names = [self._name(metric) for metric in self.compiled.metrics or ()]
        return None if None in names else ["loss", *filter(None, names)]

    @property
    def full_keys(self) -> list[str]:
        """Its keys with each known output's name before them, where it has several."""
        outputs, keys = outputs_of_model(self.network), self.keys or []
        if outputs is None or len(outputs) == 1:
            return keys
        return ["loss", *(f"{output}_{key}" for output in outputs.given for key in keys)]

    def may_hold(self, key: str) -> bool:
        """Whether some release may log this key in training, whatever was made before in the same session."""
        if self.keys is None or key == "loss":
            return True
        stems = [key] if self.compiled.given("weighted_metrics") == NONE else [key, key.replace("weighted_", "")]
        return any(self._is_quantity(each) for stem in stems for each in self._without_output(stem))

    @property
    def counts(self) -> list[int] | None:
        """How many values `evaluate` may give. Releases differ on whether each output's loss is among them."""
        outputs, metrics = self._output_count, self.compiled.metrics or []
        given = [self.compiled.given(name) or NONE for name in ("metrics", "weighted_metrics")]
        if outputs is None or self.keys is None or not all(map(_is_settled, given)):
            return None
        if outputs == 1:
            return [len(self.keys)] if len(set(self.keys)) == len(self.keys) else None
        is_plain = self._is_keras3 and len(self.compiled.losses) in (1, outputs)
        return [1 + len(metrics), 1 + len(metrics) + outputs] if is_plain else None

    @property
    def _is_keras3(self) -> bool:
        return self.compiled.is_keras3

    @cached_property
    def _output_count(self) -> int | None:
        if outputs := outputs_of_model(self.network):
            return len(outputs)
        heads = heads_of(self.network) or []
        is_single = len(heads) == 1 and (self.network.style is Style.SEQUENTIAL or heads[0].tensor.shape.sizes)
        return 1 if is_single else None

    def _without_output(self, key: str) -> list[str]:
        """Returns what the key may stand for, once the name of an output is taken off its front."""
        outputs = outputs_of_model(self.network)
        splits = [(key[: found.start()], key[found.end() :]) for found in re.finditer("_", key)]
        if self._output_count == 1 and not (outputs and outputs.is_dict):
            return [key]
        if outputs is None or outputs.is_dict or not self._is_keras3:
            return [key, *(rest for _, rest in splits)]
        return [rest for output, rest in splits if outputs.may_have(output)]

    def _is_quantity(self, key: str) -> bool:
        names = self.keys or []
        if key in names:
            return True
        if not self._is_keras3:
            # Releases of Keras 2 differ on which spelling they log.
            return _bare(key) in map(_bare, names)
        metrics = zip(self.compiled.metrics or (), names[1:], strict=True)
        return any(_is_spelling_of(key, name, metric) for metric, name in metrics)

    def _name(self, metric: Objective) -> str | None:
        value, program = metric.value, self.network.program
        if not (isinstance(value, Instance) and value.is_a(METRIC)):
            # A function can be given another `__name__`.
            return None if program.stores_on(value) else metric.logged_name
        # A metric whose result is a dict logs that dict's keys.
        frame = program.method_frame(value.cls, "result")
        result = frame.returned if frame else None
        starts = [call for call in program.calls_on(value, "__init__") if not call.body]
        name = constant(starts[0].value("name")) if len(starts) == 1 else None
        is_number = result is not None and (isinstance(result, Computed) or is_tensor(result))
        return name if is_number and isinstance(name, str) else None


def unnumbered(key: str) -> str:
    """Returns `auc` for `auc_1`, which is what Keras names the second `AUC()` of a session."""
    return re.sub(r"_\d+$", "", key)


def _bare(key: str) -> str:
    """Returns one word for all the ways in which releases spell a metric, such as `LogCoshError` and `logcosh`."""
    return re.sub("_|(?<=.)(error|loss)$", "", objective_name(unnumbered(key)))


def _is_spelling_of(key: str, name: str, metric: Objective) -> bool:
    """Whether Keras 3 may log the metric so. It keeps a name that the program gives, and a lower-case string."""
    made = metric.value.origin
    if (made and made.argument("name")) or (isinstance(metric.value, Const) and name.islower()):
        return unnumbered(key) == name
    return key.islower() and _bare(key) == _bare(name)


def _is_settled(value: Value) -> bool:
    """Whether a collection holds the same things on every branch."""
    if isinstance(value, Sequence):
        return value.is_exact and all(map(_is_settled, value.items))
    if isinstance(value, Mapping):
        return value.is_exact and all(map(_is_settled, value.entries.values()))
    return not isinstance(value, OneOf)


def _may_bring_metrics(network: Network) -> bool:
    """Whether it is loaded or unknown, or has layers that may log metrics of their own."""
    program, made = network.program, network.value.origin
    if network.style is Style.OPAQUE and not (made and is_application(made.name or "")):
        return True
    if any(isinstance(each, Instance) and each.cls.has_unknown_base for each in network.all_layers):
        return True
    held = (store.value for store in program.events(Store) if store.base and store.base.is_a(LAYER))
    return any(leaf.is_a(METRIC) for leaf in leaves(*held)) or mentions(program, "add_metric")
