"""Whether a constructor argument is a plain value, which a config can hold as it is."""

from collections.abc import Iterable

from tf_lint.library.program import Program
from tf_lint.model.guesses import names_an_object
from tf_lint.model.network.classes import constructions_of
from tf_lint.model.network.serialization import Serializable
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import walk
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import leaves, lineage, operands
from tf_lint.trace.memo import remembered
from tf_lint.trace.values import Const, Element, Instance, Item, Member, OneOf, Parameter, Symbol, Term, Value, constant

_PLAIN_ANNOTATIONS = frozenset(
    {"int", "float", "str", "bool", "list", "tuple", "dict", "List", "Tuple", "Dict", "Optional", "Union", "Sequence",
     "typing"}
)  # fmt: skip
# Each gives the items of its arguments.
_VIEWS = frozenset(f"builtins.{name}" for name in ("enumerate", "list", "reversed", "sorted", "tuple", "zip"))
# Each takes an object, or its name.
_GETTERS = frozenset(
    f"keras.{module}.get"
    for module in ("activations", "constraints", "initializers", "losses", "metrics", "optimizers", "regularizers")
)


def is_plain_argument(owner: Serializable, name: str) -> bool:
    """Returns whether nothing in a parameter's declaration, its uses or the file's calls suggests an object."""
    program, argument = owner.program, owner.argument(name)
    if not isinstance(argument, Parameter) or argument.members or program.calls_on(argument):
        return False
    given = [argument.function.defaults.get(name), *(call.value(name) for call in constructions_of(owner.cls, program))]
    takers = program.calls_with(argument)
    is_wrapped = any(call.argument("layer") or call.argument("layers") for call in takers)
    is_given_object = any(_is_object(leaf) for each in given if each for leaf in leaves(each))
    if is_wrapped or is_given_object or argument in _holders_of_objects(program):
        return False
    if annotation := owner.parameters[name].annotation:
        return {each.id for each in walk(annotation) if isinstance(each, nodes.Name)} <= _PLAIN_ANNOTATIONS
    is_suspect = names_an_object(name) or any(_takes_as_object(call, argument) for call in takers)
    return not is_suspect or any(constant(each) is not None for each in given)


def _takes_as_object(call: Call, argument: Parameter) -> bool:
    """Returns whether the call gets the argument for a parameter such as `kernel_initializer`."""
    given = (each.value for name, each in call.binding.given.items() if names_an_object(name))
    return call.name in _GETTERS or any(argument in leaves(each) for each in given)


def _is_object(value: Value) -> bool:
    if isinstance(value, Term):
        name = value.origin.name or "" if value.origin else ""
        return value.type is not None or isinstance(value, Instance) or name.startswith(("numpy.", "tensorflow."))
    return not isinstance(value, Const) and not (isinstance(value, Symbol) and value.root == "math")


@remembered
def _holders_of_objects(program: Program) -> set[Value]:
    """Returns the collections of which an item, at any depth, is called or has an attribute read."""

    def holders(item: Value) -> Iterable[Value]:
        is_drawn = isinstance(item, Element | Item | OneOf) or item.is_made_by(*_VIEWS)
        return operands(item) if is_drawn else ()

    read = (each.value for node in program.tree.all(nodes.Attribute) for each in program.readings(node))
    called = filter(None, (call.receiver for call in program.method_calls("__call__")))
    return set(lineage(*called, *(each.base for each in read if isinstance(each, Member)), sources=holders))
