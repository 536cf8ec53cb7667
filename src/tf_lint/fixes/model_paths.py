"""Fixes that change a model's path, or the way it is written."""

import re

from tf_lint.core.spans import Span
from tf_lint.fixes.builder import FixBuilder
from tf_lint.fixes.patch import Patch
from tf_lint.library import saving
from tf_lint.library.program import Program
from tf_lint.library.saving import Format, Use
from tf_lint.model.agreement import is_of_one_kind
from tf_lint.model.artifacts.artifacts import Artifact, artifacts
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import string_of
from tf_lint.trace.lineage import earliest
from tf_lint.trace.values import Computed, Result, Value

_OLD_SUFFIX = re.compile(r"(?:\.weights)?\.(?:h5|hdf5?|keras|ckpt|model|tf)$|/?$")
_FORMAT_OPTIONS = ("include_optimizer", "save_format", "save_traces")


def change_suffix(file: Artifact, fix: FixBuilder) -> Patch:
    """Returns the patch that gives the path the right suffix, wherever the linted file writes or reads it."""
    files = artifacts(file.program, *saving.ACCEPTED_SUFFIXES, Use.EXPORT)
    sharing = [each for each in files if each.path.parts[-1] == file.path.parts[-1]]
    kinds = (saving.FORMATS.get(each.use) for each in sharing if each.is_written)
    suffixes = {saving.WEIGHTS_SUFFIX if kind is Format.WEIGHTS else saving.KERAS_SUFFIX for kind in kinds}
    is_mixed = any(each.use in (Use.EXPORT, Use.UNKNOWN_CHECKPOINT) or not each.is_keras3 for each in sharing)
    has_other_reader = any(not each.is_written and not each.path.exact and each not in sharing for each in files)
    # Keras 2 wrote TensorFlow's formats to such a path, and a test for their files would silently fail ever after.
    misses_old_files = not file.path.ends_with(*saving.MODEL_SUFFIXES) and _looks_for_tf_formats(file.program)
    if len(suffixes) != 1 or is_mixed or has_other_reader or misses_old_files:
        return fix.impossible()
    suffix, patch = suffixes.pop(), fix.nothing()
    for each in sharing:
        patch += _rewrite_end(each, suffix, fix)
        if each.use in (Use.SAVE, Use.SAVE_WEIGHTS):
            patch += _drop_format_options(each, _FORMAT_OPTIONS, fix)
    return patch


def export_instead(file: Artifact, fix: FixBuilder) -> Patch:
    """Returns the patch that turns `model.save(path)` into `model.export(path)`."""
    call, function = file.call, file.call.node.function
    if call.name == "keras.models.save_model":
        model, path = (given.node if (given := call.argument(name)) else None for name in ("model", "filepath"))
        if model and path and call.lacks("signatures") and call.lacks("options"):
            return fix.replace(call.node, fix.code("{}.export({})", model.value, path.value))
    if call.method != "save" or call.is_super or not isinstance(function, nodes.Attribute):
        return fix.impossible()
    return fix.rename_attribute(function, "export") + _drop_format_options(file, (*_FORMAT_OPTIONS, "overwrite"), fix)


def _drop_format_options(file: Artifact, keywords: tuple[str, ...], fix: FixBuilder) -> Patch:
    call, kept = file.call, (None, "filepath", "model", "overwrite")
    unwanted = [argument for argument in call.node.arguments if argument.keyword in keywords]
    has_others = any(each.star or each.keyword not in (*kept, *keywords) for each in call.node.arguments)
    if has_others or len(call.positional) > (1 if call.method else 2):
        return fix.impossible()
    if unwanted and not (call.is_local and is_of_one_kind(call.node, file.program)):
        return fix.impossible()
    return fix.remove_argument(call.node, *unwanted) if unwanted else fix.nothing()


def _rewrite_end(file: Artifact, suffix: str, fix: FixBuilder) -> Patch:
    literal, old = final_literal(file.location, file.program), _OLD_SUFFIX.search(file.path.pattern)
    if literal is None or old is None:
        return fix.impossible()
    text = file.program.tree.text(literal).rstrip("\"'")
    if not text.endswith(old[0] or file.path.pattern[-2:]):
        return fix.impossible()
    end = literal.start + len(text)
    return fix.replace(Span(end - len(old[0]), end), suffix)


def final_literal(path: Value, program: Program) -> nodes.Expression | None:
    """Returns the string in the linted file that a path most likely ends with. The caller checks its text."""
    end = earliest(path, _last_part)
    if isinstance(end, Computed):
        return end.operation.node if isinstance(end.operation.node, nodes.FString) and end.operation.is_local else None
    # Constants are told apart by identity, since equal ones may be written in several places.
    written = (node for kind in (nodes.FString, nodes.BinaryOp, nodes.Constant) for node in program.tree.all(kind))
    node = next((node for node in written if any(each.value is end for each in program.readings(node))), None)
    last = node.right if isinstance(node, nodes.BinaryOp) else node
    return last if isinstance(last, nodes.Constant | nodes.FString) else None


def _last_part(path: Value) -> Value | None:
    if isinstance(path, Computed) and not isinstance(path.operation.node, nodes.FString):
        return path.operation.operands[0 if path.operation.operator == "%" else -1]
    if isinstance(path, Result):
        call = path.call
        return call.receiver if call.method == "format" or not call.positional else call.positional[-1].value
    return None


def _looks_for_tf_formats(program: Program) -> bool:
    """Returns whether the file names a part of a checkpoint or a SavedModel, such as `.index`, or reads one."""
    texts = (string_of(node) or "" for node in program.tree.all(nodes.Constant))
    is_named = any(part in text for text in texts if len(text.split()) == 1 for part in saving.TF_FORMAT_FILES)
    return is_named or any(call.is_local for call in program.calls_of(*saving.TF_CHECKPOINT_READERS))
