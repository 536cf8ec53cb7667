"""Reads shape comments, such as `# [B, 7, 7, 64]` or `# (None, T, 8) -> (None, 16)`, and tells them from prose."""

import re
from dataclasses import dataclass
from itertools import pairwise

from tf_lint.core.spans import Span
from tf_lint.library.shapes import Shape
from tf_lint.library.sizes import BATCH, DYNAMIC, Size, differ
from tf_lint.syntax import nodes

_MAX_LENGTH = 400
_GROUP = re.compile(r"\[([^][()（）]*)\]|[(（]([^][()（）]*)[)）]")
_ARROW = r"(?:-+>|=+>|→|⇒)"
_NUMBER = re.compile(r"[1-9][0-9]{0,17}")
_WORD = r"(?:[^\W\d]\w*(?:\.\w+)*|[1-9][0-9]*[A-Za-z]?)"
_EXPRESSION = re.compile(rf"{_WORD}(?: ?(?:[-+*/×]|//) ?{_WORD})*'?|batch size", re.IGNORECASE)
_OPEN_SIZES = ("None", "?", "-1", "_", "*")
_BATCH = re.compile(r"b|n|bs|bsz|(?:\w+\.)?batch(?:[_ ]?size|_sz)?|(?:n|num)_samples|批次?(?:大小)?", re.IGNORECASE)
_SIZE_NAME = re.compile(
    r"(?<![a-z])(?:[cdfhltw]|len|length|dims?|size|num|height|width|depth|channels?|units|filters|time|(?:time)?steps"
    r"|seq|hidden|features|heads|classes|rows|cols)(?![a-z])",
    re.IGNORECASE,
)
_SHAPE_WORD = r"(?:'s|[ ._的])?(?:shape|size|dims?|形状|维度|尺寸)"
_LINK = r"\s*(?:[:：]|==?|is|为|是)?"
_OUTPUT_LABEL = re.compile(
    rf"(?:(?:out|outputs?|returns?|now|输出)(?:{_SHAPE_WORD})?|shape|形状|维度){_LINK}", re.IGNORECASE
)
_INPUT_LABEL = re.compile(rf"(?:inputs?|输入)(?:{_SHAPE_WORD})?{_LINK}|in\s*:", re.IGNORECASE)
_NAME_LABEL = re.compile(rf"(\w+?)(?:{_SHAPE_WORD}{_LINK}|\s*[:：])")
INPUT = "<input>"


@dataclass(frozen=True)
class Written:
    """One shape in a comment. Names and unknown sizes are strings."""

    span: Span
    items: tuple[str, ...]

    @property
    def has_batch(self) -> bool:
        return _BATCH.fullmatch(self.items[0]) is not None or self.items[0] in _OPEN_SIZES

    @property
    def shape(self) -> Shape:
        if "..." in self.items:
            last = len(self.items) - self.items[::-1].index("...")
            return Shape(tuple(map(_size, self.items[last:])), is_open=True)
        sizes = tuple(map(_size, self.items))
        return Shape((BATCH, *sizes[1:]) if self.has_batch else sizes)

    def counterpart(self, inferred: Shape) -> Shape:
        """Returns the part of a shape that this describes: people often leave the batch out."""
        if inferred.rank != len(self.items) + 1 or "..." in self.items or _BATCH.fullmatch(self.items[0]):
            return inferred
        return inferred if self.has_batch and isinstance(inferred.at(1), int) else Shape(inferred.sizes[1:])

    def contradicts(self, inferred: Shape) -> bool:
        """Whether it cannot be true of the shape. A name, `None` or `?` fits any size."""
        stated, actual = self.shape, self.counterpart(inferred)
        if actual.rank == 0:
            return False
        if stated.rank is not None and actual.rank is not None and stated.rank != actual.rank:
            return True
        return any(map(differ, reversed(stated.sizes), reversed(actual.sizes)))

    def corrected(self, inferred: Shape) -> str:
        """Returns what belongs between its brackets. With the right rank, names and plausible numbers stay."""
        items = self._corrected_items(inferred)
        return ", ".join(items) + "," * (len(items) == 1)

    def keeps_names(self, inferred: Shape) -> bool:
        """Whether its correction keeps every name but the batch's. Only the author knows which axis a name is for."""
        corrected = self._corrected_items(inferred)
        stated = self.items[1:] if self.has_batch and _NUMBER.fullmatch(corrected[0]) else self.items
        return all(item in corrected or item in _OPEN_SIZES or _NUMBER.fullmatch(item) for item in stated)

    def _corrected_items(self, inferred: Shape) -> list[str]:
        actual = self.counterpart(inferred)
        items = ["?" if size is None else str(size) for size in actual.sizes]
        if actual.is_open or "..." in self.items or (actual.rank == len(self.items) and not self._is_permuted(actual)):
            items = list(self.items)
            for axis in range(-len(self.shape.sizes), 0):
                if differ(self.shape.at(axis), actual.at(axis)):
                    items[axis] = str(actual.at(axis))
        elif self.has_batch and actual.batch == BATCH:
            items[0] = self.items[0]
        return items

    def _is_permuted(self, actual: Shape) -> bool:
        """Whether a wrong number is the size of an axis that it names, so that its names are out of place too."""
        pairs = list(zip(self.shape.sizes, actual.sizes, strict=True))
        named = {size for stated, size in pairs if isinstance(stated, str) and isinstance(size, int)}
        return any(differ(stated, size) and stated in named for stated, size in pairs)


