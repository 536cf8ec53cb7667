"""The shapes that comments give to the inputs of a layer's `call`."""

from collections.abc import Iterator

from tf_lint.library.program import Program
from tf_lint.library.shapes import UNKNOWN, Shape, Source
from tf_lint.model.tensors.comments import INPUT, ShapeComment, parse
from tf_lint.source.positions import Locator, split_lines
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import is_docstring
from tf_lint.syntax.tree import Tree, walk
from tf_lint.trace.events import Event
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import Frame
from tf_lint.trace.values import Parameter, Value


@remembered
def locator_of(tree: Tree) -> Locator:
    return Locator(tree.source)


@remembered
def shape_comments(tree: Tree) -> dict[int, tuple[nodes.Comment, ShapeComment]]:
    """Returns the file's shape comments, by the offset at which their lines start."""
    parsed = ((comment, parse(comment)) for comment in tree.module.comments)
    return {locator_of(tree).line_at(comment.start).start: (comment, found) for comment, found in parsed if found}


def seed_of(parameter: Parameter, program: Program) -> Shape:
    function = parameter.function
    if function.name != "call" or function.tree is not program.tree:
        return UNKNOWN
    shape = seeds(program).get(function.node, {}).get(parameter.name)
    frames = (frame for frame in program.standalone_frames if frame.arguments.get(parameter.name) is parameter)
    frame = next(frames, None) if shape else None
    if shape is None or frame is None:
        return UNKNOWN
    start = Event(function.node, frame, -1)
    return Shape(shape.sizes, shape.is_open, Source(parameter.name, function.node.parameters[1], frame.path, start))


def built_for(parameter: Parameter, program: Program) -> Value | None:
    """Returns the input of `call`, if the parameter is the shape that Keras gives to the same layer's `build`."""
    function = parameter.function
    is_shape = function.name == "build" and function.signature.positional[1:] == (parameter.name,)
    forward = program.method_frame(function.owner, "call") if is_shape and function.owner else None
    return next(iter(forward.inputs), None) if forward else None


def is_seeded(frame: Frame, program: Program) -> bool:
    return frame.function is not None and frame.function.node in seeds(program)


@remembered
def seeds(program: Program) -> dict[nodes.Node, dict[str, Shape]]:
    tree = program.tree
    methods = [each for each in tree.all(nodes.FunctionDef) if each.name.id == "call"]
    found = ((method, dict(_stated(method, tree))) for method in methods if len(method.parameters) > 1)
    return {method: stated for method, stated in found if stated}


def _stated(method: nodes.FunctionDef, tree: Tree) -> Iterator[tuple[str, Shape]]:
    """Yields the inputs' shapes from comments above the first statement, or on it if it only renames an input."""
    comments, inputs = shape_comments(tree), [each.name for each in method.parameters[1:]]
    first = next((each for each in method.body if not is_docstring(each)), method.body[-1])
    own = comments.get(locator_of(tree).line_at(first.end).start)
    if own and own[1].shapes[0].has_batch and (renamed := _renamed(first)):
        yield renamed, own[1].shapes[0].shape
    for start, (comment, stated) in comments.items():
        if not method.start < comment.start < first.start or not stated.shapes[0].has_batch:
            continue
        on_line = [each.name for each in method.parameters[1:] if start <= each.start < comment.start]
        is_arrow, shape = stated.subject is None and len(stated.shapes) > 1, stated.shapes[0].shape
        if stated.subject and stated.subject in inputs:
            yield stated.subject, shape
        elif stated.subject == INPUT or (on_line and (is_arrow or stated.is_bare)):
            yield (on_line or inputs)[0], shape
        elif is_arrow and _reads(first, inputs) == inputs[:1]:
            yield inputs[0], shape
        elif stated.is_bare:
            # Right above a statement that has no comment of its own, a bare shape may be that statement's result.
            is_apart = len(split_lines(tree.source.text[comment.end : first.start])) > 2
            if own or is_apart:
                yield inputs[0], shape


def _renamed(statement: nodes.Statement) -> str | None:
    if isinstance(statement, nodes.Assign) and isinstance(statement.value, nodes.Name):
        return statement.value.id if isinstance(statement.targets[0], nodes.Name) else None
    return None


def _reads(statement: nodes.Statement, inputs: list[str]) -> list[str]:
    used = {node.id for node in walk(statement) if isinstance(node, nodes.Name)}
    return [name for name in inputs if name in used and name not in ("training", "mask")]
