"""Where the program writes into an array or a frame, itself or through a view of it."""

from tf_lint.library.program import Program
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import uses_of
from tf_lint.trace.events import Call, Operation, Store
from tf_lint.trace.lineage import leaves, lineage, operands
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import Loop
from tf_lint.trace.values import NONE, Element, Item, Member, OneOf, Value

_RESIZING = frozenset(
    {"append", "clear", "extend", "insert", "pop", "putalpha", "remove", "setdefault", "thumbnail", "update"}
)
_VIEWS = ("ravel", "reshape", "squeeze", "transpose")


def may_resize(call: Call) -> bool:
    return call.method in _RESIZING or call.argument("inplace") is not None


def is_rearranged(listed: Value, program: Program) -> bool:
    """Whether a list that a library gave may gain, lose or reorder its items."""
    calls = program.calls_on(listed)
    is_called = any(may_resize(each) or each.method in ("reverse", "sort") for each in calls)
    return is_called or id(listed) in _updated(program)


def stores_into(value: Value, program: Program) -> list[Store]:
    return _stores_by_target(program).get(id(value), [])


@remembered
def written_values(program: Program) -> set[int]:
    """Returns the ids of the values that are written into in any way."""
    return _stores_by_target(program).keys() | otherwise_written(program)


@remembered
def otherwise_written(program: Program) -> set[int]:
    """Returns the ids of the values that are changed by `del` or an operator, themselves or through a view."""
    return set(map(id, lineage(*_updated(program).values(), sources=_viewed)))


@remembered
def _updated(program: Program) -> dict[int, Value]:
    """Returns by id the values that `del` changes, or an operator, as a function's `x /= 2` does its caller's."""
    updates = (each for each in program.events(Operation) if isinstance(each.node, nodes.AugmentedAssign))
    targets = [each.operands[0] for each in updates if _is_shared(each.operands[0], each) or _has_alias(each)]
    deleted = (target for each in program.tree.all(nodes.Delete) for target in each.targets)
    bases = (target.value for target in deleted if isinstance(target, nodes.Subscript))
    targets += [reading.value for base in bases for reading in program.readings(base)]
    return {id(each): each for each in targets}


@remembered
def _stores_by_target(program: Program) -> dict[int, list[Store]]:
    found: dict[int, list[Store]] = {}
    for store in (*program.events(Store), *program.import_events(Store)):
        for target in lineage(store.base, sources=_viewed) if store.base else ():
            found.setdefault(id(target), []).append(store)
    return found


def _is_shared(value: Value, update: Operation) -> bool:
    is_argument = any(each is value for each in update.frame.arguments.values())
    listed = (item for loop in update.place.around(Loop) for item in leaves(loop.iterable or NONE))
    # What the function hands back takes the place of the old array.
    return isinstance(value, Element) or value in listed or (is_argument and update.frame.returned is None)


def _has_alias(update: Operation) -> bool:
    """Whether the variable was given another's array, as by `z = x`, and that other is read afterwards."""
    tree, target = update.frame.tree, update.node.target if isinstance(update.node, nodes.AugmentedAssign) else None
    bindings = tree.scopes.bindings_of(target) if isinstance(target, nodes.Name) else []
    scope = tree.enclosing(update.node, nodes.FunctionDef) or tree.module
    others = (each.value.id for each in bindings if isinstance(each.value, nodes.Name))
    return any(use.start > update.node.end for name in others for use in uses_of(name, scope))


def _viewed(value: Value) -> list[Value]:
    if isinstance(value, Item | Element | Member | OneOf):
        return list(operands(value))
    call = value.origin
    return [call.receiver] if call and call.receiver and call.method in _VIEWS else []
