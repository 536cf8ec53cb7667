"""A finding's harm comes from its page, its message or its violation."""

import json

import pytest
from support.command import tf_lint, write
from support.linting import check_text

from tf_lint import Harm, Severity
from tf_lint.api import Call, rule
from tf_lint.catalog import pages

HEAD = "import keras\nimport tensorflow as tf\n\ndata = tf.data.Dataset.range(9)\n"
CHOSEN = "tf.distribute.MirroredStrategy() if input() else tf.distribute.get_strategy()"
SCOPED = """\
net = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
with ({}).scope():
    net.compile("sgd", "mse")
net.fit(data)
"""
STACK = """\
def build(depth):
    net = keras.Sequential()
    for _ in range({}):
        net.add(keras.layers.Dense(1, name="a"))
"""


@pytest.mark.parametrize(
    ("name", "code", "harm"),
    [
        ("removed-api", "keras.optimizers.Adam(lr=0.1)", Harm.RAISES),
        ("removed-api", "optimizer = keras.optimizers.Adam()\noptimizer.lr = 0.1", Harm.WRONG_RESULT),
        ("discarded-dataset", "data.shuffle(9)", Harm.WRONG_RESULT),
        ("discarded-dataset", "data.prefetch(1)", Harm.SLOW),
        ("duplicate-layer-name", STACK.format(50), Harm.RAISES),
        ("duplicate-layer-name", STACK.format("depth"), Harm.FRAGILE),
        ("outside-strategy-scope", SCOPED.format("tf.distribute.MirroredStrategy()"), Harm.RAISES),
        ("outside-strategy-scope", SCOPED.format(CHOSEN), Harm.FRAGILE),
        ("tf1-api", "tf.Session()", Harm.RAISES),
        ("tf1-api", "tf.compat.v1.Session()", Harm.FRAGILE),
        ("tf1-api", 'import os\nos.environ["TF_USE_LEGACY_KERAS"] = "1"\ntf.Session()', Harm.FRAGILE),
    ],
)
def test_the_harm_follows_the_case(name, code, harm):
    assert [each.harm for each in check_text(f"{HEAD}{code}\n", [name])] == [harm]


@pytest.mark.parametrize(
    ("kernel", "code", "harm"),
    [("python3", "print 1", "fragile"), ("python2", "async = 1", "fragile"), ("python3", "async = 1", "raises")],
)
def test_what_python_2_may_run_is_only_fragile(kernel, code, harm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = {"cells": [{"cell_type": "code", "source": code}], "metadata": {"kernelspec": {"name": kernel}}}
    write(".", {"a.ipynb": json.dumps(notebook)})
    assert [each["harm"] for each in json.loads(tf_lint("check", "--output-format", "json").out)] == [harm]


def test_json_has_the_harm_of_ruffs_findings_and_of_cached_ones(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(".", {"a.py": "import tensorflow as tf\n\n\nclass net:\n    tf.Session()\n"})
    for _ in range(2):
        done = tf_lint("check", "--preset", "standard", "--output-format", "json")
        harms = {each["code"]: each["harm"] for each in json.loads(done.out)}
        assert (harms["N801"], harms["TF102"]) == ("style", "raises")


@pytest.mark.parametrize(
    ("given", "harm"),
    [({}, Harm.FRAGILE), ({"severity": Severity.CONVENTION}, Harm.STYLE), ({"harm": Harm.SLOW}, Harm.SLOW)],
)
def test_a_plugins_harm_is_optional(given, harm, monkeypatch):
    registered = []
    monkeypatch.setattr(pages, "register", registered.append)
    monkeypatch.setattr("tf_lint.subscriptions.SUBSCRIPTIONS", {})

    @rule("ours", code="X1", message="Found.", **given)
    def check(call: Call, ctx):
        return []

    assert [page.harm for page in registered] == [harm]
