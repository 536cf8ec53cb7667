"""Which code TensorFlow traces into a graph, and what makes it do so."""

from collections.abc import Iterator
from enum import Enum

from tf_lint.library import tracing
from tf_lint.library.callers import TRANSPARENT_DECORATORS
from tf_lint.library.datasets import PYTHON_BRIDGES, STEPS_WITH_FUNCTIONS
from tf_lint.library.program import Program
from tf_lint.library.results import DATASET
from tf_lint.library.tracing import TF_FUNCTION
from tf_lint.model.traced.compiled import tensor_count
from tf_lint.trace.definitions import function_of
from tf_lint.trace.events import Call
from tf_lint.trace.memo import remembered
from tf_lint.trace.paths import in_force, open_branches
from tf_lint.trace.places import Frame, Managed, Place
from tf_lint.trace.values import Const


class Tracer(Enum):
    FUNCTION = "`tf.function`"
    DATASET = "a step of a Dataset, such as `map`"
    KERAS = "a model's `fit`, `evaluate` or `predict`"


def is_traced(place: Place, program: Program) -> bool:
    """Whether the code at a place is surely traced."""
    return any(tracers(place, program))


def tracers(place: Place, program: Program) -> Iterator[tuple[Frame, Tracer]]:
    """Yields each traced function around a place, innermost first, as far out as nothing steps out of the graph."""
    known = _known_tracers(program)
    for outer in place.outward():
        if _leaves_graph(outer):
            return
        if isinstance(outer, Frame) and outer.function:
            if outer not in known:
                known[outer] = _tracer_of(outer, program)
            is_hidden = has_unknown_decorator(outer)
            # No other decorator can come between a function and a `tf.function` that is its innermost one.
            if (tracer := known[outer]) and (not is_hidden or outer.function.decorator_names[-1] == TF_FUNCTION):
                yield outer, tracer
            if is_hidden:
                return


def is_tf_function(frame: Frame) -> bool:
    return bool((frame.function and frame.function.is_decorated(TF_FUNCTION)) or (frame.call and frame.call.wrapper))


def has_unknown_decorator(frame: Frame) -> bool:
    """Whether a decorator may trace the function, or keep it from being traced."""
    return frame.function is not None and not TRANSPARENT_DECORATORS.issuperset(frame.function.decorator_names)


def has_input_signature(frame: Frame) -> bool:
    """Whether the frame's `tf.function` may turn every argument into a tensor."""
    return signature_maker(frame) is not None


def signature_maker(frame: Frame) -> Call | None:
    """Returns the `tf.function` that may give the frame's function an input signature."""
    decorators = frame.function.decorators if frame.function else ()
    makers = (frame.call.wrapper if frame.call else None, *(decorator.origin for decorator in decorators))
    signed = (call for call in makers if call and call.name == TF_FUNCTION and not call.lacks("input_signature", 1))
    return next(signed, None)


def is_switched_off_by_import(tracer: Tracer, program: Program) -> bool:
    """Whether an imported module may ask for eager execution. This reads every import, so ask it last."""
    names = (tracing.DATASET_EAGER_SWITCH,) if tracer is Tracer.DATASET else tracing.EAGER_SWITCHES
    return any(call.name in names and _asks_for_eager(call) for call in program.import_calls())


@remembered
def _known_tracers(program: Program) -> dict[Frame, Tracer | None]:
    return {}


def _tracer_of(frame: Frame, program: Program) -> Tracer | None:
    via = frame.call.via if frame.call else None
    if via and via.is_method(DATASET, *STEPS_WITH_FUNCTIONS):
        return None if any(map(_asks_for_eager, program.calls_of(tracing.DATASET_EAGER_SWITCH))) else Tracer.DATASET
    switches = [call for call in program.calls_of(*tracing.EAGER_SWITCHES) if call.is_reachable]
    if frame.call and frame.run is program.main.run:
        switches = in_force(switches, frame.call)
    if any(map(_asks_for_eager, switches)):
        return None
    if is_tf_function(frame) or (frame.call is None and _is_wrapped(frame, program)):
        return Tracer.FUNCTION
    return None if tensor_count(frame, program) is None else Tracer.KERAS


def _asks_for_eager(switch: Call) -> bool:
    return switch.is_reachable and switch.value("run_eagerly", 0) != Const(False)


def _is_wrapped(frame: Frame, program: Program) -> bool:
    """Whether the function is surely given to `tf.function`, though perhaps only other files call the result."""
    certain = (call for call in program.calls_of(TF_FUNCTION) if not any(open_branches(call.place)))
    wrapped = filter(None, (function_of(call.value("func", 0)) for call in certain))
    return any(frame.function and function.node is frame.function.node for function in wrapped)


def is_init_scope(block: Managed) -> bool:
    return block.manager.is_made_by("tensorflow.init_scope")


def _leaves_graph(place: Place) -> bool:
    """Whether the code in a place runs eagerly, or only once, even when the code around it is traced."""
    if isinstance(place, Managed):
        return is_init_scope(place)
    if not isinstance(place, Frame) or place.function is None:
        return False
    via = place.call.via if place.call else None
    is_python = via is not None and (via.name in PYTHON_BRIDGES or via.method == "from_generator")
    return is_python or place.name == "build" or place.function.is_decorated(*PYTHON_BRIDGES, *tracing.CACHES)
