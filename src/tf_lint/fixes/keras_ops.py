"""The fixes that turn a TensorFlow op into its twin in `keras.ops`, or into a layer."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from tf_lint.core.edits import Edit
from tf_lint.fixes.apply import apply_edits
from tf_lint.fixes.builder import FixBuilder
from tf_lint.fixes.code import IMPOSSIBLE, Code, indented
from tf_lint.fixes.fresh_names import numbered
from tf_lint.fixes.helpers import with_library_names
from tf_lint.fixes.patch import Patch
from tf_lint.library.ops import TWINS, Twin
from tf_lint.library.program import Program
from tf_lint.model.tensors.keras_tensors import passes_symbolic
from tf_lint.model.tensors.kinds import holds_symbolic
from tf_lint.source.positions import LINE_END
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import dotted_name, last_name
from tf_lint.syntax.tree import children, structure, walk
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import leaves
from tf_lint.trace.values import Const, Symbol

# Keras 3.0 takes one axis here, where TensorFlow also takes a list or None.
_ONE_AXIS = ("keras.ops.squeeze", "keras.ops.softmax", "keras.ops.log_softmax", "keras.ops.expand_dims")
# These stay in a layer's body. Any other part of an op's arguments is computed outside, and handed in.
_KEPT = (
    nodes.BinaryOp,
    nodes.UnaryOp,
    nodes.Comparison,
    nodes.Collection,
    nodes.Constant,
    nodes.OtherLiteral,
    nodes.Slice,
    nodes.Starred,
    nodes.Subscript,
)
_RESERVED = ("self", "mask", "training")
_LAYER = """\
@$keras.utils.register_keras_serializable({package})
class {name}($keras.layers.Layer):
    def call(self, {parameters}):
