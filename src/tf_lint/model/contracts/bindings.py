"""Calls whose arguments do not match the parameters: unknown, doubled, surplus or missing ones."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Set
from dataclasses import replace
from functools import cache

from tf_lint.core.bilingual import listed
from tf_lint.core.spelling import misspelt
from tf_lint.library import contracts, table
from tf_lint.library.callers import TRANSPARENT_DECORATORS
from tf_lint.library.externals import is_layer_call
from tf_lint.library.layers import INPUT
from tf_lint.library.program import Program
from tf_lint.library.registry import array_names
from tf_lint.library.results import MODEL, SEQUENTIAL
from tf_lint.library.saving import MODEL_COPIERS
from tf_lint.library.sorts import Sort
from tf_lint.library.spellings import SUPPORTED, VERSIONS
from tf_lint.model.breaches import Breach
from tf_lint.model.contracts.callees import Callee, is_one_of_several, library_callees, outdated_keywords, written
from tf_lint.model.contracts.owners import is_assigned, only_base
from tf_lint.model.contracts.things import thing_of
from tf_lint.model.tensors.kinds import holds_symbolic
from tf_lint.syntax import nodes
from tf_lint.trace.binding import Binding, Signature
from tf_lint.trace.definitions import Class, Function, function_of
from tf_lint.trace.events import Argument, Call, FunctionDefined
from tf_lint.trace.interpreter.records import fields_of
from tf_lint.trace.paths import open_branches, tested_around
from tf_lint.trace.values import Container, Instance

# Keras fills these in, or leaves them out, as a layer's `call` needs.
_CONTEXT = frozenset({"training", "mask"})
# What `loss(...)`, `metric(...)` and `layer(...)` hand their arguments to.
_CALLED = {"keras.losses.Loss": "__call__", "keras.metrics.Metric": "update_state", "keras.layers.Layer": "call"}

_CLASS_TESTS = ("builtins.isinstance", "builtins.hasattr")

# A base class takes these, so they stand for no parameter of a layer's own.
_INHERITED = frozenset({"name", "dtype", "trainable", "input_shape", "input_length"})
# The releases of these agree on how many arguments may come by position.
_SETTLED = ("absl", "builtins", "json", "sklearn")
# These take their sizes or bounds in several ways, but not none.
_NEVER_BARE = {
    "numpy.ndarray.reshape": "shape",
    "numpy.ndarray.astype": "dtype",
    "numpy.arange": "stop",
    "numpy.concatenate": "arrays",
    "numpy.where": "condition",
    "tensorflow.data.Dataset.zip": "datasets",
}

# These declare no signature. Each with the number of its operands.
_UFUNCS = {
    **dict.fromkeys(array_names("abs ceil cos exp floor isnan log log1p sign sin sqrt square tanh", ""), 1),
    **dict.fromkeys(array_names("add divide equal matmul maximum minimum multiply power subtract", ""), 2),
}
_INSISTED = {
    "keras.layers.CategoryEncoding": ("num_tokens",),
    "tensorflow.nn.sigmoid_cross_entropy_with_logits": ("labels", "logits"),
}
_ONE, _SOME = Signature(("value",), required=("value",)), Signature(("value",), required=("value",), has_varargs=True)
_GROWING = ("append", "extend")
# Python declares no signature for most of these.
_BUILTIN_METHODS = {
    **dict.fromkeys(_GROWING, (Sort.LIST, _ONE)),
    **dict.fromkeys(("count", "index"), (Sort.LIST | Sort.STR | Sort.TUPLE, _SOME)),
    **dict.fromkeys(("endswith", "find", "startswith"), (Sort.STR, _SOME)),
    "get": (Sort.DICT, _SOME),
    "join": (Sort.STR, _ONE),
    "replace": (Sort.STR, Signature(("old", "new"), required=("old", "new"), has_varargs=True)),
    "sort": (Sort.LIST, Signature(has_kwargs=True)),
    "write": (Sort.FILE, _ONE),
}
# A protocol buffer takes its fields only by keyword.
_PROTOS = {
    f"tensorflow.train.{name}" for name in ("BytesList", "Example", "Feature", "Features", "FloatList", "Int64List")
}


class UnmatchedArgument(Breach):
    def is_reported(self, program: Program) -> bool:
        """A module that the file imports may put another function in the callee's place."""
        written = self.event.node.function if isinstance(self.event, Call) else None
        name = written.name if isinstance(written, nodes.Attribute) else None
        return super().is_reported(program) and not (name and is_assigned(name, program))

    @classmethod
    def search(cls, program: Program) -> Iterator[Breach]:
        for callee in library_callees(program):
            found = (
                replace(each, versions=each.versions or callee.versions, flavor=callee.flavor)
                for each in _library(callee, program)
            )
            yield from (each for each in found if _is_sure(each, callee) and not _is_dispatched(each, program))
        yield from _on_builtins(program)
        for call in program.all(Call):
            if call.is_reachable and (breaches := list(_project(call))) and not is_one_of_several(call, program):
                yield from () if _is_class_tested(call) else breaches


