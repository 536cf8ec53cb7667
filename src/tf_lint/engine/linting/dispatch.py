"""Runs the rules that are on over one parsed file."""

import importlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain, repeat
from pathlib import Path
from traceback import walk_tb

from tf_lint import checks
from tf_lint.catalog.page import Preset
from tf_lint.catalog.pages import all_pages
from tf_lint.catalog.plugins import page_of
from tf_lint.config.keras_version import AssumedKeras
from tf_lint.config.settings import Settings
from tf_lint.core.edits import Fix
from tf_lint.core.spans import Span
from tf_lint.core.undecided import Undecided
from tf_lint.core.violations import Violation
from tf_lint.engine.linting.keras_choice import KerasChoice
from tf_lint.engine.linting.other_keras import OtherKeras
from tf_lint.engine.linting.trial import tried
from tf_lint.engine.linting.under_defaults import UnderDefaults
from tf_lint.fixes.builder import FixBuilder
from tf_lint.index.import_order import ImportOrder
from tf_lint.index.others import Others
from tf_lint.library.program import Fact, Program
from tf_lint.model.agreement import is_of_one_kind
from tf_lint.project.project import Project
from tf_lint.subscriptions import SUBSCRIPTIONS, Context, Subscription
from tf_lint.syntax.nodes import Node
from tf_lint.syntax.tree import Tree
from tf_lint.trace.events import Event
from tf_lint.trace.paths import is_asserted_to_raise

MODEL = "semantic-model"


@dataclass(slots=True)
class Outcome:
    violations: list[tuple[str, Violation]] = field(default_factory=list)
    """Each with its rule's name, free of duplicates."""
    undecided: list[tuple[str, Undecided]] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    """The rules that raised, with what they raised."""
    program: Program | None = None
    keras: AssumedKeras | None = None
    """The Keras that was assumed. None when no rule asked."""
    differences: Iterable[tuple[str, Violation]] = ()
    """The violations that only one of the two Keras versions gives. Rules run only as far as this is iterated."""


def run_rules(tree: Tree, project: Project, settings: Settings, *, wants_undecided: bool = False) -> Outcome:
    outcome = Outcome()
    try:
        choice = KerasChoice(tree, project)
    except Exception as error:
        outcome.failures[MODEL] = described(error)
        return outcome
    outcome.program = program = choice.program
    others = Others(tree, project)
    fix, import_order = FixBuilder(tree, choice.pins, others), ImportOrder(tree, project, others)
    serious = cache(lambda variant: _serious_findings(variant, project))

    def find(name: str, subject: Program, wants_fixes: bool) -> list[Violation]:
        context = Context(tree, subject, settings, settings.rules[name].options, fix, others, wants_fixes)
        yielded: list[Violation | Undecided] = []
        for subscription in _subscriptions(name, settings.plugins):
            if wants_undecided or subscription.can_report:
                yielded += _run(subscription, context)
        if wants_undecided and subject is program:
            outcome.undecided += [(name, each) for each in yielded if isinstance(each, Undecided)]
        return _distinct(yielded)

    other = OtherKeras(choice, find)
    defaults = UnderDefaults(program, partial(find, wants_fixes=False))
    for name in settings.rules:
        try:
            page, certain = page_of(name, settings.plugins), find(name, program, wants_fixes=True)
            found = other.vetted(name, certain)
            possible = list(defaults.violations(page, certain))
            if not found and not possible:
                continue
            if settings.is_migration and page.migration in (None, "ports"):
                found, possible = other.left_to_port(page, found, possible), []
            if any(subscription.wants_trial for subscription in _subscriptions(name, settings.plugins)):
                found = list(tried(found, tree, serious))
            unexpected = (
                each
                for each in (*found, *possible)
                if not (page.harm_of(each).is_bug and is_asserted_to_raise(each.at, tree))
            )
            outcome.violations += [(name, _vetted(each, program, import_order)) for each in unexpected]
        except (Exception, SystemExit) as error:
            outcome.failures[name] = described(error)
    if choice.was_asked and not outcome.failures and not settings.is_migration:
        likely = [name for name in settings.rules if page_of(name, settings.plugins).needs_keras3]
        outcome.keras, outcome.differences = choice.assumed, other.differences(likely)
    return outcome


