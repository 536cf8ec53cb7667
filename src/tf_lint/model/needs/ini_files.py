"""The sections and options that a program looks up in an INI file of its project."""

from collections.abc import Iterator
from typing import Any

from tf_lint.core.bilingual import listed
from tf_lint.library.calls.stored import outline_at
from tf_lint.library.program import Program
from tf_lint.model.needs.needs import Unmet
from tf_lint.model.objects import escapes
from tf_lint.trace.events import Event, Lookup, Store
from tf_lint.trace.lineage import lineage
from tf_lint.trace.paths import open_branches
from tf_lint.trace.text import text_of
from tf_lint.trace.values import Item, Value, constant

_GETTERS = ("get", "getboolean", "getfloat", "getint")


def ini_needs(program: Program) -> Iterator[Unmet]:
    for made in program.calls_of("configparser.ConfigParser"):
        parser = made.result
        sections = {} if made.arguments else _sections(parser, program)
        for event, section, option in _reads(parser, program) if sections else ():
            is_option = section in sections
            word, keys = (str(option).lower(), sections[section]) if is_option else (section, list(sections))
            if isinstance(section, str) and word not in keys and (isinstance(option, str) or not is_option):
                yield Unmet("entry", event, word=word, candidates=keys, details={"keys": listed(keys)}, cause=word)


def _sections(parser: Value, program: Program) -> dict[Any, list[str]]:
    """Returns the options of each section, if the parser reads one file and nothing else changes it."""
    reads = [call for call in program.calls_on(parser) if call.method not in _GETTERS]
    is_changed = any(parser in lineage(store.base) for store in program.events(Store) if store.base and not store.name)
    if (
        len(reads) != 1
        or reads[0].method != "read"
        or is_changed
        or program.stores_on(parser)
        or escapes(parser, program)
    ):
        return {}
    path = reads[0].value("filenames", 0)
    return dict(outline_at(path, program) or {}) if text_of(path).ends_with(".cfg", ".ini") else {}


def _reads(parser: Value, program: Program) -> Iterator[tuple[Event, Any, Any]]:
    """Yields each look-up that no test guards, with its section and its option."""
    for call in program.calls_on(parser, *_GETTERS):
        if len(call.arguments) == len(call.positional) == 2 and not any(open_branches(call.place, call.frame)):
            yield call, constant(call.values[0]), constant(call.values[1])
    for lookup in program.events(Lookup):
        base = lookup.base
        if any(open_branches(lookup.place, lookup.frame)):
            continue
        if base is parser:
            yield lookup, lookup.key, None
        elif isinstance(base, Item) and base.base is parser:
            yield lookup, constant(base.index), lookup.key
