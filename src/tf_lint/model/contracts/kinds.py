"""Things of the wrong kind that no table shows: what a layer is called on, and what a model is fed with."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tf_lint.library import contracts
from tf_lint.library.calls.records import PARSERS
from tf_lint.library.externals import is_layer_call
from tf_lint.library.layers import INPUT, TRAINABLE_LISTS
from tf_lint.library.program import Program
from tf_lint.library.readiness import RUNS
from tf_lint.library.results import DATASET, LAYER, MODEL, OPTIMIZER, TAPE
from tf_lint.library.sorts import Sort
from tf_lint.library.spellings import SUPPORTED, VERSIONS
from tf_lint.model.breaches import Breach
from tf_lint.model.contracts.bindings import UnmatchedArgument
from tf_lint.model.contracts.callees import Callee, library_callees
from tf_lint.model.contracts.owners import (
    class_named,
    function_named,
    is_assigned,
    is_of_known_class,
    numpy_class,
    only_base,
)
from tf_lint.model.contracts.places import misplaced_arguments
from tf_lint.model.contracts.strays import refusal_of, stray_uses
from tf_lint.model.contracts.things import thing_of
from tf_lint.model.contracts.uses import Use
from tf_lint.model.contracts.values import WrongKind, comes_of_a_failure, refused_arguments
from tf_lint.model.dataset.generators import is_python_feed
from tf_lint.model.network.networks import Style, network_of
from tf_lint.model.network.state import picked_from
from tf_lint.model.tensors.kinds import is_array, is_tensor, tensor_kind
from tf_lint.model.updates.calls import zipped_pairs
from tf_lint.syntax import nodes
from tf_lint.trace.binding import Signature
from tf_lint.trace.definitions import Class, Method
from tf_lint.trace.events import Call, Event, Store
from tf_lint.trace.lineage import earliest, is_from, leaves, lineage
from tf_lint.trace.places import Frame
from tf_lint.trace.references import mentions
from tf_lint.trace.values import (
    NONE,
    Const,
    Element,
    Instance,
    Item,
    Member,
    Parameter,
    Sequence,
    Symbol,
    Value,
    constant,
)

_SOURCES = ("from_tensor_slices", "from_tensors")
_READ_ONLY = (*TRAINABLE_LISTS, "non_trainable_variables", "non_trainable_weights", "variables", "weights")
_SIZED = ("tensorflow.reshape", "tensorflow.tile")
_NO_INPUT = Sort.NONE | Sort.FUNCTION | Sort.LAYER | Sort.TOOL | Sort.DATASET
_OPT_OUT = "_allow_non_tensor_positional_args"


class MisplacedKind(WrongKind):
    """All breaches of a kind: those that the table shows, and those below."""

    @classmethod
    def search(cls, program: Program) -> Iterator[Breach]:
        found = list(cls._misplaced(program))
        failed = (*found, *refused_arguments(program), *program.all(UnmatchedArgument))
        found += stray_uses(program, {each.event for each in failed})
        return (each for each in found if not _is_shadowed(each.subject, program))

    @staticmethod
    def _misplaced(program: Program) -> Iterator[Breach]:
        yield from (each for each in refused_arguments(program) if isinstance(each, WrongKind))
        for store in program.reachable(Store):
            owner = earliest(store.base, picked_from) if store.base and store.name in _READ_ONLY else None
            if owner and owner.is_a(LAYER) and not isinstance(owner, Instance):
                yield WrongKind("read-only", store, word=store.name or "", versions=SUPPORTED)
        for call in program.reachable(Call):
            yield from _on_class(call, program)
            yield from _on_foreign_class(call)
            if call.name in ("builtins.isinstance", "builtins.super"):
                yield from _class_out_of_place(call)
            if call.receiver and is_layer_call(call):
                yield from _layer_inputs(call, call.receiver, program)
                yield from _mixed_inputs(call, call.receiver, program)
        for callee in library_callees(program):
            if callee.is_exact and callee.call.is_local:
                yield from _data(callee, program)
                refused = (each.event for each in (*refused_arguments(program), *program.all(UnmatchedArgument)))
                if (found := list(misplaced_arguments(callee, program))) and callee.call not in refused:
                    yield from (replace(each, versions=callee.versions, flavor=callee.flavor) for each in found)


def _is_shadowed(value: Value | None, program: Program) -> bool:
    """Whether it is a project's method, in whose place code outside the class may have stored data."""
    if not isinstance(value, Method):
        return False
    name = value.function.name
    return is_assigned(name, program) or (program.index is not None and program.index.is_stored(name))


