"""Lets the commands that run in the test process share a worker. Under Wine, starting one takes seconds."""

import contextlib
import os
from unittest.mock import patch

from tf_lint.engine.running.workers import Workers

_SHARED = Workers(1)
_own_lint = Workers.lint


def sharing_a_worker():
    """Returns a context in which they do, if `TF_LINT_SHARE_WORKER=1`."""
    is_wanted = os.environ.get("TF_LINT_SHARE_WORKER") == "1"
    return patch.object(Workers, "lint", _lint) if is_wanted else contextlib.nullcontext()


def _lint(own, jobs, *others):
    # A plugin stays imported for as long as its worker lives.
    has_plugins = any(job.settings.plugins for job in jobs)
    _own_lint(own if has_plugins else _SHARED, jobs, *others)
