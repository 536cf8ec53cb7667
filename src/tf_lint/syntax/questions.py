"""Small questions about how code is written."""

import re

from tf_lint.syntax import nodes

PATCHERS = ("object", "patch", "setattr")
"""The last names of `patch`, `patch.object` and `monkeypatch.setattr`, which put a mock in the place of a name."""


def is_number(node: nodes.Node) -> bool:
    """Whether it is a number, or arithmetic of numbers only."""
    if isinstance(node, nodes.BinaryOp):
        return is_number(node.left) and is_number(node.right)
    if isinstance(node, nodes.UnaryOp):
        return node.operator != "not" and is_number(node.operand)
    return isinstance(node, nodes.Constant) and type(node.value) in (int, float)


def string_of(node: nodes.Node | None) -> str | None:
    return node.value if isinstance(node, nodes.Constant) and isinstance(node.value, str) else None


def last_name(node: nodes.Node) -> str:
    """Returns `b` for `b` and for `a.b`, and an empty string for any other node."""
    if isinstance(node, nodes.Name):
        return node.id
    return node.name if isinstance(node, nodes.Attribute) else ""


def dotted_name(node: nodes.Node | None) -> str:
    """Returns `a.b.c` for that chain of attributes, and an empty string for any other node."""
    if isinstance(node, nodes.Attribute):
        return (base := dotted_name(node.value)) and f"{base}.{node.name}"
    return node.id if isinstance(node, nodes.Name) else ""


def variable_name_for(class_name: str) -> str:
    """Returns `layer_norm` for `LayerNorm`, and `relu` for `ReLU`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", class_name).lower()


def word_of(node: nodes.Node) -> str | None:
    """Returns the `f` of `f`, `a.f`, `import f` or `"f"`."""
    return node.name if isinstance(node, nodes.Alias) else last_name(node) or string_of(node)


def is_docstring(statement: nodes.Statement) -> bool:
    """Whether it is a bare constant, which does nothing when it runs."""
    return isinstance(statement, nodes.ExpressionStatement) and isinstance(statement.value, nodes.Constant)
