"""Adds callbacks to a `fit`."""

from tf_lint.fixes.builder import FixBuilder
from tf_lint.fixes.code import Code
from tf_lint.fixes.patch import Patch
from tf_lint.library.results import CALLBACK
from tf_lint.library.spellings import keras_root
from tf_lint.model.optional import includes_none
from tf_lint.model.training.trainings import Fit
from tf_lint.syntax import nodes
from tf_lint.trace.values import NONE, Sequence


def add_callbacks(fit: Fit, callbacks: dict[str, str], fix: FixBuilder) -> Patch:
    """Returns the patch that adds an object of each class in `keras.callbacks`, made with those arguments."""
    node, given, root = fit.call.node, fit.call.argument("callbacks", 5), keras_root(fit.call.flavor)
    if not fit.call.is_local:
        return fix.impossible()
    new = [
        fix.code("{}({})", fix.symbol(f"keras.callbacks.{name}", node, root), each) for name, each in callbacks.items()
    ]
    if given is None:
        is_hidden = any(each.star for each in node.arguments)
        return fix.impossible() if is_hidden else fix.add_argument(node, "callbacks", _listed(new, fix))
    if given.node is None:
        return fix.impossible()
    written = given.node.value
    if isinstance(written, nodes.Collection) and written.items:
        first = written.items[0]
        if "(" in fit.program.tree.source.text[written.start + 1 : first.start]:
            return fix.impossible()
        return fix.insert_item_before(first, fix.code(", ".join(["{}"] * len(new)), *new))
    if isinstance(written, nodes.Collection) or (isinstance(written, nodes.Constant) and given.value == NONE):
        return fix.replace(written, _listed(new, fix))
    if all(isinstance(each, Sequence) for each in given.value.options):
        return fix.replace(written, _listed([fix.code("*{}", written), *new], fix))
    if not includes_none(given.value) and given.value.is_a(CALLBACK):
        return fix.replace(written, _listed([fix.code("{}", written), *new], fix))
    return fix.impossible()


def _listed(items: list[Code], fix: FixBuilder) -> Code:
    inside = ", ".join(["{}"] * len(items)) if len(items) <= 2 else "\n" + "    {},\n" * len(items)
    return fix.code(f"[{inside}]", *items)
