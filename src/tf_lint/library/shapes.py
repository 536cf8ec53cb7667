"""Shapes that are only partly known, and arithmetic on them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations, zip_longest
from pathlib import Path

from tf_lint.library.sizes import (
    BATCH,
    DYNAMIC,
    AtMost,
    Count,
    Size,
    as_int,
    as_size,
    common,
    crosses,
    differ,
    product,
    total,
)
from tf_lint.syntax import nodes
from tf_lint.trace.events import Event

MAX_RANK = 32

UNSURE = object()
"""Stands for an argument whose plain Python value is not known."""


@dataclass(slots=True, unsafe_hash=True)
class Source:
    """The layer, op or loader that gave a tensor its shape."""

    name: str
    node: nodes.Node
    path: Path
    root: Event
    """The earliest event that the shape depends on."""


@dataclass(slots=True, unsafe_hash=True)
class Shape:
    sizes: tuple[Size, ...]
    is_open: bool = False
    """Its rank is unknown, and `sizes` are only its last axes."""
    source: Source | None = field(default=None, compare=False)
    first: Size = None
    """Under an unknown rank, the size of its first axis, which is then none of those in `sizes`."""

    @property
    def min_rank(self) -> int:
        return len(self.sizes) + (self.first is not None)

    @property
    def rank(self) -> int | None:
        return None if self.is_open else len(self.sizes)

    @property
    def is_unknown(self) -> bool:
        return self.is_open and not self.sizes and self.first is None

    @property
    def batch(self) -> Size:
        if self.first is not None:
            return self.first
        return BATCH if self.is_open or not self.sizes else self.sizes[0]

    @property
    def row(self) -> Shape:
        """The shape of one sample, given that its first axis counts samples."""
        return Shape(self.sizes if self.is_open else self.sizes[1:], self.is_open, self.source)

    def at(self, axis: int) -> Size:
        if axis == 0 and self.is_open:
            return self.first
        is_known = -len(self.sizes) <= axis < (0 if self.is_open else len(self.sizes))
        return self.sizes[axis] if is_known else None

    def differs_from(self, other: Shape) -> bool:
        """Whether both ranks are known, and the ranks or the sizes of an axis surely are not equal."""
        is_known = not (self.is_open or other.is_open)
        return is_known and (self.rank != other.rank or any(map(differ, self.sizes, other.sizes)))

    def made_by(self, source: Source | None) -> Shape:
        return Shape(self.sizes, self.is_open, source, self.first)

    def with_last(self, size: Size) -> Shape:
        # Without a known last axis, the first may be the only one.
        return Shape((*self.sizes[:-1], size), self.is_open, first=self.first if self.sizes else None)

    def with_size(self, axis: int, size: Size) -> Shape:
        """Returns the shape with another size on one axis. Its rank must be known, and the axis not negative."""
        return Shape((*self.sizes[:axis], size, *self.sizes[axis + 1 :]))

    def with_first(self, size: Size) -> Shape:
        """Returns the shape of another number of its samples."""
        return self.row.stacked(size)

    def with_length(self, size: Size) -> Shape:
        """Does as `with_first`, for what may be one image, whose height is then its first axis."""
        may_be_whole = self.is_open and self.first is None and len(self.sizes) > 1
        return replace(self, sizes=self.sizes[1:]).stacked(size) if may_be_whole else self.with_first(size)

    def stacked(self, size: Size) -> Shape:
        """Returns the shape of that many tensors of this shape."""
        if self.is_open:
            return Shape(self.sizes, True, self.source, size)
        return Shape((size, *self.sizes), source=self.source)

    def __str__(self) -> str:
        sizes = ["?" if size is None else str(size) for size in self.sizes]
        head = [str(self.first)] * (self.first is not None) + ["..."] * self.is_open
        return f"[{', '.join(head + sizes)}]"


UNKNOWN = Shape((), is_open=True)


@dataclass(eq=False)
class MismatchError(Exception):
    """Keras would raise. `kind` is the key of a message of shape-mismatch."""

    kind: str
    given: Shape
    expected: Shape = UNKNOWN
    details: Mapping[str, object] = field(default_factory=dict)
    """What else the message names."""


def agreed(shapes: Iterable[Shape]) -> Shape:
    """Returns what is true of every one of them."""
    given = list(shapes)
    if not given or all(each == given[0] for each in given):
        return given[0] if given else UNKNOWN
    columns = zip(*(reversed(each.sizes) for each in given), strict=False)
    sizes = tuple(column[0] if len(set(column)) == 1 else None for column in columns)[::-1]
    is_open = given[0].is_open or len({each.rank for each in given}) > 1
    if not is_open and any(each.batch == BATCH for each in given):
        sizes = (BATCH, *sizes[1:])
    while is_open and sizes and not isinstance(sizes[0], int):
        sizes = sizes[1:]
    sources = [each.source for each in given if each.source]
    firsts = {each.at(0) if each.min_rank > len(sizes) else None for each in given}
    first = firsts.pop() if is_open and len(firsts) == 1 else None
    return Shape(sizes, is_open, min(sources, key=lambda each: each.root.order, default=None), first)


def broadcast(first: Shape, second: Shape) -> Shape:
    if 0 in (first.rank, second.rank):
        return (first if second.rank == 0 else second).made_by(None)
    sizes: list[Size] = []
    for axis in range(-max(len(first.sizes), len(second.sizes)), 0):
        pair = [each.at(axis) for each in (first, second) if each.is_open or -axis <= len(each.sizes)]
        wide = [size for size in pair if size != 1 and not (isinstance(size, AtMost) and size.limit == 1)]
        wide = wide or [size for size in pair if size != 1] or [1]
        # A first axis may hold all the samples, where they fit into one batch.
        is_inner = any(-axis < len(each.sizes) and isinstance(each.at(axis), int) for each in (first, second))
        if differ(wide[0], wide[-1]) or (is_inner and crosses(wide[0], wide[-1])):
            raise MismatchError("merge", second, first)
        numbers = [size for size in wide if isinstance(size, int)]
        sizes.append(DYNAMIC if DYNAMIC in wide else numbers[0] if numbers else common(wide))
    is_open = first.is_open or second.is_open
    # What is kept under an unknown rank must not be the first axis, which that of a whole operand may stay.
    may_be_first = is_open and all(each.min_rank < len(sizes) for each in (first, second) if each.is_open)
    return Shape(tuple(sizes[may_be_first:]), is_open)


def concatenated(shapes: list[Shape], axis: int | None) -> Shape:
    ranked = [each for each in shapes if not each.is_open]
    if not ranked:
        if axis == 0:
            return agreed(shapes).with_length(total(each.at(0) for each in shapes))
        is_last = axis == -1 and shapes
        return UNKNOWN.with_last(total(each.at(-1) for each in shapes)) if is_last else UNKNOWN
    rank = len(ranked[0].sizes)
    for other in ranked:
        if other.rank != rank:
            raise MismatchError("concatenate", other, ranked[0])
    if axis is None or not -rank <= axis < rank:
        return Shape((None,) * rank)
    sizes: list[Size] = []
    for index in range(-rank, 0):
        column = [each.at(index) for each in shapes]
        is_joined = index == axis % rank - rank
        numbered = [each for each in shapes if isinstance(each.at(index), int)]
        for other in () if is_joined else numbered:
            if other.at(index) != numbered[0].at(index):
                raise MismatchError("concatenate", other, numbered[0])
        sizes.append(total(column) if is_joined else common(column))
    return Shape(tuple(sizes))


def reshaped(shape: Shape, target: tuple[Size, ...], kept: int = 0) -> Shape:
    """Returns the shape with `target`, which may hold a -1, in place of all axes but the first `kept`."""
    head = (shape.batch,) * kept
    # NumPy takes any negative size for the one that is left to it.
    target = tuple(-1 if isinstance(size, int) and size < 0 else size for size in target)
    have, want = list(shape.sizes[kept:]), [size for size in target if size != -1]
    for name in [size for size in want if isinstance(size, str) and size != DYNAMIC]:
        if name in have:
            have.remove(name)
            want.remove(name)
    names = [size for size in have if not isinstance(size, int)]
    held, asked = product(size for size in have if isinstance(size, int)), product(want)
    rest: Size = None
    if not shape.is_open and isinstance(held, int) and isinstance(asked, int) and asked > 0:
        if not names and (held % asked if -1 in target else held != asked):
            raise MismatchError("reshape", shape, Shape((*head, *target)))
        rest = product([*names, None if held % asked else held // asked])
        if len(names) == 1 and isinstance(names[0], Count) and held != asked and not names[0].offset:
            rest = names[0].part(held / asked)
    return Shape((*head, *(rest if size == -1 else size for size in target)))


def refusal(wanted: str, given: object) -> MismatchError:
    """Returns the error for an argument that a call on data refuses. Both are shown as code."""
    return MismatchError("op-argument", UNKNOWN, details={"wanted": wanted, "given": given})


def axes_in(shape: Shape, plain: object, spare: int = 0) -> list[int] | None:
    """Returns axes counted from the front, or None unless all are known. Raises MismatchError.

    `spare` is how many axes the call adds before it counts.
    """
    given = plain if isinstance(plain, tuple) else (plain,)
    axes, rank = [axis for axis in map(as_int, given) if axis is not None], len(shape.sizes) + spare
    if shape.is_open or not rank or len(axes) < len(given):
        return None
    for axis in axes:
        if not -rank <= axis < rank:
            raise MismatchError("op-axis", shape, details={"axis": axis})
    return [axis % rank for axis in axes]


def shared_length(shapes: list[Shape]) -> Size:
    """Returns the number of samples in arrays that must all have as many. Raises MismatchError."""
    for first, second in combinations(shapes, 2):
        if differ(first.at(0), second.at(0)):
            raise MismatchError("op-lengths", second, first)
    return common(each.at(0) for each in shapes)


def narrowed(declared: Shape, given: Shape) -> Shape:
    """Returns what is known of a tensor that has one shape and is declared to have another."""
    if declared.is_open or given.is_open:
        return given if declared.is_open else declared
    pairs = list(zip_longest(declared.sizes, given.sizes))
    if declared.rank != given.rank or any(differ(*pair) for pair in pairs):
        return UNKNOWN
    return Shape(tuple(old if new is None or isinstance(old, int) else new for old, new in pairs), source=given.source)


def as_shape(plain: object) -> Shape:
    return Shape(tuple(map(as_size, plain))) if isinstance(plain, tuple) and len(plain) <= MAX_RANK else UNKNOWN


def is_known_slice(index: object) -> bool:
    if not isinstance(index, slice) or index.step == 0:
        return False
    return all(bound is None or isinstance(bound, int) for bound in (index.start, index.stop, index.step))
