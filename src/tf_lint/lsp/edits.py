"""Changes to a document, as small as they can be."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

from lsprotocol import types

from tf_lint.core.findings import Replacement
from tf_lint.core.spans import Span
from tf_lint.engine.request import Change
from tf_lint.lsp.client import Client
from tf_lint.lsp.documents import Document
from tf_lint.lsp.text import Text
from tf_lint.source.positions import Locator, split_lines
from tf_lint.source.source import Kind, Source

# A position cannot lie inside a CRLF.
_WORD = re.compile(r"\r\n|\w+|.", re.DOTALL)


def workspace_edit(document: Document, replacements: Iterable[Replacement], client: Client) -> types.WorkspaceEdit:
    return edit_of_texts(((document.text(each.location.cell), each) for each in replacements), client)


def edit_of_texts(replacements: Iterable[tuple[Text, Replacement]], client: Client) -> types.WorkspaceEdit:
    by_uri: dict[str, tuple[Text, list[types.TextEdit]]] = {}
    for text, replacement in replacements:
        edit = types.TextEdit(text.range(replacement.location.start, replacement.location.end), replacement.content)
        by_uri.setdefault(text.uri, (text, []))[1].append(edit)
    texts = by_uri.values()
    if not client.takes_versioned_edits:
        return types.WorkspaceEdit(changes={text.uri: edits for text, edits in texts})
    return types.WorkspaceEdit(
        document_changes=[
            types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(text.uri, text.version), edits)
            for text, edits in texts
        ]
    )


def differences(change: Change) -> Iterator[Replacement]:
    """Yields the words that changed. Replacing the whole text would move the cursor, marks and folds."""
    locator = Locator(Source(change.path, Kind.PYTHON, change.before, change.before))
    for span, content in _changed_words(change.before, change.after, 0):
        yield Replacement(replace(locator.location(span), cell=change.cell), content)


def narrowed(replacements: Iterable[Replacement], source: Source) -> Iterator[Replacement]:
    """Yields only the words that differ where a fix writes whole lines anew, as the formatter's does."""
    locator = Locator(source)
    for replacement in replacements:
        if replacement.location.start.row == replacement.location.end.row:
            yield replacement
            continue
        old = locator.span(replacement.location)
        for span, content in _changed_words(source.text[old.start : old.end], replacement.content, old.start):
            yield Replacement(locator.location(span), content)


def _changed_words(old: str, new: str, origin: int) -> Iterator[tuple[Span, str]]:
    for lines, new_lines in _unequal(split_lines(old), split_lines(new), 0):
        old_words = _WORD.findall(old, lines.start, lines.end)
        yield from _unequal(old_words, _WORD.findall(new_lines), origin + lines.start)


def _unequal(old: list[str], new: list[str], origin: int) -> Iterator[tuple[Span, str]]:
    """Yields each stretch of the old pieces, which start at `origin`, with the text that takes its place."""
    starts = list(accumulate(map(len, old), initial=origin))
    for tag, first, last, new_first, new_last in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            yield Span(starts[first], starts[last]), "".join(new[new_first:new_last])
