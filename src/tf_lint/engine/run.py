"""The engine's entry point."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from tf_lint.config.files import absolute
from tf_lint.config.keras_version import AssumedKeras
from tf_lint.config.settings import Settings
from tf_lint.core.findings import Finding
from tf_lint.engine.fixing.destinations import default_cache_dir, stays_within
from tf_lint.engine.request import Change, Failure, Filter, FixMode, Notice, Request, Result, RunError, Stdin
from tf_lint.engine.running.checker import Checker
from tf_lint.engine.running.discovery import discover
from tf_lint.engine.running.workers import Workers
from tf_lint.engine.verdict import Job, Verdict
from tf_lint.project.snapshot import Overlays, Snapshot
from tf_lint.source.source import Source
from tf_lint.source.unreadable import UnreadableError

__all__ = ["Change", "Failure", "FixMode", "Notice", "Request", "Result", "RunError", "Stdin", "run"]

_LINKED_OUT = "not fixed: it is a link that leads out of the project; name the file to fix it"


def run(request: Request, workers: Workers | None = None) -> Result:
    """Raises RunError, and whatever the resolver raises. Pass `workers` to keep them warm from one run to the next."""
    if workers is None:
        with closing(Workers(request.jobs)) as workers:
            return run(request, workers)
    warnings: list[Notice] = []
    jobs = [Job(path, each, cache_dir_of(request, each)) for path, each in discover(request, warnings).items()]
    checker = Checker(jobs, workers, request.progress)
    unsaved = dict(request.unsaved)
    if request.stdin:
        unsaved[absolute(request.stdin.path)] = request.stdin.content
    if request.fix is FixMode.OFF:
        snapshot = Snapshot(unsaved)
        result = _result(request, checker.check(snapshot), snapshot)
    else:
        result = _fix(request, checker, unsaved)
    return replace(result, warnings=[*warnings, *result.warnings])


def _fix(request: Request, checker: Checker, unsaved: Overlays) -> Result:
    from tf_lint.engine.fixing.fix_loop import FixLoop

    reported, named, linked_out = _filter(request), [absolute(path) for path in request.paths], set()

    def is_in_bounds(path: Path) -> bool:
        bounds = (each for each in named if path.is_relative_to(each))
        return path in unsaved or stays_within(path, request.resolver.settings_for(path).root, *bounds)

    def fixable(path: Path, findings: Sequence[Finding]) -> Sequence[Finding]:
        findings = reported(path, findings)
        if is_in_bounds(path):
            return findings
        if any(each.fix and (each.fix.is_safe or request.unsafe_fixes) for each in findings):
            linked_out.add(path)
        return ()

    loop = FixLoop(checker, unsaved, fixable, unsafe=request.unsafe_fixes, may_edit=is_in_bounds)
    verdicts = loop.settle()
    if request.fix is FixMode.APPLY and not loop.write():
        verdicts = checker.check(loop.snapshot())
    if request.fix is FixMode.ALL_OR_NONE and not any(verdict.failures for verdict in verdicts.values()):
        loop.write(all_or_none=True)
    snapshot = loop.snapshot()
    stdin = snapshot.content(absolute(request.stdin.path)) if request.stdin else None
    return replace(
        _result(request, verdicts, snapshot),
        fixed={path: dict(sorted(draft.fixed.items())) for path, draft in sorted(loop.drafts.items())},
        applied=list(loop.applied()),
        changes=list(loop.changes()),
        fixed_stdin=stdin if isinstance(stdin, bytes) else None,
        warnings=[*loop.warnings, *(Notice(path, _LINKED_OUT) for path in sorted(linked_out))],
        # The findings that depend on the Keras version may all have been fixed.
        keras=_decisive_keras(loop.first_verdicts) | _decisive_keras(verdicts),
    )


def _result(request: Request, verdicts: Mapping[Path, Verdict], snapshot: Snapshot) -> Result:
    files, reported = sorted(verdicts), _filter(request)
    return Result(
        findings=[finding for path in files for finding in reported(path, verdicts[path].findings)],
        files=files,
        source_of=sources_in(snapshot),
        failures=[failure for path in files for failure in verdicts[path].failures],
        skipped_cells=sum(verdict.skipped_cells for verdict in verdicts.values()),
        cut_short=[path for path in files if verdicts[path].is_cut_short],
        keras=_decisive_keras(verdicts),
    )


def sources_in(snapshot: Snapshot) -> Callable[[Path], Source | None]:
    """Returns the `source_of` of a result."""

    @lru_cache(maxsize=32)
    def source_of(path: Path) -> Source | None:
        try:
            return snapshot.source(path)
        except UnreadableError:
            return None

    return source_of


def _decisive_keras(verdicts: Mapping[Path, Verdict]) -> dict[Path, AssumedKeras]:
    return {path: each.keras for path, each in sorted(verdicts.items()) if each.keras and each.depends_on_keras}


def _filter(request: Request) -> Filter:
    return request.filter or (lambda path, findings: findings)


def cache_dir_of(request: Request, settings: Settings) -> Path | None:
    """Returns the folder in which a file's results are cached, if any."""
    if not request.use_cache:
        return None
    return absolute(request.cache_dir) if request.cache_dir else default_cache_dir(settings.root)
