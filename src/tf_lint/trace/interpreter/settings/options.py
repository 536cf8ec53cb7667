"""Options of the command line: argparse, absl, click and typer, and environment variables."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name, string_of
from tf_lint.syntax.tree import Tree, walk, words_in_unparsed_text
from tf_lint.trace.defaults import Setting
from tf_lint.trace.definitions import Function
from tf_lint.trace.events import Argument, Call, Event, Operation, Store
from tf_lint.trace.interpreter.containers import add
from tf_lint.trace.interpreter.folding import attempt
from tf_lint.trace.interpreter.machine import Machine
from tf_lint.trace.interpreter.names import load
from tf_lint.trace.interpreter.state import CONTENT, resolved
from tf_lint.trace.lineage import is_from, leaves, lineage
from tf_lint.trace.memo import remembered
from tf_lint.trace.values import (
    Const,
    Container,
    Mapping,
    Primitive,
    ProjectModule,
    Result,
    Sequence,
    Symbol,
    Unknown,
    Value,
    constant,
)

E = TypeVar("E", bound=Event)

# Other variables, and a zero or a one, tell of the machine or turn something on, and are meant to vary.
_NUMBER_OR_FILE = re.compile(r"(?![01]$)[\d.]+|[\w/]+\.[a-z]{3,4}")
_OPTION_WORD = re.compile(r"--(\w+)(?:=|$)")
_GROUPS = ("add_argument_group", "add_mutually_exclusive_group")
_CONVERSIONS = {"builtins.int": int, "builtins.float": float, "builtins.str": str}
_SWITCHES = {"store_true": Const(False), "store_false": Const(True)}
_FLAG_TYPES = {"integer": int, "float": float, "string": str, "enum": str, "bool": bool, "boolean": bool}


def parsed_arguments(machine: Machine, call: Call) -> Value | None:
    """Returns what `parse_args` or `parse_known_args` gives on an empty command line."""
    parser = call.receiver
    if not (parser and parser.is_made_by("argparse.ArgumentParser")) or call.argument("namespace", 1):
        return None
    if not machine.defaults.follows(_setting("parse_args", call)) or _writes_its_command_line(machine, call):
        return None
    parsers = list(lineage(parser, sources=_parents))
    entries: dict[Primitive, Value] = {}
    for each in _so_far(machine, Call):
        if each.method in ("add_argument", "set_defaults") and _parser_of(each.receiver) in parsers:
            if not each.is_whole and each.method == "set_defaults":
                return None
            for name, value in _declared_by(machine, each):
                is_last_word = name not in entries or each.method == "set_defaults"
                entries[name] = value if is_last_word and each.is_implied_by(call) else Unknown()
    namespace = machine.container(Mapping(entries, is_exact=False))
    return namespace if call.method == "parse_args" else Sequence("tuple", (namespace, Unknown()))


def _writes_its_command_line(machine: Machine, parsing: Call) -> bool:
    """Whether the program itself gives the parser words, or puts an option into `sys.argv`."""
    line = parsing.value("args", 0)
    if line and (any(_words(line)) or (isinstance(line, Sequence) and line.items)):
        return True
    system = machine.symbol("sys")
    argv = machine.symbol("sys.argv")
    added = [each.value for each in _so_far(machine, Store) if each.base is argv or each.base is system]
    added += [
        value for each in _so_far(machine, Call) if (each.name or "").startswith("sys.argv.") for value in each.values
    ]
    added += [each.operands[-1] for each in _so_far(machine, Operation) if each.operands and each.operands[0] is argv]
    return any("-" in word for word in _words(*added))


def _words(*values: Value) -> Iterator[str]:
    return (text for each in lineage(*values) if isinstance(text := constant(each), str))


def _parents(parser: Value) -> Iterator[Value]:
    given = parser.origin.argument("parents") if parser.origin else None
    return leaves(given.value) if given else iter(())


def _so_far(machine: Machine, kind: type[E]) -> Iterator[E]:
    events = (*machine.import_events, *machine.events)
    return (
        each
        for each in events
        if isinstance(each, kind) and each.is_reachable and machine.place.frame.run.follows(each.run)
    )


def _parser_of(value: Value | None) -> Value | None:
    while value and value.origin and value.origin.method in _GROUPS:
        value = value.origin.receiver
    return value


def _declared_by(machine: Machine, call: Call) -> Iterator[tuple[str, Value]]:
    if call.method == "set_defaults":
        for each in (each for each in call.arguments if each.keyword):
            # Text would go through the option's `type`.
            number = each.value if isinstance(constant(each.value), int | float) else None
            yield str(each.keyword), machine.defaults.value(_setting(str(each.keyword), call), number)
        return
    flags = [text for each in call.positional if isinstance(text := constant(each.value), str)]
    if not flags:
        return
    flag = next((each for each in flags if each.startswith("--")), flags[0])
    action = call.value("action")
    default = call.value("default") or _SWITCHES.get(str(constant(action)))
    is_optional = flag.startswith("-") or constant(call.value("nargs")) == "?"
    is_plain = (
        call.is_whole and is_optional and call.lacks("required") and (action is None or isinstance(action, Const))
    )
    value = machine.defaults.value(_setting(flag, call), _converted(default, call) if is_plain else None)
    yield str(constant(call.value("dest")) or flag.lstrip("-").replace("-", "_")), value


def _converted(default: Value | None, option: Call) -> Value | None:
    """Returns a default as the option's `type` leaves it. Only text is converted."""
    kind = option.value("type")
    if kind is None or not isinstance(default, Const) or not isinstance(default.value, str):
        return default
    name = kind.name if isinstance(kind, Symbol) else kind.origin and kind.origin.name
    if name == "pathlib.Path":
        return Result(
            replace(option, callee=kind, arguments=[Argument(default)], name=name, receiver=None, method=None)
        )
    if name in ("click.Path", "click.Choice"):
        return default
    return attempt(_CONVERSIONS[name], default.value) if name in _CONVERSIONS else None


