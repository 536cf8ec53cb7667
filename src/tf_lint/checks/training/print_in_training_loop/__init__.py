"""Training should report through logging."""

from collections.abc import Iterator

from tf_lint.api import (
    ROOTS,
    Call,
    Context,
    Frame,
    Loop,
    Violation,
    is_experiment,
    is_model_step,
    is_traced,
    rule,
    training_places,
)
from tf_lint.checks.training.print_in_training_loop.rewriting import to_logger


@rule("print-in-training-loop", unreachable=True)
def check(call: Call, ctx: Context) -> Iterator[Violation]:
    if call.name != "builtins.print":
        return
    training = training_places(ctx.program)
    loops = (each for each in call.place.around(Loop) if each in training)
    loop = next((each for each in loops if not is_experiment(each, ctx.program)), None)
    if loop is None and not any(_is_step(frame, ctx) for frame in call.place.around(Frame)):
        return
    same_print = (each for each in ctx.program.all(Call) if each.node is call.node)
    if any(is_traced(each.place, ctx.program) for each in same_print):
        yield Violation(call.node, "traced")
    else:
        fix = to_logger(call, ctx) if ctx.wants_fixes else None
        yield Violation(call.node, related=[training[loop]] if loop else [], fix=fix)


def _is_step(frame: Frame, ctx: Context) -> bool:
    """Whether it is a `train_step` or `test_step` of TensorFlow code. PyTorch code has functions of those names too."""
    if frame.name not in ("train_step", "test_step"):
        return False
    libraries = ctx.program.imports.libraries(frame.tree)
    is_only_tensorflow = "torch" not in libraries and not libraries.isdisjoint(ROOTS)
    return is_model_step(frame) or frame in training_places(ctx.program) or is_only_tensorflow
