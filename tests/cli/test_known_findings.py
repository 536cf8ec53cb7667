"""A known finding is followed through edits, renames and moves, and never covers for a new one."""

import json
from pathlib import Path

import pytest
from support.command import MAGIC_RATE, commit, found, git, tf_lint, write

BASELINE = Path("tf-lint-baseline.json")
RELEASED = Path(__file__).with_name("baseline_of_format_1")
"""Two sources, and what `tf-lint baseline --preset standard` wrote for them when the format was 1."""
HEAD = "import keras\nfrom keras import layers\n"
SOUND, BROKEN = '10, activation="softmax"', "10"


def model(last, name="model", loss="categorical_crossentropy", indent=""):
    lines = [f"{name} = keras.Sequential([layers.Dense({last})])", f'{name}.compile(loss="{loss}")']
    return "".join(f"{indent}{line}\n" for line in lines)


def function(name, last=BROKEN, rest=""):
    return f"def {name}():\n{model(last, indent='    ')}{rest}"


def new_rows(before, after):
    """The rows that are new by a baseline, which `--changed-since` must agree with."""
    git("init")
    commit({"a.py": HEAD + before, "tf-lint.toml": 'select = ["loss-mismatch", "TF302"]'})
    assert "holds 0" not in tf_lint("baseline").out
    write(".", {"a.py": HEAD + after})
    new = found()
    assert new == found("--no-baseline", "--changed-since=HEAD")
    return [int(each.split(":")[1]) for each in new]


MENDED = model(BROKEN, loss="mse")
CHANGES = {
    "two names": (model(BROKEN, "a") + model(SOUND, "b"), model(SOUND, "a") + model(BROKEN, "b"), [6]),
    "one name": (model(BROKEN) + model(SOUND), model(SOUND) + model(BROKEN), [6]),
    "mended by its loss": (model(BROKEN) + model(SOUND), MENDED + model(BROKEN), [6]),
    "losses swapped": (model(BROKEN) + model(SOUND, loss="mse"), MENDED + model("5"), [6]),
    "mended by deleting": (model(BROKEN, "a") + model(SOUND, "b"), model(BROKEN, "b"), [4]),
    "mended, another added": (model(BROKEN), MENDED + model("5"), [6]),
    "a new one above": (model(BROKEN, "a"), model(BROKEN, "b") + model(BROKEN, "a"), [4]),
    "two functions": (function("f") + function("g", SOUND), function("f", SOUND) + function("g"), [8]),
    "another function": (function("f"), function("g", rest="    return 1\n"), [5]),
    "renamed and copied": (function("f"), function("g") + function("h"), [8]),
    "a sound one above": (model(BROKEN), model(SOUND) + model(BROKEN), []),
    "a sound one removed": (model(SOUND) + model(BROKEN), model(BROKEN), []),
    "variable renamed": (model(BROKEN, "a") + model(SOUND, "b"), model(BROKEN, "c") + model(SOUND, "b"), []),
    "argument added": (model(BROKEN), model(BROKEN).replace("(loss", '("adam", loss'), []),
    "all around edited": (model(BROKEN), model(SOUND, "b") + model("5"), []),
    "function renamed": (function("f", rest="    f()\n"), function("compile", rest="    compile()\n"), []),
    "class renamed": (
        f"class A:\n  def f(self):\n    super(A, self).f()\n{model(BROKEN, indent='    ')}",
        f"class B:\n  def f(self):\n    super(B, self).f()\n{model(BROKEN, indent='    ')}",
        [],
    ),
}


@pytest.mark.parametrize(("before", "after", "rows"), CHANGES.values(), ids=CHANGES)
def test_like_findings_are_told_apart(before, after, rows):
    assert new_rows(before, after) == rows


def paths():
    return {entry["path"] for entry in json.loads(BASELINE.read_bytes())["findings"]}


def test_a_moved_file_keeps_its_entries_and_lets_nothing_new_through():
    write(".", {"a.py": HEAD + function("f"), "tf-lint.toml": 'select = ["loss-mismatch", "TF302"]'})
    tf_lint("baseline")
    Path("a.py").unlink()
    write(".", {"unlike.py": HEAD + function("f", rest="    return 1\n")})
    assert len(found()) == 1

    Path("unlike.py").unlink()
    moved = "from . import b\n" + HEAD + function("renamed")
    write(".", {"pkg/b.py": moved + MAGIC_RATE, "pkg/copy.py": moved})
    assert [each.rpartition(":")[0] for each in found()] == ["pkg/b.py:9", "pkg/copy.py:6"]
    assert "(0 added, 0 dropped)" in tf_lint("baseline", "--prune", "pkg").out
    assert paths() == {"pkg/b.py"}


