"""The semantic model's loader."""

import contextlib
import os
from collections.abc import Callable, Collection, Hashable, Iterator
from pathlib import Path
from typing import TypeVar, cast

from tf_lint.config.settings import Settings
from tf_lint.project.answers import Answers, Oracle, Question, code_question, content_question, mention_question
from tf_lint.project.census import Census
from tf_lint.project.ledger import path_of
from tf_lint.project.snapshot import Snapshot
from tf_lint.project.trees import Trees
from tf_lint.source.settings_files import MAX_SETTINGS_SIZE
from tf_lint.source.source import Kind, Source
from tf_lint.source.unreadable import UnreadableError
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import Tree

S = TypeVar("S")


class Project:
    """The world as one linted file sees it. `answers` records all that was asked of it.

    Files may share a snapshot and trees. The modules to `avoid` are unknown: they crashed the parser.
    """

    def __init__(
        self,
        settings: Settings,
        snapshot: Snapshot | None = None,
        trees: Trees | None = None,
        *,
        cache_dir: Path | None = None,
        avoid: Collection[Path] = (),
    ) -> None:
        self.settings = settings
        self.answers: dict[Question, str | None] = {}
        self._snapshot = snapshot or Snapshot()
        self._oracle = Oracle.shared(self._snapshot, settings.root, settings.src, cache_dir)
        self._trees = trees or Trees()
        self.cache_dir = cache_dir
        self._avoid = avoid
        # Nodes are compared by identity, so a module must stay one tree, whatever `trees` evicts.
        self._loaded: dict[Path, Tree | None] = {}

    @property
    def met_broken_module(self) -> bool:
        return None in self._loaded.values()

    def open(self, path: Path) -> Tree:
        """The file to lint, faults and all. Raises UnreadableError."""
        tree = self._loaded[path] = self._read(path, is_imported=False)
        return tree

    def find_top_level(self, name: str, importer: Path) -> Path | None:
        return self._ask(("top-level", str(importer), name))

    def find_package(self, level: int, importer: Path) -> Path | None:
        return self._ask(("package", str(importer), str(level)))

    def find_submodule(self, package: Path, name: str) -> Path | None:
        # Each `from module import name` asks, and the answer that found a plain module says that it has none.
        is_plain = package.stem not in ("__init__", package.parent.name)
        if is_plain and self._snapshot.has_file(package.parent, package.name):
            return None
        return self._ask(("submodule", str(package), name))

    def load(self, module: Path) -> Tree | None:
        if module not in self._loaded:
            self._loaded[module] = self._import(module)
        return self._loaded[module]

    def summary(self, module: Path, summarize: Callable[[Tree], S]) -> S | None:
        return self.once((summarize, module), lambda: self._summary(module, summarize))

    def once(self, key: Hashable, work: Callable[[], S]) -> S:
        if self._avoid:
            return work()
        if known := self._oracle.results.get(key):
            self.answers.update(known[1])
            return cast("S", known[0])
        # The work starts with no module loaded, so that its answers cover each one that it reads.
        outer = self.answers, self._loaded
        self.answers, self._loaded = {}, {}
        answers, loaded = self.answers, self._loaded
        try:
            result = work()
        finally:
            self.answers, self._loaded = outer
            self.answers.update(answers)
        # Each file has to meet a broken module itself, for `met_broken_module`.
        if None in loaded.values():
            return work()
        self._oracle.results[key] = result, answers
        return result

    def source(self, path: Path) -> Source | None:
        """Returns a file unparsed, or None if it cannot be read. `answers` then covers it."""
        self.depend_on(path)
        with contextlib.suppress(UnreadableError):
            return self._snapshot.source(path)
        return None

    def settings_file(self, name: str, script: Path) -> Source | None:
        for path in self._inside(name, script):
            self.depend_on(path)
            with contextlib.suppress(UnreadableError):
                data = self._snapshot.content(path)
                text = data.text if isinstance(data, Source) else data.decode("utf-8-sig", "replace")
                return Source(path, Kind.DEPENDENCIES, text, text) if len(text) <= MAX_SETTINGS_SIZE else None
        return None

    def outline(self, name: str, script: Path) -> str | None:
        """Returns the outline of a file of data that a script names. `answers` then covers it."""
        readable = (path for path in self._inside(name, script) if self._answer(("outline", str(path), "")))
        return next(map(self._snapshot.outline, readable), None)

    def respelt(self, name: str, script: Path) -> str | None:
        """Returns the relative path on disk that this one misspells in one part, unless it is there itself."""
        parts, found = name.split("/"), []
        for folder in self._starts(script):
            spelt: list[str] = []
            for part in parts:
                if not (near := self._answer(("spelling", str(folder.joinpath(*spelt)), part))):
                    break
                spelt.append(near)
            else:
                found.append(spelt)
        near_ones = (each for each in found if sum(map(str.__ne__, each, parts)) == 1)
        return None if parts in found else next(map("/".join, near_ones), None)

    def _starts(self, script: Path) -> Iterator[Path]:
        """Yields the folders that a script may be started in."""
        return (each for each in script.parents if each.is_relative_to(self.settings.root) or each == script.parent)

    def _inside(self, name: str, script: Path) -> Iterator[Path]:
        """Yields where a path may lead, as long as no `..` or link takes it out of the project."""
        for folder in () if "\0" in name else self._starts(script):
            path = Path(os.path.normpath(folder / name.replace("\\", "/")))
            tops = (self.settings.root, script.parent)
            if any(Path(os.path.realpath(path)).is_relative_to(each.resolve()) for each in tops):
                yield path

    def census_around(self, module: Path) -> Census | None:
        """Returns the project's files, or None if too many. `answers` then covers those that may import the module."""
        return self._oracle.census if self._answer(("observers", str(module), "")) else None

    def likely_importers(self, module: Path) -> Collection[Path]:
        """Returns the files whose text suggests that they import a module. `answers` then covers which they are."""
        self._answer(("importers", str(module), ""))
        return self._oracle.census.graph.importers(module)

    def mentioning(self, word: str) -> list[Path]:
        """Returns the project's files whose text holds a word. `answers` then covers them, and that no other does."""
        self._answer(mention_question(word))
        return list(self._oracle.census.mentioning(word))

    def naming_file(self, script: Path, mark: str, words: list[str]) -> list[Path]:
        """Returns the files that may write, or read, a file which a script names. `answers` covers which they are."""
        self._answer(("file-name", str(script), " ".join((mark, *words))))
        return self._oracle.census.naming_file(script, mark, words)

    def subfolders(self, folder: Path) -> list[str]:
        """Returns the names of the folders in a folder, sorted. `answers` then covers them."""
        self._answer(("subfolders", str(folder), ""))
        return self._snapshot.subfolders(folder)

    def afresh(self) -> "Project":
        """Returns the same world with nothing asked of it yet."""
        return Project(self.settings, self._snapshot, self._trees, cache_dir=self.cache_dir, avoid=self._avoid)

    def adopt(self, answers: Answers) -> bool:
        """Returns whether earlier answers still hold, and if so counts them among its own."""
        if holds := self._oracle.confirms(answers):
            self.answers.update(answers)
        return holds

    def digest(self, path: Path) -> str:
        return self._snapshot.digest(path)

    def depend_on(self, path: Path) -> None:
        """Makes `answers` cover a file's content."""
        self.answers[content_question(path)] = self._snapshot.digest(path)

    def depend_on_code(self, module: Path) -> None:
        """Makes `answers` cover a module's code, but not its comments or the positions in it."""
        self._answer(code_question(module))

    def depend_on_all_loaded(self) -> None:
        """Makes `answers` cover the whole content of each module that has been loaded."""
        for module in self._loaded:
            self.depend_on(module)

    def peek(self, path: Path) -> Tree | None:
        """Returns the tree of a file that `answers` covers already, or None if any of it cannot be parsed."""
        if path in self._avoid:
            return self.load(path)
        try:
            return _if_whole(self._trees.get(path, self._snapshot, self.cache_dir, is_imported=False))
        except UnreadableError:
            return None

    def _summary(self, module: Path, summarize: Callable[[Tree], S]) -> S | None:
        if module in self._loaded or module in self._avoid or module.suffix != ".py":
            return summarize(tree) if (tree := self.load(module)) else None
        self.depend_on_code(module)
        known, digest = self._trees.summaries(summarize), self._snapshot.digest(module)
        if module not in known or known[module][0] != digest:
            # A broken module is loaded, so that `met_broken_module` knows of it.
            if (tree := self._import(module) or self.load(module)) is None:
                return None
            known[module] = digest, summarize(tree)
        return known[module][1]

    def _import(self, module: Path) -> Tree | None:
        if self._snapshot.has_folder(module.parent, module.name):
            return Tree(Source(module, Kind.PYTHON, "", ""), nodes.Module(0, 0, [], [], []))
        try:
            tree = self._read(module, is_imported=True)
        except UnreadableError:
            return None
        return _if_whole(tree)

    def _read(self, path: Path, *, is_imported: bool) -> Tree:
        try:
            if path in self._avoid:
                raise UnreadableError("crash")
            return self._trees.get(path, self._snapshot, self.cache_dir, is_imported=is_imported)
        finally:
            (self.depend_on_code if is_imported and path not in self._avoid else self.depend_on)(path)

    def _answer(self, question: Question) -> str | None:
        answer = self.answers[question] = self._oracle.answer(question)
        return answer

    def _ask(self, question: Question) -> Path | None:
        return None if (answer := self._answer(question)) is None else path_of(answer)


def _if_whole(tree: Tree) -> Tree | None:
    return None if any(isinstance(statement, nodes.Unparsed) for statement in tree.module.body) else tree
