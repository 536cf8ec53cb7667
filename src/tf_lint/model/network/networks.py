"""One description for Sequential, Functional, subclassed and loaded models, at a given moment."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import takewhile
from typing import TypeGuard

from tf_lint.library.layers import (
    CONTAINERS,
    HUB_LAYERS,
    INPUT,
    INPUT_SHAPES,
    MERGE_FUNCTIONS,
    RANDOM,
    STATE_SWITCHES,
    VARIABLE_MAKERS,
    WEIGHTED,
)
from tf_lint.library.program import CallFact, Program
from tf_lint.library.results import LAYER, MODEL, SEQUENTIAL, is_application
from tf_lint.library.saving import LOAD_MODEL
from tf_lint.model.network.slots import Slot, slots_of
from tf_lint.model.network.state import State, picked_from
from tf_lint.model.network.wiring import hides_no_layer, layer_calls, upstream, wires_outputs
from tf_lint.model.objects import attachments, escapes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import walk
from tf_lint.trace.definitions import Function
from tf_lint.trace.events import Call, Event, Store
from tf_lint.trace.lineage import earliest, leaves, lineage
from tf_lint.trace.memo import remembered
from tf_lint.trace.paths import latest_before
from tf_lint.trace.places import Frame, Run
from tf_lint.trace.references import mentions
from tf_lint.trace.text import text_of
from tf_lint.trace.values import Computed, Const, Instance, Member, Result, Symbol, Unknown, Value


class Style(Enum):
    SEQUENTIAL = "sequential"
    FUNCTIONAL = "functional"
    SUBCLASS = "subclass"
    OPAQUE = "loaded, prebuilt or unknown"


@dataclass(frozen=True, eq=False)
class Network:
    """A model or a layer as it is when `at` happens, or after all that the program does to it."""

    value: Value
    program: Program
    at: Event | None = None

    @cached_property
    def construction(self) -> Call | None:
        """The call that gives the library's constructor its arguments, which may be `super().__init__`."""
        if isinstance(self.value, Instance) and self.value.cls.find("__init__"):
            calls = self.calls("__init__")
            return calls[0] if len(calls) == 1 and not calls[0].is_opaque else None
        call = self.value.origin
        return call if call and call.constructs(LAYER) else None

    @cached_property
    def style(self) -> Style:
        if self.construction and self.value.is_a(MODEL):
            if self.value.is_a(SEQUENTIAL):
                return Style.SEQUENTIAL
            if wires_outputs(self.construction):
                return Style.FUNCTIONAL
        return Style.SUBCLASS if isinstance(self.value, Instance) and self.value.is_a(LAYER) else Style.OPAQUE

    @cached_property
    def as_built(self) -> Network:
        """For a loaded model, the one that was saved, in the program of the script that built it. Otherwise itself."""
        made, program = self.value.origin, self.program
        if made is None or made.name != LOAD_MODEL or program.index is None or self.calls("add", "pop"):
            return self
        is_altered = any(store.name == "activation" for store in program.events(Store))
        saved = None if is_altered else program.index.loaded(made, program)
        return saved if isinstance(saved, Network) else self

    @cached_property
    def slots(self) -> list[Slot]:
        """What a Sequential holds, in order. The first may be an `Input`."""
        if self.construction is None or self.style is not Style.SEQUENTIAL:
            return []
        return slots_of(self.value, self.construction, self.program, self.at)

    @property
    def inputs(self) -> Value | None:
        """The tensors that a Functional model was wired from."""
        return self.construction.value("inputs", 0) if self.construction and self.style is Style.FUNCTIONAL else None

    @cached_property
    def outputs(self) -> Value | None:
        """The tensors that a Functional model was wired to."""
        is_wired = self.style is Style.FUNCTIONAL
        return self.construction.value("outputs", 1) or Unknown() if self.construction and is_wired else None

    @cached_property
    def forward(self) -> Frame | None:
        """The run of a project class's `call` on an unknown input: this object's, or else that of any object."""
        if not isinstance(self.value, Instance) or self.value.cls.method("__call__"):
            return None
        return self.value.rehearsal or self.program.method_frame(self.value.cls, "call")

    @cached_property
    def layers(self) -> tuple[Value, ...]:
        """Its direct layers, as far as they are known, on any branch."""
        if self.style is Style.SUBCLASS:
            held = (leaf for _, value in attachments(self.value, self.program) for leaf in leaves(value))
            return tuple(dict.fromkeys(value for value in held if value.is_a(LAYER)))
        return tuple(each for slot in self.slots for each in slot.candidates) or _applied(self.tensors())

    @cached_property
    def certain_layers(self) -> tuple[Value, ...]:
        """Those of its layers that it has whichever way branches go."""
        kept = takewhile(lambda slot: not slot.may_remove, reversed(self.slots))
        listed = [slot.layer for slot in kept if slot.layer and not any(each.is_conditional for each in slot.doubts)]
        return tuple(listed[::-1]) or _applied(self.tensors(certainly=True))

    @cached_property
    def is_complete(self) -> bool:
        """Whether it has exactly its `layers`."""
        if self.style is Style.SEQUENTIAL:
            return all(slot.is_certain for slot in self.slots)
        return self.style is Style.FUNCTIONAL and all(map(hides_no_layer, self.tensors()))

    @cached_property
    def is_transparent(self) -> bool:
        """Whether `all_layers` are all that it has, and each is Keras's own or one whose code was read."""
        return all(
            self.part(each)._hides_nothing for each in (self.value, *self.all_layers) if not each.is_made_by(INPUT)
        )

    @property
    def may_add_losses(self) -> bool:
        """Whether it may have a loss beside the compiled one, from a regularizer or from `add_loss`."""
        if mentions(self.program, "add_loss", "regularizers", "ActivityRegularization"):
            return True
        parts = lineage(self.value, sources=lambda each: (*self._held_by(each), *self.part(each)._cut_from))
        return any(self.part(each)._may_add_own_loss for each in parts if not each.is_made_by(INPUT))

    @property
    def _cut_from(self) -> list[Value]:
        """The models and layers whose `output` it continues from."""
        return [earliest(each.base, picked_from) for each in self.tensors() if _is_output(each)]

    @property
    def _may_add_own_loss(self) -> bool:
        made = self.construction
        if made is None:
            return not (self.value.origin and is_application(self.value.origin.name or ""))
        if not made.is_whole or any((each.keyword or "").endswith("regularizer") for each in made.arguments):
            return True
        if self.style is Style.FUNCTIONAL:
            return not all(hides_no_layer(each) or _is_output(each) for each in self.tensors())
        return not self._hides_nothing

    @property
    def _hides_nothing(self) -> bool:
        value = self.value
        if self.construction is None or (isinstance(value, Instance) and value.cls.has_unknown_base):
            return False
        if self.style in (Style.SEQUENTIAL, Style.FUNCTIONAL):
            return self.is_complete and all(each.is_a(LAYER) or each.is_made_by(INPUT) for each in self.layers)
        if isinstance(value, Instance):
            held = (leaf for _, each in attachments(value, self.program) for leaf in leaves(each))
            return all(each.type or isinstance(each, Const | Computed | Symbol | Function) for each in held)
        given = leaves(*self.construction.values) if value.is_a(*CONTAINERS) else ()
        return not value.is_a(MODEL) and all(each.type or isinstance(each, Const) for each in given)

    @property
    def is_extended_later(self) -> bool:
        """Whether a Sequential gains or loses a layer after this moment."""
        return self.at is not None and not all(call.precedes(self.at) for call in self.calls("add", "pop"))

    @cached_property
    def all_layers(self) -> list[Value]:
        """Its known layers at any depth, those inside wrappers such as `TimeDistributed` too."""
        return list(lineage(self.value, sources=self._held_by))[1:]

    @property
    def all_certain_layers(self) -> list[Value]:
        """Its `certain_layers`, and theirs."""
        return list(lineage(self.value, sources=lambda each: self.part(each).certain_layers))[1:]

    @property
    def parts(self) -> list[Value]:
        """The layers and models whose weights it trains. A base whose `output` it continues from is one."""
        ends = (each for each in self.tensors() if _is_output(each))
        return [*self.all_layers, *(each.base for each in ends if each.base.is_a(MODEL))]

    @cached_property
    def compilation(self) -> Call | None:
        """The `compile` call that is certain to be in force."""
        at, (compiles, runs) = self.at, network_of(self.value, self.program)._compiles
        if at is None or len(self.value.options) > 1:
            return None
        last = latest_before(compiles, at)
        if last is None or not all(run.follows(at.run) or at.run.follows(run) for run in runs):
            return None
        is_certain = last.is_implied_by(at, self.value.origin)
        return last if is_certain and not escapes(self.value, self.program, at, since=last) else None

    @cached_property
    def _compiles(self) -> tuple[list[Call], set[Run]]:
        compiles = self.calls("compile")
        return compiles, {call.run for call in compiles}

    @property
    def naming(self) -> Call | None:
        """The call that hands Keras its name, unless the program renames it. An `Input` or a merge has one too."""
        if any(store.name in ("name", "_name") for store in self.program.stores_on(self.value)):
            return None
        made = self.value.origin
        return made if made and made.name in (INPUT, *MERGE_FUNCTIONS) else self.construction

    @property
    def name(self) -> str | None:
        """The name that the program gives it, if that is fully known."""
        return text_of(self.naming.given("name")).exact if self.naming else None

    @property
    def declares_input(self) -> bool:
        """Whether it is Functional, or a Sequential that starts with an `Input` or an input shape."""
        first = self.layers[0].origin if self.style is Style.SEQUENTIAL and self.layers else None
        # An Embedding's `input_dim` is the size of its vocabulary, though Keras 2 gives it an input as well.
        is_lookup = first is not None and first.name == "keras.layers.Embedding" and self.is_keras3
        names = (name for name in INPUT_SHAPES if not (is_lookup and name in ("input_dim", "input_length")))
        is_stated = first is not None and (
            first.name in (INPUT, "keras.layers.InputLayer") or any(map(first.argument, names))
        )
        return is_stated or self.style is Style.FUNCTIONAL

    @property
    def is_keras3(self) -> bool:
        return self.value.type is not None and self.program.is_keras3(self.value.type.flavor)

    @property
    def needs_keras2(self) -> bool:
        """Whether a TensorFlow Hub layer is wired into it. Inside a `Lambda` or a `call`, one runs on Keras 3 too."""
        parts = (option for part in (*self.layers, *self.tensors()) for option in part.options)
        return any(each.is_made_by(*HUB_LAYERS) for each in parts)

    @property
    def owns_variables(self) -> bool:
        """Whether the layer itself is known to own weights, or in Keras 3 a random seed."""
        layer, made, program = self.value, self.value.origin, self.program
        switches = list(filter(None, map(made.value, STATE_SWITCHES.get(made.name or "", ())))) if made else []
        if switches and all(isinstance(each, Const) and not each.value for each in switches):
            return False
        if layer.is_a(*WEIGHTED) or (made and is_application(made.name or "")):
            return True
        if layer.type and layer.is_a(*RANDOM):
            return program.is_keras3(layer.type.flavor)
        if not isinstance(layer, Instance):
            return False
        # A layer from another module is not run, so its `build` has to be read.
        build = layer.cls.method("build")
        if self.calls("add_weight") or (build and "add_weight" in map(last_name, walk(build.node))):
            return True
        return any(each.is_a(*VARIABLE_MAKERS) for _, value in attachments(layer, program) for each in leaves(value))

    def merges(self, certainly: bool = False) -> list[Call]:
        """Returns the calls such as `add([a, b])` in its wiring, each of which makes a layer."""
        return [each.origin for each in self.tensors(certainly) if each.origin and each.origin.name in MERGE_FUNCTIONS]

    @property
    def state(self) -> State:
        """Whether it is built, compiled, trained or frozen at this moment."""
        return State(self)

    def part(self, layer: Value) -> Network:
        """Returns one of its layers, at the same moment."""
        return network_of(layer, self.program, self.at)

    def calls(self, *methods: str) -> list[Call]:
        """Returns the calls of these methods of Keras's on it, at any time."""
        return [call for call in self.program.calls_on(self.value, *methods) if not call.body]

    def tensors(self, certainly: bool = False) -> list[Value]:
        """Returns the tensors that may be, or certainly are, between a Functional model's inputs and its outputs."""
        ends = set(leaves(self.inputs) if self.inputs else ())
        tensors = upstream(self.outputs, until=self.inputs, certainly=certainly) if self.outputs else ()
        return [each for each in tensors if each not in ends]

    def _held_by(self, outer: Value) -> Iterator[Value]:
        inner = network_of(outer, self.program, self.at).layers
        if not inner and isinstance(outer, Result) and outer.call.constructs(LAYER):
            inner = tuple(leaf for value in outer.call.values for leaf in leaves(value) if leaf.is_a(LAYER))
        return (option for each in inner for option in each.options)


