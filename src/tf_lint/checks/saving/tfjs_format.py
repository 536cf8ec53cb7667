"""`tensorflowjs_converter` converts only between some of its formats."""

from collections.abc import Iterator

from tf_lint.api import (
    SHELL_CALLS,
    TFJS_COMMAND,
    TFJS_OUTPUTS,
    TFJS_WITHOUT_DEFAULT_OUTPUT,
    Call,
    Context,
    TfjsCommand,
    Undecided,
    Violation,
    leaves,
    listed,
    rule,
    text_of,
    undecided,
)


@rule("tfjs-format")
def check(command: TfjsCommand, ctx: Context) -> Iterator[Violation]:
    source, target = command.input_format, command.output_format
    details = {"input": source, "output": target, "formats": listed(TFJS_OUTPUTS.get(source, TFJS_OUTPUTS))}
    if source not in TFJS_OUTPUTS:
        yield Violation(command.at, "input", details=details)
    elif target is None and source in TFJS_WITHOUT_DEFAULT_OUTPUT:
        yield Violation(command.at, "output", details=details)
    elif target is not None and target not in TFJS_OUTPUTS[source]:
        yield Violation(command.at, details=details)


@rule("tfjs-format")
def check_unknown(call: Call, ctx: Context) -> Iterator[Undecided]:
    if call.name not in SHELL_CALLS or not call.arguments:
        return
    command = call.arguments[0].value
    is_converter = any(TFJS_COMMAND in text_of(word).pattern for word in leaves(command))
    if is_converter and not any(each.at is call.node for each in ctx.program.all(TfjsCommand)):
        yield undecided(call.node, TFJS_COMMAND, command)
