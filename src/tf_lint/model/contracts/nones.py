"""Which calls give `None`, since the function returns nothing."""

from tf_lint.library.calls.texts import TOKENIZER
from tf_lint.library.objectives import METRIC
from tf_lint.library.program import Program
from tf_lint.library.results import LAYER, MODEL
from tf_lint.library.tensor import TensorKind
from tf_lint.model.contracts.owners import ARRAY, is_of_known_class, lacks_return, numpy_class
from tf_lint.model.tensors.kinds import tensor_kind
from tf_lint.trace.values import Instance, Value, constant

_RETURN_NOTHING = {
    MODEL: ("add", "compile", "save", "save_weights", "summary"),
    LAYER: ("adapt", "set_weights"),
    METRIC: ("reset_state",),
    TOKENIZER: ("fit_on_texts",),
}


def unreturning(value: Value, program: Program) -> str | None:
    """Returns the name of the function that gave the value, if that returns nothing."""
    if (made := value.origin) is None or isinstance(value, Instance):
        return None
    receiver = made.receiver
    if made.body and (function := made.body.function):
        # An object that the program does not make may be of a subclass, whose method does return something.
        is_sure = not function.owner or (receiver and is_of_known_class(receiver))
        return function.name if is_sure and lacks_return(function) and not function.is_stub else None
    if receiver is None or made.is_own:
        return "shuffle" if made.name in ("random.shuffle", "numpy.random.shuffle") else None
    if receiver.type:
        is_listed = any(made.is_method(owner, *methods) for owner, methods in _RETURN_NOTHING.items())
        return made.method if is_listed and is_of_known_class(receiver) else None
    # A picture takes its size as one tuple.
    has_sizes = made.method == "resize" and len(made.positional) > 1 and type(constant(made.values[0])) is int
    is_array = numpy_class(receiver) == ARRAY or (has_sizes and tensor_kind(receiver) is TensorKind.ARRAY)
    return made.method if made.method in ("fill", "resize", "sort") and is_array else None
