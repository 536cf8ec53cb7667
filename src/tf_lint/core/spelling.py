"""Which of some words was meant by one that is not among them."""

from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches

from tf_lint.core.sequences import shared_start

_CLOSE = 0.8
# Below this, unrelated words share as many letters by chance, as `randint` and `gradient` do.
_VERY_CLOSE = 0.85
# Most words shorter than this are one slip away from some other word.
_SHORTEST = 3


def misspelt(word: str, candidates: Iterable[str]) -> str | None:
    """Returns the candidate that differs only in case and separators, or else by one slip of the keyboard."""
    others = sorted(set(candidates) - {word}, key=lambda each: (each[:1] != word[:1], -len(each), each))
    found = [each for each in others if _bare(each) == _bare(word)]
    if not found and len(word) >= _SHORTEST - 1:
        found = [each for each in others if len(each) >= _SHORTEST and _is_one_slip(word, each)]
    return next(iter(found), None)


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """Returns the candidate that it misspells, or else one with a little more or less, or nearly the same letters."""
    others = sorted(set(candidates) - {word})
    if len(word) < _SHORTEST:
        others = [each for each in others if _bare(each).startswith(_bare(word))]
    if meant := misspelt(word, others):
        return meant
    similar = get_close_matches(word, others, cutoff=_CLOSE)
    return next((each for each in similar if each in word or word in each or _is_very_close(each, word)), None)


def _is_very_close(first: str, second: str) -> bool:
    return SequenceMatcher(None, first, second).ratio() >= _VERY_CLOSE


def _bare(word: str) -> str:
    return "".join(filter(str.isalnum, word)).lower()


def _is_one_slip(first: str, second: str) -> bool:
    """Whether one letter is added, dropped, changed or swapped with its neighbour."""
    shared = shared_start(first, second)
    if shared == min(len(first), len(second)):
        return abs(len(first) - len(second)) == 1
    a, b = first[shared:], second[shared:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
