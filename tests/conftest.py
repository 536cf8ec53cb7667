import os
import traceback
from importlib.util import find_spec

import pytest

# TensorFlow reads these on import.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
os.environ.update(KERAS_BACKEND="tensorflow", CUDA_VISIBLE_DEVICES="-1", TF_ENABLE_ONEDNN_OPTS="0")
os.environ.pop("TF_USE_LEGACY_KERAS", None)
# Messages follow the locale, and tests expect English unless they ask otherwise.
os.environ.update(LANG="C.UTF-8")
for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "TF_LINT_ALLOW_PLUGINS"):
    os.environ.pop(variable, None)

pytest.register_assert_rewrite("support")


def skip_without_tensorflow(report, raised):
    """Skips a test, or a file of them, that imports TensorFlow where there is none. tf-lint itself must never do so."""
    error = raised and (raised.value.__cause__ if raised.type is pytest.Collector.CollectError else raised.value)
    if isinstance(error, ModuleNotFoundError) and error.name in ("tensorflow", "keras", "tf_keras"):
        modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
        if not find_spec("tensorflow") and not any(name.startswith("tf_lint.") for name in modules):
            report.outcome, report.longrepr = "skipped", (report.fspath, None, "needs TensorFlow")
    return report


def refuse_skip(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("TF_LINT_NO_SKIPS") == "1":
        _, _, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"TF_LINT_NO_SKIPS=1 allows no skip. {reason}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    return refuse_skip(skip_without_tensorflow((yield), call.excinfo))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    report = yield
    # `--last-failed` passes over a file with a report that has no call.
    return refuse_skip(skip_without_tensorflow(report, report.call.excinfo)) if hasattr(report, "call") else report
