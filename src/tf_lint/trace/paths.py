"""The one home of "does it happen on every path?" and of "may the program expect it to fail?"."""

import builtins
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import TypeVar

from tf_lint.core.spans import Spanned
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import Tree, uses_of, walk
from tf_lint.trace.events import Event
from tf_lint.trace.lineage import lineage
from tf_lint.trace.places import Branch, Loop, Managed, Place
from tf_lint.trace.values import Instance, Parameter, Symbol, Value

E = TypeVar("E", bound=Event)

_VERSION_WORDS = re.compile(r"hasattr|version|TYPE_CHECKING", re.IGNORECASE)
MISSING_NAME_ERRORS = ("ImportError", "ModuleNotFoundError", "AttributeError")
_SKIPS = ("skip", "skipif", "skipIf", "skipUnless", "xfail", "expectedFailure")
_EXPECTING_MANAGERS = re.compile(r"raises|suppress$", re.IGNORECASE)


def open_branches(place: Place, within: Place | None = None) -> Iterator[Branch]:
    """Yields the branches around a place that constants do not decide, innermost first."""
    return (each for each in place.between(within) if isinstance(each, Branch) and each.is_conditional)


def tested_around(place: Place, within: Place | None = None) -> Iterator[Value]:
    """Yields the values that the `open_branches` test, and all that they were made from."""
    return lineage(*(branch.value for branch in open_branches(place, within) if branch.value))


def in_force(events: Iterable[E], at: Event) -> list[E]:
    """Returns those that may be the last to happen before `at`. The first is certain if `at` implies it."""
    possible: list[E] = []
    for event in events:
        if event.precedes(at):
            possible = [event] if event.is_implied_by(at) else [*possible, event]
    return possible


def latest_before(events: Sequence[E], at: Event) -> E | None:
    """Returns the last of some events, which are in order, that precedes `at`."""
    earlier = reversed(range(bisect_left(events, at.order, key=attrgetter("order"))))
    return next((events[index] for index in earlier if events[index].precedes(at)), None)


def may_stop(loop: Loop) -> bool:
    """Whether a `break` or a `return` can end the loop before its last pass."""
    exits = (node for node in walk(loop.node) if isinstance(node, nodes.Return | nodes.Keyword))
    return any(isinstance(node, nodes.Return) or node.word == "break" for node in exits)


def is_handled(event: Event, *errors: str, within: Place | None = None) -> bool:
    """Whether a `try`, `pytest.raises`, `assertRaises` or `suppress` around the event may catch what it raises.

    `errors` are names of exception classes, such as "ValueError". With none, any handler counts.
    """
    blocks = (place for place in event.place.between(within) if isinstance(place, Managed))
    is_expected = any(_expects(each.node.manager, errors) or _may_swallow(each.manager, errors) for each in blocks)
    return is_expected or any(handlers_around(event, *errors, within=within))


def may_be_skipped(event: Event) -> bool:
    """Whether it is reached from a test that a decorator skips on some installs, or expects to fail."""
    outers = (outer for step in event.route() for outer in step.frame.tree.ancestors(step.node))
    marks = (
        mark for each in outers if isinstance(each, nodes.FunctionDef | nodes.ClassDef) for mark in each.decorators
    )
    return any(last_name(mark.function if isinstance(mark, nodes.Call) else mark) in _SKIPS for mark in marks)


def handlers_around(event: Event, *errors: str, within: Place | None = None) -> Iterator[nodes.Try]:
    """Yields each `try` that may catch one of the errors, and whose body holds the event or a call that leads to it."""
    for step in event.route(within):
        for outer in step.frame.tree.ancestors(step.node):
            if isinstance(outer, nodes.FunctionDef):
                break
            if not isinstance(outer, nodes.Try) or step.node.end > outer.body[-1].end:
                continue
            catching = [handler for handler in outer.handlers if _catches(handler.exception, errors)]
            if not all(map(_only_raises, catching)):
                yield outer
            elif catching:
                errors = ()  # It may go on as an error of any class.


def _only_raises(handler: nodes.Handler) -> bool:
    """Whether it always ends in an exception, as one does that logs an error and raises it again."""
    has_way_out = any(isinstance(each, nodes.Return | nodes.Keyword) for each in walk(*handler.body))
    return isinstance(handler.body[-1], nodes.Raise) and not has_way_out


def is_version_tested(event: Event, words: re.Pattern[str] = _VERSION_WORDS) -> bool:
    """Whether a test around the event, or before an early `return`, reads a name with one of the words in it."""
    branches = list(event.place.around(Branch))
    tests = [branch.test for branch in branches if branch.test]
    for outer in event.frame.tree.ancestors(event.node):
        if isinstance(outer, nodes.If | nodes.IfExpression | nodes.BooleanOp):
            tests.append(outer.left if isinstance(outer, nodes.BooleanOp) else outer.test)
    tested = lineage(*(branch.value for branch in branches if branch.value))
    # A test may have been worked out earlier.
    named = (each for each in walk(*tests) if isinstance(each, nodes.Name))
    earlier = (bound.value for each in named for bound in event.frame.tree.scopes.bindings_of(each))
    conditions = [each for each in earlier if isinstance(each, nodes.BooleanOp | nodes.Comparison | nodes.UnaryOp)]
    sources = (value.origin.callee if value.origin else value for value in tested)
    names = [*map(last_name, walk(*tests)), *(source.path for source in sources if isinstance(source, Symbol))]
    return any(map(words.search, names)) or any(
        _asks_for_attribute(each, event.frame.tree) for each in walk(*tests, *conditions)
    )


