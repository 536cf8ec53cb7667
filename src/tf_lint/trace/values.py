"""What an expression can evaluate to.

What the interpreter can work out is a constant, a collection, a library symbol or a project definition. All else is
a `Term` that records how it came about, so that questions such as "is this a tensor?" can be answered afterwards.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tf_lint.core.undecided import Reason
from tf_lint.trace.symbols import ApiTable, LibraryType, common_type, type_named

if TYPE_CHECKING:
    from tf_lint.trace.definitions import Class, Function
    from tf_lint.trace.events import Call, Event, Operation
    from tf_lint.trace.places import Frame, Loop, Place

MAX_OPTIONS = 12

Primitive = str | int | float | bool | None


class Value:
    type: LibraryType | None = None
    """The library class that it is an instance of, directly or through a project class."""

    def is_a(self, *classes: str) -> bool:
        return self.type is not None and not self.type.ancestors.isdisjoint(classes)

    def is_made_by(self, *names: str) -> bool:
        """Whether it is the result of one of these library functions or classes."""
        return (call := self.origin) is not None and call.name in names

    @property
    def origin(self) -> Call | None:
        """The call that made it."""
        return None

    @property
    def options(self) -> tuple[Value, ...]:
        """What it is on each branch, leaving out a `None` that stands beside real values."""
        return (self,)


@dataclass(frozen=True)
class Const(Value):
    value: Primitive


NONE = Const(None)


@dataclass(frozen=True, eq=False)
class Symbol(Value):
    """A name in any library, builtins included."""

    path: str
    """As the user reached it: `tensorflow.keras.layers.Convolution2D`."""
    name: str
    """Canonical: `keras.layers.Conv2D`."""
    flavor: Enum | None
    """None too when branches disagree on which edition of the library it is from."""
    table: ApiTable

    @cached_property
    def as_class(self) -> LibraryType | None:
        return type_named(self.name, self.flavor, self.table)

    @cached_property
    def owner(self) -> Symbol | None:
        """The library class that it is an attribute of."""
        parent = symbol_at(self.path.rpartition(".")[0], self.table)
        return parent if parent.as_class else None

    @cached_property
    def root(self) -> str:
        return self.path.partition(".")[0]


@cache
def symbol_at(path: str, table: ApiTable) -> Symbol:
    return Symbol(path, table.canonical(path), table.flavor_of(path), table)


@dataclass(frozen=True)
class ProjectModule(Value):
    path: Path


@dataclass(frozen=True, eq=False)
class Sequence(Value):
    """A tuple, or a list or set at one moment. If it is not exact, its items may be absent, repeated or reordered."""

    kind: Literal["tuple", "list", "set"]
    items: tuple[Value, ...]
    is_exact: bool = True
    fields: tuple[str, ...] = ()
    """Those of a named tuple."""
    passes: tuple[Loop, ...] = ()
    """The nested loops on each of whose passes it gained its one item, if it has no other."""
    is_spelt: bool = False
    """Though it is not exact, its items are in order, and each `Element` of no loop stands for all of its iterable."""


@dataclass(frozen=True, eq=False)
class Mapping(Value):
    """A dict at one moment. If it is not exact, its keys may be absent, and it may have others."""

    entries: dict[Primitive, Value]
    is_exact: bool = True
    merged: tuple[Value, ...] = ()
    """Values of unknown content that were merged into it, such as `super().get_config()`."""
    every: Value | None = None
    """What stands for each of its values, while it is as a comprehension made it."""


@dataclass(eq=False)
class Container(Value):
    """A list, set or dict that can change. Events hold snapshots of them, except as a call's receiver."""

    place: Place
    cells: dict[str, Value] = field(default_factory=dict)
    takes_defaults: bool = False
    """What is stored in its attributes is a setting's default, as in a `ConfigDict`."""


@dataclass(eq=False)
class OneOf(Value):
    """Branches disagree."""

    alternatives: tuple[Value, ...]

    def __post_init__(self) -> None:
        self._options = tuple([each for each in self.alternatives if type(each) is not Const or each.value is not None])
        self.type = common_type(each.type for each in self._options)

    @property
    def options(self) -> tuple[Value, ...]:
        return self._options


class Term(Value):
    """A value that is known by how it came about. Two terms are the same object only if they are identical."""

    attributes: dict[str, Value] | None = None
    members: dict[str, Member] | None = None


class Unknown(Term):
    def __init__(self, type: LibraryType | None = None, reason: Reason | None = None) -> None:
        self.type = type
        self.reason = reason


@dataclass(eq=False)
class Parameter(Term):
    """An argument of a function whose caller is unknown."""

    name: str
    function: Function
    annotation: Symbol | None = None


@dataclass(eq=False)
class Result(Term):
    """What a library call, a layer or an opaque call returned. A library object is the result of its class."""

    call: Call

    @property
    def origin(self) -> Call:
        return self.call


@dataclass(eq=False)
class Instance(Term):
    """An object of a project class. With no call, it stands for any object of that class."""

    cls: Class
    call: Call | None
    rehearsal: Frame | None = None
    """What its framework will run when a library calls it, with an unknown input."""

    def __post_init__(self) -> None:
        self.type = self.cls.library_base

    @property
    def origin(self) -> Call | None:
        return self.call


@dataclass(eq=False)
class Member(Term):
    """`base.name`, where nothing is known to have been stored."""

    base: Value
    name: str
    first_read: Event | None = None
    """One term stands for every read of a term's member."""


@dataclass(eq=False)
class Item(Term):
    """`base[index]`, or a part of `base` that was unpacked. A slice is a `Computed` whose operator is ":"."""

    base: Value
    index: Value
    written: Event | None = None
    """The subscript, unless it was unpacked."""
    among: int | None = None
    """If it was unpacked, the number of parts that were taken."""


@dataclass(eq=False)
class Element(Term):
    """What a loop draws from `iterable`: another value on each pass."""

    iterable: Value
    loop: Loop | None


@dataclass(eq=False)
class Computed(Term):
    operation: Operation


@dataclass(eq=False)
class Carried(Term):
    """A variable that a loop changes: `first` on the first pass, and something else later."""

    first: Value
    loop: Loop
    last: Value | None = None
    """What a pass leaves in the variable, if that was followed."""


def constant(value: Value | None) -> Primitive:
    """Returns the number, string or boolean behind a value, or None if it is not a constant."""
    return value.value if isinstance(value, Const) else None
