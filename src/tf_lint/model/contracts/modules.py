"""The names that a module's top level offers, its star imports included."""

from __future__ import annotations

from pathlib import Path

from tf_lint.library import contracts, table
from tf_lint.library.program import Program
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import Tree
from tf_lint.trace.memo import remembered
from tf_lint.trace.values import ProjectModule, Symbol, Value

# With these, a module can bind names that it never spells.
_REFLECTION = frozenset({"globals", "locals", "vars", "exec", "execfile", "__builtins__", "builtins", "modules"})


def names_of(module: Value | None, program: Program, seen: frozenset[Path] = frozenset()) -> set[str] | None:
    """Returns at least all the names that a module has, or None if they cannot be listed."""
    if isinstance(module, Symbol):
        is_listed = module.root == "numpy" or (module.root in table.ROOTS and table.versions_with(module.path))
        return set(table.members(module.path) or contracts.members(module.path)) or None if is_listed else None
    # A folder without `__init__.py` gives way to an installed package of its name.
    if not isinstance(module, ProjectModule) or module.path.suffix != ".py":
        return None
    if module.path in seen:
        return set()
    tree = program.imports.tree_of(module)
    if tree is None or tree.all(nodes.Unparsed) or "__getattr__" in tree.module.bound:
        return None
    unspelt = unspelt_names(tree, program, seen | {module.path})
    # A star also brings a package's submodules, once they are loaded or named in `__all__`.
    if unspelt is None or (seen and module.path.stem == "__init__"):
        return None
    return unspelt | _globals(tree)


@remembered
def _globals(tree: Tree) -> set[str]:
    return {each.name for each in tree.scopes.names if tree.scopes.is_module_level(each)}


def unspelt_names(tree: Tree, program: Program, seen: frozenset[Path] = frozenset()) -> set[str] | None:
    """Returns the names that a file gets from its star imports, or None if it may get any name."""
    if _reflects(tree):
        return None
    names: set[str] = set()
    for statement in tree.all(nodes.ImportFrom):
        if statement.aliases[0].name == "*":
            if (found := names_of(program.imports.module(statement, tree), program, seen | {tree.source.path})) is None:
                return None
            names |= found
    return names


@remembered
def _reflects(tree: Tree) -> bool:
    calls = (call for call in tree.all(nodes.Call) if not (last_name(call.function) == "vars" and call.arguments))
    named = {last_name(call.function) for call in calls if isinstance(call.function, nodes.Name)}
    named |= {last_name(node.value) for node in tree.all(nodes.Attribute)}
    named |= {last_name(node.value) for node in tree.all(nodes.Subscript)}
    return not _REFLECTION.isdisjoint(named)
