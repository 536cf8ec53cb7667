"""Objects that only hold what they are given: named tuples, dataclasses and namespaces."""

from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.scopes import target_names
from tf_lint.syntax.tree import walk
from tf_lint.trace.binding import Signature
from tf_lint.trace.definitions import Class
from tf_lint.trace.events import Call
from tf_lint.trace.interpreter import attributes
from tf_lint.trace.interpreter.functions import Actuals, invoke
from tf_lint.trace.interpreter.machine import Machine
from tf_lint.trace.lineage import leaves
from tf_lint.trace.values import Instance, Sequence, Unknown, Value, constant


def make_named_tuple(definition: Call, actuals: Actuals) -> Value | None:
    """Returns what calling a class from `collections.namedtuple` gives, if its fields are known."""
    names = [constant(each) for each in leaves(definition.value("field_names", 1) or Unknown())]
    if not all(isinstance(name, str) for name in names):
        return None
    return _tuple_of(" ".join(map(str, names)).replace(",", " ").split(), actuals)


def is_named_tuple(cls: Class) -> bool:
    """Whether it is a named tuple without methods. One with methods is left an object, so that they are followed."""
    has_methods = any(isinstance(statement, nodes.FunctionDef) for statement in cls.node.body)
    return len(cls.mro) == 2 and cls.derives_from("typing.NamedTuple") and not has_methods


def refuses(cls: Class, call: Call) -> bool:
    """Whether a class that leaves its constructor to Python is given arguments that it has no fields for."""
    classes = cls.project_mro
    if (len(classes) < len(cls.mro) and not is_named_tuple(cls)) or cls.find("__init__") or cls.find("__new__"):
        return False
    has_metaclass = any(argument.keyword or argument.star for each in classes for argument in each.node.arguments)
    if has_metaclass or any(name != "dataclasses.dataclass" for each in classes for name in each.decorator_names):
        return False
    binding = call.bound_to(Signature(tuple(fields_of(cls))))
    return call.is_whole and bool(binding.surplus or binding.unknown)


def make_declared_tuple(cls: Class, actuals: Actuals) -> Value:
    return _tuple_of(fields_of(cls), actuals)


def fill(machine: Machine, instance: Instance, call: Call, actuals: Actuals) -> None:
    """Stores the arguments of a class that has no `__init__`, and so is a dataclass or the like."""
    cls = instance.cls
    for name, value in _given(fields_of(cls), actuals).items():
        attributes.write(machine, instance, name, value, call.node)
    if actuals.has_hidden_positionals or actuals.has_hidden_keywords or cls.has_unknown_base:
        attributes.tamper(machine, instance)
    if finish := cls.method("__post_init__"):
        invoke(machine, finish, instance, Actuals(), call)


def fields_of(cls: Class) -> list[str]:
    bodies = [base.node.body for base in reversed(cls.project_mro)]
    declared = [each for body in bodies for each in body if isinstance(each, nodes.Assign) and each.annotation]
    declared = [each for each in declared if "ClassVar" not in map(last_name, walk(each.annotation or each))]
    return list(dict.fromkeys(name for each in declared for name in target_names(each.targets[0])))


def _given(fields: list[str], actuals: Actuals) -> dict[str, Value]:
    return dict(zip(fields, actuals.positional, strict=False)) | actuals.keywords


def _tuple_of(fields: list[str], actuals: Actuals) -> Sequence:
    given = _given(fields, actuals)
    return Sequence("tuple", tuple(given.get(name) or Unknown() for name in fields), fields=tuple(fields))
