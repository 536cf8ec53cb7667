"""Holds the API table against the TensorFlow and Keras that are installed."""

import inspect
import json
from functools import reduce
from importlib import import_module
from types import ModuleType

import pytest

from tf_lint.library.spellings import VERSIONS
from tf_lint.library.table import TABLE_PATH, canonical, flavor_of, lookup, members, versions_with

MISSING = object()


class Installation:
    """One root module, and the table's versions that describe it."""

    def __init__(self, root):
        import keras
        import tensorflow
        import tf_keras

        # In Keras 3.0, `tf.keras.metrics` gains its short aliases only once it is imported by name.
        import_module("tensorflow.keras.metrics")
        self.root = root
        self.modules = {"tensorflow": tensorflow, "keras": keras, "tf_keras": tf_keras}
        lines = dict(line.split("\t") for line in TABLE_PATH.read_text(encoding="ascii").splitlines())
        sources = json.loads(lines["#sources"])
        if root == "tf_keras":
            self.versions = {"tf_keras"}
        else:
            column, installed = (2, keras.__version__) if "keras" in root else (1, tensorflow.__version__)
            same = {source[0] for source in sources if source[column] == installed} - {"tf_keras"}
            # A release between those in the table has at least what they share.
            self.versions = same or set(VERSIONS) - {"tf_keras"}

    def get(self, path):
        root, *parts = path.split(".")
        return reduce(lambda value, part: getattr(value, part, MISSING), parts, self.modules[root])

    def listed(self, module=None):
        """Every path under the root that the table promises."""
        module = module or self.root
        for name in sorted(members(module)):
            path = f"{module}.{name}"
            is_link = name in ("v1", "v2") or flavor_of(path) is not flavor_of(self.root)
            if not is_link and self.versions <= versions_with(path):
                yield path
                yield from self.listed(path)

    def objects(self):
        return [(path, value) for path in self.listed() if callable(value := self.get(path))]


@pytest.fixture(scope="module", params=["tensorflow", "tensorflow.compat.v1", "keras", "tensorflow.keras", "tf_keras"])
def installed(request):
    return Installation(request.param)


def test_listed_names_exist(installed):
    listed = list(installed.listed())
    # The table has two releases of tf_keras as one, and only the older has this package.
    missing = [path for path in listed if installed.get(path) is MISSING and path != "tf_keras.api"]
    assert len(listed) > 900
    assert missing == []


def test_real_names_are_listed(installed):
    modules = [installed.root, *filter(members, installed.listed())]
    real = [f"{module}.{name}" for module in modules for name in dir(installed.get(module)) if name[0] != "_"]
    unlisted = [path for path in real if not versions_with(path, imported=True)]
    # Importing a subpackage, as other tests do, makes it an attribute of its parent.
    assert [path for path in unlisted if not isinstance(installed.get(path), ModuleType)] == []


def test_classes_have_their_listed_bases(installed):
    classes = {canonical(path): value for path, value in installed.objects() if inspect.isclass(value)}
    flavor = flavor_of(installed.root)
    pairs = [
        (name, base)
        for name in classes
        for base in lookup(name, flavor).ancestors[1:]
        if base in ("keras.layers.Layer", "keras.Model", "keras.losses.Loss", "tensorflow.data.Dataset")
    ]
    assert pairs
    real = {base: installed.get(base.replace("keras", installed.root, 1)) for _, base in pairs if base in classes}
    real.setdefault("tensorflow.data.Dataset", installed.get("tensorflow.data.Dataset"))
    assert [(name, base) for name, base in pairs if base in real and not issubclass(classes[name], real[base])] == []


def test_aliases_are_one_object():
    installed = Installation("tensorflow")
    aliases = [(path, value) for path, value in installed.objects() if canonical(path) != path]
    assert len(aliases) > 100
    assert [path for path, value in aliases if installed.get(canonical(path)) not in (value, MISSING)] == []


@pytest.mark.parametrize(
    "name",
    [
        "tensorflow.function",
        "tensorflow.data.Dataset.shuffle",
        "tensorflow.GradientTape.gradient",
        "keras.layers.Conv2D",
        "keras.optimizers.Adam",
        "keras.Sequential.fit",
        "keras.callbacks.ModelCheckpoint",
    ],
)
def test_positional_parameters_are_in_their_real_order(name):
    parameters = inspect.signature(Installation("tensorflow").get(name)).parameters.values()
    real = [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD and p.name != "self"]
    # Later releases add parameters near the end.
    assert list(lookup(name).signature.positional[:7]) == real[:7]
