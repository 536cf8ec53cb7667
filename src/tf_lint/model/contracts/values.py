"""Arguments that the contracts table says are refused: strings, numbers and kinds of object."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tf_lint.core.bilingual import listed
from tf_lint.core.spelling import misspelt
from tf_lint.library import contracts
from tf_lint.library.contracts import Refusal, Stage
from tf_lint.library.externals import is_layer_call
from tf_lint.library.kinds import Kind
from tf_lint.library.layers import REGISTER, REGISTRIES
from tf_lint.library.objectives import LOSS, METRIC
from tf_lint.library.preparation import FOLDER_LOADERS
from tf_lint.library.program import Program
from tf_lint.library.results import LAYER, MODEL, OPTIMIZER
from tf_lint.library.sorts import Sort
from tf_lint.library.spellings import VERSIONS
from tf_lint.library.tensor import TensorKind
from tf_lint.model.breaches import Breach
from tf_lint.model.contracts.bindings import UnmatchedArgument
from tf_lint.model.contracts.callees import Callee, is_written_out, library_callees, written
from tf_lint.model.contracts.owners import class_named, function_named
from tf_lint.model.contracts.things import behaviour_behind
from tf_lint.model.tensors.kinds import is_tensor, tensor_kind
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import walk
from tf_lint.trace.events import Argument, Call
from tf_lint.trace.lineage import leaves
from tf_lint.trace.memo import remembered
from tf_lint.trace.paths import open_branches
from tf_lint.trace.places import Frame, RunKind
from tf_lint.trace.values import NONE, Const, Mapping, Sequence, Value, constant

_UNKNOWN = object()
_OBJECTS = {
    LAYER: Kind.LAYER,
    LOSS: Kind.LOSS,
    METRIC: Kind.LOSS,
    OPTIMIZER: Kind.OPTIMIZER,
}
_MESSAGES = {
    Kind.CLASS: "class",
    Kind.FUNCTION: "function",
    Kind.TENSOR: "tensor",
    Kind.SYMBOLIC: "tensor",
    **dict.fromkeys(_OBJECTS.values(), "object"),
}
_TRAINING = ("fit", "evaluate", "train_on_batch", "test_on_batch")
_MOST_CHOICES = 8
# Each of these takes one number for all axes, or one for each.
_PER_AXIS = ("dilation_rate", "kernel_size", "pool_size", "strides")
_WITH_NUMPY_DTYPE = (
    "keras.utils.pad_sequences",
    "numpy.genfromtxt",
    "numpy.loadtxt",
    "pandas.DataFrame.to_numpy",
    "pandas.Series.to_numpy",
)
# These parameters were not probed, and hand their value to the same look-up as one that was.
_LIKE = {
    ("keras.activations.get", "identifier"): ("keras.layers.Dense", "activation"),
    **{
        (f"keras.{owner}.compile", f"weighted_metrics{item}"): (f"keras.{owner}.compile", f"metrics{item}")
        for owner in ("Model", "Sequential")
        for item in ("", "[]")
    },
    **dict.fromkeys(((name, "dtype") for name in _WITH_NUMPY_DTYPE), ("numpy.zeros", "dtype")),
}


class RefusedValue(Breach):
    """A string that the callee does not know, or a number outside its range."""

    @classmethod
    def search(cls, program: Program) -> Iterator[Breach]:
        yield from (each for each in refused_arguments(program) if isinstance(each, cls))
        failed = {each.event for each in refused_arguments(program)}
        for callee in library_callees(program):
            yield from _out_of_range(callee, program) if callee.call.is_local and callee.call not in failed else ()
        fits = (call for call in program.method_calls("fit") if call.is_method(MODEL) and not call.is_own)
        for call in (*fits, *program.calls_of(*FOLDER_LOADERS)):
            given = call.argument("validation_split")
            share = constant(given.value) if given and call.lacks("validation_data") else None
            if given and isinstance(share, int | float) and not 0 <= share <= 1:
                yield cls("split", call, given.node if call.is_local else None, details={"value": share})


class WrongKind(Breach):
    """Something of another kind than its place needs. `MisplacedKind` finds them all."""


@dataclass(frozen=True)
class _Given:
    """An argument, or one item of it."""

    callee: Callee
    argument: Argument
    parameter: str
    """`metrics[]` for an item of `metrics`."""
    value: Value

    def refusal(self, plain: object = _UNKNOWN, parameter: str | None = None) -> Refusal | None:
        """Returns the refusal of its own value, or of another in its place or in another parameter."""
        callee = self.callee
        given = callee.call.binding.given if callee.call.is_whole else None
        asked = _plain(self.value, callee) if plain is _UNKNOWN else plain
        name, parameter = _LIKE.get((callee.name, self.parameter), (callee.name, parameter or self.parameter))
        return contracts.refused_value(name, parameter, asked, callee.versions, given=given)


@remembered
def refused_arguments(program: Program) -> list[Breach]:
    found: list[Breach] = []
    for callee in library_callees(program):
        refused = [(each, refusal) for each in _arguments(callee) if (refusal := each.refusal())]
        breaches = [breach for each, refusal in refused if (breach := _breach(each, refusal, program))]
        is_misplaced = len(breaches) > 1 or any(isinstance(each, WrongKind) for each in breaches)
        if is_misplaced and (swap := _swap(refused[0][0])):
            breaches = [swap]
        # An argument in the wrong place shifts those after it, so only the first of a wrong kind is a cause.
        if misplaced := next((each for each in breaches if isinstance(each, WrongKind)), None):
            breaches = [misplaced]
        exact = (each for each in breaches if callee.is_exact or each.meant)
        found += [replace(each, versions=callee.versions, flavor=callee.flavor) for each in exact]
    return found


def _out_of_range(callee: Callee, program: Program) -> Iterator[Breach]:
    """Yields the fractions and the misspelt words that the demands table says a plain function refuses."""
    call, behaviour = callee.call, behaviour_behind(callee.call, program)
    signatures = contracts.declared_signatures(callee.name, callee.versions) if behaviour else []
    for parameter, argument in call.bound_to(signatures[0]).given.items() if signatures else ():
        plain, node = constant(argument.value), argument.node
        if not (behaviour and node and plain and (demand := behaviour.demands.get(parameter))):
            continue
        details: dict[str, object] = {"callee": callee.title, "parameter": parameter, "value": repr(plain)}
        if isinstance(plain, str):
            is_refused = plain not in demand.words and misspelt(plain, demand.words) is not None
            message, word = "string", plain
        else:
            is_refused = not 0 <= plain <= 1 and (Sort.NEGATIVE if plain < 0 else Sort.ABOVE_ONE) in demand.whole
            message, word = "range", ""
        if is_refused and _is_certain(argument.value, argument, call, call):
            yield RefusedValue(
                message, call, node.value, details=details, word=word, candidates=demand.words, versions=VERSIONS
            )


def comes_of_a_failure(value: Value, program: Program) -> bool:
    """Whether the call that made it is refused, so that nothing more should be said of it."""
    return any(each.event is value.origin for each in (*program.all(UnmatchedArgument), *refused_arguments(program)))


def _arguments(callee: Callee) -> Iterator[_Given]:
    parameters = contracts.checked_parameters(callee.name, callee.versions) | {
        each for name, each in _LIKE if name == callee.name
    }
    bindings = [
        callee.call.bound_to(each) for each in contracts.declared_signatures(callee.name, callee.versions) if parameters
    ]
    for name, argument in bindings[0].given.items() if bindings and not bindings[0].fails else ():
        if any(each.given.get(name) is not argument for each in bindings):
            continue
        value = argument.value
        if name in parameters:
            yield _Given(callee, argument, name, value)
        if isinstance(value, Sequence) and name in _PER_AXIS and name in parameters:
            numbers = (item for item in value.items if type(constant(item)) is int and constant(item) == 0)
            yield from (_Given(callee, argument, name, item) for item in numbers)
        elif isinstance(value, Sequence) and value.kind != "set" and f"{name}[]" in parameters:
            yield from (_Given(callee, argument, f"{name}[]", item) for item in value.items)
        elif isinstance(value, Sequence | Mapping) and name in ("loss", "metrics"):
            # With several outputs, each has a loss and metrics of its own.
            words = (leaf for leaf in leaves(value) if isinstance(constant(leaf), str))
            yield from (_Given(callee, argument, name if name == "loss" else "metrics[]", word) for word in words)


def _plain(value: Value, callee: Callee) -> object:
    """Returns the Python literal or the `Kind` that the table can be asked about."""
    if isinstance(value, Const):
        return value.value
    if isinstance(value, Sequence):
        return tuple(map(constant, value.items)) if value.is_exact and value.kind != "set" else _UNKNOWN
    if not callee.name.startswith("keras."):
        return _UNKNOWN
    if class_named(value):
        return Kind.CLASS
    if function_named(value):
        return Kind.FUNCTION
    if tensor_kind(value) is TensorKind.SYMBOLIC:
        return Kind.SYMBOLIC
    if (
        value.origin
        and is_layer_call(value.origin)
        and (not value.origin.body or is_tensor(value.origin.returned or NONE))
    ):
        return Kind.TENSOR
    return next((kind for base, kind in _OBJECTS.items() if value.is_a(base)), _UNKNOWN)


def _breach(given: _Given, refusal: Refusal, program: Program) -> Breach | None:
    call, value = given.callee.call, given.value
    source, writer = written(given.argument, call)
    if not writer.is_local or not _is_certain(value, source, writer, call):
        return None
    if (refusal.stage is Stage.FIRST_USE and not _is_used(call, program)) or (
        refusal.is_extensible and _may_be_registered(value, refusal, program)
    ):
        return None
    parts = walk(source.node.value) if source.node else ()
    readings = ((part, program.readings(part)) for part in parts if isinstance(part, nodes.Expression))
    node = next((part for part, found in readings if any(each.value == value for each in found)), None)
    plain = _plain(value, given.callee)
    details = {"callee": given.callee.title, "parameter": given.parameter.removesuffix("[]"), "value": repr(plain)}
    kind, message, word, candidates = _described(given, plain, refusal)
    if message == "string":
        # Some checks let a word through only in capitals, which is no advice.
        details["choices"] = listed([each for each in candidates if not each.isupper()] or candidates)
        message = "choice" if 0 < len(candidates) <= _MOST_CHOICES else message
    elif message in ("percent", "float") and isinstance(plain, int | float):
        details["replacement"] = repr(round(plain / 100, 12) if message == "percent" else float(plain))
    at = node or (source.node.value if source.node else writer.node)
    related = [] if writer is call else [call]
    return kind(message, call, at, details=details, related=related, word=word, candidates=candidates, subject=value)


def _described(given: _Given, plain: object, refusal: Refusal) -> tuple[type[Breach], str, str, tuple[str, ...]]:
    """Returns the kind of breach, its message, the word that is wrong and those that would do."""
    items = f"{given.parameter}[]"
    if (
        refusal.kind
        and not given.refusal(parameter=items)
        and items in contracts.checked_parameters(given.callee.name, given.callee.versions)
    ):
        return WrongKind, "list", "", ()
    if isinstance(plain, Kind):
        return WrongKind, _MESSAGES[plain], class_named(given.value) or function_named(given.value) or "", ()
    if isinstance(plain, str):
        return (WrongKind, "literal", "", ()) if refusal.kind else (RefusedValue, "string", plain, refusal.candidates)
    if isinstance(plain, tuple):
        return (WrongKind, "literal", "", ()) if refusal.kind is Kind.NUMBERS else (RefusedValue, "length", "", ())
    if plain is None or isinstance(plain, bool) or all(map(given.refusal, (0.5, 1, 2))):
        return WrongKind, "literal", "", ()
    assert isinstance(plain, int | float)
    if 1 < plain < 100 and not given.refusal(plain / 100) and given.refusal(float(plain)) and given.refusal(int(plain)):
        return RefusedValue, "percent", "", ()
    if isinstance(plain, int) and not given.refusal(float(plain)):
        return RefusedValue, "float", "", ()
    is_whole_wanted = refusal.kind is Kind.FLOAT and not given.refusal(2)
    return RefusedValue, "whole" if is_whole_wanted else "range", "", ()


def _swap(first: _Given) -> Breach | None:
    """Returns one breach for two neighbouring positional arguments, if each would do in the other's place."""
    call = first.callee.call
    if first.argument not in call.positional or first.value is not first.argument.value or not call.is_local:
        return None
    index = call.positional.index(first.argument)
    for other in _arguments(first.callee):
        if (
            other.argument not in call.positional[index + 1 : index + 2]
            or _plain(other.value, other.callee) is _UNKNOWN
        ):
            continue
        if not first.refusal(parameter=other.parameter) and not other.refusal(parameter=first.parameter):
            details = {"callee": first.callee.title, "first": first.parameter, "second": other.parameter}
            return WrongKind("swapped", call, first.argument.node, details=details)
    return None