@dataclass(frozen=True)
class ShapeComment:
    shapes: tuple[Written, ...]
    """Several if arrows or "to" join them: the first is then an input, and the last the result."""
    subject: str | None = None
    """The variable that its label names, or INPUT. None if it is about the line's result."""
    is_bare: bool = False
    """It has no label and no arrow."""


def parse(comment: nodes.Comment) -> ShapeComment | None:
    """Returns the shape that a comment states, if any. Each `#` starts afresh, so it may stand beside a `noqa`."""
    if not _GROUP.search(comment.text):
        return None
    parts = (_parse_part(part[0], comment.start + part.start()) for part in re.finditer(r"[^#]+", comment.text))
    found = [part for part in parts if part]
    return next((part for part in found if part.subject is None), found[0] if found else None)


def spelled(shape: Shape) -> str | None:
    """Returns the text of a comment that is read back as this shape. Alone, `[32, 10]` would pass for prose."""
    return next((text for text in (str(shape), f"shape: {shape}") if _parse_part(text, 0)), None)


def _parse_part(text: str, offset: int) -> ShapeComment | None:
    groups = list(_GROUP.finditer(text)) if len(text) <= _MAX_LENGTH else []
    if not groups:
        return None
    chain = groups[:1]
    for before, after in pairwise(groups):
        if not re.fullmatch(rf"\s*(?:{_ARROW}|(?:in)?to|到|变为)\s*", text[before.end() : after.start()]):
            break
        chain.append(after)
    label, rest = text[: chain[0].start()].strip(), text[chain[-1].end() :].strip()
    items = [_items(group) for group in chain]
    if not all(items) or re.search(_ARROW, rest) or any(len(_items(group)) > 1 for group in groups[len(chain) :]):
        return None
    shapes = tuple(
        Written(Span(offset + group.start(), offset + group.end()), each)
        for group, each in zip(chain, items, strict=True)
    )
    says_shape = re.search("shape|形状|维度", label, re.IGNORECASE) is not None
    if not says_shape and not all(_is_unmistakable(each, is_alone=not rest) for each in shapes):
        return None
    if _INPUT_LABEL.fullmatch(label):
        return ShapeComment(shapes, INPUT if len(shapes) == 1 else None)
    if not label or _OUTPUT_LABEL.fullmatch(label) or re.search(rf"{_ARROW}$", label):
        return ShapeComment(shapes, is_bare=not label and len(shapes) == 1)
    if named := _NAME_LABEL.fullmatch(label):
        return ShapeComment(shapes, named[1]) if says_shape or shapes[0].has_batch else None
    # A few words and then a shape, as in `# first block: [B, 8]`. What they say that it is the shape of is not known.
    is_captioned = not rest and shapes[0].has_batch and (label.endswith((":", "：", ",", "，")) or not label.isascii())
    return ShapeComment(shapes, label) if is_captioned else None


def _items(group: re.Match[str]) -> tuple[str, ...]:
    """Returns the items between a pair of brackets, or none unless each is a size."""
    parts = [part.strip() for part in re.split("[,，]", group[1] or group[2] or "")]
    if len(parts) == 1 and group[1] is None:
        return ()
    items = tuple(parts[:-1] if len(parts) > 1 and not parts[-1] else parts)
    return items if all(item in (*_OPEN_SIZES, "...") or _EXPRESSION.fullmatch(item) for item in items) else ()


def _is_unmistakable(written: Written, is_alone: bool) -> bool:
    """Whether it cannot be a range, a citation, a kernel size or a list of options."""
    items = written.items
    numbers = [int(item) for item in items if _NUMBER.fullmatch(item)]
    if written.has_batch or items[0] == "...":
        is_range = len(items) == 2 and items[0] == "-1" and (items[1] == "1" or not is_alone)
        return not is_range and (len(items) > 1 or items[0] == BATCH or items[0].lower().startswith("batch"))
    if len(numbers) == len(items):
        is_rising = all(first < second for first, second in pairwise(numbers))
        return is_alone and len(items) > 2 and not is_rising and max(numbers) > 7
    names = [item for item in items if not _NUMBER.fullmatch(item) and item not in _OPEN_SIZES]
    is_long_enough = len(items) > 2 or (len(items) == 2 and items[0] in names and is_alone)
    return is_long_enough and all(_SIZE_NAME.search(name) or _BATCH.fullmatch(name) for name in names)


def _size(item: str) -> Size:
    if _NUMBER.fullmatch(item):
        return int(item)
    return DYNAMIC if item == "None" else item if item.isidentifier() and item != "_" else None
