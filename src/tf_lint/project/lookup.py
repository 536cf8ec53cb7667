"""Which file an import stands for. It depends on the importer's place and settings, never on `sys.path`."""

import sys
from pathlib import Path

from tf_lint.project.snapshot import Snapshot

_INIT = "__init__.py"
# Projects name their own folders and modules after these (`backends/tensorflow.py`) and still mean the library.
_LIBRARIES = sys.stdlib_module_names | {"tensorflow", "keras", "tf_keras", "numpy", "torch", "jax", "sklearn"}


class Lookup:
    def __init__(self, snapshot: Snapshot, root: Path, src: tuple[Path, ...]) -> None:
        self._snapshot = snapshot
        self._root = root
        self._src = src
        self._roots: dict[Path, tuple[list[Path], list[Path]]] = {}

    def top_level(self, name: str, importer: Path) -> Path | None:
        certain, likely = self._roots_from(importer.parent)
        is_library = name in _LIBRARIES
        for root in certain if is_library else likely:
            module = self._module_in(root, name)
            # A package's `__init__.py` does import its own package; `wandb.py` means another `wandb`.
            # Inside `backends/paddle/`, which is `backends.paddle`, `paddle` is the library.
            is_inner = module and module.parent in importer.parents and self._snapshot.has_file(root, _INIT)
            if module and module.name == _INIT and is_inner and root not in certain and root != self._root:
                return None
            if module and (module != importer or module.name == _INIT):
                # From `losses/builder.py`, `losses` is the package or `losses/losses.py`, by how the program starts.
                is_namesake = root.name == name and module.parent == root and root != self._root
                is_rival = is_namesake and root in importer.parents and self._snapshot.has_file(root, _INIT)
                return None if is_rival else module
        if is_library:
            return None
        return next((root / name for root in likely if self._snapshot.has_folder(root, name)), None)

    def package(self, level: int, importer: Path) -> Path | None:
        if not 0 < level <= len(importer.parents):
            return None
        folder = importer.parents[level - 1]
        return folder / _INIT if self._snapshot.has_file(folder, _INIT) else folder

    def submodule(self, package: Path, name: str) -> Path | None:
        # The name of `losses/losses.py` may also have meant its folder, which has nothing but modules.
        is_namesake = package.name == f"{package.parent.name}.py" and not self._snapshot.has_file(package.parent, _INIT)
        folder = package.parent if package.name == _INIT or is_namesake else package
        return self._module_in(folder, name) or (folder / name if self._snapshot.has_folder(folder, name) else None)

    def _module_in(self, folder: Path, name: str) -> Path | None:
        if self._snapshot.has_folder(folder, name) and self._snapshot.has_file(folder / name, _INIT):
            return folder / name / _INIT
        return folder / f"{name}.py" if self._snapshot.has_file(folder, f"{name}.py") else None

    def _roots_from(self, folder: Path) -> tuple[list[Path], list[Path]]:
        """Returns the folders that Python is sure to search, and all that it may, however the program starts."""
        if folder not in self._roots:
            upwards = [folder, *folder.parents]
            depth = next((n for n, outer in enumerate(upwards) if not self._snapshot.has_file(outer, _INIT)), 0)
            certain = [upwards[depth], *self._src]
            between = upwards[: upwards.index(self._root)] if self._root in upwards else []
            likely = [*certain, *upwards[:depth], *between, self._root, self._root / "src"]
            self._roots[folder] = certain, list(dict.fromkeys(likely))
        return self._roots[folder]
