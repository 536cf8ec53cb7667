"""What the interpreter saw happen, in order. Rules subscribe to these, or to facts derived from them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from tf_lint.core.undecided import Reason
from tf_lint.syntax import nodes
from tf_lint.trace.binding import Binding, Signature, bind
from tf_lint.trace.definitions import Class, Function, Method
from tf_lint.trace.places import Frame, Loop, Place, Run
from tf_lint.trace.symbols import LibraryType
from tf_lint.trace.values import NONE, Const, Item, Primitive, Sequence, Symbol, Value

E = TypeVar("E", bound="Event")


COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "!="})
_ANYTHING = Signature(has_varargs=True, has_kwargs=True)


@dataclass(eq=False)
class Event:
    node: nodes.Node
    place: Place
    order: int

    @property
    def is_reachable(self) -> bool:
        return self.place.is_reachable

    @property
    def frame(self) -> Frame:
        return self.place.frame

    @property
    def run(self) -> Run:
        return self.place.frame.run

    @property
    def path(self) -> Path:
        return self.place.frame.path

    @property
    def is_local(self) -> bool:
        """Whether it is written in the linted file."""
        return self.place.frame.is_local

    @property
    def site(self: E) -> E | Call | None:
        """The event if it is in the linted file, or else the innermost call there that leads to it."""
        return self if self.is_local else next((call for call in self.callers() if call.is_local), None)

    def route(self, within: Place | None = None) -> list[Event]:
        """Returns the event and the calls that led to it, innermost first, as far out as `within`."""
        return [self, *(call for call in self.callers() if within is None or call.place.is_within(within))]

    def callers(self) -> Iterator[Call]:
        """Yields the calls that led here, innermost first."""
        return (frame.call for frame in self.place.around(Frame) if frame.call)

    def precedes(self, other: Event) -> bool:
        """Whether it comes first in one execution, if both happen."""
        return self.order < other.order and other.run.follows(self.run)

    def is_implied_by(self, *others: Event | None) -> bool:
        """Whether it happens whenever all the others do."""
        return not any(place.is_conditional for place in self.doubts(*others))

    def doubts(self, *others: Event | None) -> list[Place]:
        """Returns the branches and loops that may skip or repeat it though all the others happen, outermost first."""
        shared = {place for other in others if other for place in other.place.outward()}
        own = (place for place in self.place.outward() if place not in shared)
        return [place for place in own if place.is_conditional or place.is_repeated][::-1]


@dataclass(eq=False, slots=True)
class Argument:
    value: Value
    keyword: str | None = None
    node: nodes.Argument | None = None
    """None if it is not written in this call: it came by `*`, `**` or `functools.partial`."""


@dataclass(eq=False)
class Call(Event):
    node: nodes.Call
    callee: Value
    arguments: list[Argument]
    has_hidden_positionals: bool = False
    has_hidden_keywords: bool = False
    receiver: Value | None = None
    """The object of a method, the class of a static method, or the layer in `layer(x)`."""
    method: str | None = None
    """`__call__` in `layer(x)`."""
    via: Call | None = None
    """The library call that makes this one, such as `dataset.map`. Then `node` is not a call of `callee`."""
    wrapper: Call | None = None
    """The `tf.function(callee)` whose result is what the code calls."""
    has_rivals: bool = False
    """On other paths the same code calls something else, perhaps inside a wrapper such as `functools.partial`."""
    callbacks: tuple[Call, ...] = ()
    """The calls that have this one as their `via`."""
    name: str | None = None
    """The canonical name of the library function or class that it calls."""
    result: Value = NONE
    body: Frame | None = None
    """The project function that it ran: for a class its `__init__`, for a layer its `call`."""
    rehearsed: Frame | None = None
    """The method of its object that the library will run on each batch, with an unknown one."""
    why_opaque: Reason | None = None
    """Why the project code that it may run was not followed."""
    spelt: Sequence | None = None
    """All its positional arguments, if a `*` spreads something other than a list of the program's among them."""
    iterated: tuple[Value, ...] = ()
    """For the interpreter: what `zip` and its like draw from. Unlike in `arguments`, their rows can still change."""
    _bound: Binding[Argument] | None = field(default=None, init=False)

    @property
    def is_opaque(self) -> bool:
        """Whether it may run project code that was not followed."""
        return self.why_opaque is not None

    @property
    def is_own(self) -> bool:
        """Whether it ran project code, or goes to a method that the project defines though that was not followed."""
        return self.body is not None or isinstance(self.callee, Method)

    @property
    def is_refused(self) -> bool:
        """Whether the project function or class that it calls does not accept its arguments."""
        return self.why_opaque is Reason.REFUSED

    @property
    def returned(self) -> Value | None:
        return self.body.returned if self.body else None

    @property
    def handed_out_by(self) -> Call:
        """The outermost call that returns this one's result as its own. It is this one, unless a helper does."""
        outer = self.frame.call
        return outer.handed_out_by if outer and not outer.via and outer.result is self.result else self

    @property
    def is_discarded(self) -> bool:
        """Whether it is a statement by itself, so that nothing takes its result."""
        return isinstance(self.frame.tree.parent(self.node), nodes.ExpressionStatement)

    @property
    def is_super(self) -> bool:
        function = self.node.function
        inner = function.value if isinstance(function, nodes.Attribute) else None
        return isinstance(inner, nodes.Call) and isinstance(inner.function, nodes.Name) and inner.function.id == "super"

    @property
    def owner(self) -> LibraryType | None:
        """The library class whose method, or overridden method, it calls."""
        if isinstance(self.receiver, Symbol):
            return self.receiver.as_class
        return self.receiver.type if self.receiver else None

    @property
    def flavor(self) -> Enum | None:
        if isinstance(self.callee, Symbol):
            return self.callee.flavor
        known = self.callee.library_base if isinstance(self.callee, Class) else self.owner
        return known.flavor if known else None

    def is_method(self, owner: str, *methods: str) -> bool:
        """Whether it calls one of these methods, or any if none is named, on that library class or a subclass."""
        if self.method is None or (methods and self.method not in methods):
            return False
        return self.owner is not None and owner in self.owner.ancestors

    def constructs(self, *classes: str) -> bool:
        """Whether it calls one of these library classes, or a library or project subclass."""
        return self.result.type is not None and self.result.is_a(*classes) and self._calls_a_class

    def argument(self, name: str, position: int | None = None) -> Argument | None:
        """Returns the argument for a parameter. `position` serves if the signature does not place the parameter."""
        if found := self.binding.given.get(name):
            return found
        is_placed = self.binding.signature.takes(name) or (self.signature and not self.signature.has_varargs)
        return None if is_placed or position is None else next(iter(self.positional[position:]), None)

    def value(self, name: str, position: int | None = None) -> Value | None:
        """Returns the argument's value, or its library default if it is certainly not given, or else None."""
        if argument := self.argument(name, position):
            return argument.value
        if self.signature and name in self.signature.defaults and self.lacks(name, position):
            default = self.signature.defaults[name]
            return Const(default) if default is None or isinstance(default, str | int | float) else None
        return None

    def given(self, name: str, position: int | None = None) -> Value | None:
        """Returns the argument's value, `NONE` if it is certainly absent, or None if `*` or `**` may hide it."""
        argument = self.argument(name, position)
        return argument.value if argument else NONE if self.lacks(name, position) else None

    def lacks(self, name: str, position: int | None = None) -> bool:
        """Whether the argument is certainly not given, or is `None`."""
        if argument := self.argument(name, position):
            return argument.value == NONE
        may_be_positional = self.signature is None or name in self.signature.positional
        return not (self.has_hidden_keywords or (self.has_hidden_positionals and may_be_positional))

    def written(self, name: str) -> nodes.Node:
        """Returns the argument as it is written in this call, or else the call."""
        argument = self.argument(name)
        return argument.node if argument and argument.node else self.node

    def is_literal(self, name: str) -> bool:
        """Whether the argument is left out, or is written as a constant in this call."""
        argument = self.argument(name)
        return argument is None or (argument.node is not None and isinstance(argument.node.value, nodes.Constant))

    @cached_property
    def positional(self) -> list[Argument]:
        return [argument for argument in self.arguments if argument.keyword is None]

    @property
    def values(self) -> list[Value]:
        """The values of all its arguments."""
        return [argument.value for argument in self.arguments]

    @property
    def is_whole(self) -> bool:
        """Whether no `*` or `**` hides any of its arguments."""
        return not (self.has_hidden_positionals or self.has_hidden_keywords)

    @cached_property
    def signature(self) -> Signature | None:
        """The signature of the library function, constructor or method that it reaches."""
        callee, entry = self.callee, None
        if isinstance(callee, Symbol):
            entry = callee.table.lookup(callee.name, callee.flavor)
        elif isinstance(callee, Class) and callee.library_base and not callee.find("__init__"):
            entry = callee.library_base.entry()
        elif self.owner and not isinstance(callee, Method):
            entry = self.owner.entry(None if self.method == "__init__" else self.method)
        return entry.signature if entry else None

    @cached_property
    def binding(self) -> Binding[Argument]:
        """Its arguments by parameter: those of the project function that it ran, or else the library's."""
        if self.body and self.body.function:
            return self.bound_to(Signature.of(self.body.function.node.parameters[self.body.receiver is not None :]))
        return self.bound_to(self.signature or _ANYTHING)

    def bound_to(self, signature: Signature) -> Binding[Argument]:
        # Several versions and questions ask about one call, mostly with the same signature.
        if self._bound is None or self._bound.signature is not signature:
            keywords = {each.keyword: each for each in self.arguments if each.keyword}
            self._bound = bind(signature, self.positional, keywords, self.is_whole)
        return self._bound

    @property
    def _calls_a_class(self) -> bool:
        return self.callee.as_class is not None if isinstance(self.callee, Symbol) else isinstance(self.callee, Class)


