"""Lints a cell as the end of a notebook that holds the cells that ran before it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from tf_lint.config.options import Options
from tf_lint.config.resolver import Resolver
from tf_lint.config.selection import ALWAYS_ON
from tf_lint.core.findings import Finding
from tf_lint.core.severity import Severity
from tf_lint.engine.run import sources_in
from tf_lint.engine.session import Session
from tf_lint.project.snapshot import Snapshot
from tf_lint.report.phrases import phrase
from tf_lint.report.report import Report
from tf_lint.report.style import Style
from tf_lint.source.notebook import source_of_cells

_NOTEBOOK = "kernel.ipynb"
_SWITCH = "TF_USE_LEGACY_KERAS"
_MOST_SECONDS = 10


class TooMuchCodeError(Exception):
    """The cells cannot be analysed as a whole, and later ones would fare no better."""


class CellChecker:
    def __init__(self) -> None:
        self._session = Session()
        self._session.workers.time_limit = _MOST_SECONDS
        self._cause_of: dict[object, str | None] = {}
        """For each finding, the text of the cell that was last when it first appeared."""

    def close(self) -> None:
        self._session.workers.close()

    def report(self, cells: Sequence[str | None]) -> tuple[str, list[str]]:
        """Returns the errors and warnings that the last cell brings, as text, and a line for each rule that failed.

        A finding may lie in an earlier cell, in a function that the last one calls.
        """
        path = Path.cwd() / _NOTEBOOK
        source = source_of_cells(path, cells)
        snapshot = Snapshot({path: source})
        resolver = Resolver(Options(keras_version=_kernel_keras(cells[-1] or ""), ruff=False, may_skip_plugins=True))
        settings = resolver.settings_for(path)
        self._session.keep_only([path])
        verdict = self._session.check(path, settings, snapshot)
        for finding in verdict.findings:
            if finding.code == ALWAYS_ON and finding.location.cell is None:
                raise TooMuchCodeError(finding.problem)
        brought = [each for each in verdict.findings if _is_shown(each) and self._is_brought(each, cells)]

        report = Report(
            findings=brought,
            files=[path],
            source_of=sources_in(snapshot),
            page_of=lambda _: None,
            language=settings.language,
            style=Style(has_color=not os.environ.get("NO_COLOR")),
        )
        failures = [
            phrase("failure", settings.language, rule=each.rule or "tf-lint", path=_NOTEBOOK, detail=each.detail)
            for each in verdict.failures
        ]
        return report.render("full"), failures

    def pass_over(self, cells: Sequence[str | None]) -> None:
        """Notes what is wrong with cells that ran before the first check, so that no later cell is blamed for it."""
        self.report([*cells, ""])

    def _is_brought(self, finding: Finding, cells: Sequence[str | None]) -> bool:
        at, number, text = finding.location, len(cells), cells[-1]
        cause = self._cause_of.setdefault((finding.code, at.cell, at.start), text)
        # A cell that is run again gets the findings in its own text anew, and those that it caused elsewhere again.
        return at.cell == number or (cause == text and cells[(at.cell or 1) - 1] != text)


def _is_shown(finding: Finding) -> bool:
    """Returns whether it is worth a place above a cell's output. Python reports a syntax error itself."""
    return finding.severity is not Severity.CONVENTION and finding.code != ALWAYS_ON


def _kernel_keras(cell: str) -> int | None:
    """Returns the Keras that this kernel runs, or None if the code and the project's pins must tell."""
    if os.environ.get(_SWITCH) in ("1", "true", "True"):
        return 2
    with suppress(PackageNotFoundError):
        if _SWITCH not in cell:
            return 2 if version("keras").startswith("2.") else 3
    return None
