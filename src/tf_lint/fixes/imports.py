"""Spells a library's names with the file's own imports, and adds an import when it has none that will do."""

from tf_lint.fixes.code import IMPOSSIBLE, Code
from tf_lint.fixes.fresh_names import FreshNames
from tf_lint.fixes.preamble import ImportStatement, Preamble, is_standard
from tf_lint.library.spellings import is_within
from tf_lint.syntax import nodes
from tf_lint.syntax.nodes import Node
from tf_lint.syntax.scopes import BoundName, bound_name, imported_path

_KERAS_ROOTS = ("keras", "tensorflow.keras", "tf_keras")
_CUSTOMARY_ALIASES = {"tensorflow": "tf", "numpy": "np"}


class Imports:
    def __init__(self, fresh_names: FreshNames, preamble: Preamble) -> None:
        self._tree = fresh_names.tree
        self._fresh_names = fresh_names
        self._preamble = preamble
        self._meanings = {
            alias: imported_path(alias, self._tree.parent(alias)) for alias in self._tree.all(nodes.Alias)
        }

    def spell(self, name: str, at: Node, root: str | None = None) -> Code:
        equivalents = _equivalents(name, root)
        spellings = [
            Code(bound_name(alias) + each.removeprefix(meaning), valid_from=alias.end)
            for each in equivalents
            for alias, meaning in self._meanings.items()
            if is_within(each, meaning) and self._is_usable(alias, at)
        ]
        if spellings:
            return min(spellings, key=lambda code: (code.text or "").count("."))
        imported = {meaning.partition(".")[0] for meaning in self._meanings.values()}
        return self._import(next((each for each in equivalents if each.partition(".")[0] in imported), equivalents[0]))

    def resolve(self, expression: nodes.Expression) -> str | None:
        """Returns the dotted name that an expression reaches through an import."""
        if isinstance(expression, nodes.Attribute):
            base = self.resolve(expression.value)
            return base and f"{base}.{expression.name}"
        if isinstance(expression, nodes.Name):
            return self._sole_meaning(self._tree.scopes.lookup(expression.id, expression))
        return None

    def _sole_meaning(self, binders: list[BoundName]) -> str | None:
        meanings = {self._meanings[each.node] if isinstance(each.node, nodes.Alias) else None for each in binders}
        return meanings.pop() if len(meanings) == 1 else None

    def _is_usable(self, alias: nodes.Alias, at: Node) -> bool:
        binders = self._tree.scopes.lookup(bound_name(alias), at)
        if (
            all(each.node is not alias for each in binders)
            or alias.end > position(at)
            or self._sole_meaning(binders) is None
        ):
            return False
        statement = self._tree.parent(alias)
        around = {at, *self._tree.ancestors(at)}
        while statement is not None and (block := self._tree.parent(statement)) is not None:
            suites = [getattr(block, name, ()) for name in ("body", "orelse", "finalbody")]
            if any(statement in suite and not around.isdisjoint(suite) for suite in suites):
                return True
            if not isinstance(block, (nodes.With, nodes.Try)) or statement not in block.body:
                return block is self._tree.module
            statement = block
        return False

    def _import(self, name: str) -> Code:
        module = "tensorflow.keras" if is_within(name, "tensorflow.keras") else name.partition(".")[0]
        package, _, last = module.rpartition(".")
        if self._is_optional(package or last):
            return IMPOSSIBLE
        choices = [_CUSTOMARY_ALIASES.get(module, last), last, *([f"std_{last}"] if is_standard(module) else [])]
        bound = next((each for each in choices if self._can_bind(each, module)), None)
        bound = bound or self._fresh_names.fresh_global(choices[0])
        statement = f"from {package} import {last}" if package else f"import {last}"
        edit = self._preamble.import_edit(statement + ("" if bound == last else f" as {bound}"), package or last)
        if edit is None:
            return IMPOSSIBLE
        return Code(bound + name.removeprefix(module), frozenset({edit}))

    def _can_bind(self, name: str, module: str) -> bool:
        fresh_names = self._fresh_names
        binders = [each for each in self._tree.scopes.names if each.name == name and not each.owner]
        is_free = name not in fresh_names.used or self._sole_meaning(binders) == module
        # A module's own name means that module in other files too, whereas `tf` may mean `tensorflow.compat.v1`.
        return is_free and (name == module or not fresh_names.is_used_elsewhere(name))

    def _is_optional(self, package: str) -> bool:
        """Whether the program imports it only under `try`, and so may be meant to run without it."""
        aliases = [alias for alias, meaning in self._meanings.items() if is_within(meaning, package)]
        return (
            bool(aliases)
            and not is_standard(package)
            and all(self._tree.enclosing(each, nodes.Try) for each in aliases)
        )


def position(at: Node) -> int:
    """Returns where code that is written for a node runs. An import counts as done, for code to be put after it."""
    return at.end if isinstance(at, ImportStatement | nodes.Module) else at.start


def _equivalents(name: str, root: str | None) -> list[str]:
    own_root = next((each for each in _KERAS_ROOTS if is_within(name, each)), None)
    if own_root is not None and root is not None:
        return [root + name.removeprefix(own_root)]
    if own_root == "keras" and not is_within(name, "keras.saving"):  # Not every supported `tf.keras` has `saving`.
        return [name, f"tensorflow.{name}"]
    if own_root is None and name.startswith("tensorflow.") and not is_within(name, "tensorflow.compat"):
        return [name, name.replace("tensorflow.", "tensorflow.compat.v2.", 1)]
    return [name]
