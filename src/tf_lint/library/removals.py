"""What each form of Keras 2 becomes in Keras 3, where the API table cannot tell.

A row of NAMES, ATTRIBUTES or ARGUMENTS gives both the finding and its fix. A form that no row can state is one check in
`checks/apis/removed_api/`.
"""

from dataclasses import dataclass

from tf_lint.library.objectives import METRIC
from tf_lint.library.results import LAYER, LOSS_SCALER, MODEL, OPTIMIZER

FLOW = "keras.preprocessing.image.Iterator"


@dataclass(frozen=True)
class Change:
    """What became of a name, an attribute or a keyword."""

    successor: str | None = None
    is_equivalent: bool = False
    """Writing its successor in its place, or dropping a keyword that has none, keeps its meaning."""
    is_fixable: bool = True
    raises: bool = True
    """False if the old form is still accepted."""
    positional: tuple[str, ...] = ()
    """A method's old order of parameters, as far as all Keras 2 releases agree on it, under their new names."""
    form: str = ""
    """The key of its own message, and of its rewrite in `checks/apis/removed_api/` if it has one."""


def _renamed(successor: str, raises: bool = True) -> Change:
    return Change(successor, is_equivalent=True, raises=raises)


def _advised(successor: str) -> Change:
    return Change(successor, is_fixable=False)


def _form(form: str, successor: str | None = None) -> Change:
    return Change(successor, is_fixable=False, form=form)


NO_FIX = Change(is_fixable=False)
_IGNORED = Change(is_equivalent=True, raises=False)
_FIT_ORDER = ("x", "steps_per_epoch", "epochs", "verbose", "callbacks", "validation_data", "validation_steps")

# Names that are older than any version in the API table, or whose successor has another name.
NAMES: dict[str, str | None] = {
    **{
        f"keras.layers.{module}": "keras.layers"
        for module in (
            "advanced_activations", "convolutional", "core", "embeddings", "experimental", "experimental.preprocessing",
            "merge", "noise", "normalization", "pooling", "recurrent", "wrappers",
        )
    },
    **{
        f"keras.utils.{module}_utils": "keras.utils"
        for module in ("conv", "data", "generic", "io", "layer", "np", "vis")
    },
    "keras.backend.function": "tensorflow.function",
    "keras.backend.image_dim_ordering": "keras.backend.image_data_format",
    "keras.backend.set_image_dim_ordering": "keras.backend.set_image_data_format",
    "keras.backend.tensorflow_backend": None,
    "keras.engine": "keras.layers",
    "keras.layers.CuDNNGRU": "keras.layers.GRU",
    "keras.layers.CuDNNLSTM": "keras.layers.LSTM",
    "keras.layers.DenseFeatures": "keras.utils.FeatureSpace",
    "keras.layers.Merge": "keras.layers.Concatenate",
    "keras.mixed_precision.experimental": "keras.mixed_precision",
    "keras.mixed_precision.experimental.set_policy": "keras.mixed_precision.set_global_policy",
    "keras.models.model_from_yaml": "keras.models.model_from_json",
    "keras.objectives": "keras.losses",
    "keras.optimizers.adam": "keras.optimizers.Adam",
    "keras.optimizers.rmsprop": "keras.optimizers.RMSprop",
    "keras.optimizers.sgd": "keras.optimizers.SGD",
    "keras.utils.multi_gpu_model": "tensorflow.distribute.MirroredStrategy",
    "keras.wrappers.scikit_learn": None,
}  # fmt: skip

