"""Labels that surely come one class after another."""

from collections import defaultdict
from collections.abc import Iterable

from tf_lint.library.preparation import SPLIT
from tf_lint.library.program import Program
from tf_lint.model.guesses import sounds_like_shuffling
from tf_lint.model.objects import LIST_FILLS
from tf_lint.model.tensors.regrouping import operation_name, trail
from tf_lint.syntax.questions import last_name
from tf_lint.trace.events import Call, Event, Operation
from tf_lint.trace.lineage import is_from, lineage, operands, operands_and_index
from tf_lint.trace.places import Loop
from tf_lint.trace.values import NONE, Carried, Computed, Const, Element, Item, Member, Sequence, Value, constant

_ENCODERS = ("to_categorical", "one_hot", "get_dummies", "cast")
_JOINS = ("append", "concat", "concatenate", "hstack", "vstack")
_FILLS = {"zeros": 0, "zeros_like": 0, "ones": 1, "ones_like": 1}
_SORTED_SETS = ("sklearn.datasets.load_iris", "sklearn.datasets.load_wine")
_LISTINGS = ("glob", "iglob", "iterdir", "listdir", "rglob", "scandir")


def sorted_by_class(labels: Value, program: Program) -> Event | None:
    """Returns what puts the labels in order of class, if nothing may have mixed them since."""
    forms = _forms(labels, program)
    shuffles = (call for each in forms for call in program.calls_with(each) if _may_reorder(call, each))
    if any(shuffles) or any(map(program.stores_on, forms)):
        return None
    for value in forms:
        if isinstance(value, Sequence):
            return _gathered(value, program)
        call = value.origin
        if isinstance(value, Item | Member) and (made := value.base.origin) and made.name in _SORTED_SETS:
            return made
        if call and (call.name == SPLIT or sounds_like_shuffling(call.name or "")):
            return None
        if isinstance(value, Element) or (isinstance(value, Item) and not _keeps_order(value)):
            return None
    root = forms[-1]
    if isinstance(root, Computed):
        return root.operation if _are_runs(_blocks(root)) else None
    call = root.origin
    is_repeated = call and call.name == "numpy.repeat" and call.arguments and _lists_classes(call.values[0])
    return call if is_repeated or _are_runs(_blocks(root)) else None


def _forms(labels: Value, program: Program) -> list[Value]:
    forms = trail(labels, *_ENCODERS)
    call = forms[-1].origin
    if call and call.method in ("fit_transform", "transform") and call.arguments and is_from(call.result, "sklearn"):
        return forms + _forms(call.values[0], program)
    return forms


def _may_reorder(call: Call, value: Value) -> bool:
    is_suspect = call.is_opaque or sounds_like_shuffling(last_name(call.node.function))
    return call.is_discarded and is_suspect and not isinstance(value, Const)


def _keeps_order(item: Item) -> bool:
    return isinstance(item.index, Sequence) and item.index.kind == "tuple" and item.index.items[1:] == (NONE,)


def _lists_classes(value: Value) -> bool:
    first = trail(value)[-1]
    if isinstance(first, Sequence):
        return first.is_exact and _are_runs([constant(each) for each in first.items])
    return operation_name(first.origin) in ("arange", "range")


def _are_runs(blocks: list[object]) -> bool:
    return len(blocks) > 1 and None not in blocks and len(set(blocks)) == len(blocks)


def _blocks(value: Value) -> list[object]:
    """Returns the one label of each block that is joined, with None for a block that may hold several."""
    value = next((each for each in trail(value) if isinstance(each, Sequence)), trail(value)[-1])
    call, name = value.origin, operation_name(value.origin)
    if isinstance(value, Sequence):
        return [constant(value.items[0]) if len(set(value.items)) == 1 else None]
    if isinstance(value, Computed) and len(value.operation.operands) == 2:
        return _combined(value.operation)
    if call is None or call.name is None or not call.arguments:
        return [None]
    if name in _JOINS:
        parts = call.values[:2] if name == "append" else list(getattr(call.values[0], "items", ()))
        is_exact = name == "append" or (isinstance(call.values[0], Sequence) and call.values[0].is_exact)
        is_down = name == "hstack" or call.lacks("axis", 2 if name == "append" else 1) or call.value("axis") == Const(0)
        return [label for each in parts for label in _blocks(each)] if is_exact and is_down else [None]
    return [constant(call.value("fill_value", 1)) if name == "full" else _FILLS.get(name)]


def _combined(operation: Operation) -> list[object]:
    """`[0] * n + [1] * m` joins lists, and `2 * np.ones(n)` fills an array."""
    left, right = operation.operands
    if operation.operator == "+" and all(map(_is_list, (left, right))):
        return _blocks(left) + _blocks(right)
    if operation.operator != "*":
        return [None]
    for block, factor in ((left, right), (right, left)):
        if isinstance(block, Sequence):
            return _blocks(block)
        if operation_name(block.origin) == "ones":
            return [constant(factor)]
    return [None]


def _is_list(value: Value) -> bool:
    return isinstance(value, Sequence) or (isinstance(value, Computed) and any(map(_is_list, operands(value))))


def _gathered(labels: Sequence, program: Program) -> Call | None:
    """Returns the first `append` of a list that loops fill class by class."""
    lists: dict[Value | None, list[Call]] = defaultdict(list)
    for call in program.method_calls(*LIST_FILLS):
        if call.is_reachable and call.arguments:
            lists[call.receiver].append(call)
    alike = [calls for calls in lists.values() if {call.values[0] for call in calls} == set(labels.items)]
    return alike[0][0] if alike and not labels.is_exact and all(map(_fill_in_turn, alike)) else None


def _fill_in_turn(appends: list[Call]) -> bool:
    loops = [[loop for loop in call.place.around(Loop) if loop.is_repeated] for call in appends]
    if not all(loops) or any(call.method != "append" for call in appends):
        return False
    if len(appends) > 1:
        is_apart = len({each[0] for each in loops}) == len(loops) and all(len(each) == 1 for each in loops)
        return is_apart and _are_runs([constant(call.values[0]) for call in appends])
    if len(loops[0]) != 2:
        return False
    files, folders = loops[0]
    listing = list(lineage(files.iterable)) if files.iterable else []
    is_listing = any(operation_name(each.origin) in _LISTINGS for each in listing)
    drawn = _loops_behind(lineage(appends[0].values[0], sources=operands_and_index))
    return is_listing and folders in _loops_behind(listing) and drawn == {folders}


def _loops_behind(values: Iterable[Value]) -> set[Loop | None]:
    return {each.loop for each in values if isinstance(each, Element | Carried)}
