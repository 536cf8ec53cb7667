"""Methods and attributes that Keras 3's objects no longer have."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tf_lint.library import removals, table
from tf_lint.library.externals import library_type
from tf_lint.library.program import Fact, Program
from tf_lint.library.removals import Change
from tf_lint.library.results import CALLBACK, LAYER, MODEL, OPTIMIZER
from tf_lint.library.spellings import KERAS2_VERSION, SUPPORTED, VERSIONS, Flavor
from tf_lint.model.apis.names import mentions_keras
from tf_lint.model.apis.variables import is_listed_layer
from tf_lint.model.guesses import is_version_guarded, likely_keras_class
from tf_lint.model.network.model_calls import is_model_call
from tf_lint.model.origins import is_foreign
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name, word_of
from tf_lint.syntax.tree import Tree, walk
from tf_lint.trace.events import Call
from tf_lint.trace.imports import imported_modules
from tf_lint.trace.lineage import root_symbol
from tf_lint.trace.memo import remembered
from tf_lint.trace.symbols import LibraryType
from tf_lint.trace.values import Instance, Member, Value

_NAMES = frozenset(name for _, name in removals.ATTRIBUTES)
_HELD = {"model": (CALLBACK, MODEL), "optimizer": (MODEL, OPTIMIZER)}


@dataclass(frozen=True, eq=False)
class RemovedAttribute(Fact):
    node: nodes.Attribute
    tree: Tree
    change: Change
    is_class_known: bool
    """False if only its use suggests a model. It may then be a wrapper, on which the successor means another thing."""
    call: Call | None
    """A call of it, if it is called."""
    is_guess: bool
    """Only names tell the class, which is enough where the code is known to have run on Keras 2."""

    @classmethod
    def find(cls, program: Program) -> Iterator[RemovedAttribute]:
        for node in (each for each in program.tree.all(nodes.Attribute) if each.name in _NAMES):
            values = [reading.value for reading in program.readings(node)]
            changes = {_change(value, node, program) for value in values}
            if is_guess := changes == {None} and all(_is_open(value, program) for value in values):
                changes = {_row(guessed_class(node, program), node.name)}
            if len(changes) == 1 and (change := changes.pop()) and not is_version_guarded(*program.visits(node)):
                is_known = all(isinstance(value, Member) and class_of(value.base) for value in values)
                call = next((each for each in program.method_calls(node.name) if each.node.function is node), None)
                yield cls(node, program.tree, change, is_known, call, is_guess)

    @property
    def is_in_idle_override(self) -> bool:
        """Whether it is the `super().f` in a method `f` that neither its file nor Keras 3 ever calls."""
        name, method, base = self.node.name, self.tree.enclosing(self.node, nodes.FunctionDef), self.node.value
        is_super = isinstance(base, nodes.Call) and last_name(base.function) == "super"
        if not is_super or method is None or method.name.id != name:
            return False
        return all(each in (self.node, method.name) for each in walk(self.tree.module) if word_of(each) == name)


def class_of(value: Value) -> LibraryType | None:
    """Returns the value's library class, also for a callback's `model` and a model's `optimizer`."""
    if value.type or not isinstance(value, Member) or value.name not in _HELD:
        return value.type
    (owner, held), holder = _HELD[value.name], class_of(value.base)
    return library_type(held, holder.flavor) if holder and owner in holder.ancestors else None


def receiver_class(call: Call, program: Program) -> LibraryType | None:
    """Returns the class of a method's object, also where only its use shows it to be a model."""
    known = call.owner or (call.receiver and class_of(call.receiver))
    if known or not (call.receiver and is_model_call(call, program)):
        return known or None
    maker = root_symbol(call.receiver)
    is_keras2 = maker is not None and maker.path.startswith(removals.KERAS2_LIBRARIES)
    return library_type(MODEL, Flavor.KERAS2 if is_keras2 else imported_keras(program))


