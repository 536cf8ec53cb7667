"""Settings that a program loads from a YAML, JSON, TOML or INI file of its project, Hydra's too."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PurePosixPath

from tf_lint.core.undecided import Reason
from tf_lint.source.settings_files import Language, settings_in, span_of_key
from tf_lint.source.source import Source
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import words_in_unparsed_text
from tf_lint.trace.defaults import Setting
from tf_lint.trace.definitions import Function, decorator_name
from tf_lint.trace.events import Call
from tf_lint.trace.interpreter.containers import collection
from tf_lint.trace.interpreter.folding import MAX_ITEMS, attempt
from tf_lint.trace.interpreter.machine import Machine
from tf_lint.trace.lineage import lineage
from tf_lint.trace.text import HOLE, NUMBER, is_same_path, text_of
from tf_lint.trace.values import Item, Mapping, Member, Primitive, Symbol, Unknown, Value, constant

_YAML_LOADERS = ("load", "safe_load", "full_load", "unsafe_load")
_LOADERS: dict[str, Language] = {
    **dict.fromkeys((f"yaml.{name}" for name in _YAML_LOADERS), "yaml"),
    **dict.fromkeys(("json.load", "json.loads"), "json"),
    **{f"{module}.{name}": "toml" for module in ("tomllib", "tomli", "toml") for name in ("load", "loads")},
    "omegaconf.OmegaConf.load": "yaml",
}
# YAML's aliases let a small file stand for any number of values.
_MAX_VALUES = 1000
_MAX_DEPTH = 5
_INTERPOLATION = re.compile(r"\$\{([\w.]+)\}")
_EXPONENT = re.compile(r"[-+]?\d+(?:\.\d*)?[eE][-+]?\d+")


def language_of(call: Call) -> Language | None:
    """Returns the language that a call parses, or None if it is no loader."""
    is_ruamel = call.method == "load" and call.receiver and call.receiver.is_made_by("ruamel.yaml.YAML")
    return "yaml" if is_ruamel else _LOADERS.get(call.name or "")


def loaded_settings(machine: Machine, call: Call, language: Language) -> Value | None:
    """Returns what a loader gives."""
    path = _path_behind(call.values[0]) if call.values else None
    name = path and _file_name(path)
    calls = [each for each in machine.events if isinstance(each, Call)]
    if not (path and name) or _may_be_another(machine, calls, path, name):
        return None
    setting = Setting.at(name.rpartition("/")[2], call.frame.tree.source, call.node)
    if not machine.defaults.follows(setting):
        return None
    is_beside = text_of(path).exact is None
    source = machine.loader.settings_file(name, _start(call.path, path) if is_beside else machine.tree.source.path)
    table = source and settings_in(source.text, language)
    if not (source and table):
        return None
    root = table if call.name == "omegaconf.OmegaConf.load" else None
    reads_exponents = call.name is None or any(
        last_name(each.node.function) == "add_implicit_resolver" for each in calls
    )
    return _Table(machine, source, root, reads_exponents=reads_exponents).value(table)


def _path_behind(stream: Value) -> Value | None:
    """Returns the path in `open(path)`, `path.open()`, `path.read_text()` or `open(path).read()`, or a bare path."""
    made = stream.origin
    if made and made.name in ("builtins.open", "io.open", "codecs.open", "tensorflow.io.gfile.GFile"):
        return made.value("file", 0)
    if made and made.receiver and made.method in ("read", "open", "read_text", "read_bytes"):
        return _path_behind(made.receiver) if made.method == "read" else made.receiver
    return stream


def _file_name(path: Value) -> str | None:
    """Returns a relative path, without a leading folder that is worked out from `__file__`."""
    text = text_of(path)
    if text.exact is not None or text.pattern != HOLE + text.known_end or not text.known_end.startswith("/"):
        return text.exact
    symbols = {each.name for each in lineage(path) if isinstance(each, Symbol)}
    return text.known_end[1:] if "builtins.__file__" in symbols and NUMBER not in text.pattern else None


def _start(script: Path, path: Value) -> Path:
    """Returns the script, moved up by the folders that a path climbs from `__file__` beyond its own."""
    parts = list(lineage(path))
    steps = sum(
        each.is_made_by("os.path.dirname") or (isinstance(each, Member) and each.name == "parent") for each in parts
    )
    indices = (constant(each.index) for each in parts if isinstance(each, Item) and isinstance(each.base, Member))
    steps += sum(each + 1 for each in indices if isinstance(each, int))
    return script.parents[steps - 1] / script.name if 0 < steps <= len(script.parents) else script


def _may_be_another(machine: Machine, calls: list[Call], path: Value, name: str) -> bool:
    """Whether the program, or a command in its notebook, may have changed the file or the working directory."""
    commands = words_in_unparsed_text(machine.tree)
    has_moved = "cd" in commands or any(each.name == "os.chdir" for each in calls)
    is_written = any(is_same_path(each, path) for each in filter(None, map(_written_by, calls)))
    return (has_moved and text_of(path).exact is not None) or is_written or PurePosixPath(name).stem in commands


def _written_by(call: Call) -> Value | None:
    """Returns the path that a call opens for writing, or writes at once."""
    if call.name == "builtins.open" and not str(constant(call.value("mode", 1)) or "r").startswith("r"):
        return call.value("file", 0)
    return call.receiver if call.method == "write_text" else None


def hydra_arguments(machine: Machine, function: Function) -> dict[str, Value]:
    """Returns the configuration that `hydra.main` composes for a function."""
    main = next((each.origin for each in function.decorators if decorator_name(each) == "hydra.main"), None)
    composed = _composed(machine, main, main.value("config_name", 1)) if main and function.node.parameters else None
    return {function.node.parameters[0].name: composed} if composed else {}


def composed_settings(machine: Machine, call: Call) -> Value | None:
    """Returns what `hydra.compose` gives, unless it is told to override something."""
    starts = [each for each in machine.events if isinstance(each, Call) and each.name == "hydra.initialize"]
    is_plain = starts and call.lacks("overrides", 1)
    return _composed(machine, starts[-1], call.value("config_name", 0)) if is_plain else None


def _composed(machine: Machine, start: Call, config_name: Value | None) -> Value | None:
    """Returns a file merged with its groups, from the folder that `hydra.main` or `hydra.initialize` names."""
    name = text_of(config_name).exact
    if not name or not machine.defaults.follows(Setting.at(name, start.frame.tree.source, start.node)):
        return None
    folder = text_of(start.value("config_path", 0)).exact or "."

    def read(stem: str) -> tuple[Source, dict[object, object]] | None:
        source = machine.loader.settings_file(f"{folder}/{stem.removesuffix('.yaml')}.yaml", start.path)
        table = source and "@package" not in source.text and settings_in(source.text, "yaml")
        return (source, table) if source and table else None

    if not (primary := read(name)):
        return None
    source, table = primary
    entries = _Table(machine, source, table).entries({key: each for key, each in table.items() if key != "defaults"})
    for group, choice in _groups(table.get("defaults")):
        # A file that is merged at the top, or that cannot be read, may override any key.
        if not (part := read(f"{group}/{choice}") if group else None):
            return None
        is_merged = group in entries or "defaults" in part[1]
        entries[group] = Unknown() if is_merged else _Table(machine, part[0], table).value(part[1])
    return machine.container(Mapping(entries, is_exact=False))


def _groups(defaults: object) -> Iterator[tuple[str, object]]:
    """Yields each group in Hydra's list of defaults with its choice, and an empty group for a plain file."""
    for entry in defaults if isinstance(defaults, list) else ():
        pairs = entry.items() if isinstance(entry, dict) else [] if entry == "_self_" else [("", entry)]
        yield from ((str(group), choice) for group, choice in pairs if choice and "hydra/" not in str(group))


