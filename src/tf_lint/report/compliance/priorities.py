"""The top of the page: the findings by harm, and what to mend first."""

from collections.abc import Iterator, Sequence
from urllib.parse import urlencode

from tf_lint.core.findings import Finding, by_file
from tf_lint.report.compliance.assessment import Assessment
from tf_lint.report.compliance.markup import Markup, prose, tag
from tf_lint.report.compliance.phrases import say
from tf_lint.report.ranking import harm_counts, rank, worst_groups
from tf_lint.report.report import Report, place
from tf_lint.report.text import printable, relative

_RANKED = 6


def priorities(assessment: Assessment, report: Report) -> Iterator[Markup]:
    if not (findings := assessment.findings):
        return
    harms = (
        tag(f"a.card.{harm.value}", tag("b", f"{count:,}"), report.say(harm.value), href=_link(harm=harm.value))
        if count
        else tag("span.card", tag("b", "0"), report.say(harm.value))
        for harm, count in harm_counts(findings).items()
    )
    worst = tag("ol", (_group(group, report) for group in worst_groups(findings)[:_RANKED]), id="worst")
    files = tag("ol", (_file(group, report) for group in _worst_files(findings)[:_RANKED]), id="files")
    yield tag("section.harms", harms)
    yield tag(
        "section.overview.priorities",
        tag("div.card", tag("h2", report.say("mend-first")), worst),
        tag("div.card", tag("h2", say("worst-files", report.language)), files),
    )


def _worst_files(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Returns each file's findings. One finding of a worse harm outweighs any number of lesser ones."""
    return sorted(by_file(findings).values(), key=lambda group: [-count for count in harm_counts(group).values()])


def _group(group: Sequence[Finding], report: Report) -> Markup:
    first = group[0]
    more = report.say("and-more", count=len(group) - 1) if group[1:] else ""
    about = f"{place(first.location)}{more} · {report.say(first.severity.value)} · {first.code} {first.name}"
    link = tag("a", prose(first.problem), href=_link(q=first.code, harm=first.harm.value))
    return tag(
        "li", tag(f"span.pill.{first.harm.value}", report.say(first.harm.value)), tag("div", link, tag("small", about))
    )


def _file(group: Sequence[Finding], report: Report) -> Markup:
    name = printable(relative(group[0].location.path))
    tallies = (report.say(f"{harm.value}-count", count=count) for harm, count in harm_counts(group).items() if count)
    link = tag("a", name, href=_link(q=name))
    return tag(
        f"li.{min(group, key=rank).harm.value}", tag("div", link, tag("small", report.say("comma").join(tallies)))
    )


def _link(**state: str) -> str:
    """Returns the address of the list under a filter, as the page's script reads it."""
    return f"#{urlencode(state)}"
