"""Gives each clause its status. It is met only on evidence, and if its checks reached every file and decided all."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from tf_lint.catalog.page import Page
from tf_lint.catalog.standard import Clause, all_clauses
from tf_lint.config.settings import Settings
from tf_lint.core.findings import Finding
from tf_lint.core.test_files import is_test_code
from tf_lint.core.undecided import Doubt
from tf_lint.engine.findings.wording import UNREADABLE
from tf_lint.engine.running.discovery import DEPENDENCY_RULE
from tf_lint.engine.shapes import Table
from tf_lint.engine.survey import Examination, Survey
from tf_lint.source.files import kind_of
from tf_lint.source.source import Kind


class Status(Enum):
    MET = "met"
    BROKEN = "broken"
    PARTLY = "partly"
    UNCHECKED = "unchecked"
    REVIEW = "review"
    INAPPLICABLE = "inapplicable"


class Obstacle(Enum):
    UNREADABLE = "unreadable"
    FAILED = "failed"
    OFF = "off"
    OPTIONS = "options"
    KERAS2 = "keras2"
    SWITCHED = "switched"
    BROKEN_IMPORT = "broken-import"
    UNRECOGNISED = "unrecognised"
    SKIPPED = "skipped"
    NO_EVIDENCE = "no-evidence"


_TOTAL = (Obstacle.UNREADABLE, Obstacle.FAILED, Obstacle.OFF)
"""These leave nothing of a file checked."""


@dataclass(frozen=True, slots=True)
class Gap:
    obstacle: Obstacle
    checks: Sequence[Page]
    paths: Sequence[Path]
    is_everywhere: bool = False
    """Those checks ran on no file."""


@dataclass(frozen=True, slots=True)
class Standing:
    clause: Clause
    status: Status
    findings: Sequence[Finding] = ()
    """Those in a baseline too: it postpones a finding, and does not excuse it."""
    suppressed: Sequence[Finding] = ()
    gaps: Sequence[Gap] = ()
    doubts: Sequence[Doubt] = ()


@dataclass(frozen=True, slots=True)
class Assessment:
    standings: Sequence[Standing]
    findings: Sequence[Finding]
    """Each once, whether it breaks several clauses or none."""
    others: Sequence[Finding]
    """The findings that break no clause: bugs, mostly."""
    baselined: Collection[Finding]
    files: Sequence[Path]
    has_code: bool
    unread: Sequence[Path]
    """The files that could not be read or checked in full, and the folders that could not be listed."""
    models: Sequence[Table]

    @property
    def for_review(self) -> list[Clause]:
        """The clauses that a person must judge, in whole or in part, whatever the rules found."""
        return [standing.clause for standing in self.standings if standing.clause.review]

    def count(self, status: Status) -> int:
        return sum(standing.status is status for standing in self.standings)

    def by_area(self) -> Mapping[str, Sequence[Standing]]:
        areas = defaultdict(list)
        for standing in self.standings:
            areas[standing.clause.id[0]].append(standing)
        return areas


@dataclass(frozen=True, slots=True)
class _File:
    path: Path
    settings: Settings
    seen: Examination
    is_test: bool
    is_code: bool
    is_unreadable: bool

    @classmethod
    def of(cls, path: Path, settings: Settings, seen: Examination) -> "_File":
        is_unreadable = any(finding.name == UNREADABLE for finding in seen.findings)
        is_code = kind_of(path) is not Kind.DEPENDENCIES
        parts = path.relative_to(settings.root).parts if path.is_relative_to(settings.root) else (path.name,)
        return cls(path, settings, seen, is_test_code(parts), is_code, is_unreadable)

    def is_subject_to(self, check: Page) -> bool:
        return (self.is_code or check.name == DEPENDENCY_RULE) and not (self.is_test and check.skips_tests)

    def obstacle_to(self, check: Page, is_ruffs: bool) -> Obstacle | None:
        rule = self.settings.ruff_checks.get(check.code) if is_ruffs else self.settings.rules.get(check.name)
        if self.is_unreadable:
            return Obstacle.UNREADABLE
        # A failure that is no rule's may have stopped them all.
        if any(each.rule == check.name or each.rule not in self.settings.rules for each in self.seen.failures):
            return Obstacle.FAILED
        if rule is None:
            return Obstacle.OFF
        if is_ruffs:
            return Obstacle.SWITCHED if check.code in self.seen.switched_off else None
        if rule.options != check.options:
            return Obstacle.OPTIONS
        if check.needs_keras3 and (self.seen.keras or self.settings.keras).version != 3:
            return Obstacle.KERAS2
        return Obstacle.BROKEN_IMPORT if self.seen.has_broken_import else None


def assess(survey: Survey, baselined: Collection[Finding] = ()) -> Assessment:
    files = [_File.of(path, *examined) for path, examined in survey.files.items()]
    skipped = list(dict.fromkeys(notice.path for notice in survey.result.warnings))
    clauses = all_clauses()
    return Assessment(
        standings=[_standing(clause, files, skipped) for clause in clauses.values()],
        findings=survey.result.findings,
        others=[each for each in survey.result.findings if not any(map(clauses.get, each.clauses))],
        baselined=baselined,
        files=survey.result.files,
        has_code=any(file.is_code for file in files),
        unread=[*(file.path for file in files if file.is_unreadable or file.seen.failures), *skipped],
        models=_distinct([table for file in files if not file.is_test for table in file.seen.models]),
    )


def _distinct(models: Sequence[Table]) -> list[Table]:
    """Leaves out a model as its caller sees it, all on one call, if its own file shows the same."""

    def layers(model: Table) -> object:
        return model.title, tuple((row.layer, row.label, row.refused) for row in model.rows)

    written_out = {model for model in models if any(row.location != model.location for row in model.rows)}
    shown = set(map(layers, written_out))
    return [model for model in models if model in written_out or layers(model) not in shown]


def _standing(clause: Clause, files: Sequence[_File], skipped: Sequence[Path]) -> Standing:
    findings = [each for file in files for each in file.seen.findings if clause.id in each.clauses]
    suppressed = [each for file in files for each in file.seen.suppressed if clause.id in each.clauses]
    obstacles = {
        file.path: [
            (check, file.obstacle_to(check, index >= len(clause.rules)))
            for index, check in enumerate(clause.checks)
            if file.is_subject_to(check)
        ]
        for file in files
    }
    subjects = [file for file in files if obstacles[file.path]]
    concerned = [file.path for file in subjects if clause.topic in file.seen.topics]
    gaps = _gaps(obstacles)
    doubts = [each for file in subjects for each in file.seen.doubts if clause.id in each.clauses]
    if concerned and clause.evidence and not any(clause.evidence in file.seen.topics for file in subjects):
        gaps.append(Gap(Obstacle.NO_EVIDENCE, (), concerned))
    signs = [each for file in subjects for each in file.seen.signs if clause.id in each.clauses]
    hinted = [file.path for file in subjects if clause.topic in file.seen.hinted_topics]
    if not (concerned or doubts) and (hinted := [*hinted, *(sign.location.path for sign in signs)]):
        gaps.append(Gap(Obstacle.UNRECOGNISED, (), list(dict.fromkeys(hinted))))
    if skipped and clause.checks:
        gaps.append(Gap(Obstacle.SKIPPED, (), skipped))

    in_question = {*concerned, *(doubt.location.path for doubt in doubts)}
    if findings:
        status = Status.BROKEN
    elif clause.review == "all":
        status = Status.REVIEW
    elif suppressed or any(obstacle not in _TOTAL for path in in_question for _, obstacle in obstacles[path]):
        status = Status.PARTLY if gaps or doubts or signs or suppressed or clause.review else Status.MET
    elif in_question or not any(file.is_code for file in files) or any(map(_may_hide_a_topic, gaps)):
        status = Status.UNCHECKED
    else:
        return Standing(clause, Status.INAPPLICABLE)
    return Standing(clause, status, findings, suppressed, gaps, () if findings else [*doubts, *signs])


def _gaps(obstacles: Mapping[Path, Sequence[tuple[Page, Obstacle | None]]]) -> list[Gap]:
    stopped: dict[Obstacle, list[tuple[Page, Path]]] = defaultdict(list)
    ran = set()
    for path, checks in obstacles.items():
        for check, obstacle in checks:
            if obstacle:
                stopped[obstacle].append((check, path))
            if obstacle not in _TOTAL:
                ran.add(check.name)
    gaps = []
    for obstacle in filter(stopped.get, Obstacle):
        named = {check.name: check for check, _ in stopped[obstacle]}
        paths = list(dict.fromkeys(path for _, path in stopped[obstacle]))
        gaps.append(Gap(obstacle, list(named.values()), paths, is_everywhere=ran.isdisjoint(named)))
    return gaps


def _may_hide_a_topic(gap: Gap) -> bool:
    return gap.obstacle not in (Obstacle.OFF, Obstacle.OPTIONS, Obstacle.KERAS2)
