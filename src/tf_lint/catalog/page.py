"""One rule's page."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

from tf_lint.core.harm import Harm
from tf_lint.core.severity import Severity
from tf_lint.core.violations import Violation

Language = Literal["en", "zh"]
Preset = Literal["recommended", "standard", "all"]
Translations = Mapping[Language, str]


class FixStage(Enum):
    """When a rule's fixes are made. In each round a file gets those of its first stage that has any."""

    RENAMES = "renames"
    """They have a round to themselves, as do fixes that span files."""
    PATHS = "paths"
    """Scripts that share a file have to rename it in one round, so no rival fix may hold one of them back."""
    ORDINARY = "ordinary"
    IMPORTS = "imports"
    FORMAT = "format"
    COMMENTS = "comments"
    """They have to fit into the lines as those end up."""


@dataclass(frozen=True, slots=True)
class Message:
    """Templates for `str.format`, filled from a violation's details."""

    problem: Translations
    advice: Translations
    fix: Translations | None = None
    related: Translations | None = None
    link: Translations | None = None
    effect: Translations | None = None
    """What behaves differently after the fix than it did on Keras 2."""
    harm: Harm | None = None
    """Replaces the page's harm."""


@dataclass(frozen=True, slots=True)
class Page:
    name: str
    code: str
    preset: Preset
    severity: Severity
    harm: Harm
    """The harm of each message that states none."""
    clauses: tuple[str, ...]
    options: Mapping[str, object]
    """Each option's default."""
    messages: Mapping[str, Message]
    summary: Translations
    body: Translations
    """Markdown."""
    skips_tests: bool = False
    """The rule demands something of a training run, so it is silent in test files."""
    needs_keras3: bool = False
    """The rule is about Keras 3 behaviour, so `keras-version` bears on it."""
    migration: Literal["ports", "retires", "notes"] | None = None
    """Its part in `migrate`, which applies its fixes. It ports what only Keras 3 refuses, retires what is at fault on
    either Keras, or notes what runs differently."""
    choices: Mapping[str, tuple[object, ...]] = field(default_factory=dict)
    """The values that an option, or each of its items, is limited to."""
    fix_stage: FixStage = FixStage.ORDINARY

    def harm_of(self, violation: Violation) -> Harm:
        return violation.harm or self.messages[violation.message].harm or self.harm

    @property
    def harms(self) -> list[Harm]:
        """Returns the page's own harm, and then the others that its messages state, worst first."""
        stated = {message.harm for message in self.messages.values()} - {self.harm}
        return [self.harm, *(harm for harm in Harm if harm in stated)]
