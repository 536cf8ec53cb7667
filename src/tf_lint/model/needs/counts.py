"""Counts that must agree: of values and the names that they are unpacked into, and of a model's inputs and outputs."""

from collections.abc import Iterator
from string import Formatter
from typing import NamedTuple

from tf_lint.library.externals import is_layer_call
from tf_lint.library.layers import INPUT, RECURRENT
from tf_lint.library.program import Program
from tf_lint.library.readiness import FITS, PREDICTS, SCORES
from tf_lint.library.results import DATASET, MODEL, OPTIMIZER, SEQUENTIAL
from tf_lint.library.sizes import Batch, as_int
from tf_lint.library.sorts import Sort
from tf_lint.library.spellings import SUPPORTED
from tf_lint.library.tensor import ANY, Data, Tensor, single
from tf_lint.model.contracts.things import thing_of
from tf_lint.model.contracts.uses import percent_fields
from tf_lint.model.needs.needs import Unmet, model_runs, node_in
from tf_lint.model.needs.stacking import stacked_needs
from tf_lint.model.network.model_calls import has_own_step
from tf_lint.model.network.naming import gives_one_tensor, inputs_of_model, outputs_of_model
from tf_lint.model.network.networks import Style, network_of
from tf_lint.model.objects import LIST_FILLS
from tf_lint.model.tensors.batches import Feed
from tf_lint.model.tensors.certainty import is_certain
from tf_lint.model.tensors.inference import inference_of, tensor_of
from tf_lint.model.tensors.kinds import holds_symbolic
from tf_lint.model.tensors.writes import is_rearranged, written_values
from tf_lint.model.training.compiles import PER_OUTPUT, Compile
from tf_lint.model.training.logs import Logs
from tf_lint.model.updates.calls import zipped_pairs
from tf_lint.syntax import nodes
from tf_lint.trace.definitions import Function
from tf_lint.trace.events import Call, Event, Lookup, Operation, Unpacking
from tf_lint.trace.lineage import is_from, one_or_listed
from tf_lint.trace.paths import open_branches
from tf_lint.trace.places import Loop, RunKind
from tf_lint.trace.references import mentions
from tf_lint.trace.values import Const, Element, Item, Mapping, Member, OneOf, Sequence, Value, constant

_SCORED = (*SCORES, "train_on_batch")
_ELEMENT_FUNCTIONS = {"map": "map_func", "flat_map": "map_func", "interleave": "map_func", "filter": "predicate"}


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
        for operation in program.reachable(Operation):
            fields, given = percent_fields(operation), operation.operands[-1]
            if fields and (count := _formatted(given, program)) not in (None, len(fields)):
                yield Unmet("fields", operation, details={"count": count, "wanted": len(fields)}, subject=given)
        for call in program.method_calls("format"):
            if call.is_whole and (wanted := _numbered_fields(constant(call.receiver))) > len(call.positional):
                yield Unmet("fields", call, details={"count": len(call.positional), "wanted": wanted})
        yield from _element_functions(program)
        yield from _applied_functions(program)
        yield from _long_elements(program)
        yield from _pairs(program)
        yield from _ports(program)
        yield from stacked_needs(program)


def _miscounted(parts: _Parts, event: Event, value: Value, wanted: int) -> Unmet:
    details = {"wanted": wanted, "count": max(parts.counts, default=1)}
    return Unmet(parts.message, event, details=details, related=[parts.source] if parts.source else [], subject=value)


def _formatted(given: Value, program: Program) -> int | None:
    """Returns how many values the right side of a `%` stands for."""
    if isinstance(given, Sequence) and given.kind == "tuple":
        return len(given.items) if given.is_exact else None
    return 1 if thing_of(given, program).sorts & (Sort.NUMBER | Sort.STR | Sort.DATA) else None


def _numbered_fields(template: object) -> int:
    """Returns how many arguments `format` needs by position."""
    try:
        names = [name for _, name, *_ in Formatter().parse(template)] if isinstance(template, str) else []
    except ValueError:
        return 0
    return max([names.count(""), *(int(name) + 1 for name in names if name and name.isdecimal())])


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
    data = inference_of(program).data(call.result) if is_layer_call(call) else None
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


def _element_functions(program: Program) -> Iterator[Unmet]:
    """`tf.data` spreads a plain tuple over a function's parameters, and passes anything else whole."""
    for call in program.method_calls(*_ELEMENT_FUNCTIONS):
        function = call.value(_ELEMENT_FUNCTIONS[call.method or ""]) if call.is_method(DATASET) else None
        if not (isinstance(function, Function) and call.receiver) or function.decorators:
            continue
        count, signature = _spread(inference_of(program).element(call.receiver)), function.signature
        most = len(signature.positional)
        least = sum(name in signature.required for name in signature.positional)
        is_wrong = count is not None and (count < least or (count > most and not signature.has_varargs))
        if is_wrong and not mentions(program, "namedtuple", "NamedTuple"):
            details = {"count": count, "wanted": least if count and count < least else most, "method": call.method}
            node = node_in(call, _ELEMENT_FUNCTIONS[call.method or ""])
            yield Unmet("parameters", call, node, details=details, subject=call.receiver)