def _on_class(call: Call, program: Program) -> Iterator[Breach]:
    """Yields a breach if a method that needs an object is called on its class, as after `model = Sequential`."""
    if (call.name or "").startswith("builtins.super.") and isinstance(call.node.function, nodes.Attribute):
        yield WrongKind("uncalled", call, call.node.function.value, word="super")
    cls = call.receiver
    if cls is None or not (name := class_named(cls)) or not isinstance(call.node.function, nodes.Attribute):
        return
    base = cls.library_base if isinstance(cls, Class) else call.owner
    method = call.method or ""
    if base is None or (isinstance(cls, Class) and cls.find(method)) or method in contracts.members("#static"):
        return
    if not contracts.enforced_signatures(f"{base.name}.{method}", SUPPORTED):
        return
    first = call.positional[0].value if call.positional else None
    is_data = isinstance(first, Const | Sequence) or (first is not None and tensor_kind(first) and not first.type)
    is_pairs = first is not None and Sort.ITERATOR in thing_of(first, program).sorts
    is_other = is_data or is_pairs or (first is not None and first.type and not first.is_a(base.name))
    if is_other or (first is None and call.is_whole and not call.argument("self")):
        yield WrongKind("uncalled", call, call.node.function.value, word=name, subject=cls, cause=name)


def _class_out_of_place(call: Call) -> Iterator[Breach]:
    """`super` takes a class and then an object, and `isinstance` takes them the other way round."""
    if len(call.positional) != 2:
        return
    is_super = call.name == "builtins.super"
    given, cls = call.values[:2] if is_super else call.values[1::-1]
    is_drawn = isinstance(given, Element) and isinstance(given.iterable, Member) and given.iterable.name == "layers"
    if (isinstance(given, Instance) or is_drawn or (given.type and given.origin)) and (
        isinstance(cls, Class) or class_named(cls)
    ):
        details = {"callee": "super" if is_super else "isinstance", "first": "class", "second": "object"}
        yield WrongKind("swapped", call, details=details)


def _on_foreign_class(call: Call) -> Iterator[Breach]:
    """Does the same for another library's class, as after `scaler = StandardScaler`."""
    owner, function = (call.name or "").rpartition(".")[0], call.node.function
    if not (contracts.is_class(owner) and isinstance(function, nodes.Attribute) and call.is_whole):
        return
    first = call.positional[0].value if call.positional else None
    is_other = first is None or isinstance(first, Const) or (owner.startswith("sklearn.") and _is_given_data(first))
    if is_other and not call.argument("self") and contracts.declared_signatures(call.name or "", SUPPORTED):
        name = owner.rpartition(".")[2]
        yield WrongKind("uncalled", call, function.value, word=name, cause=name)


def _is_given_data(value: Value) -> bool:
    """Whether it is an array, or a part of what a loader or a splitter gives."""
    return is_array(value) or numpy_class(value) is not None or (isinstance(value, Item) and is_from(value, "sklearn"))


def _layer_inputs(call: Call, layer: Value, program: Program) -> Iterator[Breach]:
    """Keras 3 takes nothing but tensors by position."""
    plain = [
        (index, argument, item)
        for index, argument in enumerate(call.positional)
        for item in (argument.value.items if isinstance(argument.value, Sequence) else [argument.value])
        if (_is_setting(item) if index else _name_of(item) or thing_of(item, program).sorts & _NO_INPUT)
    ]
    if not plain:
        return
    index, argument, value = plain[0]
    if (signature := _strict_signature(layer, program, is_code=not index and bool(_name_of(value)))) is None:
        return
    if comes_of_a_failure(value, program):
        return
    if not index and not _name_of(value):
        # A project's layer may have optional inputs.
        refused = _NO_INPUT & ~Sort.NONE if isinstance(layer, Instance) else _NO_INPUT
        if stray := refusal_of(Use(call, argument.node, value, refused, callee=_layer_named(layer) or ""), program):
            yield replace(stray, versions=SUPPORTED, flavor=call.flavor)
        return
    if not index:
        message, word = "unapplied" if value.is_a(LAYER) else "uncalled", _name_of(value) or ""
    elif index < len(signature.positional):
        # A flag is meant for `training`, even where a mask or a state comes first.
        is_flag = isinstance(value, Parameter) or isinstance(constant(value), bool)
        is_training = is_flag and not isinstance(layer, Instance) and signature.takes("training")
        message, word = "positional", "training" if is_training else signature.positional[index]
    else:
        return
    flavor = layer.type.flavor if layer.type else None
    yield WrongKind(message, call, argument.node, word=word, subject=value, versions=SUPPORTED, flavor=flavor)


