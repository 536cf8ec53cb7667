"""What `compile` takes for its metrics and its loss, and what the model then calls them."""

from collections.abc import Iterator

from tf_lint.api import (
    LOSS,
    METRIC,
    NONE,
    ROOTS,
    Call,
    ClassDefined,
    Compile,
    Const,
    Context,
    Mapping,
    Member,
    Sequence,
    Symbol,
    Value,
    Violation,
    constant,
    function_of,
    is_foreign,
    leaves,
    network_of,
    nodes,
    reaches_keras3,
    rule,
    string_of,
)

_REDUCTION = '"sum_over_batch_size"'


@rule("changed-api", porting=True)
def check_metrics(compiled: Compile, ctx: Context) -> Iterator[Violation]:
    """A lone metric becomes a list, and one list for several outputs becomes a list for each."""
    call = compiled.call
    if not call.is_local or not reaches_keras3(call, ctx.program):
        return
    outputs = network_of(compiled.model, ctx.program, call).outputs
    count = len(outputs.items) if isinstance(outputs, Sequence) and outputs.is_exact else 1
    for given in filter(None, map(call.argument, ("metrics", "weighted_metrics"))):
        value, node = given.value, given.node
        if node and node.keyword and _is_one_metric(value):
            yield Violation(
                node,
                "lone-metric",
                fix=ctx.fix.replace(node.value, ctx.fix.code("[{}]", node.value)).unsafe(),
            )
        elif node and count > 1 and _is_flat(value):
            # Each output needs metric objects of its own.
            is_fresh = all(
                each.origin is None or node.value in ctx.tree.ancestors(each.origin.node) for each in leaves(value)
            )
            each_output = ctx.fix.replace(node.value, ctx.fix.code(f"[{{}} for _ in range({count})]", node.value))
            yield Violation(node, "shared-metrics", fix=each_output.unsafe() if is_fresh else None)


def _is_flat(metrics: Value) -> bool:
    items = metrics.items if isinstance(metrics, Sequence) else ()
    return bool(items) and not any(isinstance(each, Sequence | Mapping) or each == NONE for each in items)


def _is_one_metric(value: Value) -> bool:
    is_function = function_of(value) is not None or (isinstance(value, Symbol) and value.root in ROOTS)
    return isinstance(constant(value), str) or value.is_a(METRIC) or is_function


@rule("changed-api", porting=True)
def check_reduction(call: Call, ctx: Context) -> Iterator[Violation]:
    if not (call.constructs(LOSS) or call.is_method(LOSS, "__init__")):
        return
    given = next((each for each in call.arguments if each.keyword == "reduction" and each.node), None)
    if given and given.node and given.value == Const("auto") and reaches_keras3(call, ctx.program):
        written = given.node.value
        defaults = (
            [each.value for each in ctx.tree.scopes.bindings_of(written)]
            if isinstance(written, nodes.Name)
            else [written]
        )
        literal = next((each for each in defaults if string_of(each) == "auto"), None)
        yield Violation(given.node, "reduction", fix=ctx.fix.replace(literal, _REDUCTION).unsafe() if literal else None)


@rule("changed-api", porting=True)
def check_attribute(node: nodes.Attribute, ctx: Context) -> Iterator[Violation]:
    if node.name not in ("AUTO", "metrics_names"):
        return
    for value, _ in ctx.program.readings(node):
        if isinstance(value, Symbol) and value.path.endswith("losses.Reduction.AUTO") and ".v1." not in value.path:
            yield Violation(node, "reduction", fix=ctx.fix.replace(node, _REDUCTION).unsafe())
        elif isinstance(value, Member) and value.name == "metrics_names" and not is_foreign(value.base):
            has_several = (
                isinstance(outputs := network_of(value.base, ctx.program).outputs, Sequence) and len(outputs.items) > 1
            )
            patch = ctx.fix.replace(node, ctx.fix.code("list({}.get_metrics_result())", node.value))
            yield Violation(node, "metrics-names", fix=None if has_several else patch.unsafe())


@rule("changed-api", porting=True)
def check_reset(defined: ClassDefined, ctx: Context) -> Iterator[Violation]:
    """A metric's `reset_states` becomes `reset_state`, the only one that Keras 3 calls."""
    cls, old = defined.cls, defined.cls.own_method("reset_states")
    if old and isinstance(old.node, nodes.FunctionDef) and cls.derives_from(METRIC) and not cls.method("reset_state"):
        yield Violation(old.node.name, "reset-hook", fix=ctx.fix.replace(old.node.name, "reset_state").unsafe())
