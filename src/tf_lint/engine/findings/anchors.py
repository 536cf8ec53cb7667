"""Works out the anchors of one file's findings."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from zlib import crc32

from tf_lint.core.anchor import Anchor
from tf_lint.core.spans import Spanned
from tf_lint.engine.findings.fingerprint import DEFINITIONS, describe, fingerprint, path_to, words
from tf_lint.syntax import nodes
from tf_lint.syntax.nodes import Node
from tf_lint.syntax.tree import Tree, children, walk
from tf_lint.trace.definitions import Class, Function, function_of
from tf_lint.trace.memo import remembered
from tf_lint.trace.trace import Trace

_STATEMENTS = (nodes.Statement, nodes.Header)
_IMPORTS = (nodes.Import, nodes.ImportFrom)
_WORD = re.compile(r"\w+")
_NAME = re.compile(r"(?<![\w.])\w+")
_CALLED = re.compile(r"(?<![\w.])(?:self\.|cls\.|super\()?(\w+)(?=\(|, *(?:self|cls)\))")


@dataclass
class _Alike:
    """The like statements of one scope, each with its number and its `after` digest."""

    kind: str
    members: dict[Node, tuple[int, str]] = field(default_factory=dict)

    @cached_property
    def digests(self) -> dict[Node, str]:
        return {member: _digest(" ".join(words(member))) for member in self.members}

    @cached_property
    def copies(self) -> Counter[str]:
        return Counter(self.digests.values())


class Anchors:
    def __init__(self, tree: Tree) -> None:
        self.trace: Trace | None = None
        """Tells what the file's names refer to, once the rules have run."""
        self._tree = tree
        self._bodies: dict[Node, str] = {}

    def identify(self, code: str, at: Spanned) -> tuple[str, Anchor]:
        """Returns the fingerprint and the anchor of a rule's finding at a place."""
        path = path_to(self._tree, at)
        described = describe(self._tree, at, path)
        around = [node for node in path if isinstance(node, DEFINITIONS)]
        holder = next((node for node in reversed(path) if isinstance(node, (*_STATEMENTS, nodes.Comment))), None)
        groups, outline = self._survey
        alike = groups.get(holder) if holder else None
        nth, after = alike.members[holder] if alike and holder else (1, "")
        statement = alike.digests[holder] if alike and holder else ""
        anchor = Anchor(
            scope=".".join(node.name.id for node in around),
            mark=fingerprint(code, alike.kind if alike else "", *described[len(around) :]),
            nth=nth,
            of=len(alike.members) if alike else 1,
            statement=statement,
            is_unique=not alike or alike.copies[statement] == 1,
            after=after,
            body=self._body(around[-1] if around else self._tree.module),
            borrowed=self._borrowed(holder) if alike and holder else "",
            outline=outline,
            uses_own_name=bool(alike and holder) and self._uses_own_name(holder),
        )
        return fingerprint(code, *described), anchor

    @cached_property
    def _survey(self) -> tuple[dict[Node, _Alike], str]:
        """Each statement's group, and the file's outline."""
        by_kind: dict[tuple[str, str], _Alike] = {}
        groups: dict[Node, _Alike] = {}
        latest: dict[str, tuple[str, Node | None, str]] = defaultdict(lambda: ("", None, ""))
        outline = {":"}
        pending: list[tuple[str, Node]] = [("", node) for node in reversed(self._tree.module.body)]
        while pending:
            scope, node = pending.pop()
            if isinstance(node, DEFINITIONS):
                scope = f"{scope}.{node.name.id}".lstrip(".")
            else:
                kind, (last_kind, last, after) = _kind(node), latest[scope]
                if kind != last_kind:
                    after = _digest(kind + (_gist(self._head(last)) if last else ""))
                latest[scope] = kind, node, after
                alike = groups[node] = by_kind.setdefault((scope, kind), _Alike(kind))
                alike.members[node] = len(alike.members) + 1, after
            outline.add(f"{scope}:{latest[scope][2]}")
            if isinstance(node, nodes.Header):
                pending += [(scope, child) for child in reversed(children(node)) if isinstance(child, _STATEMENTS)]
        return groups, " " + " ".join(sorted(outline))

    @cached_property
    def _own_names(self) -> set[str]:
        return _defined_in(self._tree)

    @cached_property
    def _top_names(self) -> set[str]:
        return {node.name.id for node in self._tree.module.body if isinstance(node, DEFINITIONS)}

    def _uses_own_name(self, statement: Node | None) -> bool:
        head = "" if statement is None or isinstance(statement, _IMPORTS) else self._head(statement)
        return self._without_own_names(head) != head

    def _without_own_names(self, text: str) -> str:
        text = _CALLED.sub(lambda called: "" if called[1] in self._own_names else called[0], text)
        return _NAME.sub(lambda name: "" if name[0] in self._top_names else name[0], text)

    def _borrowed(self, statement: Node) -> str:
        """Returns a digest that renaming another file's definition leaves as it is, or "" if the statement has none."""
        if self.trace is None:
            return ""
        codes = {}
        for node in walk(*children(statement), skip=_STATEMENTS):
            for value, _ in self.trace.readings(node)[:1] if isinstance(node, (nodes.Name, nodes.Attribute)) else ():
                found = value if isinstance(value, Class) else function_of(value)
                if found and found.tree is not self._tree:
                    codes[repr(found.name)] = _code_of(found)
        return _digest(" ".join(codes.get(word, word) for word in words(statement))) if codes else ""

    def _head(self, node: Node) -> str:
        return self._tree.source.text[node.start : node.header_end if isinstance(node, nodes.Header) else node.end]

    def _body(self, owner: nodes.Module | nodes.FunctionDef | nodes.ClassDef) -> str:
        """Returns a digest that renaming a definition, or moving the file and mending its imports, leaves as it is."""
        if owner not in self._bodies:
            parts: Sequence[Node] = [each for each in owner.body if not isinstance(each, _IMPORTS)]
            text = self._without_own_names(" ".join(map(self._tree.text, parts)))
            self._bodies[owner] = _digest(_gist(text))
        return self._bodies[owner]


@remembered
def _defined_in(tree: Tree) -> set[str]:
    return {node.name.id for node in tree.all(nodes.Compound) if isinstance(node, DEFINITIONS)}


@remembered
def _code_of(definition: Class | Function) -> str:
    """Returns a digest of a definition without its file's own names, or comments, which the cache does not watch."""
    statements = (node for node in walk(definition.node) if node is definition.node or isinstance(node, _STATEMENTS))
    spelled = _WORD.findall(" ".join(word for statement in statements for word in words(statement)))
    return _digest(" ".join(word for word in spelled if word not in _defined_in(definition.tree)))


def _kind(statement: Node) -> str:
    """Returns the name of the function that a statement calls, or else the statement's type."""
    call = getattr(statement, "value", None)
    while isinstance(call, nodes.Call):
        match call := call.function:
            case nodes.Name(id=name) | nodes.Attribute(name=name):
                return f"{name}()"
    return type(statement).__name__


def _gist(text: str) -> str:
    """Returns the words of some code, which a formatter hardly touches."""
    return " ".join(_WORD.findall(text)).lower()


def _digest(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"
