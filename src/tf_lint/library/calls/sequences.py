"""Embedding, recurrent and attention layers."""

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.spatial import Grid, slide
from tf_lint.library.registry import layer_names, models
from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, as_shape, refusal
from tf_lint.library.sizes import BATCH, DYNAMIC, as_int, count, differ, product
from tf_lint.library.tensor import ANY, Data, Tensor, shapes_in, single
from tf_lint.trace.lineage import one_or_listed
from tf_lint.trace.values import Instance

_GATES = {"SimpleRNN": 1, "GRU": 3, "LSTM": 4}


@models("keras.layers.Embedding")
def embedding(layer: Arguments, x: Tensor) -> Tensor:
    width = layer.size("output_dim")
    kernel = (layer.size("input_dim"), width)
    layer.has_weights(count(kernel), kernel=kernel)
    layer.also_has()
    given = layer.data("weights")
    table = single(given[0] if isinstance(given, tuple) and len(given) == 1 else given).shape
    if table.rank and table.differs_from(Shape(kernel)):
        raise MismatchError("weights", table, Shape(kernel))
    return Tensor(Shape((*x.shape.sizes, width), x.shape.is_open, first=x.shape.first))


@models(*layer_names(*_GATES, "RNN"))
def recurrent(layer: Arguments, x: Tensor) -> Data:
    if layer.kind == "RNN" and isinstance(own := layer.value("cell"), Instance):
        return _with_own_cell(layer, own, x)
    cell = (layer.of_part("cell") if layer.kind == "RNN" else None) or layer
    gates = _GATES.get(cell.kind.removesuffix("Cell"))
    if gates is None or (layer.takes("time_major") and layer.flag("time_major") is not False):
        return layer.gives_up()
    batch, steps, features = x.needs_axes("T", "F")
    units = cell.size("units")
    biases = {True: 2, False: 1, None: None}[cell.takes("reset_after") and cell.flag("reset_after")]
    weights = count((gates, features, units), (gates, units, units), (gates, cell.weight("use_bias"), biases, units))
    layer.has_weights(weights, features, (features, product((gates, units))))
    if cell is layer:
        layer.also_has(Shape((units, product((gates, units)))), bias=UNKNOWN)
    return _returned(layer, Shape((batch, steps, units)), Shape((batch, units)), 2 if gates == 4 else 1)


def _with_own_cell(layer: Arguments, cell: Instance, x: Tensor) -> Data:
    """Keras 3 wires the model with the cell's stated size, which holds if its one state is its output too."""
    stated = [each.value for each in layer.program.stores_on(cell) if each.name in ("output_size", "state_size")]
    units = as_int(layer.evaluator.plain(stated[0])) if len(stated) == 1 and not cell.cls.find("output_size") else None
    layer.has_weights(None)
    frame = layer.program.method_frame(cell.cls, "call")
    parts = one_or_listed(frame.returned) if frame and frame.returned else ()
    if len(parts) != 2 or parts[0] not in one_or_listed(parts[1]):
        return ANY
    if units is None or not layer.is_keras3 or cell.cls.find("state_size") or x.shape.rank != 3:
        return ANY
    return _returned(layer, x.shape.with_last(units), Shape((x.shape.batch, units)), 1)


@models(*layer_names(*(f"{kind}Cell" for kind in _GATES)))
def cell_step(layer: Arguments, x: Tensor) -> Data:
    """Whether a lone state comes back in a list depends on how it was given."""
    layer.has_weights(None, x.shape.at(-1))
    state = Tensor(Shape((x.shape.batch, layer.size("units"))))
    return (state, (state, state) if layer.kind == "LSTMCell" else ANY) if x.shape.rank == 2 else ANY


@models(*layer_names("ConvLSTM{}"))
def convolutional_lstm(layer: Arguments, x: Tensor) -> Data:
    grid, filters = Grid(layer, x, "T"), layer.size("filters")
    sequence = grid.shape(slide(layer, grid), filters)
    gates = product((4, *grid.per_axis("kernel_size"), filters))
    layer.has_weights(count((gates, grid.channels), (gates, filters), (4, layer.weight("use_bias"), filters)))
    return _returned(layer, sequence, Shape((sequence.batch, *sequence.sizes[2:])), 2)