@dataclass(eq=False)
class Operation(Event):
    """An operator that constants do not decide. `x += y` counts as `+`; "f" is an f-string, ":" a slice."""

    operator: str
    operands: tuple[Value, ...]

    @property
    def is_comparison(self) -> bool:
        return self.operator in COMPARISONS


@dataclass(eq=False)
class Store(Event):
    """`base.name = value`, `base[...] = value` (no name), or a store to a global or nonlocal (no base)."""

    base: Value | None
    name: str | None
    value: Value
    index: Value | None = None


@dataclass(eq=False)
class Indexing(Event):
    """`base[index]`, where nothing is known to have been stored."""

    item: Item


@dataclass(eq=False)
class Access(Event):
    """`base.name` on an object of a library class, where nothing is known to have been stored."""

    base: Value
    name: str


@dataclass(eq=False)
class Lookup(Event):
    """`base[key]` with a constant key, where nothing is known to have been stored."""

    base: Value
    key: Primitive


@dataclass(eq=False)
class Unpacking(Event):
    """`a, b = value`, in an assignment or a loop. `count` leaves out a starred target."""

    value: Value
    count: int
    has_star: bool


@dataclass(eq=False)
class LoopEntered(Event):
    loop: Loop


@dataclass(eq=False)
class FunctionDefined(Event):
    function: Function


@dataclass(eq=False)
class ClassDefined(Event):
    node: nodes.ClassDef
    cls: Class
