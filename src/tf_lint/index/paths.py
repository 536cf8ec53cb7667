"""Whether two scripts mean the same file, though nobody knows which folder either is started in."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from pathlib import Path

from tf_lint.core.sequences import shared_start
from tf_lint.model.guesses import is_stock_file_name, names_a_stage
from tf_lint.project.file_names import words_of
from tf_lint.trace.text import HOLE, NUMBER, Text

_EPOCH_FIELD = re.compile(r"\{\w+(?::[^}]*)?\}")
_ABSOLUTE = re.compile(r"[/\\~]|\w+:")


class Likeness(IntEnum):
    """The lower, the surer."""

    SAME = 0
    """They are one file if the scripts start in their own folders, or in one folder above."""
    SAME_END = 1
    """They end alike, and one starts in a folder that is unknown or on another machine."""


@dataclass(frozen=True)
class ScriptPath:
    """A path as one script spells it."""

    text: Text
    script: Path
    root: Path

    @cached_property
    def end(self) -> list[str]:
        """Its last parts, as far back as they are known. It is empty if the file's own name is not."""
        parts = Text(_EPOCH_FIELD.sub(NUMBER, self.text.pattern)).parts
        start = max((index + 1 for index, part in enumerate(parts) if HOLE in part or part == ".."), default=0)
        return [part for part in parts[start:] if part not in ("", ".")]

    @property
    def words(self) -> list[str]:
        """The words of its name. A SavedModel's numbered folder goes by the one above."""
        return next(filter(None, map(words_of, reversed(self.end))), [])

    def likeness(self, other: ScriptPath) -> Likeness | None:
        """Returns how surely both are one file, or None if they are not."""
        shorter, longer = sorted((self, other), key=lambda each: len(each.end))
        if not shorter.end or not all(map(_is_same_part, reversed(self.end), reversed(other.end))):
            return None
        if self.places[0] == other.places[0] and HOLE not in self.places[0]:
            return Likeness.SAME
        if not self._may_share_project(other):
            return None
        if self.text == other.text or not set(self.places).isdisjoint(other.places):
            return Likeness.SAME
        is_adrift = HOLE in shorter.text.pattern or _ABSOLUTE.match(longer.text.pattern)
        return Likeness.SAME_END if is_adrift or len(shorter.end) == len(longer.end) else None

    def distance(self, script: Path) -> tuple[int, int]:
        """Returns how many folders one goes up, and then down, to reach another script."""
        return _distance(self.script.parts[:-1], script.parts[:-1])

    def _may_share_project(self, other: ScriptPath) -> bool:
        """Folders side by side are often separate projects, each with a `model.h5` of its own."""
        up, down = self.distance(other.script)
        if not up or not down or not is_stock_file_name(self.words):
            return True
        return names_a_stage(self.script.parts[-up - 1]) and names_a_stage(other.script.parts[-down - 1])

    @cached_property
    def places(self) -> list[str]:
        """Where it leads from the script's folder, and from each folder above that in the project."""
        path = self.text.pattern.replace("\\", "/")
        folders = [self.script.parent, *(each for each in self.script.parent.parents if each.is_relative_to(self.root))]
        return [posixpath.normpath(posixpath.join(folder.as_posix(), path)) for folder in folders]


@lru_cache(maxsize=4096)
def _distance(ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[int, int]:
    shared = shared_start(ours, theirs)
    return len(ours) - shared, len(theirs) - shared


def _is_same_part(first: str, second: str) -> bool:
    pairs = ((first, second), (second, first))
    return first == second or any(
        re.fullmatch(r"[\d.]+".join(map(re.escape, pattern.split(NUMBER))), name)
        for pattern, name in pairs
        if pattern.count(NUMBER) in (1, 2, 3)
    )