def _returned(layer: Arguments, sequence: Shape, state: Shape, states: int) -> Data:
    output = Tensor({True: sequence, False: state, None: UNKNOWN}[layer.flag("return_sequences")])
    has_states = layer.flag("return_state")
    return ANY if has_states is None else (output, *[Tensor(state)] * states) if has_states else output


@models("keras.layers.Bidirectional")
def bidirectional(layer: Arguments, given: Data) -> Data:
    if layer.plain("backward_layer") is not None:
        return layer.gives_up()
    forward, mode, inner = layer.apply("layer", given), layer.plain("merge_mode"), layer.of_part("layer")
    first, *states = forward.data if isinstance(forward.data, tuple) else (forward.data,)
    shape = single(first).shape
    layer.has_weights(count((2, forward.parameters)), made_for=forward.features)
    has_spatial_states = mode == "concat" and states and inner and "Conv" in inner.kind
    if shape.is_open or has_spatial_states or mode not in (None, "concat", "sum", "mul", "ave"):
        return ANY
    output = Tensor(shape.with_last(product((2, shape.at(-1)))) if mode == "concat" else shape)
    outputs = (*[output] * (2 if mode is None else 1), *states, *states)
    return outputs if len(outputs) > 1 else output


@models("keras.layers.EinsumDense")
def einsum_dense(layer: Arguments, x: Tensor) -> Tensor:
    """The stated shape leaves out the batch, and any axes that the equation passes over."""
    layer.has_weights(None)
    equation, stated = layer.plain("equation"), layer.stated_shape(1, "output_shape")
    if not isinstance(equation, str) or "." in equation or stated.is_open or DYNAMIC in stated.sizes:
        return ANY
    return Tensor(stated.stacked(x.shape.batch))


@models("keras.layers.MultiHeadAttention")
def multi_head_attention(layer: Arguments, inputs: list[Tensor]) -> Tensor:
    if len(inputs) != 3:
        return layer.gives_up()
    query, value, key = (each.shape for each in inputs)
    wanted = layer.plain("output_shape")
    last = (query.at(-1),) if wanted is None else (wanted,) if isinstance(wanted, int) else as_shape(wanted).sizes
    if not last:
        return layer.gives_up()
    heads, width, bias = layer.size("num_heads"), layer.size("key_dim"), layer.weight("use_bias")
    depth = width if layer.plain("value_dim") is None else layer.size("value_dim")
    projections = ((query, width), (key, width), (value, depth))
    kernels = ((heads, size, features) for each, size in projections for features in (each.at(-1), bias))
    layer.has_weights(
        count(*kernels, (heads, depth, *last), (bias, *last)) if layer.flag("use_gate") is False else None
    )
    return Tensor(Shape((*query.sizes[:-1], *last), query.is_open))


@models("keras.layers.GroupedQueryAttention")
def grouped_attention(layer: Arguments, inputs: list[Tensor]) -> Tensor:
    layer.has_weights(None)
    return Tensor(inputs[0].shape) if inputs else ANY


@models(*layer_names("Attention", "AdditiveAttention"))
def attention(layer: Arguments, inputs: list[Tensor]) -> Tensor:
    if len(inputs) < 2:
        return layer.gives_up()
    query, value, key = inputs[0].shape, inputs[1].shape, inputs[-1].shape
    if query.rank == key.rank == 3 and differ(query.at(-1), key.at(-1)) and 1 not in (query.at(-1), key.at(-1)):
        raise MismatchError("merge", key, query)
    if layer.kind == "AdditiveAttention":
        layer.has_weights(count((layer.weight("use_scale"), query.at(-1))))
    else:
        layer.has_weights(layer.weight("use_scale") if layer.plain("score_mode") == "dot" else None)
    return Tensor(query.with_last(value.at(-1))) if query.rank == value.rank == 3 else ANY


def need_states(layer: Arguments, given: Data) -> None:
    """Raises MismatchError if a recurrent layer cannot start from these states."""
    states = given if isinstance(given, tuple) else (given,)
    wanted = Shape((BATCH, layer.size("units")))
    if layer.kind not in _GATES or not all(isinstance(each, Tensor) and each.shape.rank for each in states):
        return
    if layer.kind == "LSTM" and len(states) == 1:
        raise refusal("initial_state=[h, c]", single(states[0]).shape)
    for shape in shapes_in(states[:1]):
        if differ(shape.at(-1), wanted.at(-1)):
            raise refusal(f"initial_state={wanted}", shape)
