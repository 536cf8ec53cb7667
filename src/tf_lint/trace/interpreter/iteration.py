"""What iterating over a value yields."""

from tf_lint.trace.interpreter.state import content, snapshot
from tf_lint.trace.joins import blurred, join
from tf_lint.trace.places import Loop
from tf_lint.trace.values import Const, Element, Mapping, Sequence, Value, constant

MAX_UNROLLED = 128
# These yield what their first argument yields.
ITERATION_WRAPPERS = frozenset(
    {
        "builtins.iter",
        "rich.progress.track",
        "tqdm.auto.tqdm",
        "tqdm.autonotebook.tqdm",
        "tqdm.notebook.tqdm",
        "tqdm.tqdm",
        "tqdm.tqdm_notebook",
    }
)
ITERATORS = ITERATION_WRAPPERS | {"builtins.enumerate", "builtins.reversed", "builtins.zip"}

_RANGES = ("builtins.range", "tqdm.trange", "tqdm.auto.trange")


def count_of(iterable: Value) -> int | None:
    if (numbers := _as_range(iterable)) is not None:
        return max(0, -((numbers.start - numbers.stop) // numbers.step))
    items = exact_elements(iterable)
    return None if items is None else len(items)


def exact_elements(iterable: Value) -> list[Value] | None:
    """Returns every element in order, if they are known and few."""
    held = content(iterable)
    if isinstance(held, Sequence):
        return list(held.items) if held.is_exact else None
    if isinstance(held, Mapping):
        return [Const(key) for key in held.entries] if held.is_exact else None
    if isinstance(held, Const) and isinstance(held.value, str):
        return list(map(Const, held.value)) if 0 < len(held.value) <= MAX_UNROLLED else None
    if (numbers := _as_range(held)) is not None:
        return None if numbers[MAX_UNROLLED:] else [Const(number) for number in numbers]
    call = held.origin
    if call is None or not call.iterated or call.has_hidden_positionals:
        return None
    if call.name == "builtins.zip":
        columns = [exact_elements(each) for each in call.iterated]
        known = [column for column in columns if column is not None]
        return [Sequence("tuple", row) for row in zip(*known, strict=False)] if len(known) == len(columns) else None
    items = exact_elements(call.iterated[0])
    if items is not None and call.name == "builtins.enumerate":
        start = constant(call.value("start", 1) or Const(0))
        if not isinstance(start, int):
            return None
        return [Sequence("tuple", (Const(index), item)) for index, item in enumerate(items, start)]
    return items[::-1] if items and call.name == "builtins.reversed" else items


def any_element(iterable: Value, loop: Loop | None) -> Value:
    """Returns one value that stands for each element."""
    held = content(iterable)
    if isinstance(held, Sequence) and held.items and not all(isinstance(item, Const) for item in held.items):
        return join(held.items if held.is_exact else map(blurred, held.items))
    if call := held.origin:
        if call.name == "builtins.zip" and not call.has_hidden_positionals:
            return Sequence("tuple", tuple(any_element(each, loop) for each in call.iterated))
        if call.name == "builtins.enumerate" and call.iterated:
            return Sequence("tuple", (Element(held, loop), any_element(call.iterated[0], loop)))
        if (call.name in ITERATION_WRAPPERS or call.name == "builtins.reversed") and call.iterated:
            return any_element(call.iterated[0], loop)
        if isinstance(call.returned, Sequence) and not call.returned.is_exact:
            return any_element(call.returned, loop)
    return Element(snapshot(held), loop)


def _as_range(iterable: Value) -> range | None:
    call = iterable.origin
    if call is None or call.name not in _RANGES or call.has_hidden_positionals:
        return None
    bounds = [bound for argument in call.positional if isinstance(bound := constant(argument.value), int)]
    is_valid = 0 < len(bounds) == len(call.positional) <= 3 and bounds[2:] != [0]
    return range(*bounds) if is_valid else None
