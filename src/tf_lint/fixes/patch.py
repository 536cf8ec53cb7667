"""Edits on their way to becoming a fix.

Insertions that different fixes make at one offset land in the order of their texts. So a builder inserts only where
any order is right. Elsewhere it rewrites a neighbouring character, which fixes its side and makes rivals wait a round.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

from tf_lint.core.edits import Edit, Fix
from tf_lint.fixes.code import Code
from tf_lint.fixes.lines import Lines
from tf_lint.syntax import nodes


@dataclass(frozen=True, slots=True)
class Patch:
    """`edits` is None when the change cannot be made."""

    lines: Lines
    edits: frozenset[Edit] | None
    comment_edits: frozenset[Edit] = frozenset()
    """Those whose very purpose is to change a comment."""

    def __add__(self, other: Patch) -> Patch:
        if self.edits is None or other.edits is None:
            return Patch(self.lines, None)
        return Patch(self.lines, self.edits | other.edits, self.comment_edits | other.comment_edits)

    def safe(self) -> Fix | None:
        return self.safe_if(True)

    def unsafe(self) -> Fix | None:
        return self.safe_if(False)

    def across(self, *others: Patch) -> Fix | None:
        """Returns the unsafe fix that also makes a patch to each of some other files, or None if any cannot be made."""
        fix = Fix((), is_safe=False) if others and self.edits == frozenset() else self.unsafe()
        rest = {each.lines.tree.source.path: each.unsafe() for each in others}
        if fix is None or None in rest.values():
            return None
        return replace(fix, elsewhere=tuple((path, each.edits) for path, each in sorted(rest.items()) if each))

    def safe_if(self, keeps_behaviour: bool) -> Fix | None:
        """Returns the fix, or None when it cannot be made. One that loses a comment is always unsafe."""
        edits = sorted(self.edits or ())
        if not edits or any(left.end > right.start for left, right in pairwise(edits)):
            return None
        if not all(self._is_allowed(edit) for edit in edits):
            return None
        return Fix(tuple(edits), keeps_behaviour and not self._loses_comment(edits))

    def _is_allowed(self, edit: Edit) -> bool:
        region = self.lines.region(edit.start)
        touched = max(edit.start - 1, 0) if edit.start == edit.end else edit.start
        if edit.start < region.start or edit.end > region.end or self.lines.is_masked(touched, edit.end):
            return False
        return not self._breaks_f_string(edit)

    def _breaks_f_string(self, edit: Edit) -> bool:
        """Before Python 3.12, a placeholder cannot hold its string's quote, a backslash or a line end."""
        if not any(character in edit.text for character in "'\"\\\r\n"):
            return False
        for string in self.lines.tree.all(nodes.FString):
            banned = self.lines.text[string.end - 1] + "\\\r\n"
            for part in string.parts:
                if type(part) is nodes.Placeholder and part.start < edit.start <= edit.end < part.end:
                    return any(character in edit.text for character in banned)
        return False

    def _loses_comment(self, edits: list[Edit]) -> bool:
        return any(
            comment.start < edit.end and edit.start < comment.end and all(comment.text not in e.text for e in edits)
            for edit in edits
            if edit.start < edit.end and edit not in self.comment_edits
            if self.lines.text[edit.start : edit.end] not in edit.text
            for comment in self.lines.tree.module.comments
        )


def impossible(lines: Lines) -> Patch:
    return Patch(lines, None)


def splice(lines: Lines, start: int, end: int, code: Code, before: str = "", after: str = "") -> Patch:
    """Puts code, already spelled for the file, between two offsets. All that it needs must come before it."""
    if code.text is None or start < code.valid_from or any(edit.start > start for edit in code.edits):
        return impossible(lines)
    text = before + code.text + after
    if start == end and any(edit.start == start for edit in code.edits):
        text, end = text + lines.text[start : start + 1], start + 1
    return Patch(lines, code.edits | {Edit(start, end, text)})
