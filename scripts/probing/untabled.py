"""What the API table leaves out: NumPy, and what only a live object shows."""

import inspect
import pkgutil
import re
from functools import partial

import numpy as np
from describe_api import describe_signature

from probing import harvest
from probing.binding import probe_binding
from probing.install import keras, tf
from probing.layers import refuses_plain_values
from probing.subjects import is_layer, subject_for
from probing.trials import NONSENSE, Subject
from probing.values import probe_values

MODULES = {"numpy": np, "numpy.linalg": np.linalg, "numpy.random": np.random}
OBJECTS = {"numpy.ndarray": np.ones(2), "numpy.random.Generator": np.random.default_rng(0)}
_SURPLUS = re.compile(r"takes (at most|from|exactly|no|\d)")
_MISSING = re.compile(r"missing .*required|takes (at least|from|exactly)")
_MOST_REQUIRED = 3
# No signature declares these before NumPy 2.4.
_UFUNC_KEYWORDS = frozenset({"casting", "extobj", "sig", "signature", "subok"})
# Working calls, and the parameters whose values are tried.
_BASELINES = {
    **{f"numpy.{name}": ({"shape": (2,)}, ("shape", "dtype")) for name in ("empty", "ones", "zeros")},
    "numpy.array": ({"object": [1]}, ("dtype",)),
    "numpy.asarray": ({"a": [1]}, ("dtype",)),
    "numpy.linspace": ({"start": 0, "stop": 1}, ("num",)),
    "numpy.ndarray.astype": ({"dtype": "float32"}, ("dtype",)),
    "numpy.random.randint": ({"low": 2}, ("size", "dtype")),
    "numpy.random.Generator.integers": ({"low": 2}, ("size", "dtype")),
    **{
        f"numpy.random{owner}.{name}": ({}, varied)
        for owner in ("", ".Generator")
        for name, varied in {"normal": ("scale", "size"), "random": ("size",), "uniform": ("size",)}.items()
    },
}


def probe_numpy():
    """Returns the record of each module and main class, and of each of their functions."""
    owners = MODULES | OBJECTS
    records = {path: {"members": members_of(owner)} for path, owner in owners.items()}
    functions = {
        f"{path}.{name}": function
        for path, owner in owners.items()
        for name in set(records[path]["members"]) & set(dir(owner)) - {"test"}
        if callable(function := _attribute(owner, name)) and not inspect.isclass(function)
    }
    signatures = {name: _signature(function) for name, function in sorted(functions.items())}
    words = _UFUNC_KEYWORDS.union(*map(_declared, filter(None, signatures.values())))
    for name, signature in signatures.items():
        records[name] = _binding(name, functions[name], signature, words)
        if signature is not None:
            records[name]["signature"] = signature
        if name in _BASELINES:
            baseline, varied = _BASELINES[name]
            records[name]["parameters"] = probe_values(Subject(name, functions[name], baseline, varied=varied), [])
    records["numpy.dtype"] = {"members": sorted(name for name in np.sctypeDict if isinstance(name, str))}
    return records


def probe_tensors():
    """Returns the members of what `tf` and Keras compute, each with all that can stand in its place."""
    eager, variable = tf.ones(2), tf.Variable(1.0)
    graph = tf.function(lambda x: x).get_concrete_function(eager).outputs[0]
    kinds = [eager, graph, variable, keras.Variable(eager), keras.Input((2,)), tf.ragged.constant([[1], []])]
    kinds += [tf.sparse.from_dense(eager), tf.IndexedSlices(eager, eager)]
    return {"#tensor": {"members": sorted({name for kind in kinds for name in members_of(kind)})}}


def probe_models():
    """Returns the members that a model gains by being wired and trained."""
    inputs = keras.Input((1,))
    models = [keras.Model(inputs, keras.layers.Dense(1)(inputs)), keras.Sequential([inputs, keras.layers.Dense(1)])]
    for model in models:
        model.compile("sgd", "mse", run_eagerly=True)
        model.fit(np.ones((1, 1)), np.ones((1, 1)), verbose=0)
    return {
        "#model": {
            "members": sorted(set(members_of(models[0])) | set(members_of(models[1])) - set(dir(keras.Sequential)))
        }
    }


