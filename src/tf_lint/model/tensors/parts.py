"""The parts of data: what an index, an attribute or a pass of a loop gives."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tf_lint.library import contracts
from tf_lint.library.arguments import Evaluator
from tf_lint.library.calls.frames import NOT_FRAMES
from tf_lint.library.calls.indexing import Window, item_in, picked
from tf_lint.library.calls.layouts import transposed
from tf_lint.library.calls.stacking import joined_by_index
from tf_lint.library.calls.stored import record_fields
from tf_lint.library.calls.tables import located, names_in, need_columns, selected
from tf_lint.library.dtypes import behaves_as_numpy
from tf_lint.library.program import Program
from tf_lint.library.results import DATASET
from tf_lint.library.shapes import UNKNOWN, UNSURE, MismatchError, Shape, Source, is_known_slice, refusal
from tf_lint.library.sizes import Count, Size, as_int, compute, differ, product
from tf_lint.library.tensor import ANY, Data, Dtype, Ids, Output, Tensor, TensorKind, either_data, mapped, single
from tf_lint.model.tensors.plain import measured
from tf_lint.model.tensors.steps import Step
from tf_lint.model.tensors.writes import may_resize
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import walk
from tf_lint.trace.events import Event, Indexing
from tf_lint.trace.lineage import makers, one_or_listed
from tf_lint.trace.memo import remembered
from tf_lint.trace.paths import is_handled
from tf_lint.trace.places import Loop, RunKind
from tf_lint.trace.references import mentions
from tf_lint.trace.values import (
    NONE,
    Computed,
    Element,
    Item,
    Mapping,
    Member,
    Parameter,
    Result,
    Sequence,
    Symbol,
    Value,
    constant,
)

_COPYING = ("builtins.list", "builtins.tuple")
_NESTING_COLUMNS = ("agg", "aggregate", "describe", "pivot", "pivot_table", "unstack")
_NUMBER = Tensor(Shape(()))
_TYPE_TESTS = (
    "builtins.isinstance", "builtins.type", "tensorflow.is_tensor", "tensorflow.nest.is_nested", "keras.ops.is_tensor",
)  # fmt: skip


def item_of(item: Item, inference: Evaluator) -> Data:
    """Returns `base[index]`. Raises MismatchError."""
    if any(
        isinstance(part := inference.plain(each), slice) and part.step == 0
        for each in one_or_listed(item.index)
        if isinstance(each, Computed)
    ):
        raise refusal("step != 0", 0)
    if measured(item.base):
        return _NUMBER if as_int(inference.plain(item.index)) is not None else ANY
    if isinstance(item.base, Member) and item.base.name in ("iloc", "loc"):
        table = single(inference.data_at(item.base.base, item.written))
        return located(table, _parts_within(item, inference), item.base.name == "loc")
    if isinstance(item.base, Symbol) and item.base.name in ("numpy.c_", "numpy.r_"):
        return _joined(item.base.name.removeprefix("numpy."), item.index, inference)
    if isinstance(item.base, Symbol) and item.base.name == "numpy.mgrid":
        return _grid(_parts(item.index, inference))
    if isinstance(item.base, Mapping) and item.base.every:
        return _NUMBER if single(inference.data(item.base.every)).shape.rank == 0 else ANY
    base = inference.data_at(item.base, item.written)
    if base == ANY:
        return _item_of_unknown(item, inference)
    index = inference.plain(item.index)
    if isinstance(base, dict):
        return base.get(index, ANY) if isinstance(index, str) else ANY
    if isinstance(base, tuple):
        is_beyond = isinstance(index, int) and not -len(base) <= index < len(base)
        if is_beyond and isinstance(item.base, Parameter):
            raise refusal(f"index < {len(base)}", index)
        return base[index] if isinstance(index, int) and not is_beyond else ANY
    if item.among and differ(as_int(base.shape.at(0)), item.among):
        return ANY  # The unpacking fails.
    parts = _parts_within(item, inference)
    if base.holder == "frame":
        if isinstance(item.index, Sequence) and item.index.kind == "list" and isinstance(index, tuple):
            need_columns(base, index)
        is_positional = len(parts) > 1 and any(isinstance(each, slice | Window) for each in parts)
        if base.shape.rank == 2 and is_positional and not mentions(inference.program, "MultiIndex", "pivot_table"):
            raise MismatchError("op-positions", base.shape)
        return selected(base, parts[0]) if len(parts) == 1 else ANY
    # The comment on an input may be about each tensor of a list, and code that tests for a list indexes it.
    may_be_list = isinstance(item.base, Parameter) and base.kind is None
    if base.shape.rank == 0 and base.kind is None:
        return ANY
    if len(parts) == 1 and (may_be_list or item.base in _type_tested(inference.program)):
        base = base.with_shape(UNKNOWN)
    if base.is_tensor and behaves_as_numpy(inference.program):
        base = replace(base, dtype=None)
    # TensorFlow may read a list as a tuple.
    is_listed = isinstance(item.index, Sequence) and item.index.kind == "list"
    return _signed(picked(base, (UNSURE,) if is_listed and base.is_tensor else parts), base, item.written)


def _signed(part: Tensor, whole: Tensor, at: Event | None) -> Tensor:
    """Returns the part with the subscript as the source of its shape, if that is what gave it other axes."""
    source = part.shape.source
    if not (source and at and isinstance(at.node, nodes.Subscript)) or part.shape.rank == whole.shape.rank:
        return part
    return part.with_shape(
        part.shape.made_by(Source(f"{last_name(at.node.value)}[...]", at.node, at.path, source.root))
    )


def _joined(name: str, index: Value, inference: Evaluator) -> Tensor:
    """A string in the index of `np.r_` says how to join, and a slice stands for a range."""
    values = one_or_listed(index) if isinstance(index, Sequence) and index.kind == "tuple" else ()
    parts = list(map(inference.array, values))
    is_plain = parts and not any(x.shape.is_open for x in parts) and not isinstance(constant(values[0]), str)
    return joined_by_index(name, parts) if is_plain else ANY


def _grid(ranges: tuple[object, ...]) -> Tensor:
    bounds = ((each.start or 0, each.stop) for each in ranges if isinstance(each, slice) and each.step is None)
    sizes = [compute(lambda start, stop: max(0, stop - start), *map(as_int, each)) for each in bounds]
    return Tensor(Shape((len(sizes), *sizes))) if 1 < len(sizes) == len(ranges) else ANY


def _item_of_unknown(item: Item, inference: Evaluator) -> Data:
    """A frame takes a list of names, a record or a tokenizer's table a word, and an iterator of Keras's a number."""
    if isinstance(item.index, Sequence):
        names = names_in(inference.plain(item.index)) if item.index.kind == "list" else None
        return selected(ANY, names) if names and not _may_be_no_frame(item.base, inference.program) else ANY
    if isinstance(item.base, Member) and item.base.name == "word_index":
        return _NUMBER
    if record_fields(item.base, inference.program).get(str(constant(item.index))):
        return _NUMBER
    is_flow = item.base.origin is not None and (item.base.origin.method or "").startswith("flow")
    return inference.element(item.base) if is_flow else ANY


def _may_be_no_frame(value: Value, program: Program) -> bool:
    """A row, a summary and the groups of a frame take a list of names too."""
    if isinstance(value, Parameter):
        return any(call.argument("axis", 1) for call in program.method_calls("apply"))
    is_drawn = isinstance(value, Element | Item) or any(each.method in _NESTING_COLUMNS for each in makers(value))
    return is_drawn or any(each.origin and each.origin.method in NOT_FRAMES for each in value.options)


def _parts(index: Value, inference: Evaluator) -> tuple[object, ...]:
    """A list picks rows; only a tuple indexes several axes."""
    if not (isinstance(index, Sequence) and index.kind == "tuple"):
        return (_part(index, inference),)
    parts = tuple(_part(each, inference) for each in index.items) if index.is_exact else ()
    return parts or (UNSURE,)


def _parts_within(item: Item, inference: Evaluator) -> tuple[object, ...]:
    """Does as `_parts`. A slice of columns lies within its table if the program takes a column as far out as that."""
    parts = _parts(item.index, inference)
    if len(parts) != 2 or not (isinstance(span := parts[1], slice) and is_known_slice(span) and span.step is None):
        return parts
    start, stop = span.start or 0, span.stop or 0
    is_within = 0 <= start < stop <= _least_widths(inference.program).get(item.base, 0)
    return (parts[0], Window(stop - start)) if is_within else parts


@remembered
def _least_widths(program: Program) -> dict[Value, int]:
    """Returns how many columns each table has at least, by the single ones that are surely taken from it."""
    widths: dict[Value, int] = {}
    for event in (each for each in program.events(Indexing) if each.is_reachable):
        item = event.item
        is_pair = isinstance(item.index, Sequence) and item.index.kind == "tuple" and len(item.index.items) == 2
        column = as_int(constant(one_or_listed(item.index)[-1])) if is_pair else None
        if column is not None and not (event.doubts(next(makers(item.base), None)) or is_handled(event)):
            widths[item.base] = max(widths.get(item.base, 0), column + 1)
    return widths


def _part(value: Value, inference: Evaluator) -> object:
    if value.origin and value.origin.name == "builtins.slice" and value.origin.is_whole and value.origin.arguments:
        return slice(*map(inference.plain, value.origin.values[:3]))
    if isinstance(value, Computed) and value.operation.operator == ":":
        return _window(value.operation.operands, inference) or inference.plain(value)
    plain = inference.plain(value)
    if plain is not UNSURE and not (isinstance(value, Sequence) and not names_in(plain)):
        return plain
    if isinstance(plain, tuple) and plain and None not in map(as_int, plain):
        return Tensor(Shape((len(plain),)), holder="list")
    x = inference.array(value) if isinstance(value, Sequence) else single(inference.data(value))
    # Whatever a list of unknown length gathers for an index is one number or truth for each sample.
    if isinstance(value, Sequence) and value.kind == "list" and not value.is_exact and not x.shape.sizes:
        return Tensor(Shape((None,)))
    return UNSURE if x.shape.is_open else x


def _window(bounds: tuple[Value, ...], inference: Evaluator) -> Window | None:
    (start, before), (stop, after) = (_offset(each, inference) for each in bounds[:2])
    is_sliding = start is stop and inference.plain(start) is UNSURE and inference.plain(bounds[2]) is None
    is_past_end = after > 0 and (start.is_made_by("builtins.len") or (isinstance(start, Item) and measured(start.base)))
    return Window(after - before) if is_sliding and not is_past_end and after > before else None


def _offset(value: Value, inference: Evaluator) -> tuple[Value, int]:
    """Returns `i` and 3 for `i + 5 - 2`."""
    if isinstance(value, Computed) and value.operation.operator in ("+", "-") and len(value.operation.operands) == 2:
        left, right = value.operation.operands
        if (number := as_int(inference.plain(right))) is not None:
            base, offset = _offset(left, inference)
            return base, offset + (number if value.operation.operator == "+" else -number)
    return value, 0


def member_of(member: Member, inference: Evaluator) -> Data:
    base = inference.data_at(member.base, member.first_read, is_read_again=True)
    if isinstance(base, dict):
        return base.get(member.name, ANY)  # scikit-learn's sets have their keys as attributes.
    x = single(base)
    if member.name in (x.columns or ()) and member.name not in contracts.members("pandas.DataFrame"):
        return selected(x, member.name)
    if member.name == "values" and x.holder == "frame":
        return replace(x.as_array, kind=TensorKind.ARRAY)
    if member.name == "columns" and x.holder == "frame" and x.shape.rank == 2:
        return Tensor(Shape((x.shape.at(1),)), holder="list")
    if member.name == "element_spec" and member.base.is_a(DATASET):
        return mapped(lambda part: Tensor(part.shape), inference.element(member.base))
    if member.name == "T" and x.holder is None and x != ANY:
        return replace(x.rearranged(transposed(x.shape).made_by(x.shape.source)), kind=x.kind)
    return ANY


def element_of(element: Element, inference: Evaluator) -> Data:
    """Returns what stands for each of the things that a loop draws."""
    source = element.iterable
    if source.origin and source.is_made_by("glob.glob", "os.listdir"):
        return Tensor(Shape(()), dtype=Dtype("string", source.origin))
    if (made := source.origin) and made.name in ("builtins.enumerate", "builtins.range"):
        loop = element.loop
        count = loop.count if loop and len(made.arguments) == 1 else None
        ids = Ids(0, count - 1, Event(made.node, loop, made.order), is_sorted=True) if loop and count else None
        return replace(_NUMBER, ids=ids) if loop or made.name == "builtins.range" else ANY
    inner = made.values[0].origin if made and made.name in _COPYING and made.arguments else None
    if inner and inner.name == "builtins.zip" and inner.is_whole and not inference.program.calls_on(source):
        return tuple(element_of(Element(each.value, None), inference) for each in inner.positional)
    if (drawn := inference.element(source)) != ANY:
        return drawn
    whole = inference.array(source) if isinstance(source, Sequence) else inference.data(source)
    if isinstance(whole, tuple):
        return either_data(list(whole))
    x = single(whole)
    # A loop over a frame gives the names of its columns.
    is_rows = x.holder in (None, "list", "ragged") or (x.holder == "frame" and x.shape.rank == 1)
    return item_in(x) if is_rows and x.shape.min_rank > x.shape.is_open * len(x.shape.sizes) else ANY


def length_of(rows: Sequence, inference: Evaluator) -> Size:
    """Returns the length of a list whose items are not each known. Those that the same loops fill are equally long."""
    counts = [_passes(loop, inference) for loop in rows.passes]
    is_known = counts and None not in counts and rows.passes[0].frame.run.kind is RunKind.MAIN
    size = product(counts) if is_known else None
    return size if isinstance(size, Count) or as_int(size) else Count(rows.passes or rows)


def _passes(loop: Loop, inference: Evaluator) -> Size:
    x = single(inference.data(loop.iterable)) if loop.iterable else ANY
    if loop.count or x.holder not in (None, "list", "ragged") or inference.element(loop.iterable or NONE) != ANY:
        return loop.count or None
    is_steady = isinstance(loop.iterable, Result) and not any(
        map(may_resize, inference.program.calls_on(loop.iterable))
    )
    return x.shape.at(0) or (Count(loop.iterable) if is_steady else None)


def collected(x: Tensor) -> Tensor:
    """Returns what is true of all that a list gathers or a generator yields. A test may have left classes out."""
    loop = next(x.ids.source.place.around(Loop), None) if x.ids else None
    return x if loop and not any(map(_chooses, walk(loop.node))) else x.thinned


def _chooses(node: nodes.Node) -> bool:
    is_filter = isinstance(node, nodes.ForClause) and bool(node.conditions)
    return is_filter or isinstance(node, nodes.If | nodes.IfExpression | nodes.Match | nodes.Try)


def failed_items(indexings: Iterable[Indexing], inference: Evaluator) -> Iterator[Step]:
    """Yields a step for each of them that raises."""
    for event in indexings:
        try:
            item_of(event.item, inference)
        except MismatchError as error:
            given = inference.data(event.item.base)
            yield Step("[]", event, event.node, given, Output(), None, error.with_traceback(None))


@remembered
def _type_tested(program: Program) -> set[Value]:
    return {call.positional[0].value for call in program.calls_of(*_TYPE_TESTS) if call.positional}
