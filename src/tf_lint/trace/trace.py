"""All that the interpreter saw in one file and in what it imports, with indexes over it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, TypeVar, cast

from tf_lint.core.undecided import Reason
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import Tree
from tf_lint.trace.defaults import Defaults
from tf_lint.trace.definitions import Class
from tf_lint.trace.events import Call, Event, Store
from tf_lint.trace.externals import Externals
from tf_lint.trace.imports import ImportGraph
from tf_lint.trace.interpreter import names
from tf_lint.trace.interpreter.exploration import Explorer
from tf_lint.trace.interpreter.machine import Machine
from tf_lint.trace.lineage import leaves
from tf_lint.trace.loader import Loader
from tf_lint.trace.places import Frame, Place
from tf_lint.trace.values import Instance, OneOf, Value

E = TypeVar("E", bound=Event)
K = TypeVar("K")
V = TypeVar("V")


class Reading(NamedTuple):
    """One evaluation of an expression of the linted file."""

    value: Value
    place: Place


class Trace:
    def __init__(self, tree: Tree, loader: Loader, externals: Externals, defaults: Defaults) -> None:
        self.defaults = defaults
        self.tree = tree
        self.path = tree.source.path
        self._machine = Machine(tree, loader, externals, defaults)
        self._explorer = Explorer(self._machine)
        self._explorer.explore()
        # Kept apart, so that one rule's call of `import_calls` cannot change what another rule sees.
        self._import_events = list(self._machine.import_events)
        self.effort = next(self._machine.clock)
        """How many events the interpreter went through, with those that it dropped again."""
        self.imports = ImportGraph(self._machine)
        self.main: Frame = self._explorer.main
        """The file's top-level code, run as a script."""

    def events(self, kind: type[E]) -> list[E]:
        """Returns the events of a kind in this file's runs, in order, including those inside imported functions."""
        return cast("list[E]", self._by_kind.get(kind, []))

    def calls_of(self, *names: str) -> list[Call]:
        """Returns those of `events` that call one of these library functions or classes."""
        return _in_order([self._by_name.get(name, ()) for name in names])

    def method_calls(self, *methods: str) -> list[Call]:
        """Returns those of `events` that call a method with one of these names, on any object."""
        return _in_order([self._by_method.get(method, ()) for method in methods])

    def has_method_call(self, *methods: str) -> bool:
        """Whether such a method is called on anything, be it only while a module that the file uses is imported."""
        return bool(self.method_calls(*methods) or self.method_calls_on_import(*methods))

    def method_calls_on_import(self, *methods: str) -> list[Call]:
        return [call for call in self.import_events(Call) if call.method in methods]

    @cached_property
    def main_calls(self) -> list[Call]:
        """What running the file as a script calls, in order and at any depth."""
        return [call for call in self.events(Call) if call.run is self.main.run and call.is_reachable]

    @property
    def cut_calls(self) -> list[Call]:
        """The linted file's calls behind which a limit stopped the analysis of code that may matter."""
        cut = (call for call in self.events(Call) if call.why_opaque is Reason.CUT_SHORT and call.is_reachable)
        return list({site.node: site for call in cut if (site := call.site)}.values())

    def import_events(self, kind: type[E]) -> list[E]:
        """Returns what the modules that this file uses do on import. Unlike `import_calls`, it reads no more."""
        return [event for event in self._import_events if isinstance(event, kind)]

    def import_calls(self) -> Iterator[Call]:
        """Yields what importing the file's modules calls. This reads all of them, so ask it last."""
        for path in self.imports.reachable(self.tree):
            names.load(self._machine, path)
        return (event for event in self._machine.import_events if isinstance(event, Call) and event.is_reachable)

    def calls_on(self, receiver: Value, *methods: str) -> list[Call]:
        """Returns every reachable call of these methods, or of any, that may be on this object.

        They are in order, and from any run or import.
        """
        if not methods:
            return _lookup(self._by_receiver, receiver)
        index = self._by_receiver_and_method
        return _in_order([index.get((id(option), method), ()) for option in receiver.options for method in methods])

    def opaque_calls_near(self, value: Value) -> list[Call]:
        """Returns those of `calls_with` and then of `calls_on` that may run project code which was not followed."""
        return [call for index in self._opaque for call in _lookup(index, value)]

    def calls_with(self, argument: Value) -> list[Call]:
        """Returns every reachable call that may get this object as an argument, or inside one."""
        return _lookup(self._by_argument, argument)

    def stores_on(self, base: Value) -> list[Store]:
        return _lookup(self._by_base, base)

    def readings(self, node: nodes.Expression) -> list[Reading]:
        """Returns what an expression of the linted file evaluated to, each time that it was reached."""
        return self._readings.get(node, [])

    @cached_property
    def choices(self) -> set[nodes.Expression]:
        """The expressions of the linted file whose value depends on a branch at some reading."""
        return {node for node, value, _ in self._machine.readings if type(value) is OneOf and len(value.options) > 1}

    def visits(self, node: nodes.Node) -> list[Event]:
        """Returns an event for each reading of a node of the linted file, or one at the top level if it has none."""
        readings = self.readings(node) if isinstance(node, nodes.Expression) else []
        return [Event(node, place, 0) for place in [each.place for each in readings] or [self.main]]

    def within(self, place: Place, kind: type[E]) -> list[E]:
        """Returns the reachable events inside a frame, loop, branch or `with` block, at any depth of calls."""
        return [event for event in self._by_place.get(place, ()) if isinstance(event, kind)]

    def method_frame(self, cls: Class, name: str) -> Frame | None:
        """Returns a method's run on a local class's prototype. `__init__` and the framework's methods have one."""
        prototype = self.prototype(cls)
        frames = (frame for frame in self._explorer.frames if frame.name == name)
        return next((frame for frame in frames if prototype and frame.receiver is prototype), None)

    @property
    def standalone_frames(self) -> list[Frame]:
        return self._explorer.frames

    def standalone_frame(self, function: Value | None) -> Frame | None:
        """Returns the run on unknown arguments of a function that the linted file defines and only hands on."""
        return next((frame for frame in self._explorer.frames if function and frame.function is function), None)

    def prototype(self, cls: Class) -> Instance | None:
        """Returns the `self` of a local class's standalone runs."""
        return next((each for known, each in self._explorer.prototypes.items() if known.node is cls.node), None)

    @cached_property
    def _by_kind(self) -> dict[type[Event], list[Event]]:
        return _grouped(
            (type(event), event) for event in self._machine.events if not event.place.frame.run.kind.is_hidden
        )

    @cached_property
    def _by_name(self) -> dict[str | None, list[Call]]:
        return _grouped((call.name, call) for call in self.events(Call))

    @cached_property
    def _by_method(self) -> dict[str | None, list[Call]]:
        return _grouped((call.method, call) for call in self.events(Call))

    @cached_property
    def _history(self) -> list[Event]:
        events = (*self._import_events, *self._machine.events)
        return sorted((event for event in events if event.place.is_reachable), key=attrgetter("order"))

    @cached_property
    def _by_receiver(self) -> dict[int, list[Call]]:
        calls = (event for event in self._history if isinstance(event, Call))
        return _grouped((id(each), call) for call in calls if call.receiver for each in call.receiver.options)

    @cached_property
    def _by_receiver_and_method(self) -> dict[tuple[int, str | None], list[Call]]:
        return _grouped(((key, call.method), call) for key, calls in self._by_receiver.items() for call in calls)

    @cached_property
    def _opaque(self) -> list[dict[int, list[Call]]]:
        return [
            _grouped((key, call) for key, calls in index.items() for call in calls if call.why_opaque)
            for index in (self._by_argument, self._by_receiver)
        ]

    @cached_property
    def _by_base(self) -> dict[int, list[Store]]:
        stores = (event for event in self._history if isinstance(event, Store))
        return _grouped((id(each), store) for store in stores if store.base for each in store.base.options)

    @cached_property
    def _by_argument(self) -> dict[int, list[Call]]:
        calls = (event for event in self._history if isinstance(event, Call))
        return _grouped((id(leaf), call) for call in calls for leaf in leaves(*call.values))

    @cached_property
    def _by_place(self) -> dict[Place, list[Event]]:
        return _grouped((place, event) for event in self._history for place in event.place.outward())

    @cached_property
    def _readings(self) -> dict[nodes.Expression, list[Reading]]:
        return _grouped((node, Reading(value, place)) for node, value, place in self._machine.readings)


def _grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    groups: dict[K, list[V]] = defaultdict(list)
    for key, member in pairs:
        groups[key].append(member)
    return groups


def _lookup(index: dict[int, list[E]], value: Value) -> list[E]:
    if type(value) is not OneOf and id(value) not in index:
        return []
    return _in_order([index.get(id(option), ()) for option in value.options])


def _in_order(groups: list[Iterable[E]]) -> list[E]:
    return sorted(set().union(*groups), key=attrgetter("order")) if any(groups) else []
