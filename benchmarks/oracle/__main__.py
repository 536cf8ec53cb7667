"""Counts the slips that raise on TensorFlow and get an error. Fails if a program that runs is said to raise."""

import argparse
import shlex
import shutil
import sys
from collections import Counter
from functools import partial

from .cases import KEPT_ASIDE, OPEN, Case, files_of, record, recorded
from .judge import TF_LINT, Verdict, basedpyright, judge, tf_lint
from .mutator import CALLS, DATA, KINDS


def describe(case: Case) -> str:
    """Returns where a case's slip is, and the lines that it changes as a diff."""
    folder = f"{case.program.parent.name}/{case.program.name}"
    if not (slip := case.slip):
        return f"{folder} (no slip)"
    new = slip.text.split("\n")
    old = files_of(case.program)[slip.file].split("\n")[slip.row - 1 :][: len(new)]
    diff = [f"  {sign} {line.strip()}" for sign, lines in (("-", old), ("+", new)) for line in lines]
    return "\n".join([f"{folder}/{slip.file}:{slip.row} ({slip.kind})", *diff])


def show_misses(verdict: Verdict) -> None:
    found = verdict.found()
    for case in verdict.raising():
        if case not in found:
            print(f"{describe(case)}\n  {case.outcome.at}: {case.outcome.exception}: {case.outcome.message}\n")


def show_shares(verdicts: dict[str, Verdict]) -> None:
    raising = Counter(case.slip.kind for case in verdicts["tf-lint"].raising())
    found = [Counter(case.slip.kind for case in verdict.found()) for verdict in verdicts.values()]

    def row(title: str, kinds: list[str]) -> None:
        if total := sum(raising[kind] for kind in kinds):
            hits = [sum(counts[kind] for kind in kinds) for counts in found]
            print(f"{title:<24}{total:>6}", *(f"{hit:>8}{hit / total:>5.0%}" for hit in hits))

    print(f"{'':<24}{'raise':>6}", *(f"{name:>13}" for name in verdicts))
    for group in (CALLS, DATA):
        kinds = [kind for kind in KINDS if KINDS[kind][0] == group]
        row(group, kinds)
        for kind in kinds:
            row(f"  {kind}", [kind])
    row("all slips", list(KINDS))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.oracle", description=__doc__)
    parser.add_argument("programs", nargs="*", help="only these programs")
    parser.add_argument("--misses", action="store_true", help="list each slip that raises and gets no error")
    parser.add_argument("--kept-aside", action="store_true", help="judge the programs that rules are not tuned on")
    parser.add_argument("--without-data", action="store_true", help="lint the programs without their `data` folder")
    parser.add_argument("--peer", action="store_true", help="add basedpyright, which must be on the PATH")
    parser.add_argument("--tf-lint", type=shlex.split, default=TF_LINT, metavar="COMMAND", help="judge another tf-lint")
    parser.add_argument("--record", action="store_true", help="first run new or changed programs on TensorFlow")
    arguments = parser.parse_args()
    if arguments.peer and not shutil.which("basedpyright"):
        parser.error("--peer needs basedpyright on the PATH")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    if arguments.record:
        record()
    cases = recorded(KEPT_ASIDE if arguments.kept_aside else OPEN)
    if unknown := set(arguments.programs) - {case.program.name for case in cases}:
        sys.exit(f"Nothing is recorded in this group for: {', '.join(sorted(unknown))}")
    cases = [case for case in cases if not arguments.programs or case.program.name in arguments.programs]
    for case in cases:
        if not case.slip and case.outcome.result != "ran":
            sys.exit(f"{case.program.name} must run without a slip: {case.outcome}")

    verdict = judge(cases, partial(tf_lint, command=arguments.tf_lint), has_data=not arguments.without_data)
    if arguments.misses:
        show_misses(verdict)
    results = Counter(case.outcome.result for case in cases if case.slip)
    counts = ", ".join(f"{count} {result}" for result, count in results.most_common())
    print(f"{len(cases) - results.total()} programs, {results.total()} slips: {counts}\n")
    show_shares({"tf-lint": verdict} | ({"basedpyright": judge(cases, basedpyright)} if arguments.peer else {}))

    claims = verdict.false_claims()
    print(f"\nRan, but said to raise: {len({case for case, _ in claims})}")
    for case, finding in claims:
        print(f"{describe(case)}\n  {finding.path.name}:{finding.row}: {finding.code} {finding.message}")
    return 1 if claims else 0


if __name__ == "__main__":
    sys.exit(main())
