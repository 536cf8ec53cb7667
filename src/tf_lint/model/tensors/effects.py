"""Which model in `library/calls/` stands for a call, and what holds for all that those models give."""

from dataclasses import replace
from functools import cache
from typing import get_args

from tf_lint.library.arguments import Arguments, Evaluator
from tf_lint.library.libraries import OTHER_FRAMEWORKS
from tf_lint.library.registry import EFFECTS, STREAMS, Effect
from tf_lint.library.results import DATASET, LAYER
from tf_lint.library.tensor import ANY, Data, Holder, Output, Tensor, TensorKind, mapped, single, tensors
from tf_lint.model.tensors.kinds import tensor_kind
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import is_from
from tf_lint.trace.symbols import LibraryType
from tf_lint.trace.values import Computed, Const, Container, Item, Value

_ARRAY_LOADERS = ("cv2.", "keras.utils.img_to_array", "sklearn.datasets.")
_FLOAT_MAKERS = ("Rescaling", "Resizing")


def effect_name(call: Call, inference: Evaluator) -> str | None:
    """Returns the name of the model of a call that makes or converts data."""
    if call.result.is_a(LAYER, DATASET):
        return None
    if call.name is None and call.receiver and call.method in _methods() and not call.body:
        data = inference.data(call.receiver)
        if data == ANY and stream_name(call):
            return None
        holder = single(data).holder
        if holder not in (None, "text"):
            return name if (name := f"{holder}.{call.method}") in EFFECTS else None
        if is_from(call.receiver, *OTHER_FRAMEWORKS) or (
            isinstance(call.receiver, Container | Const) and call.method != "index"
        ):
            return None
    return _name_among(EFFECTS, call)


def stream_name(call: Call) -> str | None:
    """Returns the name of the model of a call that gives a dataset or an iterator."""
    return _name_among(STREAMS, call)


def _name_among(known: dict[str, Effect], call: Call) -> str | None:
    if call.body:
        return None
    if call.name in known:
        return call.name
    names = _method_names(call.owner, call.method) if call.method else ()
    return next(filter(known.__contains__, names), None)


@cache
def _method_names(owner: LibraryType | None, method: str) -> list[str]:
    """Returns the names under which a method has a model, as one of a class or of any array."""
    names = (f"{each}.{method}" for each in (*(owner.ancestors if owner else ()), ""))
    return [name for name in names if name in EFFECTS or name in STREAMS]


@cache
def _methods() -> frozenset[str]:
    return frozenset(name.partition(".")[2] for name in EFFECTS if name.partition(".")[0] in ("", *get_args(Holder)))


def op_effect(name: str, op: Arguments, given: Data) -> Output:
    """Returns what the model of that name makes of an input. Raises MismatchError."""
    if op.is_refused:
        return Output()
    return Output(EFFECTS[name](op, given), op.parameters, op.features, op.kernel, op.other_weights)


def layer_effect(name: str, layer: Arguments, given: Data) -> Output:
    """Does as `op_effect`. A layer casts floats to the dtype of its policy, and one with weights computes in it."""
    dtype = layer.dtype(default=layer.default_float)
    dtype = dtype if dtype and dtype.is_float else None
    cast = mapped(lambda x: replace(x, dtype=dtype) if x.dtype and x.dtype.is_float else x, given)
    output = op_effect(name, layer, cast)
    is_float = layer.parameters != 0 or layer.kind in _FLOAT_MAKERS or all(x.dtype == dtype for x in tensors(cast))
    if not is_float or layer.kind == "TimeDistributed":
        return output
    data = mapped(lambda x: x if x.dtype or x.shape.is_unknown else replace(x, dtype=dtype), output.data)
    return output.with_data(data)


def of_kind(data: Data, value: Value) -> Data:
    """Returns a value's data as arrays or as tensors. An operator or an index may already know better."""
    is_loaded = value.origin and (value.origin.name or "").startswith(_ARRAY_LOADERS) and data != ANY
    if (kind := TensorKind.ARRAY if is_loaded else tensor_kind(value)) is None:
        return data
    is_derived = isinstance(value, Computed | Item)

    def marked(x: Tensor) -> Tensor:
        own = max(kind, x.kind) if x.kind and is_derived else kind
        return x if own is x.kind else x.with_kind(own)

    return mapped(marked, data)


def applies_activation(call: Call) -> bool:
    """Whether it calls what `keras.activations.get` gave for no name, or for one that keeps the shape."""
    made = call.callee.origin
    if not (made and made.name == "keras.activations.get" and made.arguments and len(call.arguments) == 1):
        return False
    return isinstance(name := made.values[0], Const) and name.value != "glu"