def _is_certain(value: Value, source: Argument, writer: Call, call: Call) -> bool:
    """Whether the value gets to the call. A `None` or a 0 is often a placeholder, which a test on the way keeps out."""
    is_literal = source.node is not None and is_written_out(source.node.value, writer.frame.tree)
    if value == NONE:
        return writer is call and source.node is not None and isinstance(source.node.value, nodes.Constant)
    if is_literal and writer is call:
        return True
    is_conditional = any(open_branches(call.place, writer.place if is_literal else None))
    is_placeholder = isinstance(value, Const) and not value.value and call.run.kind is not RunKind.MAIN
    return not is_conditional and (is_literal or not is_placeholder)


def _is_used(call: Call, program: Program) -> bool:
    """Whether what the call makes, or the model that it compiles, is put to work. An unknown caller is taken to."""
    if call.run.kind is not RunKind.MAIN or any(each.name == "__init__" for each in call.place.around(Frame)):
        return True
    if call.receiver and call.is_method(MODEL, "compile"):
        return any(each.method in _TRAINING and call.precedes(each) for each in program.calls_on(call.receiver))
    return bool(program.calls_on(call.result) or program.calls_with(call.result))


def _may_be_registered(value: Value, refusal: Refusal, program: Program) -> bool:
    """Whether the program, or a module that it imports, may give Keras this name."""
    # The decorator puts a package before the name, so it cannot register a misspelling of Keras's own.
    is_slip = misspelt(str(constant(value)), refusal.candidates)
    names = REGISTRIES if is_slip else (*REGISTRIES, REGISTER)
    if program.calls_of(*names) or any(call.name in names for call in program.import_calls()):
        return True
    # Another library's decorator may register what it decorates.
    trees = (program.tree, *program.imports.trees(program.tree))
    functions = (each for tree in trees for each in tree.all(nodes.FunctionDef))
    return any(each.decorators and each.name.id == constant(value) for each in functions)
