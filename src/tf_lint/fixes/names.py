"""The fix that takes the slashes out of a layer's or a weight's name."""

from tf_lint.fixes.builder import FixBuilder
from tf_lint.fixes.patch import Patch
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import string_of
from tf_lint.syntax.tree import walk
from tf_lint.trace.events import Argument


def without_slashes(name: Argument, fix: FixBuilder) -> Patch:
    """Returns the patch that puts `_` for each `/`: in the strings that spell the name, or else at run time."""
    if name.node is None:
        return fix.impossible()
    written = name.node.value
    strings = [each for each in walk(written) if "/" in (string_of(each) or "")]
    if not strings or any(isinstance(each, nodes.BinaryOp) and each.operator == "/" for each in walk(written)):
        return fix.append_call(written, "replace", '"/"', '"_"')
    return fix.respell(written, "/", "_")
