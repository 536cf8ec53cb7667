"""Every file under tests/fixtures/<rule>/ gets exactly its marked findings, recorded fixes and recorded messages."""

import os
import re
import shutil
from functools import cache, partial
from pathlib import Path

import pytest
from support.linting import fix_file, is_linted
from support.marks import read_marks, without_marks
from support.messages import Case, lines_of, snapshot_of, unreadable_cases, worded_in

from tf_lint.catalog.pages import all_pages
from tf_lint.engine.findings.wording import UNREADABLE

FIXTURES = Path(__file__).parent / "fixtures"
MESSAGES = Path(__file__).parent / "messages"
# Paths themselves sort without regard to case on Windows.
FILES = sorted(
    (path.relative_to(FIXTURES) for path in FIXTURES.glob("*/**/*") if path.is_file() and is_linted(path)),
    key=lambda name: name.parts,
)
UPDATES = os.environ.get("UPDATE_FIXTURES") == "1"
# An empty detail, or a Python object in the place of a name.
GARBLED = re.compile(r"``|  | [.,](?: |$)|\bNone`? (?:is|has)|object at 0x|<class |\w\(\w+=<")

each_fixture = pytest.mark.parametrize("name", FILES, ids=Path.as_posix)
each_rule = pytest.mark.parametrize("rule", all_pages())


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    """The fixtures without their marks, away from this project's own settings."""
    folder = tmp_path_factory.mktemp("copies") / "fixtures"
    shutil.copytree(FIXTURES, folder, ignore=shutil.ignore_patterns("*.fixed", "*.unsafe", "__pycache__"))
    for name in FILES:
        (folder / name).write_bytes(without_marks((folder / name).read_bytes()))
    # A rule's folder is a project, and so is each folder directly in it.
    for project in [path for pattern in ("*", "*/*") for path in folder.glob(pattern) if path.is_dir()]:
        (project / ".git").mkdir()
    return folder


@pytest.fixture(scope="module")
def linted(copies):
    """Lints a fixture, once for all the tests that ask."""
    return cache(lambda name, language: worded_in(copies / name, name.parts[0], language))


@each_fixture
def test_findings_fall_on_the_marks(name, linted):
    marks = read_marks(FIXTURES / name)
    findings = [each.finding for each in linted(name, "en")]
    found = [(f.location.cell, f.location.start.row, f.name, f.severity.value) for f in findings]

    # Marks that name a severity choose first.
    for mark in sorted(marks, key=lambda mark: mark.severity is None):
        match = next((f for f in found if f[:3] == mark[:3] and mark.severity in (None, f[3])), None)
        if match:
            found.remove(match)
            marks.remove(mark)

    report = [f"missing    {describe(*mark)}" for mark in marks] + [f"unexpected {describe(*f)}" for f in found]
    assert not report, "\n".join([str(FIXTURES / name), *report])
    assert [text for finding in findings for _, text in lines_of(finding) if GARBLED.search(text)] == []


@each_fixture
def test_fixes_give_the_recorded_text(name, copies, linted):
    before = (copies / name).read_bytes()
    has_fixes = any(each.finding.fix for each in linted(name, "en"))
    for suffix in ("fixed", "unsafe"):
        after = fix_file(copies / name, [name.parts[0]], unsafe=suffix == "unsafe") if has_fixes else before
        record = FIXTURES / f"{name}.{suffix}"
        if UPDATES:
            record.unlink(missing_ok=True)
            if after != before:
                record.write_bytes(after)
        expected = without_marks(record.read_bytes()) if record.exists() else before
        assert lines(after) == lines(expected), f"differs from {record}; UPDATE_FIXTURES=1 rewrites that"
        before = after


@each_rule
def test_every_message_is_produced_and_reads_as_recorded(rule, linted, tmp_path):
    own = [name for name in FILES if name.parts[0] == rule]
    cases = [Case(name.relative_to(rule).as_posix(), partial(linted, name)) for name in own]
    snapshot = snapshot_of(rule, cases + (unreadable_cases(tmp_path) if rule == UNREADABLE else []))
    record = MESSAGES / f"{rule}.txt"
    if UPDATES:
        record.write_bytes(snapshot.encode())
    assert snapshot == record.read_text(encoding="utf-8"), f"differs from {record}; UPDATE_FIXTURES=1 rewrites that"


def test_every_folder_and_record_is_in_use():
    assert {name.parts[0] for name in FILES} <= set(all_pages())
    assert {path.stem for path in MESSAGES.iterdir()} <= set(all_pages())
    records = [path.relative_to(FIXTURES) for end in ("fixed", "unsafe") for path in FIXTURES.rglob(f"*.{end}")]
    assert [record for record in records if record.with_suffix("") not in FILES] == []


def describe(cell, row, rule, severity):
    return f"{f'cell {cell}, ' if cell else ''}line {row}: {rule}{f' ({severity})' if severity else ''}"


def lines(content):
    return content.decode("utf-8", "backslashreplace").splitlines(keepends=True)
