"""Tensors that are declared: the features of records, and the signature of a generator."""

from dataclasses import replace

from tf_lint.library.arguments import Arguments
from tf_lint.library.registry import models, op_names
from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, as_shape, refusal
from tf_lint.library.sizes import as_int
from tf_lint.library.tensor import ANY, Data, Tensor, mapped, shapes_in, tensors
from tf_lint.trace.values import Mapping, Sequence, Value

PARSERS = ("tensorflow.io.parse_example", "tensorflow.io.parse_single_example")
_STORED = ("float32", "int64", "string")
_SPECS = ("tensorflow.TensorSpec", "tensorflow.io.FixedLenFeature")


def _stated(plain: object) -> Shape:
    shape = as_shape(plain if as_int(plain) is None else (plain,))
    return replace(shape, sizes=tuple(map(as_int, shape.sizes)))


def declared_by(value: Value | None, call: Arguments) -> Data:
    """Returns the tensors that some specs or features describe."""
    if isinstance(value, Sequence) and value.is_exact and not value.fields:
        return tuple(declared_by(each, call) for each in value.items)
    if isinstance(value, Mapping) and value.is_exact and value.entries:
        return {str(key): declared_by(each, call) for key, each in value.entries.items()}
    if value is None or value.origin is None or value.origin.name not in _SPECS:
        return ANY
    spec = Arguments(value.origin, call.evaluator)
    return Tensor(_stated(spec.plain("shape")), dtype=spec.dtype(1, default="float32"))


@models(*PARSERS)
def parse_example(call: Arguments, records: Tensor) -> Data:
    features = declared_by(call.value("features"), call)
    for dtype in (x.dtype.name for x in tensors(features) if x.dtype and x.dtype.name not in _STORED):
        raise refusal(" | ".join(_STORED), dtype)
    if call.kind == "parse_single_example" or records.shape.rank == 0:
        return features
    is_batch = records.shape.rank == 1
    return mapped(lambda x: x.with_shape(x.shape.stacked(records.shape.at(0)) if is_batch else UNKNOWN), features)


@models(*op_names("io.decode_raw"))
def decode_raw(call: Arguments, text: Tensor) -> Tensor:
    return Tensor(replace(text.shape, sizes=(*text.shape.sizes, None)), dtype=call.dtype(name="out_type"))


def as_declared(call: Arguments, yielded: Data) -> Data:
    """Returns the element of `from_generator`. Raises MismatchError if what is yielded does not fit."""
    if signature := call.value("output_signature"):
        return _fitted(declared_by(signature, call), yielded)
    shapes = call.plain("output_shapes")
    return _fitted(_typed(call.value("output_types"), shapes, call), yielded)


def _typed(types: Value | None, shapes: object, call: Arguments) -> Data:
    """Returns what the older pair of `output_types` and `output_shapes` declares."""
    if isinstance(types, Sequence) and types.is_exact:
        each_shape = (
            shapes if isinstance(shapes, tuple) and len(shapes) == len(types.items) else [None] * len(types.items)
        )
        return tuple(_typed(each, shape, call) for each, shape in zip(types.items, each_shape, strict=True))
    dtype = call.dtype_in(types)
    return Tensor(_stated(shapes), dtype=dtype) if dtype else ANY


def _fitted(declared: Data, yielded: Data) -> Data:
    if isinstance(declared, tuple) and isinstance(yielded, tuple):
        if len(declared) != len(yielded):
            details = {"count": len(yielded), "wanted": len(declared)}
            raise MismatchError("op-yields", next(shapes_in(yielded), UNKNOWN), details=details)
        return tuple(map(_fitted, declared, yielded))
    if isinstance(declared, dict) and isinstance(yielded, dict):
        return {name: _fitted(each, yielded.get(name, ANY)) for name, each in declared.items()}
    if not isinstance(declared, Tensor) or not isinstance(yielded, Tensor) or declared == ANY:
        return declared
    wanted, given = declared.shape, yielded.as_array.shape
    if wanted.differs_from(given):
        raise MismatchError("op-signature", given, wanted)
    return replace(
        declared, content=yielded.content if declared.dtype and declared.dtype.is_float else None, ids=yielded.ids
    )
