"""Says why a clause has its status, in the same words for the terminal and the page."""

from collections.abc import Iterator, Sequence

from tf_lint.catalog.page import Language
from tf_lint.core.undecided import Doubt, Reason
from tf_lint.report.compliance.assessment import Assessment, Gap, Obstacle, Standing, Status
from tf_lint.report.compliance.phrases import say
from tf_lint.report.phrases import phrase
from tf_lint.report.report import place
from tf_lint.report.text import printable, relative

_LISTED = 3


def notes(standing: Standing, assessment: Assessment, language: Language) -> str:
    return phrase("sentence-gap", language).join(_sentences(standing, assessment, language))


def some_of(names: Sequence[str], language: Language) -> str:
    listed = say("separator", language).join(names[:_LISTED])
    if len(names) <= _LISTED:
        return listed
    return say("more", language, names=listed, count=len(names) - _LISTED, total=len(names))


def doubt_note(doubts: Sequence[Doubt], language: Language) -> str:
    """Returns a sentence that says what is undecided, where and why, for doubts that share their reason."""
    places = some_of(list(dict.fromkeys(place(each.location) for each in doubts)), language)
    subjects = some_of(list(dict.fromkeys(f"`{printable(each.subject)}`" for each in doubts)), language)
    why = say(f"why-{doubts[0].reason.value}", language)
    return say("undecided", language, subjects=subjects, places=places, why=why)


def _sentences(standing: Standing, assessment: Assessment, language: Language) -> Iterator[str]:
    if findings := standing.findings:
        files = phrase("files", language, count=len({finding.location.path for finding in findings}))
        yield say("found", language, findings=say("findings", language, count=len(findings)), files=files)
    if baselined := sum(finding in assessment.baselined for finding in findings):
        yield say("baselined", language, count=baselined)
    if standing.suppressed:
        yield say("suppressed", language, count=len(standing.suppressed))
    # What else went unchecked would not change a broken clause's status.
    yield from (_gap(gap, standing, language) for gap in standing.gaps if not findings)
    for reason in Reason:
        if doubts := [each for each in standing.doubts if each.reason is reason]:
            yield doubt_note(doubts, language)
    if standing.status is Status.INAPPLICABLE:
        yield say(f"no-{standing.clause.topic.value}", language)
    elif standing.status is Status.UNCHECKED and not standing.gaps:
        yield say("no-code", language)
    elif standing.status is Status.PARTLY and standing.clause.review:
        yield say("part-review", language)


def _gap(gap: Gap, standing: Standing, language: Language) -> str:
    if gap.obstacle is Obstacle.NO_EVIDENCE and (evidence := standing.clause.evidence):
        return say("gap-no-evidence", language, lack=say(f"no-{evidence.value}", language))
    key = gap.obstacle.value
    if gap.obstacle is Obstacle.OFF and gap.is_everywhere:
        key = "advice" if all(check.preset == "all" for check in gap.checks) else "off-everywhere"
    checks = say("separator", language).join(f"`{check.name}`" for check in gap.checks)
    paths = some_of([printable(relative(path)) for path in gap.paths], language)
    return say(f"gap-{key}", language, checks=checks, paths=paths, count=len(gap.checks))
