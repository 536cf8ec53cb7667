"""Edits to expressions."""

import re
from dataclasses import replace

from tf_lint.fixes.code import Code, Part, as_code, as_operand, compose, written
from tf_lint.fixes.lines import Lines
from tf_lint.fixes.patch import Patch, splice
from tf_lint.syntax import nodes
from tf_lint.syntax.nodes import Expression

_OPERATIONS = (
    *(nodes.Attribute, nodes.Call, nodes.UnaryOp, nodes.BinaryOp, nodes.BooleanOp, nodes.Comparison),
    *(nodes.Await, nodes.Starred, nodes.IfExpression),
)
_JOINED_WORDS = re.compile(r"\w\w")


def replace_expression(lines: Lines, old: Expression, code: Code) -> Patch:
    text, parent = code.text or "", lines.tree.parent(old)
    left, right = lines.text[max(old.start - 1, 0) : old.start], lines.text[old.end : old.end + 1]
    if is_lone_generator(lines, old):
        text = f"({text})"
    elif left + right != "()" and (
        isinstance(parent, _OPERATIONS) or (type(parent) is nodes.Subscript and parent.value is old)
    ):
        text = as_operand(text, is_receiver=isinstance(parent, nodes.Attribute))
    before, after = (" " if _JOINED_WORDS.match(pair) else "" for pair in (left + text[:1], text[-1:] + right))
    return splice(
        lines, old.start, old.end, written(lines, code and replace(code, text=text), old.start), before, after
    )


def append_call(lines: Lines, receiver: Expression, method: str, arguments: tuple[Part, ...]) -> Patch:
    call = compose(lines, f".{method}({', '.join(['{}'] * len(arguments))})", *arguments)
    text = lines.tree.text(receiver)
    is_chain = isinstance(receiver, (nodes.Name, nodes.Attribute, nodes.Call, nodes.Subscript))
    if is_chain or (as_operand(text, is_receiver=True) == text and not is_lone_generator(lines, receiver)):
        return splice(lines, receiver.end - 1, receiver.end, written(lines, call, receiver.end), before=text[-1])
    operand = as_operand(as_code(lines, receiver).text or "", is_receiver=True)
    return replace_expression(lines, receiver, call and replace(call, text=f"{operand}{call.text}"))


def is_lone_generator(lines: Lines, node: nodes.Node) -> bool:
    """Whether it is a generator whose parentheses are the call's, as in `sum(x for x in y)`."""
    argument = node if isinstance(node, nodes.Argument) else lines.tree.parent(node)
    call = lines.tree.parent(argument) if isinstance(argument, nodes.Argument) else None
    return isinstance(call, nodes.Call) and call.end == node.end