def _as_float(default: Value | None) -> Value | None:
    """Unlike argparse, the other libraries convert a whole number too."""
    return Const(float(default.value)) if isinstance(default, Const) and type(default.value) is int else default


def define_flag(machine: Machine, call: Call) -> Value | None:
    """Adds one of absl's flags to `FLAGS`, and returns its holder."""
    name, default = constant(call.value("name", 0)), call.value("default", 1)
    kind = _FLAG_TYPES.get((call.name or "").rpartition("DEFINE_")[2])
    if not isinstance(name, str) or kind is None or not call.lacks("flag_values") or not call.lacks("required"):
        return None
    # absl converts a default that is text, and an unparsed one stays unknown.
    is_typed = not isinstance(default, Const) or not isinstance(default.value, str) or kind is str
    default = _as_float(default) if kind is float else default
    is_kept = is_typed and name not in _flags_set_in(machine.tree)
    value = machine.defaults.value(_setting(f"--{name}", call), default if is_kept else None)
    return None if isinstance(value, Unknown) else add_flag(machine, call, value)


@remembered
def _flags_set_in(script: Tree) -> set[str | None]:
    """Returns the flags that a script may set itself: in words for the parser, or through `FLAGS`."""
    words = filter(None, map(_OPTION_WORD.match, filter(None, map(string_of, script.all(nodes.Constant)))))
    picked = (each for each in script.all(nodes.Subscript) if last_name(each.value) == "FLAGS")
    stored = (each for node in script.all(nodes.Assign) for each in node.targets if isinstance(each, nodes.Attribute))
    return {
        *(name for each in words for name in (each[1], each[1].removeprefix("no"))),
        *(string_of(each.index) for each in picked),
        *(each.name for each in stored if last_name(each.value) == "FLAGS"),
    }


