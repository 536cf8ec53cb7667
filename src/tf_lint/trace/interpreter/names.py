"""Names: scopes, imports and modules."""

import builtins
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from tf_lint.syntax import nodes
from tf_lint.syntax.questions import dotted_name
from tf_lint.syntax.scopes import bound_name
from tf_lint.syntax.tree import Tree
from tf_lint.trace.definitions import Scope
from tf_lint.trace.events import Store
from tf_lint.trace.interpreter.declarations import layout_of
from tf_lint.trace.interpreter.machine import Machine, evaluates, executes
from tf_lint.trace.interpreter.notebooks import rebound_by
from tf_lint.trace.interpreter.search_path import has_rival
from tf_lint.trace.interpreter.state import Deferred, content, resolved, snapshot
from tf_lint.trace.joins import blurred, join, without_flavor
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import Frame, Run, RunKind
from tf_lint.trace.values import Const, Container, ProjectModule, Sequence, Symbol, Unknown, Value, symbol_at

_BUILTINS = frozenset({*dir(builtins), "__file__"})


class _Relay(NamedTuple):
    """A module that need not be run to look through it for a name which it does not bind."""

    bound: frozenset[str]
    stars: list[Value | None]
    """The last comes first."""


@evaluates(nodes.Name)
def _name(machine: Machine, node: nodes.Name) -> Value:
    scope = machine.active.scope
    value = scope.cells.get(node.id)
    return read(machine, scope, node.id) if value is None or type(value) is Deferred else value


def read(machine: Machine, scope: Scope, name: str) -> Value:
    while (value := scope.cells.get(name)) is None and scope.parent:
        if name in scope.bound and not scope.is_class:
            return Unknown()
        scope = scope.module if name in scope.globals else scope.parent
    if value is None:
        value = _own(scope, name) or _from_stars(machine, scope.stars, name, set())
    if type(value) is Deferred:
        return value.get() or Unknown()
    return value or (machine.symbol(f"builtins.{name}") if name in _BUILTINS else Unknown())


def _own(scope: Scope, name: str) -> Value | None:
    """Returns what a module itself binds to a name."""
    if scope.declare and name not in scope.cells:
        scope.declare(name)
    return resolved(scope.cells.get(name))


def owner_of(scope: Scope, name: str) -> Scope:
    """Returns the scope that an assignment to `name` changes."""
    while scope.parent and name not in scope.bound:
        scope = scope.module if name in scope.globals else scope.parent
    return scope


def bind(machine: Machine, name: str, value: Value, node: nodes.Node | None = None) -> None:
    scope = machine.active.scope
    owner = owner_of(scope, name)
    machine.state.write(owner.cells, name, value)
    if node and owner is not scope:
        machine.emit(Store(node, machine.place, next(machine.clock), None, name, snapshot(value)))


@executes(nodes.Import)
def _import(machine: Machine, node: nodes.Import) -> None:
    for alias in node.aliases:
        dotted = alias.name if alias.asname else alias.name.partition(".")[0]
        bind(machine, alias.asname or dotted, _deferred_module(machine, dotted, 0))
        if _is_for_its_effects(machine, alias):
            _run(machine, _deferred_module(machine, alias.name, 0))


@executes(nodes.ImportFrom)
def _import_from(machine: Machine, node: nodes.ImportFrom) -> None:
    module = _deferred_module(machine, node.module, node.level)
    scope = machine.active.scope
    for alias in node.aliases:
        if alias.name != "*":
            bind(machine, alias.asname or alias.name, member := _deferred_member(machine, module, alias.name))
            if _is_for_its_effects(machine, alias):
                _run(machine, member)
            continue
        scope.stars = (module, *scope.stars)
        for name, shadowed in list(scope.cells.items()):
            # In an imported module only settings are worth it, which a star of local ones overrides.
            if machine.active.is_local or (type(shadowed) in (Const, Container, Sequence) and name[0] != "_"):
                machine.state.write(scope.cells, name, _deferred_override(machine, module, name, shadowed))


