"""Lints and fixes in the test process, which is quicker than starting workers. A rule that raises fails the test."""

import re
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

import tf_lint
from tf_lint.config.keras_version import AssumedKeras, Evidence
from tf_lint.config.options import Options
from tf_lint.config.resolver import Resolver
from tf_lint.engine.findings.suppress import UNUSED
from tf_lint.engine.findings.wording import UNREADABLE
from tf_lint.engine.fixing.fix_loop import FixLoop
from tf_lint.engine.linting.linter import lint
from tf_lint.engine.migration import migration_options
from tf_lint.project.project import Project
from tf_lint.project.snapshot import Snapshot
from tf_lint.source.files import kind_of
from tf_lint.source.source import Kind


class _Checker:
    """The engine's checker for one file, without its workers and cache. In `port/`, it lints as `migrate` does."""

    def __init__(self, path, select, language="en"):
        extra = Resolver().options_in(path.parent).extend_select or ()
        options = Options(language=language)
        if path.parent.name == "port":
            options = migration_options(options)
        self._settings = Resolver(replace(options, select=(*select, *extra))).settings_for(path)
        if self._settings.keras.evidence is Evidence.NONE:
            # Examples are written for Keras 3, without a file that says so.
            self._settings = replace(self._settings, keras=AssumedKeras(3, Evidence.SETTING))
        self._path = path

    def check(self, snapshot):
        verdict = lint(self._path, Project(self._settings, snapshot))
        assert not verdict.failures, "\n".join(f"{failure.rule}: {failure.detail}" for failure in verdict.failures)
        return {self._path: verdict}


def is_linted(path):
    return path.suffix == ".py" or kind_of(path) is not Kind.PYTHON


def check_file(path, select, *, language="en"):
    return list(_Checker(path, select, language).check(Snapshot())[path].findings)


def fix_file(path, select, *, unsafe=False):
    """The file's bytes after its fixes. It is not written."""
    loop = FixLoop(_Checker(path, select), {}, lambda _, findings: findings, unsafe=unsafe)
    loop.settle()
    assert not loop.warnings
    return loop.drafts[path].content if path in loop.drafts else path.read_bytes()


def check_text(text, select, *, file_name="example.py"):
    return check_file(write_project(text, file_name), select)


def fix_text(text, select, *, file_name="example.py", unsafe=False):
    return fix_file(write_project(text, file_name), select, unsafe=unsafe).decode()


def on_a_big_stack(function, *arguments):
    """Returns what the call gives in a thread like a worker's. On Windows, deep code overflows the main thread's."""
    usual = threading.stack_size(64 * 1024 * 1024)
    try:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(function, *arguments).result()
    finally:
        threading.stack_size(usual)


def write_project(text, file_name):
    """The path of the only file in a new folder, which stays until the tests end."""
    path = Path(tempfile.mkdtemp(dir=_workspace().name), file_name).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def checked_rules():
    """The rules that have a check, and the two that the engine reports itself."""
    sources = (path.read_text(encoding="utf-8") for path in Path(tf_lint.__file__).parent.glob("checks/**/*.py"))
    return {UNREADABLE, UNUSED, *(name for text in sources for name in re.findall(r'^@rule\(\s*"(.+?)"', text, re.M))}


@cache
def _workspace():
    return tempfile.TemporaryDirectory(prefix="tf-lint-tests-")
