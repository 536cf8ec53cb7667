"""A hyperparameter should have a name."""

from collections.abc import Iterator

from tf_lint.api import (
    DATASET,
    RUNS,
    Call,
    Context,
    LoopEntered,
    Violation,
    counts_epochs,
    is_model_call,
    is_number,
    nodes,
    rule,
    training_places,
)

_PARAMETERS = ("batch_size", "validation_batch_size", "epochs", "validation_split", "weight_decay")
_CONSTANTS = {"validation_batch_size": "batch_size", "buffer_size": "shuffle_buffer_size"}


@rule("magic-hyperparameter", unreachable=True)
def check_call(call: Call, ctx: Context) -> Iterator[Violation]:
    if call.body or not any(is_number(argument.value) for argument in call.node.arguments):
        return
    is_known = call.signature or (call.method in RUNS and is_model_call(call, ctx.program))
    for name in ("buffer_size",) if call.is_method(DATASET, "shuffle") else _PARAMETERS if is_known else ():
        if (argument := call.argument(name)) and argument.node:
            yield from _if_magic(argument.node.value, _CONSTANTS.get(name, name), ctx)


@rule("magic-hyperparameter", unreachable=True)
def check_epoch_loop(entered: LoopEntered, ctx: Context) -> Iterator[Violation]:
    match entered.loop.node:
        case nodes.For(
            target=nodes.Name(id=name), iterable=nodes.Call(function=nodes.Name(id="range"), arguments=[count])
        ) if counts_epochs(name) and entered.loop in training_places(ctx.program):
            yield from _if_magic(count.value, "epochs", ctx)


def _if_magic(number: nodes.Expression, kind: str, ctx: Context) -> Iterator[Violation]:
    # Zero and one say "none" and "one at a time"; nobody tunes them.
    if is_number(number) and not (isinstance(number, nodes.Constant) and number.value in (0, 1)):
        patch = ctx.fix.replace(number, ctx.fix.module_constant(kind.upper(), number, at=number))
        details = {"number": " ".join(ctx.tree.text(number).split()), "constant": kind.upper()}
        yield Violation(number, details=details, fix=patch.safe_if(not ctx.others.may_use_any_name()))
