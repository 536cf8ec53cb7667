"""What can be told of an object's class, or of a function, from the value alone."""

import re

from tf_lint.library import contracts, table
from tf_lint.library.callers import TRANSPARENT_DECORATORS
from tf_lint.library.program import Program
from tf_lint.library.results import DATASET, MODEL, is_application
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import PATCHERS, last_name, string_of
from tf_lint.syntax.tree import Tree, walk
from tf_lint.trace.definitions import Class, Function, function_of
from tf_lint.trace.events import Event
from tf_lint.trace.lineage import is_from, operands
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import RunKind
from tf_lint.trace.values import Carried, Computed, Element, Instance, Item, Member, Symbol, Value

ARRAY = "numpy.ndarray"
NEVER_OVERRIDDEN = ("add_loss", "add_weight")
"""The methods of a layer that a subclass calls, and does not give other parameters or make data of."""
# What lies in these is another edition of a name, or is in no table.
_INNER = re.compile(r"\.(?:src|python|api|compat|legacy|_\w*)(?:\.|$)")
_SETTERS = (*PATCHERS, "hasattr", "spy")
_ARRAY_SOURCES = (
    "cv2.cvtColor", "cv2.imread", "cv2.resize", "keras.datasets.", "keras.ops.convert_to_numpy",
    "keras.utils.img_to_array", "keras.utils.pad_sequences", "keras.utils.to_categorical", "numpy.", "scipy.ndimage.",
)  # fmt: skip
# NumPy's classes, its modules of tools, and the functions that give other objects.
_OTHER_RESULTS = re.compile(
    r"numpy\.(?:[\w.]*\b[A-Z]|(?!fft|linalg|random|lib\.stride_tricks)[\w.]+\."
    r"|broadcast$|dtype|[fi]info|load$|nd(?!array)|poly|vectorize)"
)  # fmt: skip


def is_rebound(node: nodes.Expression, event: Event) -> bool:
    """Whether it starts at an outer variable that is bound twice, in a function that runs at an unknown time."""
    while isinstance(node, nodes.Attribute):
        node = node.value
    if event.run.kind is RunKind.MAIN or not isinstance(node, nodes.Name):
        return False
    scopes = event.frame.tree.scopes
    bindings, function = scopes.bindings_of(node), event.frame.function
    if len(bindings) > 1 and function and event.frame.call is None and not scopes.is_module_level(bindings[0]):
        return not function.node.start <= bindings[0].at.start < function.node.end
    return bindings is scopes.rebound_globals.get(node.id)


def is_public(path: str) -> bool:
    """Whether a dotted name keeps to the modules that were probed."""
    return not _INNER.search(path)


@remembered
def numpy_class(value: Value) -> str | None:
    """Returns `numpy.ndarray` or `numpy.random.Generator` for a value that is most likely one."""
    made = value.origin
    if isinstance(value, Computed):
        return next(filter(None, map(numpy_class, value.operation.operands)), None)
    if isinstance(value, Item | Carried | Element):
        return numpy_class(next(operands(value)))
    if isinstance(value, Member):
        is_array = (value.name == "values" and is_from(value, "pandas")) or (
            value.name == "T" and numpy_class(value.base)
        )
        return ARRAY if is_array else None
    if made is None or value.type:
        return None
    if made.name == "numpy.random.default_rng":
        return "numpy.random.Generator"
    name = made.name or ""
    is_array = name.startswith(_ARRAY_SOURCES) and not _OTHER_RESULTS.match(name)
    is_array |= made.method in ("numpy", "to_numpy", "toarray") or made.is_method(MODEL, "predict", "predict_on_batch")
    is_array |= made.method == "get_weights" and made.owner is not None
    return ARRAY if is_array or (made.receiver and numpy_class(made.receiver)) else None


def is_unbound(callee: Value) -> bool:
    """Whether it is a method that is taken from its class, as in `Model.save(model, path)`, and so needs an object."""
    if not (isinstance(callee, Symbol) and callee.owner):
        return False
    return callee.name.rpartition(".")[2] not in contracts.members("#static")


