"""What a settings file, the command line or a caller asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import get_args

from tf_lint.catalog.page import Language, Preset
from tf_lint.core.severity import Severity

PRESETS: tuple[Preset, ...] = get_args(Preset)
"""Each includes those before it."""
LANGUAGES: tuple[Language, ...] = get_args(Language)
OUTPUT_FORMATS = ("full", "concise", "json", "sarif", "github", "gitlab", "junit")


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """None means "not said here"."""

    config: Path | None = None
    """The one settings file to use for every file."""
    isolated: bool = False
    """Use no settings file and no baseline."""
    allow_plugins: bool = False
    """Whether the `plugins` setting, which runs the project's own code, is honoured."""
    may_skip_plugins: bool = False
    """Whether to go on without plugins that are not allowed, instead of failing."""
    is_migration: bool = False
    """Whether the code was written for Keras 2, and is being ported."""

    preset: Preset | None = None
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] | None = None
    per_file_ignores: Mapping[str, tuple[str, ...]] | None = None
    unfixable: tuple[str, ...] | None = None
    rules: Mapping[str, Mapping[str, object]] | None = None
    plugins: tuple[str, ...] | None = None
    ruff: bool | None = None

    exclude: tuple[str, ...] | None = None
    extend_exclude: tuple[str, ...] | None = None
    force_exclude: bool | None = None
    src: tuple[str, ...] | None = None
    keras_version: int | None = None
    language: Language | None = None
    fail_on: Severity | None = None

    fix: bool | None = None
    unsafe_fixes: bool | None = None
    diff: bool | None = None
    output_format: str | None = None
    output_file: Path | None = None
    statistics: bool | None = None
    exit_zero: bool | None = None
    changed_since: str | None = None
    no_cache: bool | None = None
    cache_dir: Path | None = None
    jobs: int | None = None

    def over(self, base: "Options") -> "Options":
        """Returns these options, with `base` filling in what they do not say."""
        said = {field.name: value for field in fields(self) if (value := getattr(self, field.name)) is not None}
        return replace(base, **said)
