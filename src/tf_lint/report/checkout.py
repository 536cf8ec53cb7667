"""The folder from which a CI service expects paths."""

from functools import cache
from pathlib import Path

from tf_lint.engine.git import top_of


def checkout_folder() -> Path:
    """Returns the top of the repository, even from a subfolder. Outside one it is the working directory."""
    return _top_or_self(Path.cwd())


@cache
def _top_or_self(folder: Path) -> Path:
    return top_of(folder) or folder
