"""What the interpreter must be told about the libraries whose code it cannot read."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass

from tf_lint.trace.definitions import Class
from tf_lint.trace.events import Call
from tf_lint.trace.symbols import ApiTable, LibraryType
from tf_lint.trace.values import Value


@dataclass(frozen=True)
class Callback:
    """A function that a library call is given and runs."""

    parameter: str
    position: int | None
    arguments: tuple[str, int] | None = None
    """The parameter, and its position, that holds the callback's arguments."""
    takes_the_rest: bool = False
    """The callback gets the call's remaining arguments."""
    is_certain: bool = False
    """The callback is called exactly once."""
    is_pipe: bool = False
    """The callback gets the method's object, and the method returns what the callback does."""
    default: str | None = None
    """The module's function that is run when the call names none."""


@dataclass(frozen=True)
class Framework:
    """A base class whose objects, when they are called, run `prepare` once and then `forward`."""

    bases: tuple[str, ...]
    plain_bases: tuple[str, ...]
    """Those that hand `forward` the call's own arguments, apart from the `propagated` ones."""
    prepare: str
    prepared_with: str
    """The attribute of the call's first argument that `prepare` is given."""
    forward: str
    propagated: tuple[str, ...]
    """The parameters of `forward` that the framework fills from the outer call."""
    inspected: tuple[str, ...]
    """The methods that are run on any object of a subclass, not only on those that the file makes."""
    feeds: tuple[str, ...]
    """The other base classes, whose objects the library reads batches from by index."""
    steps: dict[str, tuple[str, ...]]
    """For a method of the library's, the object's methods that see each batch, outermost first."""


@dataclass(frozen=True)
class Externals:
    table: ApiTable
    framework: Framework
    described_roots: Collection[str]
    """The libraries in the table. No module of the project shadows one."""
    quiet_roots: Collection[str]
    """The libraries that run the project's code only as `callbacks_of` says."""
    wrappers: Collection[str]
    """The functions that return something which calls their first argument with its own."""
    transparent_decorators: frozenset[str]
    """The decorators that leave a function's arguments and result as they are."""
    dict_methods: Collection[str]
    """The methods of library objects that return a new dict."""
    loaders: Collection[str]
    """The last names of the functions that load what a server keeps for all its requests."""
    data_roots: Collection[str]
    """The libraries whose use is more than plain Python: those in the table, and those of arrays."""
    is_notable: Callable[[Value], bool]
    """Whether a value is, or makes, the kind of object that rules are about. Code that leads to one comes first."""
    notable_words: Collection[str]
    """The attributes whose use makes code worth following."""
    result_type: Callable[[Call], LibraryType | None]
    item_type: Callable[[Value, Value], LibraryType | None]
    callbacks_of: Callable[[Call], tuple[Callback, ...]]
    is_building_block: Callable[[Value], bool]
    """Whether each such object that a loop makes counts, so that the loop is worth unrolling."""
    is_only_a_part: Callable[[Class], bool]
    """Whether an object of this class is only ever a piece of something larger."""
    later_callees: Callable[[Call], list[Value]]
    """The objects that a library call will call, out of the interpreter's sight."""
