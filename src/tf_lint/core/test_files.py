"""Tests and examples are not the training programs of a project, so less is asked of them."""

import re
from collections.abc import Sequence

_ASIDE = re.compile(
    r"docs?|_?vendor(ed)?|(third|3rd)[_-]?party|(.*[_ -])?(examples?|demos?|tutorials?|legacy|deprecated)([_ -].*)?",
    re.IGNORECASE,
)


def is_test_file(name: str) -> bool:
    return name == "conftest.py" or name.endswith("_test.py") or (name.startswith("test_") and name.endswith(".py"))


def is_test_code(parts: Sequence[str]) -> bool:
    """Returns whether a path from the project's root is a test's, or that of a double or a helper among tests.

    A folder called `test` does not count, since it often holds the scripts that evaluate a model.
    """
    return is_test_file(parts[-1]) or any(each == "tests" or each.endswith("_tests") for each in parts[:-1])


def is_aside(parts: Sequence[str]) -> bool:
    """Returns whether a path from the project's root is among examples, documentation, or retired or vendored code."""
    return any(map(_ASIDE.fullmatch, parts[:-1]))
