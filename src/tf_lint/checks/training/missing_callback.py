"""`fit` should have the callbacks that the team requires."""

import re
from collections.abc import Iterator

from tf_lint.api import (
    BATCH_CLASSES,
    CALLBACK,
    SCHEDULE,
    WEIGHT_WRITERS,
    Call,
    Class,
    Context,
    Fit,
    Fix,
    Reason,
    Truth,
    Undecided,
    Use,
    Violation,
    add_callbacks,
    artifacts,
    has_own_step,
    listed,
    rule,
    undecided,
)

_PATIENCE = 5


@rule("missing-callback")
def check(fit: Fit, ctx: Context) -> Iterator[Violation | Undecided]:
    site = fit.site_for("callbacks")
    if site is None:
        return
    given = {name: fit.callbacks.has(f"keras.callbacks.{name}") for name in ctx.options["required"]}
    missing = [name for name in given if given[name] is Truth.NO and not _is_excused(name, fit)]
    if missing:
        names = listed(missing)
        related = [fit.call] if site is not fit.call else []
        yield Violation(site.node, details={"callbacks": names}, related=related, fix=_add(missing, fit, ctx))
    for name in given:
        if name not in missing and not fit.callbacks.always_has(f"keras.callbacks.{name}"):
            yield undecided(site.node, name, Reason.UNJUDGED if given[name] is Truth.NO else fit.callbacks.doubt)


def _is_excused(name: str, fit: Fit) -> bool:
    """Whether it is `ReduceLROnPlateau`, which cannot change a rate that a schedule sets."""
    made = fit.optimizer.origin if fit.optimizer else None
    rate = made.value("learning_rate", 0) if made else None
    has_schedule = rate is not None and any(option.is_a(SCHEDULE) for option in rate.options)
    has_scheduler = fit.callbacks.has("keras.callbacks.LearningRateScheduler") is Truth.YES
    return name == "ReduceLROnPlateau" and (has_schedule or has_scheduler)


def _add(missing: list[str], fit: Fit, ctx: Context) -> Fix | None:
    # A step of its own may log no `loss`, and an optimizer that is out of sight may have a schedule.
    if has_own_step(fit.model) or not fit.call.is_local or ("ReduceLROnPlateau" in missing and fit.optimizer is None):
        return None
    settings = ctx.settings.rules.get("callback-settings")
    patience = settings.options["min-patience"] if settings else _PATIENCE
    monitor, run = f'monitor="{"val_loss" if fit.validates is Truth.YES else "loss"}"', _run_name(fit, ctx)
    arguments = {
        "BackupAndRestore": f'"backups/{run}"',
        "CSVLogger": f'"{run}.csv"',
        "EarlyStopping": f"{monitor}, patience={patience}, restore_best_weights=True",
        "ReduceLROnPlateau": f"{monitor}, patience={int(str(patience)) // 2}",
        "TensorBoard": f'"logs/{run}"',
    }
    if _can_be_saved_whole(fit):
        arguments["ModelCheckpoint"] = f'"checkpoints/{run}.keras", {monitor}, save_best_only=True'
    elif artifacts(fit.program, Use.SAVE, Use.EXPORT, *WEIGHT_WRITERS):
        # In a program that saves nothing else, weights alone would bring on missing-export.
        only_weights = "save_best_only=True, save_weights_only=True"
        arguments["ModelCheckpoint"] = f'"checkpoints/{run}.weights.h5", {monitor}, {only_weights}'
    if not arguments.keys() >= set(missing):
        return None
    return add_callbacks(fit, {name: arguments[name] for name in missing}, ctx.fix).unsafe()


def _run_name(fit: Fit, ctx: Context) -> str:
    """Returns a name for the files of this `fit`, after its script and its place there."""
    starts = sorted({each.call.node.start for each in ctx.program.all(Fit) if each.call.is_local})
    script = re.sub(r"\W+", "-", ctx.tree.source.path.stem)
    return script if len(starts) == 1 else f"{script}-{starts.index(fit.call.node.start) + 1}"


def _can_be_saved_whole(fit: Fit) -> bool:
    """Whether it is a Keras 3 model, and every object of the project's that it could hold has a `get_config`."""
    made = (call.callee for call in fit.program.events(Call) if isinstance(call.callee, Class))
    own = (cls for cls in made if cls.library_base and not cls.derives_from(CALLBACK, *BATCH_CLASSES))
    return fit.networks[0].is_keras3 and all(cls.find("get_config") for cls in own)
