"""The functions whose demands are probed, each with a few calls that work. None of them leaves the current folder."""

import inspect
import io
import itertools
import json
import pickle
import pkgutil
import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from describe_api import describe_signature

from probing.baselines import IMAGE_FOLDER
from probing.install import IS_LEGACY, resolve, tf
from probing.specimens import HAS_NEIGHBOURS, TEXT_FILE, fresh
from probing.trials import Fresh
from tf_lint.library import contracts, table

_MODULES = [
    *(f"tensorflow{name}" for name in ("", ".image", ".linalg", ".math", ".nn", ".random", ".signal", ".strings")),
    *(f"keras.{name}" for name in ("activations", "losses", "ops", "ops.image", "random")),
    *("numpy", "numpy.linalg", "numpy.random", "math"),
    *(["sklearn.metrics"] if HAS_NEIGHBOURS else []),
]
# These touch files or the state of the process, run code, or only check.
_LEFT_OUT = re.compile(
    r"load|save|file|txt|csv|regex|^set|^get|seed|state|print|show|info|test|source|who|lookfor|disp|^add_(new|doc)"
    r"|deprecate|eval|scope|device|function|gradient|[aA]ssert|register|serialize|control|^cond$|case|loop|_fn$|scan"
    r"|fold[lr]|vectori|^group$|^tuple$|sampler|bounding|_loss$|conv|pool|dilation|erosion|ctc|^space_|^batch_to"
)
_RARE = re.compile(
    r"bessel|fft|gamma.|segment|sparse|diagonal_|unicode|stateless|^nan[^_]|^poly|quantiz|bitwise|^lu|^is|pairwise"
    r"|distance|kernel|scorer|d2_|deviance|mutual|_window|dct|^arc.*h$|^a.*h$|_padded|^roll$|moveaxis|tensorsolve|proto|multinomial|yiq|yuv|jpeg|indices|hyper|noncentral"
)
_KEPT = re.compile(r"convert_to|log_loss|hamming_loss|stop_gradient|l2_loss|^convolve|sparse_cat")
_FLOATS = np.eye(4, dtype="float32") + np.float32(0.25)
_IDS = np.array([0, 1, 1, 0], "int32")
# Each in turn stands for all the data of a call.
_THEMES = [_FLOATS, _IDS, 2, np.full((1, 4, 4, 3), 0.5, "float32"), _FLOATS[0], _IDS > 0, np.array(["1", "2"]), 0.5]
_MOST_CALLS = 3
_HINTS = {
    "axis source destination axis1 axis2": [0],
    "axes": [[0], 1],
    "shape new_shape newshape dims size": [(4, 4), (4,), 2, (2, 2, 3)],
    "multiples reps": [(1, 1), (1,)],
    "n N k num depth num_classes repeats num_rows num_samples num_segments max_output_size": [2],
    "indices_or_sections num_or_size_splits target_height target_width frame_length frame_step": [2],
    "offset_height offset_width shift": [0],
    "indices segment_ids obj": [_IDS],
    "condition mask": [_FLOATS > 1, _IDS > 0],
    "dtype": ["float32"],
    "p q rate central_fraction max_delta lower clip_norm": [0.5],
    "paddings pad_width": [[[1, 1], [1, 1]], [[1, 1]]],
    "scores": [_FLOATS[0]],
}
_HINTED = {name: values for names, values in _HINTS.items() for name in names.split()}


@dataclass
class Working:
    function: object
    positional: list
    keywords: dict = field(default_factory=dict)

    def run(self, changes):
        """Returns the result with other values at some positions or keywords."""
        given = {**dict(enumerate(self.positional)), **self.keywords, **changes}
        keywords = {key: fresh(value) for key, value in given.items() if isinstance(key, str)}
        return fresh(self.function)(*(fresh(given[index]) for index in range(len(self.positional))), **keywords)

    @property
    def works(self):
        try:
            self.run({})
        except Exception:
            return False
        return True


def _call(*positional, **keywords):
    return list(positional), keywords


def _each(owner, names, *calls):
    return {f"{owner}.{name}": calls for name in names.split()}


