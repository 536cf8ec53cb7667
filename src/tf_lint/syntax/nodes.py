"""The nodes of the syntax tree.

`start` and `end` are offsets into the source's text. As in Python's `ast`, an expression's span leaves out the
parentheses around it, except for a tuple or a generator expression. Child fields are in source order.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(slots=True, eq=False)
class Node:
    start: int
    end: int


class Expression(Node):
    __slots__ = ()


class Statement(Node):
    __slots__ = ()


@dataclass(slots=True, eq=False)
class Name(Expression):
    id: str


@dataclass(slots=True, eq=False)
class Constant(Expression):
    """Adjacent strings are one constant."""

    value: str | int | float | bool | None


@dataclass(slots=True, eq=False)
class OtherLiteral(Expression):
    """A literal whose value no rule needs."""

    kind: Literal["bytes", "number", "ellipsis", "string"]


@dataclass(slots=True, eq=False)
class Placeholder(Expression):
    """`{value!r:spec}` in an f-string. It is plain with no conversion, `=` or format; `nested` is in its format."""

    value: Expression
    is_plain: bool
    nested: list[Expression]


@dataclass(slots=True, eq=False)
class FString(Expression):
    parts: list[Constant | Placeholder]


@dataclass(slots=True, eq=False)
class Attribute(Expression):
    value: Expression
    name: str


@dataclass(slots=True, eq=False)
class Subscript(Expression):
    value: Expression
    index: Expression


@dataclass(slots=True, eq=False)
class Slice(Expression):
    lower: Expression | None
    upper: Expression | None
    step: Expression | None


@dataclass(slots=True, eq=False)
class Argument(Node):
    """Spans its keyword or stars, and any parentheses around its value, but not its comma."""

    keyword: str | None
    star: Literal["", "*", "**"]
    value: Expression


@dataclass(slots=True, eq=False)
class Call(Expression):
    function: Expression
    arguments: list[Argument]


@dataclass(slots=True, eq=False)
class UnaryOp(Expression):
    operator: str
    operand: Expression


@dataclass(slots=True, eq=False)
class BinaryOp(Expression):
    left: Expression
    operator: str
    right: Expression


@dataclass(slots=True, eq=False)
class BooleanOp(Expression):
    left: Expression
    operator: Literal["and", "or"]
    right: Expression


@dataclass(slots=True, eq=False)
class Comparison(Expression):
    left: Expression
    operators: list[str]
    """As written, with one space in `is not` and `not in`."""
    comparators: list[Expression]


@dataclass(slots=True, eq=False)
class IfExpression(Expression):
    body: Expression
    test: Expression
    orelse: Expression


@dataclass(slots=True, eq=False)
class Starred(Expression):
    value: Expression


@dataclass(slots=True, eq=False)
class Collection(Expression):
    kind: Literal["tuple", "list", "set"]
    items: list[Expression]


@dataclass(slots=True, eq=False)
class Entry(Node):
    """`key: value`, or `**value` when there is no key."""

    key: Expression | None
    value: Expression


@dataclass(slots=True, eq=False)
class Dict(Expression):
    entries: list[Entry]


@dataclass(slots=True, eq=False)
class ForClause(Node):
    target: Expression
    iterable: Expression
    conditions: list[Expression]


@dataclass(slots=True, eq=False)
class Comprehension(Expression):
    kind: Literal["list", "set", "dict", "generator"]
    key: Expression | None
    element: Expression
    clauses: list[ForClause]


@dataclass(slots=True, eq=False)
class NamedExpression(Expression):
    target: Name
    value: Expression


@dataclass(slots=True, eq=False)
class Await(Expression):
    value: Expression


@dataclass(slots=True, eq=False)
class Yield(Expression):
    value: Expression | None
    is_from: bool


@dataclass(slots=True, eq=False)
class Parameter(Node):
    """Spans from its stars or name to the end of its default."""

    name: str
    kind: Literal["positional-only", "normal", "*", "keyword-only", "**"]
    annotation: Expression | None
    default: Expression | None


@dataclass(slots=True, eq=False)
class Lambda(Expression):
    parameters: list[Parameter]
    body: Expression


@dataclass(slots=True, eq=False)
class ExpressionStatement(Statement):
    value: Expression


@dataclass(slots=True, eq=False)
class Assign(Statement):
    """Also `x: int = 1`, `x: int` and `type X = int`."""

    targets: list[Expression]
    annotation: Expression | None
    value: Expression | None


@dataclass(slots=True, eq=False)
class AugmentedAssign(Statement):
    target: Expression
    operator: str  # Without its `=`.
    value: Expression


@dataclass(slots=True, eq=False)
class Return(Statement):
    value: Expression | None


@dataclass(slots=True, eq=False)
class Raise(Statement):
    exception: Expression | None
    cause: Expression | None


@dataclass(slots=True, eq=False)
class Assert(Statement):
    test: Expression
    message: Expression | None


@dataclass(slots=True, eq=False)
class Delete(Statement):
    targets: list[Expression]


@dataclass(slots=True, eq=False)
class Keyword(Statement):
    word: Literal["pass", "break", "continue"]


@dataclass(slots=True, eq=False)
class Declaration(Statement):
    word: Literal["global", "nonlocal"]
    names: list[str]


@dataclass(slots=True, eq=False)
class Alias(Node):
    name: str  # Dotted, or `*`.
    asname: str | None


@dataclass(slots=True, eq=False)
class Import(Statement):
    aliases: list[Alias]


@dataclass(slots=True, eq=False)
class ImportFrom(Statement):
    level: int
    module: str  # Empty in `from . import x`.
    aliases: list[Alias]


@dataclass(slots=True, eq=False)
class Header(Node):
    """A block, which ends with its last statement, before any comment. Its header ends just after the colon."""

    header_end: int


class Compound(Statement, Header):
    __slots__ = ()


@dataclass(slots=True, eq=False)
class If(Compound):
    """An `elif` is an `If` alone in `orelse`."""

    test: Expression
    body: list[Statement]
    orelse: list[Statement]


@dataclass(slots=True, eq=False)
class For(Compound):
    target: Expression
    iterable: Expression
    body: list[Statement]
    orelse: list[Statement]
    bound: list[str]
    """The names that its target and body bind, sorted."""


@dataclass(slots=True, eq=False)
class While(Compound):
    test: Expression
    body: list[Statement]
    orelse: list[Statement]
    bound: list[str]


@dataclass(slots=True, eq=False)
class WithItem(Node):
    manager: Expression
    target: Expression | None


@dataclass(slots=True, eq=False)
class With(Compound):
    items: list[WithItem]
    body: list[Statement]


@dataclass(slots=True, eq=False)
class Handler(Header):
    exception: Expression | None
    name: str | None
    body: list[Statement]


@dataclass(slots=True, eq=False)
class Try(Compound):
    body: list[Statement]
    handlers: list[Handler]
    orelse: list[Statement]
    finalbody: list[Statement]


@dataclass(slots=True, eq=False)
class Case(Header):
    captures: list[str]
    """The names that its pattern binds. The pattern is a wildcard if it matches anything."""
    is_wildcard: bool
    guard: Expression | None
    body: list[Statement]


@dataclass(slots=True, eq=False)
class Match(Compound):
    subject: Expression
    cases: list[Case]


@dataclass(slots=True, eq=False)
class FunctionDef(Compound):
    """Starts at `def` or `async`; its decorators lie before `start`."""

    decorators: list[Expression]
    name: Name
    parameters: list[Parameter]
    returns: Expression | None
    body: list[Statement]
    bound: list[str]
    """Its local names, sorted: parameters and all that its body binds, less those declared global or nonlocal."""
    globals: list[str]
    is_generator: bool


@dataclass(slots=True, eq=False)
class ClassDef(Compound):
    """Starts at `class`; its decorators lie before `start`."""

    decorators: list[Expression]
    name: Name
    arguments: list[Argument]
    body: list[Statement]
    bound: list[str]


@dataclass(slots=True, eq=False)
class Comment(Node):
    """From `#` to the end of its line."""

    text: str


@dataclass(slots=True, eq=False)
class Unparsed(Statement):
    """Stands for a file or a cell that could not be parsed. It spans the fault, not the whole text."""

    cause: Literal["syntax", "python2", "tabs", "null-byte", "too-deep", "many-strings"]
    detail: str


@dataclass(slots=True, eq=False)
class Module(Node):
    body: list[Statement]
    comments: list[Comment]
    bound: list[str]
