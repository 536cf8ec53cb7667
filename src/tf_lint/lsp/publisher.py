"""Tells the editor what a new review has changed."""

from collections import Counter

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from tf_lint.lsp.client import Client
from tf_lint.lsp.documents import Document
from tf_lint.lsp.review import Review, Trouble
from tf_lint.lsp.text import Text
from tf_lint.report.summary import keras_reason

STATUS = "tf-lint/status"


class Publisher:
    def __init__(self, server: LanguageServer, client: Client) -> None:
        self._server = server
        self._client = client
        self._troubles: Counter[Trouble] = Counter()
        """How many documents have each. One is shown when it arises, not at every keystroke."""
        self._saved: set[str] = set()

    def pushes(self, document: Document) -> bool:
        """Whether its diagnostics are sent unasked. A client that pulls for files need not do so for cells."""
        return document.is_notebook or not self._client.pulls_diagnostics

    def note_save(self, uri: str) -> None:
        """Its next diagnostics are sent even if they are the same."""
        self._saved.add(uri)

    def show(self, trouble: Trouble) -> None:
        self._server.window_show_message(types.ShowMessageParams(trouble.kind, f"tf-lint: {trouble.message}"))

    def update(self, before: Review | None, after: Review | None) -> None:
        either = after or before
        assert either is not None
        self._update_troubles(before, after)
        if self._client.wants_status and after and (before is None or _status(before) != _status(after)):
            self._server.protocol.notify(STATUS, _status(after))
        old, new = _diagnostics(before), _diagnostics(after)
        if self.pushes(either.document):
            is_saved = either.document.uri in self._saved
            for uri in {text.uri for text in old} - {text.uri for text in new}:
                self._push(uri, [], None)
            for text, diagnostics in new.items():
                if is_saved or old.get(text) != diagnostics:
                    self._push(text.uri, diagnostics, text.version)
        elif old.keys() == new.keys() and old != new and self._client.refreshes_diagnostics:
            # The client asks by itself only when the document's own text changes.
            self._server.workspace_diagnostic_refresh(None)
        self._saved.discard(either.document.uri)
        if before and after and before.basis != after.basis and self._client.refreshes_hints:
            self._refresh_hints(before.document, after.document)

    def _refresh_hints(self, before: Document, after: Document) -> None:
        """The client asks by itself for the text that was edited, but not for its importers or the other cells."""
        if before is after or after.is_notebook:
            self._server.workspace_inlay_hint_refresh(None)

    def _update_troubles(self, before: Review | None, after: Review | None) -> None:
        for trouble in after.troubles if after else ():
            if trouble not in self._troubles:
                self.show(trouble)
            self._troubles[trouble] += 1
        self._troubles -= Counter(before.troubles if before else ())

    def _push(self, uri: str, diagnostics: list[types.Diagnostic], version: int | None) -> None:
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))


def _status(review: Review) -> dict[str, object]:
    """Returns what a status bar shows: the Keras that was assumed, and why the findings may be incomplete."""
    keras = review.keras and {"version": review.keras.version, "reason": keras_reason(review.keras, review.language)}
    failures = [trouble.message for trouble in review.troubles if trouble.kind is types.MessageType.Error]
    return {"uri": review.document.uri, "keras": keras, "failures": failures}


def _diagnostics(review: Review | None) -> dict[Text, list[types.Diagnostic]]:
    return {text: review.diagnostics(cell) for cell, text in review.document.cells()} if review else {}