def _applied_functions(program: Program) -> Iterator[Unmet]:
    """`apply` hands its function the whole dataset, where `map` hands it the parts of an element."""
    for call in program.method_calls("apply"):
        function = call.value("transformation_func") if call.is_method(DATASET) else None
        wanted = len(function.signature.required) if isinstance(function, Function) and not function.decorators else 0
        if wanted > 1:
            details = {"count": 1, "wanted": wanted, "method": "apply"}
            yield Unmet("parameters", call, node_in(call, "transformation_func"), details=details)


def _long_elements(program: Program) -> Iterator[Unmet]:
    """Keras takes an element apart into inputs, labels and weights."""
    for feed in program.all(Feed):
        if feed.stream and len(feed.parts) > 3 and not feed.has_own_step:
            details = {"wanted": 3, "count": len(feed.parts)}
            related = [feed.stream.origin] if feed.stream.origin else []
            yield Unmet("element", feed.call, feed.node, details=details, related=related)


def _pairs(program: Program) -> Iterator[Unmet]:
    for call in program.method_calls("apply_gradients"):
        pairs = zipped_pairs(call) if call.is_method(OPTIMIZER) and not call.is_own else None
        if pairs and pairs.is_whole and len(pairs.positional) != 2:
            yield Unmet("pairs", call, details={"count": len(pairs.positional)}, cause=call.node)


def _spread(element: Data) -> int | None:
    if isinstance(element, Tensor):
        return None if element.shape.rank is None else 1
    return len(element) if isinstance(element, tuple) else 1


def _ports(program: Program) -> Iterator[Unmet]:
    for call, network in model_runs(program, *FITS, *SCORES, *PREDICTS):
        if network.style is not Style.FUNCTIONAL or has_own_step(network.value):
            continue
        inputs, outputs = inputs_of_model(network), outputs_of_model(network)
        count = _arrays(call.value("x"), program) or _streamed(call.value("x"), program)
        if inputs and count not in (None, len(inputs)):
            details = {"count": count, "wanted": len(inputs)}
            yield Unmet("inputs", call, node_in(call, "x"), details=details, related=[network.construction or call])
        compiled = None if call.method in PREDICTS else Compile.of(network)
        if compiled and outputs and len(outputs) > 1 and not outputs.is_dict:
            yield from _per_output(call, compiled, len(outputs), program)


def _per_output(call: Call, compiled: Compile, wanted: int, program: Program) -> Iterator[Unmet]:
    made = compiled.call
    for name in PER_OUTPUT:
        given = compiled.given(name)
        count = len(given.items) if isinstance(given, Sequence) and given.is_exact else 0
        # Current Keras lets a short list of losses pass, and counts weights against the losses.
        is_let_pass = count < wanted if name == "loss" else name == "loss_weights" and count == len(compiled.losses)
        if count not in (0, wanted) and not is_let_pass:
            details = {"argument": name, "count": count, "wanted": wanted}
            node, cause = node_in(made, name), (made.node, name)
            yield Unmet("per-output", call, node, details=details, cause=cause, versions=SUPPORTED, flavor=made.flavor)
    labels = _arrays(call.value("y"), program)
    if labels not in (None, wanted) and len(compiled.losses) == wanted:
        details = {"count": labels, "wanted": wanted}
        yield Unmet("labels", call, node_in(call, "y"), details=details, versions=SUPPORTED, flavor=call.flavor)


def _arrays(value: Value | None, program: Program) -> int | None:
    """Returns how many arrays a list holds, or 1 for an array, if each is known to be one."""
    items = one_or_listed(value) if value else ()
    parts = (tensor_of(each, program) for each in items)
    is_known = all(x.kind and (x.shape.sizes or (x.shape.first is not None and not x.holder)) for x in parts)
    return len(items) if items and is_known else None


def _streamed(value: Value | None, program: Program) -> int | None:
    """Returns how many inputs each batch of a dataset or a generator has. They come first, before the labels."""
    element = inference_of(program).element(value) if value else ANY
    inputs = element[0] if isinstance(element, tuple) and element else None
    parts = inputs if isinstance(inputs, tuple) else (inputs,)
    return len(parts) if all(isinstance(each, Tensor) and each.shape.rank for each in parts) else None
