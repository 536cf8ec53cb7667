"""Whole projects print the same on TensorFlow after all of their safe fixes."""

import ast
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.generated_projects import generate
from support.programs import require_tensorflow
from support.projects import after_safe_fixes, output_of, texts_in, write_files

PROJECTS = Path(__file__).with_name("projects")
SEED, SAMPLE_SIZE = 2026, 12


def output_in_new_process(root):
    require_tensorflow()
    return subprocess.run([sys.executable, "-B", "main.py"], cwd=root, capture_output=True, check=True).stdout


def code_of(texts):
    return {name: ast.dump(ast.parse(text)) for name, text in texts.items()}


@pytest.mark.parametrize("name", sorted(path.name for path in PROJECTS.iterdir()))
def test_a_project_that_invites_a_harmful_fix(tmp_path, name):
    root = write_files(shutil.copytree(PROJECTS / name, tmp_path / name), {})
    before = texts_in(root)
    if code_of(after_safe_fixes(root)) == code_of(before):
        return  # Only the layout has changed, so there is no need to wait for TensorFlow.
    # The choice of Keras is made once in a process.
    run = output_in_new_process if any("TF_USE_LEGACY_KERAS" in text for text in before.values()) else output_of
    assert run(root) == run(PROJECTS / name)


@pytest.mark.parametrize("number", range(SAMPLE_SIZE))
def test_a_generated_project(tmp_path, number):
    files = generate(random.Random(SEED + number))
    expected = output_of(write_files(tmp_path, files))
    assert code_of(after_safe_fixes(tmp_path)) != code_of(files)
    assert output_of(tmp_path) == expected
