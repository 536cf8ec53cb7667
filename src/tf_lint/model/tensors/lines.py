"""The lines of the linted file that a shape comment can describe, and the shape that holds on every run of each."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tf_lint.library.layers import INPUT, INPUT_SHAPES
from tf_lint.library.program import Fact, Program
from tf_lint.library.results import MODEL, SEQUENTIAL
from tf_lint.library.shapes import UNKNOWN, Shape, agreed
from tf_lint.library.tensor import shapes_in
from tf_lint.model.tensors.comments import ShapeComment
from tf_lint.model.tensors.inference import inference_of, tensor_of
from tf_lint.model.tensors.seeds import is_seeded, locator_of, shape_comments
from tf_lint.model.tensors.steps import Step
from tf_lint.model.tensors.survey import all_steps
from tf_lint.source.positions import LINE_END
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import Tree
from tf_lint.trace.events import Call
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import Frame, Place

_CLOSERS = re.compile(r"(?:[ \t]*[,)\]])*(?=[ \t]*(?:#|\r|\n|$))")


@dataclass(frozen=True, eq=False)
class ShapedLine(Fact):
    node: nodes.Node
    """A statement, or an item of a Sequential's list."""
    shape: Shape
    end: int | None
    """Where the code of its last line ends. None if other code follows it there."""
    comment: ShapeComment | None
    """The one that ends its last line and is about its result."""
    is_commented: bool
    """It has a shape comment on any of its lines, or right above."""
    changed_by: Step | None
    """A layer in it that is known to change a shape."""

    @classmethod
    def find(cls, program: Program) -> list[ShapedLine]:
        return _lines(program)


@remembered
def _lines(program: Program) -> list[ShapedLine]:
    if not all_steps(program):
        return []
    tree, inference = program.tree, inference_of(program)
    shapes: dict[nodes.Node, list[Shape]] = defaultdict(list)
    steps: dict[nodes.Node, list[Step]] = defaultdict(list)
    for step in all_steps(program):
        if not step.event.is_local or not is_described(step.event.place, program):
            continue
        is_listed = isinstance(step.event, Call) and inference.step(step.event) is None
        holder = step.node if is_listed else tree.enclosing(step.node, nodes.Statement)
        if is_listed:
            shapes[step.node].append(step.shape)
        if holder:
            steps[holder].append(step)
    statements: list[nodes.Assign | nodes.Return] = [*tree.all(nodes.Assign), *tree.all(nodes.Return)]
    for statement in statements:
        if isinstance(statement.value, nodes.Call | nodes.BinaryOp | nodes.Subscript):
            readings = [each for each in program.readings(statement.value) if is_described(each.place, program)]
            found = [tensor_of(each.value, program).shape for each in readings]
            if any(shape.source for shape in found):
                shapes[statement] = found
    # Of several that end one line, a comment there is about the outermost.
    owners = {end_of_code(node, tree): node for node in sorted(shapes, key=lambda node: (node.end, -node.start))}
    lines = (
        _line(node, agreed(each), node is owners[end_of_code(node, tree)], steps[node], tree)
        for node, each in shapes.items()
    )
    known = sorted((line for line in lines if line.shape.sizes), key=lambda line: line.node.end)
    return [
        replace(line, comment=None) if _looks_ahead(known, index, steps[line.node]) else line
        for index, line in enumerate(known)
    ]


def _looks_ahead(lines: list[ShapedLine], index: int, steps: list[Step]) -> bool:
    """Whether a comment's arrows start from the line's own result, and lead on to what the next lines make of it."""
    line = lines[index]
    if line.comment is None or len(line.comment.shapes) < 2:
        return False
    first, *later = line.comment.shapes
    if first.contradicts(line.shape) or not later[-1].contradicts(line.shape):
        return False
    if index + len(later) < len(lines) and not later[-1].contradicts(lines[index + len(later)].shape):
        return True
    inputs = [shape for step in steps for shape in shapes_in(step.given)]
    return bool(inputs) and all(map(first.contradicts, inputs))


def is_described(place: Place, program: Program) -> bool:
    """Whether shapes there count. Where a comment states a `call`'s input, only the run on that input does."""
    frames = list(place.around(Frame))
    if not place.is_reachable or frames[0].run.kind.is_hidden:
        return False
    seeded = [frame for frame in frames if is_seeded(frame, program)]
    return not seeded or seeded[0].call is None


def _changes_shape(step: Step) -> bool:
    output = step.shape
    if step.layer is None or output.is_open:
        return False
    before = next(shapes_in(step.given), UNKNOWN)
    # Running a whole model on data, as a training step does, is not model code.
    root = before.source.root if before.source else None
    is_symbolic = isinstance(root, Call) and root.name in (INPUT, SEQUENTIAL)
    if step.layer.is_a(MODEL) and not is_symbolic and step.event.frame.name != "call":
        return False
    return before.differs_from(output)


def _may_state_input(comment: ShapeComment, step: Step) -> bool:
    """Whether it is a bare shape beside an `input_shape=`, which may be the shape that goes in."""
    made = step.layer.origin if step.layer else None
    is_declared = made is not None and any(map(made.argument, INPUT_SHAPES))
    inputs = (shape for shape in shapes_in(step.given) if shape.sizes or shape.is_unknown)
    return is_declared and comment.is_bare and not all(map(comment.shapes[0].contradicts, inputs))


def end_of_code(node: nodes.Node, tree: Tree) -> int | None:
    """Returns where the code of its last line ends, or None if other code follows it there."""
    closers = _CLOSERS.match(tree.source.text, node.end)
    return closers.end() if closers else None


def _line(node: nodes.Node, shape: Shape, is_owner: bool, steps: list[Step], tree: Tree) -> ShapedLine:
    end = end_of_code(node, tree) if is_owner else None
    last = shape_comments(tree).get(locator_of(tree).line_at(node.end).start)
    # A formatter that splits a long call may leave its comment after the opening parenthesis.
    start = locator_of(tree).line_at(node.start).start
    if not last and (top := shape_comments(tree).get(start)) and top[1].shapes[-1].has_batch:
        last = top if tree.source.text[start : top[0].start].rstrip().endswith("(") else None
    targets = [tree.text(target) for target in node.targets] if isinstance(node, nodes.Assign) else []
    comment = last[1] if last and end and last[1].subject in (None, *targets) else None
    if comment and comment.shapes[-1].contradicts(shape) and any(_may_state_input(comment, step) for step in steps):
        comment = None
    changer = next(filter(_changes_shape, reversed(steps)), None)
    return ShapedLine(node, shape, end, comment, any(_comments_near(node, targets, tree)), changer)


def _comments_near(node: nodes.Node, targets: list[str], tree: Tree) -> Iterator[ShapeComment]:
    locator, comments = locator_of(tree), shape_comments(tree)
    first = locator.line_at(node.start).start
    starts = (first, *(end.end() for end in LINE_END.finditer(tree.source.text, first, node.end)))
    yield from (comments[start][1] for start in starts if start in comments)
    if first and (above := comments.get(start := locator.line_at(first - 1).start)):
        comment, stated = above
        # Above a `call`'s first line, `x: [B, 8]` is its input.
        is_result = stated.subject is None or (stated.subject in targets and len(stated.shapes) > 1)
        if is_result and not tree.source.text[start : comment.start].strip():
            yield stated