@remembered
def imported_keras(program: Program) -> Flavor:
    modules = {dotted for each in program.imports.summaries(program.tree, imported_modules) for dotted, _ in each}
    return Flavor.KERAS2 if modules & {"tf_keras", "tensorflow.python.keras"} else Flavor.KERAS3


def _change(value: Value, node: nodes.Attribute, program: Program) -> Change | None:
    if not isinstance(value, Member) or any(_may_define(each, value.name, program) for each in value.base.options):
        return None
    base, name = value.base, value.name
    calls = (call for call in program.calls_on(base) if call.node.function is node and not _has_method(name, program))
    owner = class_of(base) or next((receiver_class(call, program) for call in calls), None)
    if owner is None or not program.is_keras3(owner.flavor) or ".legacy." in owner.name:
        return None
    if name in removals.KEPT_ON_MODELS:
        # A layer of unknown class may be a nested model, and a project's class may leave the name to its subclasses.
        is_open = owner.name == LAYER or any(isinstance(each, Instance) for each in base.options)
        if is_open or MODEL in owner.ancestors or SUPPORTED & table.versions_with_attribute(owner.name, name):
            return None
    return _row(owner, name)


def _row(owner: LibraryType | None, name: str) -> Change | None:
    rows = (removals.ATTRIBUTES.get((each, name)) for each in sorted(owner.ancestors)) if owner else ()
    return next(filter(None, rows), None)


def _is_open(value: Value, program: Program) -> bool:
    """Whether it is an attribute of an object of unknown class, or of a layer of any class."""
    if not isinstance(value, Member) or is_foreign(value.base):
        return False
    known = class_of(value.base)
    is_own = any(isinstance(each, Instance) or _may_define(each, value.name, program) for each in value.base.options)
    is_open = not is_own and (known is None or known.name in (LAYER, OPTIMIZER))
    return is_open and mentions_keras(program) and not _has_method(value.name, program)


def is_dropped(member: Member, program: Program) -> bool:
    """Whether the API table shows that an object had the attribute in Keras 2, and no row says what became of it."""
    owner, name = class_of(member.base), member.name
    if owner is None or name in removals.RUN_TIME_ATTRIBUTES or name in _NAMES or not program.is_keras3(owner.flavor):
        return False
    versions = table.versions_with_attribute(owner.name, name)
    is_gone = KERAS2_VERSION in versions and VERSIONS[0] in table.versions_with(f"tensorflow.{owner.name}") - versions
    return is_gone and not any(_may_define(each, name, program) for each in member.base.options)


def guessed_class(attribute: nodes.Expression, program: Program) -> LibraryType | None:
    """Returns the Keras 3 class that an attribute's object is likely to have, going by how both are named."""
    if not isinstance(attribute, nodes.Attribute) or imported_keras(program) is not Flavor.KERAS3:
        return None
    objects = [each.value for each in program.readings(attribute.value)]
    if attribute.name.endswith(("_shape", "_at", "_nodes")):
        is_layer = any(is_listed_layer(each) or (each.origin and each.origin.method == "get_layer") for each in objects)
        return library_type(LAYER, Flavor.KERAS3) if is_layer else None
    if attribute.name == "next" and any(
        (each.origin.method or "").startswith("flow") for each in objects if each.origin
    ):
        return library_type(removals.FLOW, Flavor.KERAS3)
    name = likely_keras_class(attribute.value, attribute.name)
    return library_type(name, Flavor.KERAS3) if name else None


def _has_method(name: str, program: Program) -> bool:
    """Whether a class of the linted file, or of a module that it imports, defines a method of that name."""
    return any(name in each for each in program.imports.summaries(program.tree, _class_members))


@remembered
def _class_members(tree: Tree) -> set[str]:
    return {name for cls in tree.all(nodes.ClassDef) for name in cls.bound}


def _may_define(value: Value, name: str, program: Program) -> bool:
    is_open = isinstance(value, Instance) and (value.cls.has_unknown_base or value.cls.find("__getattr__"))
    return bool(is_open) or any(store.name == name for store in program.stores_on(value))