def _on_builtins(program: Program) -> Iterator[Breach]:
    for call in program.method_calls(*_BUILTIN_METHODS):
        sorts, signature = _BUILTIN_METHODS[call.method or ""]
        is_plain = call.name is None and call.is_whole and call.is_local and not (call.has_rivals or call.is_own)
        if is_plain and call.receiver and (breach := _miscounted(call, call.method or "", call.bound_to(signature))):
            held = Sort.LIST if call.method in _GROWING and isinstance(call.receiver, Container) else Sort.UNKNOWN
            yield from [breach] if (held or thing_of(call.receiver, program).sorts) & sorts else []


def _is_class_tested(call: Call) -> bool:
    """Whether a test around the call asks what its receiver is, so that it may be meant for another class."""
    if not isinstance(receiver := call.receiver, Instance):
        return False
    tested = tested_around(call.place)
    return any(
        each is receiver.cls or (each.origin and each.origin.name in _CLASS_TESTS and receiver in each.origin.values)
        for each in tested
    )


def _is_sure(breach: Breach, callee: Callee) -> bool:
    """Only one release of the other libraries was read, so only what no other release is likely to take counts."""
    if callee.root in ("numpy", *table.ROOTS):
        made = callee.call.receiver.origin if callee.call.receiver else None
        is_bare_copy = made is not None and made.name in MODEL_COPIERS and not callee.call.arguments
        is_bare = breach.message == "missing" and callee.name in _NEVER_BARE
        return callee.is_exact or is_bare or is_bare_copy or breach.meant is not None
    if breach.message == "unknown":
        return misspelt(breach.word, breach.candidates) is not None
    return callee.root in _SETTLED or (breach.message == "missing" and callee.name != "yaml.load")


def _is_dispatched(breach: Breach, program: Program) -> bool:
    """Whether the keyword is written in a call of one of several classes, of which only another may get it."""
    writers = (each for each in breach.event.callers() if breach.node in each.node.arguments)
    return any(is_one_of_several(each, program) or _is_chosen_within(each, breach) for each in writers)


def _is_chosen_within(writer: Call, breach: Breach) -> bool:
    """Whether the helper that gets the keyword may hand it to another class, as a factory does by a name."""
    return not misspelt(breach.word, breach.candidates) and any(open_branches(breach.event.place, writer.place))


