"""Makes users' text safe to show, and measures it."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

UNSAFE = re.compile(
    # Controls, line separators, bidirectional overrides, and what XML or UTF-8 cannot hold.
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
    # CI runners obey `##[command]` anywhere in a log line.
    r"|(?<=##)\[|(?<=##vso)\["
)
_WORDS = re.compile(r" *(?:`[^`]{1,40}`|[!-~]+|\S)[.,;:)，。；：、）]*")


def printable(text: str) -> str:
    """Returns one line in which nothing can command a terminal or a CI runner."""
    return UNSAFE.sub(lambda match: _escape(ord(match[0])), text)


def _escape(point: int) -> str:
    return f"\\x{point:02x}" if point < 0x100 else f"\\u{point:04x}"


def width_of(text: str) -> int:
    """Returns how many of a terminal's columns it takes. A Chinese character takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def wrap(text: str, width: int) -> Iterator[str]:
    """Breaks at spaces and between Chinese characters, but not inside short `code`."""
    line, used = "", 0
    for word in _WORDS.findall(text):
        if line and used + width_of(word) > width:
            yield line
            line, used, word = "", 0, word.lstrip()
        line += word
        used += width_of(word)
    yield line


def relative(path: Path, base: Path | None = None) -> str:
    """Returns the path from `base` or the working directory, with `/`. One outside it stays absolute."""
    return _relative(path, str(base or os.getcwd()))  # noqa: PTH109 (called for every finding)


@cache
def _relative(path: Path, base: str) -> str:
    name = (path.relative_to(base) if path.is_relative_to(base) else path).as_posix()
    # At the start of a line, this would be a GitHub workflow command.
    return f"./{name}" if name.lstrip().startswith("::") else name
