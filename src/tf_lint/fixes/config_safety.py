"""Whether a class's config can gain keys without harm to any file of the project."""

from tf_lint.index.others import Others
from tf_lint.model.network.classes import constructions_of, subclasses
from tf_lint.model.network.serialization import Serializable
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import Tree
from tf_lint.trace.events import Store
from tf_lint.trace.lineage import operands
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import Frame
from tf_lint.trace.values import (
    Carried,
    Computed,
    Const,
    Element,
    Item,
    Mapping,
    OneOf,
    Parameter,
    Sequence,
    Symbol,
    Value,
)

_CONFIG_METHODS = ("__init__", "get_config", "from_config")
_GIVE_PLAIN_VALUES = frozenset(f"builtins.{name}" for name in ("bool", "float", "int", "len", "str"))
_KEEP_PLAIN_VALUES = frozenset(f"builtins.{name}" for name in ("abs", "list", "max", "min", "round", "sum", "tuple"))


def is_only_rebuilt_by_keras(owner: Serializable, others: Others) -> bool:
    """Returns whether the config goes nowhere but to this very constructor, with no other keyword beside it."""
    cls, program = owner.cls, owner.program
    # `**kwargs` that were dropped would begin to count.
    if owner.has_custom_loader or (owner.kwargs and not owner.uses(owner.kwargs)):
        return False
    if any(len(each.bases) > 1 or any(map(each.own_method, _CONFIG_METHODS)) for each in subclasses(cls, program)):
        return False
    if any(program.imports.summaries(program.tree, _reads_any_config)):
        return False
    return not others.may_subclass(cls.name) and not others.may_touch("get_config")


def always_holds_json(owner: Serializable, name: str, attribute: str, others: Others) -> bool:
    """Returns whether every caller in the project passes a plain value, which the attribute then keeps."""
    stores = (store for store in owner.program.events(Store) if store.name == attribute)
    if any(store.base is not store.frame.receiver for store in stores) or others.may_assign(attribute):
        return False
    family, initializer = (owner.cls, *subclasses(owner.cls, owner.program)), owner.cls.method("__init__")
    calls = [call for each in family for call in constructions_of(each, owner.program)]
    given = [initializer.defaults.get(name) if initializer else None, *(call.value(name) for call in calls)]
    is_seen = all(call.given(name) for call in calls)
    # An annotation has been checked to name plain types, and speaks for what cannot be followed.
    if not owner.parameters[name].annotation and not (is_seen and all(map(_is_json, filter(None, given)))):
        return False
    functions = [frame.function for call in calls for frame in call.place.around(Frame) if frame.function]
    entrances = {each.name for each in (*family, *functions, *(each.owner for each in functions)) if each}
    return not any(others.may_pass_objects(each) or others.may_subclass(each) for each in entrances - {"__init__"})


@remembered
def _reads_any_config(tree: Tree) -> bool:
    has_word = "get_config" in tree.source.code
    return has_word and any(_reads_config(node, tree) for node in tree.all(nodes.Attribute))


def _reads_config(node: nodes.Attribute, tree: Tree) -> bool:
    """Returns whether it is a `get_config` whose result neither extends a config nor goes straight to `from_config`."""
    if node.name != "get_config" or (isinstance(node.value, nodes.Call) and last_name(node.value.function) == "super"):
        return False
    match list(tree.ancestors(node)):
        case [_, nodes.Argument(star=""), nodes.Call(function=nodes.Attribute(name="from_config")), *_]:
            return False
    return True


def _is_json(value: Value) -> bool:
    """Returns whether JSON gives it back unchanged. A parameter is as good as its callers, who are asked apart."""
    if isinstance(value, Const | Parameter) or (isinstance(value, Symbol) and value.root == "math"):
        return True
    name = value.origin.name or "" if value.origin else ""
    if name in _GIVE_PLAIN_VALUES or name.startswith("math."):
        return True
    if isinstance(value, Element) and value.iterable.is_made_by("builtins.range"):
        return True
    if isinstance(value, Mapping) and not (value.is_exact and all(isinstance(key, str) for key in value.entries)):
        return False
    if isinstance(value, Sequence) and value.kind == "set":
        return False
    is_composed = isinstance(value, Sequence | Mapping | OneOf | Computed | Item | Element | Carried)
    return (is_composed or name in _KEEP_PLAIN_VALUES) and all(map(_is_json, operands(value)))
