"""What can no longer be done to a symbolic tensor, beside TensorFlow's ops."""

from collections.abc import Iterator

from tf_lint.api import (
    LOSS,
    Call,
    Context,
    Operation,
    TensorKind,
    Violation,
    holds_symbolic,
    nodes,
    passes_symbolic,
    rule,
    tensor_kind,
)

_OPS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "@": "matmul"}


@rule("changed-api", porting=True)
def check_operator(operation: Operation, ctx: Context) -> Iterator[Violation]:
    """`array * x` becomes `keras.ops.multiply(array, x)`, since NumPy would try to convert `x`."""
    node = operation.node
    if operation.operator in _OPS and isinstance(node, nodes.BinaryOp):
        left, right = operation.operands
        if tensor_kind(left) is TensorKind.ARRAY and holds_symbolic(right):
            function = ctx.fix.symbol(f"keras.ops.{_OPS[operation.operator]}", node)
            patch = ctx.fix.replace(node, ctx.fix.code("{}({}, {})", function, node.left, node.right))
            yield Violation(node, "array-operand", fix=patch.unsafe())


@rule("changed-api", porting=True)
def check_loss(call: Call, ctx: Context) -> Iterator[Violation]:
    if call.is_method(LOSS, "__call__") and passes_symbolic(call):
        yield Violation(call.node, "symbolic-loss")
