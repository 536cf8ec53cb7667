"""Layers that are made while another layer runs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from tf_lint.api import (
    LAYER,
    Branch,
    Call,
    CallFact,
    Frame,
    Managed,
    Place,
    Program,
    Store,
    Value,
    attachments,
    forward_pass,
    is_init_scope,
    layers,
    leaves,
    makes_layer,
    network_of,
    uses_of,
)
from tf_lint.checks.models.layer_in_call.blueprints import blueprints


@dataclass(frozen=True, eq=False)
class LayerMadeInCall(CallFact):
    """Its call is the layer's construction, which may be in an imported helper."""

    site: Call
    """The construction, or the call in the linted file that leads to it."""
    forward: Frame
    """The `call` method that it happens in."""

    @classmethod
    def find(cls, program: Program) -> Iterator[LayerMadeInCall]:
        for call in filter(makes_layer, program.events(Call)):
            forward, site = forward_pass(call.place), call.site
            if not (forward and forward.function and site and site.place.is_within(forward)):
                continue
            made = cls(call, program, site, forward)
            given = (leaf for leaf in leaves(*call.values) if leaf.is_a(LAYER))
            # In `Sequential([Dense(1)])` the Dense is the finding.
            only_groups = call.name in layers.CONTAINERS and any(map(made._is_new, given))
            is_cached = any(each.function and each.function.is_cached for each in call.place.around(Frame))
            if not (only_groups or is_cached) and forward.function.node not in blueprints(program):
                yield made

    @cached_property
    def store(self) -> Store | None:
        """Where it is assigned to an attribute or an item."""
        stores = (store for store in self.program.within(self.forward, Store) if store.base)
        return next((store for store in stores if self.call.result in leaves(store.value)), None)

    @property
    def is_kept(self) -> bool:
        """Whether it is stored, or appended to one of the outer layer's lists."""
        held = attachments(self.forward.receiver, self.program) if self.forward.receiver else []
        return self.store is not None or any(self.call.result in leaves(value) for _, value in held)

    @property
    def is_made_once(self) -> bool:
        """Whether it is kept, behind a test such as `if self.dense is None` or inside `tf.init_scope`."""
        # In `self.block = Sequential([Dense(1)])` it is kept along with its holder.
        holders = (replace(self, call=each) for each in self.program.calls_with(self.call.result) if makes_layer(each))
        is_kept = self.is_kept or any(each.is_made_once for each in holders)
        return is_kept and any(map(_may_run_once, self.call.place.between(self.forward)))

    @property
    def has_state(self) -> bool:
        """Whether it brings new variables. `TimeDistributed(self.dense)` is new, but the weights in it are not."""
        network = network_of(self.call.result, self.program)
        return any(
            self._is_new(each) and network.part(each).owns_variables for each in (network.value, *network.all_layers)
        )

    @property
    def is_harmless(self) -> bool:
        """Whether it is a built-in layer, and so is sure to lose nothing if it has no variables."""
        wrapped = (leaf for leaf in leaves(*self.call.values) if leaf.is_a(LAYER))
        is_plain = self.call.name is not None and self.call.lacks("activity_regularizer") and not any(wrapped)
        return is_plain and not self.has_state and not self.call.result.is_a("keras.layers.ActivityRegularization")

    def _is_new(self, layer: Value) -> bool:
        return layer.origin is not None and layer.origin.place.is_within(self.forward)


def _may_run_once(place: Place) -> bool:
    if isinstance(place, Managed):
        return is_init_scope(place)
    names = (name for name, value in place.frame.arguments.items() if value is place.frame.receiver)
    return isinstance(place, Branch) and bool(place.condition and uses_of(next(names, "self"), place.condition))
