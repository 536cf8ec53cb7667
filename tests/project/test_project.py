import os

import pytest
from support.files import write_files

from tf_lint.config.settings import Settings
from tf_lint.project import stamp
from tf_lint.project.answers import Oracle
from tf_lint.project.project import Project
from tf_lint.project.snapshot import Snapshot
from tf_lint.project.trees import Trees, parse

LAYOUTS = {
    "own folder first": ("a/train.py", "utils", "a/utils.py b/utils.py utils.py", "a/utils.py"),
    "not a sibling folder's": ("a/train.py", "utils", "b/utils.py", None),
    "a folder on the way up": ("a/b/c/train.py", "utils", "a/utils.py utils.py", "a/utils.py"),
    "package root before siblings": ("p/m.py", "utils", "p/__init__.py p/utils.py utils.py", "utils.py"),
    "a script in a package": ("p/m.py", "utils", "p/__init__.py p/utils.py", "p/utils.py"),
    "src layout": ("tests/t.py", "p", "src/p/__init__.py", "src/p/__init__.py"),
    "the src setting": ("t.py", "p", "lib/p.py", "lib/p.py"),
    "package before module": ("t.py", "p", "p.py p/__init__.py", "p/__init__.py"),
    "module before nearer namespace": ("a/t.py", "data", "a/data/x.py data.py", "data.py"),
    "namespace": ("t.py", "data", "data/x.py", "data"),
    "never itself": ("a/wandb.py", "wandb", "a/wandb.py", None),
    "its package, or a namesake in it": ("p/nn/m.py", "nn", "p/__init__.py p/nn/__init__.py p/nn/nn.py", None),
    "a namesake in a plain folder": ("dqn/train.py", "dqn", "dqn/dqn.py", "dqn/dqn.py"),
    "a library that its own package wraps": (
        "p/paddle/ops.py",
        "paddle",
        "p/__init__.py p/paddle/__init__.py",
        None,
    ),
    "a namesake in a folder above": ("sack/tests/t.py", "sack", "sack/sack.py", "sack/sack.py"),
    "its own package": ("p/__init__.py", "p", "p/__init__.py", "p/__init__.py"),
    "a folder named after a library": ("t.py", "tensorflow", "tensorflow/x.py", None),
    "a package's module named after one": ("p/m.py", "logging", "p/__init__.py p/logging.py", None),
    "a script that does shadow one": ("t.py", "random", "random.py", "random.py"),
    "case matters": ("t.py", "Utils", "utils.py", None),
    "not above the root": ("t.py", "utils", "../utils.py", None),
}


def settings_in(root):
    return Settings(root, {}, src=(root / "lib",))


