"""The literal lists of a `setup.py`. It is read as tokens, which works for Python 2 too."""

import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from tf_lint.config.requirements.requirement import Entry, as_extra
from tf_lint.config.requirements.spellings import from_pip
from tf_lint.config.requirements.versions import from_parts

_LISTS = re.compile(r"requir|depend|extras|install|deps|reqs", re.IGNORECASE)
_MAX_DEPTH = 50


def entries(text: str) -> Iterator[Entry]:
    """Yields what is in the lists that are passed as, or assigned to, a name like `install_requires` or `DEPS`."""
    for keys, bracket, value, start in _strings(text):
        if keys[-1:] == ["python_requires"]:
            yield from_parts("python", value, start, start + len(value))
        elif bracket == "[" and any(map(_LISTS.search, keys)):
            is_extra = any("extra" in key.lower() for key in keys)
            yield from as_extra(keys[-1] if is_extra else "", from_pip(value, start))


def _strings(text: str) -> Iterator[tuple[list[str], str, str, int]]:
    """Yields each plain string with the names and keys that lead to it, its innermost bracket and its start."""
    lines = io.StringIO(text, newline="").readlines()
    starts = [0, *accumulate(map(len, lines))]
    brackets, keys, previous = [""], [""], ""
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(iter(lines).__next__):
            word = token.string
            if token.type == tokenize.STRING and word[0] in "\"'" and word[1] != word[0]:
                yield (
                    list(filter(None, keys)),
                    brackets[-1],
                    word[1:-1],
                    starts[token.start[0] - 1] + token.start[1] + 1,
                )
            elif word in ("=", "+=", ":"):
                keys[-1] = previous
            elif word in ("(", "[", "{"):
                brackets, keys = [*brackets, word], [*keys, ""]
            elif word in (")", "]", "}") and len(keys) > 1:
                brackets, keys = brackets[:-1], keys[:-1]
            elif word == "," or token.type == tokenize.NEWLINE:
                keys[-1] = ""
            if len(keys) > _MAX_DEPTH:
                return
            previous = word.strip("\"'")
