"""Fixes as a unified diff."""

import os
from collections.abc import Sequence

from tf_lint.engine.request import Change
from tf_lint.fixes.apply import unified_diff
from tf_lint.report.style import Style
from tf_lint.report.text import printable, relative

_ROLES = {"+": "added", "-": "removed", "@": "code"}


def patch(changes: Sequence[Change], style: Style) -> str | bytes:
    """Returns exact bytes for `git apply` and `patch`, but only printable text for a terminal."""
    # git patches no file through a symlink, and a file that was found under two names must be patched once.
    named = {_name(change): change for change in changes}
    if style.columns is None:
        return b"".join(_exact(change, name) for name, change in named.items())
    text = "".join(unified_diff(change.before, change.after, name) for name, change in named.items())
    lines = [printable(line.rstrip("\r").expandtabs(4)) for line in text.split("\n")]
    return "\n".join(style.paint(line, _ROLES[line[0]]) if line[:1] in _ROLES else line for line in lines)


def _exact(change: Change, name: str) -> bytes:
    if change.saved is None:
        return unified_diff(change.before, change.after, name).encode("utf-8", "backslashreplace")
    before, after = (content.decode("utf-8", "surrogateescape") for content in change.saved)
    return unified_diff(before, after, name).encode("utf-8", "surrogateescape")


def _name(change: Change) -> str:
    name = relative(change.path.resolve() if change.path.is_symlink() else change.path)
    if change.cell is not None:
        return f"{printable(name)}:cell {change.cell}"
    if printable(name) == name and not name.startswith('"'):
        return name
    # git's quoting, which leaves nothing that could command a terminal.
    spelled = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\[' else f"\\{byte:03o}" for byte in os.fsencode(name))
    return f'"{"".join(spelled)}"'
