"""One description for every file of a model that a program writes or reads."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from tf_lint.library import saving
from tf_lint.library.program import Program
from tf_lint.library.results import CONVERTER, MODEL
from tf_lint.library.saving import Format, Use
from tf_lint.model.apis.objects import receiver_class
from tf_lint.model.artifacts.files import ObjectFile, SavedFile, opened
from tf_lint.model.network.networks import Network, network_of
from tf_lint.trace.events import Call, Event
from tf_lint.trace.text import is_same_path, text_of
from tf_lint.trace.values import NONE, Const, Unknown, Value


@dataclass(frozen=True, eq=False)
class Artifact(SavedFile):
    """A file or a folder that holds a model."""

    @classmethod
    def find(cls, program: Program) -> Iterator[Artifact]:
        calls = (*program.calls_of(*saving.FUNCTIONS), *program.method_calls(*saving.METHODS))
        for call in sorted({call for call in calls if not call.body}, key=lambda call: call.order):
            if (found := _use_of(call, program)) is None:
                continue
            use, parameter, position = found
            if use is Use.CONVERT:
                yield cls(call, program, use, _destination(call.result, program))
            elif argument := call.argument(parameter, position):
                yield cls(call, program, use, argument.value)
            elif use is Use.INTERPRET:
                yield cls(call, program, use, _source(call.given("model_content")))

    @property
    def kind(self) -> Format | None:
        """What it holds, or None if that cannot be told. Keras 2 takes a path without a suffix for a SavedModel."""
        if (
            self.use in (Use.SAVE, Use.LOAD)
            and not self.is_keras3
            and not self.path.may_end_with(*saving.MODEL_SUFFIXES)
        ):
            return Format.SAVED_MODEL if self.call.given("save_format") in (NONE, Const("tf")) else Format.MODEL
        if self.use is Use.EXPORT and self.call.given("format") not in (NONE, Const("tf_saved_model")):
            return None
        return saving.FORMATS.get(self.use)

    @cached_property
    def networks(self) -> list[Network]:
        """The model that goes into it or comes out, as it is then. A checkpoint has one for each `fit` that gets it."""
        call = self.call
        if self.use in saving.CHECKPOINTS:
            fits = (
                each for each in self.program.calls_with(call.result) if each.is_method(MODEL, "fit", "fit_generator")
            )
            return [network_of(fit.receiver, self.program, fit) for fit in fits if fit.receiver]
        if self.use is Use.CONVERT:
            opening = call.receiver.origin if call.receiver else None
            if opening is None or opening.method != "from_keras_model":
                files = (each for each in self.program.all(Artifact) if each.call is opening)
                return [network for file in files for network in file.sources]
            model = opening.value("model", 0)
        elif call.method in saving.METHODS and call.method not in ("from_saved_model", "write_out"):
            model = call.receiver
        else:
            model = (call.value("model") or call.value("obj", 0)) if self.is_written else call.result
        return [network_of(model, self.program, call)] if model else []

    @property
    def network(self) -> Network | None:
        """The one model that it holds, if there is just one."""
        return self.networks[-1] if len({each.value for each in self.networks}) == 1 else None

    @cached_property
    def origins(self) -> list[SavedFile]:
        """The writes that may be the last before this read: the script's own earlier ones, or else the nearest."""
        if self.may_be_replaced:
            return []
        written = (each for each in saved_files(self.program) if each.is_written and each.is_reachable)
        own = [each for each in written if is_same_path(each.location, self.location)]
        if earlier := _last([each for each in own if any(at.precedes(self.call) for at in _moments(each))], self.call):
            return earlier
        # The file may be left for the script's next run, unless all that it ever saves is what it has loaded.
        own = [each for each in own if not any(_is_loaded(network.value) for network in _saved_by(each))]
        others = [
            each for each in self.writers_elsewhere if not own or each.program.path.parent == self.program.path.parent
        ]
        scripts = groupby((*own, *others), key=lambda each: each.program)
        return [each for _, writes in scripts for each in _last(list(writes))]

    @cached_property
    def sources(self) -> list[Network]:
        """The models that this read may find, as they were saved, in their own programs. Empty if one is unknown."""
        saved = [_saved_by(each) for each in self.origins]
        networks = [network for each in saved for network in each] if all(saved) else []
        return [each for each in networks if each.at and each.at.precedes(self.call)] or networks

    @cached_property
    def is_keras3(self) -> bool:
        """Whether Keras 3 writes or reads it. A model with a TensorFlow Hub layer shows that Keras 2 does."""
        owner = receiver_class(self.call, self.program) if self.call.method else None
        is_keras2 = self.use not in saving.CHECKPOINTS and self.network is not None and self.network.needs_keras2
        return self.program.is_keras3((owner.flavor if owner else None) or self.call.flavor) and not is_keras2

    @cached_property
    def site(self) -> Call | None:
        """The call itself, or for one in an imported helper, the linted file's call that gives the path its end."""
        site = self.call.site
        if site is None or site is self.call:
            return site
        ends = (text_of(value).known_end for value in site.values)
        return site if any(end and self.path.ends_with(end) for end in ends) else None

    @property
    def related(self) -> list[Call]:
        """Its call, if a finding at `site` does not show that already."""
        return [] if self.site is self.call else [self.call]


