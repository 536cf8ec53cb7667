"""Numbers that a model cannot take, though their shape fits: ids beyond a table, and text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tf_lint.library.calls.texts import TOKENIZER
from tf_lint.library.comparisons import SPARSE, Outcome
from tf_lint.library.layers import WEIGHTED
from tf_lint.library.program import Program
from tf_lint.library.results import MODEL
from tf_lint.library.sizes import as_int
from tf_lint.library.tensor import Content, single, tensors
from tf_lint.model.feeding.labels import misfit
from tf_lint.model.feeding.scorings import Scoring
from tf_lint.model.tensors.certainty import is_certain
from tf_lint.model.tensors.inference import inference_of
from tf_lint.model.tensors.mismatches import Misfit
from tf_lint.model.tensors.steps import Step
from tf_lint.model.tensors.survey import Route, called_steps, routes, routes_from
from tf_lint.trace.events import Call, Event
from tf_lint.trace.memo import remembered
from tf_lint.trace.values import Member

_VOCABULARIES = ("index_word", "word_counts", "word_index")


@dataclass(frozen=True, eq=False)
class StrayId(Misfit):
    """An id for which an Embedding has no row, or an output no unit."""

    @classmethod
    def search(cls, program: Program) -> Iterator[StrayId]:
        for route in _deep_routes(program):
            step, ids = route[0], single(route[0].given).ids
            rows = as_int(step.output.kernel.at(0)) if step.name == "Embedding" and step.output.kernel else None
            if rows and ids and (ids.surely_reached or 0) >= rows and _arrives(route, ids.source):
                details = {"highest": ids.highest, "size": rows, "needed": ids.highest + 1}
                made = step.layer.origin if step.layer else None
                yield cls(
                    "default",
                    route[-1].event,
                    route[-1].site,
                    details=details,
                    related=[ids.source],
                    link=made,
                    cause=step.layer,
                )
            elif step.layer and (words := _uncounted_padding(step, program)) and _arrives(route, words.source):
                event, made = route[-1].event, step.layer.origin
                yield cls("vocabulary", event, route[-1].site, related=[words.source], link=made, cause=step.layer)
        for scoring in program.all(Scoring):
            ids, units = scoring.labels.ids, as_int(scoring.output.shape.at(-1))
            made = scoring.objective.value.origin or scoring.call
            if not (scoring.is_loss and units and scoring.outcome is Outcome.UNHARMED and made.lacks("ignore_class")):
                continue
            reached = (ids.surely_reached or 0) if ids else 0
            if scoring.name in SPARSE and units == 1 and not reached and scoring.output.shape.rank == 2:
                yield misfit(cls, "one-class", scoring)
            elif ids and scoring.name in SPARSE and reached >= units:
                found = misfit(cls, "classes", scoring, highest=ids.highest, size=units, needed=ids.highest + 1)
                yield replace(found, related=[ids.source])
            elif ids and scoring.name == "binary_crossentropy" and units == 1 and reached > 1:
                found = misfit(cls, "binary", scoring, highest=ids.highest, needed=ids.highest + 1)
                yield replace(found, related=[ids.source])


@dataclass(frozen=True, eq=False)
class NotNumbers(Misfit):
    """Text or Python objects that reach a layer with weights, or a loss."""

    @classmethod
    def search(cls, program: Program) -> Iterator[NotNumbers]:
        for route in _deep_routes(program):
            step, x = route[0], single(route[0].given)
            is_built_in = step.layer and step.layer.is_made_by(*WEIGHTED)
            if is_built_in and x.dtype and x.holds_no_numbers and _arrives(route, x.dtype.source):
                details, source = {"layer": step.name, "dtype": x.dtype.name}, x.dtype.source
                yield cls(
                    "default", route[-1].event, route[-1].site, details=details, related=[source], cause=step.layer
                )
        for scoring in program.all(Scoring):
            dtype = scoring.labels.dtype
            if dtype and scoring.is_loss and scoring.objective.built_in and scoring.labels.holds_no_numbers:
                yield replace(misfit(cls, "labels", scoring, dtype=dtype.name), related=[dtype.source], link=None)


def _uncounted_padding(step: Step, program: Program) -> Content | None:
    """Returns the words that an Embedding gets, if it has a row for each of them and none for the 0 before them."""
    words, made = single(step.given).holding("prepared"), step.layer.origin if step.layer else None
    size = made.value("input_dim") if made and step.name == "Embedding" else None
    counted = (
        size.origin.values[0]
        if size and size.origin and size.origin.values and size.is_made_by("builtins.len")
        else None
    )
    if not (words and isinstance(counted, Member) and counted.base is words.fitted and counted.name in _VOCABULARIES):
        return None
    tokenizer = None if program.stores_on(counted) or program.calls_on(counted, "update") else counted.base.origin
    return words if tokenizer and tokenizer.name == TOKENIZER and tokenizer.lacks("num_words") else None


def _arrives(route: Route, source: Event) -> bool:
    made = [step.layer.origin for step in route[1:] if step.layer and step.layer.origin]
    return all(is_certain(step.event, source) or step.event.is_implied_by(*made) for step in route)


@remembered
def _deep_routes(program: Program) -> list[Route]:
    """Returns all routes, and those through the models that are called directly on ids or text."""
    found = list(routes(program))
    for step in called_steps(program):
        call, model = step.event, step.layer
        is_telling = any(x.ids or x.holds_no_numbers for x in tensors(step.given))
        if is_telling and model and model.is_a(MODEL) and isinstance(call, Call) and not call.body:
            found += routes_from(inference_of(program).trial(model, step.given, call))
    return found
