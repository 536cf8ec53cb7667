"""Where layers are made and run."""

from tf_lint.library.objectives import METRIC
from tf_lint.library.results import LAYER, is_application
from tf_lint.trace.definitions import Class
from tf_lint.trace.events import Call
from tf_lint.trace.places import Frame, Place
from tf_lint.trace.values import Instance, Symbol


def makes_layer(call: Call) -> bool:
    """Returns whether it constructs a layer or a model, or builds one of `keras.applications`."""
    # Keras 2's metrics are layers too.
    if not call.result.is_a(LAYER) or call.result.is_a(METRIC):
        return False
    return call.constructs(LAYER) or is_application(call.name or "")


def callee_name(call: Call) -> str:
    """Returns the last part of the name of the class or library function that it calls."""
    return call.callee.name.rpartition(".")[2] if isinstance(call.callee, Class | Symbol) else ""


def forward_pass(place: Place) -> Frame | None:
    """Returns the run of a layer's `call` that a place is in, unless a `build` or a constructor is nearer."""
    frames = (each for each in place.around(Frame) if isinstance(each.receiver, Instance) and each.receiver.is_a(LAYER))
    nearest = next((each for each in frames if each.name in ("__init__", "build", "call")), None)
    return nearest if nearest and nearest.name == "call" else None


def is_in_layer(call: Call) -> bool:
    """Whether it is made while some method of a layer runs."""
    return any(frame.receiver and frame.receiver.is_a(LAYER) for frame in call.place.around(Frame))
