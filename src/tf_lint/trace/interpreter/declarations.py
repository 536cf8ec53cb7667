"""Which of an imported module's statements can wait until a name is used."""

from collections import Counter
from typing import NamedTuple

from tf_lint.syntax import nodes
from tf_lint.syntax.questions import is_docstring
from tf_lint.syntax.scopes import bound_by, bound_name, imported_path
from tf_lint.syntax.tree import Tree, walk
from tf_lint.trace.memo import remembered

Declaration = nodes.FunctionDef | nodes.ClassDef | nodes.Import | nodes.ImportFrom


class Layout(NamedTuple):
    declarations: dict[str, Declaration]
    """The top-level definitions and imports that nothing rebinds, by name."""
    rest: list[nodes.Statement]
    imported: dict[str, str]
    """The dotted path behind each name that those imports bind."""


@remembered
def layout_of(tree: Tree) -> Layout:
    """Returns a module's statements by when they must run.

    Most of a module is never used by a given importer, and its bases and decorators would import still more.
    """
    top_level = walk(*tree.module.body, skip=(nodes.Expression, nodes.FunctionDef, nodes.ClassDef))
    # Two aliases of one statement, as in `import a.b, a.c`, do not rebind their name.
    counts = Counter(name for node in top_level if type(node) is not nodes.Alias for name in _names(node))
    layout = Layout({}, [], {})
    for statement in tree.module.body:
        if isinstance(statement, Declaration) and all(counts[name] == 1 and name != "*" for name in _names(statement)):
            layout.declarations.update(dict.fromkeys(_names(statement), statement))
            aliases = getattr(statement, "aliases", ())
            layout.imported.update((bound_name(alias), imported_path(alias, statement)) for alias in aliases)
        elif not is_docstring(statement):
            layout.rest.append(statement)
    return layout


def _names(node: nodes.Node) -> set[str]:
    return {each.name for binder in getattr(node, "aliases", [node]) for each in bound_by(binder) if not each.owner}
