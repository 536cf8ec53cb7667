"""Finds the files to lint."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import rignore

from tf_lint.config.files import absolute
from tf_lint.config.resolver import ENVIRONMENT_MARKS
from tf_lint.config.settings import Settings
from tf_lint.core.bilingual import about, both
from tf_lint.engine.request import Notice, Request, RunError, SettingsResolver
from tf_lint.source.files import kind_of
from tf_lint.source.source import Kind

DEPENDENCY_RULE = "unsupported-dependency"
_MISNAMED = "a path that is not UTF-8 cannot be searched; rename it, or name each file"


def discover(request: Request, warnings: list[Notice]) -> dict[Path, Settings]:
    """Returns the files, sorted. A named one counts whatever its suffix, and if excluded unless `force_exclude`."""
    resolver = request.resolver
    found: set[Path] = set()
    for named in [request.stdin.path] if request.stdin else request.paths:
        path = absolute(named)
        is_unsaved = request.stdin is not None or path in request.unsaved
        if not is_unsaved and not os.path.exists(path):  # noqa: PTH110 (it never raises)
            raise RunError(about(named, both("no such file or directory", "文件或目录不存在")))
        if request.force_exclude and resolver.is_excluded(path):
            continue
        found.update([path] if is_unsaved or not path.is_dir() else _walk(path, resolver, warnings))
    settings = ((path, resolver.settings_for(path)) for path in sorted(found))
    return {
        path: each for path, each in settings if DEPENDENCY_RULE in each.rules or kind_of(path) is not Kind.DEPENDENCIES
    }


def _walk(folder: Path, resolver: SettingsResolver, warnings: list[Notice]) -> Iterator[Path]:
    raised: list[BaseException] = []
    repositories = [folder]

    def is_skipped(path: Path) -> bool:
        try:
            if raised or not os.path.isdir(path):  # noqa: PTH112
                return bool(raised) or not _is_lintable(path) or resolver.is_excluded(path, folder)
            if _is_environment(path) or resolver.is_excluded(path, folder):
                return True
            if os.path.lexists(path / ".git") and not path.is_symlink():
                repositories.append(path)
            warnings.extend(_misnamed_in(path, resolver, folder))
            return False
        except BaseException as error:  # The walker would swallow it: bad settings, or Ctrl-C.
            raised.append(error)
            return True

    if not _is_utf8(str(folder)):
        raise RunError(f"{folder}: {_MISNAMED}")
    warnings.extend(_misnamed_in(folder, resolver, folder))
    is_in_repository = any(os.path.lexists(outer / ".git") for outer in (folder, *folder.parents))
    walker = rignore.walk(
        folder,
        ignore_hidden=False,
        # Without `require_git`, the .gitignore files above a repository would count inside it.
        require_git=is_in_repository,
        read_parents_ignores=is_in_repository or resolver.settings_for(folder / "_").root != folder,
        should_exclude_entry=is_skipped,
    )
    while True:
        try:
            path = next(walker, None)
        except OSError as error:
            warnings.append(Notice(folder, f"part of this folder was skipped: {error}"))
            continue
        if raised:
            raise raised[0]
        if path is None:
            break
        if os.path.isfile(path):  # noqa: PTH113
            yield path
    for repository in repositories if is_in_repository else repositories[1:]:
        yield from _tracked_though_ignored(repository, resolver, folder, warnings)


def _tracked_though_ignored(
    folder: Path, resolver: SettingsResolver, top: Path, warnings: list[Notice]
) -> Iterator[Path]:
    """Yields the files that `.gitignore` matches but git tracks, which are the project's code like any other."""
    from tf_lint.engine.git import GitError, tracked  # Slow to import.

    try:
        names = tracked(folder, "--ignored", "--exclude-standard")
    except GitError as error:
        warnings.append(Notice(folder, f"any tracked file that .gitignore matches was skipped: {error}"))
        return
    for path in (absolute(folder / name) for name in names):
        if _is_lintable(path) and path.is_relative_to(top) and os.path.isfile(path):  # noqa: PTH113
            between = path.parents[: len(path.parts) - len(top.parts) - 1]
            if not any(map(_is_environment, between)) and not resolver.is_excluded(path, top):
                yield path


def _is_environment(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in ENVIRONMENT_MARKS)


def _misnamed_in(folder: Path, resolver: SettingsResolver, top: Path) -> Iterator[Notice]:
    """Yields a notice for each name that is not UTF-8, as from a Chinese archive. The walker drops those."""
    with suppress(OSError):
        for path in (folder / name for name in os.listdir(folder) if not _is_utf8(name)):  # noqa: PTH208 (quicker)
            if (path.is_dir() or _is_lintable(path)) and not resolver.is_excluded(path, top):
                yield Notice(path, f"skipped: {_MISNAMED}")


def _is_utf8(name: str) -> bool:
    return name.isascii() or name.encode(errors="ignore").decode() == name


def _is_lintable(path: Path) -> bool:
    return path.suffix.lower() == ".py" or kind_of(path) is not Kind.PYTHON
