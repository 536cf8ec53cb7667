"""What is asked of a class depends on what the project does with it."""

import pytest
from support.projects import lint_project, write_files

from tf_lint.engine.request import FixMode

PARTS = """\
import keras

class Scale(keras.layers.Layer):
    def __init__(self, factor):
        super().__init__()
        self.factor = factor

    def call(self, x):
        return x * self.factor

def build():
    return keras.Sequential([keras.Input((2,)), Scale(2)])
"""
START = "import keras\nfrom parts import build\nmodel = build()\n"


@pytest.mark.parametrize(
    ("script", "severity", "savers"),
    [
        ("model.save('a.keras')", "warning", ["train.py"]),
        ("model.fit(1, callbacks=[keras.callbacks.ModelCheckpoint('a.keras')])", "warning", ["train.py"]),
        ("import zoo\nzoo.wrap(model).save('a.keras')", "warning", []),
        ("model.save_weights('a.weights.h5')", "convention", []),
        ("model.predict(1)", "convention", []),
    ],
)
def test_missing_get_config_says_whether_the_class_is_saved(tmp_path, script, severity, savers):
    [finding] = lint_project(write_files(tmp_path, {"parts.py": PARTS, "train.py": START + script}), ["TF202"])
    assert finding.severity.value == severity
    assert [each.location.path.name for each in finding.related] == savers


OPAQUE_SAVE = "import keras, parts, zoo\nkeras.Model(*zoo.ends()).save('a.keras')\n"
INSIDE = PARTS.replace("Scale(2)]", "Block()]") + (
    "class Block(keras.layers.Layer):\n    def __init__(self):\n"
    "        super().__init__()\n        self.scale = Scale(2)\n"
)
WRAPPED = START + "import zoo\nkeras.Model(*zoo.ends(model)).save('a.keras')"
INFERRED = PARTS.replace("factor):", "factor, **kwargs):").replace("__init__()", "__init__(**kwargs)")
REGISTERED = PARTS.replace("class", "@keras.utils.register_keras_serializable()\nclass")


@pytest.mark.parametrize(
    ("parts", "script", "severity"),
    [
        (PARTS, OPAQUE_SAVE, "convention"),
        (PARTS, OPAQUE_SAVE + "objects = {'Scale': parts.Scale}", "warning"),
        (REGISTERED, OPAQUE_SAVE, "warning"),
        (PARTS, WRAPPED, "warning"),
        (INSIDE, WRAPPED, "convention"),
        (INFERRED, WRAPPED, "convention"),
    ],
    ids=["never made", "offered", "registered", "made", "made by a layer", "inferred"],
)
def test_a_save_of_an_unknown_model_counts_if_the_class_may_be_in_it(tmp_path, parts, script, severity):
    test = "from parts import Scale\nassert isinstance(layer, Scale)\n"
    files = {"parts.py": parts, "train.py": script, "test_parts.py": test}
    [finding] = lint_project(write_files(tmp_path, files), ["TF202"])
    assert finding.severity.value == severity


@pytest.mark.parametrize(
    ("script", "severity"),
    [
        ("model.predict(1)", "error"),
        ("model.load_weights('a.weights.h5')", "convention"),
        ("keras.models.load_model('other.keras')", "convention"),
        ("model.save('a.keras')\nkeras.models.load_model('a.keras')", "error"),
        ("import parts\nkeras.models.load_model('a.keras', {'Scale': parts.Scale})", "error"),
    ],
)
def test_an_incomplete_config_is_an_error_unless_models_are_loaded_without_it(tmp_path, script, severity):
    parts = PARTS.replace("    def call", "    def get_config(self):\n        return {}\n\n    def call")
    [finding] = lint_project(write_files(tmp_path, {"parts.py": parts, "train.py": START + script}), ["TF203"])
    assert finding.severity.value == severity
    [finding] = lint_project(write_files(tmp_path, {"test_parts.py": "import parts\nparts.Scale(2)"}), ["TF203"])
    assert finding.severity.value == "error"


def test_a_double_under_tests_needs_no_config(tmp_path):
    root = write_files(tmp_path / "tests", {"tests/support/fakes.py": PARTS, "test/parts.py": PARTS})
    assert [each.location.path.name for each in lint_project(root, ["TF202"])] == ["parts.py"]


def test_a_new_get_config_meets_the_docstring_rules(tmp_path):
    rules = ["D102", "docstring-language", "docstring-sections"]
    before = len(lint_project(write_files(tmp_path, {"parts.py": PARTS}), rules))
    assert len(lint_project(tmp_path, [*rules, "TF202"], FixMode.APPLY, unsafe=True)) == before


def test_importers_that_are_too_much_work_leave_the_saving_unknown(tmp_path, monkeypatch):
    write_files(tmp_path, {"parts.py": REGISTERED, "a.py": START, "b.py": START})
    assert [each.severity.value for each in lint_project(tmp_path, ["TF202"])] == ["convention"]
    monkeypatch.setattr("tf_lint.index.saved._MAX_EFFORT", 1)
    assert [each.severity.value for each in lint_project(tmp_path, ["TF202"])] == ["warning"]
