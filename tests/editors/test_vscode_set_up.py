"""Which tf-lint the extension runs, what it refuses to run, and in which language it speaks."""

import json
import re
import shlex
import sys
import sysconfig
from pathlib import Path

import pytest
from selenium.webdriver import Keys
from support.command import CHECKOUT, MAGIC_RATE, write
from support.vscode import python_extension, vscode

EXTENSION = CHECKOUT / "editors" / "vscode"
SCRIPTS = Path(sysconfig.get_path("scripts"))


@pytest.fixture
def project(tmp_path):
    write(tmp_path / "project", {"train.py": MAGIC_RATE})
    return tmp_path / "project"


def witness(path, program):
    """Writes a script that runs `program`, and returns the file in which it will note its arguments."""
    mark = path.with_suffix(".ran")
    script = f'#!/bin/sh\necho "$@" >>{shlex.quote(str(mark))}\nexec {shlex.quote(str(program))} "$@"\n'
    write(path.parent, {path.name: script})
    path.chmod(0o755)
    return mark


def configure(project, settings):
    write(project, {".vscode/settings.json": json.dumps(settings)})


def test_a_missing_tool_is_told_once_and_a_setting_finds_it(tmp_path, project):
    with vscode(tmp_path, project) as window:
        window.open("train.py")
        assert re.search(r'Install it with: pip install ".+"', window.notification("not installed").text)
        window.load(window.driver.current_url)
        window.open("train.py")
        assert "pip install" in window.status("not running")
        assert not window.all(".notification-list-item", "not installed")

        configure(project, {"tf-lint.path": "tools/tf-lint"})
        window.notification("not a program")
        witness(project / "tools" / "tf-lint", SCRIPTS / "tf-lint")
        window.run("tf-lint: Restart Server")
        window.problem("TF302")


def test_the_setting_goes_before_the_selected_environment_and_that_before_path(tmp_path, project):
    on_path = witness(tmp_path / "bin" / "tf-lint", SCRIPTS / "tf-lint")
    named = witness(tmp_path / "named" / "tf-lint", SCRIPTS / "tf-lint")
    selected = {"python.defaultInterpreterPath": sys.executable}
    with vscode(tmp_path, project, search_path=[on_path.parent], extensions=[python_extension()]) as window:
        window.open("train.py")
        window.problem("TF302")
        # While it starts, the Python extension may choose an interpreter by itself, so the test selects one afterwards.
        configure(project, selected)
        window.run("tf-lint: Show Log")
        window.until(lambda: "".join(f"Starting {sys.prefix}".split()) in "".join(window.text(".output-view").split()))
        on_path.unlink(missing_ok=True)

        configure(project, {"python.defaultInterpreterPath": "/usr/bin/python3"})
        window.until(on_path.exists)
        configure(
            project, {"python.defaultInterpreterPath": sys.executable, "tf-lint.path": str(named.with_suffix(""))}
        )
        window.until(named.exists)


def test_an_untrusted_workspace_runs_nothing_of_its_own_until_it_is_trusted(tmp_path, project):
    program = witness(project / "tools" / "tf-lint", SCRIPTS / "tf-lint")
    interpreter = witness(project / "tools" / "python", sys.executable)
    plugin = project / "plugin.ran"
    write(project, {"tf-lint.toml": 'plugins = ["rules.py"]\n', "rules.py": f"open({str(plugin)!r}, 'w').close()\n"})
    names = {"tf-lint.path": program.with_suffix(""), "python.defaultInterpreterPath": interpreter.with_suffix("")}
    configure(project, {key: str(path) for key, path in names.items()})
    with vscode(
        tmp_path,
        project,
        search_path=["tools", SCRIPTS],
        settings={"tf-lint.path": "tools/tf-lint"},
        extensions=[python_extension()],
        is_trusted=False,
    ) as window:
        window.open("train.py")
        window.problem("TF302")
        window.notification("were not run")
        window.run("tf-lint: Open Report")
        window.notification("would run this project's code")
        assert not any(mark.exists() for mark in (program, plugin))
        # Microsoft's extension, in this old release, runs the interpreter for its own ends.
        assert not interpreter.exists() or "tf-lint" not in interpreter.read_text()

        window.run("Workspaces: Manage Workspace Trust")
        window.find(".workspace-trust-editor", "Restricted Mode")
        window.press(Keys.CONTROL, Keys.ENTER)
        window.until(lambda: program.exists() and plugin.exists())


def test_it_speaks_chinese_when_the_editor_does(tmp_path, project):
    with vscode(tmp_path, project, search_path=[SCRIPTS], language="zh-cn") as window:
        window.open("train.py")
        window.problem("学习率")
        assert "没有文件固定版本" in window.status("Keras 3")
        window.run("tf-lint: 应用全部安全修复")
        window.find(".view-line", "Adam(LEARNING_RATE)")
        window.run("tf-lint: 显示各层形状")
        window.notification("请先保存文件")
        window.run("tf-lint: 打开报告")
        window.report().find("html[lang^=zh]")


def test_every_phrase_has_its_chinese():
    def keys(name):
        return set(json.loads((EXTENSION / name).read_text(encoding="utf-8")))

    code = "".join(path.read_text(encoding="utf-8") for path in EXTENSION.glob("src/*.ts"))
    assert set(re.findall(r'l10n\.t\(\s*"([^"]+)"', code)) == keys("l10n/bundle.l10n.zh-cn.json")
    used = set(re.findall(r'"%(\w+)%"', (EXTENSION / "package.json").read_text(encoding="utf-8")))
    assert used == keys("package.nls.json") == keys("package.nls.zh-cn.json")
