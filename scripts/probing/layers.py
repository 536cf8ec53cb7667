"""What a built-in layer takes as input."""

import re

import numpy as np

from probing.install import tf
from probing.trials import Subject, made

# These take seconds to run once.
_SLOWEST = re.compile(
    r"AugMix|RandAugment|ConvLSTM[23]D|Equalization|Elastic|Random(?:ColorJitter|Perspective|GaussianBlur)"
)
# A call of these takes too long to repeat for every value, so only their constructors get values.
_SLOW = re.compile(r"Mix|Rand|ConvLSTM|Spectrogram|Equalization|Solarization|Contrast|3D|Bidirectional|Query")


def _shape(rank):
    return (2, *[4] * (rank - 2), 3)[:rank]


def _floats(rank):
    return tf.constant(np.random.default_rng(0).random(_shape(rank)), "float32")


_INPUTS = [
    *((_floats(rank),) for rank in (2, 3, 4, 5)),
    ([_floats(3), _floats(3)],),
    (_floats(3), _floats(3)),
    (_floats(2), [tf.zeros((2, 2))] * 2),
    (tf.constant([[1], [0]]),),
    (tf.constant([["a"], ["b"]]),),
]


def working_inputs(subject):
    """Returns the positional arguments of a call that the baseline layer accepts, or None."""
    if _SLOWEST.search(subject.name):
        return None
    is_image = re.search(r"Rand|Crop|Resiz", subject.name)
    for inputs in [(_floats(4),)] if is_image else _INPUTS:
        try:
            _layer(subject)(*inputs)
        except Exception:
            continue
        return inputs
    return None


def first_use(subject, inputs):
    return None if _SLOW.search(subject.name) else lambda layer: layer(*inputs)


def call_subject(subject, inputs):
    layer = _layer(subject)
    layer(*inputs)
    return Subject(f"{subject.name}.__call__", layer.__call__, {}, lambda **kwargs: layer(*inputs, **kwargs), varied=())


def refuses_plain_values(subject):
    """Returns whether the baseline layer raises on a flag that is passed by position, for that very reason."""
    try:
        _layer(subject)(_floats(2), True)
    except Exception as error:
        return "Only input tensors" in str(error)
    return False


def _layer(subject):
    return subject.target(**{name: made(value) for name, value in subject.baseline.items()})
