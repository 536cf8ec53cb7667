"""Keys that are looked up in what Keras logs: a history, a callback's `logs`, or the dict that `evaluate` returns."""

from collections.abc import Iterator
from functools import cached_property

from tf_lint.core.bilingual import listed
from tf_lint.core.spelling import misspelt
from tf_lint.library.objectives import objective_name
from tf_lint.library.program import Program
from tf_lint.library.readiness import SCORES
from tf_lint.model.needs.needs import Unmet
from tf_lint.model.network.networks import network_of
from tf_lint.model.objects import escapes
from tf_lint.model.tensors.kinds import ARITHMETIC
from tf_lint.model.training.callbacks import LAMBDA_CALLBACK
from tf_lint.model.training.logs import Logs
from tf_lint.model.training.trainings import Fit
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import walk
from tf_lint.trace.events import Call, Event, Lookup, Operation
from tf_lint.trace.paths import open_branches
from tf_lint.trace.places import Branch, Frame
from tf_lint.trace.truth import Truth
from tf_lint.trace.values import Const, Instance, Mapping, Member, Value, constant

_READERS = ("get", "items", "keys", "values", "copy", "plot", "head", "tail")
# Each hook, with whether its logs hold what validation measured.
_HOOKS = {"on_epoch_end": True, "on_train_end": True, "on_batch_end": False, "on_train_batch_end": False}


class _Unlogged(Unmet):
    @cached_property
    def meant(self) -> str | None:
        """The logged key that is another name for the same thing, as `accuracy` is for `acc`, or else the nearest."""
        same = (each for each in self.candidates if _quantity(each) == _quantity(self.word))
        return next(same, None) or misspelt(self.word, self.candidates)


def _quantity(key: str) -> tuple[bool, str]:
    name = objective_name(key.removeprefix("val_"))
    return key.startswith("val_"), "learning_rate" if name == "lr" else name


def log_needs(program: Program) -> Iterator[Unmet]:
    fits = program.reachable(Fit)
    for lookup in program.events(Lookup):
        key, made = lookup.key, lookup.base.origin
        if not isinstance(key, str):
            continue
        if made and made.method in SCORES:
            yield from _in_scores(lookup, key, made, program)
        elif fit := next((each for each in fits if each.call is made and each.networks[0].construction), None):
            if fit.logs_only_what_keras_does:
                yield Unmet("not-a-dict", lookup, word=key, related=[fit.call])
        elif fit := _fit_behind(lookup.base, lookup, fits, program):
            yield from _in_logs("history", lookup, key, fit, fit.validates is not Truth.NO, lookup.base)
    for fit in fits:
        yield from _in_hooks(fit, program)


def key_node(event: Event) -> nodes.Node | None:
    """Returns the key of a look-up in the linted file."""
    node = event.node
    return node.index if event.is_local and isinstance(node, nodes.Subscript) else None


def is_untouched(holder: Value, program: Program) -> bool:
    """Whether nothing can have added a key to a dict that a library made."""
    is_changed = any(call.method not in _READERS for call in program.calls_on(holder))
    return not (is_changed or program.stores_on(holder) or escapes(holder, program))


def _fit_behind(holder: Value, at: Event, fits: list[Fit], program: Program) -> Fit | None:
    """Returns the `fit` whose `history` a dict or a frame is."""
    made = holder.origin
    if made and made.name == "pandas.DataFrame" and len(made.values) == 1:
        return _fit_behind(made.values[0], made, fits, program) if is_untouched(holder, program) else None
    if not (isinstance(holder, Member) and holder.name == "history" and is_untouched(holder, program)):
        return None
    record = holder.base
    if isinstance(record, Member) and record.name == "history":
        own = [fit for fit in fits if record.base in fit.model.options]
        return own[0] if len(own) == 1 and own[0].call.precedes(at) and not escapes(record.base, program) else None
    return None if escapes(record, program) else next((fit for fit in fits if fit.call is record.origin), None)


