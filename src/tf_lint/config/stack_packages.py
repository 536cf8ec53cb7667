"""The packages whose versions tell which Keras a project has."""

# Their names hold the version.
PREVIEWS = {"tf-nightly-2-0-preview", "tf-nightly-gpu-2-0-preview"}
TENSORFLOW = {"tf-nightly", "intel-tensorflow", "tensorflow"} | {
    f"tensorflow-{build}" for build in ("aarch64", "base", "cpu", "cpu-aws", "gpu", "intel", "macos", "rocm")
}
CURRENT_TENSORFLOW, CURRENT_KERAS = (2, 22), (3, 16)
FIRST_WITH_KERAS_3 = (2, 16)
FIRST_PYTHON_WITH_KERAS_3 = (3, 9)
# Older releases of these cannot be installed beside TensorFlow 2.16 or later.
COMPANIONS: dict[str, tuple[int, ...]] = {
    "h5py": (3, 10),
    "numpy": (1, 23, 5),
    "nvidia-tensorflow": (24, 3),
    "protobuf": (3, 20, 3),
    "python": FIRST_PYTHON_WITH_KERAS_3,
    "tensorboard": FIRST_WITH_KERAS_3,
    "tensorflow-text": FIRST_WITH_KERAS_3,
    "tf-models-official": FIRST_WITH_KERAS_3,
}
# Their last releases on PyPI came before Keras 3.
ONLY_FOR_KERAS_2 = {"tensorflow-addons", "tensorflow-gpu", "tf-nightly-gpu", "tfa-nightly", *PREVIEWS}
STACK = {"keras", "tf-nightly-gpu", *TENSORFLOW, *PREVIEWS}
RELEVANT = {*STACK, *COMPANIONS, *ONLY_FOR_KERAS_2}
