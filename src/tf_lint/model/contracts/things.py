"""The one home of "what sort of Python object is it?"."""

from __future__ import annotations

import re
from functools import cache, reduce
from operator import and_

from tf_lint.library import contracts, table
from tf_lint.library.augmentation import IMAGE_DATA_GENERATOR
from tf_lint.library.calls.texts import TOKENIZER
from tf_lint.library.externals import is_layer_call
from tf_lint.library.objectives import LOSS, METRIC
from tf_lint.library.program import Program
from tf_lint.library.readiness import INTERPRETER
from tf_lint.library.results import CALLBACK, CONVERTER, DATASET, LAYER, MODEL, OPTIMIZER, TAPE
from tf_lint.library.saving import MODEL_COPIERS
from tf_lint.library.sizes import is_many
from tf_lint.library.sorts import Behaviour, Sort, behaviour_of
from tf_lint.model.contracts.descriptions import CLASSES, NAMED, Thing, described
from tf_lint.model.contracts.modules import may_replace_builtin
from tf_lint.model.contracts.nones import unreturning
from tf_lint.model.contracts.owners import (
    ARRAY,
    class_named,
    function_named,
    is_of_known_class,
    is_unbound,
    numpy_class,
    only_base,
)
from tf_lint.model.network.naming import gives_one_tensor, has_one_output
from tf_lint.model.network.networks import Style, network_of
from tf_lint.model.tensors.inference import inference_of, tensor_of
from tf_lint.model.tensors.kinds import ARITHMETIC, is_tensor
from tf_lint.trace.events import Call, Operation
from tf_lint.trace.interpreter.state import content
from tf_lint.trace.lineage import is_from
from tf_lint.trace.memo import remembered
from tf_lint.trace.values import (
    NONE,
    Computed,
    Const,
    Container,
    Element,
    Instance,
    Item,
    Mapping,
    Member,
    OneOf,
    Result,
    Sequence,
    Symbol,
    Value,
    constant,
)

FRAME, SERIES, PICTURE = "pandas.DataFrame", "pandas.Series", "PIL.Image.Image"
_INT, _FLOAT = Sort.NUMBER | Sort.INT, Sort.NUMBER | Sort.FLOAT
_TENSOR = Sort.DATA | Sort.TENSOR
_OF_DATA = _TENSOR | Sort.FLOAT | Sort.ARRAY | Sort.SEVERAL
_LITERALS: dict[type, Sort] = {bool: Sort.NUMBER, int: _INT, float: _FLOAT, str: Sort.STR}
_DTYPE = re.compile(r"(numpy|tensorflow)\.(float|u?int)\d+")
_REDUCTIONS = ("max", "mean", "min", "sum")
_MAKERS: dict[str | None, str] = {"logging.getLogger": "logging.Logger", "datetime.datetime.now": "datetime.datetime"}
_BUILTINS: dict[Sort, type] = {Sort.STR: str, Sort.LIST: list, Sort.DICT: dict}
_TOOLS = (
    CALLBACK,
    "tensorflow.io.TFRecordWriter",
    "tensorflow.train.CheckpointManager",
    CONVERTER,
    IMAGE_DATA_GENERATOR,
    INTERPRETER,
    OPTIMIZER,
    TAPE,
    TOKENIZER,
)
_CALLABLE = (LAYER, LOSS, METRIC, "tensorflow.Module")
# No library's object holds data under one of these names.
_ONLY_ON_ARRAYS = ("arg", "astype", "copy", "flatten", "item", "ravel", "reshape", "squeeze", "to")
ONLY_METHODS = (
    "SerializeToString", "get_weights", "read_text", "readlines", "splitlines", "to_numpy", "toarray", "tolist",
)  # fmt: skip


_UNKNOWN = Thing()


def thing_of(value: Value, program: Program) -> Thing:
    """Returns what is true of a value on every path."""
    known = _things(program)
    if (found := known.get(id(value))) is None:
        found = known[id(value)] = value, _find(value, program)
    return found[1]


