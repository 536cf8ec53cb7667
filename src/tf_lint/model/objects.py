"""What happens to any object: what is stored on it, and which unseen code may change it."""

from tf_lint.library.externals import is_layer_call
from tf_lint.library.program import Program
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call, Event, Store
from tf_lint.trace.memo import remembered
from tf_lint.trace.values import Value

LIST_FILLS = ("append", "extend", "insert")


def escapes(value: Value, program: Program, before: Event | None = None, since: Event | None = None) -> list[Call]:
    """Returns the calls that were not followed and were given the object, and so may have changed it."""
    unseen = (call for call in program.opaque_calls_near(value) if not is_layer_call(call))
    return [call for call in unseen if (not before or call.precedes(before)) and (not since or since.precedes(call))]


def attachments(owner: Value, program: Program) -> list[tuple[str, Value]]:
    """Returns what is stored in each attribute of an object, or put into a list or dict that the attribute holds."""
    found = [(store.name, store.value) for store in program.stores_on(owner) if store.name]
    return found + _insertions(program).get(owner, [])


@remembered
def _insertions(program: Program) -> dict[Value, list[tuple[str, Value]]]:
    """Returns what `self.items.append(x)` and `self.items[key] = x` add, by the object that `self` is."""
    found: dict[Value, list[tuple[str, Value]]] = {}
    calls = (call for call in program.method_calls(*LIST_FILLS) if call.arguments)
    written: list[tuple[Event, nodes.Node, Value]] = [(call, call.node.function, call.values[-1]) for call in calls]
    written += [(store, store.node, store.value) for store in program.events(Store) if store.name is None]
    for event, target, value in written:
        holder = target.value if isinstance(target, nodes.Attribute | nodes.Subscript) else None
        if isinstance(holder, nodes.Attribute) and isinstance(holder.value, nodes.Name) and event.is_reachable:
            owner = event.frame.arguments.get(holder.value.id)
            if owner and owner is event.frame.receiver:
                found.setdefault(owner, []).append((holder.name, value))
    return found