_PICTURE = f"{IMAGE_FOLDER}/a/0.png"
_JSON, _PICKLE = Fresh(lambda: io.StringIO("1")), Fresh(lambda: io.BytesIO(pickle.dumps(1)))
_COLOURS = np.zeros((4, 4, 3), "uint8")
_LISTS = [_call([_FLOATS, _FLOATS]), _call([_IDS, _IDS])]
_SIZES = [_call(), _call(4), _call(4, 1), _call(4, 1, 1), _call(4, 1, 1, 1)]
# What cannot be found by trying, or must not be.
_WRITTEN = {
    **_each("builtins", "abs float int round str bool", _call(2)),
    **_each("builtins", "all any enumerate len list reversed set sum tuple", _call([1, 2]), _call([])),
    **_each("builtins", "max min", _call([1, 2]), _call(1, 2), _call(1, 2, key=id), _call([1, 2], key=id)),
    "builtins.sorted": [_call([1, 2]), _call([1, 2], key=id)],
    **_each("builtins", "range", _call(2), _call(0, 2), _call(0, 2, 1)),
    **_each("builtins", "zip", _call([1], [1], [1]), _call([1], [1])),
    "builtins.iter": [_call([1]), _call(int, 0)],
    "builtins.next": [_call(Fresh(lambda: iter([1])))],
    **_each("builtins.str", "lower upper strip lstrip rstrip split splitlines title", _call()),
    **_each("builtins.str", "count endswith find index startswith", _call("a")),
    "builtins.str.format": [_call()],
    "builtins.str.join": [_call(["a", "b"])],
    "builtins.str.replace": [_call("a", "b")],
    **_each("os.path", "abspath basename dirname expanduser normpath splitext", _call(TEXT_FILE)),
    "os.path.join": [_call("a", "b"), _call("a", "b", "c")],
    "os.listdir": [_call(IMAGE_FOLDER)],
    "glob.glob": [_call("*.txt")],
    "pathlib.Path": [_call("a", "b")],
    **_each("pathlib.Path", "absolute exists expanduser is_dir is_file iterdir read_text resolve", _call()),
    **_each("pathlib.Path", "glob joinpath rglob with_name", _call("*.txt")),
    "pathlib.Path.with_suffix": [_call(".a")],
    "json.loads": [_call("1"), _call("[]")],
    "json.load": [_call(_JSON), _call(Fresh(lambda: io.StringIO("[]")))],
    "pickle.load": [_call(_PICKLE), _call(Fresh(lambda: io.BytesIO(pickle.dumps([]))))],
    **_each("random", "choice shuffle", _call([1, 2]), _call([[1]])),
    **_each("random", "randint randrange uniform gauss", _call(1, 2)),
    "random.random": [_call()],
    "random.sample": [_call([1, 2, 3, 4], 2)],
    **_each("time", "perf_counter time", _call()),
    **_each("numpy", "column_stack concatenate dstack hstack stack vstack", *_LISTS),
    **{f"{root}.squeeze": [_call(_THEMES[3])] for root in ("keras.ops", "numpy", "tensorflow")},
    "numpy.arange": [_call(2), _call(0, 2), _call(0, 2, 1)],
    **{f"{root}.where": [_call(_IDS > 0), _call(_IDS > 0, 1, 0)] for root in ("keras.ops", "numpy")},
    "numpy.loadtxt": [_call(TEXT_FILE)],
    **_each("numpy", "equal not_equal", _call(_IDS, _IDS), _call("a", "b")),
    "numpy.frombuffer": [_call(b"12345678")],
    "numpy.full": [_call(2, 0.5), _call((2, 2), 1)],
    "os.getenv": [_call("a")],
    **_each("numpy.random", "rand randn", *_SIZES),
    **_each("numpy.ndarray", "all any argmax argmin argsort cumsum max mean min prod std sum var", _call(), _call(0)),
    **_each("numpy.ndarray", "copy flatten ravel round sort tolist", _call()),
    "numpy.ndarray.astype": [_call("float32"), _call("int32")],
    "numpy.ndarray.clip": [_call(0, 1)],
    "numpy.ndarray.dot": [_call(_FLOATS)],
    "numpy.ndarray.fill": [_call(0)],
    "numpy.ndarray.reshape": [_call(-1), _call(-1, 1), _call(-1, 1, 1), _call(-1, 1, 1, 1)],
    "numpy.ndarray.transpose": [_call((1, 0)), _call(1, 0)],
    **_each("tensorflow", "add_n stack", *_LISTS),
    "tensorflow.concat": [_call([_FLOATS, _FLOATS], 0)],
    **_each("tensorflow.io", "read_file", _call(TEXT_FILE)),
    **_each("tensorflow.data.Dataset", "batch prefetch repeat shuffle skip take", _call(2)),
    **_each("tensorflow.data.Dataset", "from_tensor_slices from_tensors", _call(_FLOATS), _call((_IDS, _IDS))),
    **_each("keras.ops", "concatenate hstack stack vstack", *_LISTS),
    "keras.utils.img_to_array": [_call(_FLOATS)],
    "keras.utils.pad_sequences": [_call([[1], [1, 2]])],
    "keras.utils.to_categorical": [_call(_IDS)],
}
_NEIGHBOURS = {
    "keras.utils.load_img": [_call(_PICTURE)],
    "PIL.Image.open": [_call(_PICTURE)],
    "PIL.Image.fromarray": [_call(np.zeros((2, 2), "uint8"))],
    "cv2.cvtColor": [_call(_COLOURS, 4)],
    "cv2.resize": [_call(_COLOURS, (2, 2))],
    "pandas.read_csv": [_call(TEXT_FILE)],
    "sklearn.utils.resample": [_call(_FLOATS, _IDS), _call(_FLOATS)],
    "sklearn.model_selection.train_test_split": [_call(_FLOATS, _IDS), _call(_FLOATS, _IDS, _IDS)],
    "sklearn.utils.shuffle": [_call(_FLOATS, _IDS), _call(_FLOATS)],
}
# Only these of their optional parameters are tried.
_OPTIONS = {"pandas.read_csv": ("chunksize", "iterator", "nrows"), "numpy.loadtxt": ("skiprows", "unpack")}
_RECEIVERS = {
    "builtins.str": ["a b"],
    "pathlib.Path": [Path(), Path(TEXT_FILE)],
    "numpy.ndarray": [_FLOATS, _IDS],
    "numpy.random.Generator": [np.random.default_rng(0)],
    "tensorflow.data.Dataset": [tf.data.Dataset.range(4)],
}


