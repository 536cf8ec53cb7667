"""Lints the recorded cases, and compares the findings with what TensorFlow did."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .cases import Case, laid_out

TF_LINT = (sys.executable, "-m", "tf_lint")


@dataclass(frozen=True)
class Finding:
    path: Path
    row: int
    code: str
    message: str
    is_error: bool
    says_it_raises: bool = False


Linter = Callable[[Path], Iterable[Finding]]


def _json_from(command: Sequence[str], folder: Path) -> list | dict:
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode > 1:
        sys.exit(f"{' '.join(command)} failed with status {done.returncode}")
    return json.loads(done.stdout)


def tf_lint(folder: Path, command: Sequence[str] = TF_LINT) -> Iterable[Finding]:
    """Yields what the default preset finds."""
    for each in _json_from([*command, "check", "--no-cache", "--lang", "en", "--output-format", "json"], folder):
        place = folder / each["filename"], each["location"]["row"]
        yield Finding(*place, each["code"], each["message"], each["severity"] == "error", each.get("harm") == "raises")


def basedpyright(folder: Path) -> Iterable[Finding]:
    """Yields what basedpyright finds with its default settings and the packages of this interpreter."""
    report = _json_from(["basedpyright", "--outputjson", "--pythonpath", sys.executable, "."], folder)
    for each in report["generalDiagnostics"]:
        place = Path(each["file"]), each["range"]["start"]["line"] + 1
        yield Finding(*place, each.get("rule", ""), each["message"], each["severity"] == "error")


@dataclass
class Verdict:
    findings: dict[Case, list[Finding]]

    def raising(self) -> list[Case]:
        return [case for case in self.findings if case.outcome.result == "raised"]

    def found(self) -> set[Case]:
        """Returns the slips that raise and get an error that their program does not get without them."""
        errors = {
            case: {(each.path.name, each.row, each.code) for each in findings if each.is_error}
            for case, findings in self.findings.items()
        }
        before = {case.program: errors[case] for case in errors if not case.slip}
        return {case for case in self.raising() if errors[case] - before[case.program]}

    def false_claims(self) -> list[tuple[Case, Finding]]:
        """Returns the findings that say of a program that ran that it raises."""
        ran = [case for case in self.findings if case.outcome.result == "ran"]
        return [(case, each) for case in ran for each in self.findings[case] if each.says_it_raises]


def judge(cases: Sequence[Case], linter: Linter = tf_lint, *, has_data: bool = True) -> Verdict:
    """Returns each case's findings, from one run of the linter over all of them."""
    with laid_out(cases, has_data=has_data) as folders:
        by_folder: dict[Path, list[Finding]] = {folder: [] for folder in folders}
        for finding in linter(folders[0].parent):
            by_folder[finding.path.parent].append(finding)
    return Verdict(dict(zip(cases, by_folder.values(), strict=True)))
