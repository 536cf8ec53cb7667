"""One description for arrays, tensors, symbolic tensors and the elements of datasets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from string import digits
from typing import Literal, TypeVar

from tf_lint.library.shapes import UNKNOWN, MismatchError, Shape, agreed
from tf_lint.library.sizes import BATCH, Size
from tf_lint.trace.events import Call, Event
from tf_lint.trace.values import Value

T = TypeVar("T")

Meaning = Literal[
    "linear", "softmax", "sigmoid", "relu", "tanh", "one-hot", "class ids", "counts", "quantities", "pixels",
    "prepared", "words",
]  # fmt: skip
"""A classifier calls `linear` numbers logits. `counts` are whole numbers beyond 0 and 1; `quantities` are not whole.
`prepared` ones come from a scaler, a tokenizer or padding. `words` are cells of a table that spell no number."""

Order = Literal["RGB", "BGR"]

Holder = Literal["frame", "picture", "list", "ragged", "rolling", "sparse", "text", "window"]
"""What holds numbers and does not behave as an array: pandas's frame or series, Pillow's image, Python's list, lists
of unequal lengths, a frame's moving windows, SciPy's sparse matrix, a table from a text file, or the small dataset that
`window` gives."""

# Pixels that have been scaled down or standardized stay below this.
_SMALL_PIXEL = 8
_FAINT = 0.02
_UNLIKELY = 0.001


class TensorKind(IntEnum):
    """An operator on two kinds gives the later one."""

    ARRAY = 1
    """NumPy's or pandas's."""
    TENSOR = 2
    """An eager tensor, a variable, or a tensor or op of a graph."""
    SYMBOLIC = 3
    """One that a Functional model of Keras 3 is wired with."""


@dataclass(frozen=True)
class Padding:
    """The zeros that make sequences equally long."""

    side: str | None
    """`pre` or `post`."""
    source: Call = field(compare=False)


@dataclass(frozen=True)
class Content:
    """What a tensor's numbers are."""

    meaning: Meaning
    source: Event = field(compare=False)
    """The op, or the construction of the layer, that decides it."""
    bounds: tuple[float, float] | None = None
    """The values of a black and of a white pixel."""
    order: Order | None = None
    """The order of a pixel's colours."""
    fitted: Value | None = None
    """The scaler or tokenizer that gave the numbers."""
    padding: Padding | None = None
    is_standardized: bool = False
    """They are pixels with a mean of zero and a spread of one, and so with no known `bounds`."""

    @property
    def is_probability(self) -> bool:
        return self.meaning in ("softmax", "sigmoid")

    @property
    def swapped(self) -> Content:
        """The same pixels with their colours in reverse."""
        return replace(self, order=self.order and ("BGR" if self.order == "RGB" else "RGB"))

    @property
    def is_scaled_down(self) -> bool:
        """Whether they are pixels that no longer run from 0 to 255."""
        return self.bounds is not None and max(map(abs, self.bounds)) < _SMALL_PIXEL

    @property
    def is_squashed(self) -> bool:
        """Whether they are pixels that were scaled down twice, so that black and white hardly differ."""
        ends = self.bounds
        return ends is not None and 0 < abs(ends[1] - ends[0]) < _FAINT * max(1, abs(ends[0]))


@dataclass(frozen=True)
class Dtype:
    name: str
    source: Event = field(compare=False)
    """The call, or the comparison, that decides it."""

    @property
    def is_float(self) -> bool:
        return "float" in self.name

    @property
    def family(self) -> str:
        return self.name.rstrip(digits)

    @property
    def bits(self) -> int:
        return int(self.name.removeprefix(self.family) or 0)

    @property
    def is_number(self) -> bool:
        return self.family in ("bool", "uint", "int", "float")

    def refused_in(self, shape: Shape) -> MismatchError:
        """Returns the error of a call that does not take this dtype."""
        return MismatchError("op-dtype", shape, details={"dtype": self.name})