def _in_logs(message: str, event: Event, key: str, fit: Fit, has_validation: bool, subject: Value) -> Iterator[Unmet]:
    if message == "history" and fit.call.value("epochs") == Const(0):
        yield Unmet("no-epochs", event, key_node(event), word=key, related=[fit.call], subject=subject, cause=fit.call)
        return
    own = _keys_of_own_step(fit)
    if own is not None:
        keys, is_missing = own, key not in own and not key.startswith(("val_", "lr", "learning_rate"))
    elif fit.logs and fit.logs.keys and fit.compiled:
        keys, is_missing = fit.logs.full_keys, fit.never_logs(key)
    else:
        return
    if key.startswith("val_") and not has_validation and key not in keys:
        message, candidates = "unvalidated" if fit.validates is Truth.NO else "batch-logs", []
    elif is_missing:
        keys = [*keys, *(f"val_{each}" for each in keys if has_validation and own is None)]
        keys += ["learning_rate"] * fit.callbacks.may_log_rate
        candidates = keys
    else:
        return
    yield _Unlogged(
        message,
        event,
        key_node(event),
        word=key,
        candidates=candidates,
        details={"keys": listed(keys)},
        related=[fit.compiled.call if fit.compiled and is_missing else fit.call],
        subject=subject,
    )


def _keys_of_own_step(fit: Fit) -> list[str] | None:
    """Returns the keys of the dict that the model's own `train_step` returns, which Keras logs as it is."""
    model = fit.model
    if not isinstance(model, Instance) or model.cls.has_unknown_base or fit.callbacks.may_write_logs:
        return None
    frame = fit.program.method_frame(model.cls, "train_step")
    logged = frame.returned if frame and not model.cls.find("fit") else None
    if not (isinstance(logged, Mapping) and logged.is_exact) or any(
        isinstance(each, Mapping) for each in logged.entries.values()
    ):
        return None
    return list(map(str, logged.entries))


def _in_scores(lookup: Lookup, key: str, call: Call, program: Program) -> Iterator[Unmet]:
    logs = Logs.of(network_of(call.receiver, program, call)) if call.receiver and not call.is_own else None
    if not (logs and logs.keys and call.lacks("callbacks") and is_untouched(call.result, program)):
        return
    if call.value("return_dict") == Const(False):
        yield Unmet("not-returned", lookup, word=key, related=[call], subject=call.result)
    elif not logs.may_hold(key):
        keys = logs.full_keys
        yield _Unlogged(
            "scores",
            lookup,
            key_node(lookup),
            word=key,
            candidates=keys,
            details={"keys": listed(keys)},
            related=[logs.compiled.call],
            subject=call.result,
        )


def _in_hooks(fit: Fit, program: Program) -> Iterator[Unmet]:
    for callback in fit.callbacks.possible:
        if not fit.callbacks.is_certain(callback):
            continue
        for hook, is_validated in _HOOKS.items():
            frame = _frame_of(callback, hook, program)
            logs = frame.inputs[-1] if frame and frame.inputs else None
            for event, key, subject in _reads(logs, frame, program) if frame and logs else ():
                # A setting of the callback's may turn the look-up off for this training.
                if not any(map(_reads_setting, open_branches(event.place))):
                    has_validation = is_validated and fit.validates is not Truth.NO
                    yield from _in_logs("logs", event, key, fit, has_validation, subject)


def _frame_of(callback: Value, hook: str, program: Program) -> Frame | None:
    if isinstance(callback, Instance):
        return program.method_frame(callback.cls, hook)
    function = callback.origin.value(hook) if callback.origin and callback.is_a(LAMBDA_CALLBACK) else None
    return program.standalone_frame(function)


def _reads(logs: Value, frame: Frame, program: Program) -> Iterator[tuple[Event, str, Value]]:
    """Yields each look-up that fails on a missing key, with that key and the value that a test for it would read."""
    for lookup in program.within(frame, Lookup):
        if logs in lookup.base.options and isinstance(lookup.key, str):
            yield lookup, lookup.key, logs
    computed = [each for each in program.within(frame, Operation) if each.operator in ARITHMETIC - {"%"}]
    for call in program.calls_on(logs):
        key = constant(call.values[0]) if call.method == "get" and len(call.values) == 1 else None
        use = next((each for each in computed if call.result in each.operands), None)
        if isinstance(key, str) and use:
            yield use, key, call.result


def _reads_setting(branch: Branch) -> bool:
    return branch.test is not None and any(
        last_name(each) in ("get", "self") or last_name(each).isupper() for each in walk(branch.test)
    )
