"""Which probed function, class or method a call reaches, and where its arguments are written."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from tf_lint.library import contracts, table
from tf_lint.library.layers import INPUT
from tf_lint.library.program import Program
from tf_lint.library.spellings import Flavor
from tf_lint.model.apis.arguments import OutdatedArgument
from tf_lint.model.apis.objects import receiver_class
from tf_lint.model.contracts.modules import may_replace_builtin
from tf_lint.model.contracts.owners import (
    NEVER_OVERRIDDEN,
    is_of_known_class,
    is_public,
    is_rebound,
    is_unbound,
    numpy_class,
    only_base,
)
from tf_lint.model.contracts.things import thing_of
from tf_lint.model.network.naming import picked_layer
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import Tree, walk
from tf_lint.trace.definitions import Class
from tf_lint.trace.events import Argument, Call
from tf_lint.trace.memo import remembered
from tf_lint.trace.text import text_of
from tf_lint.trace.values import Instance, Member, Result, Symbol, constant


@dataclass(frozen=True)
class Callee:
    call: Call
    name: str
    """Canonical, as in `keras.Model.fit`."""
    flavor: Enum | None
    versions: frozenset[str]
    """Those that the project allows."""
    is_exact: bool = True
    """False for a method of an object that may be of a subclass, which could take other arguments."""

    @property
    def root(self) -> str:
        return self.name.partition(".")[0]

    @property
    def title(self) -> str:
        """Its name as a message gives it: `Dense`, `fit`, or `Dense.call` for a layer that is called."""
        *_, owner, last = self.name.split(".")
        return f"{owner}.call" if last == "__call__" else last


@remembered
def library_callees(program: Program) -> list[Callee]:
    """Returns one for each reachable call that goes straight to a library in the table, and may be the file's fault."""
    calls = (call for call in program.events(Call) if call.is_reachable and not (call.via or call.body))
    calls = (call for call in calls if (call.is_local or _takes_from_file(call)) and not _has_outdated_form(call))
    return [callee for call in calls if (callee := _callee(call, program)) and not is_one_of_several(call, program)]


def _takes_from_file(call: Call) -> bool:
    """Whether a call in another file is given a value that the linted file passes."""
    site = call.site if call.arguments else None
    return site is not None and not set(site.values).isdisjoint(call.values)


def _has_outdated_form(call: Call) -> bool:
    """Whether it passes what only Keras 2 took in that place, of which the rules about versions speak."""
    if call.name in (INPUT, "keras.layers.InputLayer"):
        return type(constant(call.value("shape"))) is int
    return call.method in ("add_weight", "add_variable") and bool(call.positional) and text_of(call.values[0]).has_words


def is_one_of_several(call: Call, program: Program) -> bool:
    """Whether branches, or the time of the call, choose what it calls. The same may then shape its arguments."""
    return call.has_rivals or call.node.function in program.choices or is_rebound(call.node.function, call)


@remembered
def outdated_keywords(program: Program) -> set[tuple[Call, str | None]]:
    """Returns the calls and keywords that the rules about versions speak of."""
    return {(each.call, each.argument.keyword) for each in program.all(OutdatedArgument)}


def written(argument: Argument, call: Call) -> tuple[Argument, Call]:
    """Returns the outermost argument that hands the same value on to this one, and its call."""
    for caller in call.callers():
        if argument.node and is_written_out(argument.node.value, call.frame.tree):
            break
        same = [each for each in caller.arguments if each.value == argument.value]
        if not same:
            break
        argument, call = next((each for each in same if each.keyword == argument.keyword), same[0]), caller
    return argument, call


def _callee(call: Call, program: Program) -> Callee | None:
    target, method = call.callee, call.method
    if isinstance(target, Symbol):
        if target.root == "numpy":
            return Callee(call, target.name, None, frozenset(table.VERSIONS))
        if target.root not in table.ROOTS:
            return _neighbour(call, target, program)
        is_bound = not is_unbound(target)
        if is_public(target.path) and is_bound and table.versions_with(target.path):
            return _of_library(call, target.name, target.flavor, program)
        return None
    if isinstance(target, Class):
        base = None if target.find("__init__") or target.find("__new__") else only_base(target)
        return _of_library(call, base.name, base.flavor, program) if base else None
    receiver = call.receiver
    if receiver is None or not (isinstance(target, Member) or method == "__call__"):
        return None
    if owner_name := thing_of(receiver, program).cls:
        return Callee(call, f"{owner_name}.{method}", None, frozenset(table.VERSIONS))
    if owner_name := numpy_class(receiver):
        return Callee(call, f"{owner_name}.{method}", None, frozenset(table.VERSIONS), is_exact=False)
    if isinstance(receiver, Instance) and (method == "__call__" or not only_base(receiver.cls)):
        return None
    if (owner := receiver_class(call, program)) is None:
        return None
    name = owner.name if method == "__init__" else f"{owner.name}.{method}"
    picked = picked_layer(receiver, program) if method != "__call__" else None
    is_built_in = method in NEVER_OVERRIDDEN or (picked is not None and isinstance(picked[1], Result))
    return _of_library(call, name, owner.flavor, program, call.is_super or is_of_known_class(receiver) or is_built_in)


def _of_library(call: Call, name: str, flavor: Enum | None, program: Program, is_exact: bool = True) -> Callee:
    """TensorFlow's own names have no flavor, and go with the project's Keras."""
    flavor = flavor if name.startswith("keras.") else Flavor.KERAS3
    return Callee(call, name, flavor, program.versions_of(flavor), is_exact)


def _neighbour(call: Call, function: Symbol, program: Program) -> Callee | None:
    """Returns the callee for a function or a class of another library. A star import may replace a builtin."""
    owner, _, name = function.name.rpartition(".")
    if not contracts.declared_signatures(function.name, table.VERSIONS) or contracts.is_class(owner):
        return None
    is_replaced = owner == "builtins" and may_replace_builtin(name, call, program)
    return None if is_replaced else Callee(call, function.name, None, frozenset(table.VERSIONS))


def is_written_out(node: nodes.Expression, tree: Tree) -> bool:
    """Whether it reads no variable of a function, so that no caller has a say in its value."""
    bindings = (tree.scopes.bindings_of(each) for each in walk(node) if isinstance(each, nodes.Name))
    return all(tree.scopes.is_module_level(each) for found in bindings for each in found[:1])
