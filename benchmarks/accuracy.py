"""Scores tf-lint against the model-labelled locations in labels/, and draws a sample to judge.

FOLDER holds a checkout of each project in labels/projects.tsv, at its commit, in a folder named `owner+name`.
"""

import argparse
import csv
import os
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, islice, zip_longest
from pathlib import Path

from corpus import CORE_RULES

import tf_lint

LABELS = Path(__file__).with_name("labels")
SAMPLE_SIZE = 400
MAINTAINED_SIZE, MOST_FROM_A_PROJECT = 150, 15


def read(name: str) -> list[dict[str, str]]:
    with (LABELS / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def path_of(row: dict[str, str], folder: Path) -> Path:
    return folder / row["project"].replace("/", "+") / row["path"]


def show(title: str, hits: Counter[str], totals: Counter[str], groups: dict[str, list[str]]) -> None:
    print(f"\n{title}")
    for name, codes in {**{code: [code] for code in sorted(totals)}, **groups}.items():
        hit, total = (sum(counts[code] for code in codes) for counts in (hits, totals))
        if total:
            print(f"  {name}: {hit} of {total} ({hit / total:.1%})")


def recall(folder: Path) -> None:
    rows = read("recall.tsv")
    labelled = Counter((path_of(row, folder), row["code"], int(row["row"])) for row in rows if row["code"] != "-")
    findings = tf_lint.check_paths(sorted({path_of(row, folder) for row in rows}), select=CORE_RULES, isolated=True)
    found = Counter((each.location.path, each.code, each.location.start.row) for each in findings)
    for title, places in (("missed", labelled - found), ("not labelled", found - labelled)):
        for path, code, row in sorted(places.elements()):
            print(f"{title}: {code} {path.relative_to(folder)}:{row}")
    hits, totals = (Counter(code for _, code, _ in places.elements()) for places in (labelled & found, labelled))
    show("Recall", hits, totals, {"core rules": list(CORE_RULES)})


def precision(labels: str) -> None:
    rows = read(labels)
    true = [row for row in rows if row["verdict"] == "true"]
    codes = sorted({row["code"] for row in rows})
    hits, totals = (Counter(row["code"] for row in each) for each in (true, rows))
    show("True", hits, totals, {"default preset": codes, "core rules": list(CORE_RULES)})
    show("True, by harm", *(Counter(row["harm"] for row in each) for each in (true, rows)), {})
    acted = [row for row in true if row["acts"] == "yes"]
    severities = (Counter(row["severity"] for row in each) for each in (acted, rows))
    show("Worth acting on", *severities, {"errors and warnings": ["error", "warning"]})
    found = {row["code"]: int(row["found"]) for row in rows}
    weighted = sum(found[code] * hits[code] / totals[code] for code in codes) / sum(found.values())
    print(f"\nTrue, with each rule weighted by its share of all {sum(found.values())} findings: {weighted:.1%}")


def sample(folder: Path, seed: int) -> None:
    """Takes one finding of each rule in turn, so that the routine rules do not crowd out the rare ones."""
    by_rule = defaultdict(list)
    for finding in tf_lint.check_paths([folder], isolated=True):
        by_rule[finding.code].append(finding)
    shuffled = [random.Random(f"{seed} {code}").sample(each, len(each)) for code, each in sorted(by_rule.items())]
    drawn = islice(filter(None, chain.from_iterable(zip_longest(*shuffled))), SAMPLE_SIZE)
    write(drawn, list(chain(*shuffled)), folder)


def sample_maintained(folder: Path, seed: int) -> None:
    """Draws errors and warnings as they come, but only a few from each project, which is linted from its own root."""
    found: list[tf_lint.Finding] = []
    for project in sorted(folder.iterdir()):
        os.chdir(project)
        found += [each for each in tf_lint.check_paths([project]) if each.severity.value != "convention"]
    by_project, drawn = Counter[str](), []
    for finding in random.Random(seed).sample(found, len(found)):
        name = finding.location.path.relative_to(folder).parts[0]
        by_project[name] += 1
        if by_project[name] <= MOST_FROM_A_PROJECT:
            drawn.append(finding)
    write(drawn[:MAINTAINED_SIZE], found, folder)


def write(drawn: Iterable[tf_lint.Finding], found: list[tf_lint.Finding], folder: Path) -> None:
    counts = Counter(finding.code for finding in found)
    writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    writer.writerow(
        ["project", "path", "cell", "row", "column", "code", "severity", "harm", "found", "verdict", "acts"]
    )
    for finding in sorted(drawn, key=lambda each: each.location.path):
        location = finding.location
        project, *rest = location.path.relative_to(folder).parts
        place = [
            project.replace("+", "/"),
            "/".join(rest),
            location.cell or "",
            location.start.row,
            location.start.column,
        ]
        kind = [finding.code, finding.severity.value, finding.harm.value, counts[finding.code]]
        writer.writerow([*place, *kind, "", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("recall", help="lint the labelled files").add_argument("folder", type=Path)
    adding = commands.add_parser("precision", help="add up a judged sample")
    adding.add_argument("labels", nargs="?", default="sample.tsv", help="a file in labels/")
    drawing = commands.add_parser("sample", help=f"print {SAMPLE_SIZE} findings of the default preset, to be judged")
    drawing.add_argument("folder", type=Path)
    drawing.add_argument("seed", type=int)
    drawing.add_argument(
        "--maintained", action="store_true", help=f"draw {MAINTAINED_SIZE} errors and warnings instead"
    )
    arguments = parser.parse_args()
    if arguments.command == "recall":
        recall(arguments.folder.resolve())
    elif arguments.command == "precision":
        precision(arguments.labels)
    else:
        draw = sample_maintained if arguments.maintained else sample
        draw(arguments.folder.resolve(), arguments.seed)


if __name__ == "__main__":
    main()
