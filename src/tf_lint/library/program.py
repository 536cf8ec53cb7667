"""A trace of TensorFlow code under the Keras that its project uses, and the facts that rules subscribe to."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from tf_lint.library import table
from tf_lint.library.externals import EXTERNALS
from tf_lint.library.saving import Use
from tf_lint.library.spellings import CURRENT, KERAS2_VERSION, SUPPORTED, Flavor
from tf_lint.syntax.tree import Tree
from tf_lint.trace.defaults import Defaults, Setting
from tf_lint.trace.events import Call, Event
from tf_lint.trace.loader import Loader
from tf_lint.trace.places import Frame
from tf_lint.trace.text import Text
from tf_lint.trace.trace import Trace
from tf_lint.trace.values import Value

F = TypeVar("F", bound="Fact | Event")


class Fact:
    """Something that a rule can subscribe to, by annotating its first parameter with the class."""

    @classmethod
    def find(cls, program: Program) -> Iterable[Fact]:
        raise NotImplementedError

    @property
    def is_reachable(self) -> bool:
        """False in code that the program's constants rule out, where values may contradict each other."""
        return True


@dataclass(frozen=True, eq=False)
class CallFact(Fact):
    """A fact about one call, which may be in an imported function."""

    call: Call
    program: Program

    positions: ClassVar[Mapping[str, int]] = {}
    """Where the call takes its arguments. An object that is only used as a model has no signature to tell."""

    @property
    def is_reachable(self) -> bool:
        return self.call.is_reachable

    @property
    def is_keras3(self) -> bool:
        return self.program.is_keras3(self.call.flavor)

    def given(self, name: str) -> Value | None:
        """Returns an argument's value, `NONE` if it is certainly absent, or None if `*` or `**` may hide it."""
        return self.call.given(name, self.positions.get(name))


class Traffic(NamedTuple):
    """A read or a write of a model's file, somewhere in the project."""

    use: Use
    path: Text
    distance: tuple[int, ...]
    """How far its script is from the one that asks."""


class Index(Protocol):
    """What a program may ask about other files. The facts that it returns belong to other scripts' programs."""

    def writers(self, path: Text, asker: Program) -> Sequence[CallFact]:
        """Returns the writes of a path in the nearest other scripts that have any."""

    def readers(self, path: Text, asker: Program) -> Sequence[CallFact]:
        """Returns the reads of a path in the other scripts for which the asker is among the nearest writers."""

    def importers(self, asker: Program, *, that_save: bool = False) -> Sequence[Program] | None:
        """Returns the programs of the files that may import the asker, directly or not, or None if there are many."""

    def is_stored(self, attribute: str) -> bool:
        """Returns whether any file of the project assigns such an attribute on an object other than `self`."""

    def is_used(self, name: str) -> bool:
        """Returns whether any file of the project has a variable or an attribute of that name."""

    def is_shared(self, attribute: str) -> bool:
        """Returns whether several files of the project have an attribute of that name."""

    def is_tested(self, name: str, module: Path) -> bool:
        """Returns whether a test that may import the module has a variable or an attribute of that name."""

    def is_handed_on(self, name: str, module: Path) -> bool:
        """Returns whether any other importer of the module uses that name other than by calling it."""

    def subfolders(self, path: Text, asker: Program) -> list[str]:
        """Returns the names of the folders in a folder of the project. It is empty if that is not on disk."""

    def respelt(self, path: str, asker: Program) -> str | None:
        """Returns the path on disk that a missing one misspells in one of its parts."""

    def outline(self, path: str, asker: Program) -> str | None:
        """Returns what `source/data_files.py` tells of a file in the project that no script there may write."""

    def traffic(self, asker: Program) -> Sequence[Traffic]:
        """Returns all reads and writes of models in the other scripts, nearest first. It reads the whole project."""

    def loaded(self, load: Call, asker: Program) -> object:
        """Returns the `Network` that was saved to the file which a call reads, or None if that is unknown."""


