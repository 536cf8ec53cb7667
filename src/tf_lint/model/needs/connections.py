"""Models whose outputs do not come from their inputs."""

from collections.abc import Iterator

from tf_lint.library.externals import is_layer_call
from tf_lint.library.layers import INPUT, MERGE_FUNCTIONS
from tf_lint.library.program import Program
from tf_lint.library.results import LAYER
from tf_lint.library.spellings import SUPPORTED
from tf_lint.library.tensor import TensorKind
from tf_lint.model.needs.needs import Unmet, node_in
from tf_lint.model.network.networks import Assembly, Network
from tf_lint.model.network.wiring import hides_no_layer, is_concrete
from tf_lint.model.tensors.inference import tensor_of
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import leaves, lineage, operands
from tf_lint.trace.values import Computed, Item, Mapping, Result, Sequence, Value


class Disconnection(Unmet):
    @classmethod
    def search(cls, program: Program) -> Iterator[Unmet]:
        for assembly in program.reachable(Assembly):
            network = assembly.network
            if network.inputs and network.outputs and network.construction:
                yield from _functional(network.construction, network.inputs, network.outputs, program)
            yield from _late_input(network)


def _functional(call: Call, inputs: Value, outputs: Value, program: Program) -> Iterator[Unmet]:
    given = list(lineage(inputs, sources=lambda each: operands(each) if isinstance(each, Sequence | Mapping) else ()))
    starts = [each for each in given if not isinstance(each, Sequence | Mapping)]
    for start in (each for each in starts if tensor_of(each, program).kind is TensorKind.ARRAY):
        yield Unmet("data-input", call, node_in(call, "inputs"), cause=call.node, subject=start)
    if not all(map(hides_no_layer, given)) or not all(_is_input(each) or _is_applied(each) for each in starts):
        return
    reached = lineage(outputs, sources=lambda each: () if each in starts else _symbolic_sources(each))
    loose = [each.origin for each in reached if each.origin and _is_input(each) and each not in starts]
    inner = [each for each in starts if not _is_input(each)]
    ends = [each for each in lineage(outputs, sources=_symbolic_sources) if not any(_symbolic_sources(each))]
    # Keras 2 takes `tf.ones_like(inputs)` into the graph.
    is_apart = not any(each in starts for each in lineage(*ends))
    if ends and all(each.origin and is_concrete(each) for each in ends) and is_apart and not inner:
        yield Unmet("data", call, node_in(call, "outputs"), related=[each.origin for each in ends[:1] if each.origin])
    elif loose and inner and all(map(_is_input, leaves(outputs))):
        yield Unmet("swapped", call)
    elif loose:
        yield Unmet("default", call, node_in(call, "outputs"), related=loose[:1])
    elif inner and (lost := _overwritten(call, inner[0])):
        yield Unmet("overwritten", call, node_in(call, "inputs"), related=[lost])


def _is_input(value: Value) -> bool:
    return isinstance(value, Result) and value.call.name == INPUT and value.call.lacks("tensor")


def _is_applied(value: Value) -> bool:
    """Whether a layer made it from some `Input`."""
    is_made = isinstance(value, Result) and (is_layer_call(value.call) or value.call.name in MERGE_FUNCTIONS)
    return is_made and any(map(_is_input, lineage(value, sources=_symbolic_sources)))


def _symbolic_sources(value: Value) -> Iterator[Value]:
    """Yields what the graph is sure to hold before a tensor."""
    if isinstance(value, Result):
        if is_layer_call(value.call) or value.call.name in MERGE_FUNCTIONS:
            yield from value.call.values
    elif isinstance(value, Sequence | Mapping | Computed | Item) and hides_no_layer(value):
        yield from operands(value)


def _overwritten(call: Call, start: Value) -> Call | None:
    """Returns the `Input` that was once held by the variable which the model is given as its input."""
    argument, tree = call.argument("inputs"), call.frame.tree
    written = argument.node.value if argument and argument.node else None
    for made in (each.origin for each in lineage(start, sources=_symbolic_sources) if _is_input(each)):
        statement = tree.parent(made.node) if made and made.frame is call.frame else None
        targets = statement.targets if isinstance(statement, nodes.Assign) else []
        if isinstance(written, nodes.Name) and any(
            isinstance(each, nodes.Name) and each.id == written.id for each in targets
        ):
            return made
    return None


def _late_input(network: Network) -> Iterator[Unmet]:
    slots = network.slots
    for index, slot in enumerate(slots):
        earlier = slots[:index]
        is_late = earlier and all(each.is_certain and each.layer and each.layer.is_a(LAYER) for each in earlier)
        if is_late and slot.layer and _is_input(slot.layer) and isinstance(slot.event, Call):
            node, flavor = slot.node if slot.event.is_local else None, slot.event.flavor
            yield Unmet("late-input", slot.event, node, versions=SUPPORTED, flavor=flavor)