def _library(callee: Callee, program: Program) -> Iterator[Breach]:
    call, name, versions = callee.call, callee.name, callee.versions
    keywords = {each.keyword: each for each in call.arguments if each.keyword}
    outdated = [keyword for keyword in keywords if (call, keyword) in outdated_keywords(program)]
    refused = {
        keyword: refusal.candidates
        for keyword in keywords
        if keyword not in outdated and (refusal := contracts.refused_keyword(name, keyword, versions))
    }
    if call.is_method(MODEL, "__call__"):
        # A model hands other keywords on to those of its layers that have registered them.
        refused |= {each: tuple(_CONTEXT) for each in keywords if each not in _CONTEXT and misspelt(each, _CONTEXT)}
    if breach := _without_init(call):
        yield breach
        return
    for keyword, candidates in refused.items():
        yield from _unknown(call, callee.title, keywords[keyword], candidates)
    if refused or outdated or not call.is_local:
        return
    if call.is_whole and (needed := _needed_by_hand(name, _filled(call))):
        yield replace(_missing(call, callee.title, [needed]), versions=SUPPORTED)
        return
    if name in _PROTOS and call.positional:
        details = {"callee": callee.title, "most": 0, "given": len(call.positional)}
        yield UnmatchedArgument("surplus", call, call.positional[0].node, details=details)
        return
    if (
        call.is_whole
        and name in _NEVER_BARE
        and not call.positional
        and keywords.keys() <= {"axis", "dtype"} - {_NEVER_BARE[name]}
    ):
        yield _missing(call, callee.title, [_NEVER_BARE[name]])
        return
    if name == "numpy.where" and call.is_whole and len(call.arguments) == 2:
        yield _missing(call, callee.title, ["y"])
        return
    if callee.root == "numpy" and call.is_whole and len(call.arguments) < _UFUNCS.get(name, 0):
        yield _missing(call, callee.title, ["x2" if call.arguments else "x"])
        return
    found = (_miscounted(call, callee.title, call.bound_to(each)) for each in _signatures(callee))
    if (first := next(found, None)) and all(found):
        yield first


def _without_init(call: Call) -> Breach | None:
    """A model whose `__init__` is misspelt takes its own arguments for the ends of a Functional model."""
    cls = call.callee
    if not (isinstance(cls, Class) and call.positional and cls.derives_from(MODEL)) or holds_symbolic(call.values[0]):
        return None
    name = next((each for each in cls.node.bound if each.startswith("_") and misspelt(each, ["__init__"])), None)
    if not (name and (method := cls.method(name)) and method.passed_parameters):
        return None
    return UnmatchedArgument("no-init", call, word=name, details={"callee": cls.name}, related=[_definition(method)])


def _filled(call: Call) -> set[str]:
    """Returns the parameters that it gives. An `Input` takes a written `None` for no shape."""
    given = call.binding.given
    return {name for name in given if not (call.name == INPUT and call.is_literal(name) and call.lacks(name))}


def _needed_by_hand(name: str, given: Set[str]) -> str | None:
    """Returns a parameter that is optional by its signature, but that Keras 3 insists on."""
    if name == MODEL and len(absent := {"inputs", "outputs"} - given) == 1:
        return absent.pop()
    if name in (f"{MODEL}.fit", f"{SEQUENTIAL}.fit") and "x" not in given:
        return "x"
    if name == "tensorflow.where" and len(absent := {"x", "y"} - given) == 1:
        return absent.pop()
    if lacking := [each for each in _INSISTED.get(name, ()) if each not in given]:
        return lacking[0]
    has_shape = any("shape" in each or each in ("tensor", "type_spec") for each in given)
    return "shape" if name == INPUT and not has_shape else None


def _signatures(callee: Callee) -> list[Signature]:
    """Returns the signature that each version holds the call to, or nothing unless they all do."""
    call = callee.call
    if call.method != "__call__" or call.receiver is None:
        return contracts.enforced_signatures(callee.name, callee.versions)
    method = next((method for base, method in _CALLED.items() if call.receiver.is_a(base)), None)
    if method is None:
        return []
    if call.receiver.is_a(MODEL):
        has_input = any(each.keyword not in _CONTEXT for each in call.arguments)
        return [] if has_input else [Signature(("inputs",), required=("inputs",))]
    declared = contracts.declared_signatures(callee.name.removesuffix("__call__") + method, callee.versions)
    return [_without_context(each) for each in declared]