def behaviour_behind(call: Call, program: Program) -> Behaviour | None:
    """Returns what the library's function or method that a call reaches was seen to do."""
    callee = call.callee
    if isinstance(callee, Member):
        owner = DATASET if callee.base.is_a(DATASET) else thing_of(callee.base, program).cls
        return behaviour_of(f"{owner}.{callee.name}") if owner else None
    if not isinstance(callee, Symbol) or (found := behaviour_of(callee.name)) is None:
        return None
    owner, _, name = callee.name.rpartition(".")
    needs_object = owner in CLASSES.values() or is_unbound(callee)
    return None if needs_object or (owner == "builtins" and may_replace_builtin(name, call, program)) else found


@remembered
def _things(program: Program) -> dict[int, tuple[Value, Thing]]:
    """Returns the answers by id, since `1` equals `1.0` and `True`. Each keeps its value alive."""
    return {}


def _find(value: Value, program: Program) -> Thing:
    if isinstance(value, Const):
        # A zero, an empty string or `None` is often a placeholder.
        return described(_LITERALS[type(value.value)]) if value.value else _UNKNOWN
    if isinstance(value, Sequence) and value.items and isinstance(last := value.items[-1], Element) and not last.loop:
        return _UNKNOWN  # It was added to something unknown, which may be an array.
    if isinstance(value, Sequence | Mapping):
        return described(
            Sort.DICT if isinstance(value, Mapping) else Sort.TUPLE if value.kind == "tuple" else Sort.LIST
        )
    if isinstance(value, Container):
        return thing_of(content(value), program)
    if isinstance(value, OneOf):
        return described(_shared(value.alternatives, program) & NAMED & ~Sort.SCALAR)
    if isinstance(value, Symbol):
        return _symbol(value)
    if name := class_named(value):
        return Thing(Sort.CLASS, name)
    if name := function_named(value) or (_method(value, program) if isinstance(value, Member) else None):
        return Thing(Sort.FUNCTION, name)
    if name := unreturning(value, program):
        return Thing(Sort.NONE, name)
    if tool := _tool(value, program):
        return tool
    if value.type:
        return (
            _data(value, program)
            if is_tensor(value)
            else described(Sort.DATASET if _is_dataset(value) else Sort.UNKNOWN)
        )
    if not isinstance(value, Result | Item | Member | Computed | Element):
        return _UNKNOWN
    holder = value.base if isinstance(value, Item) else None
    if holder and program.stores_on(holder) and thing_of(holder, program).cls not in (ARRAY, FRAME, SERIES):
        return _UNKNOWN
    data, sorts = _data(value, program), _derived(value, program)
    if data.cls in (FRAME, SERIES, PICTURE):
        return data
    # An index or a size is taken for data of no axes, too.
    return described(sorts | data.sorts if sorts in _OF_DATA else sorts, _class(value, program))


def _shared(values: tuple[Value, ...], program: Program) -> Sort:
    return reduce(and_, (thing_of(each, program).sorts for each in values)) if values else Sort.UNKNOWN


def _is_dataset(value: Value) -> bool:
    """A loader may give several."""
    made = value.origin if value.is_a(DATASET) else None
    if made and (made.name or "").endswith("_from_directory"):
        return made.value("subset") in (NONE, Const("training"), Const("validation"))
    return made is not None and made.is_method(DATASET)


def _class(value: Value, program: Program) -> str | None:
    if (made := value.origin) is None:
        return None
    if made.method == "fit" and made.receiver and is_from(made.receiver, "sklearn"):
        return thing_of(made.receiver, program).cls
    return made.name if made.name and contracts.is_class(made.name) else _MAKERS.get(made.name)


