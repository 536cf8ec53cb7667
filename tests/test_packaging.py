"""Installs tf-lint as its users do, outside the checkout."""

import os
import shutil
import subprocess
import sys

import pytest
from support.command import CHECKOUT, commit, git

TRAIN = """\
import keras
from pipeline import load

model = keras.Sequential([keras.layers.Dense(1)])
model.compile("adam", "mse")
model.fit(load())
"""
PIPELINE = """\
import tensorflow as tf


def load():
    return tf.data.Dataset.from_tensor_slices(([[1.0]], [2.0])).batch(1)
"""


def call(*command, cwd, code=0):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the checkout as it stands, uncommitted work included."""
    copy = tmp_path_factory.mktemp("repository")
    for name in git("ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT).stdout.split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    git("init", cwd=copy)
    commit({}, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """The scripts folder of a new virtual environment."""
    folder = tmp_path_factory.mktemp("environment")
    call(sys.executable, "-m", "venv", ".", cwd=folder)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def wheel(repository, folder):
    # With no flag, `build` makes the sdist and then builds the wheel from it.
    call(sys.executable, "-m", "build", "--outdir", folder, cwd=repository)
    (built,) = folder.glob("*.whl")
    return built


def git_url(repository, _):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("origin", [wheel, git_url])
def test_an_installed_copy_lints_and_explains(origin, repository, environment, tmp_path):
    pip = (environment / "python", "-m", "pip", "--disable-pip-version-check")
    constraints = repository / "constraints" / "current.txt"
    call(*pip, "uninstall", "--yes", "tf-lint", cwd=tmp_path)
    call(*pip, "install", "--no-compile", "-c", constraints, origin(repository, tmp_path / "dist"), cwd=tmp_path)
    project = tmp_path / "project"
    project.mkdir()
    (project / "train.py").write_text(TRAIN, encoding="utf-8")
    (project / "pipeline.py").write_text(PIPELINE, encoding="utf-8")

    findings = call(environment / "tf-lint", "check", "--output-format", "concise", cwd=project, code=1)
    page = call(environment / "python", "-m", "tf_lint", "rule", "TF401", cwd=project)

    assert any(line.startswith("train.py:6:") and "TF401" in line for line in findings.splitlines())
    written = (CHECKOUT / "rules" / "missing-prefetch.md").read_text(encoding="utf-8")
    assert written[written.index("## Why") : written.index("## Bad")] in page
    assert "tensorflow" not in call(*pip, "freeze", cwd=project)