# Those of them whose successor can be written in their place.
EQUIVALENT_NAMES = frozenset(
    {"keras.layers.CuDNNGRU", "keras.layers.CuDNNLSTM", "keras.mixed_precision.experimental.set_policy"}
    | {f"keras.optimizers.{name}" for name in ("adam", "rmsprop", "sgd")}
)
# Modules whose public names all moved into one other.
MERGED_MODULES = frozenset(
    old for old, new in NAMES.items() if new in ("keras.layers", "keras.losses", "keras.utils")
) - {"keras.engine"}
NAME_FORMS = {
    "keras.backend.function": "function",
    "keras.layers.LocallyConnected1D": "locally-connected",
    "keras.layers.LocallyConnected2D": "locally-connected",
    **{
        f"keras.backend.{name}": "learning-phase" for name in ("in_train_phase", "learning_phase", "set_learning_phase")
    },
}
# Libraries whose layers, models or optimizers are Keras 2's, by the names that lead to those.
KERAS2_LIBRARIES = (
    "keras_applications", "keras_contrib", "tensorflow_addons", "tensorflow_decision_forests.keras",
    "tensorflow_hub.KerasLayer", "tensorflow_model_optimization", "tensorflow_probability.layers",
    "tensorflow_recommenders", "transformers.TF",
)  # fmt: skip
# The initializers of a layer's weights, in the order of `weights=`.
WEIGHT_ORDERS = {
    **{
        f"keras.layers.{name}": ("kernel", "bias")
        for name in ("Dense", "Conv1D", "Conv2D", "Conv3D", "Conv2DTranspose")
    },
    **{f"keras.layers.{name}": ("kernel", "recurrent", "bias") for name in ("GRU", "SimpleRNN")},
    "keras.layers.BatchNormalization": ("gamma", "beta", "moving_mean", "moving_variance"),
    "keras.layers.DepthwiseConv2D": ("depthwise", "bias"),
}

# Releases between those in the table have it.
UNLISTED = "keras.api"
# Its classes can be imported and compared with, but raise when they are called.
LEGACY_OPTIMIZERS = "keras.optimizers.legacy"

# By class and attribute. Each has a successor on the same object, or none.
ATTRIBUTES: dict[tuple[str, str], Change] = {
    (LAYER, "add_metric"): _form("add-metric"),
    (LAYER, "add_update"): NO_FIX,
    (LAYER, "inbound_nodes"): _renamed("_inbound_nodes"),
    (LAYER, "outbound_nodes"): _renamed("_outbound_nodes"),
    (LAYER, "get_input_at"): _form("layer-shape", "input"),
    (LAYER, "get_input_shape_at"): _form("layer-shape", "input.shape"),
    (LAYER, "get_output_at"): _form("layer-shape", "output"),
    (LAYER, "get_output_shape_at"): _form("layer-shape", "output.shape"),
    (LAYER, "input_shape"): _form("layer-shape", "input.shape"),
    (LAYER, "output_shape"): _form("layer-shape", "output.shape"),
    (METRIC, "reset_states"): _renamed("reset_state"),
    (MODEL, "evaluate_generator"): Change("evaluate", positional=("x", "steps")),
    (MODEL, "fit_generator"): Change("fit", positional=_FIT_ORDER),
    (MODEL, "predict_classes"): _form("classes"),
    (MODEL, "predict_generator"): Change("predict", positional=("x", "steps")),
    (MODEL, "predict_proba"): Change("predict", positional=("x", "batch_size", "verbose")),
    (MODEL, "reset_states"): _form("model-states"),
    (MODEL, "to_yaml"): _advised("to_json"),
    (OPTIMIZER, "get_updates"): _advised("apply_gradients"),
    (OPTIMIZER, "get_weights"): _advised("variables"),
    (OPTIMIZER, "lr"): _renamed("learning_rate"),
    (OPTIMIZER, "minimize"): _form("minimize"),
    (OPTIMIZER, "_decayed_lr"): _form("current-rate"),
    (LOSS_SCALER, "get_scaled_loss"): _form("scaled"),
    (LOSS_SCALER, "get_unscaled_gradients"): _form("unscaled"),
    (FLOW, "next"): _form("next"),
}
# Keras 3's objects get these as they are used, where the API table does not see them.
RUN_TIME_ATTRIBUTES = ("history", "inputs", "output_names", "outputs", "stateful")
KEPT_ON_MODELS = ("input_shape", "output_shape")

