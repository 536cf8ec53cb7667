"""Names the cause when a text does not parse, and respells the valid Python that LibCST refuses."""

import ast
import re
import unicodedata

from tf_lint.source.magics import as_python_reads
from tf_lint.source.positions import LINE_END, line_starts
from tf_lint.syntax.nodes import Unparsed

_TOKEN = re.compile(r"\w+|\S")
_STATEMENT_START = r"(?:^|[:;])\s*"
# Each is named by an example, which needs no translation.
_PYTHON_2 = {
    "`print x`": _STATEMENT_START + r"""(print)(?:\s+(?:not\s+)?\w|\s*["'{`])""",
    "`exec x`": _STATEMENT_START + r"""(exec)(?:\s+\w|\s*["'])""",
    "`raise E, x`": _STATEMENT_START + r"(raise)\s+[\w.]+\s*,",
    "`def f((x, y))`": r"\b(?:def\s+\w+\s*\((?:[^()]*,)?|lambda)\s*(\()",
    "`` `x` ``": r"(`[^`]+`)",
    "`0777`": r"(?<![\w.])(0[0-7]+)\b",
    "`1L`": r"(?<![\w.])((?:\d+|0[xX][\da-fA-F]+)[lL])\b",
    "`ur''`": r"""\b([uU][rR])["']""",
    "`<>`": r"(<>)",
}
_NOISE = re.compile(
    r"^(?:\w+ error: |unsupported syntax on line \d+: |error at \d+:\d+: )+| at byte range.*", re.DOTALL
)
_LONGEST_DETAIL = 100

_INDENT_WITH_TAB = re.compile(r"^ *\t[ \t]*", re.MULTILINE)
_LONE_BACKSLASHES = re.compile(
    r"(?:\A|(?<=\n)(?<!\\\n)(?<!\\\r\n))(?P<first>[ \t]*)\\\r?\n(?:[ \t]*\\\r?\n)*(?P<last>[ \t]*)"
)
_PARENTHESIZED_TARGET = re.compile(r"^([ \t]*)\(([\w.]+)\)(?=[ \t]*:[ \t]*[^\s#])", re.MULTILINE)
_CLASS_WITH_KEYWORD = re.compile(r"\bclass\s+\w[^:=]*=")
_KEYWORD = re.compile(r"\w+\s*=")


def syntax_fault(text: str, origin: int, line: int, column: int, message: str) -> Unparsed:
    """Describes the parser's complaint about `text`, which lies at `origin` in its source. Lines count from 1."""
    if "shorter concatenated string" in message:  # LibCST's words for over 3,000 adjacent strings.
        return Unparsed(origin, origin, "many-strings", "over 3,000 adjacent strings")
    starts = line_starts(text)
    line_start = starts[min(max(line, 1), len(starts)) - 1]
    content = LINE_END.split(text[line_start:], maxsplit=1)[0]
    origin += line_start
    for detail, pattern in _PYTHON_2.items():
        for found in re.finditer(pattern, content):
            if found.start(1) <= column <= found.end():
                return Unparsed(origin + found.start(1), origin + found.end(1), "python2", detail)
    # Pasted code and Chinese input methods bring characters that look like valid ones, or like nothing.
    if not (character := content[column : column + 1]).isascii() and not f"a{character}".isidentifier():
        detail = f"invalid character U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()
        return Unparsed(origin + column, origin + column + 1, "syntax", detail)
    token = _TOKEN.search(content, column)
    start, end = token.span() if token else (min(column, len(content)),) * 2
    return Unparsed(origin + start, origin + end, "syntax", _plain(message))


def too_deep(origin: int) -> Unparsed:
    return Unparsed(origin, origin, "too-deep", "code nested too deeply")


def _plain(message: str) -> str:
    detail = " ".join(_NOISE.sub("", message).split()).rstrip(".")
    if not detail or len(detail) > _LONGEST_DETAIL:
        return "invalid syntax"
    return detail[0].lower() + detail[1:]


def respelled(text: str) -> str:
    """Returns `text` at the same length, without lines that hold only a backslash and without `(name): annotation`.

    A class's keyword that comes before a starred base is starred too: `class A(k=1, *b)` gives `class A(* 1, *b)`.
    Indenting tabs become spaces: LibCST wants a block's indent to begin with its parent's, and Python does not.
    """
    if _INDENT_WITH_TAB.search(text) and as_python_reads(text):
        text = _INDENT_WITH_TAB.sub(lambda indent: " " * len(indent[0]), text)
    for keyword in _keywords_before_bases(text):
        text = text[: keyword.start()] + "*".ljust(len(keyword[0])) + text[keyword.end() :]
    return _PARENTHESIZED_TARGET.sub(r"\1\2  ", _LONE_BACKSLASHES.sub(_blank_line, text))


def _keywords_before_bases(text: str) -> list[re.Match[str]]:
    if not _CLASS_WITH_KEYWORD.search(text) or not (module := as_python_reads(text)):
        return []
    starts, lines = line_starts(text), LINE_END.split(text)

    def offset(node: ast.expr | ast.keyword) -> int:
        return starts[node.lineno - 1] + len(lines[node.lineno - 1].encode()[: node.col_offset].decode())

    return [
        found
        for node in ast.walk(module)
        if isinstance(node, ast.ClassDef) and node.bases
        for keyword in node.keywords
        if (found := _KEYWORD.match(text, offset(keyword), offset(node.bases[-1])))
    ]


def _blank_line(found: re.Match[str]) -> str:
    return ("\n" + (found["first"] or found["last"])).rjust(len(found[0]))
