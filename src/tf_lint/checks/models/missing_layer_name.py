"""Each layer of a Functional model should have a name."""

from collections import Counter
from collections.abc import Iterator

from tf_lint.api import (
    MODEL,
    Assembly,
    Call,
    Context,
    Loop,
    Program,
    Reason,
    Undecided,
    Violation,
    callee_name,
    network_of,
    nodes,
    numbered,
    rule,
    target_names,
    undecided,
    variable_name_for,
)


@rule("missing-layer-name")
def check(program: Program, ctx: Context) -> Iterator[Violation]:
    unnamed = [(call, assembly) for assembly in program.all(Assembly) for call in _unnamed(assembly, program)]
    if not unnamed:
        return
    executions = Counter((call.node, call.run) for call in program.all(Call))
    repeated = {
        call.node for call, assembly in unnamed if executions[call.node, call.run] > 1 or _may_repeat(call, assembly)
    }
    taken = {each.value for each in ctx.tree.all(nodes.Constant)}
    for node, call in sorted({call.node: call for call, _ in unnamed}.items(), key=lambda pair: pair[0].start):
        fix = None
        if node not in repeated and _takes_name(call):
            name = next(each for each in _names_for(call, ctx) if each not in taken)
            taken.add(name)
            fix = ctx.fix.add_argument(node, "name", f'"{name}"').unsafe()
        yield Violation(node, details={"layer": callee_name(call)}, fix=fix)


@rule("missing-layer-name")
def check_unknown(assembly: Assembly, ctx: Context) -> Iterator[Undecided]:
    network = assembly.network
    if network.outputs is None or not assembly.call.is_local:
        return
    if not network.is_complete:
        yield undecided(assembly.call.node, "name", network.outputs)
    for made in (layer.origin for layer in network.layers):
        if made and made.is_local and not made.argument("name") and not made.lacks("name"):
            yield undecided(made.node, "name", Reason.HIDDEN_ARGUMENTS)


def _unnamed(assembly: Assembly, program: Program) -> Iterator[Call]:
    """Yields the calls in the linted file that make its layers, where Keras gets no name."""
    network = assembly.network
    if network.outputs is None or not assembly.is_reachable:
        return
    for layer in (option for each in network.layers for option in each.options if not option.is_a(MODEL)):
        made, naming = layer.origin, network_of(layer, program).naming
        if made and naming and made.is_local and made.lacks("name") and naming.lacks("name"):
            yield made
    yield from (call for call in network.merges() if call.is_local and call.lacks("name"))


def _may_repeat(call: Call, assembly: Assembly) -> bool:
    """Returns whether it is in a loop, or in a helper that another model may use twice."""
    return call.frame is not assembly.call.frame or any(call.place.around(Loop))


def _takes_name(call: Call) -> bool:
    function = call.body.function if call.body else None
    return function is None or function.signature.has_kwargs or function.signature.takes("name")


def _names_for(call: Call, ctx: Context) -> Iterator[str]:
    """Yields names for the layer, but never `dense` or `dense_1`, which Keras may give to another layer."""
    statement = ctx.tree.enclosing(call.node, nodes.Assign)
    variables = target_names(statement.targets[0]) if statement else []
    role = variables[0] if len(variables) == 1 and len(variables[0]) > 2 else "hidden"
    return numbered(f"{role}_{variable_name_for(callee_name(call))}")
