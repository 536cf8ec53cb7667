"""Brings baselines up to date with a run, touching only what that run could see."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tf_lint.config.errors import leads_out
from tf_lint.config.files import BASELINE_FILE, absolute
from tf_lint.config.resolver import Resolver
from tf_lint.config.selection import ALWAYS_ON
from tf_lint.core.findings import Finding, by_file
from tf_lint.engine.fixing.destinations import stays_within
from tf_lint.engine.gating.baseline import Baselines, tally
from tf_lint.engine.gating.baseline_file import BaselineError, Entries, Tally, write_baseline
from tf_lint.engine.gating.recognition import recognise
from tf_lint.engine.git import top_of
from tf_lint.engine.request import Result


@dataclass(frozen=True, slots=True)
class Update:
    path: Path
    count: int
    added: int
    dropped: int


def update_baselines(result: Result, resolver: Resolver, paths: Sequence[Path], prune: bool) -> list[Update]:
    """`result` is an unfiltered run on `paths`. With `prune`, nothing is added and no baseline is made."""
    baselines = Baselines()
    named = [absolute(path) for path in paths]
    found = by_file(result.findings)

    # A baseline is visited even if all its files are gone.
    members: dict[Path, list[Path]] = {nearest: [] for path in named if (nearest := baselines.nearest(path))}
    for file in result.files:
        if baseline := baselines.nearest(file.parent) or (None if prune else _new_place(file, resolver, named)):
            members.setdefault(baseline, []).append(file)
    # Every baseline is read before any is written, so a damaged one leaves them all as they were.
    before = {
        baseline: baselines.entries(baseline) if baselines.nearest(baseline.parent) else {} for baseline in members
    }

    for baseline in before:
        if not stays_within(baseline, top_of(baseline.parent) or baseline.parent):
            raise BaselineError(leads_out(baseline))

    updates = []
    for baseline, old in sorted(before.items()):
        new = {name: known for name, known in old.items() if not _is_deleted(baseline.parent / name, named)}
        added = 0
        for file in members[baseline]:
            name, today = file.relative_to(baseline.parent).as_posix(), found.get(file, [])
            recorded = baselines.recorded_name(baseline, file, today) if old else name
            known = old.get(recorded, Counter())
            matched = recognise(known, today)
            # Entries are written as they are today, which brings old formats, names and surroundings up to date.
            kept = [today[index] for index in matched] if prune else today
            new.pop(recorded, None)
            new[name] = tally(kept) + _unchecked(known - Counter(matched.values()), file, today, resolver)
            added += len(kept) - len(matched)
        write_baseline(baseline, new)
        updates.append(Update(baseline, _total(new), added=added, dropped=_total(old) + added - _total(new)))
    return updates


def _new_place(file: Path, resolver: Resolver, named: Sequence[Path]) -> Path:
    """Returns a path beside the settings, or else at the top of the repository or of what the user named."""
    root = resolver.root_of(file.parent)
    settings = resolver.settings_file_in(file.parent)
    repository = top_of(file.parent)
    if settings and settings.parent == root and not (repository and repository.is_relative_to(root)):
        return root / BASELINE_FILE
    outermost = min((root, *(path for path in named if path in file.parents)), key=lambda folder: len(folder.parts))
    return (repository or outermost) / BASELINE_FILE


def _is_deleted(file: Path, named: Sequence[Path]) -> bool:
    return any(file.is_relative_to(path) for path in named) and not os.path.lexists(file)


def _unchecked(known: Tally, file: Path, today: Sequence[Finding], resolver: Resolver) -> Tally:
    """Returns the entries of rules that did not run on this file, or that could not read all of it."""
    if not known:
        return known
    is_unreadable = any(finding.code == ALWAYS_ON for finding in today)
    settings = resolver.settings_for(file)
    is_on = {page.code: name in settings.rules for name, page in resolver.pages_in(file.parent).items()}

    def has_run(code: str) -> bool:
        return code == ALWAYS_ON or (not is_unreadable and is_on.get(code, code in settings.ruff_checks))

    return Counter({key: count for key, count in known.items() if not has_run(key.code)})


def _total(entries: Entries) -> int:
    return sum(known.total() for known in entries.values())
