"""Networks are made of Keras layers, and not of variables and `tf.nn` ops."""

from collections.abc import Iterator

from tf_lint.api import (
    Call,
    Computed,
    Context,
    Program,
    Value,
    Violation,
    is_in_layer,
    lineage,
    operands,
    rule,
)

_CONVOLUTIONS = {"conv1d", "conv2d", "conv2d_transpose", "conv3d", "convolution", "depthwise_conv2d", "xw_plus_b"}
_ACTIVATIONS = {"elu", "gelu", "leaky_relu", "relu", "relu6", "selu", "sigmoid", "softmax", "swish", "tanh"}


@rule("low-level-model")
def check(program: Program, ctx: Context) -> Iterator[Violation]:
    if layers := [call.node for call in program.all(Call) if _is_raw_layer(call) and not is_in_layer(call)]:
        yield Violation(min(layers, key=lambda node: node.start))


def _is_raw_layer(call: Call) -> bool:
    """Whether it is a convolution with a raw kernel, or an activation of a sum of products with raw weights."""
    if _op(call.result) in _CONVOLUTIONS:
        return any(map(_is_raw_variable, call.values[1:]))
    given = call.values if _op(call.result) in _ACTIVATIONS else ()
    terms = lineage(*given, sources=lambda each: operands(each) if _op(each) in ("+", "add", "bias_add") else ())
    return any(_op(term) in ("@", "matmul") and any(map(_is_raw_variable, operands(term))) for term in terms)


def _op(value: Value) -> str | None:
    """Returns the operator, or the last name of the TensorFlow function, that made a value."""
    if isinstance(value, Computed):
        return value.operation.operator
    name = value.origin.name if value.origin else None
    return name.rpartition(".")[2] if name and name.startswith("tensorflow.") else None


def _is_raw_variable(value: Value) -> bool:
    return value.origin is not None and _op(value) in ("Variable", "get_variable") and not is_in_layer(value.origin)
