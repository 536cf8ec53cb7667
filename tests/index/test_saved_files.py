"""Scripts that share only a saved file."""

import pytest
from support.files import notebook_json, write_files
from support.linting import check_file, on_a_big_stack
from support.projects import lint_project

from tf_lint.config.options import Options
from tf_lint.config.resolver import Resolver
from tf_lint.engine.linting.keras_choice import KerasChoice
from tf_lint.engine.linting.linter import lint
from tf_lint.model.artifacts.artifacts import Artifact
from tf_lint.model.tensors.inference import tensor_of
from tf_lint.project.project import Project

HEAD = "import os, pathlib, sys, tempfile\nimport keras\n"


def writer(path='"signs.keras"', units=3, save="model.save({})"):
    layers = f"[keras.Input((4,)), keras.layers.Dense({units})]"
    return f"{HEAD}model = keras.Sequential({layers})\n{save.format(path)}\n"


def reader(path='"signs.keras"'):
    return f"{HEAD}model = keras.models.load_model({path})\nmodel(keras.ops.zeros((1, 4)))\n"


def program_of(root, files, name):
    path = write_files(root, {"pyproject.toml": "", **files}) / name
    project = Project(Resolver(Options()).settings_for(path))
    return KerasChoice(project.open(path), project).program


def units_seen(root, files):
    """The width of the loaded model's output in the last of the files, or None if the model is unknown."""
    program = program_of(root, files, list(files)[-1])
    return tensor_of(program.method_calls("__call__")[-1].result, program).shape.at(-1)


@pytest.mark.parametrize(
    ("written", "read", "is_same"),
    [
        ('"signs.keras"', '"./signs.keras"', True),
        ('os.path.join("out", "signs.keras")', 'pathlib.Path(__file__).parent / "out" / "signs.keras"', True),
        ('"/content/drive/My Drive/signs.keras"', '"signs.keras"', True),
        ('"out\\\\signs.keras"', '"out/signs.keras"', True),
        ('f"{sys.argv[1]}/signs.keras"', '"out/signs.keras"', True),
        ('"signs-{epoch:02d}.keras"', '"signs-07.keras"', True),
        ('"signs.keras"', '"signs.h5"', False),
        ('"signs1.keras"', '"signs2.keras"', False),
        ('"v1/signs.keras"', '"v2/signs.keras"', False),
        ('"v1/signs.keras"', '"signs.keras"', False),
        ('f"{sys.argv[1]}.keras"', 'f"{sys.argv[1]}.keras"', False),
        ('tempfile.mkdtemp() + "/signs.keras"', '"signs.keras"', False),
    ],
)
def test_paths_are_matched_however_they_are_spelled(tmp_path, written, read, is_same):
    save = "model.fit(callbacks=[keras.callbacks.ModelCheckpoint({})])"
    files = {"train.py": writer(written, save=save), "predict.py": reader(read)}
    assert units_seen(tmp_path, files) == (3 if is_same else None)


