"""A program that trains should be repeatable."""

import re
from collections.abc import Iterator

from tf_lint.api import (
    DATASET,
    SEED_SETTERS,
    Call,
    Class,
    Context,
    Reason,
    Seeding,
    Truth,
    Undecided,
    Violation,
    first_training,
    function_of,
    hands_on_function,
    leaves,
    mentions,
    nodes,
    rule,
    sets_seed,
    undecided,
)
from tf_lint.checks.training.missing_seed.seeding import seed_first

_TENSORFLOW_DRAW = re.compile(r"tensorflow\..*(random|dropout)")


@rule("missing-seed")
def check(seeding: Seeding, ctx: Context) -> Iterator[Violation | Undecided]:
    training = first_training(ctx.program)
    site = training and training.site
    seeded = _is_seeded(seeding) if site else None
    if site and seeded is Truth.UNKNOWN:
        yield undecided(site.node, "set_random_seed", Reason.OPAQUE_CALL)
    elif training and site and seeded is Truth.NO:
        related = [training] if training is not site else []
        if training.method in ("run", "eval"):
            yield Violation(site.node, "graph", related=related)
        else:
            yield Violation(site.node, related=related, fix=seed_first(training, ctx) if ctx.wants_fixes else None)


def _is_seeded(seeding: Seeding) -> Truth:
    """Whether the file, run as a script, reaches a TensorFlow or Keras seed."""
    program = seeding.program
    own = [call for call in program.events(Call) if call.run is program.main.run]
    if any(map(sets_seed, own)):
        return Truth.YES
    calls = [*own, *program.import_calls()]
    if any(map(sets_seed, calls)) or _has_only_python_randomness(calls, seeding):
        return Truth.YES
    is_unread = program.imports.has_unreadable(program.tree) or program.tree.all(nodes.Unparsed)
    if is_unread or seeding.may_call(among=own) or hands_on_function(program, *SEED_SETTERS):
        return Truth.UNKNOWN
    is_hidden = any(map(_hides_project_code, calls)) and mentions(program, "set_seed", "set_random_seed")
    return Truth.UNKNOWN if is_hidden else Truth.NO


def _has_only_python_randomness(calls: list[Call], seeding: Seeding) -> bool:
    """Whether `random.seed` is called and is enough: Keras 3 draws from it, but TensorFlow's ops do not."""
    if not any(call.name == "random.seed" and not call.lacks("a", 0) for call in calls):
        return False
    flavors = {call.flavor for call in calls} - {None}
    draws = (call for call in calls if call.is_method(DATASET, "shuffle") or _TENSORFLOW_DRAW.match(call.name or ""))
    return (
        bool(flavors) and all(map(seeding.program.is_keras3, flavors)) and not any(call.lacks("seed") for call in draws)
    )


def _hides_project_code(call: Call) -> bool:
    """Whether it was not followed, or hands a project function to something that was not."""
    values = leaves(call.callee, *call.values)
    return call.is_opaque and (
        call.name is None or any(function_of(each) or isinstance(each, Class) for each in values)
    )
