"""Whether a value is a variable of Keras 3's own."""

from tf_lint.library.results import LAYER
from tf_lint.model.origins import is_foreign
from tf_lint.trace.lineage import lineage, operands
from tf_lint.trace.values import Element, Instance, Item, Member, Value

_LISTS = ("weights", "variables", "trainable_weights", "trainable_variables", "non_trainable_weights")
_WEIGHTS = ("kernel", "bias", "embeddings", "gamma", "beta", "moving_mean", "moving_variance", "recurrent_kernel")


def holds_keras_variables(value: Value) -> bool:
    """Whether it is a list such as `model.weights`. An object of unknown class counts, but a `tf.Module` does not."""
    if not isinstance(value, Member) or value.name not in _LISTS or is_foreign(value.base):
        return False
    return value.base.is_a(LAYER) or (value.base.type is None and not isinstance(value.base, Instance))


def is_keras_variable(value: Value) -> bool:
    if isinstance(value, Item | Element):
        return holds_keras_variables(next(operands(value)))
    if isinstance(value, Member):
        return (
            value.name in _WEIGHTS
            and not isinstance(value.base, Instance)
            and (value.base.is_a(LAYER) or is_listed_layer(value.base))
        )
    return value.origin is not None and (value.origin.method == "add_weight" or value.origin.name == "keras.Variable")


def is_listed_layer(value: Value) -> bool:
    """Whether it is drawn from some model's `layers`."""
    sources = lineage(
        value,
        sources=lambda each: (
            operands(each)
            if isinstance(each, Item | Element) or each.is_made_by("builtins.enumerate", "builtins.reversed")
            else ()
        ),
    )
    return isinstance(value, Item | Element) and any(
        isinstance(each, Member) and each.name == "layers" for each in sources
    )
