"""Has ruff check files, and turns what it says into findings like our own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

from tf_lint.catalog.ruff_checks import RUFF_CHECKS
from tf_lint.core.edits import Edit
from tf_lint.core.findings import Finding, Replacement, SuggestedFix
from tf_lint.core.sequences import shared_start
from tf_lint.core.severity import Severity
from tf_lint.core.spans import Span
from tf_lint.engine.findings.fingerprint import fingerprint
from tf_lint.engine.findings.wording import unreadable
from tf_lint.engine.ruff.ruff_process import Copy, Reply, ask
from tf_lint.engine.verdict import FORMAT_CODE, Job
from tf_lint.project.snapshot import Snapshot
from tf_lint.source.positions import LINE_END, Locator, split_lines
from tf_lint.source.source import Kind, Source
from tf_lint.source.unreadable import UnreadableError

_MAGIC_LINE = re.compile(r"[ \t]*(?:[\w, ]+=[ \t]*)?[!%]")


def ruff_findings(jobs: Sequence[Job], snapshot: Snapshot, ignore_noqa: bool = False) -> dict[Path, list[Finding]]:
    """Returns the findings in each job's file. There are none where its settings leave ruff off."""
    files = {job.path: _File(job, source) for job in jobs if job.settings.ruff and (source := _read(job, snapshot))}
    replies = _replies([*files.values()], ignore_noqa)
    # ruff refuses a whole notebook for one cell, so it is asked again without the cells that it refuses alone.
    refused = [file for file, reply in replies.items() if reply.refusal is not None and file.is_notebook]
    cells = [(file, index, copy) for file in refused for index, copy in enumerate(file.cell_copies())]
    for (file, index, _), reply in zip(cells, ask([copy for _, _, copy in cells]), strict=True):
        if reply.refusal is not None:
            file.leave_out(index, reply)
    replies |= _replies(refused, ignore_noqa)
    return {job.path: [] for job in jobs} | {path: list(file.findings(replies[file])) for path, file in files.items()}


def _replies(files: Sequence["_File"], ignore_noqa: bool) -> dict["_File", Reply]:
    return dict(zip(files, ask([file.copy() for file in files], ignore_noqa), strict=True))


def _read(job: Job, snapshot: Snapshot) -> Source | None:
    try:
        source = snapshot.source(job.path)
    except UnreadableError:
        return None  # The linter says why.
    return source if source.kind is Kind.PYTHON or source.cells else None


@dataclass(frozen=True)
class _Piece:
    """A cell or a whole file. ruff sees it with `\\n` for every line end."""

    start: int
    written: str
    shown: str
    is_editable: bool
    """False when ruff is shown our masked code, because it would not understand what is written."""

    @classmethod
    def of(cls, source: Source, start: int, end: int) -> "_Piece":
        text, code = source.text[start:end], source.code[start:end]
        is_editable = text == code or (bool(source.cells) and _has_only_plain_magics(text, code))
        # Masked code is read by offset, so its line ends keep their length.
        return cls(start, text, LINE_END.sub("\n", text) if is_editable else code.replace("\r", "\n"), is_editable)

    def offset(self, position: Mapping[str, int]) -> int:
        starts = self._row_starts
        within = starts[min(position["row"], len(starts)) - 1] + position["column"] - 1
        return self.start + min(within, len(self.written))

    def edit(self, start: int, end: int, content: str) -> Edit:
        line_end = LINE_END.search(self.written)
        return Edit(start, end, content.replace("\n", line_end[0] if line_end else "\n"))

    def reformat(self, formatted: str) -> Edit | None:
        """Returns one edit, from the first line that differs to the last."""
        if not self.is_editable or formatted == self.shown:
            return None
        old, new = split_lines(self.shown), split_lines(formatted)
        head = shared_start(old, new)
        tail = shared_start(old[head:][::-1], new[head:][::-1])
        start, end = (self.start + self._row_starts[row] for row in (head, len(old) - tail))
        return self.edit(start, end, "".join(new[head : len(new) - tail]))

    @cached_property
    def _row_starts(self) -> list[int]:
        return [0, *accumulate(map(len, split_lines(self.written if self.is_editable else self.shown)))]


