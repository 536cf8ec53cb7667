"""Findings, with all that a format may need to show them."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from tf_lint.catalog.page import Language, Page
from tf_lint.config.keras_version import AssumedKeras
from tf_lint.core.findings import Finding, Location
from tf_lint.report.phrases import phrase
from tf_lint.report.style import Style
from tf_lint.report.text import printable, relative
from tf_lint.source.source import Source


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    findings: Sequence[Finding]
    files: Sequence[Path]
    source_of: Callable[[Path], Source | None]
    page_of: Callable[[Finding], Page | None]
    """None for one of ruff's findings."""
    language: Language = "en"
    style: Style = field(default_factory=Style)
    keras: Sequence[AssumedKeras] = ()
    """What was assumed, for each file whose findings would differ on the other Keras."""

    def render(self, output_format: str) -> str:
        """Each format is the module of that name in `formats`."""
        render: Callable[[Report], str] = import_module(f"tf_lint.report.formats.{output_format}").render
        return render(self)

    def say(self, key: str, **values: object) -> str:
        return phrase(key, self.language, **values)

    def with_cell(self, message: str, location: Location) -> str:
        """Returns the message with its place in a notebook, for formats that know only files and lines."""
        if location.cell is None:
            return message
        return self.say("in-cell", cell=location.cell, row=location.start.row, message=message)

    def identified(self, base: Path | None = None) -> Iterator[tuple[Finding, str]]:
        """Yields each finding with an id that no other has, and that survives moved lines."""
        seen: Counter[str] = Counter()
        for finding in self.findings:
            key = ascii((relative(finding.location.path, base), finding.code, finding.fingerprint))
            seen[key] += 1
            yield finding, hashlib.sha256(f"{key}{seen[key]}".encode()).hexdigest()[:32]


def place(location: Location) -> str:
    """Returns `path:row:column`, which terminals and editors turn into a link."""
    cell = "" if location.cell is None else f"cell {location.cell}:"
    return f"{printable(relative(location.path))}:{cell}{location.start.row}:{location.start.column}"