@dataclass(frozen=True, eq=False)
class Assembly(CallFact):
    """A Sequential or Functional model. Its call is the constructor's, or `super().__init__(inputs, outputs)`."""

    model: Value

    @classmethod
    def find(cls, program: Program) -> Iterator[Assembly]:
        for call in program.events(Call):
            if call.result.type and call.constructs(MODEL):
                if call.result.is_a(SEQUENTIAL) or (not call.body and wires_outputs(call)):
                    yield cls(call, program, call.result)
            elif call.method == "__init__" and call.receiver and call.is_method(MODEL) and wires_outputs(call):
                yield cls(call, program, call.receiver)

    @property
    def network(self) -> Network:
        return network_of(self.model, self.program)


def network_of(model: Value, program: Program, at: Event | None = None) -> Network:
    known = _networks(program)
    if (model, at) not in known:
        known[model, at] = Network(model, program, at)
    return known[model, at]


@remembered
def _networks(program: Program) -> dict[tuple[Value, Event | None], Network]:
    return {}


def _is_output(tensor: Value) -> TypeGuard[Member]:
    return isinstance(tensor, Member) and tensor.name == "output"


def _applied(tensors: list[Value]) -> tuple[Value, ...]:
    return tuple(dict.fromkeys(call.receiver for call in layer_calls(tensors) if call.receiver))
