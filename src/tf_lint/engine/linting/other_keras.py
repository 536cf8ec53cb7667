"""Asks rules what they would say on the other Keras, about the events that the interpreter has recorded already."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property

from tf_lint.catalog.page import Page
from tf_lint.core.harm import Harm
from tf_lint.core.violations import Violation
from tf_lint.engine.linting.keras_choice import KerasChoice
from tf_lint.library.program import Program


class OtherKeras:
    def __init__(self, choice: KerasChoice, find: Callable[[str, Program, bool], list[Violation]]) -> None:
        """`find` gives a rule's violations in a program, and is told whether their fixes are wanted."""
        self._choice = choice
        self._find = find
        self._here: dict[str, list[Violation]] = {}
        self._there: dict[str, list[Violation]] = {}
        """With their fixes."""

    def vetted(self, rule: str, found: list[Violation]) -> list[Violation]:
        """Returns a rule's violations. Where the code may run on Keras 2, a fix stays safe only if it is safe there."""
        # Until something asks for the version, nothing can depend on it.
        if not self._choice.was_asked:
            return found
        self._here[rule] = found
        return [self._for_both(rule, each) for each in found] if self._choice.assumed.may_be_keras2 else found

    def differences(self, likely: Collection[str]) -> Iterator[tuple[str, Violation]]:
        """Yields the violations that only one version gives, starting with the rules that are likely to have one.

        Code on Keras 3 is not going back, so a rule that is silent there, and is not about versions, is not asked.
        """
        is_old = self._choice.assumed.version == 2
        rules = (rule for rule, found in self._here.items() if is_old or found or rule in likely)
        for rule in sorted(rules, key=lambda rule: (not self._here[rule], rule not in likely)):
            here, there = ({_key(each): each for each in found} for found in (self._here[rule], self._found(rule)))
            yield from ((rule, each) for key, each in (there | here).items() if (key in here) != (key in there))

    def left_to_port(self, page: Page, certain: list[Violation], possible: list[Violation]) -> list[Violation]:
        """Returns the violations that raise, and the other certain ones that Keras 2 did not have too."""
        raising = [each for each in (*certain, *possible) if page.harm_of(each) is Harm.RAISES]
        rest = [each for each in certain if each not in raising]
        there = set(map(_key, self._found(page.name))) if rest else ()
        return raising + [each for each in rest if _key(each) not in there]

    def _for_both(self, rule: str, violation: Violation) -> Violation:
        fix = violation.fix
        if fix is None or not fix.is_safe or fix.suits_keras2:
            return violation
        if rule not in self._there:
            self._there[rule] = self._find(rule, self._program, True)
        return replace(violation, fix=replace(fix, is_safe=any(each.fix == fix for each in self._there[rule])))

    def _found(self, rule: str) -> list[Violation]:
        return self._there[rule] if rule in self._there else self._find(rule, self._program, False)

    @cached_property
    def _program(self) -> Program:
        return self._choice.program.on_keras(3 if self._choice.assumed.version == 2 else 2)


def _key(violation: Violation) -> tuple[object, ...]:
    return violation.at.start, violation.at.end, violation.message, violation.severity
