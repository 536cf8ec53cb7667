"""`x[index]`, for arrays and tensors."""

from dataclasses import dataclass, replace
from itertools import takewhile

from tf_lint.library.dtypes import is_strict
from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, broadcast, is_known_slice, refusal
from tf_lint.library.sizes import AtMost, Count, Head, Size, as_int, differ, is_whole_data_set
from tf_lint.library.tensor import ANY, Ids, Tensor

_WHOLE = slice(None)
# With this many samples of each class, a part of shuffled data has them all.
_SAMPLES_PER_ID = 10
# Among more classes than this, some are often rare.
_FEW_CLASSES = 10


@dataclass(frozen=True)
class Window:
    """A slice such as `i : i + 5`, which is taken to lie within its axis."""

    width: int


def picked(x: Tensor, parts: tuple[object, ...]) -> Tensor:
    """Returns `x[parts]`. Each is a plain value, a `Window`, or the `Tensor` of an index. Raises MismatchError."""
    if x.holder in ("picture", "sparse", "window") or (x.holder == "list" and len(parts) > 1):
        return ANY
    if x.holder == "text" and len(parts) > 1 and None not in parts and ... not in parts:
        x = replace(x, shape=Shape((x.shape.first, None), source=x.shape.source), holder=None)
    elif x.holder == "ragged" and not (len(parts) == 1 and isinstance(parts[0], slice)):
        return ANY
    for part in parts if x.kind and x.holder is None and x.shape.rank else ():
        if isinstance(part, Tensor) and part.dtype and part.dtype.is_float and part.shape.at(0) != 0:
            raise refusal("int | bool", part.dtype.name)
        if isinstance(part, Tensor) and part.dtype and part.shape.rank and _holds_ids(part) and is_strict(x):
            raise MismatchError("op-gather", x.shape, part.shape)
    need_ids_within(x, parts)
    shape = _indexed(x, parts)
    if shape.rank == 0 and x.may_nest:
        return ANY
    is_rows = len(parts) == 1 and not isinstance(parts[0], str)
    keeps_last = is_rows or (parts[-1:] in ((_WHOLE,), (...,)) and x.shape.at(-1) == shape.at(-1) is not None)
    content = x.content
    if (
        x.scores
        or (x.holding("one-hot", "words") and not (keeps_last and shape.rank != 0))
        or (x.holding("words") and x.shape.min_rank < 2)
    ):
        content = None
    elif content and content.order and not (keeps_last or all(part in (None, ..., _WHOLE) for part in parts)):
        is_last = ... in parts[:-1] or len(parts) - parts.count(None) == x.shape.rank
        if is_last or x.shape.is_open:
            content = (
                content.swapped if is_last and parts[-1] == slice(None, None, -1) else replace(content, order=None)
            )
    holder = x.holder if is_rows and isinstance(parts[0], slice | Window) else None
    return Tensor(shape, content, x.dtype, _ids_in(x, parts, shape), holder, kind=x.kind)


def need_room(target: Shape, value: Shape) -> None:
    """Raises MismatchError if NumPy cannot store an array of one shape in a part of another."""
    if target.is_open:
        return
    for axis in range(-len(value.sizes), 0):
        room = target.at(axis) if -axis <= len(target.sizes) else 1
        if (value.at(axis) != 1 and differ(value.at(axis), room)) or (room == 1 and is_whole_data_set(value.at(axis))):
            raise MismatchError("op-store", value, target)


def need_ids_within(x: Tensor, parts: tuple[object, ...]) -> None:
    """Raises MismatchError if an array of ids reaches beyond its axis. A loop over single ones may end in time."""
    for axis, part in enumerate(takewhile(lambda part: _axes_taken(part) == 1, parts) if x.shape.rank else ()):
        ids, size = part.ids if isinstance(part, Tensor) and part.shape.rank else None, as_int(x.shape.at(axis))
        if ids and ids.is_reached and size is not None and ids.highest >= size:
            raise MismatchError("op-index", x.shape, details={"index": ids.highest, "axis": axis})


def _ids_in(x: Tensor, parts: tuple[object, ...], shape: Shape) -> Ids | None:
    """Picking by a mask is how classes are left out, so only plain slices still reach both ends."""
    if x.ids is None or all(part in (None, ..., _WHOLE) for part in parts):
        return x.ids
    rows = shape.at(0)
    is_large = isinstance(rows, int) and rows >= _SAMPLES_PER_ID * (x.ids.highest - x.ids.lowest + 1)
    is_fair = len(parts) == 1 and isinstance(parts[0], slice) and not x.ids.is_sorted
    if is_fair and not is_large and isinstance(rows, int) and 0 < (x.classes or 0) <= _FEW_CLASSES:
        return x.ids.drawn(rows)
    return x.ids if is_fair and is_large else x.thinned.ids


def _indexed(x: Tensor, parts: tuple[object, ...]) -> Shape:
    shape, taken = x.shape, [axes for axes in map(_axes_taken, parts) if axes is not None]
    is_surplus = len(parts) > max(len(shape.sizes), 1) and None not in parts and ... not in parts
    if is_surplus and shape.rank and x.kind and x.holder is None:
        raise MismatchError("op-indices", shape, details={"count": len(parts)})
    if len(taken) < len(parts) or parts.count(...) > 1:
        return UNKNOWN
    if shape.is_open:
        return _indexed_openly(shape, parts) if max(taken) <= 1 else UNKNOWN
    if (spare := len(shape.sizes) - sum(taken)) < 0:
        # Outside a tensor, one string is Python's `bytes`, which can be sliced.
        may_be_text = shape.rank == 0 and not x.is_tensor and not x.ids and (x.dtype is None or x.holds_no_numbers)
        if x.kind is None or may_be_text:
            return UNKNOWN
        raise MismatchError("op-indices", shape, details={"count": sum(taken)})
    at = parts.index(...) if ... in parts else len(parts)
    picking = [at for at, part in enumerate(parts) if taken[at] and not isinstance(part, slice | Window)]
    are_apart = bool(picking) and picking[-1] - picking[0] >= len(picking)
    return _axis_by_axis(x, (*parts[:at], *[_WHOLE] * spare, *parts[at + 1 :]), are_apart)


