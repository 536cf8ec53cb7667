"""Attributes and imported names that their module or object does not have."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from string import digits
from typing import Any

from tf_lint.core.spans import Span
from tf_lint.core.spelling import misspelt
from tf_lint.library import contracts, removals, table, tf1
from tf_lint.library.externals import is_layer_call, library_type
from tf_lint.library.program import Program
from tf_lint.library.results import LAYER, MODEL
from tf_lint.library.sorts import Sort
from tf_lint.library.spellings import SUPPORTED, VERSIONS, Flavor
from tf_lint.model.artifacts.artifacts import Artifact
from tf_lint.model.breaches import Breach
from tf_lint.model.contracts.callees import is_written_out
from tf_lint.model.contracts.lacking import (
    lacking_in_library,
    lacking_in_project,
    names_lacking,
)
from tf_lint.model.contracts.members import (
    data_named,
    is_common,
    is_lent_by_numpy,
    is_read_too_early,
    library_members,
    members_of,
)
from tf_lint.model.contracts.owners import is_assigned, is_rebound, only_base
from tf_lint.model.contracts.settings import FLAGS, absl_flags, is_no_flag
from tf_lint.model.contracts.strays import is_settled
from tf_lint.model.contracts.things import thing_of
from tf_lint.model.contracts.values import comes_of_a_failure
from tf_lint.model.tensors.inference import tensor_of
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import dotted_name
from tf_lint.syntax.scopes import imported_path
from tf_lint.trace.definitions import Class, Super
from tf_lint.trace.events import Call, Event
from tf_lint.trace.paths import MISSING_NAME_ERRORS, open_branches
from tf_lint.trace.places import RunKind
from tf_lint.trace.references import mentions
from tf_lint.trace.text import is_same_path
from tf_lint.trace.values import (
    NONE,
    Const,
    Container,
    Instance,
    Mapping,
    Member,
    ProjectModule,
    Sequence,
    Symbol,
    Unknown,
    Value,
    symbol_at,
)

_OUTDATED = frozenset(name for _, name in removals.ATTRIBUTES).union(tf1.DATASET_ATTRIBUTES)
_RESTORED = frozenset({"optimizer", "non_trainable_variables", "trainable_variables", "variables"})
_READ_OFF_FRAMES = frozenset({"columns", "iloc", "shape", "values"})
_NEVER_ON_FRAMES = ("flatten", "numpy", "reshape")
_ONLY_ON_COLUMNS = ("astype", "max", "mean", "min", "sum", "to_numpy", "tolist", "unique", "value_counts", "values")
_ONLY_ON_MODELS = ("compile", "evaluate", "fit", "get_layer", "summary")

_ONLY_ON_TOOLS = (
    *_ONLY_ON_MODELS, "adapt", "apply_gradients", "fit_on_texts", "fit_transform", "gradient", "load_weights",
    "predict", "save_weights", "set_weights", "update_state",
)  # fmt: skip
_CONVERSIONS = {"DataFrame": "to_numpy", "Series": "to_numpy", "Tensor": "numpy"}
_ENUMS = ("Enum", "Flag", "IntEnum", "IntFlag", "StrEnum")
_DATA = ("DataFrame", "Series", "Tensor", "float", "list", "ndarray")


class UnknownAttribute(Breach):
    errors = MISSING_NAME_ERRORS

    @classmethod
    def search(cls, program: Program) -> Iterator[Breach]:
        yield from _imports(program)
        yield from _without_call(program)
        for node in program.tree.all(nodes.Attribute):
            # Python renames a class's `__name` to `_Class__name`.
            if node.name.startswith("_") and "__" in node.name:
                continue
            # A target of an assignment has no readings.
            for value, place in dict(program.readings(node)).items():
                event = Event(node, place, 0)
                found = _lookup(event, node, value, program)
                if found and not is_rebound(node, event) and not is_assigned(node.name, program):
                    yield found


def _without_call(program: Program) -> Iterator[Breach]:
    """Yields each use of a project's layer that does not say what it computes. Keras 2 hands the input on."""
    for call in program.method_calls("__call__"):
        cls = call.receiver.cls if isinstance(call.receiver, Instance) and call.receiver.call else None
        base = only_base(cls) if cls and not (cls.find("call") or cls.find("__call__")) else None
        if cls and base and base.name == LAYER and not is_assigned("call", program):
            members = members_of(call.receiver or NONE, program)
            if members and not any(each.name == "call" for each in program.stores_on(call.receiver or NONE)):
                yield UnknownAttribute(
                    "default",
                    call,
                    details={"owner": cls.name},
                    word="call",
                    cause=cls.node,
                    versions=SUPPORTED,
                    flavor=base.flavor,
                )