def _is_for_its_effects(machine: Machine, alias: nodes.Alias) -> bool:
    """Whether the script imports a name that it never uses, as it does a module that changes another's settings."""
    tree = machine.tree
    return machine.active.is_local and tree.source.path.stem != "__init__" and bound_name(alias) not in _spelt(tree)


@remembered
def _spelt(tree: Tree) -> set[str]:
    return {each.id for each in tree.all(nodes.Name)}


def _run(machine: Machine, imported: Deferred) -> None:
    if isinstance(module := imported.get(), ProjectModule):
        load(machine, module.path)


def _deferred_module(machine: Machine, dotted: str, level: int) -> Deferred:
    importer = machine.place.frame.path
    return Deferred(lambda: find_module(machine, dotted, level, importer))


def _deferred_member(machine: Machine, module: Deferred, name: str) -> Deferred:
    return Deferred(lambda: module_member(machine, module.get(), name))


def _deferred_override(machine: Machine, module: Deferred, name: str, shadowed: Value) -> Deferred:
    return Deferred(lambda: _exported(machine, module.get(), name, set()) or resolved(shadowed))


def find_module(machine: Machine, dotted: str, level: int, importer: Path) -> Value | None:
    parts = dotted.split(".") if dotted else []
    if level:
        path = machine.loader.find_package(level, importer)
    else:
        root = parts.pop(0)
        path = None if _is_library(machine, root) else machine.loader.find_top_level(root, importer)
        if path is None:
            return machine.symbol(dotted)
        if importer == machine.tree.source.path and has_rival(path, root, machine.tree, machine.loader):
            return None
    for part in parts:
        path = path and machine.loader.find_submodule(path, part)
    return ProjectModule(path) if path else None


def _is_library(machine: Machine, root: str) -> bool:
    return root in machine.externals.described_roots or root in sys.stdlib_module_names


def module_member(machine: Machine, module: Value | None, name: str) -> Value | None:
    if type(module) is Symbol:
        return _library_member(module, name)
    if not isinstance(module, ProjectModule):
        return None
    scope = load(machine, module.path)
    if scope and (value := _own(scope, name)):
        return blurred(value) if type(value) is Const and machine.loader.summary(module.path, _edits_itself) else value
    if submodule := machine.loader.find_submodule(module.path, name):
        return None if scope and machine.loader.summary(module.path, _edits_itself) else ProjectModule(submodule)
    return _from_stars(machine, scope.stars, name, set()) if scope else None


def _edits_itself(module: Tree) -> bool:
    """Whether it may rebind any of its names, as by `globals().update(...)` or through `sys.modules`."""
    called = {each.function.id for each in module.all(nodes.Call) if isinstance(each.function, nodes.Name)}
    taken = (dotted_name(each.value) == "sys.modules" for each in module.all(nodes.Subscript))
    return "globals" in called or ("setattr" in called and any(taken))


@cache
def _library_member(module: Symbol, name: str) -> Symbol:
    member = symbol_at(f"{module.path}.{name}", module.table)
    return member if module is symbol_at(module.path, module.table) else without_flavor(member)


def load(machine: Machine, path: Path) -> Scope | None:
    """Returns a module's scope, running its top-level code on first use. In a cycle it is unfinished."""
    if path not in machine.modules:
        tree = machine.loader.load(path)
        machine.modules[path] = None
        if tree:
            scope = machine.modules[path] = Scope(None, tree.module.bound, {"__name__": Const(path.stem)})
            _run_imported(machine, Frame(None, Run(RunKind.IMPORT, machine.tree), tree), scope)
    return machine.modules[path]


def _run_imported(machine: Machine, frame: Frame, scope: Scope) -> None:
    layout = layout_of(frame.tree)
    started: set[nodes.Statement] = set()

    def declare(name: str) -> None:
        if (statement := layout.declarations.get(name)) and statement not in started:
            started.add(statement)
            with machine.importing(frame, scope):
                machine.execute([statement])

    scope.declare = declare
    for name, path in layout.imported.items():
        if _is_library(machine, path.partition(".")[0]):
            scope.cells[name] = machine.symbol(path)
    if layout.rest:
        with machine.importing(frame, scope):
            run_top_level(machine, layout.rest)


