"""Counts that must agree: of values and the names that they are unpacked into, and of a model's inputs and outputs."""

from collections.abc import Iterator
from typing import NamedTuple

from tf_lint.library.externals import is_layer_call
from tf_lint.library.layers import INPUT, RECURRENT
from tf_lint.library.program import Program
from tf_lint.library.readiness import PREDICTS, SCORES
from tf_lint.library.results import DATASET, MODEL, OPTIMIZER, SEQUENTIAL
from tf_lint.library.sizes import Batch, as_int
from tf_lint.library.tensor import Tensor, single
from tf_lint.model.needs.elements import element_needs
from tf_lint.model.needs.formats import format_needs
from tf_lint.model.needs.needs import Unmet
from tf_lint.model.needs.ports import port_needs
from tf_lint.model.needs.stacking import stacked_needs
from tf_lint.model.network.naming import gives_one_tensor, outputs_of_model
from tf_lint.model.network.networks import Style, network_of
from tf_lint.model.objects import LIST_FILLS
from tf_lint.model.tensors.certainty import is_certain
from tf_lint.model.tensors.inference import inference_of, tensor_of
from tf_lint.model.tensors.kinds import holds_symbolic
from tf_lint.model.tensors.writes import is_rearranged, written_values
from tf_lint.model.training.logs import Logs
from tf_lint.model.updates.calls import zipped_pairs
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call, Event, Lookup, Operation, Unpacking
from tf_lint.trace.lineage import is_from
from tf_lint.trace.paths import open_branches
from tf_lint.trace.places import Loop, RunKind
from tf_lint.trace.values import Const, Element, Item, Mapping, Member, OneOf, Sequence, Value, constant

_SCORED = (*SCORES, "train_on_batch")


class _Parts(NamedTuple):
    """How many values something holds."""

    message: str
    counts: list[int]
    """One for each way in which releases count. Empty for a single thing, which cannot be taken apart."""
    source: Event | None = None


class WrongCount(Unmet):
    @classmethod
    def search(cls, program: Program) -> Iterator[Unmet]:
        if not program.is_tensorflow_code(Event(program.tree.module, program.main, 0)):
            return
        for event in program.events(Unpacking):
            is_kept = event.is_reachable and not is_rearranged(event.value, program)
            parts = _parts_of(event.value, event, program) if is_kept else None
            if parts and not any(
                each == event.count or (event.has_star and each > event.count) for each in parts.counts
            ):
                yield _miscounted(parts, event, event.value, event.count)
        for lookup in program.events(Lookup):
            if not isinstance(index := lookup.key, int):
                continue
            parts = None if is_rearranged(lookup.base, program) else _indexed(lookup, program)
            if parts and not any(-each <= index < each for each in parts.counts):
                yield _miscounted(parts, lookup, lookup.base, index + 1 if index >= 0 else -index)
        yield from format_needs(program)
        yield from element_needs(program)
        yield from _pairs(program)
        yield from port_needs(program)
        yield from stacked_needs(program)


def _miscounted(parts: _Parts, event: Event, value: Value, wanted: int) -> Unmet:
    details = {"wanted": wanted, "count": max(parts.counts, default=1)}
    return Unmet(parts.message, event, details=details, related=[parts.source] if parts.source else [], subject=value)


def _parts_of(value: Value, at: Event, program: Program) -> _Parts | None:
    call = value.origin
    if call and call.is_method(MODEL, *_SCORED):
        return _scores(call, program)
    if call and call.receiver and call.is_method(MODEL, "fit"):
        return None if call.body or call.is_opaque else _Parts("history", [], call)
    # A branch may be meant for data of another form, as one that is taken only with sample weights is.
    if any(branch.test for branch in open_branches(at.place)):
        return None
    if isinstance(at, Unpacking) and isinstance(value, OneOf):
        value = _odd_one(at) or value
    if isinstance(value, Sequence):
        return _Parts("tuple", [len(value.items)]) if value.kind == "tuple" and value.is_exact else None
    if (words := _words(value)) and at.run.kind is RunKind.MAIN:
        return _Parts("letters", list(map(len, words)))
    source = value.iterable.origin if isinstance(value, Element) else None
    if source and source.method == "items" and source.receiver and is_from(source.receiver, "pandas"):
        return _Parts("tuple", [2], source)
    if isinstance(value, Member) and value.name == "shape":
        rank = tensor_of(value.base, program).shape.rank
        return None if rank is None else _Parts("shape", [rank])
    if call and call.receiver and (is_layer_call(call) or call.is_method(MODEL, *PREDICTS)):
        return _outputs(call, call.receiver, program)
    dataset = _dataset_behind(value)
    data = inference_of(program).element(dataset) if dataset else inference_of(program).data(value)
    if isinstance(data, tuple) and (dataset or call or isinstance(value, Item | Element)):
        return _Parts("element" if dataset else "tuple", [len(data)], dataset.origin if dataset else call)
    return _rows(single(data), at)


def _odd_one(unpacking: Unpacking) -> Value | None:
    """Returns a tuple of another length among those that a loop is written to go through."""
    loop = unpacking.place
    if not (isinstance(loop, Loop) and isinstance(loop.node, nodes.For) and loop.node.target is unpacking.node):
        return None
    items = loop.iterable.items if isinstance(loop.iterable, Sequence) and loop.iterable.is_exact else ()
    return next((each for each in items if isinstance(each, Sequence) and len(each.items) != unpacking.count), None)


