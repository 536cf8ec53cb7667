"""Parses a source with LibCST and lowers the result. Deep code needs a high recursion limit and a big stack."""

import gc
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import libcst as cst

from tf_lint.core.spans import Span
from tf_lint.source.bare_code import TOKEN
from tf_lint.source.positions import line_starts
from tf_lint.source.source import Kind, Source
from tf_lint.syntax import codec, nodes
from tf_lint.syntax.faults import respelled, syntax_fault, too_deep
from tf_lint.syntax.lower_statements import Lowering
from tf_lint.syntax.shared_leaves import leaves_shared
from tf_lint.syntax.tree import Tree, children

_REFUSALS = (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError)
# Each `elif` is a level. The interpreter takes more frames for one than lowering does, and would overflow first.
_MOST_NESTED_BRANCHES = 2_500
# A blank line before a top-level statement. Strings and comments are matched so that they are passed over.
_BLOCK_START = re.compile(rf"{TOKEN.pattern}|(?P<gap>\n\r?\n)(?=[\w@])(?!(?:else|elif|except|finally)\b)", TOKEN.flags)


def parse(source: Source) -> Tree:
    """Returns the tree, in which a file or a cell that does not parse is one `Unparsed` statement."""
    with _collector_paused():
        return _joined(source, [_parse_piece(source.code, span) for span in _pieces(source)])


def reparse(source: Source) -> Tree:
    """Does as `parse` for a file that is being edited, but parses only the blocks or cells that have changed."""
    known, spans = _known_pieces(source.path), _blocks(source.code) if source.kind is Kind.PYTHON else _pieces(source)
    texts = [source.code[span.start : span.end] for span in spans]
    for outdated in known.keys() - texts:
        del known[outdated]
    with _collector_paused():
        for text in set(texts) - known.keys():
            known[text] = codec.encode(_parse_piece(text, Span(0, len(text))))
        pieces = [codec.decode(known[text], span.start) for text, span in zip(texts, spans, strict=True)]
    # A block may have been cut in the wrong place, and only the whole file tells what a fault is.
    is_broken = any(isinstance(statement, nodes.Unparsed) for piece in pieces for statement in piece.body)
    return parse(source) if is_broken and source.kind is Kind.PYTHON else _joined(source, pieces)


@lru_cache(maxsize=32)
def _known_pieces(path: Path) -> dict[str, str]:
    """Returns the encoded tree of each piece of a file's last text."""
    return {}


def _blocks(code: str) -> list[Span]:
    cuts = [found.end() for found in _BLOCK_START.finditer(code) if found["gap"]]
    return [Span(start, end) for start, end in pairwise([0, *cuts, len(code)])]


def _joined(source: Source, pieces: Sequence[nodes.Module]) -> Tree:
    body = [statement for piece in pieces for statement in piece.body]
    # A masked magic may look like a comment, but its author wrote none.
    comments = [each for piece in pieces for each in piece.comments if source.text.startswith(each.text, each.start)]
    bound = sorted({name for piece in pieces for name in piece.bound})
    return Tree(source, nodes.Module(0, len(source.text), body, comments, bound))


def libcst_nodes(source: Source) -> Iterator[tuple[cst.CSTNode, Span]]:
    """Yields LibCST's own nodes, parents first, for every file or cell that parses. This costs several parses."""
    from libcst.metadata import MetadataWrapper, PositionProvider

    for span in _pieces(source):
        try:
            module, parsed = _read(source.code[span.start : span.end])
        except _REFUSALS:
            continue
        positions = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
        starts = [*line_starts(parsed), len(parsed)]
        pending: list[cst.CSTNode] = [module]
        while pending:
            node = pending.pop()
            pending += reversed(node.children)
            if (found := positions.get(node)) is None:
                continue
            start, end = (span.start + starts[each.line - 1] + each.column for each in (found.start, found.end))
            yield node, Span(min(start, span.end), min(end, span.end))


def _pieces(source: Source) -> list[Span]:
    if source.kind is Kind.PYTHON:
        return [Span(0, len(source.code))]
    return [Span(cell.start, cell.end) for cell in source.cells]


def _parse_piece(code: str, span: Span) -> nodes.Module:
    text = code[span.start : span.end]
    if "\0" in text:
        at = span.start + text.index("\0")
        return _broken(nodes.Unparsed(at, at + 1, "null-byte", "a NUL byte"))
    try:
        with leaves_shared():
            module, parsed = _read(text)
        lowering = Lowering(code, span.start, span.end, parsed)
        body = lowering.statements(module.body)
    except cst.ParserSyntaxError as error:
        fault = syntax_fault(text, span.start, error.raw_line, error.raw_column, error.message)
        return _broken(replace(fault, cause="tabs") if _counts_on_wide_tabs(text, error) else fault)
    except (cst.CSTValidationError, cst.CSTLogicError, UnicodeEncodeError) as error:
        return _broken(syntax_fault(text, span.start, 1, 0, str(error)))
    except RecursionError:
        return _broken(too_deep(span.start))
    if _is_too_deep(body):
        return _broken(too_deep(span.start))
    lowering.finish()
    return nodes.Module(span.start, span.end, body, lowering.comments, lowering.scope.bound)


def _read(text: str) -> tuple[cst.Module, str]:
    """Returns LibCST's tree, and the text of the same length that it was made from."""
    try:
        return cst.parse_module(text), text
    except _REFUSALS:
        if (other := respelled(text)) == text:
            raise
        return cst.parse_module(other), other


def _counts_on_wide_tabs(text: str, error: cst.ParserSyntaxError) -> bool:
    """Whether the indentation is refused, but is sound if a tab stands for eight spaces, as it did in Python 2."""
    if "indent" not in error.message or "\t" not in text:
        return False
    try:
        cst.parse_module(text.expandtabs())
    except _REFUSALS as other:
        return "indent" not in str(other).partition("\n\n")[0]
    return True


def _is_too_deep(body: Sequence[nodes.Node]) -> bool:
    """Returns whether branches are nested past the limit. Code too short to get there is passed over."""
    pending = [(node, _MOST_NESTED_BRANCHES) for node in body]
    while pending:
        node, room = pending.pop()
        room -= isinstance(node, (nodes.If, nodes.IfExpression))
        if room < 0:
            return True
        if node.end - node.start > room:
            pending += [(child, room) for child in children(node)]
    return False


def _broken(fault: nodes.Unparsed) -> nodes.Module:
    return nodes.Module(fault.start, fault.end, [fault], [], [])


@contextmanager
def _collector_paused() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
