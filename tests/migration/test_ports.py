"""Each program in projects/ gives on Keras 3, after `migrate --write`, what it gave on Keras 2 before."""

import io
import os
import pickle
import shutil
import subprocess
import sys
import tokenize
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support import command
from support.command import tf_lint
from support.programs import require_tensorflow

PROJECTS = Path(__file__).with_name("projects")
NAMES = sorted(each.name for each in PROJECTS.iterdir())


def start(folder, output, is_keras2):
    runner = Path(command.__file__).with_name("outcomes.py")
    environment = os.environ | {"TF_USE_LEGACY_KERAS": str(int(is_keras2))}
    arguments = [sys.executable, "-B", runner, output, *(folder / name / "main.py" for name in NAMES)]
    return subprocess.Popen(arguments, env=environment, stdout=subprocess.DEVNULL)


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    ported = shutil.copytree(PROJECTS, tmp_path_factory.mktemp("port") / "projects")
    for name in NAMES:
        (ported / name / "pyproject.toml").write_text("[tool.ruff]\nline-length = 120\n", encoding="utf-8")
    first = tf_lint("migrate", "--write", "--lang", "en", ported)
    return SimpleNamespace(folder=ported, first=first, second=tf_lint("migrate", "--lang", "en", ported))


@pytest.fixture(scope="module")
def outcomes(port):
    """Returns what the programs compute on Keras 2, and what their ports compute on Keras 3."""
    require_tensorflow()
    before, after = port.folder.with_name("before"), port.folder.with_name("after")
    with start(PROJECTS, before, is_keras2=True), start(port.folder, after, is_keras2=False):
        pass
    return [pickle.loads(each.read_bytes()) for each in (before, after)]


@pytest.mark.parametrize("name", NAMES)
def test_a_ported_program_computes_the_same(outcomes, name):
    before, after = (each[name] for each in outcomes)
    assert isinstance(before, dict), before
    assert isinstance(after, dict), after
    assert before.keys() == after.keys()
    for key in before:
        for old, new in zip(before[key], after[key], strict=True):
            if old.dtype.kind == "f":
                np.testing.assert_allclose(new, old, rtol=1e-4, atol=1e-6, err_msg=key)
            else:
                np.testing.assert_array_equal(new, old, err_msg=key)
            assert old.dtype.kind != "b" or old.all(), key


def test_nothing_is_left(port):
    assert port.first.code == 0, port.first.out + port.first.errors


def test_a_second_run_changes_nothing(port):
    assert (port.second.code, port.second.out) == (0, "")


def test_comments_survive(port):
    def comments(path):
        tokens = tokenize.generate_tokens(io.StringIO(path.read_text(encoding="utf-8")).readline)
        return sorted(each.string for each in tokens if each.type == tokenize.COMMENT)

    for path in (*PROJECTS.rglob("*.py"), *PROJECTS.rglob("*.txt")):
        assert comments(port.folder / path.relative_to(PROJECTS)) == comments(path), path


def test_formatted_code_stays_formatted(port):
    done = subprocess.run(
        [sys.executable, "-m", "ruff", "format", "--diff", port.folder], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
