"""The settings that hold for one file, with the command line's options already applied."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tf_lint.catalog.page import Language, Preset
from tf_lint.config.keras_version import AssumedKeras
from tf_lint.config.pins import Pins
from tf_lint.core.severity import Severity

MAX_COLUMNS = 120


@dataclass(frozen=True, slots=True)
class RuleSettings:
    options: Mapping[str, object] = field(default_factory=dict)
    """The page's defaults, with the user's values over them."""
    severity: Severity | None = None
    is_fixable: bool = True
    is_eased: bool = False
    """Whether its warnings are conventions in this file."""

    def severity_of(self, usual: Severity) -> Severity:
        return self.severity or (Severity.CONVENTION if self.is_eased and usual is Severity.WARNING else usual)


@dataclass(frozen=True, slots=True)
class RuffSetup:
    origin: Path | None
    """The project's own ruff settings."""
    settings: Mapping[str, object]
    """In the form of a `ruff.toml`, less the choice of checks."""
    local_modules: tuple[str, ...]
    """What each import root holds. It decides how imports are grouped, so cached findings depend on it."""


@dataclass(frozen=True, slots=True)
class Settings:
    root: Path
    """The project's top folder. It depends on the file's location, never on the working directory."""
    rules: Mapping[str, RuleSettings]
    """The rules that are on for this file, by name."""
    src: tuple[Path, ...] = ()
    preset: Preset = "recommended"
    keras: AssumedKeras = field(default_factory=AssumedKeras)
    """What the options, the settings and the pins say. A file's own text may say more."""
    language: Language = "en"
    plugins: tuple[str, ...] = ()
    ruff_checks: Mapping[str, RuleSettings] = field(default_factory=dict)
    """The checks of ruff's that are on for this file, by code."""
    ruff_setup: RuffSetup | None = None
    pins: Pins = field(default_factory=Pins)
    """Empty when the settings say that the project runs on Keras 3."""
    is_migration: bool = False
    """Whether the code was written for Keras 2 and is being ported, so that only what Keras 3 changes matters."""

    @property
    def keras_version(self) -> int:
        return self.keras.version

    @property
    def line_length(self) -> int:
        """The width at which the formatter wraps."""
        own = self.ruff_setup.settings.get("line-length") if self.ruff_setup else None
        return own if isinstance(own, int) else MAX_COLUMNS

    @property
    def ruff(self) -> bool:
        """Whether ruff runs on this file."""
        return bool(self.ruff_checks)
