"""Loading a file that the program was meant to write first. An earlier run may have left one, so it need not raise."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

from tf_lint.core.spelling import misspelt
from tf_lint.library import saving
from tf_lint.library.calls.stored import CHANGING_FOLDERS, written_paths
from tf_lint.library.preparation import FOLDER_LOADERS, TABLE_READERS
from tf_lint.library.program import Program
from tf_lint.library.saving import Use
from tf_lint.model.artifacts.artifacts import Artifact, artifacts
from tf_lint.model.lifetimes import holders
from tf_lint.model.needs.needs import Unmet
from tf_lint.model.network.networks import network_of
from tf_lint.model.training.trainings import Fit
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call, Store
from tf_lint.trace.lineage import lineage
from tf_lint.trace.paths import open_branches
from tf_lint.trace.references import mentions
from tf_lint.trace.text import is_same_path, text_of
from tf_lint.trace.values import Value

_READERS = (
    *TABLE_READERS, *FOLDER_LOADERS, "PIL.Image.open", "builtins.open", "keras.utils.load_img", "numpy.load",
    "os.listdir", "tensorflow.data.TFRecordDataset", "tensorflow.data.TextLineDataset", "tensorflow.io.read_file",
    "tensorflow.lite.Interpreter", "tensorflow.data.Dataset.list_files", "cv2.imread", "glob.glob", "pandas.read_json",
)  # fmt: skip
# Each with the position of its path.
_WRITERS = {
    **dict.fromkeys((f"numpy.{name}" for name in ("save", "savetxt", "savez", "savez_compressed")), 0),
    **dict.fromkeys(("joblib.dump", "keras.models.save_model", "tensorflow.saved_model.save"), 1),
}
_LOADERS = {
    **dict.fromkeys((*TABLE_READERS, "PIL.Image.open", "joblib.load", "keras.utils.load_img", "numpy.load"), 0),
    **{name: position for name, (use, _, position) in saving.FUNCTIONS.items() if use in saving.READERS},
}
_WRITING_METHODS = ("export", "save", "save_weights", "to_csv", "write_bytes", "write_text")
_PATH_METHODS = ("glob", "iterdir", "read_bytes", "read_text", "rglob")
_PATH_KEYWORDS = (None, "directory", "model_path")


@dataclass(frozen=True, eq=False)
class MissingFile(Unmet):
    errors: ClassVar[tuple[str, ...]] = ("FileNotFoundError",)


def file_needs(program: Program) -> Iterator[Unmet]:
    for file in artifacts(program, *saving.READERS):
        call, path = file.call, file.path.exact
        if not path or call.run is not program.main.run or any(open_branches(call.place)):
            continue
        fits = [each for each in program.reachable(Fit) if each.call.run is call.run]
        is_trained = bool(fits) and all(
            each.call.precedes(call) and not any(open_branches(each.call.place)) for each in fits
        )
        writers = file.writers
        is_saving = any(each.is_written and each.call.precedes(call) for each in program.all(Artifact))
        if not (writers or is_trained or is_saving) or file.writers_elsewhere:
            continue
        if writers and all(_is_idle(each) for each in writers):
            message = "idle-checkpoint" if is_trained else "untrained-checkpoint"
            yield Unmet(message, call, word=path, related=[writers[0].call], cause=path)
        elif is_trained and writers and all(_comes_too_late(each, file, fits) for each in writers):
            yield Unmet("written-later", call, word=path, related=[writers[0].call], cause=path)
        elif not writers:
            yield from _unwritten(file, path, fits)


def misspelt_paths(program: Program) -> Iterator[Unmet]:
    """Yields each read of a path that is not there, beside one of nearly its name that is, or that is written."""
    for call in (*program.calls_of(*_READERS), *program.method_calls("flow_from_directory", *_PATH_METHODS)):
        given = call.values[0] if call.arguments and call.arguments[0].keyword in _PATH_KEYWORDS else None
        given = call.receiver if call.method in _PATH_METHODS else given
        # Of a pattern, only the folders before the first wildcard are looked for.
        path = re.sub(r"[^/]*[*?[].*", "", text_of(given).exact or "").removeprefix("./").rstrip("/")
        if not (given and path and program.index) or any(open_branches(call.place, call.frame)):
            continue
        written = [name for each in written_paths(program) if (name := text_of(each).exact)]
        if path in (each.removeprefix("./") for each in written):
            continue
        meant = program.index.respelt(path, program) or misspelt(path, written)
        if (
            meant
            and _is_slip(path, meant)
            and not mentions(program, *CHANGING_FOLDERS, "exists", "isfile", "urlretrieve")
        ):
            yield MissingFile("no-file", call, word=path, candidates=[meant], details={"meant": meant}, cause=path)


def early_reads(program: Program) -> Iterator[Unmet]:
    """Yields each read of a file whose first write is the very next thing that the script does."""
    steps = [call for call in program.main_calls if call.is_local]
    writes = [(call, path) for call in steps if (path := _path_of(call, _WRITERS, _WRITING_METHODS))]
    for write, path in writes:
        statement = program.tree.enclosing(write.node, nodes.Statement) or write.node
        earlier = [call for call in steps if call.order < write.order and not _is_in(call, statement)]
        last = program.tree.enclosing(earlier[-1].node, nodes.Statement) if earlier else None
        is_first = next(each for each, other in writes if other is path or is_same_path(other, path)) is write
        for read in (call for call in earlier if last and _is_in(call, last)):
            source = _path_of(read, _LOADERS, ("load_weights", "read_bytes", "read_text"))
            if not (source and is_first and is_same_path(source, path) and read.place is write.place):
                continue
            # What is read may be changed and written back, and a loop or a test may know of an earlier run.
            is_reused = {read.result, read.receiver} & {*lineage(*write.values), write.receiver} - {path, None}
            is_changed = any(read.order < each.order < write.order for each in program.events(Store))
            if not (
                is_reused or is_changed or read.doubts() or (write.receiver and read.result in lineage(write.receiver))
            ):
                yield Unmet("read-early", read, related=[write], cause=text_of(path).exact or read)


def _is_in(call: Call, code: nodes.Node) -> bool:
    return code.start <= call.node.start < code.end


def _path_of(call: Call, functions: Mapping[str, int], methods: tuple[str, ...]) -> Value | None:
    if call.method in methods and not call.is_own:
        return call.receiver if call.method.endswith(("_bytes", "_text")) else next(iter(call.values), None)
    return next(iter(call.values[functions[str(call.name)] :]), None) if call.name in functions else None


def _is_slip(path: str, meant: str) -> bool:
    """Files that differ in a number, or in one letter for another as `x_train` and `y_train` do, are a family."""
    is_family = len(path) == len(meant) and sorted(path.lower()) != sorted(meant.lower())
    return not is_family and _letters(path) != _letters(meant)


def _is_idle(writer: Artifact) -> bool:
    """Whether it is a checkpoint that nothing is ever given."""
    callback, program = writer.call.result, writer.program
    if writer.use not in saving.CHECKPOINTS or writer.call.run is not program.main.run:
        return False
    is_hidden = any(not fit.callbacks.is_complete or callback in fit.callbacks.possible for fit in program.all(Fit))
    return not (is_hidden or holders(callback, program, None) or program.calls_on(callback))


def _comes_too_late(writer: Artifact, file: Artifact, fits: list[Fit]) -> bool:
    is_trained = writer.network is not None and any(fit.model is writer.network.value for fit in fits)
    # A save under a test may keep the better of the old model and the new.
    is_sure = is_trained and not any(open_branches(writer.call.place, writer.call.frame))
    return is_sure and writer.use not in saving.CHECKPOINTS and file.call.precedes(writer.call)


def _unwritten(file: Artifact, path: str, fits: list[Fit]) -> Iterator[Unmet]:
    program = file.program
    written = [each for each in program.all(Artifact) if each.is_written]
    # Files whose names differ in a number are those of other epochs or experiments.
    paths = {
        each.path.exact: each for each in written if each.path.exact and _letters(each.path.exact) != _letters(path)
    }
    if mentions(program, "shutil"):
        return
    if meant := misspelt(path, paths):
        if not any(each.path.exact == meant for each in artifacts(program, *saving.READERS)):
            yield Unmet("other-path", file.call, word=path, candidates=[meant], related=[paths[meant].call], cause=path)
    elif not written and not mentions(program, "save", "save_weights", "save_model", "ModelCheckpoint", "export"):
        last = fits[-1]
        if last.callbacks.is_complete and not last.callbacks.project_classes and _is_thrown_away(last, file):
            yield Unmet("never-written", file.call, word=path, related=[last.call], cause=path)


def _is_thrown_away(fit: Fit, file: Artifact) -> bool:
    """Whether the weights that it trains are never used: the file's replace them, or the model is not touched again."""
    program, model = fit.program, fit.model
    later = [call for call in (*program.calls_on(model), *program.calls_with(model)) if call.order > fit.call.order]
    if file.use is Use.LOAD_WEIGHTS and file.call.receiver is model:
        return min(later, key=lambda call: call.order) is file.call
    return not later and not holders(model, program, None) and network_of(model, program).construction is not None


def _letters(path: str) -> str:
    return "".join(each for each in path if not each.isdigit())
