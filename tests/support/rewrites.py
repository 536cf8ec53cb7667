"""Ways to write a program differently without changing what it does. Each takes its text and a source of chance."""

import ast
import io
import itertools
import tokenize

from tf_lint.model.guesses import counts_epochs

# Words that a rule might look for in the text of a call or a class.
WORDS = [
    "add_metric",
    "add_loss",
    "dtype",
    "training",
    "seed",
    "trace",
    "version",
    "hasattr",
    "shuffle",
    "get_config",
    "float32",
    "axis",
    "super()",
]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def add_comments(text, chance):
    """Returns the text with a comment at the end of each line, and inside each call."""
    lines = io.StringIO(text).readlines()
    tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    in_strings = [span(node, text) for node in ast.walk(ast.parse(text)) if isinstance(node, ast.JoinedStr)]
    starts = [0, *itertools.accumulate(map(len, lines))]
    insertions = []
    for token in tokens:
        comment = "  # " + " ".join(chance.sample(WORDS, 6))
        if token.type == tokenize.NEWLINE:
            insertions.append((starts[token.start[0] - 1] + token.start[1], comment))
        elif token.string == "(":
            insertions.append((starts[token.end[0] - 1] + token.end[1], comment + "\n"))
    return inserted(text, [each for each in insertions if not any(a < each[0] < b for a, b in in_strings)])


def add_brackets(text, chance):
    """Returns the text with brackets around half of its expressions."""
    nodes = [each for each in values_in(ast.parse(text)) if chance.random() < 0.5]
    # A generator may share its brackets with a call.
    nodes = [each for each in nodes if not isinstance(each, ast.GeneratorExp)]
    return inserted(text, [pair for each in nodes for pair in zip(span(each, text), "()", strict=True)])


def rename_locals(text, chance):
    """Returns the text with meaningless names for the variables of its functions.

    Parameters stay, since callers may name them. So does `epoch`, the one local whose name a rule is about.
    """
    tree, numbers = ast.parse(text), itertools.count(chance.randrange(100))
    for function in (each for each in ast.walk(tree) if isinstance(each, FUNCTIONS)):
        inside = [node for statement in function.body for node in ast.walk(statement)]
        names = [node for node in inside if isinstance(node, ast.Name)]
        own = {node.id for node in in_scope(function) if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
        own -= names_outside_expressions(function)
        new = {name: f"local_{next(numbers)}" for name in sorted(own) if not counts_epochs(name)}
        for node in names:
            node.id = new.get(node.id, node.id)
    return ast.unparse(tree) + "\n"


def split_conditions(text, chance):
    """Returns the text with `if a and b` as two nested tests, and the other tests worked out a line earlier."""
    tree, numbers = ast.parse(text), itertools.count(chance.randrange(100))

    class Splitter(ast.NodeTransformer):
        def visit_If(self, node):
            self.generic_visit(node)
            if isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.And) and not node.orelse:
                for test in reversed(node.test.values):
                    node.body = [ast.If(test, node.body, [])]
                return node.body
            if any(isinstance(each, ast.Name) and each.id == "__name__" for each in ast.walk(node.test)):
                return node
            name = f"holds_{next(numbers)}"
            earlier, node.test = ast.Assign([ast.Name(name, ast.Store())], node.test), ast.Name(name, ast.Load())
            return [earlier, node]

    return ast.unparse(ast.fix_missing_locations(Splitter().visit(tree))) + "\n"


def move_into_helpers(text, chance):
    """Returns the text with a third of the calls that it assigns or returns made in functions of their own."""
    tree, numbers, body = ast.parse(text), itertools.count(), []
    for top in tree.body:
        variables = {node.id for node in ast.walk(top) if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
        variables |= names_outside_expressions(top)
        for statement in (each for each in ast.walk(top) if isinstance(each, ast.Assign | ast.Return)):
            if is_movable(statement.value) and chance.random() < 1 / 3:
                read = {node.id for node in ast.walk(statement.value) if isinstance(node, ast.Name)}
                call = f"helper_{next(numbers)}({', '.join(sorted(read & variables))})"
                body += ast.parse(f"def {call}:\n    return {ast.unparse(statement.value)}").body
                statement.value = ast.parse(call).body[0].value
        body.append(top)
    return ast.unparse(ast.Module(body, [])) + "\n"


def is_movable(value):
    """Whether it is a call that means the same in another function."""
    bound_here = (ast.Lambda, ast.comprehension, ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Await)
    return isinstance(value, ast.Call) and not any(
        isinstance(node, bound_here) or (isinstance(node, ast.Name) and node.id in ("super", "locals", "vars"))
        for node in ast.walk(value)
    )


def names_outside_expressions(root):
    """Returns the names that parameters, imports, definitions and declarations bind."""
    found = set()
    for node in ast.walk(root):
        if isinstance(node, ast.Global | ast.Nonlocal):
            found.update(node.names)
        elif isinstance(node, ast.arg):
            found.add(node.arg)
        elif isinstance(node, ast.alias):
            found.add((node.asname or node.name).partition(".")[0])
        elif isinstance(getattr(node, "name", None), str):
            found.add(node.name)
    return found


def in_scope(node):
    """Yields the nodes of a function, without those of the functions and classes inside it."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, (*FUNCTIONS, ast.ClassDef)):
            yield child
            yield from in_scope(child)


def values_in(node):
    """Yields the expressions that may stand in brackets."""
    for child in ast.iter_child_nodes(node):
        is_part = isinstance(child, ast.Starred | ast.Slice) or (
            isinstance(node, ast.Subscript) and isinstance(child, ast.Tuple)
        )
        if isinstance(child, ast.expr) and not is_part and isinstance(getattr(child, "ctx", ast.Load()), ast.Load):
            yield child
        if not isinstance(child, ast.JoinedStr | ast.pattern):
            yield from values_in(child)


def span(node, text):
    """Returns where a node starts and ends in the text. Python counts its columns in bytes."""
    lines = io.StringIO(text).readlines()
    ends = ((node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset))
    return [sum(map(len, lines[: row - 1])) + len(lines[row - 1].encode()[:column].decode()) for row, column in ends]


def inserted(text, insertions):
    for offset, addition in sorted(insertions, reverse=True):
        text = text[:offset] + addition + text[offset:]
    return text


REWRITES = (add_comments, add_brackets, rename_locals, split_conditions, move_into_helpers)