def artifacts(program: Program, *uses: Use) -> list[Artifact]:
    """Returns the program's artifacts with one of these uses, in order."""
    return [each for each in program.all(Artifact) if each.use in uses]


def saved_files(program: Program) -> list[SavedFile]:
    """Returns all that the program writes or reads: models, pickles and what unknown objects save."""
    models = {each.call: each for each in program.all(Artifact)}
    return [*models.values(), *(each for each in program.all(ObjectFile) if each.call not in models)]


def _saved_by(file: SavedFile) -> list[Network]:
    if isinstance(file, ObjectFile):
        return [network_of(file.content, file.program, file.call)]
    return file.networks if isinstance(file, Artifact) else []


def _is_loaded(model: Value) -> bool:
    return all(each.is_made_by(saving.LOAD_MODEL) for each in model.options)


def _moments(file: SavedFile) -> list[Event]:
    """Returns when it is written. A checkpoint is written by each `fit` that gets it."""
    fits = [each.at for each in _saved_by(file) if each.at] if file.use in saving.CHECKPOINTS else []
    return fits or [file.call]


def _last(writes: list[SavedFile], before: Call | None = None) -> list[SavedFile]:
    """Returns one script's writes, without those that a later one surely replaces."""

    def is_replaced(moment: Event) -> bool:
        later = (at for each in writes for at in _moments(each) if at.run is moment.run and moment.precedes(at))
        return any(at.is_implied_by(moment, before) and (before is None or at.precedes(before)) for at in later)

    return [each for each in writes if not all(map(is_replaced, _moments(each)))]


def _use_of(call: Call, program: Program) -> tuple[Use, str, int] | None:
    """Returns what a call does with a model's file, and the name and position of its parameter for the path."""
    if call.name not in saving.FUNCTIONS:
        owner, use, parameter = saving.METHODS[call.method or ""]
        known = call.owner if owner == CONVERTER else receiver_class(call, program)
        return (use, parameter, 0) if known and owner in known.ancestors else None
    use, parameter, position = saving.FUNCTIONS[call.name]
    if use is Use.CHECKPOINT:
        only_weights = call.value("save_weights_only")
        if not isinstance(only_weights, Const):
            use = Use.UNKNOWN_CHECKPOINT
        elif only_weights.value:
            use = Use.WEIGHTS_CHECKPOINT
    return use, parameter, position


def _destination(content: Value, program: Program) -> Value:
    """Returns the path that bytes go to through `open(path).write` or `path.write_bytes`, or an unknown value."""
    for call in program.calls_with(content):
        if call.method == "write_bytes" and call.receiver:
            return call.receiver
        if call.method == "write" and call.receiver and (path := opened(call.receiver)) is not call.receiver:
            return path
    return Unknown()


def _source(content: Value | None) -> Value:
    """Returns the path that bytes come from through `open(path).read` or `path.read_bytes`, or an unknown value."""
    call = content.origin if content else None
    return opened(call.receiver) if call and call.receiver and call.method in ("read", "read_bytes") else Unknown()