def _axes_taken(part: object) -> int | None:
    """Returns how many axes a part of an index stands for, or None if it is not understood."""
    if isinstance(part, Tensor):
        rank = part.shape.rank
        return rank or None if _is_mask(part) else 1 if rank in (0, 1) or (rank and _holds_ids(part)) else None
    if part in (None, ...):
        return 0
    return 1 if isinstance(part, Window | slice | Count) or as_int(part) is not None else None


def _axis_by_axis(x: Tensor, parts: tuple[object, ...], are_apart: bool) -> Shape:
    """The arrays in an index pick together. NumPy moves their axes to the front if slices stand between them."""
    sizes: list[Size] = []
    picks, axis, place = Shape(()), 0, 0
    for part in parts:
        size = x.shape.at(axis)
        if isinstance(part, int) and isinstance(size, int) and not -size <= part < size:
            raise MismatchError("op-index", x.shape, details={"index": part, "axis": axis})
        if isinstance(part, Tensor) and part.shape.rank:
            if _is_mask(part) and x.kind:
                need_mask(x.shape, part.shape, axis)
            own = part.shape if _holds_ids(part) else Shape((None,))
            picks, place = broadcast(picks, own).made_by(own.source), 0 if are_apart else len(sizes)
        else:
            sizes += [1] if part is None else _left_of(size, part, is_column=axis > 0 and not x.is_tensor)
        axis += _axes_taken(part) or 0
    return Shape((*sizes[:place], *picks.sizes, *sizes[place:]), source=x.shape.source)


def need_mask(shape: Shape, mask: Shape, axis: int = 0) -> None:
    """Raises MismatchError unless the mask has the sizes of the axes that it picks from."""
    if mask.rank and 0 not in mask.sizes and any(map(differ, mask.sizes, shape.sizes[axis:] if shape.rank else ())):
        raise MismatchError("op-mask", shape, mask)


def _is_mask(index: Tensor) -> bool:
    return index.dtype is not None and index.dtype.name == "bool"


def _holds_ids(index: Tensor) -> bool:
    return "int" in index.dtype.name if index.dtype else index.holder == "list"


def _indexed_openly(shape: Shape, parts: tuple[object, ...]) -> Shape:
    if parts == (..., None):
        return replace(shape, sizes=(*shape.sizes, 1))
    if parts in ((None,), (None, ...)):
        return shape.stacked(1)
    if len(parts) > 1 or parts == (...,):
        keeps_rows = isinstance(parts[0], slice) and not any(isinstance(part, Tensor) for part in parts)
        return UNKNOWN.stacked(*_left_of(shape.first, parts[0], is_column=False)) if keeps_rows else UNKNOWN
    sizes = _left_of(shape.first, parts[0], is_column=False)
    if len(sizes) == 1:
        return shape.with_length(sizes[0])
    return shape.row if shape.first is not None and not sizes else UNKNOWN


def _left_of(size: Size, part: object, is_column: bool) -> list[Size]:
    """Returns the size that is left of an axis, or nothing if the index takes the axis away."""
    if isinstance(part, Window):
        return [min(part.width, size) if isinstance(size, int) else part.width]
    if isinstance(part, Tensor) and part.shape.rank:
        return list(part.shape.sizes) if _holds_ids(part) else [None]
    return [sliced(size, part, is_column)] if isinstance(part, slice) else []


def sliced(size: Size, part: slice, is_column: bool = False) -> Size:
    """Returns how much of an axis a slice keeps."""
    if part in (_WHOLE, slice(None, None, -1)):
        return size
    bound = part.stop if part.start is None else part.start if part.stop is None else None
    if isinstance(bound, Count) and isinstance(size, Count) and part.step is None and bound.is_part_of(size):
        return bound if part.start is None else Count(size.whole, size.share - bound.share)
    if not is_known_slice(part):
        return None
    if isinstance(size, int):
        return len(range(size)[part])
    start, stop = part.start or 0, part.stop
    if part.step not in (None, 1):
        return None
    if stop == 0:
        return 0
    if start >= 0 and (stop is None or stop < 0):
        return size.plus((stop or 0) - start) if isinstance(size, Count) else None
    width = (stop or 0) - start if (start < 0) == (stop is None or stop < 0) else 0
    if width <= 1:
        return 1 if width == 1 else None
    return AtMost(width) if is_column else Head(width) if start == 0 else None


def row_of(x: Tensor) -> Tensor:
    """Returns what stands for each of its samples in turn."""
    if x.holder == "ragged":
        return Tensor(Shape((None,)), x.content, ids=x.ids, holder="list")
    return Tensor(x.shape.row if x.shape.rank != 0 else UNKNOWN, x.content, x.dtype, x.ids, kind=x.kind)


def item_in(x: Tensor) -> Tensor:
    """Returns what stands for each of the things that Python finds in it."""
    return ANY if x.may_nest else row_of(x)
