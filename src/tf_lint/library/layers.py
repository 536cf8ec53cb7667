"""What Keras's built-in layers hold."""


def _layers(*names: str) -> frozenset[str]:
    return frozenset(f"keras.layers.{name}" for name in names)


def _in_each_rank(*patterns: str) -> list[str]:
    return [pattern.format(rank) for pattern in patterns for rank in (1, 2, 3)]


_SPATIAL = (
    "AveragePooling",
    "Cropping",
    "GlobalAveragePooling",
    "GlobalMaxPooling",
    "MaxPooling",
    "UpSampling",
    "ZeroPadding",
)
_PLAIN = (
    "Activation", "ActivityRegularization", "Add", "Average", "CenterCrop", "Concatenate", "Dot", "ELU", "Flatten",
    "Identity", "Lambda", "LeakyReLU", "Masking", "Maximum", "Minimum", "Multiply", "Permute", "ReLU", "RepeatVector",
    "Rescaling", "Reshape", "Resizing", "Softmax", "Subtract", "UnitNormalization",
)  # fmt: skip

# No weights and no random state.
STATELESS = _layers(*_PLAIN, *_in_each_rank(*(kind + "{}D" for kind in _SPATIAL)))

# In Keras 3 these hold a seed variable; in Keras 2 they hold nothing.
RANDOM = _layers(
    "AlphaDropout", "Dropout", "GaussianDropout", "GaussianNoise", "RandomBrightness", "RandomContrast", "RandomCrop",
    "RandomFlip", "RandomRotation", "RandomTranslation", "RandomZoom", *_in_each_rank("SpatialDropout{}D"),
)  # fmt: skip

# Their first argument is the size of their output's last axis, and they take an `activation`.
PROJECTIONS = _layers("Dense", *_in_each_rank("Conv{}D", "Conv{}DTranspose"), "SeparableConv1D", "SeparableConv2D")

# These take `kernel_initializer`, with the same default.
DEFAULT_KERNEL_INITIALIZER = "glorot_uniform"
WITH_KERNEL = _layers(
    "Dense", "EinsumDense", "GRU", "GRUCell", "GroupedQueryAttention", "LSTM", "LSTMCell", "MultiHeadAttention",
    "SimpleRNN", "SimpleRNNCell", "TernaryDense", *_in_each_rank("Conv{}D", "Conv{}DTranspose", "ConvLSTM{}D"),
)  # fmt: skip

# These own weights once they are built. `Bidirectional` makes its own copies of the layer that it is given.
WEIGHTED = WITH_KERNEL | _layers(
    "AdditiveAttention", "BatchNormalization", "Bidirectional", "DepthwiseConv1D", "DepthwiseConv2D", "Embedding",
    "GroupNormalization", "LayerNormalization", "PReLU", "SeparableConv1D", "SeparableConv2D",
)  # fmt: skip

# These layers own no variable when all of the named arguments are false or zero. Keras 3.0 keeps an idle seed in some.
STATE_SWITCHES = {
    **dict.fromkeys((name for name in RANDOM if "Dropout" in name), ("rate",)),
    "keras.layers.AdditiveAttention": ("use_scale", "dropout"),
    "keras.layers.GaussianNoise": ("stddev",),
    "keras.layers.GroupNormalization": ("center", "scale"),
    "keras.layers.LayerNormalization": ("center", "scale", "rms_scaling"),
}

# These are made of the layers that they are given, and have a `from_config` of their own that rebuilds those.
CONTAINERS = _layers("Bidirectional", "RNN", "StackedRNNCells", "TimeDistributed", "Wrapper") | {"keras.Sequential"}

# In some release these remember the shape or rank of their first input, so one object may not serve a second.
SHAPE_BOUND = _layers(
    "Add", "Average", "Dot", "Maximum", "Minimum", "Multiply", "Reshape", "Subtract", "UnitNormalization"
)

# Each makes a merging layer and calls it.
MERGE_FUNCTIONS = _layers("add", "average", "concatenate", "dot", "maximum", "minimum", "multiply", "subtract")

# It derives from `tf_keras`: Keras 3 refuses it in a Sequential, and it refuses Keras 3's symbolic tensors.
HUB_LAYERS = ("tensorflow_hub.KerasLayer", "tensorflow_hub.keras_layer.KerasLayer")

INPUT = "keras.Input"
INPUT_SHAPES = ("input_shape", "batch_input_shape", "input_dim")
REGISTER = "keras.utils.register_keras_serializable"
REGISTRIES = ("keras.utils.get_custom_objects", "keras.utils.CustomObjectScope")
RECURRENT = _layers("GRU", "LSTM", "RNN", "SimpleRNN")
VARIABLE_MAKERS = ("tensorflow.Variable", "keras.Variable")
TRAINABLE_LISTS = ("trainable_variables", "trainable_weights")
