"""The other libraries that training scripts use most. Their names and signatures are read, and not tried."""

import builtins
import inspect
import pkgutil
import re

import numpy as np
from describe_api import describe_signature

from probing.untabled import members_of

_STANDARD = "argparse collections configparser copy csv datetime functools glob itertools json logging math os os.path"
_STANDARD += " pathlib pickle random re shutil statistics string tempfile time tomllib"
_SCIPY = "integrate io.wavfile ndimage signal special stats"
_WITH_CLASSES = "cluster compose decomposition ensemble feature_extraction.text impute linear_model manifold neighbors"
_WITH_CLASSES += " naive_bayes pipeline preprocessing svm tree"
_SKLEARN = f"{_WITH_CLASSES} datasets metrics model_selection utils"
_MODULES = [
    *f"{_STANDARD} PIL.Image PIL.ImageDraw PIL.ImageOps absl.app absl.flags joblib pandas yaml".split(),
    *(f"scipy.{name}" for name in _SCIPY.split()),
    *(f"sklearn.{name}" for name in f"{_SKLEARN} utils.class_weight".split()),
]
# The attributes of these are read off an object, which is made with these arguments.
_MADE = {
    **dict.fromkeys(
        ("argparse.ArgumentParser", "collections.Counter", "configparser.ConfigParser", "pathlib.Path"), ()
    ),
    "datetime.datetime": (2000, 1, 1),
    "logging.Logger": ("name",),
}
_CLASSES = (*_MADE, "pandas.DataFrame", "pandas.Series", "PIL.Image.Image")
_ESTIMATING = ("fit", "get_feature", "inverse", "partial_fit", "predict", "score", "split", "transform")
_CONTAINING = ("__call__", "__getitem__", "__iter__", "__len__")
_SPLITTERS = ("KFold", "ShuffleSplit", "StratifiedKFold", "StratifiedShuffleSplit", "TimeSeriesSplit")
_BUILTINS = ("abs", "all", "any", "enumerate", "isinstance", "len", "open", "reversed", "round", "sorted", "sum")
_OPENCV = "Canny GaussianBlur addWeighted circle cvtColor equalizeHist flip imdecode imread imwrite line medianBlur"
_OPENCV += " putText rectangle resize threshold warpAffine"
# These declare no single signature, and are safe to call with nothing.
_OVERLOADED = ("filter", "iter", "map", "max", "min", "next", "range")
# An object may be of one of these subclasses.
_SUBCLASSES = {
    "PIL.Image.Image": [f"PIL.{each}ImagePlugin.{each}ImageFile" for each in ("Gif", "Jpeg", "Png", "Tiff")],
}
# Older releases, which TensorFlow can be installed beside, have these.
_FORMER_MEMBERS = {"sklearn": ["get_feature_names"], "PIL": ["getdata"]}
_FORMER_KEYWORDS = {"pandas.DataFrame.to_csv": ["line_terminator"], "pandas.Series.to_csv": ["line_terminator"]}


def probe_neighbours():
    """Returns the members of each module and main class, and the signatures of their functions."""
    import cv2  # The oldest install has none of these libraries.

    records = {f"builtins.{name}": _record(name, getattr(builtins, name)) for name in _BUILTINS}
    overloaded = {f"builtins.{name}": getattr(builtins, name) for name in _OVERLOADED}
    records |= {name: _needing_an_argument(function) for name, function in overloaded.items()}
    for path in _MODULES:
        module = pkgutil.resolve_name(path)
        records[path] = {"members": members_of(module)}
        for name in records[path]["members"]:
            if inspect.isroutine(function := vars(module).get(name)):
                records[f"{path}.{name}"] = _record(name, function)
    records |= {f"cv2.{name}": _documented(getattr(cv2, name)) for name in _OPENCV.split()}
    for path in (*_CLASSES, *_estimators()):
        records |= _class_records(path, pkgutil.resolve_name(path))
    inert = (each for each in _estimators() if not any(map(dir(pkgutil.resolve_name(each)).__contains__, _CONTAINING)))
    records["#estimators"] = {"members": sorted(inert)}
    methods = (name for name in members_of(np.ndarray) if inspect.ismethoddescriptor(getattr(np.ndarray, name)))
    records["#array-methods"] = {"members": sorted(methods)}
    records["#array"] = {"members": sorted({*members_of(np.matrix), *members_of(np.ma.MaskedArray)})}
    return records


def _estimators():
    modules = [pkgutil.resolve_name(f"sklearn.{name}") for name in _WITH_CLASSES.split()]
    named = ((module, name) for module in modules for name in module.__all__)
    found = [f"{module.__name__}.{name}" for module, name in named if hasattr(vars(module).get(name), "fit")]
    return [*found, *(f"sklearn.model_selection.{name}" for name in _SPLITTERS)]


def _class_records(path, cls):
    owners = [cls(*_MADE[path]) if path in _MADE else cls, *map(pkgutil.resolve_name, _SUBCLASSES.get(path, ()))]
    names = {name for owner in owners for name in members_of(owner)}
    # An estimator's documentation lists its parameters, and the attributes that it gains by being fitted.
    documented = (
        set(re.findall(r"^\s*([a-z]\w*) : ", cls.__doc__, re.MULTILINE)) if path.startswith("sklearn.") else set()
    )
    records = {path: {"members": sorted(names.union(documented, _FORMER_MEMBERS.get(path.partition(".")[0], ())))}}
    records[path] |= {"is_class": True, **_record(path, cls)}
    for name in names:
        # Every estimator has the same `get_params`, `set_fit_request` and so on, which scripts hardly use.
        is_rare = path.startswith("sklearn.") and not name.startswith(_ESTIMATING)
        if not is_rare and inspect.isfunction(method := inspect.getattr_static(cls, name, None)):
            records[f"{path}.{name}"] = _record(f"{path}.{name}", method, bound=True)
    return records


def _record(name, function, *, bound=False):
    if (signature := describe_signature(function, bound=bound)) is None:
        return {}
    record = {"signature": {key: value for key, value in signature.items() if key != "defaults"}, "arity": True}
    if name == "argparse.ArgumentParser.add_argument":
        action = describe_signature(pkgutil.resolve_name("argparse.Action"))
        return record | {"keywords": sorted({*action["positional"], "action", "deprecated", "version"})}
    return record if signature.get("has_kwargs") else record | {"keywords": _FORMER_KEYWORDS.get(name, [])}


def _needing_an_argument(function):
    try:
        function()
    except TypeError:
        signature = {"positional": ["value"], "required": ["value"], "has_varargs": True}
        return {"signature": signature, "arity": True}
    return {}


def _documented(function):
    """OpenCV starts a docstring with a line such as `resize(src, dsize[, dst[, fx]]) -> dst` for each overload."""
    forms = re.findall(rf"^{function.__name__}\(([\w, ]*)(.*)\) ->", function.__doc__, re.MULTILINE)
    required, optional = (re.findall(r"\w+", part) for part in min(forms, key=lambda form: form[0].count(",")))
    return {
        "signature": {"positional": [*required, *optional], "required": required, "has_varargs": True},
        "arity": True,
    }
