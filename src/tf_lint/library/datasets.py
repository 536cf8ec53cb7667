"""What tf.data's sources and loaders do by themselves."""

from tf_lint.library.results import GENERATOR

BATCH_CLASSES = ("keras.utils.PyDataset", "keras.utils.Sequence")

# Each maps a step to the argument that switches it, or to None if it always happens.
_DIRECTORY_LOADER = {"shuffle": "shuffle", "map": None, "batch": "batch_size", "prefetch": None}
_FILE_LOADER = {"shuffle": "shuffle", "batch": None, "prefetch": None}
_CSV = "tensorflow.data.experimental.make_csv_dataset"
_FEATURES = "tensorflow.data.experimental.make_batched_features_dataset"

BUILT_IN_STEPS: dict[str, dict[str, str | None]] = {
    "keras.utils.audio_dataset_from_directory": _DIRECTORY_LOADER,
    "keras.utils.image_dataset_from_directory": _DIRECTORY_LOADER,
    "keras.utils.text_dataset_from_directory": _DIRECTORY_LOADER,
    "keras.utils.timeseries_dataset_from_array": _DIRECTORY_LOADER,
    _CSV: _FILE_LOADER,
    _FEATURES: _FILE_LOADER,
    "list_files": {"shuffle": "shuffle"},
}

# What these return has steps that we cannot see.
OPAQUE_SOURCES = frozenset({"tensorflow_datasets.load"})

STEP_SYNONYMS = {
    "bucket_by_sequence_length": "batch",
    "padded_batch": "batch",
    "ragged_batch": "batch",
    "sparse_batch": "batch",
}

# The steps that `dataset.apply(tf.data.experimental.<name>(...))` stands for.
APPLIED_STEPS = {
    "assert_cardinality": (),
    "bucket_by_sequence_length": ("batch",),
    "dense_to_ragged_batch": ("batch",),
    "ignore_errors": (),
    "map_and_batch": ("map", "batch"),
    "prefetch_to_device": ("prefetch",),
    "shuffle_and_repeat": ("shuffle", "repeat"),
    "unbatch": ("unbatch",),
}

STEPS_WITH_FUNCTIONS = ("map", "flat_map", "interleave", "filter")

# Set to False, these let parallel steps give their elements in any order.
ORDER_OPTIONS = ("deterministic", "experimental_deterministic")

PYTHON_BRIDGES = ("tensorflow.py_function", "tensorflow.numpy_function", "tensorflow.compat.v1.py_func")

# No other library's `map` or `shuffle` takes these.
DATASET_ONLY_KEYWORDS = frozenset({"num_parallel_calls", "reshuffle_each_iteration"})

# Where each step takes `num_parallel_calls`.
PARALLEL_STEPS = {"map": 1, "batch": 2, "interleave": 3}

# One element comes out for each that goes in.
SIZE_KEEPING_STEPS = frozenset({"cache", "enumerate", "map", "prefetch", "shuffle", "snapshot", "with_options"})

# A step that calls one of these shares state with the rest of the program. The methods are known by how they begin.
STATEFUL_CLASSES = (
    "tensorflow.lookup.experimental.DenseHashTable",
    "tensorflow.lookup.experimental.MutableHashTable",
    "tensorflow.queue.QueueBase",
    GENERATOR,
)
STATEFUL_METHODS = ("assign", "dequeue", "enqueue", "scatter_")

# Without these, the same elements only come more slowly.
SPEED_STEPS = frozenset({"cache", "prefetch"})

# An endless dataset may end after these, or claim to.
ENDING_STEPS = frozenset({"apply", "take", "take_while"})
ENDLESS_SOURCES = frozenset(
    {"counter", "random", "tensorflow.data.experimental.Counter", "tensorflow.data.experimental.RandomDataset"}
)
# These repeat for ever unless they are given `num_epochs`.
REPEATING_LOADERS = (_CSV, _FEATURES)


# Keras's loaders put these on the dataset that they return.
LOADED_ATTRIBUTES = frozenset({"class_names", "file_paths"})