def _asks_for_attribute(node: nodes.Node, tree: Tree) -> bool:
    """Whether it is `getattr(x, name, None)` or a variable that is given that, which serves as `hasattr` does."""
    codes = [each.value for each in tree.scopes.bindings_of(node)] if isinstance(node, nodes.Name) else [node]
    calls = (each for each in codes if isinstance(each, nodes.Call) and last_name(each.function) == "getattr")
    defaults = (argument.value for call in calls for argument in call.arguments[2:])
    return any(isinstance(each, nodes.Constant) and each.value is None for each in defaults)


def is_asserted_to_raise(at: Spanned, tree: Tree) -> bool:
    """Whether the code is under or in `pytest.raises(...)` or the like, or in a definition used only there."""
    assertions = [each for each in tree.all(nodes.Call) if "raises" in last_name(each.function).lower()]
    withs = (tree.parent(item) for item in map(tree.parent, assertions) if isinstance(item, nodes.WithItem))
    blocks = [*assertions, *filter(None, withs)]

    def is_inside(code: Spanned) -> bool:
        return any(each.start <= code.start < each.end for each in blocks)

    definitions: list[nodes.FunctionDef | nodes.ClassDef] = [*tree.all(nodes.FunctionDef), *tree.all(nodes.ClassDef)]
    for outer in definitions if blocks else ():
        if outer.start <= at.start < outer.end:
            scope = tree.enclosing(outer, nodes.FunctionDef) or tree.module
            uses = [each for each in uses_of(outer.name.id, scope) if not outer.start <= each.start < outer.end]
            if uses and all(map(is_inside, uses)):
                return True
    return is_inside(at)


def _may_swallow(manager: Value, errors: tuple[str, ...]) -> bool:
    """Whether a context manager may end an exception. One that a test is handed is mostly its expectation."""
    if isinstance(manager, Instance):
        leave = manager.cls.method("__exit__")
        return leave is not None and any(isinstance(each, nodes.Return) and each.value for each in walk(leave.node))
    made = manager.origin
    if made and made.body and made.body.function:
        return any(isinstance(each, nodes.Try) and each.handlers for each in walk(made.body.function.node))
    return any(
        type(each) is Parameter or (each.origin and _expects(each.origin.node, errors)) for each in manager.options
    )


def _expects(manager: nodes.Expression, errors: tuple[str, ...]) -> bool:
    if not isinstance(manager, nodes.Call) or not _EXPECTING_MANAGERS.search(name := last_name(manager.function)):
        return False
    # A test that asserts the wrong exception fails by itself, so only `suppress` has to name the right one.
    return name != "suppress" or any(_catches(argument.value, errors) for argument in manager.arguments)


def _catches(caught: nodes.Expression | None, errors: tuple[str, ...]) -> bool:
    if caught is None or not errors:
        return True
    if isinstance(caught, nodes.Collection):
        return any(_catches(item, errors) for item in caught.items)
    if isinstance(handled := getattr(builtins, last_name(caught), None), type):
        return any(issubclass(getattr(builtins, error, Exception), handled) for error in errors)
    # A variable may hold any class, but `errors.NotFound` is not a base of Python's own.
    return not isinstance(caught, nodes.Attribute) or not all(hasattr(builtins, error) for error in errors)


def tests_an_import(event: Event) -> bool:
    """Whether it depends on a flag or a name that the fallback of an import sets."""
    for branch in open_branches(event.place):
        tree = branch.frame.tree
        tested = (each for each in walk(*filter(None, [branch.test])) if isinstance(each, nodes.Name))
        handlers = (
            tree.enclosing(bound.node, nodes.Handler) for each in tested for bound in tree.scopes.bindings_of(each)
        )
        if any(each and each.exception and _catches(each.exception, ("ImportError",)) for each in handlers):
            return True
    return False


def is_fallback(event: Event, *errors: str) -> bool:
    """Whether it stands in a handler that names one of these, and so runs only where the first way failed."""
    handler = event.frame.tree.enclosing(event.node, nodes.Handler)
    caught = walk(handler.exception) if handler and handler.exception else ()
    return any(last_name(each) in errors for each in caught)


def is_probed(event: Event) -> bool:
    """Whether it is in any part of a `try` that finds out what a library offers, so also in the fallback."""
    for outer in event.frame.tree.ancestors(event.node):
        if isinstance(outer, nodes.Try):
            caught = [handler.exception for handler in outer.handlers]
            if any(last_name(node) in MISSING_NAME_ERRORS for node in walk(*filter(None, caught))):
                return True
            # A longer `try` that catches everything guards against other things than versions.
            is_short = len(outer.body) <= 3 or isinstance(outer.body[0], nodes.Import | nodes.ImportFrom)
            fallbacks = (handler.exception for handler in outer.handlers if not _only_raises(handler))
            if is_short and any(_catches(each, ("TypeError", "ValueError")) for each in fallbacks):
                return True
    return False
