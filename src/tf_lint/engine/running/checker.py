"""Gets verdicts: from the cache where they still hold, and from workers otherwise."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from tf_lint.core.findings import Finding
from tf_lint.engine.request import Progress
from tf_lint.engine.running.cache import VerdictCache
from tf_lint.engine.running.workers import Workers
from tf_lint.engine.verdict import Job, Verdict
from tf_lint.project.answers import Oracle, code_question, content_question
from tf_lint.project.snapshot import Snapshot


class Checker:
    def __init__(self, jobs: Sequence[Job], workers: Workers, progress: Progress | None = None) -> None:
        self._jobs = jobs
        self._workers = workers
        self._progress = progress or (lambda done, total: None)
        self._cache = VerdictCache()
        self._latest: Mapping[Path, Verdict] = {}

    def check(self, snapshot: Snapshot) -> Mapping[Path, Verdict]:
        """Returns each file's verdict. A later call lints only the files that other overlays bear on."""
        verdicts = self._still_valid(snapshot)
        unsaved = {ask(path) for path in snapshot.overlays for ask in (content_question, code_question)}

        def deliver(job: Job, verdict: Verdict) -> None:
            question = content_question(job.path)
            if job.settings.ruff and verdict.answers.get(question) != snapshot.digest(job.path):
                # The file changed after ruff read it. Such a verdict is not kept, and its fixes are not applied.
                verdict = replace(verdict, answers={**verdict.answers, question: None}, is_repeatable=False)
            verdicts[job.path] = verdict
            if unsaved.isdisjoint(verdict.answers):
                self._cache.put(job, verdict)
            self._progress(len(verdicts), len(self._jobs))

        self._progress(len(verdicts), len(self._jobs))
        if stale := [job for job in self._jobs if job.path not in verdicts]:
            from_ruff = cache(partial(_ruff_findings, stale, snapshot))
            self._workers.lint(
                stale, snapshot.overlays, deliver, lambda job: from_ruff()[job.path] if job.settings.ruff else []
            )
        self._latest = verdicts
        return verdicts

    def _still_valid(self, snapshot: Snapshot) -> dict[Path, Verdict]:
        verdicts = {}
        for job in self._jobs:
            verdict = self._latest.get(job.path) or self._cache.get(job)
            oracle = Oracle.shared(snapshot, job.settings.root, job.settings.src, job.cache_dir)
            if verdict and oracle.confirms(verdict.answers):
                verdicts[job.path] = verdict
        return verdicts


def _ruff_findings(jobs: Sequence[Job], snapshot: Snapshot) -> Mapping[Path, list[Finding]]:
    from tf_lint.engine.ruff.ruff_findings import ruff_findings  # The default preset has no use for ruff.

    return ruff_findings(jobs, snapshot)
