"""Whether a project stores the objects of one of its classes by their configs."""

from collections.abc import Sequence

from tf_lint.library.program import Program
from tf_lint.library.results import LAYER, MODEL
from tf_lint.library.saving import Use
from tf_lint.model.artifacts.artifacts import Artifact, saved_files
from tf_lint.model.artifacts.files import ObjectFile, SavedFile
from tf_lint.model.network.constructions import is_in_layer
from tf_lint.model.network.networks import Network
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.trace.definitions import Class
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import lineage
from tf_lint.trace.memo import remembered
from tf_lint.trace.references import mentions
from tf_lint.trace.truth import Truth
from tf_lint.trace.values import Instance, Value

_BY_CONFIG = (Use.SAVE, Use.CHECKPOINT, Use.UNKNOWN_CHECKPOINT, Use.EXPORT_TFJS, Use.PICKLE)
_COPIERS = ("clone_model", "to_json", "log_model", "model_to_estimator", "WandbCallback", "WandbModelCheckpoint")
_REBUILDERS = ("load_model", "model_from_json", "clone_model", "deserialize_keras_object")


def saving_of(cls: Class, program: Program) -> tuple[Truth, Call | None]:
    """Returns whether the class's file or an importer saves an object of it, and a call that surely does."""
    importers = _saving_importers(program)
    programs = [program, *(importers or ())]
    files = [file for each in programs for file in saved_files(each) if file.use in _BY_CONFIG]
    for file in (each for each in files if isinstance(each, Artifact) and each.use in (Use.SAVE, Use.CHECKPOINT)):
        if file.is_reachable and any(_is_of(part, cls) for each in file.networks for part in _parts(each)):
            return Truth.YES, file.call
    savers = {file.program for file in files if _may_hold(file, cls)}
    savers |= set(filter(_may_copy, programs))
    # A class that no saver is seen to make may still be in a model, but can be loaded only if Keras is told of it.
    is_out_of_sight = (savers or importers is None) and _is_offered(cls, program)
    return Truth.UNKNOWN if is_out_of_sight or any(_makes(each, cls) for each in savers) else Truth.NO, None


def is_never_rebuilt(cls: Class, program: Program) -> bool:
    """Returns whether the project is seen to load its models, and only in ways that need no config of the class."""
    # A class with tests of its own is meant for users, who may load it as they please.
    if program.index is None or _is_offered(cls, program) or program.index.is_tested(cls.name, cls.place.path):
        return False
    if any(map(program.index.is_used, _REBUILDERS)):
        return saving_of(cls, program)[0] is Truth.NO
    return program.index.is_used("load_weights")


@remembered
def _saving_importers(program: Program) -> Sequence[Program] | None:
    return program.index.importers(program, that_save=True) if program.index else []


@remembered
def _may_copy(program: Program) -> bool:
    return mentions(program, *_COPIERS)


def _is_offered(cls: Class, program: Program) -> bool:
    """Whether it may be registered with Keras, or is used as a value, as it is in `custom_objects`."""
    tree = program.tree

    def is_value(use: nodes.Name) -> bool:
        outer = tree.parent(use)
        call = tree.parent(outer) if isinstance(outer, nodes.Argument) else None
        is_for_super = isinstance(call, nodes.Call) and last_name(call.function) == "super"
        return not (isinstance(outer, nodes.Call) or use is cls.node.name or is_for_super)

    if cls.decorators or any(is_value(use) for use in tree.all(nodes.Name) if use.id == cls.name):
        return True
    return program.index is not None and program.index.is_handed_on(cls.name, cls.place.path)


def _makes(program: Program, cls: Class) -> bool:
    """Whether it makes an object of the class outside any layer. What a layer makes, that layer makes again."""
    return any(not is_in_layer(call) for call in program.events(Call) if _is_of(call.result, cls))


def _parts(network: Network) -> list[Value]:
    """Returns a model, its layers, and the objects that they were made or compiled with."""
    layers = [network.value, *network.all_layers]
    calls = [*(each.origin for each in layers if each.origin), *network.calls("compile")]
    given = lineage(*(value for call in calls for value in call.values))
    return [*layers, *(each for each in given if not each.is_a(LAYER))]


def _may_hold(file: SavedFile, cls: Class) -> bool:
    if isinstance(file, ObjectFile) and file.use is Use.PICKLE:
        return file.content.is_a(MODEL) or _is_of(file.content, cls)
    networks = file.networks if isinstance(file, Artifact) else []
    is_made = any(_is_of(call.result, cls) for call in file.program.events(Call))
    return is_made or not networks or not all(each.is_complete for each in networks)


def _is_of(value: Value, cls: Class) -> bool:
    """Whether it is an object of the class or of a subclass. Each program has its own `Class` for one definition."""
    bases = (base for each in value.options if isinstance(each, Instance) for base in each.cls.mro)
    return any(
        isinstance(base, Class) and (base.place.path, base.node.start) == (cls.place.path, cls.node.start)
        for base in bases
    )
