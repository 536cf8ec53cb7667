"""Data that is not there: a list that was never filled, and what a dataset has lost to a later step."""

from collections.abc import Iterator

from tf_lint.library.datasets import LOADED_ATTRIBUTES
from tf_lint.library.program import Program
from tf_lint.library.results import DATASET, DATASET_STEPS
from tf_lint.model.needs.needs import Unmet
from tf_lint.model.objects import LIST_FILLS
from tf_lint.syntax import nodes
from tf_lint.trace.events import Access, Call
from tf_lint.trace.paths import open_branches
from tf_lint.trace.values import Sequence

_TAKERS = ("keras.utils.pad_sequences", "keras.utils.to_categorical", "numpy.array", "numpy.asarray")
_JOINS = ("numpy.concatenate", "numpy.hstack", "numpy.stack", "numpy.vstack")


def data_needs(program: Program) -> Iterator[Unmet]:
    for call in (*program.calls_of(*_JOINS, *_TAKERS), *program.method_calls("fit_transform", "fit_on_texts")):
        if call.is_local and (name := _unfilled_list(call, program)):
            yield Unmet(
                "unfilled" if call.name in _JOINS else "no-data",
                call,
                word=name.id,
                subject=call.values[0],
                cause=call.node,
            )
    for access in program.events(Access):
        step = access.base.origin if access.name in LOADED_ATTRIBUTES else None
        # `apply` may hand back the very dataset that it was given.
        is_new = step and step.is_method(DATASET) and step.method in DATASET_STEPS - {"apply"}
        if step and is_new and not program.stores_on(access.base):
            yield Unmet("lost", access, word=access.name, related=[step], cause=access.node)


def _unfilled_list(call: Call, program: Program) -> nodes.Name | None:
    """Returns the variable that is joined, if it is an empty list which no code, followed or not, can have filled."""
    first, tree = call.positional[0] if call.positional else None, program.tree
    written = first.node.value if first and first.node else None
    held = first.value if first else None
    if not (isinstance(written, nodes.Name) and isinstance(held, Sequence) and held.is_exact and not held.items):
        return None
    scope = tree.enclosing(written, nodes.FunctionDef)
    uses = [each for each in tree.all(nodes.Name) if each.id == written.id and each is not written]
    if scope and any(each.name == written.id for each in scope.parameters):
        return None
    own = [each for each in uses if tree.enclosing(each, nodes.FunctionDef) is scope]
    inner = [each for each in uses if each not in own and (scope is None or scope in tree.ancestors(each))]
    statement = tree.enclosing(written, nodes.Statement) or written
    earlier = [tree.parent(each) for each in own if each.start < statement.start]
    is_only_made = len(earlier) == 1 and isinstance(earlier[0], nodes.Assign | nodes.Collection)
    # An empty array may be meant to grow, and a list may be filled on a later pass.
    grows = any(isinstance(outer := tree.parent(each), nodes.Attribute) and outer.name in LIST_FILLS for each in own)
    if call.name not in _JOINS and (grows or program.calls_of("numpy.append", *_JOINS)):
        return None
    return written if is_only_made and not inner and not any(open_branches(call.place, call.frame)) else None
