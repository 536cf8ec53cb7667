"""The folder from which a CI service expects paths."""

from functools import cache
from pathlib import Path

from tf_lint.engine.git import top_of


def checkout_folder() -> Path:
    """The top of the repository, even when a job runs in one of its subfolders; outside one, the working directory."""
    return _top_or_self(Path.cwd())


@cache
def _top_or_self(folder: Path) -> Path:
    return top_of(folder) or folder