def _lookup(event: Event, node: nodes.Attribute, value: Value, program: Program) -> Breach | None:
    """`self.rate` may hold what `args.lr` gave, so the value counts only if it is this very attribute of its owner."""
    if isinstance(value, Symbol) and value.name == f"{FLAGS}.{node.name}":
        flags = absl_flags(program)
        is_stray = node.name not in flags and (_is_slip(node.name, flags) or is_no_flag(node, program))
        return _breach(event, node, "FLAGS", flags) if is_stray else None
    if isinstance(value, Symbol):
        return _on_library(event, node, value, program)
    if not isinstance(value, Member):
        return _on_module(event, node, program) if type(value) is Unknown else None
    owners = [each.value for each in program.readings(node.value) if each.place is event.place]
    if value.name != node.name or not owners:
        return None
    if isinstance(value.base, Container):
        return _on_object(event, node, owners[-1], program)
    is_inherited = any(isinstance(each, Super) for each in owners)
    return _on_object(event, node, value.base, program) if value.base in owners or is_inherited else None


def _is_slip(word: str, names: Collection[str]) -> bool:
    """Whether it misspells one of the names, and is not just its private twin or the next of a numbered row."""
    meant = misspelt(word, names)
    # Among words of three letters, one letter for another makes another word, as `bar` does of `var`.
    if meant is None or (len(word) == len(meant) == 3 and sorted(word) != sorted(meant)):
        return False
    return word.strip(digits) != meant.strip(digits) and word != f"_{meant}"


def _is_no_word(word: str, names: Collection[str]) -> bool:
    """Whether it scrambles a name in such a way that nobody would call a column so."""
    meant = misspelt(word, {*names} & _READ_OFF_FRAMES) or ""
    return {*word} <= {*meant} and word != meant[:-1]


def _breach(event: Event, node: nodes.Attribute, owner: str, names: Collection[str], **rest: Any) -> Breach:
    at = Span(node.end - len(node.name), node.end)
    return UnknownAttribute("default", event, at, details={"owner": owner}, word=node.name, candidates=names, **rest)


def _imports(program: Program) -> Iterator[Breach]:
    tree = program.tree
    for alias in tree.all(nodes.Alias):
        statement = tree.parent(alias)
        is_from = isinstance(statement, nodes.ImportFrom)
        path = imported_path(alias, statement) if is_from else alias.name
        (event,) = program.visits(alias)
        if lack := lacking_in_library(path.removesuffix(".*")):
            owner, word, names = lack
            versions = VERSIONS if owner.partition(".")[0] in ("numpy", *table.ROOTS) else None
        elif isinstance(statement, nodes.ImportFrom) and (found := lacking_in_project(alias, statement, program)):
            (owner, word, names), versions = found, None
        else:
            continue
        at = Span(alias.start, alias.start + len(word)) if alias.name == word else statement if is_from else alias
        yield UnknownAttribute(
            "default",
            event,
            at,
            details={"owner": owner},
            word=word,
            candidates=names,
            versions=versions,
            flavor=table.flavor_of(path) or Flavor.KERAS3,
        )


