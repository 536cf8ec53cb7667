"""Chooses the fixes that can be applied together, applies them, and writes the result."""

import difflib
import errno
import os
import re
import shutil
import tempfile
from bisect import bisect_left, insort
from collections.abc import Iterable, Sequence
from pathlib import Path

from tf_lint.core.edits import Edit
from tf_lint.source.files import source_of_text, splice
from tf_lint.source.notebook import source_of_cells
from tf_lint.source.notebook_edits import edits_in
from tf_lint.source.source import Kind, Source

_IMPORT = re.compile(r"(?<![^\r\n])(?:import|from) [^\r\n]+")
_KEYWORD = re.compile(r"\A[\s,]*(\w+)=")
_GIT_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class EditPlan:
    """Edits that do not overlap. Equal ones count once; insertions at one offset go in sorted order."""

    def __init__(self) -> None:
        self.edits: list[Edit] = []

    def add(self, fix: Iterable[Edit]) -> bool:
        """Takes all of a fix's edits, or none if one overlaps what is planned or repeats an import or a keyword."""
        edits = self.edits.copy()
        for edit in fix:
            index = bisect_left(edits, edit)
            if edits[index : index + 1] == [edit]:
                continue
            if (index and edits[index - 1].end > edit.start) or (index < len(edits) and edit.end > edits[index].start):
                return False
            if self._repeats(_IMPORT, edit) or self._repeats(_KEYWORD, edit):
                return False
            insort(edits, edit)
        self.edits = edits
        return True

    def _repeats(self, kind: re.Pattern[str], edit: Edit) -> bool:
        """An import may come alone from one fix and with a definition from another. Two may each add `callbacks=`."""
        added = set(kind.findall(edit.text))
        return bool(added) and any(
            added.intersection(kind.findall(other.text)) for other in self.edits if other.start == edit.start
        )


def apply_edits(text: str, edits: Sequence[Edit]) -> str:
    """Returns the text after edits that are sorted and do not overlap."""
    pieces: list[str] = []
    copied = 0
    for edit in edits:
        pieces += text[copied : edit.start], edit.text
        copied = edit.end
    return "".join(pieces) + text[copied:]


def edited(content: bytes | Source, source: Source, edits: Sequence[Edit]) -> bytes | Source:
    """Returns `content`, which reads as `source`, after the edits. Raises UnicodeError if it cannot hold them."""
    if isinstance(content, bytes):
        return splice(content, source, edits)
    if source.kind is not Kind.NOTEBOOK:
        return source_of_text(source.path, apply_edits(source.text, edits))
    texts: list[str | None] = [None] * source.cells[-1].number
    for cell in source.cells:
        texts[cell.number - 1] = apply_edits(source.text[cell.start : cell.end], edits_in(cell, edits))
    return source_of_cells(source.path, texts, source.kernel)


def unified_diff(before: str, after: str, name: str) -> str:
    """Returns the diff of two texts. As for git, only a line feed ends a line."""
    lines = difflib.unified_diff(_GIT_LINE.findall(before), _GIT_LINE.findall(after), name, name)
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def replace_file(path: Path, expected: bytes, content: bytes) -> bool:
    """Writes atomically, through any symlink, keeping the mode. False if the file no longer holds `expected`."""
    target = path.resolve()
    # A rename would get round a read-only file.
    if not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    handle, name = tempfile.mkstemp(dir=target.parent, prefix=".tf-lint-", suffix=".tmp")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        shutil.copymode(target, draft)
        # It holds `content` already when it was fixed under another name, through a symlink.
        if target.read_bytes() not in (expected, content):
            return False
        draft.replace(target)
        return True
    finally:
        draft.unlink(missing_ok=True)