def _project(call: Call) -> Iterator[Breach]:
    target = call.callee
    if isinstance(target, Instance):
        if not target.cls.find("__call__"):
            yield from _own_layer(call, target)
            return
        function, title = target.cls.method("__call__"), target.cls.name
    elif isinstance(target, Class):
        function, title = target.method("__init__"), target.name
        if call.is_refused and function is None:
            yield from _mismatches(call, title, Signature(tuple(fields_of(target))), [])
    else:
        function = function_of(target)
        title = function.name if function else ""
    # An object that is known only by an annotation may be of a subclass with other parameters.
    receiver = call.receiver
    is_annotated = isinstance(receiver, Instance) and receiver.call is None and receiver is not call.frame.receiver
    if function and call.is_refused and not (is_annotated or function.is_stub):
        is_bound = not isinstance(target, Function)
        yield from _mismatches(call, title, Signature.of(function.node.parameters[is_bound:]), [_definition(function)])


def _own_layer(call: Call, layer: Instance) -> Iterator[Breach]:
    function = layer.cls.method("call")
    if (
        function
        and is_layer_call(call)
        and only_base(layer.cls)
        and {*function.decorator_names} <= TRANSPARENT_DECORATORS
    ):
        signature = _without_context(Signature.of(function.passed_parameters))
        for breach in _mismatches(call, f"{layer.cls.name}.call", signature, [_definition(function)]):
            # Early releases name the first argument themselves, whatever `call` names it.
            yield replace(breach, versions=VERSIONS, flavor=call.flavor) if breach.word == "inputs" else breach


@cache
def _without_context(signature: Signature) -> Signature:
    required = tuple(name for name in signature.required if name not in _CONTEXT and not name.endswith("_mask"))
    return replace(signature, required=required, keyword_only=(*signature.keyword_only, *_CONTEXT))


def _definition(function: Function) -> FunctionDefined:
    return FunctionDefined(function.node, function.place, 0, function)


def _mismatches(call: Call, title: str, signature: Signature, related: list[FunctionDefined]) -> Iterator[Breach]:
    binding = call.bound_to(signature)
    found: list[Breach] = []
    for keyword in () if signature.has_kwargs else binding.unknown:
        found += _unknown(call, title, binding.given[keyword], (*signature.positional, *signature.keyword_only))
    if not found and (breach := _miscounted(call, title, binding)):
        found.append(breach)
    return (replace(each, related=related) for each in found)


def _unknown(call: Call, title: str, argument: Argument, parameters: Collection[str]) -> Iterator[Breach]:
    """A keyword that came by `**kwargs` is reported where it is written."""
    source, writer = (argument, call) if argument.node else written(argument, call)
    if source.keyword != argument.keyword:
        source, writer = argument, call
    # With `**`, a keyword may be there on some paths only.
    if writer.is_local and (argument.node or not call.has_hidden_keywords):
        breach = UnmatchedArgument(
            "unknown",
            call,
            source.node or writer.node,
            details={"callee": title},
            word=argument.keyword or "",
            candidates=set(parameters) - call.binding.given.keys(),
        )
        # Keywords that resemble none of its own were meant for another function.
        yield breach if breach.meant else replace(breach, cause=writer.node)


def _miscounted(call: Call, title: str, binding: Binding[Argument]) -> Breach | None:
    if binding.doubled and (node := binding.given[binding.doubled[0]].node):
        return UnmatchedArgument("doubled", call, node, details={"callee": title}, word=binding.doubled[0])
    if binding.surplus and not binding.signature.has_varargs:
        details = {"callee": title, "most": len(binding.signature.positional), "given": len(call.positional)}
        return UnmatchedArgument("surplus", call, binding.surplus[0].node, details=details)
    # An undeclared keyword that the call takes may be another name for a parameter.
    is_renamed = any(keyword not in _CONTEXT | _INHERITED for keyword in binding.unknown) and not function_of(
        call.callee
    )
    return _missing(call, title, binding.missing) if binding.missing and not is_renamed else None


def _missing(call: Call, title: str, names: list[str]) -> Breach:
    return UnmatchedArgument("missing", call, details={"callee": title, "names": listed(names)})