PIPELINE = """\
import tensorflow as tf
from util import scale
import os


class Paths:
    ROOT = os.sep

    def data(self):
        return Paths.ROOT


def prepare(x):
    return tf.image.resize(scale(x), (8, 8))


def load(files):
    return tf.data.TFRecordDataset(files).map(prepare)
"""


def test_git_mv_and_renames_with_all_their_uses_bring_nothing_back():
    git("init")
    settings = 'select = ["I001", "D101", "D102", "D103", "serial-map"]'
    commit({"a.py": PIPELINE, "util.py": "def scale(x):\n    return x\n", "tf-lint.toml": settings})
    assert "holds 7 findings" in tf_lint("baseline").out
    Path("lib").mkdir()
    git("mv", "util.py", "lib/scaling.py")
    renamed = PIPELINE.replace("util", "lib.scaling").replace("prepare", "resized").replace("Paths", "Places")
    write(".", {"a.py": renamed})
    assert found() == []
    write(".", {"a.py": renamed.replace(".map(resized)", ".map(resized).map(resized)")})
    assert found() != []
    write(".", {"a.py": renamed})
    assert "holds 7 findings (0 added, 0 dropped)" in tf_lint("baseline", "--prune").out
    assert paths() == {"a.py", "lib/scaling.py"}


HELPERS = """\
def scale(x):
    return x / 255.0

def shift(x):
    return x - 0.5

class Trainer:
    def train(self, model, data):
        model.fit(data, epochs=2)
"""
USER = """\
import tensorflow as tf
import util
from util import Trainer, scale, shift

def load(x):
    return tf.data.Dataset.from_tensor_slices(x).map(scale)

def main(model, x):
    data = tf.data.Dataset.from_tensor_slices(x).map(util.scale)
    Trainer().train(model, data)
"""


def renamed(text):
    return text.replace("scale", "to_unit").replace("Trainer", "Coach").replace("train", "learn")


@pytest.mark.parametrize(
    ("helpers", "user", "rows"),
    [
        (renamed(HELPERS), renamed(USER), []),
        (renamed(HELPERS), renamed(USER) + "    Coach().learn(model, data)\n", [10, 11]),
        (HELPERS, USER.replace("(scale)", "(shift)"), [6]),
        (renamed(HELPERS).replace("255", "127"), renamed(USER), [6, 9]),
    ],
    ids=["renamed", "renamed and copied", "another function", "renamed and edited"],
)
def test_a_rename_in_another_file_is_followed(helpers, user, rows):
    write(".", {"a.py": USER, "util.py": HELPERS, "tf-lint.toml": 'select = ["serial-map", "missing-prefetch"]'})
    assert "holds 3 findings" in tf_lint("baseline").out
    write(".", {"a.py": user, "util.py": helpers})
    assert [int(each.split(":")[1]) for each in found()] == rows


def test_a_baseline_of_format_1_hides_what_it_hid_and_is_upgraded():
    write(".", {path.stem: path.read_bytes() for path in RELEASED.iterdir()})
    stored = json.loads(BASELINE.read_bytes())
    codes = "--select=" + ",".join({entry["code"] for entry in stored["findings"]})
    assert stored["version"] == 1
    assert len(found(codes, "--no-baseline")) > 10
    assert found(codes) == []

    # Only the entries of the rule that ran can be given anchors.
    tf_lint("baseline", "--prune", "--select=TF302")
    upgraded = json.loads(BASELINE.read_bytes())
    assert {entry["code"] for entry in upgraded["findings"] if "anchor" in entry} == {"TF302"}
    assert (upgraded["version"], found(codes)) == (2, [])


def test_a_file_of_format_1_is_followed_when_it_moves():
    write(".", {path.stem: path.read_bytes() for path in RELEASED.iterdir()})
    before = found("--preset=standard", "train.py")
    Path("train.py").rename("learn.py")
    assert len(found("--preset=standard", "learn.py")) == len(before)
