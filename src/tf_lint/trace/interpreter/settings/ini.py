"""Settings that a `ConfigParser` reads from an INI file of the project."""

from collections.abc import Callable

from tf_lint.trace.events import Call
from tf_lint.trace.interpreter import containers
from tf_lint.trace.interpreter.folding import attempt
from tf_lint.trace.interpreter.machine import Machine
from tf_lint.trace.interpreter.settings.files import loaded_settings
from tf_lint.trace.interpreter.state import CONTENT, Attributes, content
from tf_lint.trace.values import Const, Item, Mapping, Primitive, Result, Term, Unknown, Value, constant

_TRUTHS = dict.fromkeys(("1", "on", "true", "yes"), True) | dict.fromkeys(("0", "false", "no", "off"), False)
_GETTERS: dict[str | None, Callable[[str], object]] = {
    "get": str,
    "getint": int,
    "getfloat": float,
    "getboolean": lambda word: _TRUTHS[word.lower()],
}
_READERS = ("has_option", "has_section", "items", "keys", "options", "sections")


def is_ini(value: Value) -> bool:
    """Whether it is a parser with its default options, or one of its sections."""
    made = (value.base if type(value) is Item else value).origin
    return made is not None and made.name == "configparser.ConfigParser" and not made.arguments


def call_on_ini(machine: Machine, call: Call, holder: Term) -> Value | None:
    """Returns the option that a method gives, and follows what the others do to a parser or a section."""
    if call.method in _GETTERS:
        return _option(call, holder, _GETTERS[call.method])
    if call.method == "read" and type(holder) is Result and CONTENT not in (holder.attributes or ()):
        _read(machine, call, holder)
    elif call.method not in _READERS:
        _fill(machine, holder, containers.entries_of(holder) or Unknown())
        containers.release(machine, holder)
    return None


def _read(machine: Machine, call: Call, parser: Result) -> None:
    sections: dict[Primitive, Value] = {}
    table = content(loaded_settings(machine, call, "ini") or Unknown())
    for name, options in table.entries.items() if isinstance(table, Mapping) else ():
        sections[name] = section = Item(parser, Const(name))
        _fill(machine, section, content(options))
    _fill(machine, parser, Mapping(sections))


def _fill(machine: Machine, holder: Term, entries: Value) -> None:
    if holder.attributes is None:
        holder.attributes = Attributes()
    machine.state.write(holder.attributes, CONTENT, entries)


def _option(call: Call, holder: Value, convert: Callable[[str], object]) -> Value | None:
    """A parser takes a section and an option, and a section only the option."""
    keys = [constant(each.value) for each in call.positional[: 1 + (type(holder) is Result)]]
    found: Value | None = holder
    for key in (*keys[:-1], *(str(each).lower() for each in keys[-1:])):
        held = containers.entries_of(found) if found else None
        found = held.entries.get(key) if held else None
    return attempt(convert, text) if isinstance(text := constant(found), str) else None
