"""How the linted file uses the project's classes."""

from collections import defaultdict

from tf_lint.library.program import Program
from tf_lint.syntax import nodes
from tf_lint.trace.definitions import Class, Function
from tf_lint.trace.events import Call, ClassDefined, Store
from tf_lint.trace.memo import remembered
from tf_lint.trace.values import Symbol


def inherits(cls: Class, base: Class) -> bool:
    """Whether it is the base or derives from it. A definition that runs twice is one class here."""
    return any(each.node is base.node for each in cls.project_mro)


def subclasses(cls: Class, program: Program) -> list[Class]:
    """Returns its subclasses, at any depth, that the linted file defines."""
    defined = (each.cls for each in program.all(ClassDefined))
    return [each for each in defined if each.node is not cls.node and inherits(each, cls)]


def constructions_of(cls: Class, program: Program) -> list[Call]:
    """Returns the calls that make an object of this very class."""
    return _constructions(program).get(cls.node, [])


def own_stores(cls: Class, program: Program) -> list[Store]:
    """Returns every store that the methods of a class of the linted file make to an attribute of `self`."""
    prototype = program.prototype(cls)
    return program.stores_on(prototype) if prototype else []


def is_abstract(cls: Class) -> bool:
    """Returns whether it is declared so, or has an abstract method or a `call` that only raises."""
    is_declared = any(isinstance(base, Symbol) and base.name == "abc.ABC" for base in cls.bases)
    if is_declared or any(argument.keyword == "metaclass" for argument in cls.node.arguments):
        return True
    methods = filter(None, (cls.method(name) for base in cls.project_mro for name in base.members))
    return any(each.is_decorated("abc.abstractmethod", "abc.abstractproperty") or _is_stub(each) for each in methods)


def _is_stub(method: Function) -> bool:
    if method.name not in ("call", "__call__") or isinstance(method.node, nodes.Lambda):
        return False
    *others, last = method.node.body
    return isinstance(last, nodes.Raise) and all(isinstance(each, nodes.ExpressionStatement) for each in others)


@remembered
def _constructions(program: Program) -> dict[nodes.ClassDef, list[Call]]:
    by_class = defaultdict(list)
    for call in program.events(Call):
        if isinstance(call.callee, Class):
            by_class[call.callee.node].append(call)
    return by_class
