"""What two words, paths or lists of lines have in common."""

from collections.abc import Sequence


def shared_start(first: Sequence[object], second: Sequence[object]) -> int:
    """Returns how many items they start with in common."""
    unequal = (index for index, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(unequal, min(len(first), len(second)))
