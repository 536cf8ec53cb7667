"""Puts findings in the order in which to mend them."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from tf_lint.core.findings import Finding
from tf_lint.core.harm import Harm
from tf_lint.core.severity import Severity

_HARMS, _SEVERITIES = list(Harm), list(reversed(Severity))


def rank(finding: Finding) -> tuple[int, int]:
    """Returns a key that sorts the most harmful first, and among those the most severe."""
    return _HARMS.index(finding.harm), _SEVERITIES.index(finding.severity)


def harm_counts(findings: Iterable[Finding]) -> dict[Harm, int]:
    """Returns how many findings do each harm, worst first."""
    counts = Counter(finding.harm for finding in findings)
    return {harm: counts[harm] for harm in Harm}


def worst_groups(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Returns the findings by rule and rank, worst first, so that one rule's repeats do not crowd out the others."""
    groups = defaultdict(list)
    for finding in findings:
        groups[rank(finding), finding.code].append(finding)
    return [groups[key] for key in sorted(groups, key=lambda key: (key[0], -len(groups[key]), key[1]))]