def _mixed_inputs(call: Call, layer: Value, program: Program) -> Iterator[Breach]:
    """Keras 3 converts a list of arrays for a layer, but a Functional model takes none beside a tensor."""
    given = call.values[0] if call.positional else NONE
    if (
        not (isinstance(given, Sequence) and given.is_exact)
        or network_of(layer, program, call).style is not Style.FUNCTIONAL
    ):
        return
    sorts = [thing_of(each, program).sorts for each in given.items]
    is_traced = any(each.function and each.function.decorators for each in call.place.around(Frame))
    if any(Sort.TENSOR in each for each in sorts) and any(Sort.ARRAY in each for each in sorts) and not is_traced:
        yield WrongKind("mixed", call, call.positional[0].node, versions=SUPPORTED, flavor=call.flavor)


def _strict_signature(layer: Value, program: Program, *, is_code: bool) -> Signature | None:
    """Returns the signature of a layer's `call`, unless the layer may take such an input.

    Preprocessing takes plain values, but no input that `is_code`: a class, a function or a layer.
    """
    if isinstance(layer, Instance):
        base, function = only_base(layer.cls), layer.cls.method("call")
        is_strict = base and base.name in (LAYER, MODEL) and not layer.cls.find("__call__")
        return (
            Signature.of(function.node.parameters[1:])
            if function and is_strict and not mentions(program, _OPT_OUT)
            else None
        )
    cls = layer.type if is_of_known_class(layer) else None
    if cls and layer.is_a(MODEL):
        return Signature(("inputs", "training"))
    entry = cls.entry("call") if cls and (is_code or cls.name not in contracts.members("#lenient")) else None
    return entry.signature if entry else None


def _name_of(value: Value) -> str | None:
    """Returns the name of a class, a function or a layer."""
    return class_named(value) or function_named(value) or _layer_named(value)


def _layer_named(value: Value) -> str | None:
    if not value.is_a(LAYER) or value.type is None or value.origin is None:
        return None
    return value.cls.name if isinstance(value, Instance) else value.type.name.rpartition(".")[2]


def _is_setting(value: Value) -> bool:
    """Whether it is a number, a string or a flag. Keras makes the `training` of a `call` one."""
    is_flag = isinstance(value, Parameter) and (value.name, value.function.name) == ("training", "call")
    return is_flag or constant(value) is not None


def _swapped(call: Call, program: Program) -> tuple[str, str] | None:
    """Returns the names of two arguments that are each of the kind that the other's place needs."""
    if call.is_method(OPTIMIZER, "apply_gradients") and (pairs := zipped_pairs(call)):
        makers = [each.origin is not None and each.origin.is_method(TAPE, "gradient") for each in pairs.values]
        return ("gradients", "variables") if makers == [False, True] else None
    if call.is_method(TAPE, "gradient") and len(call.positional) > 1:
        target, sources = call.values[:2]
        is_weights = isinstance(target, Member) and target.name in TRAINABLE_LISTS and target.base.is_a(LAYER)
        is_weights |= isinstance(target, Sequence) and {each.is_a("tensorflow.Variable") for each in target.items} == {
            True
        }
        is_loss = is_tensor(sources) or Sort.TENSOR in thing_of(sources, program).sorts
        is_backwards = (
            sources is not target and sources.type is None and target in lineage(sources) and is_tensor(target)
        )
        return ("target", "sources") if (is_weights or is_backwards) and is_loss else None
    if call.is_method(OPTIMIZER, "apply") and len(call.positional) == 2:
        makers = [each.origin is not None and each.origin.is_method(TAPE, "gradient") for each in call.values[:2]]
        return ("grads", "trainable_variables") if makers == [False, True] else None
    if call.name == MODEL and (inputs := call.value("inputs", 0)) and (outputs := call.value("outputs", 1)):
        starts, ends = ([each.origin for each in leaves(side)] for side in (inputs, outputs))
        is_reversed = all(each and is_layer_call(each) for each in starts) and all(
            each and each.name == INPUT for each in ends
        )
        return ("inputs", "outputs") if starts and ends and is_reversed else None
    first, dtype = next(iter(call.positional), None), call.argument("dtype")
    # The description of a feature checks nothing until a parser reads it.
    if (call.name or "").endswith("Feature") and not any(
        each.name in PARSERS for each in program.calls_with(call.result)
    ):
        return None
    if first and dtype and dtype is not first and call.signature and isinstance(first.value, Symbol):
        is_type = first.value.path.rpartition(".")[2] in contracts.members("numpy.dtype")
        return (
            (call.signature.positional[0], "dtype") if is_type and not isinstance(dtype.value, Symbol | Const) else None
        )
    return None


