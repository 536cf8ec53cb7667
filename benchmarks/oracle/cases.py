"""The programs, their slips, and the record of what TensorFlow did with each."""

import json
import os
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path

from .mutator import Slip, draw
from .stand_ins import write_files

HERE = Path(__file__).resolve().parent
OPEN, KEPT_ASIDE = HERE / "open", HERE / "kept-aside"
RECORD = "outcomes.jsonl"
ENVIRONMENT = {
    **dict.fromkeys(
        ["TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"
    ),
    "KERAS_BACKEND": "tensorflow",
    "CUDA_VISIBLE_DEVICES": "-1",
    "TF_ENABLE_ONEDNN_OPTS": "0",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "PYTHONHASHSEED": "0",
}


@dataclass(frozen=True)
class Outcome:
    result: str
    """One of `ran`, `raised`, `timed out` and `crashed`."""
    exception: str = ""
    message: str = ""
    at: str = ""


@dataclass(frozen=True)
class Case:
    """A program with one slip in it, or with none."""

    program: Path
    slip: Slip | None = None
    outcome: Outcome | None = None


@cache
def files_of(program: Path) -> dict[str, str]:
    return {path.name: path.read_text(encoding="ascii") for path in sorted(program.iterdir()) if path.is_file()}


def programs_in(group: Path) -> list[Path]:
    return sorted(path.parent for path in group.glob("*/main.py"))


def _checksum(program: Path) -> int:
    return zlib.crc32(json.dumps(files_of(program)).encode())


def recorded(group: Path) -> list[Case]:
    """Returns a group's recorded cases, leaving out those of a program that has changed since."""
    cases, current = [], {(program.name, _checksum(program)): program for program in programs_in(group)}
    program = None
    for row in map(json.loads, (group / RECORD).read_text(encoding="utf-8").splitlines()):
        if "program" in row:
            program = current.get((row["program"], row["checksum"]))
        if program:
            cases.append(Case(program, Slip(*row["slip"]) if "slip" in row else None, Outcome(*row["outcome"])))
    return cases


def _save(group: Path, cases: list[Case]) -> None:
    with (group / RECORD).open("w", encoding="utf-8") as file:
        for case in sorted(cases, key=lambda case: case.program):
            original = {"program": case.program.name, "checksum": _checksum(case.program)}
            row = {"slip": list(asdict(case.slip).values())} if case.slip else original
            outcome = list(asdict(case.outcome).values()) if case.outcome.exception else [case.outcome.result]
            print(json.dumps({**row, "outcome": outcome}), file=file)


def drawn(program: Path) -> list[Case]:
    """Returns a program as it is, and then with each of its slips in the order of the draw."""
    return [Case(program, slip) for slip in (None, *draw(program.name, files_of(program)))]


def record() -> None:
    """Runs the cases that have no outcome yet, a few of each program in turn. It saves as it goes."""
    known = {(case.program, case.slip): case for group in (OPEN, KEPT_ASIDE) for case in recorded(group)}
    programs = [*programs_in(OPEN), *programs_in(KEPT_ASIDE)]
    turns = sorted((each for program in programs for each in enumerate(drawn(program))), key=lambda each: each[0] // 4)
    wanted = [(case.program, case.slip) for _, case in turns]
    waiting = [Case(*key) for key in wanted if key not in known]
    for count, case in enumerate(run(waiting), 1):
        print(f"{count} of {len(waiting)}: {case.program.name} {case.outcome.result}", flush=True)
        known[case.program, case.slip] = case
        group = case.program.parent
        _save(group, [known[key] for key in wanted if key in known and key[0].parent == group])


def _link_data(source: Path, target: Path) -> None:
    """Makes the files part of the project, since tf-lint reads none that a symbolic link takes out of it."""
    target.mkdir()
    for entry in source.iterdir():
        (target / entry.name).symlink_to(entry) if entry.is_dir() else (target / entry.name).hardlink_to(entry)


@contextmanager
def laid_out(cases: Sequence[Case], *, has_data: bool = True) -> Iterator[list[Path]]:
    """Yields a temporary project for each case, with its data and the pins of the versions that judged it."""
    constraints = (HERE.parents[1] / "constraints/current.txt").read_text(encoding="utf-8").splitlines()
    newest = {line.partition("==")[0]: line.partition(" ;")[0] for line in constraints}
    pins = {"requirements.txt": f"{newest['tensorflow']}\n{newest['keras']}\n"}
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary).resolve()
        write_files(root / "data")
        folders = [root / "cases" / str(index) for index in range(len(cases))]
        for case, folder in zip(cases, folders, strict=True):
            folder.mkdir(parents=True)
            if has_data:
                _link_data(root / "data", folder / "data")
            for name, text in {**pins, **files_of(case.program)}.items():
                has_slip = case.slip and case.slip.file == name
                (folder / name).write_text(case.slip.applied_to(text) if has_slip else text, encoding="ascii")
        yield folders


def run(cases: Sequence[Case]) -> Iterator[Case]:
    """Yields each case with the outcome that it has on the installed TensorFlow."""
    command = [sys.executable, "-m", f"{__package__}.runner"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        laid_out(cases) as folders,
        subprocess.Popen(command, cwd=HERE.parents[1], env=os.environ | ENVIRONMENT, **pipes) as runner,
    ):
        for case, folder in zip(cases, folders, strict=True):
            print(folder, file=runner.stdin, flush=True)
            yield replace(case, outcome=Outcome(**json.loads(runner.stdout.readline())))
