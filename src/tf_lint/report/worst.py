"""The part of the last screen that says what matters in a long run."""

from collections.abc import Iterator, Sequence

from tf_lint.core.findings import Finding
from tf_lint.core.harm import Harm
from tf_lint.report.ranking import harm_counts, worst_groups
from tf_lint.report.report import Report, place
from tf_lint.report.text import printable, width_of, wrap

_SHOWN = 5
_NARROWEST = 30


def harm_line(report: Report) -> str:
    """Returns a sentence that counts the findings by harm."""
    tallies = (
        report.style.paint(report.say(f"{harm.value}-count", count=count), _role(harm))
        for harm, count in harm_counts(report.findings).items()
        if count
    )
    return report.say("by-harm", tallies=report.say("comma").join(tallies))


def worst_lines(report: Report) -> Iterator[str]:
    """Yields the few most harmful findings with their places, and a blank line. Matters of style are never listed."""
    groups = worst_groups(each for each in report.findings if each.harm is not Harm.STYLE)
    if not groups:
        return
    # Routine findings only fill the room that bugs leave.
    bugs = [group for group in groups if group[0].harm.is_bug]
    if sum(map(len, bugs)) <= _SHOWN:
        groups = [*([each] for group in bugs for each in group), *groups[len(bugs) :]]
    labels = [report.say(group[0].harm.value) for group in groups[:_SHOWN]]
    margin = max(map(width_of, labels)) + 4
    yield report.style.paint(report.say("mend-first"), "bold")
    for label, group in zip(labels, groups, strict=False):
        yield from _entry(report, group, label, margin)
    if rest := sum(map(len, bugs[_SHOWN:])):
        yield "  " + report.say("more-bugs", count=rest)
    yield ""


def _entry(report: Report, group: Sequence[Finding], label: str, margin: int) -> Iterator[str]:
    finding, style = group[0], report.style
    head = "  " + style.paint(label, _role(finding.harm)) + " " * (margin - 2 - width_of(label))
    rule = printable(f"{finding.code} {finding.name}")
    more = report.say("and-more", count=len(group) - 1) if group[1:] else ""
    yield f"{head}{style.paint(place(finding.location), 'bold')}  {style.paint(rule + more, 'dim')}"
    problem = printable(finding.problem)
    lines = wrap(problem, max(_NARROWEST, style.columns - margin - 1)) if style.columns else [problem]
    yield from (" " * margin + style.prose(line) for line in lines)


def _role(harm: Harm) -> str:
    return "error" if harm.is_bug else "dim" if harm is Harm.STYLE else "warning"
