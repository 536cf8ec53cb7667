"""All of a distributed model is made in its strategy's scope."""

from collections.abc import Iterator

from tf_lint.api import (
    MODEL,
    OPTIMIZER,
    Call,
    Const,
    Context,
    Fit,
    Harm,
    Managed,
    Network,
    RunKind,
    Training,
    Violation,
    distributes,
    meeting_site,
    rule,
)

_SET_STRATEGY = "tensorflow.distribute.experimental_set_strategy"


@rule("outside-strategy-scope")
def check(fit: Fit, ctx: Context) -> Iterator[Violation]:
    network, creation, compiled = fit.networks[0], fit.model.origin, fit.compiled
    if creation is None or compiled is None or not fit.model.is_a(MODEL):
        return
    if not _is_in_scope(creation):
        is_built_in_time = _is_in_scope(fit.call) and not network.state.starts_built
        if _is_in_scope(compiled.call) and not is_built_in_time:
            yield from _if_outside(creation, compiled.call, ctx)
        return
    for part in _built_parts(network):
        yield from _if_outside(part, creation, ctx)
    if (optimizer := fit.optimizer) and fit.is_keras3:
        made = (
            optimizer.origin if optimizer.is_a(OPTIMIZER) else compiled.call if isinstance(optimizer, Const) else None
        )
        yield from _if_outside(made, creation, ctx, "optimizer") if made else ()


@rule("outside-strategy-scope")
def check_custom_loop(training: Training, ctx: Context) -> Iterator[Violation]:
    """Here the optimizer may be made anywhere."""
    runs = (call.via for call in training.call.callers() if call.via and call.via.method == "run")
    run = next(filter(distributes, runs), None)
    for network in training.networks if training.gradients else ():
        if run and (made := network.value.origin) and ctx.program.is_keras3(made.flavor):
            is_outside = network.state.starts_built and _is_outside(made, run, ctx)
            for part in [made] if is_outside else _built_parts(network):
                yield from _if_outside(part, run, ctx)


def _built_parts(model: Network) -> Iterator[Call]:
    """Yields the makers of the models inside a model that have trainable weights from the start."""
    for part in map(model.part, model.parts) if not model.state.switches else ():
        made = part.value.origin
        is_built = made and part.value.is_a(MODEL) and made.lacks("trainable") and part.state.starts_built
        if made and is_built and not any(model.part(each).state.switches for each in (part.value, *part.parts)):
            yield made


def _scopes(call: Call) -> list[Call]:
    """Returns the `strategy.scope()` calls whose blocks are around a call."""
    managers = (place.manager.origin for place in call.place.around(Managed))
    return [each for each in managers if each and each.method == "scope"]


def _is_in_scope(call: Call) -> bool:
    return any(map(distributes, _scopes(call)))


def _is_outside(call: Call, inside: Call, ctx: Context) -> bool:
    """Whether no scope can be around it. An unknown caller or manager may open one, and one can be entered for good."""
    if ctx.program.has_method_call("__enter__", "enter_context") or ctx.program.calls_of(_SET_STRATEGY):
        return False
    managers = (place.manager.origin for place in call.place.around(Managed))
    has_known_caller = call.run is inside.run or call.run.kind in (RunKind.MAIN, RunKind.IMPORT)
    return has_known_caller and all(each and each.name and not each.is_opaque for each in managers)


def _if_outside(call: Call, inside: Call, ctx: Context, message: str = "default") -> Iterator[Violation]:
    if not _is_outside(call, inside, ctx) or meeting_site(call, inside) is None:
        return
    # The call to move is the outermost one that does not also lead into the scope.
    own = [each for each in call.route() if each.is_local and each not in inside.route()[1:]]
    # A branch that picks the strategy may, on some machines, pick one that refuses nothing.
    strategies = (each.receiver for each in (inside, *_scopes(inside)) if each.method in ("scope", "run"))
    is_a_choice = any(each and len(each.options) > 1 for each in strategies)
    if site := own[-1] if own else inside.site:
        yield Violation(site.node, message, related=[inside], harm=Harm.FRAGILE if is_a_choice else None)
