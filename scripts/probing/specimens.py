"""Objects of every sort, and the sorts of any object."""

import copy
import importlib.util
import io
from collections.abc import Iterator
from pathlib import Path, PurePath

import numpy as np

from probing.install import keras, tf
from probing.trials import NONSENSE, Fresh
from tf_lint.library.sorts import Sort

HAS_NEIGHBOURS = importlib.util.find_spec("pandas") is not None
TEXT_FILE = "numbers.txt"
_PLAIN = {
    type(None): Sort.NONE,
    str: Sort.STR,
    PurePath: Sort.PATH,
    io.IOBase: Sort.FILE,
    list | set: Sort.LIST,
    tuple: Sort.TUPLE,
    dict: Sort.DICT,
    Iterator: Sort.ITERATOR,
    tf.data.Dataset: Sort.DATASET,
}


def sorts_of(value):
    if type(value) in (bool, int, float):
        kind = {int: Sort.INT, float: Sort.FLOAT}.get(type(value), Sort.UNKNOWN)
        return Sort.NUMBER | kind | (Sort.NEGATIVE if value < 0 else Sort.ABOVE_ONE if value > 1 else Sort.UNKNOWN)
    if isinstance(value, np.ndarray | np.generic | tf.Tensor):
        sorts = Sort.DATA | (Sort.FLOAT if "float" in value.dtype.name else Sort.UNKNOWN)
        sorts |= Sort.TENSOR if tf.is_tensor(value) else Sort.ARRAY if value.shape else Sort.UNKNOWN
        if np.prod(value.shape) > 1:
            return sorts | Sort.SEVERAL | (Sort.MATRIX if len(value.shape) > 1 else Sort.UNKNOWN)
        return sorts if len(value.shape) else sorts | Sort.SCALAR
    if type(value).__name__ in ("DataFrame", "Series"):
        return Sort.DATA | (Sort.FLOAT if value.to_numpy().dtype.kind == "f" else Sort.UNKNOWN)
    return next((sort for kind, sort in _PLAIN.items() if isinstance(value, kind)), Sort.UNKNOWN)


def fresh(value):
    """Returns a copy of what a call may change or use up."""
    if isinstance(value, Fresh):
        return value.make()
    return copy.copy(value) if isinstance(value, np.ndarray | list | dict | set) else value


class Recorder:
    """A function that tells whether it was called. What calls it takes functions, whatever comes of this one."""

    def __init__(self):
        self.calls = 0

    def function(self, *args, **kwargs):
        self.calls += 1
        return args[0] if args else 0.5


def _sorted(*values):
    return [(value, sorts_of(value)) for value in values]


def in_every_holder(values):
    """Returns the same numbers in a list, a tuple, an array and a tensor."""
    return _sorted(list(values), tuple(values), np.array(values), tf.constant(values))


def _neighbours():
    import pandas as pd
    from sklearn.preprocessing import StandardScaler

    return [*_sorted(pd.DataFrame(np.eye(4)), pd.Series([0, 1, 1, 0])), (StandardScaler(), Sort.TOOL)]


RECORDER = Recorder()
OBJECTS = [
    (None, Sort.NONE),
    (RECORDER.function, Sort.FUNCTION),
    (keras.layers.ReLU, Sort.CLASS),
    (keras.Sequential([keras.Input((4,)), keras.layers.ReLU()]), Sort.LAYER),
    (keras.losses.MeanSquaredError(), Sort.LAYER),
    (keras.callbacks.History(), Sort.TOOL),
    *_sorted({}, {"a": 1, "b": 2}, Path(TEXT_FILE), tf.data.Dataset.range(2), tf.data.Dataset.range(2).batch(1)),
    (Fresh(lambda: io.StringIO("1 2")), Sort.FILE),
    (Fresh(lambda: io.BytesIO(b"1 2")), Sort.FILE),
    (Fresh(lambda: zip([0, 1], [1, 0], strict=True)), Sort.ITERATOR),
    (Fresh(lambda: iter([0, 1])), Sort.ITERATOR),
    (Fresh(lambda: iter(["1", "2"])), Sort.ITERATOR),
]
NUMBERS = _sorted(True, False, 1, 2, 0, -1, 4, 0.5, 2.0, 1.0, 0.0, -0.3, 1.5)
SCALARS = _sorted(np.int32(1), np.float32(1), *map(tf.constant, (1, 0.5, 2.0)), tf.constant(2, "int64"))
WORDS = _sorted(NONSENSE, "2", "float32", "int32", "", TEXT_FILE)
COLLECTIONS = [
    *_sorted([], (), {1}, ["a", "b"], [[0, 1], [1, 0]], [{"a": 1}], np.ones(1, "int32"), tf.constant([0.5])),
    *_sorted(np.array(["1", "2"])),
    *in_every_holder([0, 1, 1, 0]),
    *in_every_holder([0.1, 0.2, 0.3, 0.4]),
    *_sorted(np.eye(4, dtype="float32"), tf.eye(4), np.eye(4, dtype="int32"), tf.eye(4, dtype="bool")),
    (Fresh(lambda: (each for each in (0, 1))), Sort.LIST),
    *(_neighbours() if HAS_NEIGHBOURS else ()),
]
_SIZES = ([1], [-1], [0], [2], [4], [1, 1], [2, 2], [4, 4], [-1, 2], [0, 1], [1, 1, 1], [1, 1, 1, 1], [[2, 2]])
SIZES = [
    *(specimen for sizes in _SIZES for specimen in in_every_holder(sizes)),
    *(specimen for sizes in ([2.0], [1.0, 1.0], [4.0, 4.0]) for specimen in in_every_holder(sizes)[2:]),
]
