"""The pages of the built-in rules, and those that plugins register."""

import inspect
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from tf_lint.catalog.page import Page
from tf_lint.catalog.page_format import read_page

_registered: list[tuple[Page, frozenset[str]]] = []
"""Each plugin's page, with the modules that were being imported when it was registered."""


def rules_folder() -> Path:
    """Returns a checkout's own pages, which an editable install must follow; otherwise those shipped in the wheel."""
    here = Path(__file__).resolve().parent
    shipped = here / "rules"
    return shipped if shipped.is_dir() else here.parents[2] / "rules"


@cache
def all_pages() -> Mapping[str, Page]:
    """Returns the built-in rules by name, in order of code."""
    pages = [read_page(path.stem, path.read_text(encoding="utf-8-sig")) for path in rules_folder().glob("*.md")]
    return {page.name: page for page in sorted(pages, key=lambda page: page.code)}


def register(page: Page) -> None:
    """Adds a rule to the plugin that is being imported. Only projects that use that plugin will know the rule."""
    importers = set()
    frame = inspect.currentframe()
    while frame is not None:
        if frame.f_code.co_name == "<module>":
            importers.add(frame.f_globals.get("__name__", ""))
        frame = frame.f_back
    _registered.append((page, frozenset(importers)))


def registered_by(module: str) -> list[Page]:
    """Returns the pages that importing a module, or any of its submodules, has registered."""
    return [page for page, importers in _registered if any(f"{name}.".startswith(f"{module}.") for name in importers)]


def forget(module: str) -> None:
    """Drops what a module registered before its import failed, so that it can be imported again."""
    _registered[:] = [(page, importers) for page, importers in _registered if module not in importers]
