"""The names that a library's or the project's module surely lacks."""

from __future__ import annotations

from collections.abc import Collection
from functools import cache

from tf_lint.core.spelling import misspelt
from tf_lint.library import contracts, table
from tf_lint.library.program import Program
from tf_lint.library.spellings import shortened
from tf_lint.model.apis.verdicts import verdict_on
from tf_lint.model.contracts.members import (
    is_common,
)
from tf_lint.model.contracts.modules import names_of
from tf_lint.model.contracts.owners import is_public
from tf_lint.syntax import nodes
from tf_lint.trace.values import (
    ProjectModule,
)

# TensorFlow 2.16 can be installed beside NumPy 1.23, the last to have these.
_IN_OLD_NUMPY = frozenset(
    {"MachAr", "bool", "complex", "float", "int", "long", "object", "str", "typeDict", "unicode", "warnings"}
)


@cache
def lacking_in_library(path: str) -> tuple[str, str, Collection[str]] | None:
    """Returns a library's module in the path, the name after it that no version has, and the names that it has."""
    parts = path.split(".")
    prefixes = [".".join(parts[:length]) for length in range(1, len(parts) + 1)]
    if not is_public(path) or (parts[0] in table.ROOTS and any(verdict_on(each, True) for each in prefixes)):
        return None
    for owner, word in zip(prefixes, parts[1:], strict=False):
        if parts[0] not in table.ROOTS:
            names = contracts.members(owner)
            is_numpy = parts[0] == "numpy"
            if names and word not in names and (word not in _IN_OLD_NUMPY if is_numpy else _is_stray(word, names)):
                return owner, word, names
        elif not table.versions_with(f"{owner}.{word}", imported=True):
            entry = table.lookup(table.canonical(owner))
            names = table.members(owner) or (entry.attributes if entry else frozenset())
            is_sure = entry is not None and (entry.kind == "module" or (misspelt(word, names) and not is_common(word)))
            return (shortened(owner), word, names) if is_sure else None
    return None


def _is_stray(word: str, names: Collection[str]) -> bool:
    """Whether no other release of a library is likely to have it."""
    return word in ("load_model", "load_weights", "save_weights") or misspelt(word, names) is not None


def lacking_in_project(
    alias: nodes.Alias, statement: nodes.ImportFrom, program: Program
) -> tuple[str, str, Collection[str]] | None:
    module = program.imports.module(statement, program.tree)
    if alias.name == "*" or not isinstance(module, ProjectModule):
        return None
    names = names_lacking(alias.name, module, program)
    return None if names is None else (statement.module or module.path.parent.name, alias.name, names)


def names_lacking(name: str, module: ProjectModule, program: Program) -> Collection[str] | None:
    """Returns the names of a project's module, if it surely lacks this one."""
    if program.imports.has_submodule(module, name):
        return None
    tree = program.imports.tree_of(module)
    names = None if tree and name in tree.module.bound else names_of(module, program)
    if names is None or name in names or name.startswith("__"):
        return None
    # Another module of the same name may come first on the path, unless this one stands beside a script.
    is_beside = module.path.parent == program.path.parent
    if not is_beside or program.imports.is_in_package(program.tree):
        may_be_own_package = is_beside and module.path.stem == module.path.parent.name
        if may_be_own_package or not misspelt(name, names):
            return None
    # This is asked last, since it parses every file that has the word.
    return None if program.index and program.index.is_stored(name) else names
