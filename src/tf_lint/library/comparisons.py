"""How Keras's losses and metrics line labels up with an output. A seeded test holds this against each Keras."""

from collections.abc import Callable
from enum import Enum
from itertools import zip_longest

from tf_lint.library.objectives import REGRESSION_LOSSES, SPARSE_CROSSENTROPY
from tf_lint.library.shapes import Shape
from tf_lint.library.sizes import BATCH, Count, Size, differ, is_whole_data_set, product

_Sizes = tuple[Size, ...]


class Outcome(Enum):
    UNHARMED = "it fits, or that cannot be told"
    RAISES = "it raises"
    SPREADS = "one side is repeated to match the other, if the size of the batch lets it"


_BINARY = ("binary_crossentropy", "binary_focal_crossentropy")
_ELEMENTWISE = (
    *REGRESSION_LOSSES, "binary_accuracy", "categorical_hinge", "cosine_similarity", "hinge", "kl_divergence",
    "log_cosh_error", "poisson", "root_mean_squared_error", "squared_hinge",
)  # fmt: skip
COUNTING = (
    "auc", "binary_io_u", "false_negatives", "false_positives", "io_u", "mean_io_u", "precision",
    "precision_at_recall", "recall", "recall_at_precision", "sensitivity_at_specificity",
    "specificity_at_sensitivity", "true_negatives", "true_positives",
)  # fmt: skip
"""These flatten both sides, and so need as many labels as outputs."""
_SPARSE_OP, _SIGMOID_OP = "sparse_softmax_cross_entropy_with_logits", "sigmoid_cross_entropy_with_logits"
_SOFTMAX_OP = "softmax_cross_entropy_with_logits"
ON_LOGITS = {f"tensorflow.nn.{name}": name for name in (_SPARSE_OP, _SIGMOID_OP, _SOFTMAX_OP)}
"""TensorFlow's own cross-entropies that mend no shape."""
SPARSE = (SPARSE_CROSSENTROPY, _SPARSE_OP, "sparse_categorical_accuracy", "sparse_top_k_categorical_accuracy")
"""These take one class id for each row of scores."""


def compared(objective: str, labels: Shape, output: Shape, is_keras3: bool, is_aligned: bool = False) -> Outcome:
    """Returns what comes of giving both to a built-in loss or metric.

    `is_aligned` says that Keras 3 calls it as a loss object. Its cross-entropy functions and metrics mend nothing.
    Elsewhere, whether a last axis of one is added or dropped depends on the release, so all the ways must fail.
    """
    if objective == _SOFTMAX_OP and labels.rank and output.rank:
        # It broadcasts, so ids pass where there are as many samples as classes.
        is_ids = _one_hot(labels.sizes, output.sizes) is Outcome.RAISES and labels.at(0) != output.at(1)
        return _raises_if(is_ids or _elementwise(labels.sizes[-1:], output.sizes[-1:]) is Outcome.RAISES)
    if objective in (_SPARSE_OP, _SIGMOID_OP):
        is_known = labels.rank is not None and output.rank
        return _equal(labels.sizes, needed(objective, output).sizes) if is_known else Outcome.UNHARMED
    test = _test_of(objective, is_keras3)
    if test is None or not output.sizes:
        return Outcome.UNHARMED
    if labels.is_open or output.is_open:
        widths = (labels.at(-1), output.at(-1))
        # A lone axis may count samples, and one of size one may be dropped.
        is_comparable = all(differ(each, 1) for each in widths) and output.rank != 1
        is_comparable &= labels.rank != 1 or (is_aligned and test is _equal)
        return (
            Outcome.RAISES if test in (_equal, _elementwise) and is_comparable and differ(*widths) else Outcome.UNHARMED
        )
    if is_keras3 and test is _equal and not is_aligned:
        return _equal(labels.sizes, output.sizes)
    ways = aligned(labels.sizes, output.sizes)
    if not is_keras3:
        ways.append(((*labels.sizes, 1), output.sizes) if labels.rank == 1 else (labels.sizes, output.sizes))
    if not is_aligned:
        ways.append((labels.sizes, output.sizes))
    outcomes = {test(*way) for way in ways}
    return Outcome.UNHARMED if Outcome.UNHARMED in outcomes else max(outcomes, key=lambda each: each is Outcome.SPREADS)