# By class (its subclasses too), function or `Class.method`, and keyword.
ARGUMENTS: dict[tuple[str, str], Change] = {
    **{
        (f"{MODEL}.{method}", keyword): _form("workers")
        for method in ("evaluate", "fit", "predict")
        for keyword in ("max_queue_size", "use_multiprocessing", "workers")
    },
    (f"{MODEL}.compile", "sample_weight_mode"): Change(),
    (f"{MODEL}.fit", "nb_epoch"): _renamed("epochs"),
    (f"{MODEL}.save_weights", "save_format"): _form("format"),
    **{(LAYER, keyword): _form("input") for keyword in ("batch_input_shape", "batch_size")},
    **{
        (f"keras.layers.{layer}", f"kernel_{part}"): _form("unused-argument")
        for layer in ("DepthwiseConv1D", "DepthwiseConv2D", "SeparableConv1D", "SeparableConv2D")
        for part in ("constraint", "initializer", "regularizer")
    },
    ("keras.layers.Softmax", "robust_masking"): NO_FIX,
    ("keras.optimizers.Adam", "adaptive_epsilon"): NO_FIX,
    (LAYER, "dynamic"): _form("dynamic"),
    (LAYER, "weights"): _form("weights"),
    ("keras.layers.RNN", "input_length"): _form("input"),
    ("keras.layers.Normalization.adapt", "batch_size"): _form("unused-argument"),
    ("keras.regularizers.L1", "l"): _renamed("l1"),
    ("keras.regularizers.L2", "l"): _renamed("l2"),
    ("keras.utils.load_img", "grayscale"): _form("grayscale"),
    ("keras.utils.to_categorical", "dtype"): _form("cast"),
    (f"{MODEL}.compile", "experimental_run_tf_function"): _form("unused-argument"),
    (MODEL, "input"): _renamed("inputs"),
    (MODEL, "output"): _renamed("outputs"),
    (OPTIMIZER, "jit_compile"): Change(),
    (OPTIMIZER, "lr"): _renamed("learning_rate"),
    (LOSS_SCALER, "loss_scale"): Change(),
    (LOSS_SCALER, "opt"): _renamed("inner_optimizer"),
    (LOSS_SCALER, "optimizer"): _renamed("inner_optimizer"),
    ("keras.Input", "batch_input_shape"): _renamed("batch_shape"),
    ("keras.activations.relu", "alpha"): _renamed("negative_slope"),
    ("keras.callbacks.ModelCheckpoint", "period"): _form("period"),
    ("keras.callbacks.TensorBoard", "batch_size"): Change(),
    ("keras.callbacks.TensorBoard", "write_grads"): Change(),
    ("keras.layers.BatchNormalization", "fused"): Change(),
    ("keras.layers.RNN", "time_major"): _form("time-major"),
    ("keras.mixed_precision.Policy", "loss_scale"): Change(),
    ("keras.optimizers.Nadam", "schedule_decay"): Change(),
    ("keras.utils.to_categorical", "y"): _renamed("x"),
    (OPTIMIZER, "decay"): Change(is_fixable=False, raises=False),
    (f"{MODEL}.save", "save_format"): _IGNORED,
    ("keras.callbacks.ReduceLROnPlateau", "epsilon"): Change("min_delta", raises=False),
    ("keras.layers.Embedding", "input_length"): _IGNORED,
    ("keras.layers.InputLayer", "input_shape"): _renamed("shape", raises=False),
    ("keras.layers.LeakyReLU", "alpha"): _renamed("negative_slope", raises=False),
    ("keras.models.save_model", "save_format"): _IGNORED,
    ("tensorflow.function", "experimental_compile"): _renamed("jit_compile", raises=False),
    ("tensorflow.function", "experimental_relax_shapes"): _renamed("reduce_retracing", raises=False),
    ("tensorflow.gather", "validate_indices"): _IGNORED,
    ("tensorflow.map_fn", "dtype"): _renamed("fn_output_signature", raises=False),
}
STRINGS = {
    "double": "float64", "float": "float32", "half": "float16", "maxnorm": "max_norm", "nonneg": "non_neg",
    "unitnorm": "unit_norm",
}  # fmt: skip
# The newest Keras 3 refuses these too, though it has `**kwargs`. Older ones may not, so only a port reports them.
RECENT_ARGUMENTS = ("layer_range", "model_name", "options")
# Subclasses that take a keyword which their base refuses.
KEPT_ARGUMENTS = frozenset(
    {
        ("keras.layers.InputLayer", "batch_input_shape"),
        ("keras.layers.InputLayer", "batch_size"),
        ("keras.layers.Embedding", "weights"),
    }
)

# Every TensorFlow 1 function that took one of these, and takes its successor today, means the same by it.
TF1_KEYWORDS = {
    "dim": _renamed("axis"),
    "dimension": _renamed("axis"),
    "filter": _renamed("filters"),
    "keep_dims": _renamed("keepdims"),
    "reduction_indices": _renamed("axis"),
    "squeeze_dims": _renamed("axis"),
    "targets": _renamed("labels"),
}
