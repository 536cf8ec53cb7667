"""Defaults, keywords and strings that the generated tables show to be gone from the newest release."""

from collections.abc import Collection, Iterator

from tf_lint.api import (
    KERAS2_VERSION,
    NONE,
    SUPPORTED,
    VERSIONS,
    Call,
    Context,
    Harm,
    Violation,
    both_signatures,
    constant,
    contracts,
    nodes,
    reaches_keras3,
    removals,
    rule,
)


@rule("changed-api", porting=True)
def check(call: Call, ctx: Context) -> Iterator[Violation]:
    old, new = both_signatures(call) if reaches_keras3(call, ctx.program) else (None, None)
    if old is None or new is None:
        return
    for name in new.required:
        if old.defaults.get(name) is not None and call.is_whole and not call.argument(name):
            fix = ctx.fix.add_argument(call.node, name, repr(old.defaults[name])).unsafe()
            yield Violation(call.node, "default-changed", details={"name": name}, fix=fix, harm=Harm.RAISES)
    for given in call.arguments:
        name = given.keyword or ""
        if (
            given.node
            and given.value != NONE
            and name in removals.RECENT_ARGUMENTS
            and old.takes(name)
            and not new.takes(name)
        ):
            yield Violation(given.node, "argument", details={"name": name})


@rule("changed-api", porting=True)
def check_string(call: Call, ctx: Context) -> Iterator[Violation]:
    """A string gets its new spelling. One that every release refuses, and has none, is left to `invalid-value`."""
    if not call.name or not reaches_keras3(call, ctx.program):
        return
    for parameter, given in call.binding.given.items():
        word = constant(given.value)
        if not isinstance(word, str) or given.node is None or not _is_refused(call, parameter, VERSIONS[:1]):
            continue
        new = removals.STRINGS.get(word) if isinstance(given.node.value, nodes.Constant) else None
        if not _is_refused(call, parameter, [KERAS2_VERSION]) and (new or not _is_refused(call, parameter, SUPPORTED)):
            patch = ctx.fix.respell(given.node.value, word, new or word)
            yield Violation(given.node, "string", details={"name": word}, fix=patch.unsafe() if new else None)


def _is_refused(call: Call, parameter: str, versions: Collection[str]) -> bool:
    word = constant(call.value(parameter))
    return contracts.refused_value(call.name or "", parameter, word, versions, given=call.binding.given) is not None