def run_top_level(machine: Machine, body: list[nodes.Statement]) -> None:
    frame = machine.place
    for statement in body:
        # A notebook goes on after a cell that raises.
        machine.place, machine.is_live = frame, True
        machine.execute([statement])
        for name in rebound_by(statement, machine) if frame.frame.tree.source.cells else ():
            blur_name(machine, machine.active.scope, name)
    machine.place, machine.is_live = frame, True


def _from_stars(machine: Machine, stars: Iterable[Value | None], name: str, seen: set[Path]) -> Value | None:
    for star in stars:
        if value := _exported(machine, resolved(star), name, seen):
            return value
    return None


def _exported(machine: Machine, module: Value | None, name: str, seen: set[Path]) -> Value | None:
    """Returns what `from module import *` binds to `name`."""
    if isinstance(module, Symbol):
        return module_member(machine, module, name) if name in module.table.members(module.path) else None
    if not isinstance(module, ProjectModule) or module.path in seen:
        return None
    seen.add(module.path)
    relay = machine.loader.once((_Relay, module.path), partial(_relay, machine, module.path))
    # A module that has run may have been given more names since.
    if relay and name not in relay.bound and module.path not in machine.modules:
        return None if name.startswith("_") else _from_stars(machine, relay.stars, name, seen)
    if not _may_define(machine, module.path, name) or not (scope := load(machine, module.path)):
        return None
    listed = content(resolved(scope.cells.get("__all__")) or Unknown())
    if isinstance(listed, Sequence) and listed.is_exact and all(isinstance(item, Const) for item in listed.items):
        return module_member(machine, module, name) if Const(name) in listed.items else None
    if name.startswith("_"):
        return None
    return _own(scope, name) or _from_stars(machine, scope.stars, name, seen)


def _relay(machine: Machine, path: Path) -> _Relay | None:
    """Returns what a module hands on, if running it would do nothing but import."""
    tree = machine.loader.load(path)
    if tree is None or "__all__" in tree.module.bound:
        return None
    stars = []
    for statement in reversed(layout_of(tree).rest):
        if not isinstance(statement, nodes.ImportFrom) or statement.aliases[0].name != "*":
            return None
        stars.append(find_module(machine, statement.module, statement.level, path))
    return _Relay(frozenset(tree.module.bound), stars)


def _may_define(machine: Machine, path: Path, name: str) -> bool:
    """Whether a module may export the name. Asking spares running all that a package imports with a star."""
    tree = machine.loader.load(path)
    if tree is None:
        return False
    if name in tree.module.bound or "__all__" in tree.module.bound:
        return True
    return any(
        isinstance(statement, (nodes.If, nodes.Try))
        or (isinstance(statement, nodes.ImportFrom) and statement.aliases[0].name == "*")
        for statement in tree.module.body
    )


def blur_name(machine: Machine, scope: Scope, name: str) -> None:
    """Says that code elsewhere may have rebound the name."""
    if value := scope.cells.get(name):
        machine.state.write(scope.cells, name, Deferred(lambda: join([resolved(value) or Unknown(), Unknown()])))


@contextmanager
def blurring(machine: Machine, scope: Scope, names: Iterable[str]) -> Iterator[None]:
    """Does as `blur_name` for a while. What is assigned meanwhile stays."""
    before = {name: scope.cells[name] for name in names if name in scope.cells}
    for name in before:
        blur_name(machine, scope, name)
    during = {name: scope.cells[name] for name in before}
    yield
    for name, value in before.items():
        if scope.cells.get(name) is during[name]:
            machine.state.write(scope.cells, name, value)


def blur_constants(machine: Machine, module: Scope) -> None:
    """Says that any of a module's constants may have been replaced, under a name that is worked out."""
    for name, value in list(module.cells.items()):
        if type(value) is Const and not name.startswith("__"):
            blur_name(machine, module, name)
