"""The names that a module, a class or an object has, as far as they can be known."""

from __future__ import annotations

import io
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum
from functools import cache
from types import GeneratorType

from tf_lint.library import contracts, table
from tf_lint.library.augmentation import IMAGE_DATA_GENERATOR
from tf_lint.library.calls.tables import Dummies
from tf_lint.library.datasets import LOADED_ATTRIBUTES
from tf_lint.library.externals import library_type
from tf_lint.library.program import Program
from tf_lint.library.readiness import SCORES
from tf_lint.library.results import DATASET, LAYER, MODEL, OPTIMIZER
from tf_lint.library.sizes import AtMost, Count
from tf_lint.library.sorts import Sort
from tf_lint.library.spellings import Flavor
from tf_lint.library.tensor import Tensor, TensorKind
from tf_lint.model.apis.objects import class_of
from tf_lint.model.contracts.owners import ARRAY, is_of_known_class, is_plain, is_public, numpy_class
from tf_lint.model.contracts.settings import setting_names
from tf_lint.model.contracts.things import FRAME, PICTURE, SERIES, thing_of
from tf_lint.model.tensors.inference import inference_of, tensor_of
from tf_lint.model.tensors.kinds import is_tensor, tensor_kind
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import Tree
from tf_lint.trace.definitions import Class
from tf_lint.trace.events import Call, ClassDefined
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import Frame, RunKind
from tf_lint.trace.references import mentions
from tf_lint.trace.symbols import LibraryType
from tf_lint.trace.values import Const, Element, Instance, Item, Mapping, OneOf, Sequence, Symbol, Value, constant

# The `values` of a column of categories are no array.
_OF_CATEGORIES = frozenset({"categories", "codes", "ordered"})
_ONLY_WHEN_SYMBOLIC = frozenset({"reshape", "squeeze"})
_OF_ARCHIVES = ("allow_pickle", "close", "f", "fid", "files", "max_header_size", "pickle_kwargs", "zip")
_ADDING_OPTIONS = ("add_argument", "add_subparsers", "set_defaults")
# No object of these makes methods up as it goes.
_FIXED_METHODS = (
    LAYER,
    DATASET,
    OPTIMIZER,
    "keras.callbacks.Callback",
    "keras.metrics.Metric",
    "keras.losses.Loss",
    "keras.optimizers.schedules.LearningRateSchedule",
    "tensorflow.GradientTape",
    "tensorflow.io.TFRecordWriter",
    "tensorflow.lite.Interpreter",
    "tensorflow.train.CheckpointManager",
    IMAGE_DATA_GENERATOR,
)
_NUMPY_BEHAVIOUR = ("experimental_enable_numpy_behavior", "enable_numpy_behavior")
_BARE_BASES = ("builtins.object", "abc.ABC")
_PLAIN: dict[str, tuple[type, ...]] = {
    "list": (list, deque, type({}.keys()), GeneratorType),
    "tuple": (tuple,),
    "set": (set,),
}
_BUILTINS: dict[Sort, tuple[type, ...]] = {
    Sort.NUMBER: (int, float),
    Sort.STR: (str, bytes),
    Sort.LIST: (list, set),
    Sort.FILE: (io.TextIOWrapper, io.BufferedRandom, io.FileIO),
}
_BUILTIN = Sort.NUMBER | Sort.STR | Sort.LIST | Sort.FILE
_REFLECTION = frozenset({"setattr", "__setattr__", "__dict__", "vars", "__getattr__", "__getattribute__", "__slots__"})


@dataclass(frozen=True)
class Members:
    owner: str
    """What a message calls their owner."""
    names: Collection[str]
    has_all_methods: bool = False
    has_all_attributes: bool = False
    """Where the list is not whole, only a misspelling of one of its names is surely wrong."""
    flavor: Enum | None = Flavor.KERAS3
    depends_on_version: bool = True
    tolerated: tuple[str, ...] = ()
    """The owners in the contracts table whose names it may have too."""
    has_columns: bool = False
    """Whether any word may be the name of a column, and so an attribute."""
    has_all_columns: bool = False