def _on_library(event: Event, node: nodes.Attribute, symbol: Symbol, program: Program) -> Breach | None:
    outer: nodes.Node | None = node
    path = symbol.path
    # The rules about versions know some long names whose beginning they do not know.
    while isinstance(outer := program.tree.parent(outer or node), nodes.Attribute):
        path += f".{outer.name}"
    lack = lacking_in_library(symbol.path) and lacking_in_library(path)
    if not lack or lack[1] != node.name or lacking_in_library(symbol.path.rpartition(".")[0]):
        return None
    # Where the branches import different editions, the code knows which one it has.
    if symbol is not symbol_at(symbol.path, symbol.table) and not misspelt(node.name, lack[2]):
        return None
    versions = VERSIONS if symbol.root in ("numpy", *table.ROOTS) else None
    # In `keras.optimizer.Adam` the rest of the path tells `optimizers` from `Optimizer`.
    owner, rest = symbol.path.rpartition(".")[0], path.removeprefix(symbol.path).split(".")[1:2]
    fitting = [each for each in lack[2] if rest and rest[0] in table.members(table.canonical(f"{owner}.{each}"))]
    names = fitting if misspelt(node.name, fitting) else lack[2]
    return _breach(event, node, lack[0], names, versions=versions, flavor=symbol.flavor or Flavor.KERAS3)


def _on_module(event: Event, node: nodes.Attribute, program: Program) -> Breach | None:
    modules = {reading.value for reading in program.readings(node.value)}
    module = modules.pop() if len(modules) == 1 else None
    names = names_lacking(node.name, module, program) if isinstance(module, ProjectModule) else None
    return None if names is None else _breach(event, node, dotted_name(node.value), names)


def _on_object(event: Event, node: nodes.Attribute, base: Value, program: Program) -> Breach | None:
    name = node.name
    if base.origin and base.origin.name == "tensorflow.saved_model.load":
        return _on_saved_model(event, node, base.origin, program)
    members = None if name in _OUTDATED else members_of(base, program)
    # The tables hold no private names.
    if members is None or (name.startswith("_") and (members.depends_on_version or thing_of(base, program).cls)):
        return None
    if name in members.names:
        is_early = is_read_too_early(node, base, event.frame)
        return UnknownAttribute("early", event, node, word=name) if is_early else None
    if any(name in contracts.members(owner) for owner in members.tolerated) or comes_of_a_failure(base, program):
        return None
    if is_lent_by_numpy(name, base, program):
        return None
    parent = program.tree.parent(node)
    is_called = isinstance(parent, nodes.Call) and parent.function is node
    is_whole = members.has_all_attributes or (is_called and members.has_all_methods)
    is_whole |= name in _ONLY_ON_TOOLS and is_called and members.owner in _DATA and _is_data(base, program)
    is_whole |= is_called and name in _ONLY_ON_MODELS and isinstance(base, Mapping) and base.is_exact
    # On the PyTorch backend, a layer is a module of PyTorch's as well.
    if is_whole and base.is_a(LAYER) and mentions(program, "torch"):
        is_whole = False
    # A list that a function finds when it is called at an unknown time may have been replaced by then, and Keras
    # wraps one that is stored on a layer.
    if isinstance(base, Sequence):
        is_own = isinstance(node.value, nodes.Name) and _is_bound_once(node.value, event)
        is_whole &= (event.run.kind is RunKind.MAIN or is_own) and (is_called or isinstance(node.value, nodes.Name))
        is_whole &= bool(thing_of(base, program).sorts) and not _is_reassigned(node.value, program)
    # The member of an `Enum` is taken for its value.
    if is_whole and isinstance(base, Const | Sequence) and mentions(program, *_ENUMS):
        trees = (program.tree, *program.imports.trees(program.tree))
        is_defined = any(name in cls.bound for tree in trees for cls in tree.all(nodes.ClassDef))
        is_whole = not is_defined and name not in ("name", "value")
    # `cls` may be any subclass, and a function may be given one.
    if isinstance(base, Class):
        is_whole &= isinstance(node.value, nodes.Name) and is_written_out(node.value, program.tree)
    # A class may turn what is assigned in its body into something else, as an `Enum` does.
    if thing_of(base, program).sorts & (Sort.NUMBER | Sort.STR):
        is_whole &= is_settled(node.value, base, event, program)
    is_no_column = is_called and members.has_all_columns
    if members.has_columns:
        is_whole |= (
            name in _NEVER_ON_FRAMES if is_called else members.has_all_columns and _is_column(node, event, program)
        )
    if not is_whole and (not _is_slip(name, members.names) or (is_common(name) and not is_no_column)):
        return None
    # A mixin reads what a subclass in another file sets.
    is_mixin = isinstance(base, Instance) and not (base.call or base.cls.find("__init__"))
    if is_mixin and not is_whole and program.index and program.index.is_shared(name):
        return None
    if members.has_columns and not (is_called or is_whole) and not _is_no_word(name, members.names):
        return None
    versions = VERSIONS if members.depends_on_version else None
    if members.owner in _CONVERSIONS and name in contracts.members("#array-methods"):
        at = Span(node.end - len(name), node.end)
        details = {"owner": members.owner, "conversion": _CONVERSIONS[members.owner]}
        return UnknownAttribute("array-method", event, at, details=details, word=name, subject=base, versions=versions)
    # A misspelling is mended where it stands, and any other name where the object is made.
    cause = None if misspelt(name, members.names) else (members.owner, name)
    return _breach(
        event,
        node,
        members.owner,
        members.names,
        subject=base,
        cause=cause,
        versions=versions,
        flavor=members.flavor or Flavor.KERAS3,
    )


