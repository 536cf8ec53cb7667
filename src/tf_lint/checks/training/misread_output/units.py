"""A model that is trained on scaled targets answers in scaled units."""

from collections.abc import Iterator

from tf_lint.api import (
    Call,
    Const,
    Context,
    Event,
    Fitting,
    Operation,
    Prediction,
    Program,
    Serving,
    Value,
    Violation,
    fitting_at,
    is_raw,
    is_scorer,
    labels_of,
    tensor_of,
    trail,
)


def check_units(program: Program, ctx: Context) -> Iterator[Violation]:
    if not program.has_method_call("fit_transform", "inverse_transform", "transform"):
        return
    for event, sides in _differences(program):
        # Only a model's error is sure to need one unit. A program may well ask what scaling does to its data.
        if not (event.is_reachable and event.site and any(_answer(each, program) for each in sides)):
            continue
        for one, other in (sides, sides[::-1]):
            scaler = _scaling(one, program)
            if scaler and scaler.is_scaler and scaler.fit and _is_unscaled(other, scaler, program):
                yield Violation(event.site.node, "units", details={"scaler": scaler.name}, related=[scaler.fit])


def _differences(program: Program) -> list[tuple[Event, list[Value]]]:
    scorers = (each for each in program.events(Call) if (each.name or "").endswith(("_error", "r2_score")))
    found: list[tuple[Event, list[Value]]] = [(each, each.values[:2]) for each in scorers if is_scorer(each)]
    subtractions = (each for each in program.events(Operation) if each.operator == "-" and len(each.operands) == 2)
    return found + [(each, list(each.operands)) for each in subtractions]


def _inversion(value: Value) -> Call | None:
    call = trail(value)[-1].origin
    return call if call and call.method == "inverse_transform" and call.arguments and not call.body else None


def _answer(value: Value, program: Program) -> Prediction | None:
    return Prediction.behind(call.values[0] if (call := _inversion(value)) else value, program)


def _scaling(value: Value, program: Program) -> Fitting | None:
    """Returns what scaled the numbers, or for a model's answer, the targets that it was trained on."""
    prediction = Prediction.behind(value, program)
    if prediction is None:
        return Fitting.of(tensor_of(value, program).content, program)
    if any(map(program.stores_on, prediction.forms)):
        return None
    lessons = (lesson for each in program.all(Serving) if each.call is prediction.call for lesson in each.lessons)
    found = [Fitting.of(labels_of(each.call, each.program).content, each.program) for each in lessons]
    return found[0] if found and all(found) else None


def _is_unscaled(value: Value, scaler: Fitting, program: Program) -> bool:
    if call := _inversion(value):
        undone = fitting_at(call.receiver, call, program) if call.receiver else None
        return undone is not None and undone.made is scaler.made
    return not isinstance(value, Const) and scaler.data is not None and is_raw(value, [scaler.data], program)
