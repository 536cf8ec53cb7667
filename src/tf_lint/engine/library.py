"""The functions that `import tf_lint` offers."""

import atexit
import os
import threading
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tf_lint.catalog.page import Language, Preset
from tf_lint.config.errors import SettingsError
from tf_lint.config.files import absolute
from tf_lint.config.options import LANGUAGES, PRESETS, Options
from tf_lint.config.resolver import Resolver
from tf_lint.core.findings import Finding
from tf_lint.engine.request import FixMode, Request, Result, Stdin
from tf_lint.engine.run import run
from tf_lint.engine.running.workers import Workers
from tf_lint.source.files import kind_of, source_of_text
from tf_lint.source.source import Kind

if TYPE_CHECKING:
    from typing_extensions import Unpack

AnyPath = str | os.PathLike[str]


class Choices(TypedDict, total=False):
    """They go over the project's settings, as the command line's options of the same names do."""

    select: Iterable[str] | None
    extend_select: Iterable[str] | None
    ignore: Iterable[str] | None
    preset: Preset | None
    lang: Language | None
    config: AnyPath | None
    isolated: bool
    allow_plugins: bool


@dataclass(frozen=True, slots=True)
class FixResult:
    text: str
    findings: list[Finding]
    """What is left, located in `text`."""


def check_paths(
    paths: AnyPath | Iterable[AnyPath], *, jobs: int | None = None, cache: bool = True, **choices: "Unpack[Choices]"
) -> list[Finding]:
    """Lints files and folders."""
    return _findings(run(Request(_resolver(choices), _paths(paths), jobs=jobs, use_cache=cache)))


def fix_paths(
    paths: AnyPath | Iterable[AnyPath],
    *,
    unsafe: bool = False,
    jobs: int | None = None,
    cache: bool = True,
    **choices: "Unpack[Choices]",
) -> list[Finding]:
    """Fixes files in place, and returns the findings that are left."""
    request = Request(_resolver(choices), _paths(paths), jobs=jobs, use_cache=cache)
    return _findings(run(replace(request, fix=FixMode.APPLY, unsafe_fixes=unsafe)))


def check_source(text: str, *, path: AnyPath = "source.py", **choices: "Unpack[Choices]") -> list[Finding]:
    """Lints `text` as if it were the file at `path`, which need not exist. A notebook's text is its JSON."""
    return _findings(_run_warm(_text_request(text, path, choices)))


def fix_source(
    text: str, *, path: AnyPath = "source.py", unsafe: bool = False, **choices: "Unpack[Choices]"
) -> FixResult:
    """Fixes `text` as if it were the file at `path`. Nothing is written."""
    result = _run_warm(replace(_text_request(text, path, choices), fix=FixMode.DIFF, unsafe_fixes=unsafe))
    if result.changes and result.fixed_stdin is not None:
        text = result.fixed_stdin.decode()
    elif result.changes:
        text = ("\ufeff" if text.startswith("\ufeff") else "") + result.changes[0].after
    return FixResult(text, _findings(result))


def _text_request(text: str, name: AnyPath, choices: Choices) -> Request:
    path = absolute(Path(name))
    request = Request(_resolver(choices), use_cache=False)
    if kind_of(path) is Kind.NOTEBOOK:
        return replace(request, stdin=Stdin(text.encode(errors="backslashreplace"), path))
    return replace(request, paths=[path], unsaved={path: source_of_text(path, text)})


def _run_warm(request: Request) -> Result:
    workers, lock = _warm_worker(os.getpid())
    with lock:
        return run(request, workers)


@cache
def _warm_worker(owner: int) -> tuple[Workers, threading.Lock]:
    """Returns this process's worker, which is slow to start. A fork cannot share its parent's."""
    workers = Workers(1)
    atexit.register(lambda: workers.close() if os.getpid() == owner else None)
    return workers, threading.Lock()


def _resolver(choices: Choices) -> Resolver:
    if unknown := choices.keys() - Choices.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    for key, allowed in (("preset", PRESETS), ("lang", LANGUAGES)):
        if choices.get(key) not in (None, *allowed):
            raise SettingsError(f"`{key}` must be one of {', '.join(allowed)}, not {choices.get(key)!r}")
    config = choices.get("config")
    options = Options(
        select=_selectors(choices.get("select")),
        extend_select=_selectors(choices.get("extend_select")),
        ignore=_selectors(choices.get("ignore")),
        preset=choices.get("preset"),
        language=choices.get("lang"),
        config=None if config is None else Path(config),
        isolated=choices.get("isolated", False),
        allow_plugins=choices.get("allow_plugins", False),
    )
    return Resolver(options)


def _selectors(given: Iterable[str] | None) -> tuple[str, ...] | None:
    if isinstance(given, str):
        return tuple(given.replace(",", " ").split())
    return None if given is None else tuple(given)


def _paths(given: AnyPath | Iterable[AnyPath]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | os.PathLike) else [Path(path) for path in given]


def _findings(result: Result) -> list[Finding]:
    for failure in result.failures:
        culprit = f"rule {failure.rule}" if failure.rule else "tf-lint"
        warnings.warn(f"{failure.path}: {culprit} failed: {failure.detail}", RuntimeWarning, stacklevel=3)
    for notice in result.warnings:
        warnings.warn(f"{notice.path}: {notice.message}", UserWarning, stacklevel=3)
    return list(result.findings)
