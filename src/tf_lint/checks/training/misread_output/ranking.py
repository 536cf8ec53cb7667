"""A second softmax or sigmoid keeps the order of the classes."""

from tf_lint.api import Call, Const, Program, first_input, nodes, operation_name

PICKS = ("argmax", "argmin")


def is_only_ranked(call: Call, program: Program) -> bool:
    """Returns whether its result is never named, and only has the best class of each sample picked from it."""
    outer = program.tree.parent(call.node)
    node = program.tree.parent(outer) if isinstance(outer, nodes.Attribute | nodes.Argument) else None
    user = next((each for each in program.all(Call) if each.node is node and call.precedes(each)), None)
    if user is None or first_input(user) is not call.result:
        return False
    if user.method == "numpy":
        return is_only_ranked(user, program)
    return operation_name(user) in PICKS and user.given("axis", 1 if user.name else 0) in (Const(-1), Const(1))
