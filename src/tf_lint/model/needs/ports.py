"""A model needs one array, loss or weight for each of its inputs or outputs."""

from collections.abc import Iterator

from tf_lint.library.program import Program
from tf_lint.library.readiness import FITS, PREDICTS, SCORES
from tf_lint.library.spellings import SUPPORTED
from tf_lint.library.tensor import ANY, Tensor
from tf_lint.model.needs.needs import Unmet, model_runs, node_in
from tf_lint.model.network.model_calls import has_own_step
from tf_lint.model.network.naming import inputs_of_model, outputs_of_model
from tf_lint.model.network.networks import Style
from tf_lint.model.tensors.inference import inference_of, tensor_of
from tf_lint.model.training.compiles import PER_OUTPUT, Compile
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import one_or_listed
from tf_lint.trace.values import Sequence, Value


def port_needs(program: Program) -> Iterator[Unmet]:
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