def _tool(value: Value, program: Program) -> Thing | None:
    """Returns a model, a callback, an optimizer or the like, which holds no items and is no number."""
    made = value.origin
    if isinstance(value, Member) and value.name == "history" and value.base.is_a(MODEL):
        is_known = is_of_known_class(value.base) and not isinstance(value.base, Instance)
        return Thing(Sort.TOOL, "History") if is_known else None
    if made is None:
        return Thing(Sort.LAYER, "Layer") if isinstance(value, Item) and value.is_a(LAYER) else None
    if made.is_method(MODEL, "fit") and not made.body and made.receiver and is_of_known_class(made.receiver):
        return Thing(Sort.TOOL, "History")
    if made.name in MODEL_COPIERS or (made.is_method(MODEL, "get_layer") and not made.is_own):
        return Thing(Sort.LAYER, "Layer" if made.method else "Model")
    if (cls := _class(value, program)) and cls in contracts.members("#estimators"):
        return Thing(Sort.TOOL, cls.rpartition(".")[2], cls)
    if not (value.type and value.is_a(*_CALLABLE, *_TOOLS) and is_of_known_class(value)):
        return None
    sort = Sort.TOOL if value.is_a(*_TOOLS) else Sort.LAYER
    # Some of TensorFlow's own modules, such as linear operators, do compute.
    is_other_module = not value.is_a(LAYER, LOSS, METRIC, OPTIMIZER) and value.is_a(_CALLABLE[-1])
    if is_other_module and value.type.name != _CALLABLE[-1]:
        return None
    if not isinstance(value, Instance):
        return Thing(sort, value.type.name.rpartition(".")[2])
    own = {name for base in value.cls.project_mro for name in base.node.bound if name.startswith("__")}
    is_plain = own <= {"__init__", "__call__" if sort is Sort.LAYER else ""} and only_base(value.cls)
    return Thing(sort, value.cls.name) if is_plain else None


@cache
def _symbol(symbol: Symbol) -> Thing:
    name = symbol.path.rpartition(".")[2]
    if class_named(symbol) or symbol.name == TAPE:
        return Thing(Sort.CLASS, name)
    if _DTYPE.fullmatch(symbol.name):
        return Thing(Sort.DTYPE, name)
    # Builtins are often meant as types, or are replaced unseen.
    is_other = symbol.root not in ("builtins", "numpy", *table.ROOTS) and not contracts.is_class(symbol.name)
    is_function = contracts.declared_signatures(symbol.name, table.VERSIONS) if is_other else function_named(symbol)
    return Thing(Sort.FUNCTION, name) if is_function else _UNKNOWN


def _method(value: Member, program: Program) -> str | None:
    """Returns the name of a method that is not in the API table."""
    if isinstance(value.base, Instance):
        return None
    base, name, owner = value.base, value.name, thing_of(value.base, program)
    if name == "numpy":
        is_computed = isinstance(base, Result | Item | Element) and is_from(base, "tensorflow")
        return name if is_computed or Sort.TENSOR in owner.sorts or is_tensor(base) else None
    if Sort.FILE in owner.sorts:
        return name if name.startswith(("read", "write")) else None
    if name in ("items", "keys") and isinstance(base, Member) and is_from(base, *table.ROOTS):
        return name
    if kind := _BUILTINS.get(owner.sorts):
        is_setting = isinstance(held := content(base), Mapping) and (name in held.entries or not held.is_exact)
        return name if not name.startswith("_") and hasattr(kind, name) and not is_setting else None
    if owner.cls == ARRAY or numpy_class(base) == ARRAY:
        # An item may be an object of any class, with a `mean` or a `max` of its own.
        is_sure = owner.cls or not isinstance(base, Item | Element) or name.startswith(_ONLY_ON_ARRAYS)
        return name if is_sure and name in contracts.members("#array-methods") else None
    cls = owner.cls or numpy_class(base)
    is_method = cls and contracts.declared_signatures(f"{cls}.{name}", table.VERSIONS)
    return name if is_method or name in ONLY_METHODS else None