"""


def twin_of(call: Call) -> Twin | None:
    """Returns the function in `keras.ops` that takes every argument of this call with the same meaning."""
    twin = TWINS.get(call.name or "")
    if twin is None or any(each.star for each in call.node.arguments) or not all(each.node for each in call.arguments):
        return None
    names = list(twin.parameters)
    given = [*names[: len(call.positional)], *(each.keyword for each in call.arguments if each.keyword)]
    if len(given) != len(call.arguments) or not set(names[: twin.required]) <= set(given) <= set(names):
        return None
    axis = call.argument("axis")
    if axis and twin.name in _ONE_AXIS and not (isinstance(axis.value, Const) and axis.value.value is not None):
        return None
    return twin


def to_keras_ops(call: Call, fix: FixBuilder) -> Patch:
    twin = twin_of(call)
    if twin is None:
        return fix.impossible()
    patch = fix.replace(call.node.function, fix.symbol(twin.name, call.node))
    for argument in call.node.arguments:
        if argument.keyword and twin.parameters[argument.keyword] != argument.keyword:
            patch += fix.rename_argument(argument, twin.parameters[argument.keyword])
    return patch


def to_layer(call: Call, ops: Collection[nodes.Node], program: Program, fix: FixBuilder) -> Patch:
    """Returns the patch that moves an op, with the ops and operators in its arguments, into a layer of its own."""
    tree, node = program.tree, call.node
    given = list(_operands(node, ops, program))
    names: dict[tuple[object, ...], tuple[str, nodes.Expression]] = {}
    taken = {*_RESERVED, *(each.id for each in walk(node, skip=(nodes.Lambda,)) if isinstance(each, nodes.Name))}
    for each in given:
        if structure(each) not in names:
            is_kept = isinstance(each, nodes.Name) and each.id not in _RESERVED
            name = (
                last_name(each)
                if is_kept
                else next(name for name in numbered(last_name(each) or "x") if name not in taken)
            )
            taken.add(name)
            names[structure(each)] = name, each
    # In a block whose callers are unknown, no tensor is known to be symbolic, and the op's own input comes first.
    own_input = None if passes_symbolic(call) else next(iter(names.values()), None)
    first = next((pair for pair in names.values() if _is_all_symbolic(pair[1], program)), own_input)
    if first is None:
        return fix.impossible()
    edits = [Edit(each.start - node.start, each.end - node.start, names[structure(each)][0]) for each in given]
    body = LINE_END.sub("\n", apply_edits(tree.text(node), edits))
    rest = [pair for pair in names.values() if pair is not first]
    kept = [each for each in walk(node) if isinstance(each, nodes.Name) and not _is_inside(each, given)]
    words = (call.name or "").rpartition(".")[2].split("_")
    parameters = [name for name, _ in (first, *rest)]
    layer = _layer("".join(map(str.capitalize, words)) + "Op", parameters, body, kept, program, fix, node)
    keywords = "".join(f", {name}={{}}" for name, _ in rest)
    return fix.replace(node, fix.code(f"{{}}()({{}}{keywords})", layer, first[1], *(value for _, value in rest)))


def lambda_to_layer(call: Call, function: nodes.Argument, program: Program, fix: FixBuilder) -> Patch:
    """Returns the patch that turns `Lambda(lambda x: ...)` into a layer of its own, which can be saved and loaded."""
    written, others = function.value, [each for each in call.node.arguments if each is not function]
    if (
        not isinstance(written, nodes.Lambda)
        or len(written.parameters) != 1
        or any(each.keyword not in ("name", "input_shape", "output_shape", "dtype") for each in others)
    ):
        return fix.impossible()
    parameter = written.parameters[0].name
    kept = [each for each in walk(written.body) if isinstance(each, nodes.Name) and each.id != parameter]
    layer = _layer("Compute", [parameter], fix.code("{}", written.body).text or "", kept, program, fix, call.node)
    unwanted = [function, *(each for each in others if each.keyword == "output_shape")]
    return fix.replace(call.node.function, layer) + fix.remove_argument(call.node, *unwanted)


def _layer(
    name: str,
    parameters: list[str],
    body: str,
    reads: list[nodes.Name],
    program: Program,
    fix: FixBuilder,
    at: nodes.Node,
) -> Code:
    """Returns the name of a new layer whose `call` returns `body`, unless that reads a function's local variable."""
    scopes = program.tree.scopes
    if not all(scopes.is_module_level(bound) for each in reads for bound in scopes.bindings_of(each)):
        return IMPOSSIBLE

    def define(own_name: str, place: nodes.Node) -> Code:
        header = _LAYER.format(package=json.dumps(program.path.stem), name=own_name, parameters=", ".join(parameters))
        code = with_library_names(header, place, fix)
        return replace(code, text=code.text and f"{code.text}        return {indented(body, ' ' * 4)}")

    return fix.module_definition(name, define, at)


def _operands(node: nodes.Node, ops: Collection[nodes.Node], program: Program) -> Iterator[nodes.Expression]:
    """Yields the parts of an expression that a layer must be handed: all but its ops, operators and literals."""
    if node in ops and isinstance(node, nodes.Call):
        inner: Iterable[nodes.Node] = node.arguments
    elif isinstance(node, nodes.Expression) and not (isinstance(node, _KEPT) and _is_worked_out(node, ops)):
        if not all(isinstance(each.value, Symbol) for each in program.readings(node)) or not dotted_name(node):
            yield node
        return
    else:
        inner = children(node)
    for child in inner:
        yield from _operands(child, ops, program)


def _is_worked_out(node: nodes.Expression, ops: Collection[nodes.Node]) -> bool:
    """Whether its parts are looked at. `x.shape[1]` and `outputs[0]` are handed in whole."""
    return not isinstance(node, nodes.Subscript) or any(each in ops for each in walk(node))


def _is_all_symbolic(node: nodes.Expression, program: Program) -> bool:
    values = [each.value for each in program.readings(node)]
    return any(map(holds_symbolic, values)) and not any(isinstance(each, Const) for each in leaves(*values))


def _is_inside(node: nodes.Node, parts: list[nodes.Expression]) -> bool:
    return any(each.start <= node.start < each.end for each in parts)
