"""What `load_model` needs of the project's own code, and whether it will find it."""

from collections.abc import Iterable

from tf_lint.api import (
    KERAS_SUFFIX,
    MODEL,
    NONE,
    REGISTER,
    REGISTRIES,
    TRANSPARENT_DECORATORS,
    Artifact,
    Call,
    Class,
    Const,
    Function,
    Instance,
    Mapping,
    Network,
    Program,
    Result,
    Sequence,
    Value,
    imported_modules,
    lineage,
    network_of,
    nodes,
    operands,
    table,
)

_OBJECTIVE_MODULES = ("keras.losses", "keras.metrics")


def unknown_to_keras(saved: Network, file: Artifact) -> list[Class | Function]:
    """Returns the project's classes and functions that loading needs and will not find."""
    program, given = file.program, file.call.given("custom_objects")
    if given != NONE and not (isinstance(given, Mapping) and given.is_exact and not given.merged):
        return []
    entries = given.entries if isinstance(given, Mapping) else {}
    names = {*map(str, entries), *(each.name for each in entries.values() if isinstance(each, Class | Function))}
    objectives = saved.compilation.values if saved.compilation and file.call.value("compile") == Const(True) else []
    if any(each.call.value("include_optimizer") == Const(False) for each in file.origins):
        objectives = []
    built = saved.as_built
    parts = lineage(built.value, *objectives, sources=lambda part: _inside(part, built))
    absent = (each for part in parts if (each := _definition(part, file)) and each.name not in names)
    is_known = _may_be_registered if built.program is program else _may_be_brought_in
    needed = {each.node: each for each in absent if not is_known(each, program)}
    if not needed or program.calls_of(*REGISTRIES):
        return []
    return [] if any(call.name in REGISTRIES for call in program.import_calls()) else list(needed.values())


def _inside(part: Value, saved: Network) -> Iterable[Value]:
    """Returns what a part's config holds. A project class has nothing there, since its constructor makes it again."""
    if isinstance(part, Sequence | Mapping):
        return operands(part)
    if not isinstance(part, Result) or part.type is None or not (part.call.name or "").startswith("keras."):
        return ()
    if part.is_a(MODEL):
        return network_of(part, saved.program, saved.at).certain_layers
    # Keras 2 stores the bytecode of a Lambda's functions, whether or not they have names.
    return (
        () if part.is_a("keras.layers.Lambda") and not saved.program.is_keras3(part.type.flavor) else part.call.values
    )


def _definition(part: Value, file: Artifact) -> Class | Function | None:
    """Returns the project's class or function that Keras looks up by name in order to load the part."""
    if isinstance(part, Instance):
        return part.cls if part.type and part.cls.has_attribute("get_config") else None
    if not isinstance(part, Function) or isinstance(part.node, nodes.Lambda) or part.owner:
        return None
    # Keras takes its own function of the same name. Keras 3 does so only for the objectives in an HDF5 file.
    modules: tuple[str, ...] = ("keras.activations", *_OBJECTIVE_MODULES)
    if file.is_keras3:
        modules = () if file.path.ends_with(KERAS_SUFFIX) else _OBJECTIVE_MODULES
    return None if any(part.name in table.members(module) for module in modules) else part


def _may_be_registered(definition: Class | Function, program: Program) -> bool:
    if any(name == REGISTER or name not in TRANSPARENT_DECORATORS for name in definition.decorator_names):
        return True
    return any(call.callee.is_made_by(REGISTER) for call in program.calls_with(definition))


def _may_be_brought_in(definition: Class | Function, reader: Program) -> bool:
    """Returns whether a script may register what another one saved. A decorator counts only if its module is run."""
    trees = (reader.tree, *reader.imports.trees(reader.tree))
    defined: list[nodes.ClassDef | nodes.FunctionDef] = [each for tree in trees for each in tree.all(nodes.ClassDef)]
    defined += [each for tree in trees for each in tree.all(nodes.FunctionDef)]
    is_decorated = any(each.name.id == definition.name and each.decorators for each in defined)
    if is_decorated or reader.imports.has_unreadable(reader.tree):
        return True
    # The module may be found through `sys.path`, out of sight.
    modules = (dotted.split(".") for tree in trees for dotted, _ in imported_modules(tree))
    if definition.decorators and any(definition.tree.source.path.stem in each for each in modules):
        return True
    calls = (*reader.events(Call), *reader.import_calls())
    return any(call.callee.is_made_by(REGISTER) for call in calls)
