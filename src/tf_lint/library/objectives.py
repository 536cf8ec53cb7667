"""Keras's losses and metrics, and the activations that feed them."""

import re

LOSS = "keras.losses.Loss"
METRIC = "keras.metrics.Metric"

# Losses and metrics are named here as Keras's functions are: `mean_squared_error`.
_SHORT_NAMES = {
    "acc": "accuracy",
    "bce": "binary_crossentropy",
    "kld": "kl_divergence",
    "kullback_leibler_divergence": "kl_divergence",
    "logcosh": "log_cosh",
    "mae": "mean_absolute_error",
    "mape": "mean_absolute_percentage_error",
    "mse": "mean_squared_error",
    "msle": "mean_squared_logarithmic_error",
}
_WORD_START = re.compile(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])")

SPARSE_CROSSENTROPY = "sparse_categorical_crossentropy"
# Each has `from_logits`. With its class, and the accuracy that suits its labels.
CROSSENTROPIES = {
    "binary_crossentropy": ("BinaryCrossentropy", "BinaryAccuracy"),
    "binary_focal_crossentropy": ("BinaryFocalCrossentropy", "BinaryAccuracy"),
    "categorical_crossentropy": ("CategoricalCrossentropy", "CategoricalAccuracy"),
    "categorical_focal_crossentropy": ("CategoricalFocalCrossentropy", "CategoricalAccuracy"),
    SPARSE_CROSSENTROPY: ("SparseCategoricalCrossentropy", "SparseCategoricalAccuracy"),
}
# People do classify with these, on labels of 0 and 1. The other regression losses are for quantities alone.
PLAIN_ERRORS = ("mean_absolute_error", "mean_squared_error")
REGRESSION_LOSSES = (
    *PLAIN_ERRORS,
    "huber",
    "log_cosh",
    "mean_absolute_percentage_error",
    "mean_squared_logarithmic_error",
)
LOSS_MODULES = ("keras.losses", "keras.ops", "keras.backend")

# These take only logits.
LOGIT_LOSSES = frozenset(
    {
        *(
            f"tensorflow.{module}.{kind}_cross_entropy_with_logits"
            for module in ("nn", "compat.v1.nn")
            for kind in ("sigmoid", "softmax", "sparse_softmax", "weighted")
        ),
        *(f"tensorflow.compat.v1.losses.{kind}_cross_entropy" for kind in ("sigmoid", "softmax", "sparse_softmax")),
        "tensorflow.compat.v1.nn.softmax_cross_entropy_with_logits_v2",
    }
)

_HIGHER_IS_BETTER = (
    "accuracy", "auc", "binary_accuracy", "binary_io_u", "categorical_accuracy", "f1_score", "f_beta_score", "io_u",
    "mean_io_u", "precision", "r2_score", "recall", "sparse_categorical_accuracy",
    "sparse_top_k_categorical_accuracy", "top_k_categorical_accuracy",
)  # fmt: skip
_LOWER_IS_BETTER = ("loss", "root_mean_squared_error", *REGRESSION_LOSSES, *CROSSENTROPIES)
BETTER_DIRECTIONS = dict.fromkeys(_HIGHER_IS_BETTER, "max") | dict.fromkeys(_LOWER_IS_BETTER, "min")


def snake_case(name: str) -> str:
    """Returns the name that Keras gives an object of this class."""
    return _WORD_START.sub("_", name).lower()


def objective_name(spelling: str) -> str:
    """Returns one name for `"mse"`, `"MSE"`, `mean_squared_error` and `MeanSquaredError`."""
    name = snake_case(spelling.rpartition(".")[2])
    return _SHORT_NAMES.get(name, name)
