"""The team standard, as data."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from tf_lint.catalog.page import Page, Translations
from tf_lint.catalog.pages import all_pages
from tf_lint.catalog.ruff_checks import RUFF_PAGES
from tf_lint.catalog.toml import tomllib
from tf_lint.core.topic import Topic


@dataclass(frozen=True, slots=True)
class Clause:
    id: str
    area: Translations
    text: Translations
    topic: Topic
    """It applies to a project that has this."""
    evidence: Topic | None
    """It is met only if some file has this too: without it, its rules are silent for want of anything to judge."""
    review: Literal["all", "part"] | None
    """How much of it source code cannot show."""
    rules: tuple[Page, ...]
    ruff_checks: tuple[Page, ...]

    @property
    def checks(self) -> tuple[Page, ...]:
        return self.rules + self.ruff_checks


@cache
def all_clauses() -> Mapping[str, Clause]:
    """Returns the clauses by id, in the standard's order."""
    standard = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        key: Clause(
            id=key,
            area=standard["areas"][key[0]],
            text={"en": entry["en"], "zh": entry["zh"]},
            topic=Topic(entry["topic"]),
            evidence=Topic(entry["evidence"]) if "evidence" in entry else None,
            review=entry.get("review"),
            rules=tuple(page for page in all_pages().values() if key in page.clauses),
            ruff_checks=tuple(page for page in RUFF_PAGES.values() if key in page.clauses),
        )
        for key, entry in standard["clauses"].items()
    }
