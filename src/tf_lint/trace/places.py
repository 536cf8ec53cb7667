"""Where something happened: the calls, loops, branches and `with` blocks around it, across functions and files."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from tf_lint.syntax import nodes
from tf_lint.syntax.tree import Tree

if TYPE_CHECKING:
    from tf_lint.trace.definitions import Function
    from tf_lint.trace.events import Call
    from tf_lint.trace.values import Value

P = TypeVar("P", bound="Place")


class RunKind(Enum):
    MAIN = "the linted file's top-level code, run as a script"
    IMPORT = "an imported module's top-level code"
    STANDALONE = "a function of the linted file, called by someone unknown"
    PREPARATION = "a method, run only to learn what it may store on `self`"
    REHEARSAL = "the methods that a library will call on an object, run only to learn what they return"

    @cached_property
    def is_hidden(self) -> bool:
        """Whether its events are kept from rules, since another run shows the same code."""
        return self in (RunKind.PREPARATION, RunKind.REHEARSAL)


@dataclass(frozen=True, eq=False)
class Run:
    kind: RunKind
    linted: Tree
    previous: Run | None = None
    """The run whose final state this one starts from."""

    def then(self, kind: RunKind) -> Run:
        return Run(kind, self.linted, self)

    def follows(self, other: Run) -> bool:
        if other is self or other.kind is RunKind.IMPORT:
            return True
        return self.previous is not None and self.previous.follows(other)


class Place:
    frame: Frame

    def __init__(self, parent: Place | None) -> None:
        self.parent = parent
        self.is_reachable: bool = parent is None or parent.is_reachable
        if parent:
            self.frame = parent.frame

    @property
    def path(self) -> Path:
        return self.frame.tree.source.path

    def outward(self) -> Iterator[Place]:
        """Yields this place and those around it, innermost first."""
        place: Place | None = self
        while place:
            yield place
            place = place.parent

    def around(self, kind: type[P]) -> Iterator[P]:
        return (place for place in self.outward() if isinstance(place, kind))

    def between(self, outer: Place | None) -> Iterator[Place]:
        """Yields the places from this one outward, up to but without `outer`."""
        return takewhile(lambda place: place is not outer, self.outward())

    def is_within(self, outer: Place) -> bool:
        return outer in self.outward()

    @property
    def is_conditional(self) -> bool:
        """Whether its parent can be reached without it being entered."""
        return False

    @property
    def is_repeated(self) -> bool:
        """Whether what happens in it once stands for several passes."""
        return False


class Frame(Place):
    """One execution of a function, or of a module when `function` is None."""

    def __init__(
        self,
        parent: Place | None,
        run: Run,
        tree: Tree,
        function: Function | None = None,
        call: Call | None = None,
        receiver: Value | None = None,
    ) -> None:
        super().__init__(parent)
        self.frame = self
        self.run = run
        self.tree = tree
        self.function = function
        self.call = call
        """None for the frame that a run starts in."""
        self.receiver = receiver
        self.is_local = tree is run.linted
        self.arguments: dict[str, Value] = {}
        self.returned: Value | None = None
        self.preparation: Frame | None = None
        """The run of the method that the framework called first, to set the object up for this one."""

    @property
    def name(self) -> str | None:
        return self.function.name if self.function else None

    @property
    def is_deferred(self) -> bool:
        """Whether it is a generator or a coroutine that is put in a variable, and so runs at some later time."""
        if not (self.call and self.function and self.function.is_lazy):
            return False
        return isinstance(self.call.frame.tree.parent(self.call.node), nodes.Assign)

    @property
    def inputs(self) -> list[Value]:
        """The function's arguments in order, without `self`."""
        return list(self.arguments.values())[self.receiver is not None :]


class Branch(Place):
    """Code that runs when `test` is `outcome`. Code after an early `return` is one too.

    There is no test in an `except` block, a `case`, or a function that a library may call.
    """

    def __init__(
        self,
        parent: Place,
        test: nodes.Expression | None = None,
        value: Value | None = None,
        outcome: bool = True,
        is_taken: bool | None = None,
    ) -> None:
        super().__init__(parent)
        self.test = test
        self.value = value
        self.outcome = outcome
        self.is_taken = is_taken
        """Set when constants decide the test."""
        self.is_reachable = self.is_reachable and is_taken is not False

    @property
    def is_conditional(self) -> bool:
        return not self.is_taken

    @property
    def condition(self) -> nodes.Expression | None:
        """The test as it is written out: `a == b` also for `if same`, after a sole `same = a == b`."""
        bindings = self.frame.tree.scopes.bindings_of(self.test) if isinstance(self.test, nodes.Name) else []
        return (len(bindings) == 1 and bindings[0].value) or self.test


class Loop(Place):
    """A loop or a comprehension. One pass stands for them all, unless it is unrolled."""

    def __init__(
        self, parent: Place, node: nodes.For | nodes.While | nodes.Comprehension, iterable: Value | None
    ) -> None:
        super().__init__(parent)
        self.node = node
        self.iterable = iterable
        self.count: int | None = None
        self.is_unrolled = False
        """Each pass was followed, with its own element."""

    @property
    def is_conditional(self) -> bool:
        return not self.count

    @property
    def is_repeated(self) -> bool:
        return not self.is_unrolled


class Managed(Place):
    """The body of a `with` statement, once for each of its managers."""

    def __init__(self, parent: Place, node: nodes.WithItem, manager: Value) -> None:
        super().__init__(parent)
        self.node = node
        self.manager = manager
