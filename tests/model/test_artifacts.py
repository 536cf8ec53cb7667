"""What a program is known to write and read, and which model is in each file."""

import pytest
from support.model import analyse

from tf_lint.model.artifacts.artifacts import Artifact

HEAD = """import keras, pathlib, tensorflow as tf, tensorflowjs as tfjs, tf_keras
from outside import folder, other, x
m = keras.Sequential([keras.layers.Dense(1)], name="net")
Converter = tf.lite.TFLiteConverter
"""


@pytest.mark.parametrize(
    ("text", "kind", "path", "is_written", "name"),
    [
        ("m.save('a.keras')", "MODEL", "a.keras", True, "net"),
        ("keras.saving.save_model(m, 'a.h5')", "MODEL", "a.h5", True, "net"),
        ("tf_keras.Sequential(name='old').save('a')", "SAVED_MODEL", "a", True, "old"),
        ("m.fit(x, callbacks=[keras.callbacks.ModelCheckpoint('a.keras')])", "MODEL", "a.keras", True, "net"),
        ("keras.callbacks.ModelCheckpoint('a.h5', save_weights_only=True)", "WEIGHTS", "a.h5", True, None),
        ("m.load_weights('a.weights.h5')", "WEIGHTS", "a.weights.h5", False, "net"),
        ("tf.saved_model.save(m, 'a/1')", "SAVED_MODEL", "a/1", True, "net"),
        ("tf.saved_model.load('a/1')", "SAVED_MODEL", "a/1", False, None),
        ("open('a.tflite', 'wb').write(Converter.from_keras_model(m).convert())", "TFLITE", "a.tflite", True, "net"),
        (
            "m.export('a')\npathlib.Path('b').write_bytes(Converter.from_saved_model('a').convert())",
            *("TFLITE", "b", True, "net"),
        ),
        ("tf.lite.Interpreter(model_path='a.tflite')", "TFLITE", "a.tflite", False, None),
        ("tfjs.converters.save_keras_model(m, 'web')", "TFJS", "web", True, "net"),
    ],
)
def test_a_file_has_its_kind_its_path_and_its_model(text, kind, path, is_written, name):
    file = analyse(HEAD + text).all(Artifact)[-1]
    held = file.network.name if file.network else None
    assert (file.kind.name, file.path.exact, file.is_written, held) == (kind, path, is_written, name)


@pytest.mark.parametrize(
    ("written", "read", "is_paired"),
    [
        ("'./a.keras'", "'a.keras'", True),
        ("f'{folder}/a.keras'", "folder + '/a.keras'", True),
        ("f'{folder}/a.keras'", "f'{other}/a.keras'", False),
        ("'a.keras'", "'b.keras'", False),
    ],
)
def test_a_reader_knows_its_writer(written, read, is_paired):
    writer, reader = analyse(HEAD + f"m.save({written})\nkeras.models.load_model({read})").all(Artifact)
    assert (reader.writer is writer) == is_paired


@pytest.mark.parametrize(
    ("between", "is_known"),
    [
        ("shutil.copy(other, 'a/m.keras')", False),
        ("shutil.copytree(other, './a', dirs_exist_ok=True)", False),
        ("zipfile.ZipFile(other).extractall()", False),
        ("shutil.copy('a/m.keras', 'backup')", True),
        ("zipfile.ZipFile(other).extractall('data')", True),
        ("shutil.copy(other, 'a/m.keras')\nm.save('a/m.keras')", True),
    ],
)
def test_a_file_that_another_may_replace_holds_an_unknown_model(between, is_known):
    text = f"import shutil, zipfile\nm.save('a/m.keras')\n{between}\nkeras.models.load_model('a/m.keras')"
    assert bool(analyse(HEAD + text).all(Artifact)[-1].sources) == is_known
