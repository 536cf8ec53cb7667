"""The findings that were already there when a branch left a git ref."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tf_lint.config.errors import SettingsError
from tf_lint.config.keras_version import Evidence
from tf_lint.config.options import Options
from tf_lint.config.resolver import Resolver
from tf_lint.config.settings import Settings
from tf_lint.core.bilingual import both
from tf_lint.core.findings import Finding, by_file
from tf_lint.engine.gating.old_tree import export
from tf_lint.engine.git import GitError, git, top_of
from tf_lint.engine.request import Request
from tf_lint.engine.run import run

_SHALLOW = "。这是浅克隆，请用 `git fetch --unshallow` 获取完整历史"
_FULL_HISTORY = "run `git fetch --unshallow`, or set `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"


@dataclass(frozen=True, slots=True)
class MergeBase:
    top: Path
    commit: str

    @classmethod
    def find(cls, ref: str, folder: Path) -> "MergeBase":
        """Returns where the repository that holds `folder` left `ref`."""
        top = top_of(folder)
        if top is None:
            raise GitError(both(f"{folder} is not in a git repository", f"{folder} 不在 git 仓库中"))
        is_shallow = git(top, "rev-parse", "--is-shallow-repository").strip() == "true"
        commit = git(top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}", may_fail=True)
        if not commit:
            remedy = f"this is a shallow clone: fetch that ref, and {_FULL_HISTORY}" if is_shallow else "fetch it first"
            chinese = f"未知的引用 `{ref}`；请检查拼写，或先获取它{_SHALLOW if is_shallow else ''}"
            raise GitError(both(f"unknown ref `{ref}`; check its spelling, or {remedy}", chinese))
        base = git(top, "merge-base", commit.strip(), "HEAD", may_fail=True)
        if not base:
            cause = f" in this shallow clone; {_FULL_HISTORY}" if is_shallow else ""
            chinese = f"`{ref}` 与 HEAD 没有共同的历史{_SHALLOW if is_shallow else ''}"
            raise GitError(both(f"`{ref}` and HEAD share no history{cause}", chinese))
        return cls(top, base.strip())

    def findings_of(self, files: Iterable[Path], resolver: Resolver, request: Request) -> dict[Path, list[Finding]]:
        """Returns what today's rules find in the earlier versions of these files, with that time's modules and pins."""
        names = [file.relative_to(self.top).as_posix() for file in files if top_of(file.parent) == self.top]
        if not names:
            return {}
        with TemporaryDirectory(prefix="tf-lint-") as scratch:
            tree = Path(scratch).resolve() / "tree" / self.top.name
            origins = export(self.top, self.commit, tree, names)
            today = {tree / old: self.top / new for new, old in origins.items() if (tree / old).is_file()}
            past = _PastSettings(resolver, today, self.top, tree)
            result = run(Request(past, list(today), jobs=request.jobs, use_cache=False, progress=request.progress))
        return {today[path]: findings for path, findings in by_file(result.findings).items()}


class _PastSettings:
    """Gives the old tree today's rules and its own Keras.

    A branch that only turns a rule on has introduced nothing. One that moves to another Keras has broken what no
    longer runs.
    """

    def __init__(self, resolver: Resolver, today: Mapping[Path, Path], top: Path, tree: Path) -> None:
        self._resolver = resolver
        self._today = today
        self._top = top
        self._tree = tree
        self._pin_readers: dict[int | None, Resolver] = {}
        self._stated: dict[tuple[Path, Path], int | None] = {}

    def settings_for(self, path: Path) -> Settings:
        today = self._today.get(path) or self._top / path.relative_to(self._tree)
        settings = self._resolver.settings_for(today)
        root = self._in_tree(settings.root) if settings.root.is_relative_to(self._top) else self._tree
        if (folders := (path.parent, today.parent)) not in self._stated:
            self._stated[folders] = self._stated_version(*folders)
        if (stated := self._stated[folders]) not in self._pin_readers:
            self._pin_readers[stated] = Resolver(Options(isolated=True, select=(), keras_version=stated))
        pinned = self._pin_readers[stated].settings_for(path)
        src = tuple(map(self._in_tree, settings.src))
        # A setting yields to what a file itself says, and the option does not.
        is_setting = stated and not self._resolver.options.keras_version
        keras = replace(pinned.keras, evidence=Evidence.SETTING) if is_setting else pinned.keras
        return replace(settings, root=root, src=src, keras=keras, pins=pinned.pins)

    def is_excluded(self, path: Path, below: Path | None = None) -> bool:
        return False

    def _stated_version(self, folder: Path, today: Path) -> int | None:
        """Returns the `keras-version` of the old settings, or today's where the repository does not decide it."""
        given, file = self._resolver.options, self._resolver.settings_file_in(today)
        current = self._resolver.options_in(today).keras_version
        if given.keras_version or given.isolated or (file and not file.is_relative_to(self._top)):
            return current
        try:
            return (
                Resolver(Options(config=self._in_tree(file) if file and given.config else None))
                .options_in(folder)
                .keras_version
            )
        except SettingsError:
            return current

    def _in_tree(self, path: Path) -> Path:
        return self._tree / path.relative_to(self._top) if path.is_relative_to(self._top) else path
