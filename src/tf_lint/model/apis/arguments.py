"""Keyword arguments that a library call no longer takes, or takes only for now."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from tf_lint.library import removals, table
from tf_lint.library.program import CallFact, Program
from tf_lint.library.removals import Change
from tf_lint.library.spellings import SUPPORTED, Flavor, is_within, shortened
from tf_lint.model.apis.objects import receiver_class
from tf_lint.model.apis.verdicts import exists, tf1_spelling
from tf_lint.model.guesses import is_version_guarded
from tf_lint.syntax import nodes
from tf_lint.trace.binding import Signature
from tf_lint.trace.definitions import Class, function_of
from tf_lint.trace.events import Argument, Call
from tf_lint.trace.values import NONE, OneOf, Symbol

# Its metaclass takes keywords that its signature does not show.
_OPEN = "tensorflow.Variable"


@dataclass(frozen=True, eq=False)
class OutdatedArgument(CallFact):
    argument: Argument
    keyword: str
    callee: str
    change: Change

    @classmethod
    def find(cls, program: Program) -> Iterator[OutdatedArgument]:
        for call in program.all(Call):
            # With `**`, a keyword may be there on some paths only.
            named = {
                each.keyword: each
                for each in call.arguments
                if each.keyword and (each.node or not call.has_hidden_keywords)
            }
            if call.body or not named or not (callee := _callee(call, program)):
                continue
            for keyword, argument in named.items():
                change = _change(callee, keyword)
                if not change or (not change.raises and argument.value == NONE) or is_version_guarded(call):
                    continue
                if all(_change(each.path, keyword) for each in callee_choices(call, program)):
                    yield cls(call, program, argument, keyword, callee, change)
                    if change == removals.NO_FIX:
                        break  # The call has to be rewritten, whatever else it passes.

    @property
    def node(self) -> nodes.Node:
        return self.argument.node or self.call.node

    @property
    def details(self) -> dict[str, object]:
        return {"callee": shortened(self.callee), "name": self.keyword, "replacement": self.change.successor}


def callee_choices(call: Call, program: Program) -> list[Symbol]:
    """Returns the library names that a call may call, when branches choose among several."""
    choices = (reading.value for reading in program.readings(call.node.function) if isinstance(reading.value, OneOf))
    return [option for choice in choices for option in choice.options if isinstance(option, Symbol)]


def _callee(call: Call, program: Program) -> str | None:
    """Returns the spelling of the TensorFlow 2 or Keras 3 function, class or method that gets the arguments."""
    callee = call.callee
    if function_of(callee):
        return None
    if isinstance(callee, Symbol) and callee.root in table.ROOTS:
        is_current = not is_within(callee.name, "keras") or program.is_keras3(callee.flavor)
        return callee.path if is_current and exists(callee.path, True) else None
    if isinstance(callee, Class):
        if any(isinstance(base, Symbol) and base.as_class and not exists(base.path, True) for base in callee.mro):
            return None
        owner, method = None if callee.has_unknown_base or callee.find("__init__") else callee.library_base, "__init__"
    else:
        owner, method = receiver_class(call, program) if call.method else None, call.method or ""
    if owner is None or not program.is_keras3(owner.flavor):
        return None
    return owner.name if method == "__init__" else f"{owner.name}.{method}"


@cache
def _change(path: str, keyword: str) -> Change | None:
    name = table.canonical(path)
    if is_within(name, removals.LEGACY_OPTIMIZERS) or not (entry := table.lookup(name)):
        return None
    if any((each, keyword) in removals.KEPT_ARGUMENTS for each in entry.ancestors):
        return None
    owner, _, method = name.rpartition(".")
    holder = table.lookup(owner)
    if holder and holder.kind == "class" and SUPPORTED.isdisjoint(table.versions_with_attribute(owner, method)):
        return None
    inherited = [f"{base}.{method}" for base in holder.ancestors] if holder else []
    for each in (name, *entry.ancestors, *inherited):
        if change := removals.ARGUMENTS.get((each, keyword)):
            return change
    if entry.signature is None or entry.signature.has_kwargs or name == _OPEN or _takes(name, keyword):
        return None
    if table.versions_with_parameter(name, keyword):
        return removals.NO_FIX
    if is_within(path, "tensorflow") and _takes(table.canonical(tf1_spelling(path)), keyword):
        change = removals.TF1_KEYWORDS.get(keyword)
        return change if change and _takes(name, change.successor or "") else removals.NO_FIX
    return None


def _takes(name: str, keyword: str) -> bool:
    return not SUPPORTED.isdisjoint(table.versions_with_parameter(name, keyword))


def reaches_keras3(call: Call, program: Program) -> bool:
    """Whether a call goes to Keras 3's own code, whichever version the program finds itself on."""
    owner = receiver_class(call, program) if call.method and not call.flavor else None
    return (
        not call.is_own and program.is_keras3(owner.flavor if owner else call.flavor) and not is_version_guarded(call)
    )


def both_signatures(call: Call) -> tuple[Signature | None, Signature | None]:
    """Returns the signatures of what a call reaches in Keras 2 and in the newest Keras 3."""
    method = {"__init__": "", "__call__": ".call"}.get(call.method or "", f".{call.method}")
    name = call.name or (f"{call.owner.name}{method}" if call.owner and call.method else "")
    old, new = (
        table.lookup(name, flavor) if name.startswith("keras.") else None for flavor in (Flavor.KERAS2, Flavor.KERAS3)
    )
    return old.signature if old else None, new.signature if new else None


def first_moved_argument(call: Call) -> tuple[int, tuple[str, ...]] | None:
    """Returns the first argument by position that Keras 3 would take for another, and Keras 2's order of parameters."""
    old, new = both_signatures(call)
    # Releases of Keras 2 disagree on Adam's order, and `add_weight` has a check of its own.
    if old is None or new is None or call.method == "add_weight" or "adaptive_epsilon" in old.positional:
        return None
    before, after = old.positional, new.positional
    pairs = enumerate(zip(before[: len(call.positional)], after, strict=False))
    moved = (index for index, (was, now) in pairs if was != now and (was in after or now in before))
    return next(((index, before) for index in moved), None)
