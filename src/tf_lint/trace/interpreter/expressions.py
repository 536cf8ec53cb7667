"""Literals and operators."""

from tf_lint.syntax import nodes
from tf_lint.trace.definitions import Method
from tf_lint.trace.events import Operation
from tf_lint.trace.interpreter import containers, folding, names
from tf_lint.trace.interpreter.attributes import run_implied
from tf_lint.trace.interpreter.branches import branch
from tf_lint.trace.interpreter.iteration import any_element
from tf_lint.trace.interpreter.machine import Machine, evaluates
from tf_lint.trace.interpreter.state import content, snapshot
from tf_lint.trace.joins import join
from tf_lint.trace.values import NONE, Computed, Const, Element, Instance, Mapping, Sequence, Unknown, Value

_OPERATOR_METHODS = {
    "+": "add", "-": "sub", "*": "mul", "/": "truediv", "@": "matmul", "<<": "lshift", ">>": "rshift", "&": "and",
    "|": "or",
}  # fmt: skip


def computed(machine: Machine, node: nodes.Node, operator: str, *operands: Value) -> Computed:
    held = tuple(map(snapshot, operands))
    return Computed(machine.emit(Operation(node, machine.place, next(machine.clock), operator, held)))


@evaluates(nodes.Constant)
def _constant(machine: Machine, node: nodes.Constant) -> Value:
    return Const(node.value)


@evaluates(nodes.OtherLiteral)
def _other_literal(machine: Machine, node: nodes.OtherLiteral) -> Value:
    return Unknown()


@evaluates(nodes.Placeholder)
def _placeholder(machine: Machine, node: nodes.Placeholder) -> Value:
    value = machine.evaluate(node.value)
    return value if node.is_plain else computed(machine, node, "format", value, *map(machine.evaluate, node.nested))


@evaluates(nodes.FString)
def _f_string(machine: Machine, node: nodes.FString) -> Value:
    parts = [machine.evaluate(part) for part in node.parts]
    known = [str(part.value) for part in parts if isinstance(part, Const)]
    text = folding.attempt("".join, known) if len(known) == len(parts) else None
    return text or computed(machine, node, "f", *parts)


@evaluates(nodes.UnaryOp)
def _unary(machine: Machine, node: nodes.UnaryOp) -> Value:
    operand = machine.evaluate(node.operand)
    if node.operator == "not":
        machine.defaults.note_test(operand)
    return folding.unary(node.operator, operand) or computed(machine, node, node.operator, operand)


@evaluates(nodes.BinaryOp)
def _binary(machine: Machine, node: nodes.BinaryOp) -> Value:
    return combine(machine, node, node.operator, machine.evaluate(node.left), machine.evaluate(node.right))


def combine(machine: Machine, node: nodes.Node, operator: str, left: Value, right: Value) -> Value:
    own = left.cls.method(f"__{_OPERATOR_METHODS.get(operator)}__") if isinstance(left, Instance) else None
    if own and isinstance(node, nodes.Expression) and (result := run_implied(machine, Method(own, left), node, right)):
        return result
    first, second = content(left), content(right)
    folded = folding.binary(operator, first, second)
    if isinstance(folded, Sequence):
        return containers.collection(machine, folded.kind, list(folded.items), folded.is_exact)
    if operator == "|" and isinstance(first, Mapping):
        return machine.container(containers.updated(first, second))
    if folded is None and operator == "+" and (isinstance(first, Sequence) != isinstance(second, Sequence)):
        known = first if isinstance(first, Sequence) else second
        # Adding a list of numbers to an array or a shape is arithmetic, not concatenation.
        if isinstance(known, Sequence) and any(item.type or isinstance(item, Sequence) for item in known.items):
            rest = Element(snapshot(second if known is first else first), None)
            return containers.collection(machine, known.kind, [*known.items, rest], False)
    return folded or computed(machine, node, operator, left, right)


@evaluates(nodes.Comparison)
def _comparison(machine: Machine, node: nodes.Comparison) -> Value:
    operands = [machine.evaluate(each) for each in (node.left, *node.comparators)]
    outcomes = [folding.compare(sign, *operands[index : index + 2]) for index, sign in enumerate(node.operators)]
    if False in outcomes or None not in outcomes:
        machine.defaults.note_test(*operands)
        return Const(False not in outcomes)
    return computed(machine, node, node.operators[0], *operands)


@evaluates(nodes.BooleanOp)
def _boolean(machine: Machine, node: nodes.BooleanOp) -> Value:
    left = machine.evaluate(node.left)
    results: list[Value] = []
    paths = (lambda: results.append(machine.evaluate(node.right)), lambda: results.append(left))
    taken = branch(machine, node.left, left, *(paths if node.operator == "and" else paths[::-1]))
    if taken is not None:
        machine.active.is_partial |= results[0] is left
        return results[0]
    right = results[node.operator == "or"]
    # `unknown and False` is false either way.
    if isinstance(right, Const) and right.value is (node.operator == "or"):
        return right
    return join(results)


@evaluates(nodes.IfExpression)
def _if_expression(machine: Machine, node: nodes.IfExpression) -> Value:
    results: list[Value] = []
    taken = branch(
        machine,
        node.test,
        machine.evaluate(node.test),
        lambda: results.append(machine.evaluate(node.body)),
        lambda: results.append(machine.evaluate(node.orelse)),
    )
    machine.active.is_partial |= taken is not None
    return join(results) if taken is None else results[0]


@evaluates(nodes.NamedExpression)
def _named(machine: Machine, node: nodes.NamedExpression) -> Value:
    value = machine.evaluate(node.value)
    names.bind(machine, node.target.id, value)
    return value


@evaluates(nodes.Starred)
@evaluates(nodes.Await)
def _transparent(machine: Machine, node: nodes.Await | nodes.Starred) -> Value:
    return machine.evaluate(node.value)


@evaluates(nodes.Yield)
def _yield(machine: Machine, node: nodes.Yield) -> Value:
    value = machine.evaluate(node.value) if node.value else NONE
    machine.active.yielded.append(snapshot(any_element(value, None) if node.is_from else value))
    return Unknown()
