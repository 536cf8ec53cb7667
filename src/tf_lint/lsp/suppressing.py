"""Writes the comment that suppresses a finding."""

import re
import tokenize
from contextlib import suppress
from dataclasses import replace

from tf_lint.catalog.ruff_checks import RUFF_CHECKS
from tf_lint.core.findings import Finding, Position, Replacement
from tf_lint.source.magics import header_end
from tf_lint.source.positions import LINE_END
from tf_lint.source.source import Kind, Source
from tf_lint.source.suppressions import Form, parse_comment

_MUST_STAY_ON_TOP = re.compile(r"#!|\s*#.*coding[:=]")


def is_about_file(finding: Finding) -> bool:
    at, check = finding.location, RUFF_CHECKS.get(finding.code)
    return at.start == at.end == Position(1, 1) or bool(check and check.is_per_file)


class Suppressor:
    """For the findings in one file or cell."""

    def __init__(self, source: Source, cell: int | None) -> None:
        span = next((slice(each.start, each.end) for each in source.cells if each.number == cell), slice(None))
        text = source.text[span]
        self._kind = source.kind
        self._lines, self._code = LINE_END.split(text), LINE_END.split(source.code[span])
        self._comments = {} if source.kind is Kind.DEPENDENCIES else _comment_places(self._code)
        self._has_header = source.kind is Kind.NOTEBOOK and header_end(text) is not None
        self._line_end = match[0] if (match := LINE_END.search(text)) else "\n"

    def edit(self, finding: Finding, rule: str) -> Replacement | None:
        """Returns the edit, or None where no comment can stand, as in a cell of shell commands."""
        row = finding.location.start.row
        if is_about_file(finding):
            pinned = [n for n, line in enumerate(self._lines[:2], 1) if _MUST_STAY_ON_TOP.match(line)]
            return self._above(finding, max(pinned, default=self._has_header) + 1, f"# tf-lint: ignore-file[{rule}]")
        comment = f"# tf-lint: ignore[{rule}]"
        if self._kind is Kind.DEPENDENCIES or self._lines[row - 1] != self._code[row - 1]:
            # On a magic's line, or a requirement's, a comment may be taken for an argument.
            while row > 1 and self._lines[row - 2].endswith("\\"):
                row -= 1
            return None if self._has_header else self._above(finding, row, comment)
        if (row := min((each for each in self._comments if each >= row), default=0)) == 0:
            return None
        line, existing = self._lines[row - 1], self._comments[row]
        for directive in parse_comment(existing, len(line) - len(existing)):
            if directive.form is Form.IGNORE:
                return _insertion(finding, row, directive.rules[-1].end, f", {rule}")
        return _insertion(finding, row, len(line.rstrip()), f"  {comment}" if line.strip() else comment)

    def _above(self, finding: Finding, row: int, comment: str) -> Replacement:
        if row > len(self._lines):
            return _insertion(finding, row - 1, len(self._lines[-1]), self._line_end + comment)
        line = self._lines[row - 1]
        return _insertion(finding, row, 0, line[: len(line) - len(line.lstrip())] + comment + self._line_end)


def _insertion(finding: Finding, row: int, offset: int, content: str) -> Replacement:
    at = Position(row, offset + 1)
    return Replacement(replace(finding.location, start=at, end=at), content)


def _comment_places(lines: list[str]) -> dict[int, str]:
    """Returns the comment, or "", of each row that may end in one: none inside a string or before a `\\`."""
    places: dict[int, str] = {}
    open_strings = 0
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(iter([f"{line}\n" for line in lines]).__next__):
            name = tokenize.tok_name[token.type]
            # From Python 3.12 on, an f-string is many tokens.
            open_strings += name.endswith("STRING_START") - name.endswith("STRING_END")
            if name in ("COMMENT", "NL", "NEWLINE") and not open_strings:
                places.setdefault(token.start[0], token.string.rstrip("\n"))
    return places