class Program(Trace, Fact):
    def __init__(
        self,
        tree: Tree,
        loader: Loader,
        keras_version: int | Callable[[], int] = 3,
        other_versions: Callable[[], frozenset[str]] = frozenset,
        index: Index | None = None,
        followed: Collection[Setting] | None = (),
    ) -> None:
        """`other_versions` gives those that the project allows beside the ones of its `keras_version`, or
        `CURRENT` if it allows no older Keras 3.

        The `followed` settings have their defaults, and the others are unknown. None stands for all of them.
        """
        super().__init__(tree, loader, EXTERNALS, Defaults(followed))
        self.index = index
        self._other_versions = other_versions
        self._keras_version = keras_version
        self._facts: dict[type, list[Any]] = {}
        self._reachable: dict[type, list[Any]] = {}

    @classmethod
    def find(cls, program: Program) -> Iterable[Program]:
        return [program]

    @property
    def keras_version(self) -> int:
        return self._keras_version() if callable(self._keras_version) else self._keras_version

    def versions_of(self, flavor: Enum | None) -> frozenset[str]:
        """Returns the versions that the project allows of the Keras which a spelling asks for. None may be either."""
        if flavor is None:
            return self.versions_of(Flavor.KERAS2) | self.versions_of(Flavor.KERAS3)
        is_keras2 = flavor is Flavor.KERAS2 or self.keras_version == 2
        if (others := self._other_versions()) == CURRENT:
            return frozenset([KERAS2_VERSION]) if is_keras2 else CURRENT
        return others | ({KERAS2_VERSION} if is_keras2 else SUPPORTED)

    def on_keras(self, version: int) -> Program:
        """Returns the same events as another Keras would see them. The interpreter does not run again."""
        twin = copy(self)
        # `remembered` keeps its answers under dotted names, and they may depend on the version.
        twin.__dict__ = {key: value for key, value in vars(self).items() if "." not in key}
        twin._keras_version, twin._facts, twin._reachable = version, {}, {}
        return twin

    def following(self, settings: Collection[Setting] | None) -> Program:
        """Returns the same program with these settings at their defaults. The interpreter runs again."""
        return Program(self.tree, self._machine.loader, self._keras_version, self._other_versions, self.index, settings)

    @cached_property
    def with_defaults(self) -> Program:
        """The program as it runs when the user overrides no setting. It is itself if that can make no difference."""
        return self.following(None) if self.defaults.met and self._machine.notable_calls else self

    def neighbour(self, tree: Tree, loader: Loader, index: Index) -> Program:
        """Returns the program of another script, on the same Keras. Its events count as imported: none is local."""
        other = Program(tree, loader, self.keras_version, self._other_versions, index, followed=None)
        for event in other._machine.events:
            event.frame.is_local = False
        return other

    def all(self, kind: type[F]) -> list[F]:
        """Returns the facts of a kind, or the events that are written in the linted file, unreachable ones too."""
        if kind not in self._facts:
            self._facts[kind] = list(kind.find(self) if issubclass(kind, Fact) else self._written(kind))
        return self._facts[kind]

    def reachable(self, kind: type[F]) -> list[F]:
        if kind not in self._reachable:
            self._reachable[kind] = [fact for fact in self.all(kind) if fact.is_reachable]
        return self._reachable[kind]

    def is_keras3(self, flavor: Enum | None) -> bool:
        return flavor is Flavor.KERAS3 and self.keras_version == 3

    def is_tensorflow_code(self, event: Event) -> bool:
        """Whether its file, or a file that led to it, imports TensorFlow or Keras, perhaps through the project."""
        trees = dict.fromkeys(frame.tree for frame in event.place.around(Frame))
        return any(not self.imports.libraries(tree).isdisjoint(table.ROOTS) for tree in trees) or any(
            self.imports.reaches_library(tree, table.ROOTS) for tree in trees
        )

    def _written(self, kind: type[Any]) -> Iterable[Event]:
        return (each for each in self.events(kind) if each.is_local and not (type(each) is Call and each.via))
