"""New code for a fix, and how pieces of it are put together.

Code is held with `\\n` line ends and four-space indents, and takes on the file's own only when it is written.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from string import Formatter

from tf_lint.core.edits import Edit
from tf_lint.fixes.lines import Lines
from tf_lint.source.positions import LINE_END
from tf_lint.syntax import nodes

_TOKEN = re.compile(
    r"""(?P<string>(\"{3}|'{3}|"|')(?:\\.|.)*?\2)|(?P<comment>#[^\n]*)|(?P<newline>\n[ \t]*)|.""", re.DOTALL
)
_PRIMARY = re.compile(r'(?![\d.])[\w.("]+')
_NUMBER = re.compile(r"[\d.][\w.]*(?:(?<=[eE])[-+]\d+)?")
_NEVER_BARE = re.compile(r"[\n,]|:=|^yield\b")
_OPENS_SLOT = re.compile(r"(?:^|[(\[{,:\n]|(?<![=!<>])=|\breturn)[ \t]*\Z")
_CLOSES_SLOT = re.compile(r"[ \t]*(?:\Z|[)\]},:\n])")
_FOUR_SPACES = "    "


@dataclass(frozen=True, slots=True)
class Code:
    """Text, with the imports and definitions that it needs. `text` is None when it cannot be written."""

    text: str | None
    edits: frozenset[Edit] = frozenset()
    valid_from: int = 0
    """The offset from which the file's own names that it uses are bound."""

    def __bool__(self) -> bool:
        return self.text is not None


IMPOSSIBLE = Code(None)
Part = Code | str | nodes.Node


def as_code(lines: Lines, part: Part) -> Code:
    if isinstance(part, Code):
        return part
    if isinstance(part, str):
        return Code(part)
    if lines.is_masked(part.start, part.end):
        return IMPOSSIBLE
    margin, unit = lines.indent(part.start), lines.indent_unit
    text = LINE_END.sub("\n", lines.tree.text(part))
    text = _with_indents(text, lambda indent: indent.removeprefix(margin).replace(unit, _FOUR_SPACES))
    if isinstance(part, nodes.Expression) and not isinstance(part, nodes.Slice) and _NEVER_BARE.search(outline(text)):
        text = f"({text})"
    return Code(text)


def compose(lines: Lines, template: str, *parts: Part) -> Code:
    codes = [as_code(lines, part) for part in parts]
    if not all(codes):
        return IMPOSSIBLE
    pieces = list(Formatter().parse(template))
    text, numbers = "", iter(range(len(parts) + 1))
    for index, (literal, field, _, _) in enumerate(pieces):
        text += literal
        if field is None:
            continue
        number = int(field) if field else next(numbers)
        filling = codes[number].text or ""
        after = "".join(piece[0] + ("" if piece[1] is None else "_") for piece in pieces[index + 1 :])
        is_delimited = _OPENS_SLOT.search(text) and _CLOSES_SLOT.match(after)
        if isinstance(parts[number], (Code, nodes.Expression)) and not is_delimited:
            filling = as_operand(filling, is_receiver=after.startswith("."))
        line = text.rpartition("\n")[2]
        text += indented(filling, line[: len(line) - len(line.lstrip(" "))])
    edits = frozenset(edit for code in codes for edit in code.edits)
    return Code(text, edits, max((code.valid_from for code in codes), default=0))


def as_operand(text: str, is_receiver: bool) -> str:
    """Returns the text, in parentheses unless it binds tighter than any operator."""
    if _PRIMARY.fullmatch(outline(text)) or (not is_receiver and _NUMBER.fullmatch(text)):
        return text
    return f"({text})"


def outline(text: str) -> str:
    """Returns what lies outside all brackets, with `(` for each bracket and `"` for each string."""
    kept, depth = [], 0
    for token in _TOKEN.finditer(text):
        if token[0] in ")]}":
            depth -= 1
        elif depth == 0 and not token["comment"]:
            kept.append('"' if token["string"] else "(" if token[0] in "([{" else token[0])
        depth += token[0] in "([{"
    return "".join(kept)


def indented(text: str, margin: str, unit: str = _FOUR_SPACES) -> str:
    """Indents all lines but the first."""
    return _with_indents(text, lambda indent: margin + indent.replace(_FOUR_SPACES, unit))


def written(lines: Lines, code: Code, offset: int, margin: str | None = None) -> Code:
    """Returns the code as it must be spelled to begin at an offset. The margin defaults to that line's."""
    if code.text is None:
        return code
    text = indented(code.text, lines.indent(offset) if margin is None else margin, lines.indent_unit)
    return replace(code, text=text.replace("\n", lines.newline(offset)))


def _with_indents(text: str, change: Callable[[str], str]) -> str:
    """Leaves blank lines empty, and the insides of strings alone unless they are docstrings."""
    if "\n" not in text:
        return text
    result, depth = "", 0
    for token in _TOKEN.finditer(text):
        piece = token[0]
        if token["newline"]:
            piece = "\n" if text.startswith("\n", token.end()) else "\n" + change(piece[1:])
        elif token["string"] and depth == 0 and re.search(r"^[ \t]*(?:def|class) .*:\n[ \t]*\Z", result, re.MULTILINE):
            piece = re.sub(r"\n([ \t]*)(?=\S)", lambda line: "\n" + change(line[1]), piece)
        depth += (token[0] in "([{") - (token[0] in ")]}")
        result += piece
    return result
