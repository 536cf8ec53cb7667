"""The project's own functions and classes, and the scopes that they close over."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING

from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.scopes import bound_by
from tf_lint.syntax.tree import Tree, uses_of, walk
from tf_lint.trace.binding import Signature
from tf_lint.trace.memo import remembered
from tf_lint.trace.symbols import LibraryType, combined_type
from tf_lint.trace.values import Const, Symbol, Value

if TYPE_CHECKING:
    from tf_lint.trace.places import Frame, Place

_CACHES = ("functools.cache", "functools.cached_property", "functools.lru_cache", "streamlit.cache_resource")


@dataclass(eq=False, slots=True)
class Scope:
    parent: Scope | None
    bound: Collection[str]
    cells: dict[str, Value] = field(default_factory=dict)
    globals: Collection[str] = ()
    is_class: bool = False
    is_captured: bool = False
    declare: Callable[[str], None] | None = None
    """Runs the statement that defines a name of an imported module, if it was left until now."""
    stars: tuple[Value, ...] = ()
    """The modules of its `from ... import *` statements."""

    @property
    def module(self) -> Scope:
        return self.parent.module if self.parent else self


def decorator_name(decorator: Value) -> str | None:
    """Returns the library name of `@f` or `@f(...)`."""
    if isinstance(decorator, Symbol):
        return decorator.name
    return decorator.origin.name if decorator.origin else None


@dataclass(eq=False)
class Definition(Value):
    tree: Tree
    place: Place
    decorators: tuple[Value, ...]

    @cached_property
    def decorator_names(self) -> tuple[str | None, ...]:
        return tuple(map(decorator_name, self.decorators))

    def is_decorated(self, *names: str) -> bool:
        return bool(self.decorators) and any(name in names for name in self.decorator_names)


@dataclass(eq=False)
class Function(Definition):
    node: nodes.FunctionDef | nodes.Lambda
    scope: Scope
    computed_defaults: dict[str, Value]
    owner: Class | None = None
    rehearsal: Frame | None = None
    """For another file's function that a library is given, its run on unknown arguments."""

    @cached_property
    def defaults(self) -> dict[str, Value]:
        written = ((each.name, each.default) for each in self.node.parameters)
        literals = {name: Const(default.value) for name, default in written if isinstance(default, nodes.Constant)}
        return literals | self.computed_defaults

    @cached_property
    def signature(self) -> Signature:
        """Its parameters, with `self` if it is a method."""
        return Signature.of(self.node.parameters)

    @property
    def name(self) -> str:
        return self.node.name.id if isinstance(self.node, nodes.FunctionDef) else "<lambda>"

    @property
    def is_static(self) -> bool:
        return self.is_decorated("builtins.staticmethod") or (self.owner is not None and self.name == "__new__")

    @property
    def passed_parameters(self) -> list[nodes.Parameter]:
        """Those of a method that its caller fills: all but `self`."""
        return self.node.parameters[not self.is_static :]

    @property
    def is_stub(self) -> bool:
        """Whether it is a method that only raises or passes, and so stands for those of subclasses."""
        body = self.node.body if self.owner and isinstance(self.node, nodes.FunctionDef) else []
        steps = (each.value if isinstance(each, nodes.ExpressionStatement) else each for each in body)
        return bool(body) and not any(
            isinstance(each, nodes.Call | nodes.Statement) and not isinstance(each, nodes.Raise | nodes.Keyword)
            for each in steps
        )

    @property
    def is_async(self) -> bool:
        return self.tree.source.code.startswith("async", self.node.start)

    @property
    def is_lazy(self) -> bool:
        """Whether a call only gives a generator or a coroutine, which runs the body later."""
        return self.is_async or (isinstance(self.node, nodes.FunctionDef) and self.node.is_generator)

    @property
    def is_cached(self) -> bool:
        """Whether it gives the same object again when it is asked again."""
        return self.is_decorated(*_CACHES)

    @property
    def is_property(self) -> bool:
        return bool(self.decorators) and self.is_decorated("builtins.property", "functools.cached_property")


@dataclass(eq=False)
class Method(Value):
    """A project function, bound to an object or a class."""

    function: Function
    receiver: Value


@dataclass(eq=False)
class Super(Value):
    after: Class
    receiver: Value


