"""A dataset's element must have as many parts as the function or the model that gets it takes."""

from collections.abc import Iterator

from tf_lint.library.program import Program
from tf_lint.library.results import DATASET
from tf_lint.library.tensor import Data, Tensor
from tf_lint.model.needs.needs import Unmet, node_in
from tf_lint.model.tensors.batches import Feed
from tf_lint.model.tensors.inference import inference_of
from tf_lint.trace.definitions import Function
from tf_lint.trace.references import mentions

_ELEMENT_FUNCTIONS = {"map": "map_func", "flat_map": "map_func", "interleave": "map_func", "filter": "predicate"}


def element_needs(program: Program) -> Iterator[Unmet]:
    yield from _element_functions(program)
    yield from _applied_functions(program)
    yield from _long_elements(program)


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


def _spread(element: Data) -> int | None:
    if isinstance(element, Tensor):
        return None if element.shape.rank is None else 1
    return len(element) if isinstance(element, tuple) else 1
