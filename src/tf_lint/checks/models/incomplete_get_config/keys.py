"""The keys that a config lacks, and those that its constructor refuses."""

from collections.abc import Iterable

from tf_lint.api import (
    COMMON_KEYS,
    MODEL,
    NONE,
    Call,
    Function,
    Serializable,
    Truth,
    constructions_of,
    last_name,
    layers,
    lineage,
    names_a_complaint,
    nodes,
    own_stores,
    subclasses,
    uses_of,
    walk,
)


def lacking_keys(owner: Serializable) -> list[str]:
    """Returns the parameters without which the constructor raises, or makes another object."""
    recorded = {*owner.config.entries, *(owner.root_keys if owner.config.has_library_keys else ())}

    def is_needed(name: str) -> bool:
        if owner.parameters[name].default is None:
            return name in owner.unrecorded or (name in COMMON_KEYS and name not in recorded)
        return name in owner.unrecorded and _is_lost(name, owner)

    return [name for name in owner.parameters if is_needed(name) and not _is_set_by_subclasses(name, owner)]


def refused_keys(owner: Serializable) -> list[str]:
    """Returns the config's keys that the constructor is known to raise on."""
    keys = dict.fromkeys((*_library_keys(owner), *sorted(owner.config.entries)))
    return [key for key in keys if owner.cls.method("__init__") and owner.takes(key) is Truth.NO]


def _library_keys(owner: Serializable) -> tuple[str, ...]:
    """Returns what `super().get_config()` certainly leaves in the config."""
    program, call = owner.program, owner.library_initializer
    frame = program.method_frame(owner.cls, "get_config")
    if frame is None or not owner.config.has_library_keys:
        return ()
    calls = program.within(frame, Call)
    functions = {each.node for each in (frame.function, *(each.frame.function for each in calls)) if each}
    if any(each.method == "pop" for each in calls) or any(isinstance(each, nodes.Delete) for each in walk(*functions)):
        return ()
    if owner.root == MODEL:
        # What a Keras 2 model or a Functional one records depends on the release.
        return owner.root_keys if program.is_keras3(owner.base.flavor) and call and not call.argument("outputs") else ()
    if call and call.signature and owner.base.name in layers.WEIGHTED:
        return (*owner.root_keys, *filter(call.argument, call.signature.positional))
    return owner.root_keys


def _is_set_by_subclasses(name: str, owner: Serializable) -> bool:
    """Returns whether it is only a base, and each subclass chooses this argument itself, so would refuse the key."""
    program = owner.program
    frames = [program.method_frame(each, "__init__") for each in subclasses(owner.cls, program)]
    if not frames or constructions_of(owner.cls, program):
        return False
    calls = (program.within(frame, Call) if frame and name not in frame.arguments else [] for frame in frames)
    return all(any(call.method == "__init__" and call.argument(name) for call in each) for each in calls)


def _is_lost(name: str, owner: Serializable) -> bool:
    """Returns whether an option matters, and neither the class's own files nor another key may carry it."""
    initializer, argument = owner.cls.method("__init__"), owner.argument(name)
    # Libraries leave `data_format` to the Keras settings of the machine that loads.
    if not (initializer and argument) or name == "data_format" or owner.cls.find("load_assets"):
        return False
    if _are_complaints(owner.uses(name), initializer):
        return False
    fed = {key: value for key, value in owner.config.entries.items() if argument in lineage(value)}
    if fed and initializer.defaults.get(name) == NONE:
        return False
    # In `size or seconds * rate`, a recorded `size` takes the place of all that it was worked out from.
    if not any(owner.argument(key) in value.options for key, value in fed.items()):
        return True
    # Other methods can get at the argument only through what the constructor stored.
    stores = (store for store in own_stores(owner.cls, owner.program) if store.frame.function is initializer)
    forms = (store for store in stores if store.name not in fed and store.value not in fed.values())
    other_forms = {store.name for store in forms if argument in lineage(store.value)}
    later = walk(*(each for each in owner.cls.node.body if each is not initializer.node))
    return any(isinstance(each, nodes.Attribute) and each.name in other_forms for each in later)


def _are_complaints(uses: Iterable[nodes.Name], function: Function) -> bool:
    return all(_only_complains(function.tree.enclosing(use, nodes.Statement), function) for use in uses)


def _only_complains(statement: nodes.Statement | None, function: Function) -> bool:
    """Returns whether a statement at most warns of a retired argument, refuses it or discards it."""
    match statement:
        case nodes.If():
            return all(_only_complains(each, function) for each in (*statement.body, *statement.orelse))
        case nodes.ExpressionStatement(value=nodes.Call() as call):
            return names_a_complaint(last_name(call.function))
        case nodes.Assign(targets=[nodes.Name(id="_")]):
            return True
        case nodes.Assign(
            targets=[nodes.Name(id=flag)], value=nodes.Comparison() | nodes.UnaryOp() | nodes.BooleanOp()
        ):
            return _are_complaints((use for use in uses_of(flag, function.node) if use.start > statement.end), function)
    return isinstance(statement, nodes.Raise | nodes.Assert | nodes.Delete | nodes.Keyword)
