"""A demand of Python or of a library that the program surely does not meet, and the one test of whether to say so."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from functools import cached_property
from typing import ClassVar

from tf_lint.core.edits import Fix
from tf_lint.core.spans import Site, Spanned
from tf_lint.core.spelling import closest, misspelt
from tf_lint.core.violations import Violation
from tf_lint.library.ops import converts_arguments
from tf_lint.library.program import Fact, Program
from tf_lint.library.spellings import OLDER_VERSION, Flavor
from tf_lint.model.guesses import is_version_guarded
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import walk
from tf_lint.trace.events import Call, Event
from tf_lint.trace.lineage import root_symbol
from tf_lint.trace.paths import is_fallback, is_handled, may_be_skipped, open_branches, tested_around
from tf_lint.trace.values import Instance, Term, Value


@dataclass(frozen=True, eq=False)
class Breach(Fact):
    """A subclass finds one kind in `search`, and need not ask what `is_reported` asks."""

    errors: ClassVar[tuple[str, ...]] = ("TypeError", "ValueError")
    """The exceptions that this kind raises."""

    message: str
    """The key of a message on its rule's page."""
    event: Event
    """Where it raises."""
    node: Spanned | None = None
    """The place in the linted file to report, if not the event's site."""
    _: KW_ONLY
    details: Mapping[str, object] = field(default_factory=dict)
    related: Sequence[Site] = ()
    """Its other end."""
    word: str = ""
    """The name or string that is wrong. A message calls it `{name}`."""
    candidates: Collection[str] = ()
    """The words that would do in its place."""
    subject: Value | None = None
    """The value that is wrong, which a test around the event may keep away from it."""
    cause: Hashable = None
    """Of the breaches that have the same one, only the first is reported, since one edit mends them all."""
    versions: Collection[str] | None = None
    """The versions of the libraries that are known to refuse it. None if that does not depend on them."""
    flavor: Enum | None = Flavor.KERAS3
    """The Keras that the refusing object is from."""

    @classmethod
    def search(cls, program: Program) -> Iterable[Breach]:
        raise NotImplementedError

    @classmethod
    def find(cls, program: Program) -> Iterable[Breach]:
        first: dict[Hashable, Breach] = {}
        for breach in cls.search(program):
            if breach.cause not in first and breach.is_reported(program):
                first[breach.cause or breach] = breach
        return first.values()

    def is_reported(self, program: Program) -> bool:
        """Whether it can be reached from the linted file, every allowed version refuses it, and it is unexpected."""
        if not self.event.is_reachable or self.event.site is None or not self._is_refused_throughout(program):
            return False
        is_expected = (
            is_handled(self.event, *self.errors) or is_version_guarded(self.event) or may_be_skipped(self.event)
        )
        is_expected = is_expected or is_fallback(self.event, "KeyError")
        return not (is_expected or self._is_subject_tested(program) or self._may_be_dispatched(program))

    @cached_property
    def meant(self) -> str | None:
        """The candidate for a "did you mean"."""
        return closest(self.word, self.candidates)

    def violation(self, fix: Fix | None = None) -> Violation:
        at = self.node or (self.event.site or self.event).node
        details = {"name": self.word, **self.details}
        return Violation(at, self.message, details=details, related=self.related, meant=self.meant, fix=fix)

    def _is_refused_throughout(self, program: Program) -> bool:
        if self.versions is None:
            return True
        allowed = program.versions_of(self.flavor)
        # Releases that were not probed had names and rules of their own, but no misspelling of today's.
        if OLDER_VERSION in allowed and not misspelt(self.word, self.candidates):
            return False
        return allowed <= {*self.versions, OLDER_VERSION}

    def _may_be_dispatched(self, program: Program) -> bool:
        """Whether it is about an op or its result, in a project that gives ops a meaning for a type of its own."""
        calls = (self.event if isinstance(self.event, Call) else None, self.subject and self.subject.origin)
        given = (value for each in calls if each and converts_arguments(each.name or "") for value in each.values[:1])
        is_in_doubt = any(
            isinstance(each, Instance) or (isinstance(each, Term) and not root_symbol(each)) for each in given
        )
        return is_in_doubt and program.index is not None and program.index.is_used("dispatch_for_api")

    def _is_subject_tested(self, program: Program) -> bool:
        tests = [branch.test for branch in open_branches(self.event.place) if branch.test] if self.subject else []
        tree = self.event.frame.tree
        if self.subject and (matched := tree.enclosing(self.event.node, nodes.Match)):
            tests.append(matched.subject)
        # Code that dispatches on the class of one value expects others to match it. That excuses no misspelling.
        is_dispatch = any(last_name(node) == "isinstance" for node in walk(*tests)) or (
            tests
            and any(each.is_made_by("builtins.isinstance", "builtins.type") for each in tested_around(self.event.place))
        )
        if is_dispatch and not misspelt(self.word, self.candidates):
            return True
        tested = (node for node in walk(*tests) if isinstance(node, nodes.Name | nodes.Attribute))
        values = (reading.value for node in tested for reading in program.readings(node))
        return any(self.subject in (value, *value.options) for value in values)
