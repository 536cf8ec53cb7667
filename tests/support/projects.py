"""Writes, fixes and runs projects of several files."""

import contextlib
import importlib
import io
import sys
from unittest.mock import patch

from support.programs import run
from tf_lint.config.options import Options
from tf_lint.config.resolver import Resolver
from tf_lint.engine.linting.linter import lint
from tf_lint.engine.request import FixMode, Request
from tf_lint.engine.run import run as run_engine
from tf_lint.project.project import Project
from tf_lint.project.snapshot import Snapshot


class _ThisProcess:
    """Does the workers' job without the cost of starting one."""

    def lint(self, jobs, overlays, deliver, joined):
        snapshot = Snapshot(overlays)
        for job in jobs:
            deliver(job, lint(job.path, Project(job.settings, snapshot), joined(job)))


def lint_project(root, select, fix=FixMode.OFF, unsafe=False):
    resolver = Resolver(Options(select=select and tuple(select), preset="standard"))
    result = run_engine(Request(resolver, [root], use_cache=False, fix=fix, unsafe_fixes=unsafe), _ThisProcess())
    assert not result.failures
    assert not result.warnings
    return result.findings


def write_files(root, files):
    for name, text in {"pyproject.toml": "", **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def texts_in(root):
    return {path.relative_to(root).as_posix(): path.read_text(encoding="utf-8") for path in root.rglob("*.py")}


def safety(root, files, code):
    """Returns, for each finding of a rule in a new project, whether its fix is safe, or None if it has none."""
    findings = lint_project(write_files(root, files), [code])
    return [finding.fix and finding.fix.is_safe for finding in findings]


def after_safe_fixes(root, select=None):
    lint_project(root, select, FixMode.APPLY)
    return texts_in(root)


def output_of(root):
    """Returns what a project's `main.py` prints when it runs in this process."""
    printed = io.StringIO()
    importlib.invalidate_caches()
    try:
        with (
            patch.object(sys, "path", [str(root), *sys.path]),
            patch.object(sys, "dont_write_bytecode", True),
            contextlib.redirect_stdout(printed),
        ):
            run((root / "main.py").read_text(encoding="utf-8"))
    finally:
        for name in texts_in(root):
            sys.modules.pop(name.removesuffix(".py").removesuffix("/__init__").replace("/", "."), None)
    return printed.getvalue()
