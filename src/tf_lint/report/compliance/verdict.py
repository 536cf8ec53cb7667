"""How a project stands, in the same words for the terminal, the page and JSON."""

from collections.abc import Iterator
from enum import Enum

from tf_lint.catalog.page import Language
from tf_lint.core.findings import Finding
from tf_lint.engine.findings.wording import UNREADABLE
from tf_lint.report.compliance.assessment import Assessment, Status
from tf_lint.report.compliance.notes import some_of
from tf_lint.report.compliance.phrases import say
from tf_lint.report.phrases import phrase
from tf_lint.report.text import printable, relative


class Verdict(Enum):
    """The first that holds is the project's."""

    EMPTY = "empty"
    BUGS = "bugs"
    """Code that was read raises, or gives a wrong result."""
    INCOMPLETE = "incomplete"
    FINDINGS = "findings"
    CLEAN = "clean"


def verdict_on(assessment: Assessment) -> Verdict:
    holds = {
        Verdict.EMPTY: not (assessment.has_code or assessment.findings or assessment.unread),
        Verdict.BUGS: any(each.name != UNREADABLE for each in _bugs(assessment)),
        Verdict.INCOMPLETE: assessment.unread,
        Verdict.FINDINGS: assessment.findings,
    }
    return next((verdict for verdict in holds if holds[verdict]), Verdict.CLEAN)


def headline(assessment: Assessment, language: Language) -> str:
    verdict = verdict_on(assessment)
    counts = {Verdict.BUGS: len(_bugs(assessment)), Verdict.INCOMPLETE: len(assessment.unread)}
    return say(f"verdict-{verdict.value}", language, count=counts.get(verdict, len(assessment.findings)))


def account(assessment: Assessment, language: Language) -> str:
    """Returns the sentences behind the headline, which count every finding and every unread file."""
    return phrase("sentence-gap", language).join(_sentences(assessment, language))


def _sentences(assessment: Assessment, language: Language) -> Iterator[str]:
    findings = say("findings", language, count=len(assessment.findings))
    yield say("lead", language, findings=findings, files=phrase("files", language, count=len(assessment.files)))
    if broken := assessment.count(Status.BROKEN):
        yield say("broken-count", language, count=broken)
    if unread := [printable(relative(path)) for path in assessment.unread]:
        yield say("unread", language, count=len(unread), paths=some_of(unread, language))
    if assessment.baselined:
        yield say("baselined-findings", language, count=len(assessment.baselined))


def _bugs(assessment: Assessment) -> list[Finding]:
    return [each for each in assessment.findings if each.harm.is_bug]
