"""The model project shows that the whole standard can be obeyed at once; the demo shows that it is not always."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from support.programs import require_tensorflow

import tf_lint

EXAMPLES = Path(__file__).parents[1] / "examples"
PROJECT = EXAMPLES / "image_classifier"


def test_the_model_project_has_no_findings_and_no_suppressions():
    assert tf_lint.check_paths([PROJECT], preset="standard", isolated=True) == []
    assert tf_lint.check_paths([PROJECT]) == []
    assert [path.name for path in PROJECT.glob("*.py") if re.search(rb"noqa|tf-lint:", path.read_bytes())] == []


def test_the_model_project_trains_and_exports(tmp_path):
    require_tensorflow()
    project = shutil.copytree(PROJECT, tmp_path / "project", ignore=shutil.ignore_patterns("output"))
    environment = os.environ | {"PYTHONUTF8": "1"}
    done = subprocess.run([sys.executable, "train.py"], cwd=project, env=environment, capture_output=True)
    log = done.stderr.decode(errors="replace")
    assert done.returncode == 0, log
    assert float(re.search(r"量化后准确率 ([\d.]+)", log)[1]) > 0.9
    for name in ("best.keras", "image-classifier-v1.0/1/saved_model.pb", "image-classifier-v1.0.tflite", "logs/train"):
        assert (project / "output" / name).exists()
