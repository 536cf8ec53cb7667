"""The snapshots in tests/messages/: each message of a rule's page, as real findings word it in both languages."""

import ctypes
import errno
import os
import sys
from collections.abc import Callable
from contextlib import closing, contextmanager
from functools import partial
from string import Formatter
from typing import NamedTuple
from unittest.mock import patch

from support.linting import check_file
from tf_lint.catalog.pages import all_pages
from tf_lint.config.options import Options
from tf_lint.config.resolver import Resolver
from tf_lint.core.findings import Finding
from tf_lint.core.violations import Violation
from tf_lint.engine.findings import wording
from tf_lint.engine.request import Request
from tf_lint.engine.run import run
from tf_lint.engine.running.workers import Workers
from tf_lint.source.files import MAX_CODE_MB, MAX_NOTEBOOK_MB, MEGABYTE

_FIELDS = ("problem", "advice", "link", "related", "fix", "effect")
_UNREADABLE = {
    "bad_coding_line.py": b"# coding: klingon\n",
    "conflict.ipynb": b"<<<<<<< HEAD\n",
    "long_chain.py": b"x = a" + b".b" * 1200,
    "many_strings.py": b"x = (\n" + b"'a'\n" * 3100 + b")",
    "no_cells.ipynb": b'{"nbformat": 4}',
    "not_ascii.py": b"# coding: ascii\nname = '\xe9'\n",
    "null_byte.py": b"x = 1\0\n",
    "utf16.py": "x = 1\n".encode("utf-16"),
    "version_3.ipynb": b'{"nbformat": 3, "worksheets": []}',
}
# A message quotes the system, whose words are recorded as Unix has them.
_NO_SUCH_FILE = ctypes.FormatError(2).rstrip(".") if os.name == "nt" else os.strerror(errno.ENOENT)
# Each with the seconds that its worker gets.
_FATAL = {"deep.py": ("[" * 100_000 + "]" * 100_000, 600), "slow.py": ("f()\n" * 100_000, 0.001)}


class Worded(NamedTuple):
    finding: Finding
    violation: Violation

    @property
    def shown(self):
        """The fields of its message that it fills in. "meant" is the "Did you mean" that replaces advice and fix."""
        finding, violation = self
        message = all_pages()[finding.name].messages[violation.message]
        is_shown = {
            "problem": True,
            "advice": not violation.meant,
            "link": violation.link,
            "related": violation.related,
            "fix": finding.fix and not violation.meant,
            "effect": finding.fix,
        }
        fields = {field for field in _FIELDS if is_shown[field] and getattr(message, field)}
        return fields | ({"meant"} if violation.meant else set())


class Case(NamedTuple):
    """A file, and the function from a language to its worded findings."""

    label: str
    lint: Callable[[str], list[Worded]]


def worded_in(path, rule, language):
    """A file's findings, in an order that is the same in both languages, as that of their wording is not."""
    with _watching() as violations:
        found = [Worded(each, violations[each]) for each in check_file(path, [rule], language=language)]
    return sorted(
        found, key=lambda each: (each.violation.at.start, each.violation.message, str(each.violation.details))
    )


def lines_of(finding):
    """All that a finding tells its reader, with a label for each line."""
    lines = [("problem", finding.problem), ("advice", finding.advice)]
    lines += [("note", note) for note in dict.fromkeys(each.message for each in finding.related)]
    if finding.fix:
        lines += [("fix", finding.fix.message), *([("effect", finding.fix.effect)] if finding.fix.effect else [])]
    return lines


def snapshot_of(rule, cases):
    """For each message, the first finding that has it, and then any that shows a field of it for the first time."""
    found = [(case, index, each) for case in cases for index, each in enumerate(case.lint("en"))]
    entries, unproduced = [], []
    for key, message in all_pages()[rule].messages.items():
        own = [(*where, each) for *where, each in found if (each.finding.name, each.violation.message) == (rule, key)]
        if not own:
            unproduced.append(key)
            continue
        details = {name for *_, each in own for name in each.violation.details}
        assert _placeholders(message) <= details, f"no finding fills in all of messages.{key}"
        seen = set()
        for case, index, each in own:
            if not each.shown <= seen:
                seen |= each.shown
                entries.append(_entry(f"[{key}] {case.label}", each.finding, case.lint("zh")[index].finding))
    assert not unproduced, f"no fixture of {rule} produces these messages: add one, or delete the message"
    return "\n".join(entries).replace(_NO_SUCH_FILE, "No such file or directory")


def unreadable_cases(folder):
    """The files that cannot be fixtures: they are huge, cannot hold a mark, or stop the process that parses them."""
    for name, content in _UNREADABLE.items():
        (folder / name).write_bytes(content)
    for name, limit in {"huge.py": MAX_CODE_MB, "huge.ipynb": MAX_NOTEBOOK_MB}.items():
        (folder / name).touch()
        os.truncate(folder / name, limit * MEGABYTE + 1)
    (folder / "folder.py").mkdir()
    paths = [*sorted(folder.iterdir()), folder / "missing.py"]
    cases = [Case(path.name, partial(_worded_on_a_short_stack, path)) for path in paths]
    for name, (text, seconds) in _FATAL.items():
        (folder / name).write_text(text, encoding="utf-8")
        cases.append(Case(name, partial(_worded_by_a_worker, folder / name, seconds)))
    return cases


def _worded_on_a_short_stack(path, language):
    """Libraries that other tests import raise the limit, which decides what is too deep."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(1000)
    try:
        return worded_in(path, wording.UNREADABLE, language)
    finally:
        sys.setrecursionlimit(limit)


def _worded_by_a_worker(path, seconds, language):
    with _watching() as violations, closing(Workers(1, time_limit=seconds)) as workers:
        request = Request(paths=[path], resolver=Resolver(Options(language=language)), use_cache=False)
        return [Worded(each, violations[each]) for each in run(request, workers).findings]


@contextmanager
def _watching():
    """Gives the violation behind each finding that is worded meanwhile, as a finding does not name its message."""
    violations, word = {}, wording._finding

    def watch(page, violation, *rest):
        finding = word(page, violation, *rest)
        violations[finding] = violation
        return finding

    with patch.object(wording, "_finding", watch):
        yield violations


def _placeholders(message):
    templates = (texts["en"] for field in _FIELDS if (texts := getattr(message, field)))
    return {name for template in templates for _, name, _, _ in Formatter().parse(template) if name}


def _entry(heading, english, chinese):
    pairs = zip(lines_of(english), lines_of(chinese), strict=True)
    return f"{heading}\n" + "".join(f"{label:9}{en}\n{'':9}{zh}\n" for (label, en), (_, zh) in pairs)
