"""The softmax of one number is always 1."""

from collections.abc import Iterator
from itertools import pairwise

from tf_lint.api import (
    PROJECTIONS,
    SOFTMAXES,
    Argument,
    Assembly,
    Call,
    Const,
    Context,
    Fix,
    Program,
    Style,
    Symbol,
    Value,
    Violation,
    escapes,
    is_layer_call,
    nodes,
    rule,
)


@rule("single-unit-softmax")
def check(call: Call, ctx: Context) -> Iterator[Violation]:
    if call.arguments and (softmax := _softmax_behind(call)):
        source = call.values[0].origin
        if source and is_layer_call(source) and (made := _has_one_unit(source.receiver)):
            yield _violation(softmax if softmax.is_local else call, made, ctx)


@rule("single-unit-softmax")
def check_stack(assembly: Assembly, ctx: Context) -> Iterator[Violation]:
    network = assembly.network
    for before, layer in pairwise(network.layers if network.style is Style.SEQUENTIAL else ()):
        softmax, made = _softmax_layer(layer), _has_one_unit(before)
        are_adjacent = softmax and {before, layer} <= {*network.certain_layers}
        if softmax and softmax.is_local and made and are_adjacent and not escapes(assembly.model, ctx.program):
            yield _violation(softmax, made, ctx)


@rule("single-unit-softmax")
def check_activation(program: Program, ctx: Context) -> Iterator[Violation]:
    for call in program.calls_of(*PROJECTIONS):
        if not (call.is_reachable and _is_softmax(call.value("activation")) and _has_one_unit(call.result)):
            continue
        if call.is_local:
            yield _violation(call, call, ctx)
        # The linted file gives the 1 to an imported function that makes the layer.
        elif call.site and Const(1) in call.site.values and not _has_literal_size(call):
            yield Violation(call.site.node, related=[call])


def _has_one_unit(layer: Value | None) -> Call | None:
    """Returns its construction, if the last axis of its output has size 1."""
    made = layer.origin if layer else None
    if made is None or made.name not in PROJECTIONS or (made.value("units") or made.value("filters")) != Const(1):
        return None
    return made if made.lacks("data_format") or made.value("data_format") == Const("channels_last") else None


def _is_softmax(activation: Value | None) -> bool:
    if isinstance(activation, Symbol):
        return activation.name in SOFTMAXES
    return activation == Const("softmax") or bool(activation and _softmax_layer(activation))


def _softmax_layer(layer: Value | None) -> Call | None:
    made = layer.origin if layer else None
    if made and made.name == "keras.layers.Activation":
        return made if _is_softmax(made.value("activation")) else None
    return made if made and made.name == "keras.layers.Softmax" and _is_over_last_axis(made) else None


def _softmax_behind(call: Call) -> Call | None:
    if call.name in SOFTMAXES:
        return call if _is_over_last_axis(call) else None
    return _softmax_layer(call.receiver) if call.method == "__call__" else None


def _is_over_last_axis(call: Call) -> bool:
    return call.lacks("axis") or call.value("axis") == Const(-1)


def _has_literal_size(projection: Call) -> bool:
    size = projection.argument("units") or projection.argument("filters")
    return size is not None and size.node is not None and isinstance(size.node.value, nodes.Constant)


def _violation(softmax: Call, projection: Call, ctx: Context) -> Violation:
    # A size that is a setting may be larger on the next run.
    fix = _to_sigmoid(softmax, softmax.argument("activation"), ctx) if _has_literal_size(projection) else None
    return Violation(softmax.node, related=[] if softmax is projection else [projection], fix=fix)


def _to_sigmoid(softmax: Call, activation: Argument | None, ctx: Context) -> Fix | None:
    if softmax.name in SOFTMAXES and len(softmax.node.arguments) == len(softmax.positional) == 1:
        written: nodes.Expression | None = softmax.node.function
    else:
        written = activation.node.value if activation and activation.node else None
    match written:
        case nodes.Constant(value="softmax"):
            return ctx.fix.respell(written, "softmax", "sigmoid").unsafe()
        case nodes.Attribute(name="softmax"):
            if all(isinstance(each.value, Symbol) for each in ctx.program.readings(written.value)):
                return ctx.fix.rename_attribute(written, "sigmoid").unsafe()
    return None