def members_of(value: Value, program: Program) -> Members | None:
    """Returns what is known of the names that can follow the value and a dot."""
    made = value.origin
    if isinstance(value, Instance):
        return _of_instance(value, program)
    if isinstance(value, Class):
        own = _instance_names(value) if value.library_base is None else None
        return Members(value.name, {*own, *dir(type)}, True, True, None, depends_on_version=False) if own else None
    if isinstance(value, Sequence | Mapping | Const):
        return _of_builtin(value, program)
    if names := setting_names(value, program):
        is_whole = _is_kept_by_script(made, program)
        return Members("Namespace", names, is_whole, is_whole, depends_on_version=False)
    thing = thing_of(value, program)
    if cls := class_of(value) or _history(made):
        is_fixed = (is_of_known_class(value) and value.is_a(*_FIXED_METHODS)) or thing.name == "History"
        is_whole = is_fixed and _is_kept_by_script(made, program)
        names = library_members(cls) | contracts.members("#tensor") if is_tensor(value) else library_members(cls)
        return Members(cls.name.rpartition(".")[2], names, is_fixed, is_whole, cls.flavor)
    if loaded := _of_loaded(value, program):
        return loaded
    if made and made.method == "parse_args":
        return _of_arguments(made, program)
    # A choice may be between the members of an `Enum`, which are taken for their values.
    if thing.name and thing.sorts & _BUILTIN and not isinstance(value, OneOf):
        names = {
            name for sort, kinds in _BUILTINS.items() if sort in thing.sorts for kind in kinds for name in dir(kind)
        }
        return Members(thing.name, names, has_all_methods=True, has_all_attributes=True, depends_on_version=False)
    if thing.cls:
        return _of_foreign(thing.cls, value, program)
    if owner := numpy_class(value):
        return Members(owner.rpartition(".")[2], contracts.members(owner))
    if Sort.TENSOR in thing.sorts and _runs_on_tensorflow(program):
        rows = tensor_of(value, program).shape.at(0)
        is_real = isinstance(rows, int | Count | AtMost) and tensor_kind(value) is TensorKind.TENSOR
        names = contracts.members("#tensor") - (_ONLY_WHEN_SYMBOLIC if is_real else frozenset())
        return Members("Tensor", names, has_all_methods=True, has_all_attributes=True)
    if is_tensor(value) or (made and made.method in ("add_weight", "result") and made.owner):
        return Members("Tensor", contracts.members("#tensor"))
    return Members(title, ()) if (title := data_named(value)) else None


def data_named(value: Value) -> str | None:
    """Returns a title for a model's scores or a dataset's element, or a part of those, whatever their structure."""
    while isinstance(value, Item) and not value.type:
        value = value.base
    if isinstance(value, Element) and value.iterable.origin and value.iterable.origin.is_method(DATASET):
        return "Tensor" if value.iterable.is_a(DATASET) else None
    made = value.origin
    return "float" if made and made.is_method(MODEL, *SCORES) and not (made.body or made.is_opaque) else None


def _of_loaded(value: Value, program: Program) -> Members | None:
    """Returns the members of a half of one of Keras's data sets, or of an archive of NumPy's."""
    made = (value.base if isinstance(value, Item) else value).origin
    if made is None or not (made.name or "").startswith(("keras.datasets.", "numpy.load")):
        return None
    data = inference_of(program).data(value)
    title, names = ("tuple", dir(tuple)) if isinstance(data, tuple) else ("NpzFile", [*dir(dict), *_OF_ARCHIVES])
    return None if isinstance(data, Tensor) else Members(title, names, True, True, depends_on_version=False)


@cache
def library_members(cls: LibraryType) -> frozenset[str]:
    """Returns the public names that an instance has in any version."""
    entries = (table.entry_in(cls.name, version) for version in table.VERSIONS)
    gained = contracts.members("#model") if MODEL in cls.ancestors else frozenset()
    gained |= LOADED_ATTRIBUTES if DATASET in cls.ancestors else frozenset()
    return gained.union(*(entry.attributes for entry in entries if entry))


