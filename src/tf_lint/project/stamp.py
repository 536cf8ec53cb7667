"""Names the code that produces a cached value, so that an upgrade or an edited rule misses the cache.

It goes by content, not by file times: a cache that CI restores outlives a fresh install of the same version.
"""

import contextlib
import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from tf_lint.catalog.pages import rules_folder
from tf_lint.catalog.plugins import installed_plugins

_SUFFIXES = (".py", ".md", ".tsv", ".toml")


@cache
def tool_stamp() -> str:
    parser_version = [place / "_version.py" for place in _places("libcst")]
    return _stamp([Path(__file__).parents[1], rules_folder(), *parser_version])


def plugin_stamp(plugins: Iterable[str]) -> str:
    return _stamp([place for plugin in (*installed_plugins(), *plugins) for place in _places(plugin)])


def _places(module: str) -> list[Path]:
    """Returns a module's file, or the whole package that it is in."""
    if module.endswith(".py"):
        return [Path(module)]
    spec = importlib.util.find_spec(module.partition(".")[0])
    return [Path(place) for place in spec.submodule_search_locations or [spec.origin or ""] if place] if spec else []


def _stamp(places: Iterable[Path]) -> str:
    digest = hashlib.sha256(sys.version.encode())
    for place in places:
        for path in sorted(_files(place)):
            with contextlib.suppress(OSError), open(path, "rb", buffering=0) as file:  # noqa: PTH123
                digest.update(file.read() + b"\0")
    return digest.hexdigest()


def _files(place: Path) -> Iterator[str]:
    if place.is_file():
        yield str(place)
    for folder, subfolders, names in os.walk(place):
        subfolders[:] = [name for name in subfolders if name.isidentifier() and name != "__pycache__"]
        yield from (folder + os.sep + name for name in names if name.endswith(_SUFFIXES))