@dataclass(eq=False)
class Class(Definition):
    node: nodes.ClassDef
    bases: tuple[Value, ...]
    members: dict[str, Value] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.node.name.id

    @cached_property
    def mro(self) -> tuple[Value, ...]:
        """Project classes, library symbols and unknown bases. A shared base comes after all that derive from it."""
        order = [each for base in self.bases for each in (base.mro if isinstance(base, Class) else (base,))]
        kinds = (each.as_class for each in order if isinstance(each, Symbol) and each.as_class)
        inherited = {name for kind in kinds for name in kind.ancestors if name != kind.name} if self.bases[1:] else ()
        unique = reversed(dict.fromkeys(reversed(order)))
        return (self, *sorted(unique, key=lambda each: isinstance(each, Symbol) and each.name in inherited))

    @cached_property
    def project_mro(self) -> tuple[Class, ...]:
        """Itself and its bases that the project defines."""
        return tuple(base for base in self.mro if isinstance(base, Class))

    @cached_property
    def library_base(self) -> LibraryType | None:
        """The nearest base that the table describes, with the ancestors of all such bases."""
        found = [base.as_class for base in self.mro if isinstance(base, Symbol) and base.as_class]
        return combined_type(*found) if found else None

    @cached_property
    def has_unknown_base(self) -> bool:
        return not all(isinstance(base, Class) or _is_known_library_class(base) for base in self.mro)

    @property
    def has_hooks(self) -> bool:
        """Whether a metaclass or `__init_subclass__` may come between a call of the class and its `__init__`."""
        given = (last_name(each.value) for each in self.node.arguments if each.keyword == "metaclass")
        is_enum = any(isinstance(base, Symbol) and base.root == "enum" for base in self.bases)
        return is_enum or "__init_subclass__" in self.members or any(name != "ABCMeta" for name in given)

    @cached_property
    def changing_attributes(self) -> set[str]:
        """The attributes that its methods assign, other than its constructor."""
        return {name for base in self.project_mro for name in _changing_attributes(base.tree)(base.node)}

    @cached_property
    def converts_attributes(self) -> bool:
        """Whether a `__setattr__` does more with a value than hand it on to that of a base."""
        hooks = filter(None, (base.own_method("__setattr__") for base in self.project_mro))
        return not all(_hands_on_last_parameter(each.node) for each in hooks)

    def derives_from(self, *classes: str) -> bool:
        if self.library_base and not self.library_base.ancestors.isdisjoint(classes):
            return True
        return any(isinstance(base, Symbol) and base.name in classes for base in self.mro)

    def find(self, name: str, after: Class | None = None) -> Value | None:
        """Returns the project's definition of a member, or None if there is none or a library's comes first."""
        start = self.mro.index(after) + 1 if after in self.mro else 0
        for base in self.mro[start:]:
            if isinstance(base, Class):
                if name in base.members:
                    return base.members[name]
            elif isinstance(base, Symbol) and base.as_class and (name == "__init__" or base.as_class.entry(name)):
                return None
        return None

    def has_attribute(self, name: str) -> bool:
        """Whether a project class or the library base defines the attribute."""
        base = self.library_base.entry() if self.library_base else None
        return self.find(name) is not None or (base is not None and name in base.attributes)

    def method(self, name: str, after: Class | None = None) -> Function | None:
        found = self.find(name, after)
        return found if isinstance(found, Function) else None

    def own_method(self, name: str) -> Function | None:
        found = self.members.get(name)
        return found if isinstance(found, Function) else None


def _is_known_library_class(base: Value) -> bool:
    return isinstance(base, Symbol) and (base.as_class is not None or base.root in sys.stdlib_module_names)


def _hands_on_last_parameter(hook: nodes.FunctionDef | nodes.Lambda) -> bool:
    calls = [each for each in walk(hook) if isinstance(each, nodes.Call) and last_name(each.function) == "__setattr__"]
    handed = {each.arguments[-1].value for each in calls if each.arguments}
    return bool(handed and hook.parameters) and handed == set(uses_of(hook.parameters[-1].name, hook))


def function_of(value: Value | None) -> Function | None:
    """Returns the project function behind a function or a bound method."""
    if isinstance(value, Method):
        return value.function
    return value if isinstance(value, Function) else None


@remembered
def _changing_attributes(tree: Tree) -> Callable[[nodes.ClassDef], set[str]]:
    """Returns a look-up that lasts as long as the tree, since each importer defines its classes anew."""

    @cache
    def assigned_by(cls: nodes.ClassDef) -> set[str]:
        methods = (each for each in cls.body if isinstance(each, nodes.FunctionDef) and each.name.id != "__init__")
        inner = walk(*methods, skip=(nodes.Expression,))
        return {each.name for node in inner for each in bound_by(node) if each.owner}

    return assigned_by