def _serious_findings(tree: Tree, project: Project) -> Counter[str]:
    """Returns how many wrong results and exceptions each recommended rule finds, whether or not it is on."""
    settings, counts = project.settings, Counter[str]()
    program, fix, others = KerasChoice(tree, project).program, FixBuilder(tree), Others(tree, project)
    for name, page in all_pages().items():
        if page.preset == "recommended" and any(harm.is_bug for harm in page.harms):
            options = settings.rules[name].options if name in settings.rules else page.options
            context = Context(tree, program, settings, options, fix, others, wants_fixes=False)
            found = _distinct([each for check in _subscriptions(name, ()) for each in _run(check, context)])
            counts[name] = sum(page.harm_of(each).is_bug for each in found)
    return counts


def import_checks(preset: Preset) -> None:
    """Imports a preset's checks ahead of time, for a process that is about to be copied."""
    for name, page in all_pages().items():
        if page.preset == preset:
            _subscriptions(name, ())


@cache
def _subscriptions(name: str, plugins: tuple[str, ...]) -> list[Subscription]:
    if module := _built_in_checks().get(name):
        importlib.import_module(module)
    page = page_of(name, plugins)
    return [subscription for subscription in SUBSCRIPTIONS.get(name, ()) if subscription.page is page]


@cache
def _built_in_checks() -> dict[str, str]:
    """Only the rules that are on get imported, so a rule's file or folder bears its name."""
    paths = Path(checks.__file__).parent.glob("[a-z]*/[a-z]*")
    return {path.stem.replace("_", "-"): f"{checks.__name__}.{path.parent.name}.{path.stem}" for path in paths}


def _run(subscription: Subscription, context: Context) -> Iterator[Violation | Undecided]:
    kind, program = subscription.subject, context.program
    subjects: Sequence[object]
    if subscription.is_for_porting and not context.is_porting:
        subjects = ()
    elif issubclass(kind, (Fact, Event)):
        subjects = program.all(kind) if subscription.wants_unreachable else program.reachable(kind)
    elif issubclass(kind, Node):
        subjects = context.tree.all(kind)
    elif kind is Tree:
        subjects = (context.tree,)
    else:
        return _run_on_libcst(subscription, context)
    return chain.from_iterable(map(subscription.check, subjects, repeat(context)))


def _run_on_libcst(subscription: Subscription, context: Context) -> Iterator[Violation | Undecided]:
    """LibCST's nodes do not know where they are, so a violation at one is given its span here."""
    from tf_lint.syntax.parse import libcst_nodes

    spans: dict[object, Span] = dict(libcst_nodes(context.tree.source))
    for node in spans:
        if isinstance(node, subscription.subject):
            for violation in subscription.check(node, context):
                yield replace(violation, at=spans.get(violation.at, violation.at))


def _distinct(yielded: list[Violation | Undecided]) -> list[Violation]:
    """A function is checked once for each call of it. Its fix must suit them all."""
    kept: dict[tuple[int, int, str], Violation] = {}
    for violation in (each for each in yielded if not isinstance(each, Undecided)):
        key = (violation.at.start, violation.at.end, violation.message)
        first = kept.setdefault(key, violation)
        if first.fix != violation.fix:
            kept[key] = replace(first, fix=_common_fix(first.fix, violation.fix))
    return list(kept.values())


def _vetted(violation: Violation, program: Program, import_order: ImportOrder) -> Violation:
    """A rule sees one evaluation, so it cannot tell that its fix would break another."""
    if violation.fix is None:
        return violation
    if not is_of_one_kind(violation.at, program):
        return replace(violation, fix=None)
    is_safe = violation.fix.is_safe and all(map(import_order.may_add, violation.fix.edits))
    return replace(violation, fix=replace(violation.fix, is_safe=is_safe))


def _common_fix(first: Fix | None, second: Fix | None) -> Fix | None:
    if first and second and (first.edits, first.elsewhere) == (second.edits, second.elsewhere):
        return Fix(first.edits, is_safe=False, elsewhere=first.elsewhere)
    return None


def described(error: BaseException) -> str:
    """Returns an error that was caught, with the place that raised it."""
    frame, row = list(walk_tb(error.__traceback__))[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.f_code.co_filename).name}:{row})"
