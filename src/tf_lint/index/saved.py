"""Joins the scripts that share nothing but a saved file.

Summaries tell which script is at the other end. That one is then interpreted, so all that the model knows of it holds.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

from tf_lint.core.test_files import is_test_file
from tf_lint.index.observers import Observers
from tf_lint.index.paths import ScriptPath
from tf_lint.index.traffic import Transfer, shared_files, summary_of
from tf_lint.index.usage import USAGES, Usage
from tf_lint.library.program import Program, Traffic
from tf_lint.library.saving import Use
from tf_lint.model.artifacts.files import SavedFile
from tf_lint.model.artifacts.moves import model_files
from tf_lint.model.artifacts.sources import loaded_network
from tf_lint.model.network.networks import Network
from tf_lint.project.file_names import READS, WRITES
from tf_lint.project.project import Project
from tf_lint.trace.events import Call
from tf_lint.trace.text import Text

# A model may be trained in one script, tuned in a second and converted in a third.
_MAX_HOPS = 3
_MAX_SCRIPTS = 60
_MAX_IMPORTERS = 20
_MAX_EFFORT = 150_000
# A script that hands a path to a helper has one of these too.
_TRAFFIC_WORDS = ("save", "load", "heckpoint", "ckpt", ".h5", ".hdf5")
# A script that names a file of data, and has one of these, may write it.
_PATH_WRITERS = ("to_csv", "savetxt")
_TABLE_WRITERS = (*_PATH_WRITERS, "csv.writer", "DictWriter")
_DATA_WRITERS = {".json": ("json.dump", "to_json"), ".npy": ("np.save", "numpy.save"), ".npz": ("savez",)}

_End = tuple[Path, Transfer]


class SavedFiles:
    """Reads nothing until it is asked."""

    def __init__(self, project: Project, route: tuple[Path, ...]) -> None:
        """`route` has the scripts that led to the asking one, which is last."""
        self._project = project
        self._route = route
        self._programs: dict[Path, dict[int, Program]] = {}
        """Each script that was interpreted, as each Keras sees it."""
        self._nearest: dict[ScriptPath, list[_End]] = {}

    def writers(self, path: Text, asker: Program) -> list[SavedFile]:
        ends = self._nearest_writers(self._spelled(path, asker.path)) if len(self._route) <= _MAX_HOPS else []
        return list(self._files(ends, asker))

    def readers(self, path: Text, asker: Program) -> list[SavedFile]:
        written = self._spelled(path, asker.path)
        ends = (
            (script, each)
            for script, transfers in self._within_budget(self._candidates(written, READS))
            for each in transfers
            if not each.is_written and (read := self._spelled(Text(each.pattern), script)).likeness(written) is not None
            if asker.path in dict(self._nearest_writers(read))
        )
        return list(self._files(list(ends), asker))

    def importers(self, asker: Program, *, that_save: bool = False) -> list[Program] | None:
        scripts = sorted(set(self._project.likely_importers(asker.path)).difference(self._route))
        if len(scripts) > _MAX_IMPORTERS:
            return None
        if that_save:
            known = dict(self._within_budget(scripts))
            if len(known) < len(scripts):
                return None
            scripts = [script for script in scripts if any(each.is_written for each in known[script])]
        programs: list[Program] = []
        for script in scripts:
            if sum(each.effort for each in programs) > _MAX_EFFORT:
                return None
            programs += filter(None, [self._program(script, asker)])
        return [each for each in programs if asker.path in each.imports.reachable(each.tree)]

    def is_stored(self, attribute: str) -> bool:
        return any(attribute in usage.stored for usage in self._usages(attribute))

    def is_used(self, name: str) -> bool:
        return any(name in usage.names or name in usage.attributes for usage in self._usages(name))

    def is_shared(self, attribute: str) -> bool:
        return sum(attribute in usage.attributes for usage in self._usages(attribute)) > 1

    def is_tested(self, name: str, module: Path) -> bool:
        return self._has_importer(module, name, lambda usage: name in usage.names | usage.attributes, is_test=True)

    def is_handed_on(self, name: str, module: Path) -> bool:
        return self._has_importer(module, name, lambda usage: name in usage.passed, is_test=False)

    def subfolders(self, path: Text, asker: Program) -> list[str]:
        places = map(Path, self._spelled(path, asker.path).places if path.exact else ())
        inside = (each for each in places if each.is_relative_to(self._project.settings.root))
        return next(filter(None, map(self._project.subfolders, inside)), [])

    def respelt(self, path: str, asker: Program) -> str | None:
        return self._project.respelt(path, asker.path)

    def outline(self, path: str, asker: Program) -> str | None:
        outline, name = self._project.outline(path, asker.path), PurePosixPath(path)
        naming = set(self._project.mentioning(name.stem)) if outline else set()
        words = _DATA_WRITERS.get(name.suffix, _TABLE_WRITERS) if naming else ()
        # The asker knows the paths of its own calls of these.
        writers = (naming - {asker.path} if word in _PATH_WRITERS else naming for word in words)
        is_written = any(
            each.intersection(self._project.mentioning(word)) for each, word in zip(writers, words, strict=True)
        )
        return None if is_written else outline

    def traffic(self, asker: Program) -> list[Traffic]:
        here = self._spelled(Text(""), asker.path)
        scripts = {script for word in _TRAFFIC_WORDS for script in self._project.mentioning(word)} - {asker.path}
        return [
            Traffic(Use[each.use], Text(each.pattern), here.distance(script))
            for script in sorted(sorted(scripts), key=here.distance)
            for each in summary_of(script, self._project, model_files).transfers
        ]

    def loaded(self, load: Call, asker: Program) -> Network | None:
        return loaded_network(load, asker)

    def _has_importer(self, module: Path, name: str, does: Callable[[Usage], bool], *, is_test: bool) -> bool:
        """Whether a likely importer may do something with one of a module's names."""
        if (census := self._project.census_around(module)) is None:
            return True
        observers = Observers(module, self._project, census, is_by_name=True)
        return any(observers.may(path, does) for path in observers.holding(name) if is_test_file(path.name) == is_test)

    def _usages(self, word: str) -> Iterator[Usage]:
        return filter(None, (USAGES.of(path, self._project) for path in self._project.mentioning(word)))

    def _nearest_writers(self, read: ScriptPath) -> list[_End]:
        if read not in self._nearest:
            self._nearest[read] = self._search(read)
        return self._nearest[read]

    def _search(self, read: ScriptPath) -> list[_End]:
        """Looks in the reader's folder, then below it, and then likewise in each folder above."""
        scripts = [each for each in self._candidates(read, WRITES) if not is_test_file(each.name)]
        summaries, searched = self._within_budget(scripts), 0
        for size in Counter(map(read.distance, scripts)).values():
            # A writer is only the nearest if all the others at that distance are known.
            if (searched := searched + size) > _MAX_SCRIPTS or len(ring := list(islice(summaries, size))) < size:
                break
            found = [
                (likeness, script, each)
                for script, transfers in ring
                for each in transfers
                if each.is_written
                and (likeness := read.likeness(self._spelled(Text(each.pattern), script))) is not None
            ]
            if found:
                best = min(likeness for likeness, _, _ in found)
                return _without_helpers([(script, each) for likeness, script, each in found if likeness is best])
        return []

    def _within_budget(self, scripts: list[Path]) -> Iterator[tuple[Path, list[Transfer]]]:
        """Yields the first scripts with their transfers, until they have been too many or too much work."""
        effort = 0
        for script in scripts[:_MAX_SCRIPTS]:
            summary = summary_of(script, self._project)
            yield script, summary.transfers
            if (effort := effort + summary.effort) > _MAX_EFFORT:
                return

    def _candidates(self, path: ScriptPath, mark: str) -> list[Path]:
        """Returns the other scripts whose text allows that they write, or read, the path, nearest first."""
        scripts = self._project.naming_file(path.script, mark, path.words) if path.end else []
        return sorted((each for each in scripts if each != path.script), key=path.distance)

    def _files(self, ends: list[_End], asker: Program) -> Iterator[SavedFile]:
        for script in dict(ends):
            if script not in self._route and (program := self._program(script, asker)):
                yield from (each for each in shared_files(program) if (script, Transfer.of(each)) in ends)

    def _program(self, script: Path, asker: Program) -> Program | None:
        version, known = asker.keras_version, self._programs.setdefault(script, {})
        if version not in known and (twin := next(iter(known.values()), None)):
            known[version] = twin.on_keras(version)
        elif version not in known and (tree := self._project.load(script)):
            known[version] = asker.neighbour(tree, self._project, SavedFiles(self._project, (*self._route, script)))
        return known.get(version)

    def _spelled(self, path: Text, script: Path) -> ScriptPath:
        return ScriptPath(path, script, self._project.settings.root)


def _without_helpers(ends: list[_End]) -> list[_End]:
    """Leaves out a module's own view of a function that a script calls, since the script knows what is saved."""
    reached = {each.call for script, each in ends if each.is_run or not each.call.startswith(f"{script}:")}
    return [
        (script, each)
        for script, each in ends
        if each.is_run or each.call not in reached or not each.call.startswith(f"{script}:")
    ]
