"""The builtins that the interpreter works out for itself."""

import math
from collections.abc import Callable

from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.trace.definitions import Class, Super
from tf_lint.trace.events import Call
from tf_lint.trace.interpreter import attributes, containers, folding, iteration, names
from tf_lint.trace.interpreter.functions import Actuals
from tf_lint.trace.interpreter.machine import Machine
from tf_lint.trace.interpreter.state import content
from tf_lint.trace.joins import join
from tf_lint.trace.lineage import leaves
from tf_lint.trace.values import (
    Const,
    Container,
    Instance,
    Mapping,
    Member,
    Result,
    Sequence,
    Symbol,
    Unknown,
    Value,
    constant,
)

Model = Callable[[Machine, Call, Actuals], Value | None]

_PURE: dict[str, Callable[..., object]] = {
    "builtins.abs": abs,
    "builtins.bool": bool,
    "builtins.float": float,
    "builtins.int": int,
    "builtins.max": max,
    "builtins.min": min,
    "builtins.str": str,
    "math.ceil": math.ceil,
    "math.floor": math.floor,
    "math.log2": math.log2,
    "math.sqrt": math.sqrt,
}
_PURE_TEXT_METHODS = frozenset({"lower", "upper", "strip", "startswith", "endswith"})
_ARRAYS = ("numpy.ndarray", "pandas.DataFrame", "pandas.Series")
_PLAIN_TYPES = {f"builtins.{kind.__name__}": kind for kind in (int, float, str, bool, tuple, list, set, dict)}
# A dict may hold itself.
_MAX_COPY_DEPTH = 3
_MODELS: dict[str, Model] = {}


def _models(*names: str) -> Callable[[Model], None]:
    return lambda model: _MODELS.update(dict.fromkeys(names, model))


def call_builtin(machine: Machine, name: str, call: Call, actuals: Actuals) -> Value | None:
    if actuals.has_hidden_positionals:
        return _columns(actuals.starred) if name == "builtins.zip" and len(call.node.arguments) == 1 else None
    if name in _PURE and not actuals.keywords:
        return _fold(_PURE[name], actuals.positional)
    model = _MODELS.get(name)
    return model(machine, call, actuals) if model else None


def call_text_method(text: str, method: str, actuals: Actuals) -> Value | None:
    return _fold(getattr(text, method), actuals.positional) if method in _PURE_TEXT_METHODS else None


def _columns(rows: Value | None) -> Value | None:
    """Returns what `zip(*rows)` yields, for an unknown number of tuples of one length."""
    if not isinstance(rows, Sequence) or not isinstance(row := join(rows.items), Sequence):
        return None
    columns = (Sequence("tuple", (each,), is_exact=False, passes=rows.passes) for each in row.items)
    return Sequence("tuple", tuple(columns)) if row.is_exact else None


def _fold(function: Callable[..., object], arguments: list[Value]) -> Value | None:
    known = [argument.value for argument in arguments if isinstance(argument, Const)]
    return folding.attempt(function, *known) if len(known) == len(arguments) else None


