"""What the server does about each message of one editor."""

import asyncio
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from tf_lint.config.files import absolute
from tf_lint.lsp import actions
from tf_lint.lsp.client import Client
from tf_lint.lsp.documents import Document, Documents
from tf_lint.lsp.edits import differences, workspace_edit
from tf_lint.lsp.hover import hover
from tf_lint.lsp.publisher import Publisher
from tf_lint.lsp.review import Review, Trouble
from tf_lint.lsp.reviewer import Reviewer

_WATCHED = "**/*.{py,ipynb,toml,txt,in,cfg,yml,yaml,json}", "**/*.{csv,dat,data,ini,npy,npz,tsv}", "**/Pipfile"
_SECONDS_BETWEEN_LOOKS = 2


class Editor:
    def __init__(self, server: LanguageServer, client: Client) -> None:
        self._server = server
        self._client = client
        self._documents = Documents(client.encoding)
        self._publisher = Publisher(server, client)
        self._reviewer = Reviewer(self._documents, client, self._publisher.update)
        self._is_watching = False

    def initialized(self, _: types.InitializedParams) -> None:
        if self._is_watching:
            return
        self._is_watching = True
        if not self._client.watches_files:
            self._look_at_disk()
            return
        watchers = [types.FileSystemWatcher(pattern) for pattern in _WATCHED]
        # A folder that is moved or deleted gives no event for its files.
        watchers.append(types.FileSystemWatcher("**/*", types.WatchKind.Create | types.WatchKind.Delete))
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        self._server.client_register_capability(types.RegistrationParams([registration]))

    def did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        self._documents.open(params.text_document, self._home())
        self._reviewer.invalidate(params.text_document.uri)

    def did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        self._documents.change(params)
        self._reviewer.invalidate(params.text_document.uri)

    def did_save(self, params: types.DidSaveTextDocumentParams) -> None:
        self._publisher.note_save(params.text_document.uri)
        self._reviewer.invalidate(params.text_document.uri)

    def did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._documents.close(params.text_document.uri)
        self._reviewer.invalidate()

    def did_open_notebook(self, params: types.DidOpenNotebookDocumentParams) -> None:
        self._documents.open_notebook(params, self._home())
        self._reviewer.invalidate(params.notebook_document.uri)

    def did_change_notebook(self, params: types.DidChangeNotebookDocumentParams) -> None:
        self._documents.change_notebook(params)
        self._reviewer.invalidate(params.notebook_document.uri)

    def did_close_notebook(self, params: types.DidCloseNotebookDocumentParams) -> None:
        self._documents.close(params.notebook_document.uri)
        self._reviewer.invalidate()

    def did_change_elsewhere(self, _: object) -> None:
        self._reviewer.invalidate()

    async def diagnostic(self, params: types.DocumentDiagnosticParams) -> types.DocumentDiagnosticReport:
        document = self._documents.holding(params.text_document.uri)
        if document is None or self._publisher.pushes(document):
            return types.RelatedFullDocumentDiagnosticReport([])
        if self._reviewer.is_idle:
            self._reviewer.invalidate(document.uri)  # The client may know of a change on disk that we do not.
        review = await self._reviewer.current(document.uri)
        return types.RelatedFullDocumentDiagnosticReport(review.diagnostics(None) if review else [])

    async def hover(self, params: types.HoverParams) -> types.Hover | None:
        review = await self._review_of(params.text_document.uri)
        return hover(review, params.text_document.uri, params.position, self._client) if review else None

    async def inlay_hint(self, params: types.InlayHintParams) -> list[types.InlayHint]:
        uri = params.text_document.uri
        if (review := await self._review_of(uri)) is None or not review.basis:
            return []
        document, cell = review.document, review.document.cell_of(uri)
        shapes = await self._reviewer.ask(lambda moment: moment.shapes(document))
        placed = ((document.text(cell).outgoing(at.start), label) for at, label in shapes if at.cell == cell)
        return [
            types.InlayHint(position, label, types.InlayHintKind.Type, padding_left=True)
            for position, label in placed
            if params.range.start <= position <= params.range.end
        ]

    async def code_action(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, only = params.text_document.uri, params.context.only
        # VS Code asks for a notebook's fixes on its first cell, which need not be Python.
        holder = self._documents.holding(uri)
        review = await self._current(holder or (self._documents.notebook_of(uri) if only else None))
        if review is None:
            return []
        offered: list[types.CodeAction] = []
        if holder and actions.is_wanted(actions.QUICK_FIX, only):
            offered += actions.quick_fixes(review, uri, params.range, self._client)
        if (kind := actions.fix_all_kind(review, only)) and (action := actions.fix_all(review, kind)):
            is_asked_for = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
            if self._client.resolves_edits and not only:
                offered.append(action)
            elif only or is_asked_for:
                offered.append(await self.resolve_code_action(action))
        return offered

    async def resolve_code_action(self, action: types.CodeAction) -> types.CodeAction:
        if action.edit is None and (document := self._documents.by_uri.get(str(action.data))):
            result = await self._reviewer.ask(lambda moment: moment.fix(document))
            if document is not self._documents.by_uri.get(document.uri):
                raise JsonRpcContentModified
            for notice in result.warnings:
                self._publisher.show(Trouble(types.MessageType.Warning, f"{notice.path}: {notice.message}"))
            replacements = [each for change in result.changes for each in differences(change)]
            action.edit = workspace_edit(document, replacements, self._client)
        return action

    async def _review_of(self, uri: str) -> Review | None:
        """Of the text that a request's positions refer to. None if that has been edited since."""
        return await self._current(self._documents.holding(uri))

    async def _current(self, document: Document | None) -> Review | None:
        review = await self._reviewer.current(document.uri) if document else None
        return review if review and review.document is document else None

    def _home(self) -> Path:
        workspace = self._server.workspace
        folders = [*(to_fs_path(folder.uri) for folder in workspace.folders.values()), workspace.root_path]
        return absolute(Path(next(filter(None, folders), ".")))

    def _look_at_disk(self) -> None:
        """Looks for changes now and then, for a client that does not watch files, such as Neovim on Linux."""
        if self._reviewer.is_idle:
            self._reviewer.invalidate()
        asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_LOOKS, self._look_at_disk)
