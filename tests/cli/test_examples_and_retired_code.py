"""Routine warnings weigh less outside the code that a project trains with."""

import json

import pytest
from support.command import tf_lint, write

UNSEEDED = "import keras\nmodel = keras.Sequential()\nmodel.compile('sgd', 'mse')\nmodel.fit(x, y)\n"
GATE = ("check", "--select", "missing-seed,invalid-model-path", "--fail-on", "warning")


@pytest.mark.parametrize(
    ("path", "code"),
    [("examples/a/b.py", 0), ("pkg/legacy_training/b.py", 0), ("doc_classifier/b.py", 1), ("example.py", 1)],
)
def test_a_routine_warning_is_a_convention_there(path, code):
    write(".", {path: UNSEEDED, "tf-lint.toml": ""})
    done = tf_lint(*GATE)
    assert (done.code, "missing-seed" in done.out) == (code, True)


def test_a_test_gets_errors_but_no_warnings():
    write(".", {"test_a.py": "import tensorflow as tf\ntf.compat.v1.Session()\ntf.placeholder('int32')\n"})
    findings = json.loads(tf_lint("check", "--select", "tf1-api", "--output-format", "json").out)
    assert [each["severity"] for each in findings] == ["convention", "error"]


def test_errors_and_a_chosen_severity_stay():
    write(".", {"examples/a.py": UNSEEDED + "model.save('folder')\n", "tf-lint.toml": ""})
    assert tf_lint(*GATE).code == 1
    write(".", {"examples/a.py": UNSEEDED, "tf-lint.toml": '[rules.missing-seed]\nseverity = "warning"'})
    assert tf_lint(*GATE).code == 1
