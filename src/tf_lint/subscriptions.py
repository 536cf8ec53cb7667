"""How a function becomes a check of a rule, and what it is given when it runs."""

import inspect
from collections import abc
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar, get_args, get_type_hints

from tf_lint.catalog import pages
from tf_lint.catalog.page import Message, Page, Preset, Translations
from tf_lint.config.settings import Settings
from tf_lint.core.harm import Harm
from tf_lint.core.severity import Severity
from tf_lint.core.test_files import is_test_code
from tf_lint.core.undecided import Undecided
from tf_lint.core.violations import Violation
from tf_lint.fixes.builder import FixBuilder
from tf_lint.index.others import Others
from tf_lint.library.program import Program
from tf_lint.syntax.tree import Tree


@dataclass(frozen=True)
class Context:
    tree: Tree
    program: Program
    settings: Settings
    options: abc.Mapping[str, Any]
    fix: FixBuilder
    others: Others
    wants_fixes: bool = True
    """False where the engine drops every fix, so that a costly one need not be built."""

    @property
    def is_test_code(self) -> bool:
        path, root = self.program.path, self.settings.root
        return is_test_code(path.relative_to(root).parts if path.is_relative_to(root) else [path.name])

    @property
    def is_porting(self) -> bool:
        """Whether the code ran on Keras 2 and is judged against Keras 3, so that a likely meaning may be assumed."""
        return self.settings.is_migration and self.program.keras_version == 3


Check = Callable[[Any, Context], Iterable[Violation | Undecided]]
C = TypeVar("C", bound=Check)


@dataclass(frozen=True)
class Subscription:
    page: Page
    """Plugins of two projects may give their rules one name, so a check belongs to a page."""
    check: Check
    subject: type
    """A `Fact`, a node of our tree or of LibCST's, or `Tree` for once a file."""
    wants_unreachable: bool
    wants_trial: bool
    is_for_porting: bool
    can_report: bool
    """False if it is annotated to yield only `Undecided`, so that only the compliance report needs to run it."""


SUBSCRIPTIONS: dict[str, list[Subscription]] = {}


def rule(
    name: str,
    *,
    unreachable: bool = False,
    try_fixes: bool = False,
    porting: bool = False,
    code: str | None = None,
    message: str | None = None,
    advice: str = "",
    severity: Severity = Severity.WARNING,
    harm: Harm | None = None,
    preset: Preset = "recommended",
    options: abc.Mapping[str, object] | None = None,
) -> Callable[[C], C]:
    """Makes a function a check of the named rule. It is called with each thing of its first parameter's type.

    `unreachable` includes code that the program's constants rule out, such as the body of `if DEBUG:`.
    `try_fixes` lints the file again with each fix, and withdraws one that brings on a wrong result or an exception.
    `porting` runs the check only where `Context.is_porting`.
    A third-party rule has no page, so its first check gives `code` and `message`, and its docstring explains it.
    Unless it gives a `harm`, a convention's is `style` and any other's is `fragile`.
    """

    def subscribe(check: C) -> C:
        first = next(iter(inspect.signature(check).parameters))
        hints = get_type_hints(check)
        subject, can_report = hints.get(first), get_args(hints.get("return")) != (Undecided,)
        if not isinstance(subject, type):
            raise TypeError(f"annotate `{first}` of `{check.__name__}` with the class that the rule is about")
        if code and message:
            text = inspect.getdoc(check) or message
            wording = {"default": Message(_untranslated(message), _untranslated(advice), _untranslated(advice or name))}
            summary, body = _untranslated(text.partition("\n")[0]), _untranslated(f"# {name}\n\n{text}\n")
            cost = Harm(harm or (Harm.STYLE if severity == Severity.CONVENTION else Harm.FRAGILE))
            page = Page(name, code, preset, Severity(severity), cost, (), options or {}, wording, summary, body)
            pages.register(page)
        elif name in SUBSCRIPTIONS:
            page = SUBSCRIPTIONS[name][-1].page
        elif name in pages.all_pages():
            page = pages.all_pages()[name]
        else:
            raise TypeError(f"rule `{name}` needs a `code` and a `message`")
        SUBSCRIPTIONS.setdefault(name, []).append(
            Subscription(page, check, subject, unreachable, try_fixes, porting, can_report)
        )
        return check

    return subscribe


def _untranslated(text: str) -> Translations:
    return {"en": text, "zh": text}
