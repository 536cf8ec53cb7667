"""The models of `keras.applications` come trained, on pixels as their own `preprocess_input` gives them."""

from collections.abc import Iterator

from tf_lint.api import (
    FITS,
    INPUT,
    NONE,
    Call,
    Const,
    Content,
    Context,
    Fit,
    Program,
    Serving,
    Severity,
    Tensor,
    Truth,
    Violation,
    features_of,
    has_own_step,
    imagenet_input,
    inference_of,
    network_of,
    single,
)
from tf_lint.checks.saving.inference_mismatch.pixels import is_near, spelt

# A new head makes up for a range that is a few times too wide or too narrow.
_FAR = 20


def check_pretrained(program: Program, ctx: Context) -> Iterator[Violation]:
    servings, fits = program.reachable(Serving), program.reachable(Fit)
    bases = {each.result for each in program.events(Call) if imagenet_input(each)} if servings or fits else set()
    if not bases or program.has_method_call("load_weights", "set_weights"):
        return
    is_taught = fits or program.method_calls("apply_gradients", "train_on_batch")
    uses = [(each.call, each.network.value, each.data) for each in servings if each.network.value in bases]
    for call, model, data in [(fit.call, fit.model, fit.given("x") or NONE) for fit in fits] if is_taught else uses:
        if call.site is None or has_own_step(model):
            continue
        given = features_of(data, program).holding("pixels")
        for step in inference_of(program).trial(model, Tensor(content=given), call).with_inner() if given else ():
            made, pixels = step.layer.origin if step.layer in bases and step.layer else None, single(step.given).content
            if made and pixels and (details := _misfit(made, pixels, call, program)):
                bases.remove(made.result)
                yield Violation(
                    call.site.node,
                    "pretrained",
                    details=details,
                    link=pixels.source,
                    related=[made],
                    severity=Severity.WARNING,
                )


def _misfit(made: Call, pixels: Content, call: Call, program: Program) -> dict[str, object] | None:
    """Returns the details of the message, if the weights are still ImageNet's and the range is not theirs."""
    expected, name = imagenet_input(made), (made.name or "").rpartition(".")[2]
    entry = made.given("input_tensor")
    if not (expected and pixels.bounds and entry and (entry == NONE or entry.is_made_by(INPUT))) or pixels.is_squashed:
        return None
    function, learnt = expected
    ratio = abs(pixels.bounds[1] - pixels.bounds[0]) / (learnt[1] - learnt[0])
    is_far = not 1 / _FAR < ratio < _FAR
    if call.method in FITS:
        # VGG holds no statistics of its input, so another scale only scales its features.
        is_wrong = is_far and "VGG" not in name and network_of(made.result, program, call).state.is_frozen is Truth.YES
    else:
        has_top = made.value("include_top") == Const(True)
        is_wrong = not is_near(pixels.bounds, learnt) if has_top else is_far
    details: dict[str, object] = {
        "model": name,
        "function": function,
        "given": spelt(pixels.bounds),
        "learnt": spelt(learnt),
    }
    return details if is_wrong else None
