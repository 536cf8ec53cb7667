"""Imports third-party rules: those installed under an entry point, and those that settings name."""

import hashlib
import importlib
import importlib.util
import os
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from functools import cache
from pathlib import Path

from tf_lint.catalog import pages
from tf_lint.catalog.page import Page
from tf_lint.core.bilingual import both
from tf_lint.core.import_path import trusted_folders

ENTRY_POINT_GROUP = "tf_lint.plugins"
ALLOWING_VARIABLE = "TF_LINT_ALLOW_PLUGINS"


class PluginError(Exception):
    """A plugin cannot be imported, or its rule clashes with another."""


def is_allowed_by_environment() -> bool:
    """Returns whether the environment lets the `plugins` setting run a project's own code."""
    return os.environ.get(ALLOWING_VARIABLE) == "1"


@cache
def known_pages(plugins: tuple[str, ...] = ()) -> Mapping[str, Page]:
    """Returns the built-in rules, those of installed plugins, and those of exactly these plugins, by name.

    A plugin is a dotted module name or the absolute path of a `.py` file. Its pages are the very objects it registered.
    """
    known = dict(pages.all_pages())
    owners = {key: (page, "tf-lint") for page in known.values() for key in (page.name, page.code)}
    for plugin in (*installed_plugins(), *plugins):
        for page in pages.registered_by(_import(plugin, is_named=plugin in plugins)):
            for key in (page.name, page.code):
                first, owner = owners.setdefault(key, (page, f"plugin {plugin}"))
                if first is not page:
                    raise PluginError(
                        both(
                            f"plugin {plugin} defines `{key}`, which {owner} has already taken",
                            f"插件 {plugin} 定义的 `{key}` 已被 {owner} 占用",
                        )
                    )
            known[page.name] = page
    return known


def page_of(name: str, plugins: tuple[str, ...] = ()) -> Page:
    return known_pages(plugins)[name]


@cache
def installed_plugins() -> tuple[str, ...]:
    """Returns the modules that installed packages list under our entry point group."""
    # A checkout can hold a package's metadata too, which does not make it installed.
    folders = trusted_folders()
    if not any(_declares_plugins(Path(folder)) for folder in folders):
        return ()
    from importlib.metadata import distributions

    entries = (entry for package in distributions(path=folders) for entry in package.entry_points)
    return tuple(sorted({entry.module for entry in entries if entry.group == ENTRY_POINT_GROUP}))


def _declares_plugins(folder: Path) -> bool:
    # Importing and asking importlib.metadata would be a quarter of a cached run.
    for package in folder.glob("*-info"):
        with suppress(OSError):
            if ENTRY_POINT_GROUP.encode() in (package / "entry_points.txt").read_bytes():
                return True
    return False


def _import(plugin: str, is_named: bool) -> str:
    """Returns the name of the plugin's module. Only one that settings name may come from the working directory."""
    is_file = plugin.endswith(".py")
    name = f"tf_lint_plugin_{hashlib.sha256(plugin.encode()).hexdigest()[:12]}" if is_file else plugin
    if name in sys.modules:
        return name
    own_path, sys.path = sys.path, [*trusted_folders(), *([str(Path.cwd())] if is_named else [])]
    lent = set(sys.path)
    try:
        # Standard output carries findings, or the language server's protocol.
        with redirect_stdout(sys.stderr):
            if is_file:
                _import_file(name, plugin)
            else:
                importlib.import_module(name)
    except (Exception, SystemExit) as error:
        sys.modules.pop(name, None)
        pages.forget(name)
        cause = f"{type(error).__name__}: {error}"
        raise PluginError(both(f"cannot import plugin {plugin}: {cause}", f"无法导入插件 {plugin}：{cause}")) from error
    finally:
        # A plugin may add a folder for modules that it imports later.
        own_path += [folder for folder in sys.path if folder not in lent]
        sys.path = own_path
    return name


def _import_file(name: str, path: str) -> None:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
