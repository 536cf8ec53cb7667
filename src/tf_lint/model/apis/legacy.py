"""The environment variable that turns `tf.keras` into Keras 2."""

import re

from tf_lint.core.spans import Span
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name, string_of
from tf_lint.syntax.tree import Tree, walk

SWITCH = "TF_USE_LEGACY_KERAS"
# In `%env`, `export`, a command, a Dockerfile's `ENV` or a YAML file, none of which has a syntax tree.
_SETTING = re.compile(rf"""^([^#\r\n]*?)\b({SWITCH})["']?\s*[=: ]\s*["']?(?:1|[Tt]rue)\b""", re.MULTILINE)
# Before the name stands a word of a sentence that only speaks of it.
_PROSE = re.compile(r"""(?:[\s"']|^)(?!export\b|(?i:env)\b|RUN\b)[A-Za-z]+\s+`?$""")


def legacy_switches(tree: Tree) -> list[Span]:
    """Returns where a file turns it on."""
    text = tree.source.text
    if SWITCH not in text:
        return []
    starts = {each.start(2) for each in _SETTING.finditer(text) if not _PROSE.search(each[1])}
    starts |= {text.rfind(SWITCH, 0, node.end) for node in tree.all(nodes.Node) if _turns_on(node)}
    return [Span(start, start + len(SWITCH)) for start in sorted(starts)]


def _turns_on(node: nodes.Node) -> bool:
    """Whether it sets the variable as an item, an entry of a dict, a keyword, or with `setdefault` or `putenv`."""
    name: str | None
    value: nodes.Node | None
    match node:
        case nodes.Assign(targets=[nodes.Subscript(index=key)], value=value) | nodes.Entry(key=key, value=value):
            name = string_of(key)
        case nodes.Call(arguments=[first, second]) if last_name(node.function) not in ("get", "getenv", "pop"):
            name, value = string_of(first.value), second.value
        case nodes.Argument():
            name, value = node.keyword, node.value
        case _:
            return False
    return name == SWITCH and string_of(value) in ("1", "True", "true")


def needs_switch(tree: Tree) -> bool:
    """Returns whether a file turns it on, or raises an error that tells its user to."""
    if SWITCH not in tree.source.text:
        return False
    said = (string_of(node) or "" for node in walk(*tree.all(nodes.Raise)))
    return bool(legacy_switches(tree)) or any(f"{SWITCH}=1" in each for each in said)