def _has_only_plain_magics(text: str, code: str) -> bool:
    """Lines that start with `!` or `%`, perhaps after `x =`. Prompts, `x?` and a bare `pip install` are not."""
    start, is_continued = 0, False
    for line in split_lines(text):
        is_masked = line != code[start : start + len(line)]
        if is_masked and not (is_continued or _MAGIC_LINE.match(line)):
            return False
        start, is_continued = start + len(line), is_masked and line.rstrip().endswith("\\")
    # A cell that is indented as a whole has its margin masked.
    return not re.match(r"\s*?^[ \t]+\S", text, re.MULTILINE) and text.encode(errors="ignore").decode() == text


class _File:
    def __init__(self, job: Job, source: Source) -> None:
        self._settings = job.settings
        self._source = source
        self._locator = Locator(source)
        spans = source.cells or [Span(0, len(source.text))]
        self._pieces = [_Piece.of(source, span.start, span.end) for span in spans]
        self._refusals: list[Finding] = []
        self.is_notebook = bool(source.cells)

    def copy(self) -> Copy:
        texts, settings = [piece.shown for piece in self._pieces], self._settings
        assert settings.ruff_setup
        return Copy(self._source.path, texts, self.is_notebook, settings.ruff_setup, [*settings.ruff_checks])

    def cell_copies(self) -> list[Copy]:
        whole = self.copy()
        return [replace(whole, texts=[text]) for text in whole.texts]

    def leave_out(self, index: int, reply: Reply) -> None:
        """`reply` is about that cell alone."""
        self._refusals.append(self._refusal(reply, self._pieces[index:]))
        self._pieces[index] = replace(self._pieces[index], shown="", is_editable=False)

    def findings(self, reply: Reply) -> Iterator[Finding]:
        yield from self._refusals
        if reply.refusal is not None:
            yield self._refusal(reply, self._pieces)
            return
        for diagnostic in reply.diagnostics:
            piece, code = _piece(self._pieces, diagnostic), diagnostic["code"]
            if code in self._settings.ruff_checks and (piece.is_editable or not diagnostic["fix"]):
                fix = diagnostic["fix"] if diagnostic["fix"] and diagnostic["fix"]["applicability"] == "safe" else {}
                edits = [piece.edit(*_range(piece, edit), edit["content"]) for edit in fix.get("edits", ())]
                yield self._finding(code, Span(*_range(piece, diagnostic)), edits)
        if FORMAT_CODE in self._settings.ruff_checks:
            changes = (piece.reformat(text) for piece, text in zip(self._pieces, reply.formatted, strict=True))
            if edits := [edit for edit in changes if edit]:
                yield self._finding(FORMAT_CODE, self._locator.line_at(edits[0].start), edits)

    def _finding(self, code: str, at: Span, edits: Sequence[Edit]) -> Finding:
        check, rule, language = RUFF_CHECKS[code], self._settings.ruff_checks[code], self._settings.language
        fix = None
        if edits and check.message.fix and rule.is_fixable:
            replacements = tuple(Replacement(self._locator.location(edit), edit.text) for edit in edits)
            fix = SuggestedFix(check.message.fix[language], True, replacements)
        return Finding(
            code=code,
            name=check.name,
            severity=rule.severity or Severity.CONVENTION,
            harm=check.harm,
            problem=check.message.problem[language].format(name=self._source.text[at.start : at.end]),
            advice=check.message.advice[language],
            location=self._locator.location(at),
            fingerprint=fingerprint(code) if check.is_per_file else "",
            clauses=check.clauses,
            fix=fix,
        )

    def _refusal(self, reply: Reply, pieces: Sequence[_Piece]) -> Finding:
        error = UnreadableError("syntax", detail=reply.refusal) if reply.refusal else UnreadableError("crash")
        faults = (each for each in reply.diagnostics if each["code"] not in RUFF_CHECKS)
        fault = next(faults, None)
        at = Span(*_range(_piece(pieces, fault), fault)) if fault else Span(pieces[0].start, pieces[0].start)
        return replace(unreadable(self._source.path, error, self._settings), location=self._locator.location(at))


def _piece(pieces: Sequence[_Piece], diagnostic: Mapping[str, Any]) -> _Piece:
    return pieces[int(diagnostic.get("cell") or 1) - 1]


def _range(piece: _Piece, located: Mapping[str, Any]) -> tuple[int, int]:
    return piece.offset(located["location"]), piece.offset(located["end_location"])
