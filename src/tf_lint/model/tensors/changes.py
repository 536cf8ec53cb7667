"""What is left of our knowledge of data that the program may change in place, at whatever moment."""

from dataclasses import replace

from tf_lint.library.arguments import Evaluator
from tf_lint.library.calls.arrays import with_stated_shape
from tf_lint.library.program import Program
from tf_lint.library.shapes import Shape
from tf_lint.library.tensor import ANY, Content, Data, Tensor, either
from tf_lint.model.tensors.columns import possible_columns
from tf_lint.model.tensors.writes import is_rearranged, may_resize, otherwise_written, stores_into, written_values
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import one_or_listed
from tf_lint.trace.values import NONE, Computed, Member, Term, Value, constant

_REWRITING = frozenset({"fill", "itemset", "partition", "paste", "put", "reverse", "sort"})
_WRITING_FUNCTIONS = ("numpy.copyto", "numpy.place", "numpy.put", "numpy.putmask")
_KEEPING_ROWS = (
    "bfill", "ffill", "fillna", "insert", "pop", "rename", "replace", "reset_index", "set_index", "sort_values",
)  # fmt: skip
_BUFFERS = ("numpy.empty", "numpy.ndarray", "numpy.zeros")


def after_changes(value: Value, data: Data, inference: Evaluator) -> Data:
    """Returns what stays true of a value's data for as long as it lives."""
    if not isinstance(value, Term):
        return data
    program = inference.program
    calls = program.calls_on(value)
    if isinstance(data, tuple):
        return ANY if program.stores_on(value) or is_rearranged(value, program) else data
    if isinstance(data, Tensor) and (stated := [call for call in calls if call.method == "set_shape" and call.values]):
        is_sure = len(stated) == 1 and value.origin is not None and stated[0].is_implied_by(value.origin)
        data = with_stated_shape(data, inference.plain(stated[0].values[0])) if is_sure else data
    if data == ANY or (isinstance(data, Tensor) and data.is_tensor):
        return data
    is_written = id(value) in written_values(program) or any(map(_may_rewrite, program.calls_with(value)))
    is_resized = any(map(may_resize, calls))
    if isinstance(data, dict):
        return ANY if is_written or is_resized else data
    if data.holder == "frame" and (is_written or is_resized):
        rows = data.shape.at(0) if _keeps_rows(value, data, program) else None
        shape = Shape((rows, None)[: len(data.shape.sizes)], source=data.shape.source)
        return Tensor(shape, holder="frame", columns=possible_columns(value, data, program), kind=data.kind)
    if data.columns and program.opaque_calls_near(value):
        data = (
            replace(data, columns=None, content=None, dtype=None)
            if data.holding("words")
            else replace(data, columns=None)
        )
    is_reshaped = any(store.name in ("dtype", "shape") for store in program.stores_on(value))
    if is_reshaped or is_resized or (data.holder is None and any(call.method == "resize" for call in calls)):
        return ANY
    if is_written or any(call.method in _REWRITING for call in calls):
        content = _filling(value, data, inference) if value.is_made_by(*_BUFFERS) else None
        return ANY if data.holder == "list" else replace(data, content=content, ids=None)
    return data


def _keeps_rows(value: Value, frame: Tensor, program: Program) -> bool:
    """A store by label may add a row, unlike one by a slice or a mask. One into an empty frame may add any number."""
    stores = stores_into(value, program)
    keys = (each.index for each in stores if isinstance(each.base, Member) and each.base.name in ("at", "loc"))
    rows = (part for each in keys for part in one_or_listed(each or NONE)[:1])
    by_label = not all(isinstance(each, Computed) and each.operation.operator not in ("+", "-") for each in rows)
    if by_label or frame.shape.at(0) == 0 or (stores and frame.shape.rank == 1):
        return False
    return all(map(_changes_only_columns, filter(may_resize, program.calls_on(value))))


def _changes_only_columns(call: Call) -> bool:
    is_across = constant(call.value("axis")) in (1, "columns") or (call.value("columns") and not call.value("index"))
    return bool(is_across) or call.method in _KEEPING_ROWS


def _filling(buffer: Value, x: Tensor, inference: Evaluator) -> Content | None:
    """Returns the pixels in a new array of floats, if the program only ever stores whole images of one range in it."""
    program = inference.program
    stores = stores_into(buffer, program)
    is_whole = all(each.base is buffer and _is_one_index(each.node) for each in stores)
    is_rewritten = any(map(_may_rewrite, program.calls_with(buffer))) or id(buffer) in otherwise_written(program)
    if not (stores and is_whole and x.dtype and x.dtype.is_float) or is_rewritten:
        return None
    return either(inference.array(each.value) for each in stores).holding("pixels")


def _is_one_index(target: nodes.Node) -> bool:
    return isinstance(target, nodes.Subscript) and not isinstance(target.index, nodes.Collection)


def _may_rewrite(call: Call) -> bool:
    """Code that we cannot see, and whose result nobody wants, is there for what it does to its arguments."""
    if call.name in _WRITING_FUNCTIONS or call.argument("out") or call.argument("dst"):
        return True
    is_in_place = (call.name or "").endswith((".preprocess_input", "cv2.cvtColor", "cv2.normalize"))
    is_in_place |= call.method == "standardize"
    return (call.is_opaque or is_in_place) and call.is_discarded
