"""Library functions that call the functions that they are given."""

from tf_lint.library.results import DATASET, STRATEGY
from tf_lint.trace.externals import Callback

_MAIN = (Callback("main", 0, is_certain=True),)
_THREAD = (Callback("target", 1, ("args", 3)),)
_CONDITION = (Callback("true_fn", 1), Callback("false_fn", 2))
_LOOP = (Callback("cond", 0), Callback("body", 1))
_PYTHON = (Callback("func", 0),)

FUNCTION_CALLBACKS = {
    "absl.app.run": _MAIN,
    "tensorflow.compat.v1.app.run": (Callback("main", 0, is_certain=True, default="main"),),
    "fire.Fire": (Callback("component", 0, is_certain=True),),
    "typer.run": (Callback("function", 0, is_certain=True),),
    "builtins.map": (Callback("function", 0),),
    "threading.Thread": _THREAD,
    "multiprocessing.Process": _THREAD,
    "tensorflow.cond": _CONDITION,
    "tensorflow.compat.v1.cond": _CONDITION,
    "tensorflow.while_loop": _LOOP,
    "tensorflow.compat.v1.while_loop": _LOOP,
    "tensorflow.map_fn": (Callback("fn", 0),),
    "tensorflow.scan": (Callback("fn", 0),),
    "tensorflow.vectorized_map": (Callback("fn", 0),),
    "tensorflow.py_function": _PYTHON,
    "tensorflow.numpy_function": _PYTHON,
    "tensorflow.compat.v1.py_func": _PYTHON,
}

_REPLICAS = (Callback("fn", 0, ("args", 1), is_certain=True),)
_MAP = (Callback("map_func", 0),)

METHOD_CALLBACKS = {
    (DATASET, "map"): _MAP,
    (DATASET, "flat_map"): _MAP,
    (DATASET, "interleave"): _MAP,
    (DATASET, "apply"): (Callback("transformation_func", 0, is_pipe=True),),
    (DATASET, "filter"): (Callback("predicate", 0),),
    (DATASET, "from_generator"): (Callback("generator", 0),),
    (STRATEGY, "run"): _REPLICAS,
}

# For a receiver of unknown type: a strategy, an executor, a pool, a hyperparameter study or a frame.
UNTYPED_METHOD_CALLBACKS = {
    "run": _REPLICAS,
    "experimental_run_v2": _REPLICAS,
    "submit": (Callback("fn", 0, takes_the_rest=True),),
    "apply_async": (Callback("func", 0, ("args", 1)),),
    "map": _MAP,
    "starmap": (Callback("func", 0),),
    "optimize": (Callback("func", 0),),
    "pipe": (Callback("func", 0, is_pipe=True),),
}


# These leave a function's arguments and result as they are.
TRANSPARENT_DECORATORS = frozenset(
    {
        "abc.abstractmethod",
        "beartype.beartype",
        "builtins.classmethod",
        "builtins.property",
        "builtins.staticmethod",
        "ensure.ensure_annotations",
        "functools.cache",
        "functools.cached_property",
        "functools.lru_cache",
        "functools.wraps",
        "keras.utils.register_keras_serializable",
        "streamlit.cache",
        "streamlit.cache_data",
        "streamlit.cache_resource",
        "tensorflow.autograph.experimental.do_not_convert",
        "tensorflow.function",
        "typeguard.typechecked",
        "typing.final",
        "typing.override",
    }
)


# A file that reads none of these attributes builds no pipeline and runs no training.
TRAINING_WORDS = (
    "Dataset", "GradientTape", "TFRecordDataset", "TextLineDataset", "apply_gradients", "batch", "callbacks", "compile",
    "evaluate", "fit", "fit_generator", "minimize", "predict", "prefetch", "run", "set_random_seed", "set_seed",
    "shuffle", "train_on_batch",
)  # fmt: skip
