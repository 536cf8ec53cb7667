"""Asks rules again with the program's settings at their defaults, and finds the one behind each new violation."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property

from tf_lint.catalog.page import Page
from tf_lint.core.violations import Default, Violation
from tf_lint.library.program import Program
from tf_lint.source.positions import Locator
from tf_lint.trace.defaults import Setting


class UnderDefaults:
    """What holds under any settings is found first and apart, so a default never hides a finding or makes a fix."""

    def __init__(self, program: Program, find: Callable[[str, Program], list[Violation]]) -> None:
        self._program = program
        self._find = find
        self._with_first = cache(lambda count: program.following(frozenset(self._settings[:count])))

    def violations(self, page: Page, certain: list[Violation]) -> Iterator[Violation]:
        """Yields a rule's violations that only the defaults bring about."""
        defaulted = self._program.with_defaults
        if defaulted is self._program:
            return
        known = {(each.at.start, each.at.end) for each in certain}
        for violation in self._find(page.name, defaulted):
            if (violation.at.start, violation.at.end) in known:
                continue
            setting = self._cause(page.name, violation)
            # An option that chooses between branches is how the user turns on what a convention asks for.
            if page.harm_of(violation).is_bug or setting not in defaulted.defaults.tested:
                location = Locator(setting.source).location(setting.span)
                yield replace(violation, fix=None, default=Default(setting.label, location))

    @cached_property
    def _settings(self) -> list[Setting]:
        """Parsers and files come first, so that one is blamed only if none of its values is needed."""
        met = self._program.with_defaults.defaults.met
        return sorted(met, key=met.__getitem__)

    def _cause(self, rule: str, violation: Violation) -> Setting:
        """Returns the last setting that the violation needs, by halving."""

        def appears(index: int) -> bool:
            found = self._find(rule, self._with_first(index + 1))
            return any(each.at.start == violation.at.start and each.message == violation.message for each in found)

        return self._settings[bisect_left(range(len(self._settings) - 1), True, key=appears)]
