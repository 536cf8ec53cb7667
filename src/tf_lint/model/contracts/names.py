"""Variables that are read although nothing binds them, or before anything does."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterator

from tf_lint.core.spelling import misspelt
from tf_lint.library import table
from tf_lint.library.program import Program
from tf_lint.library.results import DATASET
from tf_lint.model.breaches import Breach
from tf_lint.model.contracts.modules import unspelt_names
from tf_lint.source.magics import AUTOMAGICS
from tf_lint.syntax import nodes
from tf_lint.syntax.scopes import BoundName
from tf_lint.syntax.tree import Tree, walk, words_in_unparsed_text
from tf_lint.trace.events import Event
from tf_lint.trace.memo import remembered
from tf_lint.trace.places import Frame, RunKind
from tf_lint.trace.references import mentions
from tf_lint.trace.values import Carried, OneOf, Unknown

# Other platforms and newer Pythons have the first few, and `site` adds the rest.
_BUILTINS = frozenset(
    [
        *(name for name in dir(builtins) if not name.startswith("_")),
        "WindowsError",
        "BaseExceptionGroup",
        "ExceptionGroup",
        "PythonFinalizationError",
        "exit",
        "quit",
        "help",
    ]
)
# IPython, and the services that host notebooks, bind these. Scripts that were exported from a notebook use them too.
_INTERACTIVE = frozenset({"In", "Out", "dbutils", "display", "displayHTML", "get_ipython", "sc", "spark", "sqlContext"})
_BINDING_MAGIC = re.compile(
    r"^\s*%?%?(?:run|load|loadpy|pylab|store|edit|paste|aimport|cython)\s|^\s*%%?(?:pylab|cython)", re.MULTILINE
)
_SHORT = 3
_HOMES = ("keras.layers", "keras.callbacks", "keras.optimizers", "keras.models", "keras.losses")
# A variable that has no value reads as unknown, which a loop or a branch may wrap.
_DOUBTFUL = (Unknown, Carried, OneOf)
_CONDITIONAL = (
    nodes.If,
    nodes.IfExpression,
    nodes.BooleanOp,
    nodes.Try,
    nodes.Match,
    nodes.Comprehension,
    nodes.For,
    nodes.While,
)


class UndefinedName(Breach):
    errors = ("NameError", "UnboundLocalError")

    @classmethod
    def search(cls, program: Program) -> Iterator[Breach]:
        tree = program.tree
        for node in tree.all(nodes.Name):
            name = node.id
            # What is not evaluated has no readings: the target of an assignment, or an annotation.
            may_lack_value = any(type(each.value) in _DOUBTFUL for each in program.readings(node))
            if not may_lack_value or name == "_" or name.startswith("__"):
                continue
            bindings = tree.scopes.lookup(name, node)
            if bindings:
                found = list(_too_early(node, bindings, program))
            else:
                found = [] if name in _BUILTINS else list(_unbound(node, program))
            is_local = bindings and not tree.scopes.is_module_level(bindings[0])
            if found and not _is_annotation(node, tree) and (is_local or not _may_be_given(node, program)):
                yield from found


def _unbound(node: nodes.Name, program: Program) -> Iterator[Breach]:
    scopes = program.tree.scopes
    visible = {each.name for each in scopes.names if not each.owner and scopes.lookup(each.name, node)}
    # Nearly any short word becomes some builtin if a letter is replaced.
    near_builtins = {each for each in _BUILTINS if len(node.id) > _SHORT or {*node.id} <= {*each}}
    candidates = visible | near_builtins | (unspelt_names(program.tree, program) or set())
    home = next((module for module in _HOMES if node.id[0].isupper() and node.id in table.members(module)), None)
    for event in program.visits(node):
        if home and program.is_tensorflow_code(event):
            yield UndefinedName("unimported", event, word=node.id, cause=node.id, details={"module": home})
        # A build script or a template gets names from the tool that runs it.
        elif (
            program.is_tensorflow_code(event)
            or "numpy" in program.imports.libraries(program.tree)
            or misspelt(node.id, candidates)
        ):
            yield UndefinedName("default", event, word=node.id, cause=node.id, candidates=candidates)


def _too_early(node: nodes.Name, bindings: list[BoundName], program: Program) -> Iterator[Breach]:
    """Yields a breach where all that binds the variable comes later in the code that is running."""
    tree = program.tree
    if (first := _firsts(tree).get(id(bindings))) is None:
        first = _firsts(tree)[id(bindings)] = min(filter(_gives_value, bindings), key=_moment, default=bindings[0])
    is_global = tree.scopes.is_module_level(first)
    if (not is_global and _gives_value(first) and _moment(first) <= node.start) or (is_global and node.id in _BUILTINS):
        return
    for event in program.visits(node):
        # A function reads a global when it is called.
        at = event.route()[-1].node if is_global and event.frame.function else node
        if _gives_value(first) and _moment(first) <= at.start:
            continue
        scope = tree.scopes.scope_of(first)
        if _is_run_in_order(event, at, scope, tree) and all(_comes_after(each, at, scope, tree) for each in bindings):
            yield UndefinedName(
                "early", event, word=node.id, cause=node.id, related=[Event(first.node, event.place, 0)]
            )


@remembered
def _firsts(tree: Tree) -> dict[int, BoundName]:
    """Returns the earliest binding of each variable that has been asked about, by the id of its list of bindings."""
    return {}


def _gives_value(bound: BoundName) -> bool:
    node = bound.node
    return not (
        isinstance(node, nodes.AugmentedAssign | nodes.Delete) or (isinstance(node, nodes.Assign) and not node.value)
    )


def _moment(bound: BoundName) -> int:
    """Returns the offset from which the variable has its value. Only statements run in the order of the text."""
    node = bound.node
    if isinstance(node, nodes.For):
        return node.iterable.end
    if isinstance(node, nodes.FunctionDef | nodes.Handler | nodes.Case):
        return node.start
    return 0 if isinstance(node, nodes.Parameter | nodes.ForClause | nodes.NamedExpression) else node.end


def _is_run_in_order(event: Event, at: nodes.Node, scope: nodes.Node, tree: Tree) -> bool:
    """Whether the read happens when the scope's own code gets to `at`, and not at some later time."""
    frames = [frame.function.node for frame in event.place.around(Frame) if frame.function]
    if at is not event.node:
        is_deferred = any(call.via and not call.via.is_method(DATASET, "map") for call in event.callers()) or any(
            getattr(each, "is_generator", False) for each in frames
        )
        if event.run.kind is not RunKind.MAIN or is_deferred:
            return False
    lazy = (
        each for node in (at, event.node) for each in _deciders(node, tree) if isinstance(each, nodes.Comprehension)
    )
    return (
        _scope_around(at, tree) is scope
        and not isinstance(scope, nodes.ClassDef)
        and all(each.kind != "generator" for each in lazy)
    )


