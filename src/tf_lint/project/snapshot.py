"""The files of a run: what is on disk, under any text that has not been saved."""

import contextlib
import hashlib
import os
from collections.abc import Collection, Mapping
from pathlib import Path

from tf_lint.source.bare_code import bare_code
from tf_lint.source.data_files import outline_of
from tf_lint.source.files import read_bytes, source_of
from tf_lint.source.source import Source
from tf_lint.source.unreadable import UnreadableError

Overlays = Mapping[Path, bytes | Source]
"""Unsaved content by absolute path: a file's bytes, or a source that an editor has decoded already."""


def digest_of(content: bytes | Source) -> str:
    if isinstance(content, Source):
        content = b"\xff" + ascii((content.text, content.cells)).encode()
    return hashlib.sha256(content).hexdigest()


class Snapshot:
    """Remembers what it has seen, so a later change on disk needs a new snapshot."""

    def __init__(self, overlays: Overlays | None = None) -> None:
        self.overlays: Overlays = overlays or {}
        self._digests: dict[Path, str] = {}
        self._code_digests: dict[Path, str] = {}
        self._outlines: dict[Path, str | None] = {}
        self._listings: dict[Path, dict[str, bool]] = {}

    def content(self, path: Path) -> bytes | Source:
        """Raises UnreadableError."""
        try:
            content = self.overlays[path] if path in self.overlays else read_bytes(path)
        except UnreadableError as error:
            self._digests[path] = f"{error.cause} {error.details}"
            raise
        self._digests[path] = digest_of(content)
        return content

    def source(self, path: Path) -> Source:
        """Raises UnreadableError."""
        return source_of(path, self.content(path))

    def digest(self, path: Path) -> str:
        """Names the content that was last read, or why there was none."""
        if path not in self._digests:
            with contextlib.suppress(UnreadableError):
                self.content(path)
        return self._digests[path]

    def code_digest(self, path: Path) -> str:
        """Names a module's code, whatever its comments and blank lines are."""
        if path not in self._code_digests:
            try:
                code = bare_code(self.source(path))
            except UnreadableError:
                code = None
            self._code_digests[path] = digest_of(ascii(code).encode()) if code else self.digest(path)
        return self._code_digests[path]

    def has_file(self, folder: Path, name: str) -> bool:
        return self._listing(folder).get(name) is False

    def has_folder(self, folder: Path, name: str) -> bool:
        return self._listing(folder).get(name) is True

    def outline(self, path: Path) -> str | None:
        if path not in self._outlines:
            self._outlines[path] = outline_of(path)
        return self._outlines[path]

    def names_in(self, folder: Path) -> Collection[str]:
        return self._listing(folder).keys()

    def subfolders(self, folder: Path) -> list[str]:
        return sorted(name for name, is_folder in self._listing(folder).items() if is_folder)

    def _listing(self, folder: Path) -> dict[str, bool]:
        """Whether each name is a folder's. Like Python's imports, it tells case apart on every file system."""
        if (listing := self._listings.get(folder)) is None:
            listing = self._listings[folder] = {}
            with contextlib.suppress(OSError, ValueError), os.scandir(folder) as entries:
                for entry in entries:
                    with contextlib.suppress(OSError):
                        listing[entry.name] = entry.is_dir()
            depth = len(folder.parts)
            for path in self.overlays:
                if len(path.parts) > depth and path.parts[:depth] == folder.parts:
                    listing[path.parts[depth]] = len(path.parts) > depth + 1
        return listing