@pytest.mark.parametrize(("importer", "name", "files", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_top_level_imports(tmp_path, importer, name, files, expected):
    root = write_files(tmp_path / "root", dict.fromkeys([importer, *files.split()], ""))
    assert Project(settings_in(root)).find_top_level(name, root / importer) == (expected and root / expected)


def test_the_working_directory_and_sys_path_do_not_count(tmp_path, monkeypatch):
    write_files(tmp_path, {"elsewhere/utils.py": "", "root/t.py": ""})
    monkeypatch.chdir(tmp_path / "elsewhere")
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    assert Project(settings_in(tmp_path / "root")).find_top_level("utils", tmp_path / "root/t.py") is None


def test_relative_imports_and_submodules(tmp_path):
    write_files(tmp_path, {"p/__init__.py": "", "p/loose/m.py": ""})
    project, module = Project(settings_in(tmp_path)), tmp_path / "p/loose/m.py"
    assert [project.find_package(n, module) for n in (1, 2, 99)] == [module.parent, tmp_path / "p/__init__.py", None]
    assert project.find_submodule(tmp_path / "p/__init__.py", "loose") == module.parent
    assert project.find_submodule(module.parent, "m") == module
    answers = dict(project.answers)
    assert project.find_submodule(module, "m") is None
    assert project.answers == answers
    assert project.load(module.parent).module.body == []


def test_a_namesake_of_its_folder_also_stands_for_that_folder(tmp_path):
    write_files(tmp_path, {"losses/losses.py": "", "losses/focal.py": ""})
    project = Project(settings_in(tmp_path))
    assert project.find_submodule(tmp_path / "losses/losses.py", "focal") == tmp_path / "losses/focal.py"


@pytest.mark.parametrize("content", [b"def (", b"'\xff'"])
def test_a_broken_module_is_unknown(tmp_path, content):
    write_files(tmp_path, {"m.py": content})
    assert Project(settings_in(tmp_path)).load(tmp_path / "m.py") is None


def test_unsaved_files_are_found_and_read(tmp_path):
    write_files(tmp_path, {"old.py": "saved = 1"})
    snapshot = Snapshot({tmp_path / "old.py": b"edited = 1", tmp_path / "new/__init__.py": b"created = 1"})
    project = Project(settings_in(tmp_path), snapshot)
    modules = [project.load(project.find_top_level(name, tmp_path / "t.py")) for name in ("old", "new")]
    assert [tree.module.bound for tree in modules] == [["edited"], ["created"]]


@pytest.mark.parametrize(
    ("change", "still_holds"),
    [
        ({"unrelated.py": "", "utils.py": "a = 1"}, True),
        ({"utils.py": "a = 2"}, False),
        ({"app/utils.py": "a = 1"}, False),
        ({"missing.py": ""}, False),
        ({"app/__init__.py": ""}, False),
    ],
)
def test_answers_hold_until_something_that_was_asked_changes(tmp_path, change, still_holds):
    write_files(tmp_path, {"utils.py": "a = 1", "app/t.py": ""})
    project, importer = Project(settings_in(tmp_path)), tmp_path / "app/t.py"
    project.load(project.find_top_level("utils", importer))
    project.find_top_level("missing", importer)
    project.find_package(1, importer)
    write_files(tmp_path, change)
    assert Oracle(Snapshot(), project.settings.root, project.settings.src).confirms(project.answers) is still_holds


class CountingParser:
    def __init__(self):
        self.parsed = []

    def __call__(self, source):
        self.parsed.append(source.path.stem)
        return parse(source)


def test_trees_are_parsed_once_while_they_fit_and_are_unchanged(tmp_path):
    write_files(tmp_path, {f"{name}.py": "x = 1" for name in "abc"})
    parser = CountingParser()
    trees = Trees(parser, capacity=10)
    for name in "abacab":
        Project(settings_in(tmp_path), trees=trees).load(tmp_path / f"{name}.py")
    write_files(tmp_path, {"b.py": "y = 1"})
    assert Project(settings_in(tmp_path), trees=trees).load(tmp_path / "b.py").module.bound == ["y"]
    assert parser.parsed == list("abcbb")


def test_a_summary_outlasts_its_tree_until_the_module_is_edited(tmp_path):
    def bound(tree):
        return tree.module.bound

    def summary(name):
        return Project(settings_in(tmp_path), trees=trees).summary(tmp_path / f"{name}.py", bound)

    write_files(tmp_path, {"a.py": "x = 1", "b.py": "y = 1", "broken.py": "("})
    parser = CountingParser()
    trees = Trees(parser, capacity=5)
    assert [summary(name) for name in "abab"] == [["x"], ["y"], ["x"], ["y"]]
    assert parser.parsed == ["a", "b"]
    write_files(tmp_path, {"a.py": "z = 1"})
    assert (summary("a"), summary("broken")) == (["z"], None)


def test_an_imported_modules_tree_comes_from_disk_until_it_is_edited_or_damaged(tmp_path):
    parser, cache = CountingParser(), tmp_path / "cache"

    def load(text):
        write_files(tmp_path, {"m.py": text})
        project = Project(settings_in(tmp_path), trees=Trees(parser), cache_dir=cache)
        return project.load(tmp_path / "m.py").module.bound, len(parser.parsed)

    assert [load("a = 1"), load("a = 1"), load("b = 1")] == [(["a"], 1), (["a"], 1), (["b"], 2)]
    (entry,) = cache.glob("trees/*.json")
    entry.write_bytes(entry.read_bytes().replace(b'"b"', b'"c"'))
    assert load("b = 1") == (["b"], 3)


def test_work_is_done_once_for_a_snapshot_and_every_asker_rests_on_what_it_read(tmp_path):
    write_files(tmp_path, {"m.py": "a = 1"})
    snapshot, module, done = Snapshot(), tmp_path / "m.py", []
    first, second = (Project(settings_in(tmp_path), snapshot) for _ in range(2))

    def bound(project):
        return project.once("bound", lambda: done.append(project) or project.load(module).module.bound)

    first.load(module)
    assert (bound(first), bound(second), done) == (["a"], ["a"], [first])
    write_files(tmp_path, {"m.py": "b = 1"})
    later = Project(settings_in(tmp_path))
    assert not later.adopt(second.answers)
    assert bound(later) == ["b"]


def test_every_file_that_asks_about_a_broken_module_has_met_it(tmp_path):
    write_files(tmp_path, {"m.py": "("})
    snapshot = Snapshot()
    for project in (Project(settings_in(tmp_path), snapshot) for _ in range(2)):
        assert project.summary(tmp_path / "m.py", repr) is None
        assert project.met_broken_module


def test_the_tools_own_files_are_read_again_only_when_one_changes(tmp_path, monkeypatch):
    rules, read, digest = write_files(tmp_path / "rules", {"a.md": "one"}), [], stamp._digest
    monkeypatch.setattr(stamp, "_SETTLING_NS", -(10**10))
    monkeypatch.setattr(stamp, "rules_folder", lambda: rules)
    monkeypatch.setattr(stamp, "_digest", lambda files: read.append(files) or digest(files))
    first = stamp.tool_stamp(tmp_path / "cache")
    assert (stamp.tool_stamp(tmp_path / "cache"), len(read)) == (first, 1)
    os.utime(rules / "a.md", (1, 1))
    assert (stamp.tool_stamp(tmp_path / "cache"), len(read)) == (first, 2)
    write_files(rules, {"a.md": "two"})
    assert stamp.tool_stamp(tmp_path / "cache") != first