def _rows(x: Tensor, at: Event) -> _Parts | None:
    """An array is unpacked along its first axis."""
    size, source = x.shape.at(0), x.shape.source
    count = size.limit if isinstance(size, Batch) else as_int(size)
    is_array = x.holder == "list" or (x.holder is None and x.kind is not None)
    return (
        _Parts("rows", [count], source.root) if count and is_array and source and is_certain(at, source.root) else None
    )


def _words(value: Value) -> list[str]:
    """Returns the strings that it may be, if they are known, as the keys are that a loop draws from a dict."""
    holder = value.iterable if isinstance(value, Element) else None
    options = list(holder.entries) if isinstance(holder, Mapping) and holder.is_exact else [constant(value)]
    return list(map(str, options)) if all(each and isinstance(each, str) for each in options) else []


def _indexed(lookup: Lookup, program: Program) -> _Parts | None:
    holder, made = lookup.base, lookup.base.origin
    if made and made.is_method(MODEL, *_SCORED):
        return _scores(made, program)
    if isinstance(holder, Item) and isinstance(holder.base, Member) and holder.base.name == "history":
        return _epochs(holder.base.base.origin, holder, lookup, program)
    if isinstance(holder, Member) and holder.name == "shape":
        source = tensor_of(holder.base, program).shape.source
        return _parts_of(holder, lookup, program) if source and is_certain(lookup, source.root) else None
    if not (isinstance(holder, Member) and holder.name == "layers" and holder.base.is_a(SEQUENTIAL)):
        data = inference_of(program).data(holder) if made and not made.body else None
        is_sure = isinstance(data, tuple) and not any(open_branches(lookup.place))
        return _Parts("tuple", [len(data)], made) if is_sure and isinstance(data, tuple) else None
    network = network_of(holder.base, program, lookup)
    if network.style is not Style.SEQUENTIAL or not network.is_complete or network.calls("pop"):
        return None
    return _Parts(
        "layers",
        [sum(not each.is_made_by(INPUT) for each in network.layers)],
        network.construction,
    )


def _epochs(fit: Call | None, logged: Item, lookup: Lookup, program: Program) -> _Parts | None:
    """A history has a value for each epoch at most, unless the program adds those of another."""
    epochs = constant(fit.value("epochs")) if fit and fit.is_method(MODEL, "fit") and not fit.is_own else None
    grown = (each.operands[0] for each in program.events(Operation) if isinstance(each.node, nodes.AugmentedAssign))
    filled = (each.receiver for each in program.method_calls(*LIST_FILLS))
    is_changed = (
        id(logged.base) in written_values(program)
        or program.has_method_call("extend")
        or program.calls_of("keras.callbacks.History")
        or any(isinstance(each, Item) and each.base is logged.base for each in (*grown, *filled))
    )
    is_sure = not (is_changed or any(open_branches(lookup.place)))
    return _Parts("epochs", [epochs], fit) if is_sure and type(epochs) is int and epochs > 0 else None


def _scores(call: Call, program: Program) -> _Parts | None:
    if call.receiver is None or call.is_own or call.value("return_dict") != Const(False) or not call.lacks("callbacks"):
        return None
    logs = Logs.of(network_of(call.receiver, program, call))
    if logs is None or logs.counts is None or program.calls_on(call.result):
        return None
    return _Parts("scores", [] if logs.counts == [1] else logs.counts, logs.compiled.call)


def _outputs(call: Call, layer: Value, program: Program) -> _Parts | None:
    """One tensor of real data can be unpacked along its batch, but nobody does so with a recurrent layer's."""
    ports = outputs_of_model(network_of(layer, program, call))
    if ports and len(ports) > 1:
        return _Parts("outputs", [len(ports)], layer.origin)
    is_recurrent = layer.is_a(*RECURRENT, "keras.layers.Bidirectional")
    if gives_one_tensor(call) and (is_recurrent or holds_symbolic(call.result)):
        return _Parts("states" if is_recurrent else "outputs", [], layer.origin)
    data = inference_of(program).data(call.result)
    if isinstance(data, tuple) and len(data) > 1:
        return _Parts("states" if is_recurrent else "outputs", [len(data)], layer.origin)
    return None


def _dataset_behind(value: Value) -> Value | None:
    """Returns the dataset that the value is an element of, through `next`, `iter` and `as_numpy_iterator`."""
    call = value.origin
    stream = value.iterable if isinstance(value, Element) else None
    if call and call.name == "builtins.next" and len(call.values) == 1:
        stream = call.values[0]
    while stream and (call := stream.origin) and (call.name == "builtins.iter" or call.method == "as_numpy_iterator"):
        stream = call.receiver or next(iter(call.values), None)
    return stream if stream and stream.is_a(DATASET) else None


def _pairs(program: Program) -> Iterator[Unmet]:
    for call in program.method_calls("apply_gradients"):
        pairs = zipped_pairs(call) if call.is_method(OPTIMIZER) and not call.is_own else None
        if pairs and pairs.is_whole and len(pairs.positional) != 2:
            yield Unmet("pairs", call, details={"count": len(pairs.positional)}, cause=call.node)
