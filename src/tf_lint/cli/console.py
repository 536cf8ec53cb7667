"""Writes to a stream that may be a terminal, a closed pipe, or unable to encode Chinese."""

import errno
import os
from pathlib import Path
from typing import TextIO

from tf_lint.catalog.page import Language
from tf_lint.cli.status import UsageError
from tf_lint.config.errors import cannot_write
from tf_lint.core.bilingual import both
from tf_lint.report.phrases import phrase
from tf_lint.report.style import Style
from tf_lint.report.text import printable


class Console:
    def __init__(self, stream: TextIO, language: Language = "en") -> None:
        self.stream = stream
        self.language = language
        size = _terminal_size(stream)
        self.is_terminal = size is not None
        self._encoding = stream.encoding or "utf-8"
        self.style = Style(
            has_color=self._has_color(),
            is_unicode=self._encoding.lower().startswith("utf"),
            columns=(size.columns or None) if size else None,
        )

    def write(self, output: str | bytes) -> None:
        """Bytes, such as a fixed source or a patch, go out untouched."""
        try:
            if isinstance(output, bytes):
                self.stream.buffer.write(output)
            else:
                self.stream.write(output.encode(self._encoding, "backslashreplace").decode(self._encoding))
            self.stream.flush()
        except OSError as error:
            # Python flushes once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.stream.fileno())
            if not _is_closed_pipe(error):
                raise UsageError(
                    both(f"cannot write the output: {error.strerror}", f"无法写入输出：{error.strerror}")
                ) from error

    def note(self, kind: str, message: str) -> None:
        """Writes one line that starts with `error`, `warning` or `hint`."""
        label = self.style.paint(phrase(kind, self.language), "bold" if kind == "hint" else kind)
        self.write(f"{label}{phrase('colon', self.language)}{self.style.prose(printable(message))}\n")

    def _has_color(self) -> bool:
        if os.environ.get("NO_COLOR"):
            return False
        if os.environ.get("FORCE_COLOR"):
            return True
        # The old Windows console prints escape codes as text; newer terminals there set one of these variables.
        is_capable = os.name != "nt" or any(name in os.environ for name in ("WT_SESSION", "TERM", "TERM_PROGRAM"))
        return self.is_terminal and is_capable and os.environ.get("TERM") != "dumb"


def _terminal_size(stream: TextIO) -> os.terminal_size | None:
    """Returns None unless the stream is a terminal. On Windows `isatty` is also true of NUL, which has no size."""
    try:
        return os.get_terminal_size(stream.fileno()) if stream.isatty() else None
    except (OSError, ValueError):
        return None


def _is_closed_pipe(error: OSError) -> bool:
    """Returns whether the reader, `head` perhaps, has seen enough. Windows calls that an invalid argument."""
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL)


def write_file(path: Path, output: str | bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(output if isinstance(output, bytes) else output.encode("utf-8", "backslashreplace"))
    except OSError as error:
        raise UsageError(cannot_write(path, error)) from error
