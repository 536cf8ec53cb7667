"""The size of one axis: a number, a name, or a count that is unknown but can be compared with its kin."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable

Size = int | str | None
"""A number, a name such as `B`, a `Count`, or None for one that we do not know."""

BATCH = "B"
DYNAMIC = "None"
"""A size that Keras itself leaves open."""

# Keeps arithmetic quick on absurd input. No tensor is larger.
LARGEST = 2**63

# Shares that are closer than this may round to one number.
_CLOSEST_SHARES = 0.09


class Count(str):
    """`share * N + offset`, where N is the unknown number of samples in `whole`."""

    whole: Hashable
    share: float
    offset: int
    is_many: bool
    """Whether `whole` is a data set, with more than a handful. What a program puts together may be one sample."""

    def __new__(cls, whole: Hashable, share: float = 1, offset: int = 0, *, is_many: bool = False) -> Count:
        count = super().__new__(cls, f"{'' if share == 1 else f'{share:.2g}'}N{f'{offset:+}' if offset else ''}")
        count.whole, count.share, count.offset = whole, share, offset
        count.is_many = is_many or share != 1
        return count

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Count) and (self.whole, self.share, self.offset) == (
            other.whole,
            other.share,
            other.offset,
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.whole, self.share, self.offset))

    def is_part_of(self, other: Count) -> bool:
        return self.whole == other.whole and self.offset == other.offset == 0 and 0 < self.share < other.share

    def plus(self, number: int) -> Count:
        return Count(self.whole, self.share, self.offset + number, is_many=self.is_many)

    def part(self, share: float) -> Count:
        return Count(self, share) if self.offset else Count(self.whole, self.share * share)


class AtMost(str):
    """What a slice keeps of an axis that may end before the slice does."""

    limit: int

    def __new__(cls, limit: int) -> AtMost:
        size = super().__new__(cls, f"<={limit}")
        size.limit = limit
        return size


class Head(AtMost):
    """What `[:limit]` keeps of the samples. Whoever cuts two arrays at different places has more than the fewer."""

    def __new__(cls, limit: int) -> Head:
        size = str.__new__(cls, f"<={limit}")
        size.limit = limit
        return size


class Batch(AtMost):
    """The size of a dataset's batches, of which the last may be smaller. It equals `BATCH`."""

    def __new__(cls, limit: int) -> Batch:
        size = str.__new__(cls, BATCH)
        size.limit = limit
        return size


def is_many(size: Size) -> bool:
    """Whether it is surely more than one."""
    return size.is_many if isinstance(size, Count) else isinstance(size, Batch) or (isinstance(size, int) and size > 1)


def is_whole_data_set(size: Size) -> bool:
    """Whether it counts the samples of a data set or of a share of one, unlike a rest that may be one sample."""
    return isinstance(size, Count) and size.is_many and not size.offset


def differ(first: Size, second: Size) -> bool:
    """Whether two sizes surely are not equal."""
    for one, other in ((first, second), (second, first)):
        if isinstance(one, AtMost) and isinstance(other, int):
            return other > one.limit
    if isinstance(first, Head) and isinstance(second, Head):
        return first.limit != second.limit
    if isinstance(first, Count) and isinstance(second, Count) and first.whole == second.whole:
        if math.isclose(first.share, second.share):
            return first.offset != second.offset and first.share == 1
        return first.offset == second.offset == 0 and abs(first.share - second.share) > _CLOSEST_SHARES
    return isinstance(first, int) and isinstance(second, int) and first != second


def crosses(first: Size, second: Size) -> bool:
    """Whether one is the size of batches, and the other that of an axis of features which a full batch does not fit."""
    pairs = ((first, second), (second, first))
    return any(
        isinstance(one, Batch) and isinstance(other, int) and 1 != one.limit != other != 1 for one, other in pairs
    )


def compute(function: Callable[..., int], *sizes: Size) -> Size:
    for size in sizes:
        if type(size) is not int:
            return DYNAMIC if DYNAMIC in sizes or BATCH in sizes else None
    result = function(*sizes)
    return result if abs(result) < LARGEST else None


def product(sizes: Iterable[Size]) -> Size:
    factors = [size for size in sizes if size != 1]
    return factors[0] if len(factors) == 1 else compute(lambda *numbers: math.prod(numbers), *factors)


def total(sizes: Iterable[Size]) -> Size:
    return compute(lambda *numbers: sum(numbers), *sizes)


def count(*terms: Iterable[Size]) -> int | None:
    """Returns the number of weights in tensors of these shapes."""
    return as_int(total(map(product, terms)))


def common(sizes: Iterable[Size]) -> Size:
    """Returns the best description of sizes that must all be equal."""
    known = [size for size in sizes if size is not None]
    if DYNAMIC in known:
        return DYNAMIC
    return next((size for size in known if isinstance(size, int)), known[0] if known else None)


def as_int(plain: object) -> int | None:
    return plain if type(plain) is int and abs(plain) < LARGEST else None


def as_size(plain: object) -> Size:
    is_name = isinstance(plain, Count | AtMost) or (isinstance(plain, str) and plain.isidentifier())
    return DYNAMIC if plain is None else plain if is_name and isinstance(plain, str) else as_int(plain)
