"""Names that must agree: those of layers, inputs and outputs, and the keys of dicts that TensorFlow makes."""

from collections.abc import Collection, Iterator

from tf_lint.core.bilingual import listed
from tf_lint.core.spelling import misspelt
from tf_lint.library.calls.records import PARSERS
from tf_lint.library.calls.stored import record_fields
from tf_lint.library.calls.tables import NO_COLUMN
from tf_lint.library.program import Program
from tf_lint.library.readiness import FITS, INTERPRETER, PREDICTS, SCORES, TENSOR_DETAILS
from tf_lint.library.results import DATASET
from tf_lint.library.spellings import SUPPORTED
from tf_lint.library.tensor import single
from tf_lint.model.contracts.members import options_of
from tf_lint.model.needs.ini_files import ini_needs
from tf_lint.model.needs.logged import is_untouched, key_node, log_needs
from tf_lint.model.needs.needs import Unmet, model_runs, node_in
from tf_lint.model.needs.records import record_needs
from tf_lint.model.network.model_calls import has_own_step
from tf_lint.model.network.naming import Ports, given_names, inputs_of_model, layer_names_of, outputs_of_model
from tf_lint.model.tensors.inference import inference_of
from tf_lint.model.tensors.operations import failed_operations
from tf_lint.model.training.compiles import PER_OUTPUT, Compile
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import Tree, walk
from tf_lint.trace.events import Call, Lookup
from tf_lint.trace.memo import remembered
from tf_lint.trace.paths import open_branches
from tf_lint.trace.values import Element, Item, Mapping, Member, Value, constant


class UnknownKey(Unmet):
    @classmethod
    def search(cls, program: Program) -> Iterator[Unmet]:
        yield from log_needs(program)
        yield from _layers(program)
        yield from _entries(program)
        yield from _columns(program)
        yield from record_needs(program)
        yield from ini_needs(program)
        for call, network in model_runs(program, *FITS, *SCORES, *PREDICTS, "__call__"):
            if has_own_step(network.value):
                continue
            if inputs := inputs_of_model(network.as_built):
                yield from _inputs(call, inputs, program)
            compiled = Compile.of(network) if call.method in (*FITS, *SCORES) else None
            if compiled and (outputs := outputs_of_model(network)):
                yield from _objectives(call, compiled, outputs)
                yield from _labels(call, outputs, program)


def _layers(program: Program) -> Iterator[Unmet]:
    for call, network in model_runs(program, "get_layer"):
        key = constant(call.value("name"))
        names = layer_names_of(network.as_built) if isinstance(key, str) else None
        if names and isinstance(key, str) and not any(name.may_be(key) for name in names):
            related = [network.value.origin] if network.value.origin else []
            node = node_in(call, "name")
            yield Unmet(
                "layer", call, node, word=key, candidates=given_names(names), related=related, subject=network.value
            )


def _entries(program: Program) -> Iterator[Unmet]:
    for lookup in program.events(Lookup):
        key = lookup.key
        if isinstance(key, str) and (keys := _keys_of(lookup, key, program)) and key not in keys:
            details = {"keys": listed(keys)}
            yield Unmet(
                "entry", lookup, key_node(lookup), word=key, candidates=keys, details=details, subject=lookup.base
            )


def _columns(program: Program) -> Iterator[Unmet]:
    for step in failed_operations(program):
        if (
            step.mismatch
            and step.mismatch.kind == NO_COLUMN
            and not any(open_branches(step.event.place, step.event.frame))
        ):
            word, columns = str(step.mismatch.details["name"]), single(step.given).columns or ()
            # The columns are not listed, since in a file without a header they are a row of the user's data.
            yield Unmet("column", step.event, step.site, word=word, candidates=columns, cause=word)


def _keys_of(lookup: Lookup, key: str, program: Program) -> Collection[str]:
    """Returns all the keys of the dict that is looked into, if they are known."""
    holder, made = lookup.base, lookup.base.origin
    if isinstance(holder, Mapping):
        # Code that never ran here may fill in a dict of the program's, but not with a misspelling.
        keys = _exact_keys(holder)
        is_slip = lookup.run is program.main.run and not any(map(str.isdigit, key)) and len(key) > 2
        is_plain = is_slip and key not in keys and lookup.is_local and not any(open_branches(lookup.place))
        is_fixed = (
            is_plain
            and not _stores_items(program.tree)
            and not any(program.imports.summaries(program.tree, _registers))
        )
        return keys if is_slip and (is_fixed or misspelt(key, keys)) else ()
    if isinstance(holder, Member) and holder.name == "signatures" and misspelt(key, ["serving_default"]):
        return ["serving_default"]
    source = (
        holder.base.origin
        if isinstance(holder, Item)
        else holder.iterable.origin
        if isinstance(holder, Element)
        else None
    )
    if source and source.method in ("get_input_details", "get_output_details") and source.is_method(INTERPRETER):
        return TENSOR_DETAILS if is_untouched(holder, program) else ()
    if made and made.name == "numpy.load":
        return list(data) if isinstance(data := inference_of(program).data(holder), dict) else ()
    if fields := record_fields(holder, program):
        return fields if is_untouched(holder, program) else ()
    if made and made.name == "builtins.vars" and made.arguments and (parsing := made.values[0].origin):
        names = options_of(parsing, program) or set()
        names = names and names | {each.name or "" for each in program.stores_on(parsing.result)}
        return names if is_untouched(holder, program) and not any(open_branches(lookup.place, lookup.frame)) else ()
    if made and made.name in PARSERS and is_untouched(holder, program):
        return _exact_keys(made.value("features"))
    whole = holder.base if isinstance(holder, Item) else holder
    if isinstance(whole, Element) and whole.iterable.is_a(DATASET) and is_untouched(holder, program):
        data = inference_of(program).data(holder)
        return list(data) if isinstance(data, dict) else ()
    return ()


