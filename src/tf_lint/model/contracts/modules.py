"""The names that a module's top level offers, its star imports included."""

from __future__ import annotations

from tf_lint.library import contracts, table
from tf_lint.library.program import Program
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import Tree
from tf_lint.trace.events import Event
from tf_lint.trace.memo import remembered
from tf_lint.trace.values import ProjectModule, Symbol, Value

# With these, a module can bind names that it never spells.
_REFLECTION = frozenset({"dir", "globals", "locals", "vars", "exec", "execfile", "__builtins__", "builtins", "modules"})


def names_of(module: Value | None, program: Program) -> set[str] | None:
    """Returns at least all the names that a module has, or None if they cannot be listed."""
    own = _own_names(module, program)
    if own is None or not isinstance(module, ProjectModule) or (tree := program.imports.tree_of(module)) is None:
        return own
    return None if (unspelt := unspelt_names(tree, program)) is None else unspelt | own


def unspelt_names(tree: Tree, program: Program) -> set[str] | None:
    """Returns the names that a file gets from its star imports, or None if it may get any name."""
    if _reflects(tree):
        return None
    names: set[str] = set()
    for module in program.imports.starred(tree):
        # A star also brings a package's submodules, once they are loaded or named in `__all__`.
        is_package = isinstance(module, ProjectModule) and module.path.stem == "__init__"
        if is_package or (own := _own_names(module, program)) is None:
            return None
        names |= own
    return names


def may_replace_builtin(name: str, event: Event, program: Program) -> bool:
    """Whether a star import may bring something else of that name."""
    starred = unspelt_names(event.frame.tree, program)
    return starred is None or name in starred


def _own_names(module: Value | None, program: Program) -> set[str] | None:
    """Returns the names that a module has apart from its star imports, or None if they cannot be listed."""
    if isinstance(module, Symbol):
        is_listed = module.root == "numpy" or (module.root in table.ROOTS and table.versions_with(module.path))
        return set(table.members(module.path) or contracts.members(module.path)) or None if is_listed else None
    # A folder without `__init__.py` gives way to an installed package of its name.
    if not isinstance(module, ProjectModule) or module.path.suffix != ".py":
        return None
    return program.imports.summary_of(module, _globals)


def _globals(tree: Tree) -> set[str] | None:
    if "__getattr__" in tree.module.bound or _reflects(tree):
        return None
    return {each.name for each in tree.scopes.names if tree.scopes.is_module_level(each)}


@remembered
def _reflects(tree: Tree) -> bool:
    calls = (
        call for call in tree.all(nodes.Call) if not (last_name(call.function) in ("dir", "vars") and call.arguments)
    )
    named = {last_name(call.function) for call in calls if isinstance(call.function, nodes.Name)}
    # A variable is often called `dir`.
    holders = {last_name(node.value) for node in tree.all(nodes.Attribute)}
    named |= holders.union(last_name(node.value) for node in tree.all(nodes.Subscript)) - {"dir"}
    return not _REFLECTION.isdisjoint(named)
