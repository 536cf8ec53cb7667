"""The folders that a script adds to `sys.path`, where an import may find another module than we do."""

from pathlib import Path, PurePosixPath

from tf_lint.syntax import nodes
from tf_lint.syntax.questions import dotted_name, string_of
from tf_lint.syntax.tree import Tree, walk
from tf_lint.trace.loader import Loader
from tf_lint.trace.memo import remembered

_EDITS = ("sys.path.append", "sys.path.extend", "sys.path.insert")
# An added folder is named from the script's own, or from one a little above it.
_LEVELS = 4


def has_rival(module: Path, name: str, script: Tree, loader: Loader) -> bool:
    """Whether a folder that the script adds holds another module of that name."""
    starts = script.source.path.parents[:_LEVELS]
    found = (loader.find_submodule(start / folder, name) for folder in _added_folders(script) for start in starts)
    return any(each not in (None, module) for each in found)


@remembered
def _added_folders(script: Tree) -> list[PurePosixPath]:
    """Returns each as the words in its strings, and as the last of them, since a path may start anywhere."""
    found: list[PurePosixPath] = []
    for call in (each for each in script.all(nodes.Call) if dotted_name(each.function) in _EDITS):
        variables = (each for each in walk(call) if isinstance(each, nodes.Name))
        held = (bound.value for each in variables for bound in script.scopes.bindings_of(each) if bound.value)
        strings = filter(None, map(string_of, sorted(walk(call, *held), key=lambda each: each.start)))
        words = [word for each in strings for word in each.replace("\\", "/").split("/") if word.strip(".")]
        found += [PurePosixPath(*words), PurePosixPath(words[-1])] if words else []
    return found
