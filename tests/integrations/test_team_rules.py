"""Third-party rules, as docs/plugins.md describes them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r'^```\w+ title="(.+?)"\n(.*?)^```', PAGE, re.M | re.S))
COMMAND, *OUTPUT = re.search(r"^```console\n\$ tf-lint (.*?)^```", PAGE, re.M | re.S)[1].splitlines()
HEAD = "import libcst\nfrom tf_lint.api import *\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def tf_lint(folder, command, leave=("--allow-plugins",), **environment):
    arguments = [sys.executable, "-m", "tf_lint", *command.split(), "--lang", "en", *leave]
    return subprocess.run(arguments, cwd=folder, capture_output=True, text=True, env=os.environ | environment)


def findings(done):
    return [line.replace(" [*]", "") for line in done.stdout.splitlines() if re.match(r"\S+:\d+:\d+:", line)]


@pytest.fixture
def project(tmp_path):
    write(tmp_path, FILES)
    return tmp_path


def test_the_worked_example(project):
    assert findings(tf_lint(project, COMMAND)) == OUTPUT
    assert "thousands of lines" in tf_lint(project, "rule TEAM001").stdout
    tf_lint(project, "check --fix --unsafe-fixes train.py")
    assert "[1.0], verbose=2)" in (project / "train.py").read_text()


def test_an_entry_point_needs_no_setting(tmp_path):
    installed = {
        "site/team_rules.py": FILES["team_rules.py"],
        "site/team-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: team\nVersion: 1\n",
        "site/team-1.dist-info/entry_points.txt": "[tf_lint.plugins]\nteam = team_rules\n",
        "work/train.py": FILES["train.py"],
    }
    write(tmp_path, installed)
    command = f"{COMMAND.replace('--allow-plugins', '')} --select TEAM"
    done = tf_lint(tmp_path / "work", command, leave=(), PYTHONPATH=str(tmp_path / "site"))
    assert findings(done) == OUTPUT[1:]


def test_a_rule_that_raises_is_named_and_the_others_go_on(project):
    broken = '\n\n@rule("a-broken-one", code="TEAM000", message="x")\ndef broken(call: Call, ctx):\n    return 1 / 0\n'
    write(project, {"team_rules.py": FILES["team_rules.py"] + broken})
    done = tf_lint(project, COMMAND)
    assert (done.returncode, findings(done)) == (2, OUTPUT)
    assert "a-broken-one" in done.stderr
    assert "ZeroDivisionError" in done.stderr


def test_libcst_nodes_and_two_projects_with_one_rule_name(tmp_path):
    for folder, kind in (("a", "Assert"), ("b", "Pass")):
        check = f'@rule("ours", code="X1", message="{kind}")\n'
        check += f"def check(node: libcst.{kind}, ctx):\n    yield Violation(node)\n"
        settings = 'plugins = ["ours.py"]\nselect = ["X1"]\n'
        write(tmp_path / folder, {"ours.py": HEAD + check, "tf-lint.toml": settings, "x.py": "assert 1\nif 1: pass\n"})
    done = tf_lint(tmp_path, "check --output-format concise --jobs 1")
    assert findings(done) == ["a/x.py:1:1: X1 Assert (ours)", "b/x.py:2:7: X1 Pass (ours)"]
