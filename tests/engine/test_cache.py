import subprocess
import sys

import pytest
from support.command import git
from support.files import notebook_json, write_files

from tf_lint.config.options import Options
from tf_lint.config.resolver import Resolver
from tf_lint.engine.request import FixMode, Request
from tf_lint.engine.run import run

DATA = "import tensorflow as tf\n\ndef load():\n    return tf.data.Dataset.range(8).batch(2)\n"
PREFETCHED = DATA.replace("batch(2)", "batch(2).prefetch(1)")
TRAIN = "import keras\nfrom data import load\n\nkeras.Sequential().fit(load())\n"


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path, {"tf-lint.toml": 'select = ["TF002", "TF401"]', "app/train.py": TRAIN})


@pytest.fixture
def lint(root, workers):
    def lint(*paths, options=None, **request):
        """The findings, and how many files the cache served."""
        progress = []
        request = Request(Resolver(options), paths or [root], progress=lambda done, _: progress.append(done), **request)
        result = run(request, workers)
        assert not result.failures
        return result.findings, progress[0]

    return lint


def test_findings_follow_a_dependency_that_is_added_edited_shadowed_and_deleted(root, lint):
    def count():
        findings, served = lint(root / "app/train.py")
        assert served == 0
        assert lint(root / "app/train.py") == (findings, 1)
        return len(findings)

    assert count() == 0
    for name, text, expected in [("data.py", DATA, 1), ("data.py", PREFETCHED, 0), ("app/data.py", DATA, 1)]:
        write_files(root, {name: text})
        assert count() == expected
    (root / "app/data.py").unlink()
    assert count() == 0


def test_a_related_location_may_lie_in_another_file(root, lint):
    write_files(root, {"data.py": DATA})
    (finding,), _ = lint()
    assert [(each.location.path.name, each.location.start.row) for each in finding.related] == [("data.py", 4)]


def test_a_new_comment_in_a_module_spares_the_importers_whose_findings_do_not_point_there(root, lint):
    for text, rows in [(PREFETCHED, []), (DATA, [5])]:
        write_files(root, {"data.py": text})
        lint()
        write_files(root, {"data.py": "# Don't edit.\n" + text})
        findings, served = lint(root / "app/train.py")
        assert [each.location.start.row for finding in findings for each in finding.related] == rows
        assert served == (not rows)


def test_unsaved_text_is_seen_by_importers_and_leaves_the_cache_alone(root, lint):
    write_files(root, {"data.py": DATA})
    findings, _ = lint()
    assert lint(unsaved={root / "data.py": PREFETCHED.encode()}) == ([], 0)
    assert lint() == (findings, 2)


def test_findings_are_the_same_however_they_are_reached(root, lint):
    write_files(root, {"data.py": DATA, "a.ipynb": notebook_json(TRAIN, "def ("), "gbk.py": "'数'".encode("gbk")})
    write_files(root, {f"run{n}/train.py": f"{TRAIN}# noqa: TF99{n}" for n in range(30)})
    files = sorted(path for path in root.rglob("*") if path.suffix in (".py", ".ipynb"))
    cold, _ = lint()
    assert len(cold) == 64
    assert lint() == (cold, len(files))
    assert [finding for path in files for finding in lint(path, use_cache=False)[0]] == cold
    assert run(Request(Resolver(), files[::-1], jobs=3, use_cache=False)).findings == cold


def test_cached_findings_are_fixed(root, lint):
    write_files(root, {"data.py": DATA})
    lint()
    assert lint(fix=FixMode.APPLY) == ([], 2)
    assert ".prefetch(" in (root / "app/train.py").read_text()


def test_settings_are_part_of_the_key(root, lint):
    lint()
    assert lint(options=Options(language="zh"))[1] == 0


def test_a_plugins_source_is_part_of_the_key(root, lint, monkeypatch):
    monkeypatch.setenv("TF_LINT_ALLOW_PLUGINS", "1")
    write_files(root, {"tf-lint.toml": 'plugins = ["rules.py"]', "rules.py": ""})
    assert [lint(root / "app")[1] for _ in range(2)] == [0, 1]
    write_files(root, {"rules.py": "LIMIT = 2"})
    assert lint(root / "app")[1] == 0


@pytest.mark.parametrize(
    "damage", [lambda old: old[:-9], lambda old: old.replace(b"TF002", b"TF003"), lambda _: b"\xff"]
)
def test_a_damaged_cache_costs_only_time(root, lint, damage):
    write_files(root, {"app/train.py": "# noqa: TF999"})
    findings, _ = lint()
    for entry in root.glob(".tf_lint_cache/*/*.json"):
        entry.write_bytes(damage(entry.read_bytes()))
    assert [lint(), lint()] == [(findings, 0), (findings, 1)]


def test_a_cache_that_cannot_be_written_costs_only_time(root, lint):
    write_files(root, {".tf_lint_cache": "a file, not a folder", "data.py": DATA})
    assert lint() == lint() == lint(use_cache=False)


def test_git_does_not_see_the_cache(root, lint):
    write_files(root, {"data.py": DATA})
    lint()
    git("init", cwd=root)
    status = git("status", "-suall", cwd=root)
    assert status.stdout.split()[1::2] == ["app/train.py", "data.py", "tf-lint.toml"]


def test_a_cached_run_imports_neither_parser_nor_model(root, lint):
    lint()
    script = "import sys, tf_lint; tf_lint.check_paths(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script, root], capture_output=True, text=True, check=True).stdout
    assert "tf_lint.engine.running.cache" in modules
    assert not {"libcst", "tf_lint.model", "tf_lint.syntax"} & set(modules.split())
