"""From a file's bytes to its source, and from edits to its new bytes."""

import stat
from collections.abc import Sequence
from pathlib import Path

from tf_lint.config.requirements import is_dependency_file
from tf_lint.core.edits import Edit
from tf_lint.source import encoding, notebook, notebook_edits
from tf_lint.source.source import Kind, Source
from tf_lint.source.unreadable import UnreadableError

MEGABYTE = 1_000_000
MAX_CODE_MB = 2
MAX_NOTEBOOK_MB = 200


def kind_of(path: Path) -> Kind:
    if path.suffix.lower() == ".ipynb":
        return Kind.NOTEBOOK
    return Kind.DEPENDENCIES if is_dependency_file(path) else Kind.PYTHON


def read_bytes(path: Path) -> bytes:
    """Refuses a file that is past its limit without reading it."""
    try:
        status = path.stat()
        # Opening a named pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("not-a-file")
        _check_size(status.st_size, kind_of(path))
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError("cannot-open", detail=error.strerror) from None


def source_of_bytes(path: Path, content: bytes) -> Source:
    kind = kind_of(path)
    _check_size(len(content), kind)
    if kind is Kind.NOTEBOOK:
        texts, kernel = notebook.cells_and_kernel(content)
        _check_size(sum(len(text.encode(errors="replace")) for text in texts if text), Kind.PYTHON)
        return notebook.source_of_cells(path, texts, kernel)
    if kind is Kind.DEPENDENCIES:
        # PowerShell's `pip freeze > requirements.txt` writes UTF-16, and pip reads it.
        text = content.decode("utf-16" if content.startswith(encoding.WIDE_MARKS) else "utf-8-sig", "replace")
    else:
        text = encoding.decode(content)
    return Source(path, kind, text, text)


def source_of_text(path: Path, text: str) -> Source:
    """Returns the source of decoded text that is no notebook, such as an editor's. Its coding line is not read."""
    text = text.removeprefix("\ufeff")
    return Source(path, kind_of(path), text, notebook.without_surrogates(text))


def source_of(path: Path, content: bytes | Source) -> Source:
    source = content if isinstance(content, Source) else source_of_bytes(path, content)
    _check_size(len(source.text.encode(errors="replace")), Kind.PYTHON)
    return source


def splice(content: bytes, source: Source, edits: Sequence[Edit]) -> bytes:
    """Returns the file's bytes after sorted edits. Raises UnicodeError if its encoding cannot hold them."""
    if source.kind is Kind.NOTEBOOK:
        return notebook_edits.splice(content, source, edits)
    return encoding.splice(content, edits)


def _check_size(size: int, kind: Kind) -> None:
    cause, limit = ("large-notebook", MAX_NOTEBOOK_MB) if kind is Kind.NOTEBOOK else ("large-code", MAX_CODE_MB)
    if size > limit * MEGABYTE:
        raise UnreadableError(cause, limit=limit)