@dataclass(frozen=True)
class Ids:
    """The range of whole numbers that stand for classes or tokens. Both ends belong to it."""

    lowest: int
    highest: int
    source: Event = field(compare=False)
    is_reached: bool = True
    """Both ends come up, or can by chance. Otherwise they are only limits, as a tokenizer's `num_words` is."""
    is_sorted: bool = False
    """The samples may be in order of class, so that a slice of them lacks some."""
    exceeded: int | None = None
    """Of draws that are too few to reach the highest id, a lower one that they all but surely reach."""

    def drawn(self, count: int) -> Ids:
        """Returns the ids in so few even draws from these that the highest may not come up."""
        exceeded = self.lowest + int((self.highest - self.lowest + 1) * _UNLIKELY ** (1 / count)) if count > 0 else None
        return replace(self, is_reached=False, exceeded=exceeded)

    @property
    def surely_reached(self) -> int | None:
        """An id that the data reaches or passes."""
        return self.highest if self.is_reached else self.exceeded


@dataclass(slots=True, unsafe_hash=True)
class Tensor:
    """What is known of a tensor. Each part may be unknown by itself.

    Like a `Shape` and an `Output`, it never changes. They are not frozen only because that makes them slow to create.
    """

    shape: Shape = UNKNOWN
    content: Content | None = None
    dtype: Dtype | None = None
    ids: Ids | None = None
    holder: Holder | None = None
    columns: tuple[str, ...] | None = None
    """The names of a frame's columns. Where its width is unknown, it may lack some of them."""
    kind: TensorKind | None = field(default=None, compare=False)
    """It follows from the library that is called, so the model of a call need not say it."""

    @property
    def is_tensor(self) -> bool:
        """Whether it is known to be TensorFlow's or Keras's, and so no array."""
        return self.kind in (TensorKind.TENSOR, TensorKind.SYMBOLIC)

    @property
    def scores(self) -> Content | None:
        """Its content, if that is logits or probabilities."""
        return self.holding("linear", "softmax", "sigmoid")

    @property
    def has_quantities(self) -> bool:
        """Whether it is known to hold numbers other than 0 and 1 that are not the ids of classes."""
        return self.holding("counts", "quantities") is not None

    @property
    def order(self) -> Order | None:
        return self.content.order if self.content else None

    @property
    def may_nest(self) -> bool:
        """Whether it may be a vector of objects, as a column of images is, so that its items have axes of their own."""
        is_array = self.kind is TensorKind.ARRAY or self.holder == "frame"
        return is_array and self.shape.rank == 1 and self.dtype is None and self.ids is None

    @property
    def thinned(self) -> Tensor:
        """Some of its samples, chosen in a way that may leave classes out."""
        return replace(self, ids=replace(self.ids, is_reached=False, exceeded=None)) if self.ids else self

    @property
    def classes(self) -> int | None:
        """How many different ids it holds, if that is known."""
        return (
            self.ids.highest - self.ids.lowest + 1
            if self.ids and self.ids.is_reached and self.holding("class ids")
            else None
        )

    @property
    def as_array(self) -> Tensor:
        """What NumPy or TensorFlow makes of it. A grey picture then has no axis of channels."""
        if self.holder is None:
            return self
        shape = self.shape
        if self.holder == "picture" and shape.at(-1) in (1, None):
            shape = replace(shape, sizes=shape.sizes[:2]) if shape.at(-1) else UNKNOWN.stacked(shape.at(0))
        elif self.holder in ("ragged", "window"):
            shape = UNKNOWN.stacked(shape.at(0))
        return replace(self, shape=shape, holder=None, columns=None)

    @property
    def holds_no_numbers(self) -> bool:
        """Whether it holds text or objects. Keras converts a frame column by column, so its `object` says nothing."""
        name = self.dtype.name if self.dtype else None
        return name == "string" or (name == "object" and (self.holder != "frame" or self.holding("words") is not None))

    @property
    def _is_mixed(self) -> bool:
        return self.holding("words") is not None and self.dtype is not None and self.dtype.name == "object"

    def holding(self, *meanings: Meaning) -> Content | None:
        """Returns its content if that has one of these meanings."""
        return self.content if self.content and self.content.meaning in meanings else None

    def source_of(self, meaning: Meaning) -> Event | None:
        """Returns what gave its numbers this meaning, if they have it."""
        return content.source if (content := self.holding(meaning)) else None

    def with_shape(self, shape: Shape) -> Tensor:
        """Returns a tensor with rows like its own, such as a batch of them."""
        return Tensor(shape, self.content, self.dtype, self.ids, self.holder, self.columns, self.kind)

    def with_kind(self, kind: TensorKind) -> Tensor:
        return Tensor(self.shape, self.content, self.dtype, self.ids, self.holder, self.columns, kind)

    def rearranged(self, shape: Shape) -> Tensor:
        """Returns a tensor with the same numbers in another shape, in which rows need not stay one-hot."""
        return Tensor(shape, None if self.holding("one-hot") or self._is_mixed else self.content, self.dtype, self.ids)

    def redrawn(self, shape: Shape = UNKNOWN) -> Tensor:
        """Returns an image that was cropped, turned or resized. Only the range of its pixels is kept."""
        return Tensor(shape, self.holding("pixels"))

    def needs_axes(self, *axes: Size) -> tuple[Size, ...]:
        """Returns its sizes, given that it must have a batch axis and these. Raises MismatchError."""
        if self.shape.rank is None and self.shape.min_rank <= len(axes) + 1:
            return (self.shape.batch, *(self.shape.at(axis) for axis in range(-len(axes), 0)))
        if self.shape.rank != len(axes) + 1:
            raise MismatchError("rank", self.shape, Shape((BATCH, *axes)))
        return self.shape.sizes