def is_common(name: str) -> bool:
    """Whether some other object has it, so that it is no misspelling even if the owner's class was misjudged."""
    tabled = (contracts.members(owner) for owner in ("numpy.ndarray", "#tensor", "#model"))
    is_builtin = any(hasattr(kind, name) for kind in (list, dict, str, set))
    return is_builtin or any(name in names for names in tabled) or table.is_attribute_anywhere(name)


def is_lent_by_numpy(name: str, value: Value, program: Program) -> bool:
    """Whether a tensor may have this member of arrays. One call, in any module, gives them to the whole process."""
    if name not in contracts.members(ARRAY) or Sort.TENSOR not in thing_of(value, program).sorts:
        return False
    index = program.index
    return mentions(program, *_NUMPY_BEHAVIOUR) or (index is not None and any(map(index.is_used, _NUMPY_BEHAVIOUR)))


def _is_kept_by_script(made: Call | None, program: Program) -> bool:
    """Whether the running script makes the object, and no code out of sight can give it attributes."""
    if made is None or made.run.kind is not RunKind.MAIN or _reflects(program.tree) or _reflects(made.frame.tree):
        return False
    return not program.opaque_calls_near(made.result)


def _history(made: Call | None) -> LibraryType | None:
    return library_type("keras.callbacks.History", made.flavor) if made and made.is_method(MODEL, "fit") else None


@remembered
def _runs_on_tensorflow(program: Program) -> bool:
    """Whether tensors are TensorFlow's. With Keras alone, they may be those of another backend."""
    return "tensorflow" in program.imports.libraries(program.tree) and not mentions(program, "torch", "jax")


def _of_foreign(owner: str, value: Value, program: Program) -> Members:
    title, names = owner.rpartition(".")[2], contracts.members(owner)
    if owner == ARRAY:
        # Numbers of unknown type may have come from a table or a tensor, and still be in one.
        x = tensor_of(value, program)
        others = ("#array",) if x.dtype or x.holding("one-hot") else ("#array", FRAME, SERIES, "#tensor")
        names = names if x.dtype else names | _OF_CATEGORIES
        return Members(title, names, has_all_methods=True, has_all_attributes=True, tolerated=others)
    # An estimator gains attributes when it is fitted, and other libraries add methods to frames.
    is_fixed = owner == PICTURE or owner.startswith("sklearn.")
    if owner == FRAME and (columns := tensor_of(value, program).columns) and Dummies not in map(type, columns):
        return Members(title, {*names, *columns}, depends_on_version=False, has_columns=True, has_all_columns=True)
    return Members(title, names, is_fixed, depends_on_version=False, has_columns=owner in (FRAME, SERIES))


def _of_builtin(value: Sequence | Mapping | Const, program: Program) -> Members | None:
    if isinstance(value, Sequence):
        names = {name for kind in _PLAIN[value.kind] for name in dir(kind)} | {*value.fields}
        # A tuple of anything but constants may be a named one that a library has rebuilt.
        is_whole = value.kind == "list" or (
            value.is_exact and {*map(type, value.items)} == {Const} and not value.fields
        )
        return Members(value.kind, names, is_whole, is_whole, depends_on_version=False)
    if isinstance(value, Mapping):
        return Members("dict", {*dir(dict), *setting_names(value, program)}, depends_on_version=False)
    if type(value.value) in (int, float) and value.value:
        names = {*dir(int), *dir(float)}
        return Members("int", names, True, True, depends_on_version=False)
    if not isinstance(value.value, str):
        return None
    return Members("str", {*dir(str), *dir(bytes)}, bool(value.value), depends_on_version=False)


def _of_arguments(parsing: Call, program: Program) -> Members | None:
    if (names := options_of(parsing, program)) is None:
        return None
    # Any module that imports a parser may add to it.
    made = parsing.receiver.origin if parsing.receiver else None
    is_own = made is not None and made.run.kind is not RunKind.IMPORT
    is_whole = is_own and not _reflects(program.tree) and all(call.body for call in program.calls_with(parsing.result))
    return Members("Namespace", names, is_whole, is_whole, depends_on_version=False)


