"""Reads the YAML, JSON, TOML and INI files in which a linted program keeps its settings. No loader here runs code."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Literal

from tf_lint.catalog.toml import tomllib
from tf_lint.core.spans import Span

Language = Literal["yaml", "json", "toml", "ini"]
MAX_SETTINGS_SIZE = 64 * 1024


def settings_in(text: str, language: Language) -> dict[object, object] | None:
    """Returns a file's top-level table, or None if it has none or cannot be parsed."""
    # Few programs need these, and they are slow to import.
    import configparser

    import yaml

    def sections(text: str) -> object:
        parser = configparser.ConfigParser()
        parser.read_string(text)
        return {name: dict(section) for name, section in parser.items()}

    loaders: dict[Language, Callable[[str], object]] = {
        "yaml": yaml.safe_load,
        "json": json.loads,
        "toml": tomllib.loads,
        "ini": sections,
    }
    try:
        table = loaders[language](text)
    except (ValueError, RecursionError, yaml.YAMLError, configparser.Error):
        return None
    return table if isinstance(table, dict) else None


def span_of_key(text: str, keys: Sequence[str]) -> Span:
    """Returns where a nested key is written, or else the nearest key around it. The parsers keep no positions."""
    span = Span(0, 0)
    for key in keys:
        written = rf"(?<![\w-]){re.escape(key)}(?=[\"']?\s*[:=\].])"
        # An INI file's options are read in lower case.
        found = (each for case in ("", "(?i)") for each in re.compile(case + written).finditer(text, span.end))
        uncommented = (each for each in found if "#" not in text[text.rfind("\n", 0, each.start()) + 1 : each.start()])
        if first := next(uncommented, None):
            span = Span(*first.span())
    return span
