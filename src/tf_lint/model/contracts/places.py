"""Arguments that stand in the place of another: data for an axis, an object for a path, or a file in the wrong mode."""

from __future__ import annotations

import codecs
from collections.abc import Iterator

from tf_lint.library import contracts
from tf_lint.library.program import Program
from tf_lint.library.sorts import Sort
from tf_lint.library.tensor import TensorKind
from tf_lint.model.breaches import Breach
from tf_lint.model.contracts.callees import Callee
from tf_lint.model.contracts.things import thing_of
from tf_lint.model.contracts.values import WrongKind
from tf_lint.model.tensors.inference import inference_of, tensor_of
from tf_lint.model.tensors.kinds import tensor_kind
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import leaves
from tf_lint.trace.values import Const, Symbol, Value, constant

# The most axes that the value of such a parameter has.
_SMALL = {
    **dict.fromkeys(("depth", "num_classes"), 0),
    **dict.fromkeys(
        ("axis", "multiples", "newshape", "indices_or_sections", "num_or_size_splits", "perm", "reps", "shape"), 1
    ),
    "paddings": 2,
}
_ON_IMAGES = ("tensorflow.image.central_crop", "tensorflow.image.random_")
_PATHS = ("directory", "export_dir", "file", "filepath", "filepath_or_buffer", "model_path", "saved_model_dir")
_OPEN = "builtins.open"
# Which of its arguments is the file, whether the call writes it, and whether in bytes.
_FILE_USERS = {"json.dump": (1, True, False), "pickle.dump": (1, True, True), "pickle.load": (0, False, True)}
_MODE_LETTERS = frozenset("rwxabt+U")


def misplaced_arguments(callee: Callee, program: Program) -> Iterator[Breach]:
    call = callee.call
    signatures = contracts.declared_signatures(callee.name, callee.versions)
    names = signatures[0].positional if signatures else ()
    if len(call.positional) > 1 and len(names) > 1:
        first, second = (each.value for each in call.positional[:2])
        is_small = _is_too_large(second, names[1], program) and callee.root in ("keras", "numpy", "tensorflow")
        is_small |= callee.name.startswith(_ON_IMAGES) and _is_number(first) and _is_too_large(second, "shape", program)
        is_small |= names[1] == "axis" and _is_number(first) and Sort.SEVERAL in thing_of(second, program).sorts
        if (
            (is_small and _is_spelt_out(first))
            or _is_path_swapped(first, second, names, program)
            or _is_swapped(callee)
        ):
            details = {"callee": callee.title, "first": names[0], "second": names[1]}
            yield WrongKind("swapped", call, details=details)
            return
        if is_small and names[1] == "axis":
            yield WrongKind("unlisted", call, call.positional[1].node, details={"callee": callee.title})
            return
    if callee.name == "argparse.ArgumentParser.add_argument":
        strays = (each for each in call.positional if isinstance(each.value, Symbol) or _is_number(each.value))
        if (stray := next(strays, None)) and not (isinstance(stray.value, Symbol) and stray.value.root != "builtins"):
            yield WrongKind("object", call, stray.node, details={"callee": callee.title, "parameter": "name"})
    if callee.name == _OPEN:
        yield from _unopenable(call)
    if callee.name in _FILE_USERS:
        yield from _mode(call, callee.title, *_FILE_USERS[callee.name])


def _is_number(value: Value) -> bool:
    return isinstance(constant(value), int | float)


def _is_spelt_out(value: Value) -> bool:
    """Whether it is a number, or a shape in which one is written."""
    return any(map(_is_number, leaves(value)))


def _is_too_large(value: Value, parameter: str, program: Program) -> bool:
    x = inference_of(program).array(value) if parameter in _SMALL else None
    return x is not None and x.shape.min_rank > _SMALL[parameter] and x.shape.at(0) != 1


def _is_path_swapped(first: Value, second: Value, names: tuple[str, ...], program: Program) -> bool:
    """Whether a string stands beside the parameter for a path, which gets a library's object or an array."""
    pairs = ((first, second, names[0]), (second, first, names[1]))
    return any(
        name in _PATHS and isinstance(constant(other), str) and _is_no_path(given, program)
        for given, other, name in pairs
    )


def _is_no_path(value: Value, program: Program) -> bool:
    is_made = (
        value.origin is not None and tensor_kind(value) is TensorKind.ARRAY and tensor_of(value, program).shape.rank
    )
    return bool(is_made) or value.is_a("keras.layers.Layer", "tensorflow.train.Checkpoint")


def _is_swapped(callee: Callee) -> bool:
    first, second = callee.call.values[:2]
    if callee.name == _OPEN:
        path, mode = constant(first), constant(second)
        return isinstance(path, str) and {*path} <= _MODE_LETTERS and isinstance(mode, str) and "." in mode
    if callee.name in _FILE_USERS:
        return _opening(first) is not None and _opening(second) is None
    takes_number_later = callee.name == "random.sample" or callee.name.startswith("absl.flags.DEFINE_")
    return takes_number_later and _is_number(first)


def _unopenable(call: Call) -> Iterator[Breach]:
    for parameter, position, is_known in (("mode", 1, _MODE_LETTERS.issuperset), ("encoding", 3, _is_encoding)):
        argument = call.argument(parameter, position)
        if argument and isinstance(word := constant(argument.value), str) and not is_known(word):
            details = {"callee": "open", "parameter": parameter, "value": repr(word)}
            yield WrongKind("literal", call, argument.node, details=details)


def _is_encoding(name: str) -> bool:
    """Python has some only on Windows."""
    try:
        return name.lower() in ("ansi", "dbcs", "locale", "mbcs", "oem") or bool(codecs.lookup(name))
    except (LookupError, ValueError):
        return False


def _opening(value: Value) -> Call | None:
    return value.origin if value.origin and value.origin.name == _OPEN else None


def _mode(call: Call, title: str, position: int, writes: bool, is_binary: bool) -> Iterator[Breach]:
    opening = _opening(call.positional[position].value) if len(call.positional) > position else None
    given = (opening.value("mode", 1) or Const("r")) if opening and opening.is_whole else None
    if opening and isinstance(mode := constant(given), str) and {*mode} <= _MODE_LETTERS:
        can = "+" in mode or ("r" in mode) != writes
        if not can or ("b" in mode) != is_binary:
            details = {"callee": title, "mode": mode, "needed": "rw"[writes] + "b" * is_binary}
            yield WrongKind("mode", call, details=details, related=[opening])