def _data(value: Value, program: Program) -> Thing:
    """Returns what the shapes tell. A layer or an op may give a list of tensors, or a distribution."""
    x = tensor_of(value, program)
    if not (x.kind or x.holder):
        return described(_TENSOR) if _has_loss(value) else _UNKNOWN
    shape, dtype = x.shape, x.dtype
    has_many = any(map(is_many, shape.sizes))
    sized = Sort.DATA | Sort.SEVERAL | (Sort.MATRIX if shape.min_rank > 1 else Sort.DATA) if has_many else Sort.UNKNOWN
    if x.holder == "picture":
        return Thing(cls=PICTURE)
    if x.holder == "frame" and shape.rank in (1, 2) and is_from(value, "pandas", "sklearn"):
        cls = SERIES if shape.rank == 1 else FRAME
        return Thing(Sort.DATA | sized, cls.rpartition(".")[2], cls)
    if x.holder == "list" and value.origin and value.origin.method in ("tolist", "to_list"):
        return described(Sort.LIST)
    if x.holder:
        return _UNKNOWN
    if x.is_tensor:
        is_one = shape.rank is not None or _is_computed(value) or _has_loss(value) or _is_one_output(value, program)
        sorts = _TENSOR if is_one else Sort.UNKNOWN
    else:
        sorts = Sort.DATA | Sort.ARRAY if shape.rank else Sort.DATA if dtype and dtype.is_number else Sort.UNKNOWN
    if sorts and shape.rank == 0 and shape.source:
        sorts |= Sort.SCALAR
    sorts |= sized
    return described(sorts | Sort.FLOAT if sorts and dtype and dtype.is_float else sorts)


def _is_computed(value: Value) -> bool:
    """Whether arithmetic makes it a tensor. Lists and strings, which TensorFlow gives too, know only `+` and `*`."""
    if not isinstance(value, Computed):
        return False
    return value.operation.operator not in ("+", "*") or any(
        _is_computed(each) or type(constant(each)) is float or (each.origin and is_layer_call(each.origin))
        for each in value.operation.operands
    )


def _is_one_output(value: Value, program: Program) -> bool:
    """Whether a built-in layer gives it, or a model that ends in one."""
    call = value.origin
    if not (call and call.receiver and is_layer_call(call)):
        return False
    if isinstance(call.receiver, Instance):
        return call.returned is not None and Sort.TENSOR in thing_of(call.returned, program).sorts
    if not call.receiver.is_a(MODEL):
        return gives_one_tensor(call)
    network = network_of(call.receiver, program, call)
    last = network.outputs.origin if network.style is Style.FUNCTIONAL and network.outputs else None
    if network.style is Style.SEQUENTIAL and network.is_complete and network.layers:
        return has_one_output(network.layers[-1])
    return last is not None and gives_one_tensor(last)


def _has_loss(value: Value) -> bool:
    loss = value.origin.receiver if value.origin and value.origin.is_method(LOSS, "__call__") else None
    return loss is not None and is_of_known_class(loss) and not isinstance(loss, Instance)


def _derived(value: Value, program: Program) -> Sort:
    """Returns what follows from the way in which Python, or a function that was probed, makes the value."""
    if isinstance(value, Computed):
        return _computed(value.operation, program)
    if isinstance(value, Element):
        is_index = value.iterable.is_made_by("builtins.enumerate")
        return (_INT if value.loop else Sort.UNKNOWN) if is_index else _items(value.iterable, program)
    if isinstance(value, Item):
        whole = thing_of(value.base, program).sorts
        # The shape that `build` is given may be a list of shapes.
        if (
            isinstance(value.base, Member)
            and value.base.name == "shape"
            and value.base.first_read
            and type(constant(value.index)) is int
        ):
            return _INT
        if isinstance(value.index, Computed) and value.index.operation.operator == ":":
            return whole & (Sort.STR | Sort.LIST | Sort.TUPLE | _TENSOR | Sort.FLOAT)
        is_opaque = isinstance(value.base, Sequence | Mapping) or not isinstance(value.index, Const | Element)
        if whole & (Sort.TENSOR | Sort.FLOAT):
            return whole & (_TENSOR | Sort.FLOAT)
        return Sort.UNKNOWN if is_opaque else _items(value.base, program)
    if isinstance(value, Member) and value.name == "class_names" and value.base.is_a(DATASET):
        return Sort.LIST
    if value.is_made_by("builtins.open"):
        return Sort.FILE
    if (
        value.origin
        and (value.origin.name or "").startswith("numpy.random.")
        and tensor_of(value, program).shape.rank == 0
    ):
        is_array = any(isinstance(each, Sequence) for each in value.origin.values)
        return Sort.UNKNOWN if is_array or value.origin.name == "numpy.random.choice" else Sort.NUMBER
    if value.is_made_by("numpy.load") and isinstance(inference_of(program).data(value), dict):
        return Sort.DICT
    if (made := value.origin) and made.receiver and made.method in _REDUCTIONS and not made.argument("dtype", 1):
        whole = thing_of(made.receiver, program).sorts
        if Sort.DATA | Sort.FLOAT in whole:
            return Sort.DATA | Sort.FLOAT
    return found.result if (found := _behaviour(value, program)) else Sort.UNKNOWN


