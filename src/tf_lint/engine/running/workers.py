"""Shares jobs among worker processes, and turns a crash or a timeout into a finding on the file that caused it."""

import contextlib
import math
import os
import queue
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tf_lint.core.findings import Finding
from tf_lint.core.import_path import trusted_folders
from tf_lint.engine.request import RunError
from tf_lint.engine.running.process import Message, Process
from tf_lint.engine.verdict import TIDY, Job, Verdict
from tf_lint.project.answers import content_question
from tf_lint.project.snapshot import Overlays, Snapshot
from tf_lint.source.unreadable import UnreadableError

TIME_LIMIT = 30
# Starting a worker costs about as much as linting this many files.
_FILES_PER_WORKER = 12
# Windows delivers Ctrl-C only between waits.
_LONGEST_WAIT = 0.25

Deliver = Callable[[Job, Verdict], None]
Joined = Callable[[Job], list[Finding]]


class Workers:
    """Processes start when there is work, and keep their trees from one batch to the next. Not thread-safe."""

    def __init__(
        self,
        most: int | None = None,
        time_limit: float = TIME_LIMIT,
        *,
        is_long_lived: bool = False,
        may_fork: bool = False,
    ) -> None:
        self.most = most or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
        self.time_limit = time_limit
        self._is_long_lived = is_long_lived
        self._may_fork = may_fork
        self.inbox: queue.SimpleQueue[tuple[Process, Message]] = queue.SimpleQueue()
        self._processes: list[Process] = []

    def lint(self, jobs: Sequence[Job], overlays: Overlays, deliver: Deliver, joined: Joined = lambda job: []) -> None:
        """Calls `deliver` once for each job, in this thread. Jobs that are neighbours mostly share a process.

        `joined` gives another tool's findings in a job's file. It is asked while the worker runs the rules.
        """
        folders = trusted_folders()
        for process in [each for each in self._processes if not each.is_alive or each.import_path != folders]:
            self.stop(process)
        count = max(min(self.most, math.ceil(len(jobs) / _FILES_PER_WORKER)), min(len(self._processes), len(jobs)))
        try:
            while len(self._processes) < count:
                self.start()
            _Batch(self, overlays, deliver, joined).run(jobs, self._processes[:count])
        except BaseException:
            self.close()
            raise
        for process in self._processes if self._is_long_lived else ():
            process.send(TIDY)

    def start(self) -> Process:
        self._processes.append(Process(self.inbox, self._may_fork))
        return self._processes[-1]

    def stop(self, process: Process) -> None:
        process.stop()
        self._processes.remove(process)

    def close(self) -> None:
        while self._processes:
            self.stop(self._processes[-1])


@dataclass(slots=True)
class _Lane:
    """A process's share of a batch. Its first job is the one in hand."""

    jobs: deque[Job]
    reading: Path | None = None
    """The file in hand, or a module that it imports. None until the process takes the job up."""
    deadline: float = math.inf
    time_left: float = 0
    """For the file in hand, whose clock stops while a module is parsed."""


class _Batch:
    def __init__(self, workers: Workers, overlays: Overlays, deliver: Deliver, joined: Joined) -> None:
        self._workers = workers
        self._overlays = dict(overlays)
        self._deliver = deliver
        self._joined = joined
        self._lanes: dict[Process, _Lane] = {}
        self._fatal: dict[Path, UnreadableError] = {}

    def run(self, jobs: Sequence[Job], processes: Sequence[Process]) -> None:
        shares = len(processes)
        for n, process in enumerate(processes):
            self._lanes[process] = _Lane(deque(jobs[len(jobs) * n // shares : len(jobs) * (n + 1) // shares]))
            process.send(self._overlays)
            self._advance(process)
        while self._lanes:
            with contextlib.suppress(queue.Empty):
                process, message = self._workers.inbox.get(timeout=_LONGEST_WAIT)
                if process in self._lanes:
                    self._receive(process, message)
            if self._workers.inbox.empty():
                for process in [each for each, lane in self._lanes.items() if lane.deadline < time.monotonic()]:
                    self._replace(process, UnreadableError("timeout", limit=self._workers.time_limit))

    def _receive(self, process: Process, message: Message) -> None:
        lane, now = self._lanes[process], time.monotonic()
        if message is None:
            self._replace(process, UnreadableError("crash"))
        elif isinstance(message, Verdict):
            if any(content_question(path) in message.answers for path in self._fatal):
                message = replace(message, is_repeatable=False)
            job = lane.jobs.popleft()
            self._advance(process)
            self._deliver(job, message)
        elif message == lane.jobs[0].path:
            lane.reading, lane.deadline = message, now + lane.time_left
        else:
            lane.time_left = lane.deadline - now
            lane.reading, lane.deadline = message, now + self._workers.time_limit

    def _advance(self, process: Process) -> None:
        lane = self._lanes[process]
        while lane.jobs or self._take_from_busiest(lane):
            job = lane.jobs[0]
            if job.path not in self._fatal:
                lane.reading, lane.deadline, lane.time_left = None, math.inf, self._workers.time_limit
                process.send((job, set(self._fatal)))
                process.send(self._joined(job))
                return
            self._deliver(lane.jobs.popleft(), self._refusal(job))
        del self._lanes[process]

    def _refusal(self, job: Job) -> Verdict:
        from tf_lint.engine.findings.wording import unreadable

        finding = unreadable(job.path, self._fatal[job.path], job.settings)
        answers = {content_question(job.path): Snapshot(self._overlays).digest(job.path)}
        return Verdict([finding], answers=answers, is_repeatable=False)

    def _take_from_busiest(self, idle: _Lane) -> bool:
        busiest = max((lane.jobs for lane in self._lanes.values()), key=len)
        idle.jobs.extendleft(busiest.pop() for _ in range(len(busiest) // 2))
        return bool(idle.jobs)

    def _replace(self, process: Process, cause: UnreadableError) -> None:
        """The job in hand is tried again, unless it is itself to blame."""
        lane = self._lanes.pop(process)
        self._workers.stop(process)
        if lane.reading is None:
            raise RunError(f"a worker process ended before it could start on {lane.jobs[0].path}")
        self._fatal[lane.reading] = cause
        successor = self._workers.start()
        self._lanes[successor] = lane
        successor.send(self._overlays)
        self._advance(successor)
