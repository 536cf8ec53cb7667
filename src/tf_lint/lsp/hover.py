"""The page of the rule under the cursor."""

from collections.abc import Iterator

from lsprotocol import types

from tf_lint.catalog.page import Page
from tf_lint.config.selection import find_page
from tf_lint.core.findings import Position
from tf_lint.lsp.client import Client
from tf_lint.lsp.review import Review
from tf_lint.report.rule_page import page_markdown
from tf_lint.source.suppressions import parse_comment

_Subject = tuple[Page | None, Position, Position]


def hover(review: Review, uri: str, position: types.Position, client: Client) -> types.Hover | None:
    cell = review.document.cell_of(uri)
    text = review.document.text(cell)
    at = text.incoming(position)
    subjects = [*_suppressed(review, text.line(at.row), at), *_found(review, cell, at)]
    known = [(page, start, end) for page, start, end in subjects if page]
    if not known:
        return None
    pages = {page.name: page for page, _, _ in known}
    markdown = "\n---\n\n".join(page_markdown(page, review.language) for page in pages.values())
    kind = types.MarkupKind.Markdown if client.shows_markdown else types.MarkupKind.PlainText
    return types.Hover(types.MarkupContent(kind, markdown), text.range(*known[0][1:]))


def _found(review: Review, cell: int | None, at: Position) -> Iterator[_Subject]:
    """Yields the findings at a position, innermost first."""
    for finding, _ in reversed(review.findings_in(cell)):
        start, end = finding.location.start, finding.location.end
        if start <= at < end or at == start:
            yield review.page_of(finding), start, end


def _suppressed(review: Review, line: str, at: Position) -> Iterator[_Subject]:
    """Yields the rule that is pointed at, or all that its comment lists."""
    offset = at.column - 1
    for directive in parse_comment(line):
        if directive.start <= offset < directive.end:
            for rule in [rule for rule in directive.rules if rule.start <= offset < rule.end] or directive.rules:
                start, end = Position(at.row, rule.start + 1), Position(at.row, rule.end + 1)
                yield find_page(review.pages, rule.word), start, end