ANY = Tensor()

Data = Tensor | tuple["Data", ...] | dict[str, "Data"]
"""One tensor, or a list or a dict of them."""


@dataclass(slots=True, unsafe_hash=True)
class Output:
    """What a layer makes of its input."""

    data: Data = ANY
    parameters: int | None = None
    features: Size = None
    """The size of the input's last or channel axis, if the layer's weights are made for it."""
    kernel: Shape | None = None
    """The shape of the layer's first weight."""
    other_weights: tuple[Shape, ...] | None = None

    def with_data(self, data: Data) -> Output:
        return Output(data, self.parameters, self.features, self.kernel, self.other_weights)


def single(data: Data) -> Tensor:
    """Returns the data if it is one tensor, and an unknown tensor otherwise."""
    return data if isinstance(data, Tensor) else ANY


def tensors(data: Data) -> Iterator[Tensor]:
    if isinstance(data, Tensor):
        yield data
    else:
        for each in data.values() if isinstance(data, dict) else data:
            yield from tensors(each)


def shapes_in(data: Data) -> Iterator[Shape]:
    return (each.shape for each in tensors(data))


def mapped(change: Callable[[Tensor], Tensor], data: Data) -> Data:
    """Returns data of the same structure, with each tensor changed."""
    if isinstance(data, dict):
        return {name: mapped(change, each) for name, each in data.items()}
    return change(data) if isinstance(data, Tensor) else tuple(mapped(change, each) for each in data)


def either(options: Iterable[Tensor]) -> Tensor:
    """Returns what is true of every one of them."""
    given = list(options)
    return Tensor(
        agreed(each.shape for each in given),
        _shared([each.content for each in given]),
        _shared([each.dtype for each in given]),
        _shared([each.ids for each in given]),
        _shared([each.holder for each in given]),
        _shared([each.columns for each in given]),
    )


def either_data(options: list[Data]) -> Data:
    """Returns what is true of every one of them, with the structure that they share."""
    tuples = [each for each in options if isinstance(each, tuple)]
    if len(tuples) == len(options) and len(set(map(len, tuples))) == 1:
        return tuple(either_data(list(parts)) for parts in zip(*tuples, strict=True))
    dicts = [each for each in options if isinstance(each, dict)]
    if len(dicts) == len(options) and len(set(map(frozenset, dicts))) == 1:
        return {name: either_data([each[name] for each in dicts]) for name in dicts[0]}
    return either(map(single, options))


def _shared(parts: list[T | None]) -> T | None:
    return parts[0] if len(set(parts)) == 1 else None
