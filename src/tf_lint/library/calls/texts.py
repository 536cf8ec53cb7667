"""Text as ids: Keras's tokenizer, padding, and the layers that look words and categories up."""

from dataclasses import replace

from tf_lint.library.arguments import Arguments
from tf_lint.library.registry import Array, layer_names, models, op_names
from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, refusal
from tf_lint.library.sizes import Count, Size, as_int
from tf_lint.library.tensor import ANY, Ids, Padding, Tensor, single
from tf_lint.trace.references import mentions
from tf_lint.trace.values import Sequence

TOKENIZER = "keras.preprocessing.text.Tokenizer"


def _below(call: Arguments, limit: object) -> Ids | None:
    """The words that the texts hold may be fewer than the limit."""
    count = as_int(limit)
    return Ids(0, count - 1, call.call, is_reached=False) if count else None


def _words(call: Arguments) -> tuple[Arguments, object]:
    """Returns the making of a method's tokenizer, and its limit on words."""
    tokenizer = call.call.receiver
    made = tokenizer.origin if tokenizer else None
    if tokenizer is None or made is None or made.name != TOKENIZER or call.program.stores_on(tokenizer):
        return call, None
    maker = Arguments(made, call.evaluator)
    return maker, maker.plain("num_words")


@models(".texts_to_sequences")
def texts_to_sequences(call: Arguments) -> Tensor:
    rows = call.array(1, "texts").shape.at(0) or Count(call.call)
    return Tensor(Shape((rows,)), call.prepared_by(call.call.receiver), ids=_below(*_words(call)), holder="ragged")


@models(".texts_to_matrix", ".sequences_to_matrix")
def texts_to_matrix(call: Arguments) -> Tensor:
    rows = call.array(1, "texts", "sequences").shape.at(0)
    return Tensor(
        Shape((rows, as_int(_words(call)[1]))),
        call.prepared_by(call.call.receiver) if call.kind == "texts_to_matrix" else None,
        call.gives("float64"),
    )


@models("keras.utils.pad_sequences")
def pad_sequences(call: Arguments) -> Tensor:
    is_ragged = single(call.data(0)).holder == "ragged"
    x, length = call.subject, as_int(call.plain("maxlen"))
    if x.shape.rank == 1 and x.dtype and x.dtype.is_number:
        raise MismatchError("op-rank", x.shape, Shape(("N", "T")))
    rows, dtype = x.shape.at(0) or Count(call.call), call.dtype(2, default="int32")
    # Each step of a sequence may itself be a vector. One of whole numbers for an Embedding is not.
    given = call.value(0)
    is_made = isinstance(given, Sequence) and any(each.origin and each.origin.name for each in given.items)
    may_be_ids = x.shape.is_open and not x.shape.sizes and call.call.lacks("dtype", 2) and not is_made
    if is_ragged or (may_be_ids and mentions(call.program, "Embedding")):
        shape = Shape((rows, length))
    else:
        shape = Shape((rows, length, *x.shape.sizes[2:])) if not x.shape.is_open else UNKNOWN.stacked(rows)
    ids = x.ids and Ids(min(x.ids.lowest, 0), x.ids.highest, x.ids.source, x.ids.is_reached)
    side = call.plain("padding")
    content = replace(
        x.holding("prepared") or call.prepared_by(None),
        padding=Padding(side if isinstance(side, str) else None, call.call),
    )
    return Tensor(shape, content, dtype, ids=ids if call.plain("value") == 0 else None)


@models("keras.layers.TextVectorization")
def text_vectorization(layer: Arguments, x: Tensor) -> Tensor:
    mode, limit = layer.plain("output_mode"), layer.plain("max_tokens")
    if not isinstance(mode, str) or layer.plain("split") is None:
        return ANY
    if mode != "int" and as_int(layer.plain("output_sequence_length")):
        raise refusal("output_mode='int'", f"output_mode={mode!r}")
    width = as_int(
        layer.plain("output_sequence_length") if mode == "int" else limit if layer.flag("pad_to_max_tokens") else None
    )
    head = x.shape.sizes[:1] if x.shape.rank in (0, 1, 2) else None if x.shape.first is None else (x.shape.first,)
    shape = UNKNOWN.with_last(width) if head is None else Shape((*head, width))
    words = layer.prepared_by(layer.call.result)
    return Tensor(shape, words, layer.gives("int64"), _below(layer, limit)) if mode == "int" else Tensor(shape, words)


@models(*layer_names("StringLookup", "IntegerLookup"))
def lookup(layer: Arguments, x: Tensor) -> Tensor:
    words, spare, mode = layer.plain("vocabulary"), as_int(layer.plain("num_oov_indices")), layer.plain("output_mode")
    if layer.flag("invert") is not False or layer.plain("mask_token") is not None or layer.value("max_tokens"):
        return Tensor(x.shape) if mode == "int" else ANY
    # A vocabulary may list the token for unknown words itself.
    is_known = isinstance(words, tuple) and spare is not None and layer.plain("oov_token") not in words
    count = len(words) + (spare or 0) if is_known and isinstance(words, tuple) else None
    if mode == "int":
        return Tensor(x.shape, dtype=layer.gives("int64"), ids=_below(layer, count))
    return Tensor(_encoded(x.shape, mode, count))


@models(*layer_names("CategoryEncoding", "Discretization", "Hashing"))
def bins(layer: Arguments, x: Tensor) -> Tensor:
    mode, edges = layer.plain("output_mode"), layer.plain("bin_boundaries")
    count = len(edges) + 1 if isinstance(edges, tuple) else layer.size("num_tokens") or layer.size("num_bins")
    if mode == "int":
        return Tensor(x.shape, dtype=layer.dtype(default="int64") if layer.kind == "Hashing" else None)
    return Tensor(_encoded(x.shape, mode, None if layer.kind == "Discretization" and edges is None else count))


def _encoded(shape: Shape, mode: object, count: Size) -> Shape:
    if shape.rank == 2 and (mode in ("multi_hot", "count") or (mode == "one_hot" and shape.at(-1) == 1)):
        return shape.with_last(count)
    if mode == "one_hot" and shape.rank == 1 and shape.at(0) != 1:
        return Shape((shape.at(0), count))
    return UNKNOWN.with_last(count) if isinstance(mode, str) else UNKNOWN


@models(*op_names("strings.lower strings.upper strings.strip strings.regex_replace strings.as_string"))
def edit_text(call: Arguments, x: Array) -> Tensor:
    if x.dtype and x.dtype.is_number and call.kind != "as_string":
        raise x.dtype.refused_in(x.shape)
    return Tensor(x.shape, dtype=call.gives("string"))


@models(*op_names("strings.to_hash_bucket strings.to_hash_bucket_fast strings.to_number strings.length"))
def text_as_numbers(call: Arguments, x: Array) -> Tensor:
    if x.dtype and x.dtype.is_number:
        raise x.dtype.refused_in(x.shape)
    if "hash" in call.kind:
        return Tensor(x.shape, dtype=call.gives("int64"), ids=_below(call, call.plain("num_buckets")))
    return Tensor(x.shape, dtype=call.dtype(1, "float32", "out_type") if call.kind == "to_number" else None)


@models(*op_names("strings.split strings.unicode_split strings.bytes_split"))
def split_text(call: Arguments, x: Array) -> Tensor:
    """Several texts give a ragged tensor."""
    return Tensor(Shape((None,)), dtype=call.gives("string")) if x.shape.rank == 0 else ANY
