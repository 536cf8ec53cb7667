"""The files and notebooks that are open.

pygls's own copies are not used: it also breaks lines at a form feed or U+2028, after which edits corrupt the text.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from tf_lint.config.files import absolute
from tf_lint.lsp.text import Text
from tf_lint.source.files import kind_of, source_of_text
from tf_lint.source.notebook import kernel_of, source_of_cells
from tf_lint.source.source import Kind, Source


@dataclass(frozen=True, eq=False)
class Document:
    """Every edit makes a new one."""

    uri: str
    path: Path
    """Where it is linted. For one that was never saved, there is no such file."""
    texts: tuple[Text | None, ...]
    """A file's one text; or each cell's, with None for those that are not Python."""
    is_notebook: bool = False
    kernel: tuple[int, ...] = ()
    cell_uris: tuple[str, ...] = ()
    """Of all a notebook's cells, whatever their language."""

    @cached_property
    def source(self) -> Source:
        if self.is_notebook:
            return source_of_cells(self.path, [text.content if text else None for text in self.texts], self.kernel)
        return source_of_text(self.path, self.text(None).written)

    def text(self, cell: int | None) -> Text:
        text = self.texts[(cell or 1) - 1]
        assert text is not None
        return text

    def cells(self) -> Iterator[tuple[int | None, Text]]:
        """Yields each Python text, numbered as in a finding's location."""
        return ((number if self.is_notebook else None, text) for number, text in enumerate(self.texts, 1) if text)

    def cell_of(self, uri: str) -> int | None:
        return next(cell for cell, text in self.cells() if text.uri == uri)


class Documents:
    def __init__(self, encoding: str) -> None:
        self.by_uri: dict[str, Document] = {}
        self._encoding = encoding

    def holding(self, uri: str) -> Document | None:
        """Returns the document that has this file or cell."""
        return next((each for each in self.by_uri.values() if any(text.uri == uri for _, text in each.cells())), None)

    def notebook_of(self, uri: str) -> Document | None:
        """Returns the notebook that has this cell, which may be in any language."""
        return next((each for each in self.by_uri.values() if uri in each.cell_uris), None)

    def open(self, item: types.TextDocumentItem, home: Path) -> None:
        """A document with no file of its own is linted as if it were in `home`."""
        path = _path_of(item.uri, home, ".py")
        if kind_of(path) is Kind.NOTEBOOK and item.language_id == "python":
            path = path.with_suffix(".ipynb.py")  # The editor shows the notebook as a script.
        is_python = item.language_id == "python" or item.uri.lower().endswith(".py")
        if is_python or kind_of(path) is Kind.DEPENDENCIES:
            self.by_uri[item.uri] = Document(item.uri, path, (self._text(item),))

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        self._edit(params.text_document.uri, params.text_document, params.content_changes)

    def close(self, uri: str) -> None:
        self.by_uri.pop(uri, None)

    def open_notebook(self, params: types.DidOpenNotebookDocumentParams, home: Path) -> None:
        notebook = params.notebook_document
        texts = self._cell_texts(notebook.cells, params.cell_text_documents, {})
        metadata: dict[str, object] = notebook.metadata if isinstance(notebook.metadata, dict) else {}
        # VS Code wraps the file's metadata in its own.
        kernel = kernel_of(metadata.get("metadata", metadata))
        path, uris = _path_of(notebook.uri, home, ".ipynb"), tuple(cell.document for cell in notebook.cells)
        self.by_uri[notebook.uri] = Document(notebook.uri, path, texts, True, kernel, uris)

    def change_notebook(self, params: types.DidChangeNotebookDocumentParams) -> None:
        uri, change = params.notebook_document.uri, params.change.cells
        if change is None or (notebook := self.by_uri.get(uri)) is None:
            return
        if structure := change.structure:
            # A cell that moves is not opened again.
            known = {text.uri: text for _, text in notebook.cells()}
            start, end = structure.array.start, structure.array.start + structure.array.delete_count
            cells, texts, uris = structure.array.cells or (), list(notebook.texts), list(notebook.cell_uris)
            texts[start:end] = self._cell_texts(cells, structure.did_open or (), known)
            uris[start:end] = [cell.document for cell in cells]
            self.by_uri[uri] = replace(notebook, texts=tuple(texts), cell_uris=tuple(uris))
        for content in change.text_content or ():
            self._edit(uri, content.document, content.changes)

    def _edit(
        self,
        uri: str,
        target: types.VersionedTextDocumentIdentifier,
        changes: Sequence[types.TextDocumentContentChangeEvent],
    ) -> None:
        def edited(text: Text) -> Text:
            for change in changes:
                text = text.changed(change, target.version)
            return text if changes else replace(text, version=target.version)

        if document := self.by_uri.get(uri):
            texts = tuple(edited(text) if text and text.uri == target.uri else text for text in document.texts)
            self.by_uri[uri] = replace(document, texts=texts)

    def _cell_texts(
        self, cells: Sequence[types.NotebookCell], opened: Sequence[types.TextDocumentItem], known: dict[str, Text]
    ) -> tuple[Text | None, ...]:
        texts = known | {item.uri: self._text(item) if item.language_id == "python" else None for item in opened}
        return tuple(texts.get(cell.document) if cell.kind == types.NotebookCellKind.Code else None for cell in cells)

    def _text(self, item: types.TextDocumentItem) -> Text:
        return Text(item.uri, item.text, self._encoding, item.version)


def _path_of(uri: str, home: Path, suffix: str) -> Path:
    # Neovim calls a buffer with no name `file://`.
    if (name := to_fs_path(uri)) and Path(name).name:
        return absolute(Path(name[0].upper() + name[1:]))  # pygls puts a drive letter in lower case.
    return home / f"untitled_{hashlib.sha256(ascii(uri).encode()).hexdigest()[:8]}{suffix}"
