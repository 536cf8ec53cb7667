"""Python numbers, and the loops that change them. A trace holds such a number as a constant."""

from collections.abc import Iterator

from tf_lint.library.program import Program
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import structure, walk
from tf_lint.trace.events import Event, Operation
from tf_lint.trace.lineage import lineage, makers, operands
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import Branch, Loop
from tf_lint.trace.values import Carried, Computed, Const, Element, OneOf, Result, Unknown, Value, constant

_COUNTING = ("builtins.range", "builtins.enumerate", "itertools.count", "tqdm.trange", "tqdm.auto.trange")
_CONVERSIONS = ("builtins.int", "builtins.float", "builtins.len")
_OF_NUMBERS = ("builtins.min", "builtins.max", "builtins.abs", "math.exp", "math.cos", "math.sqrt", "math.pow")
_DRAWS = ("random.random", "random.uniform", "time.time")
# These keep distinct numbers distinct; `%` and `//` leave only a few.
_SPREADING = ("+", "-", "*", "/", "**")


@remembered
def is_python_number(value: Value) -> bool:
    if isinstance(value, Const):
        return isinstance(value.value, int | float)
    if isinstance(value, Element):
        return value.iterable.is_made_by(*_COUNTING)
    if isinstance(value, Computed) and value.operation.operator in (*_SPREADING, "%", "//"):
        # The `epochs` of `(epoch + 1) / epochs` is a number, since `epoch` comes from `range(epochs)`.
        numbers = list(filter(is_python_number, operands(value)))
        others = (part for part in operands(value) if part not in numbers)
        return all(any(c.name == "builtins.range" and part in c.values for c in makers(*numbers)) for part in others)
    name = value.call.name if isinstance(value, Result) else None
    if name in _OF_NUMBERS or isinstance(value, OneOf | Carried):
        return all(map(is_python_number, operands(value)))
    return name in _CONVERSIONS or name in _DRAWS


@remembered
def began_as_number(value: Value) -> bool:
    """Whether it is a Python number, unless code that was not followed has replaced it."""
    if isinstance(value, Computed | Carried):
        return began_as_number(next(operands(value), Unknown()))
    known = [option for option in value.options if not isinstance(option, Unknown)]
    return bool(known) and all(map(began_as_number, known)) if isinstance(value, OneOf) else is_python_number(value)


def changing_loops(value: Value, program: Program) -> Iterator[Loop]:
    """Yields the loops on each pass of which the value is another Python number."""
    for each in lineage(value, sources=_spread_from) if is_python_number(value) else ():
        if isinstance(each, Element) or (isinstance(each, Carried) and any(_updates(each, program))):
            yield from filter(None, [each.loop])
        elif each.origin and each.origin.name in _DRAWS:
            yield from list(each.origin.place.around(Loop))[:1]


def is_scaled_by(loop: Loop, value: Value, program: Program) -> bool:
    """Whether each pass multiplies the value by a whole number, as for a pyramid's levels. That cannot go on long."""
    carried = (each for each in lineage(value) if isinstance(each, Carried) and each.loop is loop)
    products = (update for each in carried for update in _updates(each, program) if update.operator == "*")
    return any(isinstance(constant(factor), int) for each in products for factor in each.operands)


def updated_target(event: Event) -> nodes.Expression | None:
    """Returns the `n` of `n += 1` or `n = n + 1`, if the event is part of such a statement."""
    node = event.node
    statement = node if isinstance(node, nodes.Statement) else event.frame.tree.enclosing(node, nodes.Statement)
    if not isinstance(statement, nodes.Assign) or statement.value is None:
        return statement.target if isinstance(statement, nodes.AugmentedAssign) else None
    target = statement.targets[0]
    return target if structure(target) in map(structure, walk(statement.value)) else None


def _spread_from(value: Value) -> Iterator[Value]:
    """Returns the numbers of which each change is a change of the value."""
    is_spread = isinstance(value, Computed) and value.operation.operator in _SPREADING
    is_applied = value.is_made_by(*_OF_NUMBERS, "builtins.float")
    return filter(is_python_number, operands(value) if is_spread or is_applied else ())


def _updates(carried: Carried, program: Program) -> Iterator[Operation]:
    """Yields the arithmetic of Python numbers with which every pass replaces a loop's variable."""
    for each in program.within(carried.loop, Operation):
        if carried in each.operands and each.operator in _SPREADING and all(map(is_python_number, each.operands)):
            is_tested = any(isinstance(place, Branch) for place in each.place.between(carried.loop))
            if updated_target(each) and not is_tested:
                yield each
