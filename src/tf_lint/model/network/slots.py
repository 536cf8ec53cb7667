"""What a Sequential holds, given its list and every `add` and `pop`, which may stand in branches and loops."""

from dataclasses import dataclass

from tf_lint.library.program import Program
from tf_lint.model.objects import escapes
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call, Event
from tf_lint.trace.places import Loop, Place
from tf_lint.trace.values import NONE, Sequence, Value


@dataclass(frozen=True, eq=False)
class Slot:
    event: Event
    node: nodes.Node
    """The item of the list, or the call that changes the model."""
    candidates: tuple[Value, ...] = ()
    """The layers that may be there."""
    layer: Value | None = None
    """None where the model is changed in a way that is not followed."""
    doubts: tuple[Place, ...] = ()
    """The branches and loops, outermost first, that may skip or repeat it."""
    may_remove: bool = False

    @property
    def is_certain(self) -> bool:
        return self.layer is not None and not self.doubts


def slots_of(model: Value, creation: Call, program: Program, at: Event | None) -> list[Slot]:
    slots = _listed(creation)
    changes = [call for call in program.calls_on(model, "add", "pop") if not call.body]
    changes = [call for call in changes if at is None or not at.precedes(call) or _again(call, creation, at)]
    for call in sorted((*changes, *escapes(model, program, at)), key=lambda call: call.order):
        doubts = tuple(call.doubts(creation, None if _again(call, creation, at) else at))
        is_followed = call in changes and call.receiver is model and call.run is creation.run
        layer = call.value("layer", 0) if call.method == "add" and call in changes else None
        if call.method == "pop" and is_followed and not doubts and slots and slots[-1].is_certain:
            slots.pop()
        else:
            candidates = (layer,) if layer else ()
            slots.append(
                Slot(call, call.node, candidates, layer if is_followed else None, doubts, call.method == "pop")
            )
    return slots


def _again(change: Event, creation: Call, at: Event | None) -> bool:
    """Whether an earlier pass of a loop around both may have made the change to the same model."""
    loops = at.place.around(Loop) if at else ()
    return any(
        each.is_repeated and change.place.is_within(each) and not creation.place.is_within(each) for each in loops
    )


def _listed(creation: Call) -> list[Slot]:
    given, argument = creation.value("layers", 0), creation.argument("layers", 0)
    if given == NONE:
        return []
    if not isinstance(given, Sequence) or not given.is_exact:
        return [
            Slot(creation, creation.node, given.items if isinstance(given, Sequence) else (given,) if given else ())
        ]
    written = argument.node.value if argument and argument.node else None
    items = written.items if isinstance(written, nodes.Collection) else []
    if len(items) == len(given.items) and not any(isinstance(item, nodes.Starred) for item in items):
        return [Slot(creation, item, (layer,), layer) for layer, item in zip(given.items, items, strict=True)]
    return [Slot(made := layer.origin or creation, made.node, (layer,), layer) for layer in given.items]
