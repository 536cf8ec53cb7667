"""Things of the wrong kind that no table shows: a class in the place of its object, and what a model is fed with."""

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
from tf_lint.model.contracts.layer_inputs import (
    layer_named,
    mixed_inputs,
    refused_inputs,
)
from tf_lint.model.contracts.owners import (
    class_named,
    is_assigned,
    numpy_class,
)
from tf_lint.model.contracts.places import misplaced_arguments
from tf_lint.model.contracts.strays import stray_uses
from tf_lint.model.contracts.things import thing_of
from tf_lint.model.contracts.values import WrongKind, comes_of_a_failure, refused_arguments
from tf_lint.model.dataset.generators import is_python_feed
from tf_lint.model.network.state import picked_from
from tf_lint.model.tensors.kinds import is_array, is_tensor, tensor_kind
from tf_lint.model.updates.calls import zipped_pairs
from tf_lint.syntax import nodes
from tf_lint.trace.definitions import Class, Method
from tf_lint.trace.events import Call, Event, Store
from tf_lint.trace.lineage import earliest, is_from, leaves, lineage
from tf_lint.trace.values import (
    Const,
    Element,
    Instance,
    Item,
    Mapping,
    Member,
    Sequence,
    Symbol,
    Value,
    constant,
)

_SOURCES = ("from_tensor_slices", "from_tensors")
_READ_ONLY = (*TRAINABLE_LISTS, "non_trainable_variables", "non_trainable_weights", "variables", "weights")
_SIZED = ("tensorflow.reshape", "tensorflow.tile")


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
                yield from refused_inputs(call, call.receiver, program)
                yield from mixed_inputs(call, call.receiver, program)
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
        if tensor_kind(stray.value) or isinstance(stray.value, Sequence | Mapping):
            found.append(WrongKind("name", call, stray.node, details={"callee": callee.title}))
    elif callee.name in _SIZED and len(call.positional) == 3 and type(constant(call.values[2])) is int:
        found.append(WrongKind("name", call, call.positional[2].node, details={"callee": callee.title}))
    if call.is_method(MODEL, *RUNS) and (x := call.argument("x")):
        if x.value.is_a(DATASET) or is_python_feed(x.value):
            found += _beside_batches(call)
            yield from (replace(each, flavor=callee.flavor) for each in _list_batches(call, x.value, program))
    elif callee.name == MODEL and (outputs := call.argument("outputs")) and (name := layer_named(outputs.value)):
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
