"""The calls that write or read a model's file, and the paths and formats that they accept."""

from enum import Enum

from tf_lint.library.results import CONVERTER, MODEL


class Format(Enum):
    MODEL = "a whole Keras model, in `.keras` or HDF5"
    WEIGHTS = "weights"
    SAVED_MODEL = "SavedModel"
    TFLITE = "TF Lite"
    TFJS = "TF.js"


class Use(Enum):
    """A way to write or read a model's file. Its value names it in messages."""

    SAVE = "save"
    SAVE_WEIGHTS = "save_weights"
    CHECKPOINT = "ModelCheckpoint"
    WEIGHTS_CHECKPOINT = "ModelCheckpoint(save_weights_only=True)"
    UNKNOWN_CHECKPOINT = "ModelCheckpoint(save_weights_only=...)"
    EXPORT = "export"
    CONVERT = "convert"
    EXPORT_TFJS = "tensorflowjs"
    LOAD = "load_model"
    LOAD_WEIGHTS = "load_weights"
    LOAD_EXPORT = "saved_model.load"
    INTERPRET = "Interpreter"
    PICKLE = "dump"
    UNPICKLE = "load"


READERS = (Use.LOAD, Use.LOAD_WEIGHTS, Use.LOAD_EXPORT, Use.INTERPRET, Use.UNPICKLE)
WEIGHT_WRITERS = (Use.SAVE_WEIGHTS, Use.WEIGHTS_CHECKPOINT)
CHECKPOINTS = (Use.CHECKPOINT, Use.WEIGHTS_CHECKPOINT, Use.UNKNOWN_CHECKPOINT)
FORMATS = {
    **dict.fromkeys((Use.SAVE, Use.CHECKPOINT, Use.LOAD), Format.MODEL),
    **dict.fromkeys((*WEIGHT_WRITERS, Use.LOAD_WEIGHTS), Format.WEIGHTS),
    **dict.fromkeys((Use.EXPORT, Use.LOAD_EXPORT), Format.SAVED_MODEL),
    **dict.fromkeys((Use.CONVERT, Use.INTERPRET), Format.TFLITE),
    Use.EXPORT_TFJS: Format.TFJS,
}

LOAD_MODEL = "keras.models.load_model"
# Each has its use, and the name and position of its parameter for the path.
FUNCTIONS: dict[str, tuple[Use, str, int]] = {
    "ai_edge_litert.interpreter.Interpreter": (Use.INTERPRET, "model_path", 0),
    "keras.callbacks.ModelCheckpoint": (Use.CHECKPOINT, "filepath", 0),
    LOAD_MODEL: (Use.LOAD, "filepath", 0),
    "keras.models.save_model": (Use.SAVE, "filepath", 1),
    "tensorflow.lite.Interpreter": (Use.INTERPRET, "model_path", 0),
    "tensorflow.saved_model.load": (Use.LOAD_EXPORT, "export_dir", 0),
    "tensorflow.saved_model.save": (Use.EXPORT, "export_dir", 1),
    "tensorflowjs.converters.save_keras_model": (Use.EXPORT_TFJS, "artifacts_dir", 1),
    "tflite_runtime.interpreter.Interpreter": (Use.INTERPRET, "model_path", 0),
}
PICKLERS: dict[str, tuple[Use, str, int]] = {
    "joblib.dump": (Use.PICKLE, "filename", 1),
    "joblib.load": (Use.UNPICKLE, "filename", 0),
    "pickle.dump": (Use.PICKLE, "file", 1),
    "pickle.load": (Use.UNPICKLE, "file", 0),
}
# Each has its class, its use, and the name of its first parameter, which is the path.
METHODS = {
    "convert": (CONVERTER, Use.CONVERT, ""),
    "export": (MODEL, Use.EXPORT, "filepath"),
    "from_saved_model": (CONVERTER, Use.LOAD_EXPORT, "saved_model_dir"),
    "load_weights": (MODEL, Use.LOAD_WEIGHTS, "filepath"),
    "save": (MODEL, Use.SAVE, "filepath"),
    "save_weights": (MODEL, Use.SAVE_WEIGHTS, "filepath"),
    "write_out": ("keras.export.ExportArchive", Use.EXPORT, "filepath"),
}
OPENERS = ("builtins.open", "tensorflow.io.gfile.GFile")
# These put other files in a place. Each has the name and position of its parameter for that file or folder.
REPLACERS = {
    **{f"shutil.{name}": ("dst", 1) for name in ("copy", "copy2", "copyfile", "copytree", "move")},
    **dict.fromkeys(("os.rename", "os.replace", "tensorflow.io.gfile.copy", "tensorflow.io.gfile.rename"), ("dst", 1)),
    "shutil.unpack_archive": ("extract_dir", 1),
    "urllib.request.urlretrieve": ("filename", 1),
}

KERAS_SUFFIX = ".keras"
WEIGHTS_SUFFIX = ".weights.h5"
INDEX_SUFFIX = ".index"
# What a port calls the model in a folder that held a SavedModel.
NESTED_MODEL = "model.keras"
HDF5_SUFFIXES = (".h5", ".hdf5")
MODEL_SUFFIXES = (KERAS_SUFFIX, *HDF5_SUFFIXES)
# What any supported Keras 3 accepts.
ACCEPTED_SUFFIXES: dict[Use, tuple[str, ...]] = {
    Use.SAVE: MODEL_SUFFIXES,
    Use.SAVE_WEIGHTS: (WEIGHTS_SUFFIX, ".weights.json"),
    Use.CHECKPOINT: (KERAS_SUFFIX, ".h5"),
    Use.WEIGHTS_CHECKPOINT: (WEIGHTS_SUFFIX,),
    Use.UNKNOWN_CHECKPOINT: (KERAS_SUFFIX, ".h5"),
    Use.LOAD: MODEL_SUFFIXES,
    Use.LOAD_WEIGHTS: (*MODEL_SUFFIXES, ".weights.json"),
}

# The files of TensorFlow's own formats, and the functions that look for them. Keras 3's formats have none of these.
TF_FORMAT_FILES = (".index", ".data-", "saved_model.pb")
TF_CHECKPOINT_READERS = frozenset(
    f"tensorflow.train.{name}"
    for name in ("get_checkpoint_state", "latest_checkpoint", "list_variables", "load_checkpoint", "load_variable")
)

TFJS_COMMAND = "tensorflowjs_converter"
TFJS_DEFAULT_INPUT = "tf_saved_model"
# The output formats for each input format, as of tensorflowjs 4.22.
TFJS_OUTPUTS = {
    "keras": ("tfjs_layers_model", "tfjs_graph_model"),
    "keras_keras": ("tfjs_layers_model",),
    "keras_saved_model": ("tfjs_layers_model",),
    "tf_frozen_model": ("tfjs_graph_model",),
    "tf_hub": ("tfjs_graph_model",),
    "tf_saved_model": ("tfjs_graph_model",),
    "tfjs_layers_model": ("keras", "keras_keras", "keras_saved_model", "tfjs_graph_model", "tfjs_layers_model"),
}
TFJS_WITHOUT_DEFAULT_OUTPUT = ("keras_keras",)

SHELL_CALLS = frozenset(
    {"os.popen", "os.system"}
    | {f"subprocess.{name}" for name in ("Popen", "call", "check_call", "check_output", "getoutput", "run")}
)


MODEL_COPIERS = (LOAD_MODEL, "keras.models.clone_model", "keras.models.model_from_json")
