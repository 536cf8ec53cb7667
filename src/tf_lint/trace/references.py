"""Functions and methods that are handed on instead of called, as in `tf.py_function(metric.reset_state, [], [])`.

Whoever gets one may call it at any time, so a rule that reports the absence of a call must count these too.
"""

from collections.abc import Iterator
from typing import NamedTuple

from tf_lint.syntax import nodes
from tf_lint.syntax.questions import word_of
from tf_lint.syntax.tree import Tree
from tf_lint.trace.definitions import Method
from tf_lint.trace.events import Call, Store
from tf_lint.trace.lineage import leaves
from tf_lint.trace.memo import remembered
from tf_lint.trace.trace import Trace
from tf_lint.trace.values import Member, Symbol, Unknown, Value, constant

_ONLY_LOOK = ("builtins.callable", "builtins.print", "builtins.repr", "builtins.str")
_BY_NAME = ("operator.methodcaller", "operator.attrgetter")


class _Reference(NamedTuple):
    name: str
    receiver: Value | None


def handed_functions(trace: Trace) -> set[str]:
    """Returns the canonical names of the library functions that are handed on."""
    return {each.name for each in _references(trace) if each.receiver is None}


def hands_on_function(trace: Trace, *names: str) -> bool:
    return not handed_functions(trace).isdisjoint(names)


def owners_of_handed(trace: Trace, *methods: str) -> list[Value]:
    """Returns the objects of which one of these methods is handed on. An unbound method has an unknown one."""
    return [each.receiver for each in _references(trace) if each.name in methods and each.receiver]


def hands_on_method(owner: Value, trace: Trace, *methods: str) -> bool:
    return any(owner in each.options for each in owners_of_handed(trace, *methods))


def mentions(trace: Trace, *words: str) -> bool:
    """Whether a name, attribute or whole string in the file or its imports is one of these, run or not."""
    return any(not each.isdisjoint(words) for each in trace.imports.summaries(trace.tree, _words))


@remembered
def _words(tree: Tree) -> set[str | None]:
    kinds = (nodes.Name, nodes.Attribute, nodes.Alias, nodes.Constant)
    return {word_of(node) for kind in kinds for node in tree.all(kind)}


@remembered
def _references(trace: Trace) -> list[_Reference]:
    return list(_find(trace))


def _find(trace: Trace) -> Iterator[_Reference]:
    calls = [call for call in trace.events(Call) if call.name not in _ONLY_LOOK]
    given = [argument.value for call in calls for argument in call.arguments]
    stored = [store.value for store in trace.events(Store)]
    returned = [frame.returned for frame in trace.standalone_frames if frame.returned]
    for value in (leaf for each in (*given, *stored, *returned) for leaf in leaves(each)):
        if isinstance(value, Member):
            yield _Reference(value.name, value.base)
        elif isinstance(value, Method):
            yield _Reference(value.function.name, value.receiver)
        elif isinstance(value, Symbol) and value.owner:
            yield _Reference(value.name.rpartition(".")[2], Unknown())
        elif isinstance(value, Symbol):
            yield _Reference(value.name, None)
    for call in calls:
        if call.name in _BY_NAME and call.arguments:
            yield _Reference(str(constant(call.arguments[0].value)), Unknown())