PROJECTS = {
    "no writer": ({"predict.py": reader()}, None),
    "a notebook": ({"train.ipynb": notebook_json(writer()), "predict.py": reader()}, 3),
    "a shared constant": (
        {
            "names.py": 'NAME = "signs"\nPATH = f"{NAME}.keras"\n',
            "train.py": "import names\n" + writer("names.PATH"),
            "predict.py": "from names import PATH\n" + reader("PATH"),
        },
        3,
    ),
    "a helper that saves": (
        {
            "storage.py": 'import keras\ndef keep(model):\n    model.save("signs.keras")\n',
            "train.py": "from storage import keep\n" + writer(save="keep(model)"),
            "predict.py": reader(),
        },
        3,
    ),
    "the nearest": ({"train.py": writer(units=5), "a/train.py": writer(), "a/predict.py": reader()}, 3),
    "one above": ({"b/train.py": writer(units=5), "train.py": writer(), "a/predict.py": reader()}, 3),
    "writers that agree": ({"train.py": writer(), "copy.py": "x = 1\n" + writer(), "predict.py": reader()}, 3),
    "writers that disagree": ({"train.py": writer(), "wide.py": writer(units=5), "predict.py": reader()}, None),
    "a writer of something unknown": (
        {"train.py": writer(), "tune.py": f'{HEAD}import lib\nlib.best().save("signs.keras")', "predict.py": reader()},
        None,
    ),
    "the last of one script's writes": (
        {"train.py": writer(units=5) + writer(), "predict.py": reader()},
        3,
    ),
    "a script that resumes": (
        {"train.py": writer(), "resume.py": reader() + 'model.save("signs.keras")\n', "predict.py": reader()},
        3,
    ),
    "only scripts that resume": (
        dict.fromkeys(("a.py", "b.py", "c.py"), reader() + 'model.save("signs.keras")\n'),
        None,
    ),
    "a checkpoint of the loaded model": (
        {
            "train.py": writer(),
            "resume.py": f'{HEAD}keep = keras.callbacks.ModelCheckpoint("signs.keras")\n{reader()}'
            "model.fit(callbacks=[keep])\n",
        },
        3,
    ),
    "the reader's own write": ({"train.py": writer(units=5), "both.py": writer() + reader()}, 3),
    "a test": ({"test_it.py": writer(), "predict.py": reader()}, None),
    "a file that is too deep": (
        {"train.py": writer(), "deep.py": writer() + "x = 1" + " + x" * 2000 + "\n", "predict.py": reader()},
        3,
    ),
    "a writer as Windows saves it": (
        {"train.py": "\ufeff" + writer().replace("\n", "\r\n"), "predict.py": reader()},
        3,
    ),
    "a broken file": ({"train.py": writer(), "old.py": writer() + "print 'x'\n", "predict.py": reader()}, 3),
    "a stock name in another project": ({"a/train.py": writer('"model.h5"'), "b/run.py": reader('"model.h5"')}, None),
    "a path into that project": ({"a/train.py": writer('"model.h5"'), "b/run.py": reader('"../a/model.h5"')}, 3),
    "stages of one project": ({"training/run.py": writer('"model.h5"'), "app/run.py": reader('"model.h5"')}, 3),
}


@pytest.mark.parametrize(("files", "units"), PROJECTS.values(), ids=PROJECTS)
def test_the_nearest_writers_count_if_they_agree(tmp_path, files, units):
    assert on_a_big_stack(units_seen, tmp_path, files) == units


def test_a_writer_knows_the_readers_that_it_is_nearest_to(tmp_path):
    files = {"train.py": writer(), "predict.py": reader(), "a/train.py": writer(), "a/predict.py": reader()}
    (saved,) = program_of(tmp_path, files, "train.py").all(Artifact)
    (read,) = saved.readers_elsewhere
    assert read.call.path == tmp_path / "predict.py"
    assert read.call.site is None


def test_a_file_that_loads_nothing_asks_about_no_other(tmp_path):
    path = write_files(tmp_path, {"pyproject.toml": "", "train.py": writer(), "predict.py": reader()}) / "train.py"
    verdict = lint(path, Project(Resolver(Options()).settings_for(path)))
    assert not verdict.failures
    assert [each for each in verdict.answers if each[0] == "file-name" or "predict" in each[1]] == []


def test_the_other_end_is_shown(tmp_path):
    scaling = writer().replace("keras.Input((4,))", "keras.layers.Rescaling(1 / 255)")
    write_files(tmp_path, {"train.py": scaling, "predict.py": reader() + "model.predict(sys.stdin.read() / 255)\n"})
    (finding,) = check_file(tmp_path / "predict.py", ["double-rescaling"])
    assert [(each.location.path.name, each.location.start.row) for each in finding.related] == [("train.py", 3)]


def test_a_writer_is_unknown_until_all_that_are_as_near_have_been_followed(tmp_path, monkeypatch):
    writer = 'import keras\nkeras.Sequential().save_weights("signs.weights.h5")\n'
    reader = 'import keras\nkeras.models.load_model("signs.weights.h5")\n'
    write_files(tmp_path, {"a.py": writer, "b.py": writer, "predict.py": reader})
    assert len(lint_project(tmp_path, ["TF612"])) == 1
    monkeypatch.setattr("tf_lint.index.saved._MAX_EFFORT", 1)
    assert lint_project(tmp_path, ["TF612"]) == []
