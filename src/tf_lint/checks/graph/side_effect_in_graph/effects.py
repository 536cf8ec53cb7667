"""Python state that traced code reads or changes once, while it is traced, and never again."""

from collections.abc import Iterator
from dataclasses import replace

from tf_lint.api import (
    Call,
    Container,
    Event,
    Function,
    Instance,
    Program,
    Store,
    Traced,
    Tracer,
    Value,
    began_as_number,
    last_name,
    leaves,
    lineage,
    nodes,
    speaks_of_tracing,
    text_of,
    tracing,
    updated_target,
    walk,
)

_MESSAGES = ("print", "debug", "info", "warning")
# A `with` block sets up what the code inside it is traced under.
_SETTING_UP = ("__enter__", "__exit__", "__init__")


def effects(program: Program) -> Iterator[tuple[str, Event]]:
    """Yields what would freeze if it were traced, each with the key of its message."""
    for store in program.events(Store):
        if began_as_number(store.value):
            yield "counter", store
    for call in program.events(Call):
        module, _, function = (call.name or "").rpartition(".")
        if call.method in ("append", "extend") and isinstance(call.receiver, Container):
            yield "append", call
        elif call.name in tracing.CLOCKS:
            yield "clock", call
        elif (function in tracing.DRAWS and module in tracing.RANDOM_MODULES) or _generator_of(call):
            yield "random", call


def subject_of(kind: str, event: Event) -> nodes.Node:
    """Returns the counter, the list or the function that an effect is about."""
    node = event.node.function if isinstance(event, Call) else event.node
    return node.value if kind == "append" and isinstance(node, nodes.Attribute) else node


def is_frozen(kind: str, traced: Traced) -> bool:
    """Whether the effect is meant for every call, and happens only in the trace."""
    event = traced.event
    if traced.is_for_eager_mode or any(step.frame.name in _SETTING_UP for step in event.route(traced.frame)):
        return False
    if isinstance(event, Call) and kind != "append":
        return not (traced.is_behind_early_exit or _is_meant_constant(event, traced))
    if traced.may_run_once or speaks_of_tracing(*map(last_name, walk(subject_of(kind, event)))):
        return False
    return _collects(event, traced) if isinstance(event, Call) else isinstance(event, Store) and _counts(event, traced)


def _counts(store: Store, traced: Traced) -> bool:
    """Whether it counts calls. A counter that each call starts afresh, or counts down again, does not."""
    owner = store.base.origin if isinstance(store.base, Instance) else store.base or store.frame.function
    if not updated_target(store) or not isinstance(owner, Call | Container | Function | None):
        return False
    if owner and owner.place.is_within(traced.frame):
        return False
    stores = traced.program.within(traced.frame, Store)
    same = (each for each in stores if each.base is store.base and each.name == store.name)
    return all(each.node is store.node for each in same if store.name or not updated_target(each))


def _collects(call: Call, traced: Traced) -> bool:
    """Whether it adds to a list that outlives the trace, and that the traced code never empties."""
    if not isinstance(call.receiver, Container) or call.receiver.place.is_within(traced.frame):
        return False
    uses = traced.program.calls_on(call.receiver)
    if any(each.method in ("clear", "pop") and each.place.is_within(traced.frame) for each in uses):
        return False
    items = (leaf for value in call.values for leaf in leaves(value))
    return traced.tracer is not Tracer.DATASET or any(map(traced.is_symbolic, items))


def _generator_of(call: Call) -> Call | None:
    made = call.receiver.origin if call.receiver and call.method in tracing.DRAWS else None
    return made if made and made.name in tracing.RANDOM_GENERATORS else None


def _is_meant_constant(draw: Call, traced: Traced) -> bool:
    """Whether it is seeded on the spot, kept, reported as part of tracing, or only seeds or names an op."""
    calls, stores = traced.program.within(traced.frame, Call), traced.program.within(traced.frame, Store)
    seeders = (each for each in calls if each.name in tracing.RANDOM_SEEDERS or each is _generator_of(draw))
    if any(each.arguments and each.precedes(draw) for each in seeders):
        return True
    kept = [store.value for store in stores if replace(traced, event=store).may_run_once]
    return draw.result in lineage(*kept, *(value for each in calls for value in _needed_once(each)))


def _needed_once(call: Call) -> list[Value]:
    """Returns the arguments that are meant to be worked out at tracing time."""
    is_message = (call.method or call.name or "").rpartition(".")[2] in _MESSAGES and call.name != "tensorflow.print"
    words = (text_of(value).pattern for value in call.values if is_message)
    if call.constructs("tensorflow.Variable") or speaks_of_tracing(*words):
        return call.values
    labels = () if "stateless" in (call.name or "") else map(call.argument, ("seed", "name"))
    return [each.value for each in labels if each]
