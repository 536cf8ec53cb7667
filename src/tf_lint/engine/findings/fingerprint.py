"""Names a finding by what it flags, so that the name outlives moved lines, a formatter and a new wording."""

import hashlib
from collections.abc import Iterator
from dataclasses import fields
from functools import cache

from tf_lint.core.spans import Spanned
from tf_lint.source.source import Kind
from tf_lint.syntax import nodes
from tf_lint.syntax.nodes import Node
from tf_lint.syntax.tree import Tree, children

# Stored baselines hold fingerprints, so the fields that count are listed: a new one must not change them.
_SPELLED = frozenset({"id", "value", "name", "asname", "module", "level", "keyword", "star", "kind", "word", "names"})
_SPELLED |= {"operator", "operators"}
DEFINITIONS = (nodes.FunctionDef, nodes.ClassDef)


def fingerprint(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def path_to(tree: Tree, at: Spanned) -> list[Node]:
    """Returns the nodes from the module down to `at`, or none when it stands for the whole file."""
    if isinstance(at, nodes.Module) or at.end == 0:
        return []
    return [at, *tree.ancestors(at)][::-1] if isinstance(at, Node) and tree.parent(at) else _path_to(tree.module, at)


def describe(tree: Tree, at: Spanned, path: list[Node]) -> list[str]:
    """Returns the names of the definitions on the path to `at`, and then its code with no trace of layout."""
    if not path:
        return []
    parts = [node.name.id for node in path if isinstance(node, DEFINITIONS)]
    inner = at if isinstance(at, Node) else path[-1]
    if any(isinstance(node, DEFINITIONS) and (node is inner or node.name is inner) for node in path):
        return parts
    source = tree.source
    is_masked = source.code[at.start : at.end] != tree.text(at)
    if source.kind is Kind.DEPENDENCIES or is_masked or isinstance(inner, nodes.Comment):
        return [*parts, "".join(tree.text(at).split())]
    is_whole = (inner.start, inner.end) == (at.start, at.end) or isinstance(inner, nodes.Header)
    covered = [] if is_whole else [child for child in children(inner) if at.start <= child.start < at.end]
    roots = covered or ([] if inner is tree.module else [inner])
    return [*parts, *(word for root in roots for word in words(root))]


def _path_to(module: nodes.Module, at: Spanned) -> list[Node]:
    """Returns the nodes from the module down to the innermost node or comment that holds `at`."""
    path: list[Node] = [module]
    while inner := next((child for child in children(path[-1]) if _holds(child, at)), None):
        path.append(inner)
    return path + [comment for comment in module.comments if _holds(comment, at) and comment is not path[-1]]


def _holds(node: Node, at: Spanned) -> bool:
    start = node.decorators[0].start if isinstance(node, DEFINITIONS) and node.decorators else node.start
    return start <= at.start and at.end <= node.end


def words(root: Node) -> Iterator[str]:
    """Yields a node's code with no trace of layout. A block counts by its header alone."""
    pending = [root]
    while pending:
        node = pending.pop()
        below = [child for child in children(node) if not isinstance(child, (nodes.Statement, nodes.Header))]
        if isinstance(node, nodes.FString):
            # A formatter joins adjacent strings, which moves the borders between their parts.
            yield "".join("".join(str(part.value).split()) for part in below if isinstance(part, nodes.Constant))
            below = [part for part in below if not isinstance(part, nodes.Constant)]
        yield f"{type(node).__name__}/{len(below)}"
        kind: type = type(node)
        values = (getattr(node, name) for name in _spelled_fields(kind))
        yield from (_spelling(value) for value in values if not isinstance(value, Node))
        pending += reversed(below)


@cache
def _spelled_fields(kind: type) -> list[str]:
    return [field.name for field in fields(kind) if field.name in _SPELLED]


def _spelling(value: object) -> str:
    if isinstance(value, str):
        return repr(" ".join(value.split()))  # A formatter indents docstrings anew.
    return hex(value) if type(value) is int else repr(value)  # `repr` refuses a huge integer.