def only_base(cls: Class) -> Symbol | None:
    """Returns the one library class that it derives from, if nothing else has a say in its methods."""
    bases = [base for base in cls.mro if not isinstance(base, Class)]
    base = bases[0] if len(bases) == 1 else None
    return base if isinstance(base, Symbol) and base.as_class and is_public(base.path) and is_plain(cls) else None


def is_plain(cls: Class, *harmless: str) -> bool:
    """Whether no metaclass, and no decorator that may change them, shapes the project's classes in its line."""
    own = cls.project_mro
    decorators = {name for each in own for name in each.decorator_names}
    return decorators <= TRANSPARENT_DECORATORS.union(harmless) and not any(
        a.keyword for each in own for a in each.node.arguments
    )


def is_of_known_class(value: Value) -> bool:
    """Whether the program makes the object from a class that it names, so that it is of no unknown subclass."""
    if isinstance(value, Instance):
        return value.call is not None
    made = value.origin
    if made and isinstance(made.callee, Symbol) and (made.callee.as_class or is_application(made.callee.name)):
        return is_public(made.callee.path)
    return made is not None and value.is_a(DATASET)


def is_assigned(name: str, program: Program) -> bool:
    """Whether the program sets such an attribute from outside an object. This reads all that the file imports."""
    return any(name in each for each in program.imports.summaries(program.tree, _assigned))


@remembered
def _assigned(tree: Tree) -> set[str]:
    """Returns the attributes that the file sets on anything but `self`, also by a mock, or asks for by `hasattr`."""
    targets = walk(*(target for each in tree.all(nodes.Assign) for target in each.targets))
    names = {
        each.name
        for each in targets
        if isinstance(each, nodes.Attribute)
        and (last_name(each.value) != "self" or not tree.enclosing(each, nodes.ClassDef))
        and not isinstance(tree.parent(each), nodes.Attribute | nodes.Subscript | nodes.Call)
    }
    setters = (call for call in tree.all(nodes.Call) if last_name(call.function) in _SETTERS)
    paths = (string_of(each.value) for call in setters for each in call.arguments)
    return names | {path.rpartition(".")[2] for path in paths if path}


def class_named(value: Value) -> str | None:
    """Returns the name of a class of Keras, or of a project's subclass of one."""
    if isinstance(value, Class):
        is_keras = value.library_base is not None and value.library_base.name.startswith("keras.")
        return value.name if is_keras and not value.decorators else None
    is_keras = isinstance(value, Symbol) and value.as_class is not None and value.name.startswith("keras.")
    return value.path.rpartition(".")[2] if isinstance(value, Symbol) and is_keras else None


def needs_no_arguments(cls: Value | None) -> bool:
    """Whether it is a library's class that is known to make an instance without any."""
    entry = cls.as_class.entry() if isinstance(cls, Symbol) and cls.as_class else None
    return entry is not None and entry.signature is not None and not entry.signature.required


def function_named(value: Value) -> str | None:
    """Returns the name of a plain function or method, of the project's or of a library's."""
    if function := function_of(value):
        return None if function.decorators or function.is_stub else function.name
    if isinstance(value, Symbol) and is_public(value.path) and not value.owner:
        entry = table.lookup(value.name, value.flavor) if value.root in table.ROOTS else None
        is_function = entry.kind == "function" if entry else contracts.is_numpy_function(value.name)
        return value.path.rpartition(".")[2] if is_function else None
    if not isinstance(value, Member):
        return None
    # `compile` stores its `loss` over a method of that name.
    if value.name == "loss":
        return None
    cls = value.base.type
    is_method = (
        cls
        and (is_of_known_class(value.base) or value.name in NEVER_OVERRIDDEN)
        and (entry := cls.entry(value.name))
        and entry.signature
    )
    return value.name if is_method else None


def lacks_return(function: Function | None) -> bool:
    """Whether a function ends with no `return`."""
    node = function.node if function else None
    if not (function and isinstance(node, nodes.FunctionDef)) or function.is_lazy:
        return False
    ends = (
        each for each in walk(*node.body, skip=(nodes.FunctionDef,)) if isinstance(each, nodes.Return | nodes.Raise)
    )
    return {*function.decorator_names} <= {"tensorflow.function"} and not any(ends)
