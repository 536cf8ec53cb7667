"""What a function may lead to, judged without running it, from the names that it reads."""

from collections.abc import Iterable
from enum import IntEnum

from tf_lint.syntax import nodes
from tf_lint.syntax.questions import dotted_name
from tf_lint.syntax.scopes import bound_name, imported_path
from tf_lint.syntax.tree import walk
from tf_lint.trace.definitions import Class, Function, function_of
from tf_lint.trace.interpreter import names
from tf_lint.trace.interpreter.machine import Machine
from tf_lint.trace.interpreter.state import snapshot
from tf_lint.trace.lineage import leaves, root_symbol
from tf_lint.trace.memo import remembered
from tf_lint.trace.values import Instance, Value

_MAX_FUNCTIONS = 100


class Concern(IntEnum):
    NONE = 0
    LIBRARY = 1
    """It may use the library, or arrays."""
    NOTABLE = 2
    """It may make or use a notable object, such as a model."""


def concern_of(machine: Machine, function: Function, given: Iterable[Value]) -> Concern:
    """Returns the most that the function, its arguments or the functions nearest behind them may touch."""
    concern, pending = _judge(machine, [function, *given])
    seen, known = {each.node for each in pending}, _known(machine)
    for index, each in enumerate(pending):
        if concern is Concern.NOTABLE or index == _MAX_FUNCTIONS:
            break
        if each.node not in known:
            known[each.node] = _used_by(machine, each)
        own, callees = known[each.node]
        concern = max(concern, own)
        pending += {callee.node: callee for callee in callees if callee.node not in seen}.values()
        seen.update(callee.node for callee in callees)
    return concern


@remembered
def _known(machine: Machine) -> dict[nodes.Node, tuple[Concern, list[Function]]]:
    """Returns the answers that `_used_by` has given."""
    return {}


def _used_by(machine: Machine, function: Function) -> tuple[Concern, list[Function]]:
    """Returns what a function's own body touches, and the project's functions that it names."""
    body = function.node.body
    inside = list(walk(*body) if isinstance(body, list) else walk(body))
    imports = (node for node in inside if isinstance(node, nodes.Import | nodes.ImportFrom))
    paths = {bound_name(alias): imported_path(alias, node) for node in imports for alias in node.aliases}
    chains = dict.fromkeys(filter(None, map(dotted_name, inside)))
    meanings = {chain: _meaning(machine, chain, function, paths) for chain in chains}
    concern, callees = _judge(machine, filter(None, meanings.values()))
    called = (node.function for node in inside if isinstance(node, nodes.Call))
    methods = (each for each in called if isinstance(each, nodes.Attribute))
    if any(each.name in machine.externals.notable_words and not meanings.get(dotted_name(each)) for each in methods):
        concern = Concern.NOTABLE
    return concern, callees


def _meaning(machine: Machine, chain: str, function: Function, imported: dict[str, str]) -> Value | None:
    """Returns what `a.b.c` means in a function, or None if that depends on the call."""
    first, *rest = chain.split(".")
    parameters = [each.name for each in function.node.parameters]
    if path := imported.get(first):
        first, *inner = path.lstrip(".").split(".")
        level, rest = len(path) - len(path.lstrip(".")), inner + rest
        value = names.find_module(machine, first, level, function.tree.source.path)
    elif function.owner and parameters[:1] == [first] and len(rest) == 1:
        return function.owner.find(rest[0])
    elif first in getattr(function.node, "bound", parameters):
        return None
    else:
        value = names.read(machine, function.scope, first)
    for name in rest:
        value = names.module_member(machine, value, name)
    return value


def _judge(machine: Machine, values: Iterable[Value]) -> tuple[Concern, list[Function]]:
    """Returns what the values themselves are of, and the project's functions that they hold."""
    concern, functions = Concern.NONE, list[Function]()
    for value in (leaf for each in values for leaf in leaves(snapshot(each))):
        cls = value.cls if isinstance(value, Instance) else value
        root = root_symbol(value)
        if machine.externals.is_notable(value):
            concern = Concern.NOTABLE
        elif (root and root.root in machine.externals.data_roots) or (isinstance(cls, Class) and cls.library_base):
            concern = max(concern, Concern.LIBRARY)
        elif isinstance(cls, Class):
            members = (member for base in cls.project_mro for member in base.members.values())
            functions += filter(None, map(function_of, members))
        elif function := function_of(value):
            functions.append(function)
    return concern, functions
