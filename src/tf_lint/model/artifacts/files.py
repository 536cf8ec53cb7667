"""What all saved files have in common: a path, and the calls in any script that write or read it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from tf_lint.library import saving
from tf_lint.library.program import CallFact, Program
from tf_lint.library.saving import Use
from tf_lint.model.origins import has_untyped_receiver
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import makers
from tf_lint.trace.paths import in_force
from tf_lint.trace.text import Text, is_same_path, text_of
from tf_lint.trace.values import Value

S = TypeVar("S", bound="SavedFile")


@dataclass(frozen=True, eq=False)
class SavedFile(CallFact):
    """A file or a folder. Its call is the writer or the reader, and may be in an imported helper."""

    use: Use
    location: Value
    """The value that gives its path."""

    @classmethod
    def at(cls: type[S], call: Call | None, program: Program) -> S | None:
        """Returns the file that a call writes or reads. For a hidden run, that of the same code and path."""
        if call is None or not call.run.kind.is_hidden:
            return next((each for each in program.all(cls) if each.call is call), None)
        paths = [text_of(opened(each)).pattern for each in call.values[:1]]
        return next(
            (each for each in program.all(cls) if each.call.node is call.node and each.path.pattern in paths), None
        )

    @cached_property
    def path(self) -> Text:
        return text_of(self.location)

    @property
    def is_written(self) -> bool:
        return self.use not in saving.READERS

    @property
    def is_temporary(self) -> bool:
        return any((call.name or "").startswith("tempfile.") for call in makers(self.location))

    @cached_property
    def writers(self: S) -> list[S]:
        """All of its kind that the program writes to the same path, at any time, in order."""
        written = (each for each in self.program.all(type(self)) if each.is_written)
        return [each for each in written if is_same_path(each.location, self.location)]

    @property
    def writer(self: S) -> S | None:
        """The last of `writers` that comes before it."""
        earlier = (each for each in reversed(self.writers) if each.is_reachable and each.call.precedes(self.call))
        return next(earlier, None)

    @cached_property
    def may_be_replaced(self) -> bool:
        """Whether the program may copy, download or unpack another file over it, after its own last write."""
        program, last = self.program, self.writer
        copies = program.calls_of(*saving.REPLACERS)
        places = [(call, call.value(*saving.REPLACERS[call.name or ""])) for call in copies]
        places += [(call, call.value("path", 0)) for call in program.method_calls("extractall")]
        return any(
            call.precedes(self.call) and not (last and call.precedes(last.call)) and _may_hold(place, self.location)
            for call, place in places
        )

    @cached_property
    def writers_elsewhere(self) -> list[SavedFile]:
        """The writes of its path in the nearest other scripts that have any. Each belongs to its own program."""
        index = self.program.index
        found = index.writers(self.path, self.program) if index and not self.is_temporary else ()
        return [each for each in found if isinstance(each, SavedFile)]

    @cached_property
    def readers_elsewhere(self) -> list[SavedFile]:
        """The reads of its path in the other scripts for which this one is among the nearest writers."""
        index = self.program.index
        found = index.readers(self.path, self.program) if index and not self.is_temporary else ()
        return [each for each in found if isinstance(each, SavedFile)]


@dataclass(frozen=True, eq=False)
class ObjectFile(SavedFile):
    """A pickle, or what the `save` method of an object of unknown class writes."""

    content: Value
    """The object that goes into it or comes out."""

    @classmethod
    def find(cls, program: Program) -> Iterator[ObjectFile]:
        for call in program.calls_of(*saving.PICKLERS):
            use, parameter, position = saving.PICKLERS[call.name or ""]
            if (file := call.value(parameter, position)) and call.arguments:
                yield cls(call, program, use, opened(file), call.values[0] if use is Use.PICKLE else call.result)
        for call in program.method_calls("save"):
            if call.receiver and has_untyped_receiver(call, program) and (path := call.value("filepath", 0)):
                yield cls(call, program, Use.SAVE, path, call.receiver)

    @property
    def original(self) -> ObjectFile | None:
        """The one write that this reads, in this script or another."""
        own = {each.call: each for each in self.writers if each.is_reachable}
        found: list[SavedFile] = [own[call] for call in in_force(own, self.call)]
        found = found or [*own.values(), *self.writers_elsewhere]
        return found[0] if len(found) == 1 and isinstance(found[0], ObjectFile) else None


def _may_hold(place: Value | None, path: Value) -> bool:
    """Whether a place is the path or a folder on the way to it. With none, it is the working directory."""
    folders = [part for part in text_of(place).parts if part != "."] if place else []
    starts = [part for part in text_of(path).parts if part != "."][: len(folders)]
    return place is None or is_same_path(place, path) or starts == folders


def pickled(load: Call | None, program: Program) -> ObjectFile | None:
    """Returns the one write of what a call unpickles."""
    file = ObjectFile.at(load, program) if load and load.name in saving.PICKLERS else None
    return file.original if file else None


def opened(file: Value) -> Value:
    """Returns the path behind `open(path)` or `path.open()`, or else the value itself."""
    call = file.origin
    if call and call.name in saving.OPENERS and call.arguments:
        return call.values[0]
    return call.receiver if call and call.receiver and call.method == "open" else file
