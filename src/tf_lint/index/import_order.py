"""Whether a file's imports may run in another order, or be joined by a new one, with the same result."""

import ast
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import combinations
from pathlib import Path

from tf_lint.core.edits import Edit
from tf_lint.index.loading import LOADINGS, Import, environment_changes, imports_of
from tf_lint.index.others import Others
from tf_lint.library.spellings import ROOTS
from tf_lint.project.project import Project
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import Tree

_MAX_MODULES = 100
_PLAIN_LIBRARIES = (*ROOTS, "numpy", "pandas", "scipy", "sklearn", "matplotlib", "cv2", "PIL", "h5py", "tqdm")
# Importing one of these sets a variable that TensorFlow reads, or hooks its import.
_SETUP_LIBRARIES = ("comet_ml", "setGPU", "silence_tensorflow", "transformers")


class _Nature(Enum):
    INERT = auto()
    CIRCULAR = auto()
    """It leads into a circle of imports, which may work only when it is entered at one place."""
    ACTIVE = auto()
    """It may change what other modules find when they load."""


class ImportOrder:
    def __init__(self, tree: Tree, project: Project, others: Others) -> None:
        self._tree = tree
        self._path = tree.source.path
        self._project = project
        self._others = others
        self._natures: dict[Path, _Nature] = {self._path: _Nature.CIRCULAR}

    def may_sort(self, edit: Edit) -> bool:
        """Returns whether an edit that rearranges a block of imports surely keeps the program's behaviour."""
        before, after = _parsed(self._tree.text(edit)), _parsed(edit.text)
        if before is None or after is None or {*before} != {*after}:
            return False
        # A module runs at its first import, but a name keeps its last binding.
        if any(self._bind_alike(*pair) for pair in _swapped(before[::-1], after[::-1])):
            return False
        return not any(self._interfere(*pair) for pair in _swapped(before, after))

    def may_add(self, edit: Edit) -> bool:
        """Returns whether an edit surely loads TensorFlow no sooner than the program has set it up."""
        if "import " not in edit.text or all(each.top not in ROOTS for each in _parsed(edit.text) or ()):
            return True
        if any(
            each.top in ROOTS and node.start < edit.end and edit.start < node.end
            for node in self._tree.all(nodes.Statement)
            for each in imports_of(node)
        ):
            return True  # It takes the place of such an import.
        imports = [(each.start, one) for each in self._tree.module.body for one in imports_of(each)]
        if any(start < edit.start and each.top in ROOTS for start, each in imports):
            return True
        for start, each in (pair for pair in imports if pair[0] >= edit.start):
            if each.top in ROOTS:
                return not self._sets_up_between(edit.start, start)
            if self._nature_of(each, self._path) is _Nature.ACTIVE:
                return False
        return not self._sets_up_between(edit.start, self._tree.module.end) and not self._others.may_set_environment()

    def _sets_up_between(self, start: int, end: int) -> bool:
        return any(start <= node.start < end for node in environment_changes(self._tree))

    def _bind_alike(self, first: Import, second: Import) -> bool:
        """Returns whether two imports may give one name different meanings."""
        if (first.level, first.module) == (second.level, second.module) and "*" in (first.name, second.name):
            return False
        return "*" in (first.name, second.name) or (first.bound == second.bound and first.meaning != second.meaning)

    def _interfere(self, first: Import, second: Import) -> bool:
        if self._is_standard(first) or self._is_standard(second):
            return False
        modules = [list(self._modules(each, self._path)) for each in (first, second)]
        if (first.level, first.module, modules[0]) == (second.level, second.module, modules[1]):
            return False
        natures = {self._nature_of(each, self._path) for each in (first, second)}
        if _Nature.ACTIVE in natures or self._is_for_effect(first) or self._is_for_effect(second):
            return True
        return _Nature.CIRCULAR in natures and all(modules)

    def _is_standard(self, each: Import) -> bool:
        return each.is_standard and not any(self._modules(each, self._path))

    def _is_for_effect(self, each: Import) -> bool:
        """Returns whether it is a bare import of an unknown library whose name the file never uses."""
        is_unused = each.name is None and each.asname is None and each.bound not in self._used_names
        return is_unused and each.top not in _PLAIN_LIBRARIES and not any(self._modules(each, self._path))

    @cached_property
    def _used_names(self) -> set[str]:
        return {name.id for name in self._tree.all(nodes.Name)}

    def _nature_of(self, each: Import, importer: Path) -> _Nature:
        modules = list(self._modules(each, importer))
        if not modules:
            return _Nature.ACTIVE if each.level or each.top in _SETUP_LIBRARIES else _Nature.INERT
        # The packages around the importer have started to load already, so passing through them runs nothing.
        packages = [package for package in modules[:-1] if package.parent not in importer.parents]
        return _worst(map(self._nature, [*packages, modules[-1]]))

    def _nature(self, module: Path) -> _Nature:
        if module not in self._natures:
            is_within_limit = len(self._natures) <= _MAX_MODULES
            self._natures[module] = _Nature.CIRCULAR  # This is what an import that leads back here finds.
            self._natures[module] = self._examine(module) if is_within_limit else _Nature.ACTIVE
        return self._natures[module]

    def _examine(self, module: Path) -> _Nature:
        if module.suffix != ".py":
            return _Nature.INERT
        self._project.depend_on_code(module)
        loading = LOADINGS.of(module, self._project)
        if loading is None or loading.has_effects:
            return _Nature.ACTIVE
        return _worst(self._nature_of(each, module) for each in loading.imports)

    def _modules(self, each: Import, importer: Path) -> Iterator[Path]:
        """Yields the project's modules that an import runs, outermost first."""
        project, names = self._project, [name for name in (*each.module.split("."), each.name) if name]
        if each.level:
            module = project.find_package(each.level, importer)
        else:
            module = project.find_top_level(names.pop(0), importer)
        while module:
            yield module
            module = project.find_submodule(module, names.pop(0)) if names and _is_package(module) else None


def _is_package(module: Path) -> bool:
    return module.suffix != ".py" or module.stem == "__init__"


def _worst(natures: Iterator[_Nature]) -> _Nature:
    worst = _Nature.INERT
    for nature in natures:
        if nature is _Nature.ACTIVE:
            return nature
        worst = nature if nature is _Nature.CIRCULAR else worst
    return worst


def _swapped(before: Sequence[Import], after: Sequence[Import]) -> Iterator[tuple[Import, Import]]:
    """Yields the pairs whose first occurrences have changed places."""
    places = {each: place for place, each in enumerate(dict.fromkeys(after))}
    return (pair for pair in combinations(dict.fromkeys(before), 2) if places[pair[0]] > places[pair[1]])


def _parsed(block: str) -> list[Import] | None:
    """Returns the imports in some simple statements, or None if they cannot be parsed."""
    try:
        statements = ast.parse("\n".join(line.lstrip() for line in block.splitlines())).body
    except (SyntaxError, ValueError):
        return None
    found = []
    for node in statements:
        if isinstance(node, ast.Import):
            found += [Import(0, alias.name, None, alias.asname) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            found += [Import(node.level, node.module or "", alias.name, alias.asname) for alias in node.names]
    return found
