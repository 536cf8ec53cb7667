"""Which Keras is assumed, what the summary says of it, and what it does to fixes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from support.command import MAGIC_RATE, found, tf_lint, write

NETWORK = "import tensorflow as tf\n\nlayer = tf.keras.layers.LeakyReLU(alpha=0.1)\n"
SWITCH = 'import os\n\nos.environ["TF_USE_LEGACY_KERAS"] = "1"\n'
REFUSAL = 'if is_new():\n    raise ImportError(f"Keras {found} is too new: " "set TF_USE_LEGACY_KERAS=1 to fix.")\n'
FLAGGED = ["network.py:3:TF104"]


def last_line(*arguments):
    return tf_lint("check", "--select", "TF104", *arguments).out.splitlines()[-1]


def notebook(version):
    cells = [{"cell_type": "code", "source": NETWORK}]
    return json.dumps({"cells": cells, "metadata": {"language_info": {"name": "python", "version": version}}})


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "Keras 3, because no file pins a version; `--keras-version 2`"),
        ({"requirements.txt": "keras>=3"}, "Keras 3, because requirements.txt has `keras>=3`"),
        ({"requirements.txt": "keras>=2"}, "Keras 3, because `keras>=2` in requirements.txt allows either version"),
        ({"requirements.txt": "keras<3"}, "Keras 2, because requirements.txt has `keras<3`; `--keras-version 3`"),
        ({"tf-lint.toml": "keras-version = 2"}, "Keras 2, because tf-lint.toml sets `keras-version`"),
        ({"network.py": SWITCH + NETWORK}, "Keras 2, because network.py sets `TF_USE_LEGACY_KERAS`"),
    ],
)
def test_the_summary_says_what_was_assumed_on_cached_runs_too(files, expected):
    write(".", {"network.py": NETWORK} | files)
    assert last_line().startswith(f"Assumed {expected}")
    assert last_line().startswith(f"Assumed {expected}")


def test_one_line_covers_both_versions_in_chinese():
    write(".", {"new/network.py": NETWORK, "old/network.py": NETWORK, "old/requirements.txt": "keras<3"})
    line = last_line("--lang", "zh")
    assert "按 Keras 3 检查" in line
    assert "按 Keras 2 检查，因为 old/requirements.txt 中有 `keras<3`" in line


@pytest.mark.parametrize("pin", ["keras<3", "keras>=3"])
@pytest.mark.parametrize("text", [MAGIC_RATE, NETWORK.rstrip() + "  # noqa: TF104\n"])
def test_nothing_is_said_when_the_version_changes_nothing(pin, text):
    write(".", {"network.py": text, "requirements.txt": pin})
    assert "Keras" not in last_line("--select", "TF302")


def test_the_line_outlives_the_fix():
    write(".", {"network.py": NETWORK, "requirements.txt": "keras>=3"})
    assert last_line("--fix").startswith("Assumed Keras 3")
    assert "negative_slope" in Path("network.py").read_text()


def test_the_option_overrides_the_setting_and_the_pins():
    write(".", {"network.py": NETWORK, "requirements.txt": "keras<3", "tf-lint.toml": "keras-version = 2"})
    assert found("--select", "TF104", "--keras-version", "3") == FLAGGED
    assert "because `--keras-version` says so" in last_line("--keras-version", "3")
    assert [tf_lint(command, "network.py", "--keras-version", "2").code < 2 for command in ("baseline", "shapes")] == [
        True
    ] * 2
    assert tf_lint("check", "--keras-version", "4").code == 2


def test_a_script_follows_the_notebook_that_it_was_exported_from():
    script = "import tensorflow as tf\n# In[1]:\nx = tf.random_uniform([2])\n"
    write(".", {"exported.py": script, "own.py": script.replace("# In[1]:", ""), "own.ipynb": notebook("3.6.7")})
    errors = ("check", "--select", "TF102", "--fail-on", "error")
    assert tf_lint(*errors, "exported.py").code == tf_lint(*errors, "own.py").code == 1
    write(".", {"exported.ipynb": notebook("3.6.7")})
    assert tf_lint(*errors, "exported.py").code == 0


def test_an_old_kernel_means_keras_2_unless_the_project_has_moved_on():
    write(".", {"old.ipynb": notebook("3.8.10"), "new.ipynb": notebook("3.10.1")})
    assert found("--select", "TF104") == ["new.ipynb:3:TF104"]
    assert "old.ipynb last ran on Python 3.8" in last_line()
    write(".", {"requirements.txt": "tensorflow==2.18"})
    assert len(found("--select", "TF104")) == 2


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"network.py": "import base\n" + NETWORK, "base.py": "import settings"}, []),
        ({"main.py": "import settings\nimport network"}, []),
        ({"main.py": SWITCH + "import middle", "middle.py": "import network", "test_it.py": "import network"}, []),
        ({"network.py": "import base\n" + NETWORK, "base.py": REFUSAL}, []),
        ({"main.py": "import settings"}, FLAGGED),
        ({"main.py": "# TF_USE_LEGACY_KERAS=1\nimport network"}, FLAGGED),
        ({"other/main.py": SWITCH + "import network", "other/network.py": ""}, FLAGGED),
        ({"main.py": "import settings, network", "serve.py": "import network"}, FLAGGED),
    ],
)
def test_the_switch_counts_in_any_module_of_the_same_program(files, expected):
    write(".", {".git/HEAD": "", "requirements.txt": "keras>=3", "network.py": NETWORK, "settings.py": SWITCH} | files)
    assert found("--select", "TF104", "network.py") == expected


def test_the_cache_follows_a_switch_elsewhere():
    write(".", {"network.py": NETWORK, "requirements.txt": "keras>=3"})
    assert found("--select", "TF104", "network.py") == FLAGGED
    write(".", {"main.py": SWITCH + "import network"})
    assert last_line("network.py").startswith("Assumed Keras 2, because main.py sets")
    write(".", {"serve.py": "import network"})
    tf_lint("check", "--select", "TF104", "--fix")
    assert found("--select", "TF104", "network.py") == FLAGGED


@pytest.mark.parametrize(
    ("code", "is_safe"),
    [
        ("tf.keras.layers.LeakyReLU(alpha=0.1)", False),
        ("tf.keras.layers.Embedding(9, 4, input_length=6)", False),
        ("tf.keras.activations.relu(1.0, alpha=0.1)", False),
        ("tf.abs(tf.keras.Input((2,)))", False),
        ("tf.keras.Sequential().fit_generator(input())", True),
        ("tf.keras.optimizers.Adam(lr=0.1)", True),
        ("tf.keras.layers.experimental.preprocessing.Rescaling(2)", True),
        ("tf.random_normal([2])", True),
    ],
)
def test_with_no_evidence_only_a_fix_that_suits_keras_2_is_safe(code, is_safe):
    write(".", {"network.py": f"import tensorflow as tf\n\nx = {code}\n"})
    for options, expected in (((), is_safe), (("--keras-version", "3"), True)):
        done = tf_lint("check", "--select", "TF1,tf-op-on-keras-tensor", "--output-format", "json", *options)
        assert [each["fix"]["applicability"] == "safe" for each in json.loads(done.out)] == [expected]


def test_a_cached_run_imports_no_parser_of_dependency_files():
    files = {"requirements.txt": "keras<3", "environment.yml": "dependencies: [pip]", "Dockerfile": "FROM python:3"}
    write(".", {"network.py": NETWORK} | files)
    command = [sys.executable, "-X", "importtime", "-m", "tf_lint", "check"]
    cold, cached = (subprocess.run(command, capture_output=True, encoding="utf-8").stderr for _ in range(2))
    for module in ("packaging.requirements", "yaml", "dockerfile_parse"):
        assert module in cold
        assert module not in cached