def options_of(parsing: Call, program: Program) -> set[str] | None:
    """Returns the names that `parse_args` sets, unless code out of sight may add to the parser."""
    made = parsing.receiver.origin if parsing.receiver else None
    if made is None or made.name != "argparse.ArgumentParser" or (names := _flag_names(program)) is None:
        return None
    is_shared = any(call.body is None for call in program.calls_with(made.result)) or not made.lacks("parents")
    return None if is_shared or not parsing.lacks("namespace", 1) else names


@remembered
def _flag_names(program: Program) -> set[str] | None:
    """Returns the names that any parser of the program sets, or None if one of them is computed."""
    calls = [*program.method_calls(*_ADDING_OPTIONS), *program.method_calls_on_import(*_ADDING_OPTIONS)]
    flags = [constant(each.value) for call in calls for each in call.arguments if each.keyword in (None, "dest")]
    if None in flags or not all(call.is_whole for call in calls):
        return None
    defaults = (each.keyword for call in calls if call.method == "set_defaults" for each in call.arguments)
    return {str(flag).lstrip("-").replace("-", "_") for flag in flags}.union(filter(None, defaults))


def _of_instance(instance: Instance, program: Program) -> Members | None:
    cls = instance.cls
    if (names := _instance_names(cls)) is None:
        return None
    if any(call.body and _reflects(call.body.tree) for call in program.calls_with(instance)):
        return None
    # A class that the program never makes an object of may leave names to its subclasses.
    is_made = instance.call is not None or cls.node in _constructed(program)
    if cls.library_base is None:
        # Another file may set the attributes of a plain object, unless this script keeps it to itself.
        is_made = instance.call is not None and instance.call.run.kind is RunKind.MAIN
    flavor = cls.library_base.flavor if cls.library_base else None
    return Members(cls.name, names, is_made, is_made, flavor, cls.library_base is not None)


@remembered
def _instance_names(cls: Class) -> set[str] | None:
    """Returns what the class and its bases define or set on `self`, or None if they may have other names."""
    names: set[str] = set()
    for base in cls.mro:
        if isinstance(base, Symbol) and base.as_class and is_public(base.path):
            names |= library_members(base.as_class)
        elif isinstance(base, Class) and is_plain(base, "dataclasses.dataclass") and not _reflects(base.tree):
            stored = (each for each in base.tree.scopes.names if each.owner)
            names.update(
                base.node.bound, (each.name for each in stored if base.node.start < each.at.start < base.node.end)
            )
        elif not (isinstance(base, Symbol) and base.name in _BARE_BASES):
            return None
    return names


def is_read_too_early(node: nodes.Attribute, instance: Value, frame: Frame) -> bool:
    """Whether `__init__` reads an attribute that only its own later lines set."""
    if not isinstance(instance, Instance) or frame.name != "__init__" or frame.receiver is not instance:
        return False
    cls, function = instance.cls, frame.tree.enclosing(node, nodes.FunctionDef)
    if function is None or len(cls.project_mro) > 1 or node.name in cls.node.bound:
        return False
    is_inherited = cls.library_base is not None and node.name in library_members(cls.library_base)
    stores = [
        each.at.start for each in frame.tree.scopes.bindings_of(node) if cls.node.start < each.at.start < cls.node.end
    ]
    is_later = bool(stores) and all(node.start < start < function.end for start in stores)
    return (
        is_later
        and not is_inherited
        and not any(frame.tree.enclosing(node, loop) for loop in (nodes.Comprehension, nodes.For, nodes.While))
    )


@remembered
def _constructed(program: Program) -> set[nodes.ClassDef]:
    """Returns the classes that the file makes objects of, and derives no other from."""
    # A class method's `cls(...)` may make an object of a subclass.
    calls = (call for call in program.events(Call) if call.callee is not call.frame.receiver)
    made = {call.callee.node for call in calls if isinstance(call.callee, Class)}
    bases = (base for each in program.events(ClassDefined) for base in each.cls.mro[1:])
    return made - {base.node for base in bases if isinstance(base, Class)}


@remembered
def _reflects(tree: Tree) -> bool:
    """Whether the file may set attributes under computed names."""
    named = (*tree.all(nodes.Name), *tree.all(nodes.Attribute))
    return not _REFLECTION.isdisjoint(map(last_name, named))
