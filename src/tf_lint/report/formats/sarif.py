"""SARIF 2.1.0, for code scanning services and viewers."""

import os
import re
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from tf_lint.core.findings import Finding, Location, SuggestedFix
from tf_lint.report.checkout import checkout_folder
from tf_lint.report.json_text import to_json
from tf_lint.report.ranking import rank
from tf_lint.report.report import Report
from tf_lint.report.rule_page import page_markdown, translated

MOST_RESULTS = 25_000
"""GitHub refuses a run that has more."""
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "convention": "note"}
_LINK = re.compile(r"\[([^][]*)\](?=\()")

Json = dict[str, object]


def render(report: Report) -> str:
    base = checkout_folder()
    examples = {finding.code: finding for finding in report.findings}
    codes = sorted(examples)
    driver = {
        "name": "tf-lint",
        "version": version("tf-lint"),
        "rules": [_rule(report, examples[code]) for code in codes],
    }
    results = [
        _result(report, finding, base)
        | {"ruleIndex": codes.index(finding.code), "partialFingerprints": _fingerprints(identity)}
        for finding, identity in _most_harmful(list(report.identified(base)))
    ]
    run: Json = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    if note := omission(report):
        notification = {"level": "warning", "message": _message(note)}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [notification]}]
    return to_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, report.style) + "\n"


def omission(report: Report) -> str | None:
    """Returns a sentence that says how many findings the log leaves out, or None if it holds them all."""
    excess = len(report.findings) - MOST_RESULTS
    return report.say("sarif-cut", limit=MOST_RESULTS, count=excess) if excess > 0 else None


def _most_harmful(identified: list[tuple[Finding, str]]) -> list[tuple[Finding, str]]:
    """Returns as many as a log may hold, in their own order."""
    worst_first = sorted(range(len(identified)), key=lambda index: rank(identified[index][0]))
    return [identified[index] for index in sorted(worst_first[:MOST_RESULTS])]


def _fingerprints(identity: str) -> Json:
    """GitHub reads only the second. Left to itself it hashes the line, and a notebook's findings all have line 1."""
    return {"tfLint/v1": identity, "primaryLocationLineHash": f"{identity[:16]}:1"}


def _rule(report: Report, example: Finding) -> Json:
    rule: Json = {"id": example.code, "name": example.name, "shortDescription": {"text": example.name}}
    if (page := report.page_of(example)) is None:
        return rule
    markdown = page_markdown(page, report.language)
    return rule | {
        "fullDescription": {"text": translated(page.summary, report.language)},
        "help": {"text": markdown, "markdown": markdown},
        "defaultConfiguration": {"level": _LEVELS[page.severity.value]},
        "properties": {"tags": [page.preset, *page.clauses], "harm": page.harm.value},
    }


def _result(report: Report, finding: Finding, base: Path) -> Json:
    result: Json = {
        "ruleId": finding.code,
        "level": _LEVELS[finding.severity.value],
        "message": _message(report.with_cell(finding.message, finding.location)),
        "locations": [_location(finding.location, base)],
        "properties": {"harm": finding.harm.value},
    }
    if finding.related:
        result["relatedLocations"] = [
            {"id": number, "message": _message(report.with_cell(related.message, related.location))}
            | _location(related.location, base)
            for number, related in enumerate(finding.related, 1)
        ]
    # A viewer would apply a cell's edit to the notebook's JSON.
    edits = finding.fix.edits if finding.fix and finding.location.cell is None else ()
    if finding.fix and edits and all(each.location.cell is None for each in edits):
        result["fixes"] = [_fix(finding.fix, base)]
    return result


def _message(text: str) -> Json:
    """Even plain text has links, `[text](target)`, and placeholders, `{0}`, which quoted code must not become."""
    return {"text": _LINK.sub(r"\\[\1\\]", text).replace("{", "{{").replace("}", "}}")}


def _fix(fix: SuggestedFix, base: Path) -> Json:
    changes = [
        {
            "artifactLocation": _artifact(path, base),
            "replacements": [
                {"deletedRegion": _region(edit.location), "insertedContent": {"text": edit.content}} for edit in edits
            ],
        }
        for path, edits in fix.by_file.items()
    ]
    return {
        "description": _message(fix.message),
        "artifactChanges": changes,
        "properties": {"applicability": "safe" if fix.is_safe else "unsafe"},
    }


def _location(location: Location, base: Path) -> Json:
    region = _region(location) if location.cell is None else {"startLine": 1}
    return {"physicalLocation": {"artifactLocation": _artifact(location.path, base), "region": region}}


def _artifact(path: Path, base: Path) -> Json:
    if not path.is_relative_to(base):
        return {"uri": path.as_uri()}
    return {"uri": quote(os.fsencode(path.relative_to(base).as_posix())), "uriBaseId": "%SRCROOT%"}


def _region(location: Location) -> Json:
    start, end = location.start, location.end
    return {"startLine": start.row, "startColumn": start.column, "endLine": end.row, "endColumn": end.column}
