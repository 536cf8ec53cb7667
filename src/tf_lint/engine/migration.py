"""Ports a project to Keras 3, by running the rules and fixes of `check` against it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tf_lint.catalog.pages import all_pages
from tf_lint.config.options import Options
from tf_lint.config.settings import Settings
from tf_lint.core.findings import Finding
from tf_lint.engine.request import FixMode, Request, Result, SettingsResolver
from tf_lint.engine.ruff.ruff_findings import ruff_findings
from tf_lint.engine.running.discovery import discover
from tf_lint.engine.verdict import FORMAT_CODE, IMPORTS_CODE, Job
from tf_lint.project.snapshot import Snapshot

_TIDYING = (FORMAT_CODE, IMPORTS_CODE)
_CUSTOMARY_COLUMNS = 88


@dataclass(frozen=True)
class Migration:
    """What a port comes to. Every place is one in the ported text."""

    result: Result

    @property
    def rewrites(self) -> Counter[str]:
        """How often each kind of rewrite was made."""
        return Counter(each.fix.message for each in self.result.applied if each.fix and each.code not in _TIDYING)

    @property
    def differences(self) -> list[tuple[Finding, str]]:
        """The places that run, but not quite as they did, each with what differs."""
        effects = [(each, each.fix.effect) for each in self.result.applied if each.fix and each.fix.effect]
        return effects + [(each, each.message) for each in self.result.findings if _is_only_different(each)]

    @property
    def left(self) -> list[Finding]:
        """What a person has to port."""
        return [each for each in self.result.findings if each.code not in _TIDYING and not _is_only_different(each)]


def migration_options(given: Options) -> Options:
    """Returns the options with Keras 3 as the version, and with every rule on that can tell of a broken port."""
    rules = (
        name
        for name, page in all_pages().items()
        if page.migration
        or (page.preset == "recommended" and (page.needs_keras3 or any(harm.is_bug for harm in page.harms)))
    )
    return replace(given, select=(*rules, *_TIDYING), keras_version=3, is_migration=True)


def migrate(request: Request, run: Callable[[Request], Result], *, write: bool) -> Migration:
    """Returns the port of a request whose resolver has `migration_options`. It writes all files or none."""
    resolver = _Tidying(request.resolver, _kept_tidy(discover(request, [])))
    mode = FixMode.ALL_OR_NONE if write else FixMode.DIFF
    return Migration(run(replace(request, resolver=resolver, fix=mode, unsafe_fixes=True, filter=_with_porting_fixes)))


def _is_only_different(finding: Finding) -> bool:
    page = all_pages().get(finding.name)
    return page is not None and page.migration in (None, "notes") and not finding.harm.is_bug


def _with_porting_fixes(path: Path, findings: Sequence[Finding]) -> list[Finding]:
    """Other rules' fixes are guesses at a slip, such as a misspelt name, and no port."""

    def ports(finding: Finding) -> bool:
        page = all_pages().get(finding.name)
        return bool(page.migration if page else finding.fix and finding.fix.is_safe)

    return [each if ports(each) else replace(each, fix=None) for each in findings]


@dataclass(frozen=True)
class _Tidying:
    """A resolver that has ruff look only at the files that were tidy before the port."""

    inner: SettingsResolver
    settings: Mapping[Path, Settings]

    def settings_for(self, path: Path) -> Settings:
        return self.settings.get(path) or self.inner.settings_for(path)

    def is_excluded(self, path: Path, below: Path | None = None) -> bool:
        return self.inner.is_excluded(path, below)


def _kept_tidy(files: Mapping[Path, Settings]) -> dict[Path, Settings]:
    """Returns each file's settings, with only those checks of ruff's that the file passes today."""
    kept = {path: replace(settings, ruff_checks={}) for path, settings in files.items()}
    for layout in zip(*map(_layouts, files.values()), strict=True):
        jobs = [Job(*each) for each in zip(files, layout, strict=True)]
        for job, found in zip(jobs, ruff_findings(jobs, Snapshot()).values(), strict=True):
            failed = {finding.code for finding in found}
            if failed <= {IMPORTS_CODE} and not kept[job.path].ruff:
                passed = {code: check for code, check in job.settings.ruff_checks.items() if code not in failed}
                kept[job.path] = replace(job.settings, ruff_checks=passed)
    return kept


def _layouts(settings: Settings) -> Iterator[Settings]:
    """Yields two settings to try. A project that has none for ruff is more likely to follow its defaults than ours."""
    setup = settings.ruff_setup
    if setup and setup.origin is None:
        setup = replace(setup, settings={**setup.settings, "line-length": _CUSTOMARY_COLUMNS})
    yield replace(settings, ruff_setup=setup)
    yield settings