def _is_bound_once(name: nodes.Name, event: Event) -> bool:
    """Whether it is a variable that the running function assigns, in one place."""
    function, bindings = event.frame.function, event.frame.tree.scopes.bindings_of(name)
    is_local = function and all(function.node.start < each.at.start < function.node.end for each in bindings)
    return bool(is_local) and len(bindings) == 1 and isinstance(bindings[0].value, nodes.Collection)


def _is_reassigned(held: nodes.Expression, program: Program) -> bool:
    """Whether it is an attribute that the file assigns twice, perhaps in a method that runs out of sight."""
    stored = (each.name for each in program.tree.scopes.names if each.owner)
    return isinstance(held, nodes.Attribute) and sum(name == held.name for name in stored) > 1


def _is_column(node: nodes.Attribute, event: Event, program: Program) -> bool:
    """Whether it is surely meant for a column. Other libraries add accessors to frames, as in `frame.swifter.apply`."""
    outer = program.tree.parent(node)
    is_on_series = not isinstance(outer, nodes.Attribute) or outer.name in _ONLY_ON_COLUMNS
    is_former = node.name in ("ix", "is_copy")
    return is_on_series and not is_former and not any(open_branches(event.place, event.frame))


def _is_data(value: Value, program: Program) -> bool:
    """Whether its shape, its dtype or its maker shows that it is no object of another kind."""
    x = tensor_of(value, program)
    is_known = not x.shape.is_unknown or (x.dtype is not None and x.dtype.is_number)
    return is_known or data_named(value) is not None or (value.origin is not None and is_layer_call(value.origin))


def _on_saved_model(event: Event, node: nodes.Attribute, load: Call, program: Program) -> Breach | None:
    """A SavedModel holds functions and variables. One that the project wrote from its own class may have any."""
    path, name = load.value("export_dir"), node.name
    writers = [each for each in program.all(Artifact) if each.is_written and path and is_same_path(each.location, path)]
    models = [each.network.value if each.network else None for each in writers]
    is_built_in = bool(models) and all(each and each.is_a(MODEL) and not isinstance(each, Instance) for each in models)
    model = library_type(MODEL)
    if name in _ONLY_ON_MODELS or (is_built_in and model and name in library_members(model) - _RESTORED):
        trees = (program.tree, *program.imports.trees(program.tree))
        if any(name in cls.bound for tree in trees for cls in tree.all(nodes.ClassDef)):
            return None
        related = [load, *(each.call for each in writers[-1:])]
        return UnknownAttribute("saved-model", event, node, word=name, related=related, versions=SUPPORTED)
    names = ("serve", "signatures", *_RESTORED)
    is_misspelt = is_built_in and name not in names and misspelt(name, names)
    return _breach(event, node, "SavedModel", names) if is_misspelt else None