def _behaviour(value: Value, program: Program) -> Behaviour | None:
    if isinstance(value, Member):
        owner = LAYER if value.base.is_a(LAYER) else thing_of(value.base, program).cls
        return behaviour_of(f"{owner}#{value.name}") if owner else None
    # An op may give an object of the program's own extension type back.
    made = value.origin
    is_dispatched = made and is_from(value, "tensorflow") and any(isinstance(each, Instance) for each in made.values)
    return behaviour_behind(made, program) if made and not (made.body or is_dispatched) else None


def _items(whole: Value, program: Program) -> Sort:
    """Returns the sorts of all that a loop draws from it."""
    if isinstance(whole, Sequence | Mapping):
        items = whole.items if isinstance(whole, Sequence) else tuple(map(Const, whole.entries))
        return _shared(items, program) & (_INT | _FLOAT | Sort.STR) if whole.is_exact else Sort.UNKNOWN
    if (sorts := thing_of(whole, program).sorts) & (Sort.STR | Sort.FILE):
        mode = whole.origin.given("mode", 1) if Sort.FILE in sorts and whole.origin else NONE
        return Sort.STR if mode == NONE or "b" not in str(constant(mode) or "b") else Sort.UNKNOWN
    if sorts & (Sort.TENSOR | Sort.ARRAY) and sorts & (Sort.TENSOR | Sort.FLOAT):
        return sorts & (_TENSOR | Sort.FLOAT)
    # The program may put anything into a list that a library gave it.
    if program.stores_on(whole) or program.calls_on(whole, "append", "extend", "insert"):
        return Sort.UNKNOWN
    if (made := whole.origin) and made.name in ("builtins.list", "builtins.sorted") and made.positional:
        return _items(made.values[0], program)
    return found.items if (found := _behaviour(whole, program)) else Sort.UNKNOWN


def _computed(operation: Operation, program: Program) -> Sort:
    sign = operation.operator
    if sign not in ARITHMETIC:
        return Sort.STR if sign == "f" else Sort.UNKNOWN
    sides = [thing_of(each, program).sorts for each in operation.operands]
    both, either = sides[0] & sides[-1], sides[0] | sides[-1]
    if sign == "%" and Sort.STR in sides[0]:
        return Sort.STR
    if either & Sort.DATA:
        # Arithmetic with a number keeps the size.
        kept = _TENSOR | Sort.SEVERAL if Sort.NUMBER in either else _TENSOR
        return either & kept | (Sort.FLOAT if sign == "/" and Sort.TENSOR not in either else Sort.UNKNOWN)
    if Sort.NUMBER in both and sign in ("+", "-", "*", "/", "//", "%"):
        return _FLOAT if sign == "/" or Sort.FLOAT in either else both & _INT
    if sign == "/" and Sort.PATH in either:
        return Sort.PATH
    return both & (Sort.STR | Sort.LIST | Sort.TUPLE) if sign == "+" else Sort.UNKNOWN