def jobs():
    """Returns for each name a function that gives its working calls and its signature, or None if it is absent."""
    named = (f"{module}.{name}" for module in _MODULES for name in _members(module))
    methods = (f"numpy.random.Generator.{name}" for name in _members("numpy.random.Generator"))
    found = {table.canonical(name): None for name in (*named, *methods) if _is_harmless(name.rpartition(".")[2])}
    found |= _WRITTEN | (_NEIGHBOURS if HAS_NEIGHBOURS else {})
    names = [name for name in sorted(found) if not IS_LEGACY or name.startswith("keras.")]
    return {name: partial(_working_calls, name, found[name]) for name in names}


def _is_harmless(name):
    return name[0].islower() and (not (_LEFT_OUT.search(name) or _RARE.search(name)) or _KEPT.search(name))


def _members(module):
    return table.members(module) or contracts.members(module)


def _functions(name):
    """Returns the function, or the method of each object that stands for its class."""
    owner, _, method = name.rpartition(".")
    if owner in _RECEIVERS:
        receivers = [each for each in _RECEIVERS[owner] if hasattr(each, method)]
        return [Fresh(lambda each=each: getattr(fresh(each), method)) for each in receivers]
    if name.partition(".")[0] in ("keras", "numpy", "tensorflow"):
        return list(filter(callable, [resolve(name)]))
    return list(filter(callable, [getattr(pkgutil.resolve_name(owner), method, None)]))


def _signature(name, function):
    """NumPy 1 declares few, so the newest release speaks for it."""
    if name.startswith("numpy."):
        records = json.loads(table.lines_of(contracts.TABLE_PATH).get(name, "[]"))
        return next((record["signature"] for _, record in records if "signature" in record), None)
    return describe_signature(fresh(function))


def _working_calls(name, written):
    if not (functions := _functions(name)):
        return None
    signature = _signature(name, functions[0]) or {"has_varargs": True}
    if name in _OPTIONS:
        signature = {"keyword_only": _OPTIONS[name]}
    if written:
        return [each for f in functions for call in written if (each := Working(f, *call)).works], signature
    required = [each for each in signature.get("positional", ()) if each in signature.get("required", ())]
    if inspect.isclass(functions[0]) or signature.get("has_varargs") or len(required) > 5:
        return [], signature
    calls = []
    for theme in _THEMES[: None if set(required) - set(_HINTED) else 1]:
        data = tf.constant(theme) if name.startswith(("keras.", "tensorflow.")) and np.ndim(theme) else theme
        tried = itertools.product(*(_HINTED.get(each, [data]) for each in required))
        calls += itertools.islice((each for given in tried if (each := Working(functions[0], list(given))).works), 1)
    return calls[:_MOST_CALLS], signature