def probe_static_methods(targets):
    """Returns the names of the methods that some class offers without an instance."""
    classes = filter(inspect.isclass, targets.values())
    members = ((name, inspect.getattr_static(cls, name, None)) for cls in classes for name in members_of(cls))
    return {
        "#static": {"members": sorted({name for name, each in members if isinstance(each, classmethod | staticmethod)})}
    }


def probe_lenient_layers(targets):
    """Returns the layers that may take more than tensors by position, which includes all that cannot be made."""
    subjects = [subject_for(name, target) for name, target in targets.items() if name.startswith("keras.layers.")]
    return {
        "#lenient": {"members": [each.name for each in filter(is_layer, subjects) if not refuses_plain_values(each)]}
    }


def _attribute(owner, name):
    """Some properties raise on so small an array."""
    return None if inspect.isdatadescriptor(getattr(type(owner), name, None)) else getattr(owner, name, None)


def members_of(owner):
    """A module's `__getattr__` serves deprecated names that `dir` leaves out."""
    names = set(dir(owner))
    if inspect.ismodule(owner):
        fallback = vars(owner).get("__getattr__")
        names |= set(vars(owner)) | (harvest.around(fallback.__code__, vars(owner)) if fallback else set())
        submodules = {each.name for each in pkgutil.iter_modules(getattr(owner, "__path__", []))}
        names = submodules | {name for name in names - submodules if _has(owner, name)}
    return sorted(name for name in names if not name.startswith("_"))


def _has(module, name):
    """A module may refuse a name with any error."""
    try:
        getattr(module, name)
    except Exception:
        return False
    return True


def _signature(function):
    """A compiled function may have its signature only in the first lines of its docstring."""
    signature = describe_signature(function)
    if signature is None and (header := re.match(r"\s*[\w.]+(\(.*?\))\n", function.__doc__ or "", re.DOTALL)):
        stand_in = {}
        try:
            exec(f"def function{re.sub(r'=[^,)]+', '=None', header[1])}: pass", stand_in)
        except SyntaxError:
            return None
        signature = describe_signature(stand_in["function"])
    return signature and {key: value for key, value in signature.items() if key != "defaults"}


def _binding(name, function, signature, words):
    """A compiled function's signature is only documentation, so every keyword that NumPy has anywhere is tried."""
    if inspect.isfunction(inspect.unwrap(function)):
        return probe_binding(Subject(name, function))
    fillings = (partial(_complaint, function, *[None] * count) for count in range(_MOST_REQUIRED + 1))
    filled = next((each for each in fillings if f"'{NONSENSE}'" in each(**{NONSENSE: None})), None)
    if filled is None:
        return {}
    unknown = filled(**{NONSENSE: None})
    documented = re.findall(r"^\s*([a-z]\w*) : ", function.__doc__ or "", re.MULTILINE)
    tried = sorted(words.union(documented) - _declared(signature or {}))
    taken = [word for word in tried if unknown.replace(NONSENSE, word) not in filled(**{word: None, NONSENSE: None})]
    return {"keywords": taken} | ({"arity": True} if signature and _enforces_arity(function, signature) else {})


def _declared(signature):
    return {*signature.get("positional", ()), *signature.get("keyword_only", ())}


def _enforces_arity(function, signature):
    most, least = len(signature.get("positional", ())), len(signature.get("required", ()))
    if not _SURPLUS.search(_complaint(function, *[None] * (most + 1))):
        return False
    return not least or bool(_MISSING.search(_complaint(function, *[None] * (least - 1))))


def _complaint(function, /, *args, **kwargs):
    try:
        function(*args, **kwargs)
    except Exception as error:
        return str(error) if isinstance(error, TypeError) else ""
    return ""