@_models("builtins.super")
def _super(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    frame = machine.place.frame
    if len(actuals.positional) == 2 and isinstance(after := actuals.positional[0], Class):
        return Super(after, actuals.positional[1])
    owner = frame.function and frame.function.owner
    receiver = frame.receiver or next(iter(frame.arguments.values()), None)
    return Super(owner, receiver) if owner and receiver else None


@_models("builtins.len")
def _len(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    size = folding.length(actuals.positional[0]) if actuals.positional else None
    return None if size is None else Const(size)


@_models("builtins.list", "builtins.tuple")
def _sequence(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    source = actuals.positional[0] if actuals.positional else Sequence("tuple", ())
    held, items = content(source), iteration.exact_elements(source)
    if items is None and not isinstance(held, Sequence):
        return None
    known = items if items is not None else containers.spread(held)[0]
    return containers.collection(
        machine, "tuple" if call.name == "builtins.tuple" else "list", known, items is not None
    )


@_models("builtins.sorted")
def _sorted(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    items = iteration.exact_elements(actuals.positional[0]) if actuals.positional and not actuals.keywords else None
    words = [word for each in items or () if isinstance(word := constant(each), str)]
    is_known = items and len(words) == len(items)
    return containers.collection(machine, "list", list(map(Const, sorted(words))), True) if is_known else None


@_models("collections.deque", "random.sample")
def _some_items(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    held = (
        content(actuals.positional[0])
        if actuals.positional
        else Sequence("list", (), "iterable" not in actuals.keywords)
    )
    is_known = isinstance(held, Sequence) and (held.items or held.is_exact)
    return containers.collection(machine, "list", containers.spread(held)[0], False) if is_known else None


@_models("builtins.dict", "collections.OrderedDict")
def _dict(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    mapping = Mapping({})
    for source in actuals.positional:
        pairs = content(source)
        if not isinstance(pairs, Sequence):
            mapping = containers.updated(mapping, source)
            continue
        for pair in pairs.items:
            if isinstance(pair, Sequence) and len(pair.items) == 2:
                mapping = containers.with_entry(mapping, *pair.items)
            else:
                mapping = containers.updated(mapping, pair)
        if not pairs.is_exact:
            mapping = Mapping(mapping.entries, False, mapping.merged)
    return machine.container(containers.updated(mapping, containers.keywords_of(actuals)))


@_models("builtins.getattr")
def _getattr(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    if len(actuals.positional) < 2 or not isinstance(name := constant(actuals.positional[1]), str):
        return None
    base, _, *default = actuals.positional
    value = attributes.read(machine, base, name, call.node)
    return join([value, *default]) if isinstance(value, (Member, Symbol)) else value


@_models("builtins.setattr")
def _setattr(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    if len(actuals.positional) == 3:
        base, name, value = actuals.positional
        machine.repetitions += 1  # A loop over a known dict is worth running name by name.
        if isinstance(text := constant(name), str):
            attributes.write(machine, base, text, value, call.node)
        else:
            attributes.tamper(machine, base)
    return None


@_models("builtins.exec", "builtins.globals")
def _own_variables(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    """Settings are often loaded into a script's own variables. Looking a name up changes none."""
    tree = machine.place.frame.tree
    outer = tree.parent(call.node)
    statement = tree.enclosing(call.node, nodes.Statement)
    is_stored = isinstance(statement, nodes.Assign) and outer in statement.targets
    if call.name == "builtins.exec" or is_stored or (outer and last_name(outer) == "update"):
        names.blur_constants(machine, machine.active.scope.module)
    return None


@_models("copy.deepcopy")
def _deepcopy(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    original = next(iter(actuals.positional), None)
    is_dict = isinstance(original, Container) and isinstance(content(original), Mapping)
    return _copied(machine, original, _MAX_COPY_DEPTH) if original and is_dict else None


def _copied(machine: Machine, value: Value, depth: int) -> Value:
    """Returns new containers with the same constants. The copy of any other object is unknown."""
    held = content(value)
    if depth and isinstance(held, Sequence):
        items = [_copied(machine, each, depth - 1) for each in held.items]
        return containers.collection(machine, held.kind, items, held.is_exact)
    if depth and isinstance(held, Mapping):
        entries = {key: _copied(machine, each, depth - 1) for key, each in held.entries.items()}
        copy = machine.container(Mapping(entries, held.is_exact, held.merged))
        copy.takes_defaults = isinstance(value, Container) and value.takes_defaults
        return copy
    return value if isinstance(value, Const) else Unknown()


@_models("builtins.vars")
def _vars(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    return next((each for each in actuals.positional if isinstance(content(each), Mapping)), None)


@_models("builtins.isinstance")
def _isinstance(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    if len(actuals.positional) != 2:
        return None
    value = content(actuals.positional[0])
    # A plain value is of none of the library's classes, and an object that is built on those alone is not plain.
    asked = list(leaves(actuals.positional[1]))
    kinds = [_PLAIN_TYPES.get(kind.name) if isinstance(kind, Symbol) else None for kind in asked]
    if isinstance(value, Instance) and value.call and all(kinds):
        is_bare = all(isinstance(base, Class) or _is_own_class(machine, base) for base in value.cls.mro)
        return Const(False) if is_bare else None
    is_constant = isinstance(value, Const)
    others = (
        _is_own_class(machine, each) or (is_constant and getattr(each, "name", None) in _ARRAYS) for each in asked
    )
    kinds = [kind for kind, is_other in zip(kinds, others, strict=True) if not is_other]
    if isinstance(value, Const):
        actual: type = type(value.value)
    elif isinstance(value, (Sequence, Mapping)):
        actual = _PLAIN_TYPES[f"builtins.{value.kind}"] if isinstance(value, Sequence) else dict
    else:
        return None
    is_match = any(kind and issubclass(actual, kind) for kind in kinds)
    return Const(is_match) if is_match or all(kinds) else None


def _is_own_class(machine: Machine, value: Value) -> bool:
    """Whether it is a class of the library's that derives from no plain type. Its table lists some of Python's too."""
    cls = value.as_class if isinstance(value, Symbol) and value.root in machine.externals.described_roots else None
    return cls is not None and cls.ancestors.isdisjoint(_PLAIN_TYPES)


@_models("builtins.type")
def _type(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    subject = actuals.positional[0] if len(actuals.positional) == 1 else None
    return subject.cls if isinstance(subject, Instance) else None


@_models("typing.cast")
def _cast(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    return actuals.positional[1] if len(actuals.positional) == 2 else None


@_models("argparse.Namespace", "types.SimpleNamespace")
def _namespace(machine: Machine, call: Call, actuals: Actuals) -> Value:
    namespace = Result(call)
    for name, value in actuals.keywords.items():
        attributes.write(machine, namespace, name, value, call.node)
    return namespace