def _data(callee: Callee, program: Program) -> Iterator[Breach]:
    call = callee.call
    found: list[Breach] = []
    if swap := _swapped(call, program):
        found.append(WrongKind("swapped", call, details={"callee": callee.title, "first": swap[0], "second": swap[1]}))
    elif (callee.name == MODEL or call.is_method(DATASET, *_SOURCES)) and call.argument("name") in call.positional:
        stray = call.binding.given["name"]
        if tensor_kind(stray.value) or isinstance(stray.value, Sequence):
            found.append(WrongKind("name", call, stray.node, details={"callee": callee.title}))
    elif callee.name in _SIZED and len(call.positional) == 3 and type(constant(call.values[2])) is int:
        found.append(WrongKind("name", call, call.positional[2].node, details={"callee": callee.title}))
    if call.is_method(MODEL, *RUNS) and (x := call.argument("x")):
        if x.value.is_a(DATASET) or is_python_feed(x.value):
            found += _beside_batches(call)
            yield from (replace(each, flavor=callee.flavor) for each in _list_batches(call, x.value, program))
    elif callee.name == MODEL and (outputs := call.argument("outputs")) and (name := _layer_named(outputs.value)):
        found.append(WrongKind("unapplied", call, outputs.node, word=name, subject=outputs.value))
    elif call.is_method(DATASET, "from_generator") and (given := call.argument("generator")):
        made = given.value.origin
        if made and made.body and given.value.type is None and is_python_feed(given.value):
            found.append(WrongKind("called", call, given.node))
    caused = (each for each in found if not (each.subject and comes_of_a_failure(each.subject, program)))
    yield from (replace(each, versions=VERSIONS, flavor=callee.flavor) for each in caused)


def _beside_batches(call: Call) -> Iterator[Breach]:
    """Yields the arguments that only go with arrays."""
    split, labels = call.argument("validation_split"), call.argument("y")
    if split and constant(split.value) and call.lacks("validation_data"):
        yield WrongKind("split", call, split.node)
    if labels and (constant(labels.value) is not None or labels.value.is_a(DATASET) or is_array(labels.value)):
        yield WrongKind("labels", call, labels.node)


def _list_batches(call: Call, feed: Value, program: Program) -> Iterator[Breach]:
    """Keras 3 describes a batch to `tf.data`, which knows tuples and dicts but no lists."""
    if isinstance(feed, Instance):
        frame = program.method_frame(feed.cls, "__getitem__")
        batches = [frame.returned] if frame and frame.returned else []
    else:
        frame = feed.origin.body if feed.origin else None
        batches = list(frame.returned.items) if frame and isinstance(frame.returned, Sequence) else []
    if not (frame and frame.function and batches):
        return
    if all(_holds_list(each) or (_is_list(each) and not isinstance(feed, Instance)) for each in batches):
        related = [Event(frame.function.node, frame, 0)]
        yield WrongKind("batches", call, related=related, word=frame.function.name, versions=SUPPORTED)


def _holds_list(batch: Value) -> bool:
    return isinstance(batch, Sequence) and any(map(_is_list, batch.items))


def _is_list(value: Value) -> bool:
    return isinstance(value, Sequence) and value.kind == "list" and value.is_exact and bool(value.items)
