"""A regularizer only offers its penalty; the step has to add it."""

from collections.abc import Iterator

from tf_lint.api import (
    LAYER,
    MODEL,
    TRAINABLE_LISTS,
    Call,
    Context,
    Gradient,
    Member,
    Network,
    Term,
    Violation,
    constant,
    escapes,
    network_of,
    rule,
)

_WEIGHT_SWITCHES = {"bias_regularizer": "use_bias", "beta_regularizer": "center", "gamma_regularizer": "scale"}
_ADDS_PENALTIES = ("compute_loss", "_compute_loss", "compiled_loss", "train_step")
_PENALTY_SOURCES = ("losses", "kernel", *TRAINABLE_LISTS, "weights", "variables")


@rule("ignored-regularization")
def check(gradient: Gradient, ctx: Context) -> Iterator[Violation]:
    for model in gradient.models if gradient.update else ():
        network = network_of(model, ctx.program, gradient.call)
        regularizer = next(_regularized(network), None)
        if (
            regularizer
            and not _may_add_penalty(gradient, network)
            and (site := gradient.site_for(model, gradient.call))
        ):
            yield Violation(site.node, related=[regularizer], link=None if site is gradient.call else gradient.call)


def _regularized(model: Network) -> Iterator[Call]:
    """Yields the calls that give a regularizer to the model, or to a layer that learns, at any depth."""
    found = [] if model.state.is_ever_frozen else [model]
    for outer in found:
        made = outer.value.origin
        for call in (made, *outer.calls("add_weight")):
            if call and not call.body and any(_penalises(call, each.keyword or "", model) for each in call.arguments):
                yield call
        # A wrapper such as `TimeDistributed` has no layers of its own.
        given = made.value("layer", 0) if made and made.name and not outer.value.is_a(MODEL) else None
        wrapped = [outer.part(given)] if given and given.is_a(LAYER) else []
        inner = (*wrapped, *outer.state.learning_layers)
        found += [each for each in inner if each not in found and not each.state.is_ever_frozen]


def _penalises(layer: Call, keyword: str, model: Network) -> bool:
    """Whether the argument is a regularizer that is not zero, is not applied by hand, and has a weight to act on."""
    value = layer.value(keyword) if keyword.endswith("regularizer") else None
    switch = _WEIGHT_SWITCHES.get(keyword)
    if value is None or (switch and not layer.lacks(switch) and not constant(layer.value(switch))):
        return False
    if value.origin is None or not value.is_a("keras.regularizers.Regularizer"):
        return isinstance(constant(value), str)
    return set(map(constant, value.origin.values)) != {0} and not model.program.calls_on(value)


def _may_add_penalty(gradient: Gradient, model: Network) -> bool:
    if model.calls(*_ADDS_PENALTIES) or escapes(model.value, model.program):
        return True
    if any(isinstance(each, Term) and "losses" in (each.members or ()) for each in (model.value, *model.all_layers)):
        return True
    names = (each.origin.name or "" for each in gradient.inputs if each.origin)
    reads_weights = any(isinstance(each, Member) and each.name in _PENALTY_SOURCES for each in gradient.inputs)
    return reads_weights or any("regularization" in name or name == "tensorflow.nn.l2_loss" for name in names)
