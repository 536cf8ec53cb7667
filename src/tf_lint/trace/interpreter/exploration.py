"""Chooses what to run: the file as a script, then each function and method that this left unvisited."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from tf_lint.syntax import nodes
from tf_lint.syntax.questions import PATCHERS, last_name, string_of
from tf_lint.syntax.scopes import bound_by
from tf_lint.trace.definitions import Class, Function
from tf_lint.trace.interpreter import attributes, names, objects
from tf_lint.trace.interpreter.budget import Fuel
from tf_lint.trace.interpreter.functions import run_body
from tf_lint.trace.interpreter.machine import Activation, Machine
from tf_lint.trace.interpreter.settings.reading import supplied_to
from tf_lint.trace.joins import can_vary
from tf_lint.trace.places import Branch, Frame, Place, Run, RunKind
from tf_lint.trace.values import NONE, Const, Instance, Mapping, Parameter, Symbol, Unknown, Value


def _patched_name(call: nodes.Call) -> str | None:
    """Returns the last part of the name that `patch`, `patch.object` or `monkeypatch.setattr` replaces."""
    word = last_name(call.function)
    if word not in PATCHERS or (word != "patch" and isinstance(call.function, nodes.Name)):
        return None
    path = next(filter(None, (string_of(each.value) for each in call.arguments[:2])), "")
    return path.rpartition(".")[2]


class Explorer:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.main = machine.place.frame
        self.frames: list[Frame] = []
        """The frame that each standalone run started in."""
        self.prototypes: dict[Class, Instance] = {}
        self._explored: set[nodes.Node] = set()
        self._framework = machine.externals.framework
        tree = machine.tree
        self._called = {last_name(call.function) for call in tree.all(nodes.Call)}
        if not self._called.isdisjoint(PATCHERS):
            machine.replaced.update(filter(None, map(_patched_name, tree.all(nodes.Call))))
        assignments = (*tree.all(nodes.Assign), *tree.all(nodes.AugmentedAssign))
        stores = (each for node in assignments for each in bound_by(node) if each.owner)
        self._setters = {tree.enclosing(each.node, nodes.FunctionDef) for each in stores}

    def explore(self) -> None:
        machine, tree = self.machine, self.machine.tree
        scope = machine.modules[tree.source.path] = machine.active.scope
        scope.cells["__name__"] = Const("__main__")
        names.run_top_level(machine, tree.module.body)
        previous, loaders = self.main.run, self._loaders()
        unsettled = [name for name in self._unsettled_globals() if name not in loaders]
        for loader in (None, *dict.fromkeys((*loaders.values(), *self._keepers()))):
            if loader:
                previous = self._run(loader, None, previous.then(RunKind.STANDALONE))
            for name in unsettled:
                names.blur_name(machine, scope, name)
        self._explore_since(0, previous)

    def _loaders(self) -> dict[str, Function]:
        """Returns the globals that are None until one function loads a model into them, as a server's start-up does."""
        machine, found = self.machine, {}
        functions = (each for each in machine.definitions if isinstance(each, Function) and each.owner is None)
        for function in (each for each in functions if each.node not in machine.covered):
            declared = function.node.globals if isinstance(function.node, nodes.FunctionDef) else ()
            for name in sorted(name for name in declared if machine.active.scope.cells.get(name) == NONE):
                binders = machine.tree.scopes.lookup(name, machine.tree.module)
                own = [each.value for each in binders if function.node in machine.tree.ancestors(each.node)]
                callees = [last_name(each.function) for each in own if isinstance(each, nodes.Call)]
                if len(binders) == 2 and any(each in machine.externals.loaders for each in callees):
                    found[name] = function
        return found

    def _keepers(self) -> list[Function]:
        """Returns the functions that nothing runs and that load a model into one of the module's objects or dicts."""
        machine, tree, found = self.machine, self.machine.tree, set()
        for node in tree.all(nodes.Assign) if not self._called.isdisjoint(machine.externals.loaders) else ():
            is_load = isinstance(node.value, nodes.Call) and last_name(node.value.function) in machine.externals.loaders
            holder = node.targets[0]
            while isinstance(holder, nodes.Attribute | nodes.Subscript):
                holder = holder.value
            if is_load and holder is not node.targets[0] and isinstance(holder, nodes.Name):
                binders = tree.scopes.lookup(holder.id, node)
                if binders == tree.scopes.lookup(holder.id, tree.module):
                    found.add(tree.enclosing(node, nodes.FunctionDef))
        functions = (each for each in machine.definitions if isinstance(each, Function) and each.owner is None)
        return [each for each in functions if each.node in found and each.node not in machine.covered]

    def _unsettled_globals(self) -> list[str]:
        """Returns the module's names whose last value need not be the one that a function sees."""
        tree, cells = self.machine.tree, self.machine.active.scope.cells
        declared = {name for function in tree.all(nodes.FunctionDef) for name in function.globals}
        statements = [each for each in tree.module.body if isinstance(each, nodes.Assign)] if tree.source.cells else []
        counts = Counter(bound.name for each in statements for bound in bound_by(each) if not bound.owner)
        reassigned = {name for name, count in counts.items() if count > 1}
        return sorted(reassigned | {name for name in declared if can_vary(cells.get(name))})

    def _explore_since(self, start: int, previous: Run) -> None:
        """Runs the definitions made since `start`. Callers go first, so that a helper is seen with their values."""
        definitions = self.machine.definitions[start:]
        functions = [each for each in definitions if isinstance(each, Function)]
        for function in functions:
            if function.owner is None and function.name not in self._called:
                self._explore_function(function, None, previous)
        for cls in definitions:
            if isinstance(cls, Class) and cls.node not in self._explored:
                self._explored.add(cls.node)
                self._isolated(partial(self._explore_class, cls, previous))
        for function in functions:
            self._explore_function(function, None, previous)

    def _explore_class(self, cls: Class, previous: Run) -> None:
        machine = self.machine
        methods = [each for each in cls.members.values() if isinstance(each, Function) and each.owner is cls]
        if not methods:
            return
        first_definition = len(machine.definitions)
        instance = self.prototypes[cls] = objects.new_instance(machine, cls, None)
        if not cls.method("__init__"):
            attributes.tamper(machine, instance)
        for name in ("__init__", self._framework.prepare) if cls.library_base else ("__init__",):
            if method := cls.method(name):
                previous = self._run(method, instance, previous.then(RunKind.STANDALONE))
        if instance.attributes is not None:
            machine.state.write(instance.attributes, objects.BUILT, instance)

        methods = [method for method in methods if method.node not in self._explored]
        definitions = len(machine.definitions)
        for method in methods if len(methods) > 1 else ():
            if method.node in self._setters and method.name != self._framework.forward:
                previous = self._prepare(method, instance, previous)
        del machine.definitions[definitions:]

        for method in sorted(
            methods, key=lambda each: each.name in self._called and each.name not in self._framework.inspected
        ):
            self._explore_function(method, instance, previous)
        for name in self._framework.inspected:
            if (inherited := cls.method(name)) and inherited.owner is not cls:
                self._isolated(partial(self._run, inherited, instance, previous.then(RunKind.STANDALONE)))
        self._explore_since(first_definition, previous)

    def _prepare(self, method: Function, instance: Instance, previous: Run) -> Run:
        """Runs a method so that the others see what it may store on the object, and returns that run."""
        machine, run = self.machine, previous.then(RunKind.PREPARATION)
        covered, readings = set(machine.covered), len(machine.readings)
        cells = instance.attributes
        before, unset = set(cells or ()), set(instance.members or ())
        machine.maybe(lambda: self._run(method, instance, run, Branch(self.main)))
        # What it reads while unset, or stores over a method, comes from outside, and it need not have run since.
        given = set(instance.members or ()) - unset
        if cells is not None:
            for name in sorted(set(cells) - before):
                if name in given or instance.cls.method(name):
                    machine.state.write(cells, name, Unknown())
        machine.covered = covered
        del machine.readings[readings:]
        return run

    def _explore_function(self, function: Function, instance: Instance | None, previous: Run) -> None:
        is_wanted = function.node not in self.machine.covered or (
            instance and function.name in self._framework.inspected
        )
        if function.node in self._explored or not is_wanted:
            return

        def run_with_inner_definitions() -> None:
            start = len(self.machine.definitions)
            self._explore_since(start, self._run(function, instance, previous.then(RunKind.STANDALONE)))

        self._isolated(run_with_inner_definitions)

    def _isolated(self, action: Callable[[], object]) -> None:
        checkpoint = self.machine.checkpoint()
        action()
        self.machine.state.undo(checkpoint.trail)
        del self.machine.definitions[checkpoint.definitions :]

    def _run(self, function: Function, instance: Instance | None, run: Run, parent: Place | None = None) -> Run:
        machine = self.machine
        receiver: Value | None = instance
        if function.is_static:
            receiver = None
        elif instance and function.is_decorated("builtins.classmethod"):
            receiver = instance.cls
        frame = Frame(parent, run, function.tree, function, None, receiver)
        if run.kind is RunKind.STANDALONE:
            self.frames.append(frame)
            if instance is None or function.owner is instance.cls:
                self._explored.add(function.node)
        outer, origin = machine.active, machine.place
        machine.fuel, machine.place = Fuel(run.kind), frame
        machine.active = Activation(function.scope, function.tree is machine.tree, len(machine.state.trail))
        arguments = {each.name: self._unknown_argument(function, each) for each in function.node.parameters}
        arguments |= {name: value for name, value in supplied_to(machine, function).items() if name in arguments}
        if receiver and arguments and function.node.parameters[0].kind != "*":
            arguments[function.node.parameters[0].name] = receiver
        run_body(machine, frame, function, arguments, foreign_depth=int(function.tree is not machine.tree))
        machine.active, machine.place = outer, origin
        return run

    def _unknown_argument(self, function: Function, parameter: nodes.Parameter) -> Value:
        machine, value = self.machine, Parameter(parameter.name, function)
        if parameter.kind == "**":
            return machine.container(Mapping({}, False, (value,)))
        if parameter.kind == "*" or not isinstance(parameter.annotation, (nodes.Name, nodes.Attribute)):
            return value
        annotation = machine.evaluate(parameter.annotation)
        if isinstance(annotation, Symbol):
            value.type = annotation.as_class
            value.annotation = annotation
        elif isinstance(annotation, Class) and parameter.default is None:
            instance = objects.new_instance(machine, annotation, None)
            attributes.tamper(machine, instance)
            return instance
        return value
