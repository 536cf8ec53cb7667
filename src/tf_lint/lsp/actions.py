"""Code actions: a finding's fix, its suppression, and all the safe fixes at once."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from tf_lint.catalog.ruff_checks import RUFF_CHECKS
from tf_lint.config.selection import ALWAYS_ON
from tf_lint.core.findings import SuggestedFix
from tf_lint.lsp.client import Client
from tf_lint.lsp.edits import edit_of_texts, narrowed, workspace_edit
from tf_lint.lsp.phrases import say
from tf_lint.lsp.review import Review
from tf_lint.lsp.suppressing import Suppressor, is_about_file

QUICK_FIX = types.CodeActionKind.QuickFix.value
FIX_ALL = "source.fixAll.tf-lint"
NOTEBOOK_FIX_ALL = f"notebook.{FIX_ALL}"
"""When it saves a notebook, VS Code lets only this kind edit more than one cell."""


def is_wanted(kind: str, only: Sequence[str] | None) -> bool:
    """Kinds form a hierarchy: to ask for `source` is to ask for `source.fixAll.tf-lint` too."""
    return not only or any(not outer or f"{kind}.".startswith(f"{outer}.") for outer in map(_plain, only))


def _plain(kind: str) -> str:
    return kind.value if isinstance(kind, types.CodeActionKind) else kind


def quick_fixes(review: Review, uri: str, selection: types.Range, client: Client) -> Iterator[types.CodeAction]:
    """Yields the actions for the findings on the selection's lines, since a cursor is seldom exactly on one."""
    document, language = review.document, review.language
    cell = document.cell_of(uri)
    chosen = [
        (finding, diagnostic)
        for finding, diagnostic in review.findings_in(cell)
        if diagnostic.range.start.line <= selection.end.line and selection.start.line <= diagnostic.range.end.line
    ]
    for finding, diagnostic in chosen:
        if (fix := finding.fix) and (edit := _edit_of(fix, review, client)):
            title = say("safe-fix" if fix.is_safe else "unsafe-fix", language, fix=fix.message, code=finding.code)
            yield types.CodeAction(title, QUICK_FIX, [diagnostic], is_preferred=fix.is_safe, edit=edit)
    if not chosen:
        return
    suppressor, offered = Suppressor(document.source, cell), set()
    for finding, diagnostic in chosen:
        rule = finding.code if finding.code in RUFF_CHECKS else finding.name
        if finding.code != ALWAYS_ON and (comment := suppressor.edit(finding, rule)) and comment not in offered:
            offered.add(comment)
            title = say("suppress-file" if is_about_file(finding) else "suppress-line", language, rule=rule)
            edit = workspace_edit(document, [comment], client)
            yield types.CodeAction(title, QUICK_FIX, [diagnostic], is_preferred=False, edit=edit)


def _edit_of(fix: SuggestedFix, review: Review, client: Client) -> types.WorkspaceEdit | None:
    """Returns all of a fix's edits, in whichever files, or None if the editor could not make one of them."""
    document = review.document
    placed = [
        (document.text(each.location.cell), each)
        for each in narrowed(fix.by_file.get(document.path, ()), document.source)
    ]
    for each in (each for each in fix.edits if each.location.path != document.path):
        if (text := review.elsewhere[each.location]) is None:
            return None
        placed.append((text, each))
    return edit_of_texts(placed, client)


def fix_all_kind(review: Review, only: Sequence[str] | None) -> str | None:
    """Returns the kind under which a request wants all the safe fixes, or None if it does not want them."""
    kinds = (FIX_ALL, NOTEBOOK_FIX_ALL) if review.document.is_notebook else (FIX_ALL,)
    return next((kind for kind in kinds if is_wanted(kind, only)), None)


def fix_all(review: Review, kind: str) -> types.CodeAction | None:
    """Returns the action without its edit, which takes several rounds of linting."""
    if not any(finding.fix and finding.fix.is_safe for finding, _ in review.findings):
        return None
    return types.CodeAction(say("fix-all", review.language), kind, data=review.document.uri)