def aligned(first: _Sizes, second: _Sizes) -> list[tuple[_Sizes, _Sizes]]:
    """Returns what both may be once Keras has added or dropped a last axis of one to even their ranks."""
    if len(first) < len(second):
        return [(one, other) for other, one in aligned(second, first)]
    if len(first) != len(second) + 1 or differ(first[-1], 1) or is_whole_data_set(first[-1]):
        return [(first, second)]
    evened = (first, (*second, 1)) if len(second) == 1 else (first[:-1], second)
    return [evened] if first[-1] == 1 else [evened, (first, second)]


def needed(objective: str, output: Shape) -> Shape:
    """Returns the shape of the labels that suit an output."""
    return Shape(output.sizes[:-1], output.is_open) if objective in SPARSE else output


def weighted(weights: Shape, output: Shape) -> Outcome:
    """Returns what comes of Keras 3 multiplying the weights into a loss that has a value for each row of the output."""
    if not weights.rank or (output.rank or 0) < 2:
        return Outcome.UNHARMED
    outcomes = {_elementwise(*way) for way in aligned(weights.sizes, output.sizes[:-1])}
    return Outcome.RAISES if outcomes == {Outcome.RAISES} else Outcome.UNHARMED


def _test_of(objective: str, is_keras3: bool) -> Callable[[_Sizes, _Sizes], Outcome] | None:
    if objective == "categorical_crossentropy" or (objective in _BINARY and is_keras3):
        return _equal
    if objective in _ELEMENTWISE or objective in _BINARY:
        return _elementwise
    if objective in COUNTING:
        return _counted
    if objective == SPARSE_CROSSENTROPY:
        return _sparse_by_rank if is_keras3 else _sparse
    if objective in SPARSE:
        return _sparse_table
    if objective in ("f1_score", "f_beta_score"):
        return _table
    return _one_hot if objective == "top_k_categorical_accuracy" and is_keras3 else None


def _raises_if(is_broken: bool) -> Outcome:
    return Outcome.RAISES if is_broken else Outcome.UNHARMED


def _equal(labels: _Sizes, output: _Sizes) -> Outcome:
    return _raises_if(len(labels) != len(output) or any(map(differ, labels, output)))


def _elementwise(labels: _Sizes, output: _Sizes) -> Outcome:
    pairs = list(zip_longest(reversed(labels), reversed(output), fillvalue=1))
    if any(differ(*pair) and 1 not in pair for pair in pairs):
        return Outcome.RAISES
    # One number for all samples, or a batch of one against many, is broadcast on purpose.
    if not labels or (1 in (labels[0], output[0]) and labels[0] != output[0]):
        return Outcome.UNHARMED
    is_spread = any(1 in pair and any(map(_is_many, pair)) for pair in pairs)
    return Outcome.SPREADS if is_spread else Outcome.UNHARMED


def _is_many(size: Size) -> bool:
    return differ(size, 1) or size == BATCH or isinstance(size, Count)


def _counted(labels: _Sizes, output: _Sizes) -> Outcome:
    is_same_batch = labels[:1] == output[:1] and None not in labels[:1]
    counts = [product(each[is_same_batch:]) for each in (labels, output)]
    # One label in all is broadcast.
    return _raises_if(differ(*counts) and (1 not in counts or (is_same_batch and labels[0] != 1)))


def _sparse(labels: _Sizes, output: _Sizes) -> Outcome:
    """Keras 2 flattens the rows, so only their number counts."""
    if len(output) < 2 or output[-1] == 1 or not labels:
        return Outcome.UNHARMED
    return _counted(labels, output[:-1])


def _sparse_by_rank(labels: _Sizes, output: _Sizes) -> Outcome:
    """Keras 3 drops a last axis of one from labels of the output's rank, and then needs one axis fewer."""
    may_fit = len(labels) == len(output) - 1 or (len(labels) == len(output) and not differ(labels[-1], 1))
    return _sparse(labels, output) if may_fit or not labels else Outcome.RAISES


def _sparse_table(labels: _Sizes, output: _Sizes) -> Outcome:
    """One-hot labels are broadcast against the predicted ids if the batch has one sample, or as many as classes."""
    return _raises_if(len(labels) == len(output) == 2 and differ(labels[1], 1) and labels[0] not in (1, labels[1]))


def _table(labels: _Sizes, output: _Sizes) -> Outcome:
    return _raises_if(len(labels) != 2 or len(output) != 2 or _elementwise(labels, output) is Outcome.RAISES)


def _one_hot(labels: _Sizes, output: _Sizes) -> Outcome:
    return _raises_if(len(labels) == 1 and labels[0] != 1 and len(output) == 2 and differ(output[1], 1))
