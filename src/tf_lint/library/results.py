"""Which class a library call returns, where that is not the class that was called."""

GENERATOR = "tensorflow.random.Generator"
DATASET = "tensorflow.data.Dataset"
MODEL = "keras.Model"
LAYER = "keras.layers.Layer"
CALLBACK = "keras.callbacks.Callback"
SESSION = "tensorflow.compat.v1.Session"
SESSIONS = (
    "tensorflow.python.client.session.BaseSession",
    "tensorflow.python.training.monitored_session._MonitoredSession",
)
OPTIMIZER = "keras.optimizers.Optimizer"
LOSS_SCALER = "keras.mixed_precision.LossScaleOptimizer"
V1_OPTIMIZER = "tensorflow.compat.v1.train.Optimizer"
SCHEDULE = "keras.optimizers.schedules.LearningRateSchedule"
SEQUENTIAL = "keras.Sequential"
TAPE = "tensorflow.GradientTape"
STRATEGY = "tensorflow.distribute.Strategy"
ONE_DEVICE = "tensorflow.distribute.OneDeviceStrategy"
CONVERTER = "tensorflow.lite.TFLiteConverter"

FUNCTION_RESULTS = {
    "keras.models.load_model": MODEL,
    "keras.models.clone_model": MODEL,
    "keras.models.model_from_json": MODEL,
    "keras.utils.audio_dataset_from_directory": DATASET,
    "keras.utils.image_dataset_from_directory": DATASET,
    "keras.utils.text_dataset_from_directory": DATASET,
    "keras.utils.timeseries_dataset_from_array": DATASET,
    "tensorflow.data.experimental.Counter": DATASET,
    "tensorflow.data.experimental.choose_from_datasets": DATASET,
    "tensorflow.data.experimental.load": DATASET,
    "tensorflow.data.experimental.make_batched_features_dataset": DATASET,
    "tensorflow.data.experimental.make_csv_dataset": DATASET,
    "tensorflow.data.experimental.sample_from_datasets": DATASET,
    "tensorflow_datasets.load": DATASET,
    "tensorflow.distribute.get_strategy": STRATEGY,
    "tensorflow.random.Generator.from_non_deterministic_state": GENERATOR,
    "tensorflow.random.Generator.from_seed": GENERATOR,
    "tensorflow.random.get_global_generator": GENERATOR,
    "tensorflow.compat.v1.get_default_session": SESSION,
    "tensorflow.compat.v1.train.MonitoredTrainingSession": SESSION,
    "keras.backend.get_session": SESSION,
}

METHOD_RESULTS = {
    (MODEL, "get_layer"): LAYER,
    (SESSION, "as_default"): SESSION,
    ("tensorflow.compat.v1.train.Supervisor", "managed_session"): SESSION,
    ("tensorflow.compat.v1.train.Supervisor", "prepare_or_wait_for_session"): SESSION,
    (CONVERTER, "from_concrete_functions"): CONVERTER,
    (CONVERTER, "from_keras_model"): CONVERTER,
    (CONVERTER, "from_saved_model"): CONVERTER,
}

DATASET_SOURCES = frozenset(
    {"counter", "from_generator", "from_tensor_slices", "from_tensors", "list_files", "load", "random", "range"}
)
DATASET_COMBINERS = frozenset({"choose_from_datasets", "concatenate", "sample_from_datasets", "zip"})
DATASET_STEPS = DATASET_COMBINERS | {
    "apply", "batch", "bucket_by_sequence_length", "cache", "enumerate", "filter", "flat_map", "group_by_window",
    "ignore_errors", "interleave", "map", "padded_batch", "prefetch", "ragged_batch", "rebatch",
    "rejection_resample", "repeat", "scan", "shard", "shuffle", "skip", "snapshot", "sparse_batch", "take",
    "take_while", "unbatch", "unique", "window", "with_options",
}  # fmt: skip

# No other library's objects have these methods, so they show a receiver of unknown type to be a Dataset.
DATASET_ONLY_STEPS = frozenset({"padded_batch", "prefetch", "ragged_batch", "bucket_by_sequence_length"})


def is_application(name: str) -> bool:
    """Returns whether it is a function that builds a model, such as `keras.applications.ResNet50`."""
    return name.startswith("keras.applications.") and name.rpartition(".")[2][0].isupper()