def _scope_around(node: nodes.Node, tree: Tree) -> nodes.Node:
    definitions = (
        each for each in tree.ancestors(node) if isinstance(each, nodes.FunctionDef | nodes.Lambda | nodes.ClassDef)
    )
    return next(definitions, tree.module)


def _comes_after(bound: BoundName, at: nodes.Node, scope: nodes.Node, tree: Tree) -> bool:
    """Whether a binding cannot have run before the first time that `at` does."""
    if not _gives_value(bound):
        return True
    if _scope_around(bound.node, tree) is not scope:
        return False
    # A notebook's cells may be run in any order.
    if any(at.start < cell.start <= bound.at.start for cell in tree.source.cells):
        return False
    around = list(tree.ancestors(at))
    if _guards(at, bound.node, tree):
        return True
    loops = [each for each in around if isinstance(each, nodes.For | nodes.While) and bound.at.start < each.end]
    if not loops or scope.start > loops[-1].start:
        return not any(scope.start <= each.start for each in loops)
    inside = [each for each in _deciders(at, tree) if each.start > loops[-1].start]
    may_skip = any(isinstance(each, nodes.Keyword) and each.word == "continue" for each in walk(loops[-1]))
    return not may_skip and not inside


def _guards(at: nodes.Node, binder: nodes.Node, tree: Tree) -> bool:
    """Whether the only way to the binder leads through the read, since it comes later in the same block."""
    statement = tree.enclosing(at, nodes.Statement)
    outer = tree.parent(statement) if statement else None
    block = next((each for name in ("body", "orelse") if statement in (each := getattr(outer, name, ()))), None)
    is_later = statement and block and statement.end <= binder.start < block[-1].end
    return bool(is_later and statement and all(each.start < statement.start for each in _deciders(at, tree)))


def _deciders(node: nodes.Node, tree: Tree) -> Iterator[nodes.Node]:
    """Yields the code around a node that decides whether or when it runs. A first test or iterable runs at once."""
    for outer in tree.ancestors(node):
        head = outer.clauses[0] if isinstance(outer, nodes.Comprehension) else outer
        first = getattr(head, "iterable", None) or getattr(head, "test", None) or getattr(head, "left", None)
        if isinstance(outer, _CONDITIONAL) and not (first and first.start <= node.start < first.end):
            yield outer


def _is_annotation(node: nodes.Name, tree: Tree) -> bool:
    parameter = tree.enclosing(node, nodes.Parameter)
    return parameter is not None and parameter.annotation is not None and node.end <= parameter.annotation.end


def _is_interactive(node: nodes.Name, tree: Tree) -> bool:
    """Spark's `sc` shares its name with many a scaler."""
    outer = tree.parent(node)
    return node.id in _INTERACTIVE and not (isinstance(outer, nodes.Attribute) and outer.name.endswith("transform"))


def _may_be_given(node: nodes.Name, program: Program) -> bool:
    """Whether a star import, a magic, a broken cell or a list of type parameters may bind the global."""
    tree, source = program.tree, program.tree.source
    starred = unspelt_names(tree, program)
    if starred is None or node.id in starred or _is_interactive(node, tree) or node.id in words_in_unparsed_text(tree):
        return True
    definitions = (each for each in tree.ancestors(node) if isinstance(each, nodes.FunctionDef | nodes.ClassDef))
    is_generic = any(source.code.startswith("[", each.name.end) for each in definitions)
    is_bound_by_magic = (source.cells and _BINDING_MAGIC.search(source.text)) or mentions(program, "run_cell_magic")
    return is_generic or bool(is_bound_by_magic) or _is_in_automagic(node, tree)


def _is_in_automagic(node: nodes.Name, tree: Tree) -> bool:
    """Whether it is part of a line such as `ls` or `cd /content`, which IPython runs as a command."""
    line = tree.enclosing(node, nodes.Statement)
    if not (tree.source.cells and isinstance(line, nodes.ExpressionStatement)):
        return False
    command = re.match(AUTOMAGICS + r"(?: +[^ (\[]|$)", tree.text(line))
    return command is not None and not tree.scopes.lookup(command[0].split()[0], line)