@remembered
def _stores_items(tree: Tree) -> bool:
    """Whether any of the file's code, run or not, may put something into a dict."""
    targets = walk(*(target for each in tree.all(nodes.Assign) for target in each.targets))
    is_updated = any(each.name in ("setdefault", "update") for each in tree.all(nodes.Attribute))
    keyed = (each.index for each in targets if isinstance(each, nodes.Subscript))
    return is_updated or not all(isinstance(index, nodes.Collection | nodes.Slice) for index in keyed)


def _registers(tree: Tree) -> bool:
    """Whether the file puts something into a dict that is a module's variable, as a registry's decorator does."""
    filled = [
        target.value
        for each in tree.all(nodes.Assign)
        for target in each.targets
        if isinstance(target, nodes.Subscript)
    ]
    filled += [each.value for each in tree.all(nodes.Attribute) if each.name in ("setdefault", "update")]
    roots = (each.value if isinstance(each, nodes.Attribute) else each for each in filled)
    bindings = (bound for each in roots if isinstance(each, nodes.Name) for bound in tree.scopes.bindings_of(each))
    return any(map(tree.scopes.is_module_level, bindings))


def _exact_keys(value: Value | None) -> list[str]:
    is_known = isinstance(value, Mapping) and value.is_exact
    return list(map(str, value.entries)) if is_known and isinstance(value, Mapping) else []


def _fed_keys(call: Call, part: int, program: Program) -> tuple[str, list[str]]:
    """Returns the argument that holds the features (0) or the labels (1), and their keys if they are a dict."""
    first = "inputs" if call.method == "__call__" else "x"
    data = call.value(first, 0) or next((each.value for each in call.positional), None)
    if data is None or not data.is_a(DATASET):
        return ("y", _exact_keys(call.value("y"))) if part else (first, _exact_keys(data))
    element = inference_of(program).element(data)
    parts = element if isinstance(element, tuple) else (element,)
    found = parts[part] if part < len(parts) else None
    return first, list(found) if isinstance(found, dict) else []


def _inputs(call: Call, inputs: Ports, program: Program) -> Iterator[Unmet]:
    argument, keys = _fed_keys(call, 0, program)
    missing = [name for name in inputs.given if name not in keys]
    if keys and missing:
        yield _unmatched("input", call, argument, keys, missing, inputs)


def _labels(call: Call, outputs: Ports, program: Program) -> Iterator[Unmet]:
    argument, keys = _fed_keys(call, 1, program)
    missing = [name for name in outputs.given if name not in keys]
    is_stray = not all(map(outputs.may_have, keys))
    if missing and is_stray and len(outputs) > 1 and program.is_keras3(call.flavor):
        yield _unmatched("labels", call, argument, keys, missing, outputs)


def _unmatched(message: str, call: Call, argument: str, keys: list[str], missing: list[str], ports: Ports) -> Unmet:
    """Returns a breach at the key that was meant for a missing name, or else at the whole dict."""
    strays = [key for key in keys if not ports.may_have(key)]
    word = next((key for key in strays if misspelt(key, missing)), "")
    details = {"missing": listed(missing), "keys": listed(keys)}
    return Unmet(
        message, call, node_in(call, argument, word), word=word, candidates=missing if word else (), details=details
    )


def _objectives(run: Call, compiled: Compile, outputs: Ports) -> Iterator[Unmet]:
    call, losses = compiled.call, _exact_keys(compiled.given("loss"))
    for argument in PER_OUTPUT:
        keys = _exact_keys(compiled.given(argument))
        strays = [key for key in keys if not outputs.may_have(key)]
        missing = [name for name in outputs.given if name not in keys]
        # Current Keras reads the keys of weights only beside a dict of losses for a list of outputs, and those of
        # metrics for several outputs.
        weighs_by_name = bool(losses and missing) and not outputs.is_dict
        is_read = argument == "loss" or (weighs_by_name if argument == "loss_weights" else len(outputs) > 1)
        for key in strays if is_read else ():
            yield Unmet(
                "output",
                run,
                node_in(call, argument, key),
                word=key,
                candidates=missing,
                details={"argument": argument},
                cause=(call.node, key),
                versions=SUPPORTED if outputs.is_dict else None,
                flavor=call.flavor,
            )
        if argument == "loss" and keys and missing and not (strays or outputs.is_dict):
            details, node = {"missing": listed(missing)}, node_in(call, argument)
            yield Unmet("partial", run, node, details=details, cause=call.node, versions=SUPPORTED, flavor=call.flavor)