def import_flags(machine: Machine) -> None:
    """Runs the project's modules that the script imports, since one may be there only to define flags."""
    for value in list(machine.active.scope.module.cells.values()):
        if isinstance(module := resolved(value), ProjectModule):
            load(machine, module.path)


def from_environment(machine: Machine, call: Call) -> Value | None:
    """Returns the default of an environment variable, if that is a number or the name of a file."""
    name, default = constant(call.value("key", 0)), call.value("default", 1)
    is_telling = _NUMBER_OR_FILE.fullmatch(str(constant(default)))
    if not (isinstance(name, str) and is_telling) or _sets_variable(machine, name):
        return None
    value = machine.defaults.value(_setting(name, call), default)
    return value if isinstance(value, Const) else None


def _sets_variable(machine: Machine, name: str) -> bool:
    """Whether the program may have put a variable into its own environment."""
    if name in words_in_unparsed_text(machine.tree):
        return True
    stored = (each.node for each in _so_far(machine, Store) if each.base is machine.symbol("os.environ"))
    setters = ("dotenv.load_dotenv", "os.environ.setdefault", "os.environ.update")
    return any(isinstance(each, nodes.Subscript) and string_of(each.index) in (name, None) for each in stored) or any(
        each.name in setters and (each.name != "os.environ.setdefault" or Const(name) in each.values)
        for each in _so_far(machine, Call)
    )


def add_flag(machine: Machine, call: Call, value: Value) -> Value:
    machine.flags = machine.flags or Container(machine.place, {CONTENT: Mapping({}, is_exact=False)})
    add(machine, machine.flags, call.value("name", 0), value)
    return machine.container(Mapping({"value": value}, is_exact=False))


def command_arguments(machine: Machine, function: Function) -> dict[str, Value]:
    """Returns the options that click or typer gives a command."""
    made = [each.origin for each in function.decorators if each.origin]
    if any(each.method in ("command", "callback") and is_from(each.result, "typer") for each in made):
        return typer_arguments(machine, function)
    arguments = {}
    for option in (each for each in made if each.name == "click.option" and each.is_whole):
        words = [str(constant(each.value)) for each in option.positional]
        flag = next((each.partition("/")[0] for each in words if each.startswith("--")), "")
        name = next((each for each in words if each.isidentifier()), flag.lstrip("-").replace("-", "_").lower())
        is_plain = all(map(option.lacks, ("required", "callback", "prompt", "multiple", "flag_value")))
        default = option.value("default") or (Const(False) if option.value("is_flag") == Const(True) else None)
        default = _as_float(default) if option.value("type") is machine.symbol("builtins.float") else default
        arguments[name] = machine.defaults.value(
            _setting(flag, option), _converted(default, option) if is_plain else None
        )
    return _known(arguments)


def typer_arguments(machine: Machine, function: Function) -> dict[str, Value]:
    arguments = {}
    for parameter in function.node.parameters:
        default = function.defaults.get(parameter.name)
        if default and (option := default.origin) and option.name in ("typer.Option", "typer.Argument"):
            default = option.value("default", 0) if option.lacks("callback") and option.lacks("prompt") else None
        setting = Setting.at(f"--{parameter.name.replace('_', '-')}", function.tree.source, parameter)
        arguments[parameter.name] = machine.defaults.value(setting, as_declared(default, parameter.annotation))
    return _known(arguments)


def as_declared(value: Value | None, annotation: nodes.Expression | None) -> Value | None:
    """Returns a value unless it is text that a library converts to the annotated type."""
    is_text = isinstance(constant(value), str)
    declared = {each.id for each in walk(annotation) if isinstance(each, nodes.Name)} if annotation else {"str"}
    if is_text and declared.isdisjoint({"str", "Literal"}):
        return None
    return _as_float(value) if "float" in declared and "int" not in declared else value


def _known(arguments: dict[str, Value]) -> dict[str, Value]:
    return {name: value for name, value in arguments.items() if not isinstance(value, Unknown)}


def _setting(label: str, call: Call) -> Setting:
    return Setting.at(label, call.frame.tree.source, call.node)