class _Table:
    """Turns what a file holds into values."""

    def __init__(
        self, machine: Machine, source: Source, root: dict[object, object] | None, *, reads_exponents: bool = False
    ) -> None:
        """`root` is what OmegaConf resolves `${key}` against. It is None for a plain loader."""
        self._machine, self._source, self._root = machine, source, root
        # PyYAML takes `1e-3` for text, and OmegaConf and ruamel for a number.
        self._reads_exponents = reads_exponents or root is not None
        self._made = count()

    def entries(self, table: dict[object, object], keys: tuple[str, ...] = ()) -> dict[Primitive, Value]:
        return {key: self.value(each, (*keys, str(key))) for key, each in table.items() if isinstance(key, str | int)}

    def value(self, data: object, keys: tuple[str, ...] = ()) -> Value:
        if next(self._made) > _MAX_VALUES or len(keys) > _MAX_DEPTH:
            return Unknown(reason=Reason.BUDGET)
        if isinstance(data, dict):
            entries = self.entries(data, keys)
            return self._machine.container(Mapping(entries, self._root is None and len(entries) == len(data)))
        setting = Setting(".".join(keys), self._source.path, span_of_key(self._source.text, keys), self._source)
        if not isinstance(data, list):
            return self._machine.defaults.value(setting, self._scalar(data))
        items = [self._scalar(each) or Unknown() for each in data[: MAX_ITEMS + 1]]
        return self._machine.defaults.value(setting, collection(self._machine, "list", items, True) if items else None)

    def _scalar(self, data: object) -> Value | None:
        if self._root is not None and isinstance(data, str) and (reference := _INTERPOLATION.fullmatch(data)):
            data = self._root
            for key in reference[1].split("."):
                data = data.get(key) if isinstance(data, dict) else None
        if self._reads_exponents and isinstance(data, str) and _EXPONENT.fullmatch(data):
            return attempt(float, data)
        return attempt(lambda: data)
