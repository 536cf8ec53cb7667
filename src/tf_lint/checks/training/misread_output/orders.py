"""Predictions on data that comes in a new order each time, beside anything that was read apart from them."""

from collections.abc import Iterable, Iterator

from tf_lint.api import (
    IMAGE_DATA_GENERATOR,
    Call,
    Const,
    Context,
    Element,
    Event,
    Member,
    Operation,
    Program,
    Result,
    Store,
    Value,
    Violation,
    dataset_of,
    is_from,
    is_prediction,
    is_scorer,
    is_uniform,
    lineage,
    mentions,
    operands,
    operation_name,
)

_PAIRINGS = ("builtins.zip", "pandas.DataFrame")
_STATISTICS = ("len", "max", "mean", "median", "min", "std", "sum")
_IN_FILE_ORDER = ("classes", "file_paths", "filenames", "filepaths", "labels")


def check_order(program: Program, ctx: Context) -> Iterator[Violation]:
    for call in program.method_calls("predict", "predict_generator"):
        data = call.values[0] if call.arguments and call.is_reachable and is_prediction(call) else None
        shuffle = _shuffle_of(data, program) if data else None
        # An iterator's `index_array` is how its order is undone.
        if not (data and shuffle) or mentions(program, "index_array"):
            continue
        meetings = (each for each, arrays in _meetings(program) if _is_paired(call, data, each, arrays))
        if (meeting := next(meetings, None)) and meeting.site:
            yield Violation(meeting.site.node, "order", related=[shuffle], link=call)


def _shuffle_of(data: Value, program: Program) -> Call | None:
    if dataset := dataset_of(data, program):
        shuffles = [pipeline.live_shuffles for pipeline in dataset.pipelines]
        return shuffles[0][0] if all(shuffles) else None
    made = data.origin
    is_flow = made and made.is_method(IMAGE_DATA_GENERATOR, "flow", "flow_from_dataframe", "flow_from_directory")
    return made if made and is_flow and made.value("shuffle") == Const(True) and not program.stores_on(data) else None


def _meetings(program: Program) -> list[tuple[Event, list[Value]]]:
    """Returns each place that lines up arrays sample by sample, with the arrays."""
    calls = (call for call in program.events(Call) if call.name in _PAIRINGS or is_scorer(call))
    found: list[tuple[Event, list[Value]]] = [(call, _arrays(call)) for call in calls]
    found += [(each, list(each.operands)) for each in program.events(Operation) if each.operator in ("==", "!=")]
    # The columns that are put into one table stand side by side.
    for store in (each for each in program.events(Store) if each.name is None and isinstance(each.base, Result)):
        if store.base and is_from(store.base, "pandas"):
            earlier = (each.value for each in program.stores_on(store.base) if each.precedes(store))
            found.append((store, [store.value, store.base, *earlier]))
    return [(event, values) for event, values in found if event.is_reachable]


def _arrays(call: Call) -> list[Value]:
    is_table = call.name == "pandas.DataFrame"
    return [part for each in call.values[:1] for part in operands(each)] if is_table else call.values[:2]


def _is_paired(predict: Call, data: Value, meeting: Event, arrays: list[Value]) -> bool:
    sources = [list(lineage(each, sources=_ordered_sources)) for each in arrays]
    apart = [
        each
        for each in sources
        if predict.result not in each and not isinstance(each[0], Const) and not is_uniform(each[0])
    ]
    if not any(predict.result in each for each in sources):
        return False
    if isinstance(meeting, Call) and is_scorer(meeting):
        return bool(apart)
    return any(_is_read_from(each, data) for values in apart for each in values)


def _ordered_sources(value: Value) -> Iterable[Value]:
    """A statistic of a whole array is the same in any order."""
    call = value.origin
    is_whole = call and len(call.arguments) == (call.name is not None)
    return () if is_whole and operation_name(call) in _STATISTICS else operands(value)


def _is_read_from(value: Value, data: Value) -> bool:
    if isinstance(value, Member):
        return value.base is data and value.name in _IN_FILE_ORDER
    if (made := data.origin) and made.method == "flow_from_dataframe":
        return value is made.value("dataframe", 0)
    return isinstance(value, Element) and data in lineage(value.iterable)
