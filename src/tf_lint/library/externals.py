"""What the interpreter is told about TensorFlow, Keras and their neighbours."""

from enum import Enum
from functools import cache

from tf_lint.library import callers, layers, results, table
from tf_lint.library.datasets import BATCH_CLASSES
from tf_lint.library.libraries import ARRAY_ROOTS, FOREIGN_ROOTS
from tf_lint.trace.definitions import Class, Function
from tf_lint.trace.events import Call
from tf_lint.trace.externals import Callback, Externals, Framework
from tf_lint.trace.lineage import leaves
from tf_lint.trace.symbols import LibraryType, type_named
from tf_lint.trace.values import Const, Item, Member, Result, Symbol, Value, symbol_at

_RUNS_MODEL = ("compile", "fit", "evaluate", "predict")
_NOTABLE = (results.DATASET, results.MODEL, results.OPTIMIZER, results.CALLBACK)


def symbol(path: str) -> Symbol:
    return symbol_at(path, table)


def library_type(name: str, flavor: Enum | None = None) -> LibraryType | None:
    return type_named(name, flavor, table)


def is_layer_call(call: Call) -> bool:
    """Whether the call is `layer(x)`, for a library layer or one of the project's."""
    return call.method == "__call__" and call.receiver is not None and call.receiver.is_a(results.LAYER)


def _result_type(call: Call) -> LibraryType | None:
    if isinstance(call.callee, Symbol) and (known := _function_result(call.callee)):
        return known
    if call.name in ("copy.copy", "copy.deepcopy") and call.arguments and call.arguments[0].value.is_a(results.LAYER):
        return call.arguments[0].value.type
    if call.method is None:
        return None
    if owner := call.owner:
        return _method_result(owner, call.method)
    return library_type(results.DATASET) if call.method in results.DATASET_ONLY_STEPS else None


def _callbacks_of(call: Call) -> tuple[Callback, ...]:
    if call.name in callers.FUNCTION_CALLBACKS:
        return callers.FUNCTION_CALLBACKS[call.name]
    if call.method is None:
        return ()
    if owner := call.owner:
        return _method_callbacks(owner, call.method)
    return () if call.name else callers.UNTYPED_METHOD_CALLBACKS.get(call.method, ())


@cache
def _function_result(function: Symbol) -> LibraryType | None:
    if function.as_class:
        return function.as_class
    name = results.MODEL if results.is_application(function.name) else results.FUNCTION_RESULTS.get(function.name)
    return _typed(name, function.flavor)


@cache
def _method_result(owner: LibraryType, method: str) -> LibraryType | None:
    if results.DATASET in owner.ancestors:
        is_dataset = method in results.DATASET_STEPS or method in results.DATASET_SOURCES
        return library_type(results.DATASET) if is_dataset else None
    found = (results.METHOD_RESULTS.get((ancestor, method)) for ancestor in sorted(owner.ancestors))
    return _typed(next(filter(None, found), None), owner.flavor)


@cache
def _method_callbacks(owner: LibraryType, method: str) -> tuple[Callback, ...]:
    found = (callers.METHOD_CALLBACKS.get((ancestor, method)) for ancestor in sorted(owner.ancestors))
    return next(filter(None, found), ())


def _typed(name: str | None, flavor: Enum | None) -> LibraryType | None:
    return library_type(name, flavor if name.startswith("keras.") else None) if name else None


def _item_type(holder: Value, index: Value) -> LibraryType | None:
    """Returns the type of one of a model's layers, or of a dataset's item, since a loader may give several."""
    if type(holder) is Member and holder.name == "layers" and type(holder.base) is Result and type(index) is Const:
        model = holder.base.type if holder.base.is_a(results.MODEL) else None
        return model and library_type(results.LAYER, model.flavor)
    return holder.type if isinstance(holder, Result | Item) and holder.is_a(results.DATASET) else None


def _is_notable(value: Value) -> bool:
    if isinstance(value, Class):
        return value.derives_from(*_NOTABLE)
    made = _function_result(value) if isinstance(value, Symbol) else value.type
    return made is not None and not made.ancestors.isdisjoint(_NOTABLE)


def _later_callees(call: Call) -> list[Value]:
    """Returns the model that Keras is about to run, its feeds and its loss, or the layers of a new model."""
    if call.method in _RUNS_MODEL:
        feeds = [value for value in call.values if value.is_a(*BATCH_CLASSES)]
        losses = [each for each in call.values if isinstance(each, Function)] if call.method == "compile" else []
        return [*call.receiver.options, *feeds, *losses] if call.receiver and call.receiver.is_a(results.MODEL) else []
    is_container = call.name in layers.CONTAINERS or (call.method == "add" and call.is_method(results.SEQUENTIAL))
    return [leaf for value in call.values for leaf in leaves(value)] if is_container else []


EXTERNALS = Externals(
    table=table,
    framework=Framework(
        bases=(results.LAYER, "keras.losses.Loss"),
        plain_bases=(results.LAYER, results.MODEL),
        prepare="build",
        prepared_with="shape",
        forward="call",
        propagated=("training", "mask"),
        inspected=("call", "get_config"),
        steps={"fit": ("train_step", "compute_loss")},
        feeds=BATCH_CLASSES,
    ),
    described_roots=table.ROOTS,
    quiet_roots=table.ROOTS | FOREIGN_ROOTS,
    wrappers=("tensorflow.function", "functools.partial"),
    transparent_decorators=callers.TRANSPARENT_DECORATORS,
    dict_methods=("get_config",),
    loaders=("load_model", "Interpreter"),
    data_roots=table.ROOTS | ARRAY_ROOTS,
    is_notable=_is_notable,
    notable_words=callers.TRAINING_WORDS,
    result_type=_result_type,
    item_type=_item_type,
    callbacks_of=_callbacks_of,
    is_building_block=lambda value: value.is_a(results.LAYER, "tensorflow.Variable"),
    is_only_a_part=lambda cls: cls.derives_from(results.LAYER) and not cls.derives_from(results.MODEL),
    later_callees=_later_callees,
)
