"""What has surely happened to an object by a given moment, and what surely has not."""

from tf_lint.library.program import Program
from tf_lint.library.readiness import ONLOOKERS
from tf_lint.model.objects import escapes
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call, Event, Store
from tf_lint.trace.lineage import leaves
from tf_lint.trace.places import Frame, Loop
from tf_lint.trace.references import hands_on_method
from tf_lint.trace.truth import Truth
from tf_lint.trace.values import Instance, Symbol, Value


def has_had(value: Value, program: Program, at: Event | None, *methods: str) -> Truth:
    """Whether one of these methods of a library's has been called on it. NO needs its whole life to be in sight."""
    made = value.origin
    calls = program.calls_on(value, *methods)
    earlier = (call for call in calls if call.receiver is value and (at is None or call.precedes(at)))
    # A method of the project's own need not call Keras's, but Keras wraps `__call__` and `build` itself.
    by_library = (call for call in earlier if not call.body or call.method in ("__call__", "build"))
    if any(call.is_implied_by(at, made) for call in by_library):
        return Truth.YES
    if made is None or made.run is not (at or made).run or not all(is_later(call, at, made) for call in calls):
        return Truth.UNKNOWN
    named = program.method_calls(*(each for each in methods if each != "__call__"))
    strays = (call for call in named if made.precedes(call) and call.run is made.run and _has_lost_receiver(call))
    is_hidden = any(not is_later(call, at, made) for call in (*strays, *escapes(value, program)))
    is_unread = bool(program.tree.all(nodes.Unparsed))
    return Truth.UNKNOWN if is_hidden or is_unread or hands_on_method(value, program, *methods) else Truth.NO


def is_later(event: Event, at: Event | None, made: Event | None) -> bool:
    """Whether the event cannot have happened by then to an object, not even on an earlier pass of a loop."""
    if at is None or made is None:
        return False
    loops = (loop for loop in at.place.around(Loop) if loop.is_repeated and not made.place.is_within(loop))
    is_again = event is not at and any(map(event.place.is_within, loops))
    if event.run is not at.run or event.precedes(at) or is_again:
        return False
    return not any(frame.is_deferred and not event.place.is_within(frame) for frame in at.place.around(Frame))


def holders(value: Value, program: Program, at: Event | None) -> list[Event]:
    """Returns the calls and stores that may by then have given it to an object which uses it out of sight."""
    calls = (call for call in program.calls_with(value) if not call.body and call.name not in ONLOOKERS)
    stores = (each for each in program.events(Store) if value in leaves(each.value) and not _is_plain(each, program))
    return [each for each in (*calls, *stores) if not is_later(each, at, value.origin)]


def _is_plain(store: Store, program: Program) -> bool:
    """Whether it is a store on an object whose code is all the project's, and is all followed."""
    owner = store.base
    is_own = isinstance(owner, Instance) and owner.type is None and not owner.cls.has_unknown_base
    return owner is not None and is_own and not escapes(owner, program)


def _has_lost_receiver(call: Call) -> bool:
    """Whether its object came out of a collection or an unknown function, and so may be any that the program made."""
    for option in call.receiver.options if call.receiver else ():
        made = option.origin
        is_new = isinstance(option, Instance | Symbol) or (made and made.name and not made.name.startswith("builtins."))
        # In `Model.compile(model)` the object is the first argument.
        if not is_new or (isinstance(option, Symbol) and option.as_class):
            return True
    return False
