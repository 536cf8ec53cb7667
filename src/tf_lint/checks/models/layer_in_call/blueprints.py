"""Classes whose `call` runs once, to wire a Functional model."""

from tf_lint.api import Assembly, Instance, Program, is_scored, nodes, passes_symbolic, remembered

_RUNS_CALL = ("__call__", "compile", "fit", "evaluate", "predict")


@remembered
def blueprints(program: Program) -> set[nodes.FunctionDef | nodes.Lambda]:
    """Returns the `call` methods that only wire a Functional model, as in `return Model(x, self.call(x))`."""
    frames = {
        each.call.frame
        for each in program.all(Assembly)
        if each.call.frame.returned is each.model or is_scored(each.model, program)
    }
    calls = (
        call for call in program.method_calls("call") if not call.is_super and any(map(call.place.is_within, frames))
    )
    wiring = {call.body.function.node for call in calls if call.body and call.body.function and passes_symbolic(call)}
    used = (call.receiver for call in program.method_calls(*_RUNS_CALL))
    methods = (each.cls.method("call") for each in used if isinstance(each, Instance))
    return wiring - {method.node for method in methods if method}
