"""What a layer may be called on."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tf_lint.library import contracts
from tf_lint.library.program import Program
from tf_lint.library.results import LAYER, MODEL
from tf_lint.library.sorts import Sort
from tf_lint.library.spellings import SUPPORTED
from tf_lint.model.breaches import Breach
from tf_lint.model.contracts.owners import (
    class_named,
    function_named,
    is_of_known_class,
    only_base,
)
from tf_lint.model.contracts.strays import refusal_of
from tf_lint.model.contracts.things import thing_of
from tf_lint.model.contracts.uses import Use
from tf_lint.model.contracts.values import WrongKind, comes_of_a_failure
from tf_lint.model.network.networks import Style, network_of
from tf_lint.trace.binding import Signature
from tf_lint.trace.events import Call
from tf_lint.trace.places import Frame
from tf_lint.trace.references import mentions
from tf_lint.trace.values import (
    NONE,
    Instance,
    Parameter,
    Sequence,
    Value,
    constant,
)

_NO_INPUT = Sort.NONE | Sort.FUNCTION | Sort.LAYER | Sort.TOOL | Sort.DATASET
_OPT_OUT = "_allow_non_tensor_positional_args"


def refused_inputs(call: Call, layer: Value, program: Program) -> Iterator[Breach]:
    """Keras 3 takes nothing but tensors by position."""
    plain = [
        (index, argument, item)
        for index, argument in enumerate(call.positional)
        for item in (argument.value.items if isinstance(argument.value, Sequence) else [argument.value])
        if (_is_setting(item) if index else _name_of(item) or thing_of(item, program).sorts & _NO_INPUT)
    ]
    if not plain:
        return
    index, argument, value = plain[0]
    if (signature := _strict_signature(layer, program, is_code=not index and bool(_name_of(value)))) is None:
        return
    if comes_of_a_failure(value, program):
        return
    if not index and not _name_of(value):
        # A project's layer may have optional inputs.
        refused = _NO_INPUT & ~Sort.NONE if isinstance(layer, Instance) else _NO_INPUT
        if stray := refusal_of(Use(call, argument.node, value, refused, callee=layer_named(layer) or ""), program):
            yield replace(stray, versions=SUPPORTED, flavor=call.flavor)
        return
    if not index:
        message, word = "unapplied" if value.is_a(LAYER) else "uncalled", _name_of(value) or ""
    elif index < len(signature.positional):
        # A flag is meant for `training`, even where a mask or a state comes first.
        is_flag = isinstance(value, Parameter) or isinstance(constant(value), bool)
        is_training = is_flag and not isinstance(layer, Instance) and signature.takes("training")
        message, word = "positional", "training" if is_training else signature.positional[index]
    else:
        return
    flavor = layer.type.flavor if layer.type else None
    yield WrongKind(message, call, argument.node, word=word, subject=value, versions=SUPPORTED, flavor=flavor)


def mixed_inputs(call: Call, layer: Value, program: Program) -> Iterator[Breach]:
    """Keras 3 converts a list of arrays for a layer, but a Functional model takes none beside a tensor."""
    given = call.values[0] if call.positional else NONE
    if (
        not (isinstance(given, Sequence) and given.is_exact)
        or network_of(layer, program, call).style is not Style.FUNCTIONAL
    ):
        return
    sorts = [thing_of(each, program).sorts for each in given.items]
    is_traced = any(each.function and each.function.decorators for each in call.place.around(Frame))
    if any(Sort.TENSOR in each for each in sorts) and any(Sort.ARRAY in each for each in sorts) and not is_traced:
        yield WrongKind("mixed", call, call.positional[0].node, versions=SUPPORTED, flavor=call.flavor)


def _strict_signature(layer: Value, program: Program, *, is_code: bool) -> Signature | None:
    """Returns the signature of a layer's `call`, unless the layer may take such an input.

    Preprocessing takes plain values, but no input that `is_code`: a class, a function or a layer.
    """
    if isinstance(layer, Instance):
        base, function = only_base(layer.cls), layer.cls.method("call")
        is_strict = base and base.name in (LAYER, MODEL) and not layer.cls.find("__call__")
        return (
            Signature.of(function.node.parameters[1:])
            if function and is_strict and not mentions(program, _OPT_OUT)
            else None
        )
    cls = layer.type if is_of_known_class(layer) else None
    if cls and layer.is_a(MODEL):
        return Signature(("inputs", "training"))
    entry = cls.entry("call") if cls and (is_code or cls.name not in contracts.members("#lenient")) else None
    return entry.signature if entry else None


def _name_of(value: Value) -> str | None:
    """Returns the name of a class, a function or a layer."""
    return class_named(value) or function_named(value) or layer_named(value)


def layer_named(value: Value) -> str | None:
    if not value.is_a(LAYER) or value.type is None or value.origin is None:
        return None
    return value.cls.name if isinstance(value, Instance) else value.type.name.rpartition(".")[2]


def _is_setting(value: Value) -> bool:
    """Whether it is a number, a string or a flag. Keras makes the `training` of a `call` one."""
    is_flag = isinstance(value, Parameter) and (value.name, value.function.name) == ("training", "call")
    return is_flag or constant(value) is not None
