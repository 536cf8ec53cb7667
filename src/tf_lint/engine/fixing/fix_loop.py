"""Applies fixes in rounds, in memory, until none is left. Each round lints one frozen snapshot."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from pathlib import Path

from tf_lint.catalog.page import FixStage
from tf_lint.catalog.pages import all_pages
from tf_lint.catalog.ruff_checks import RUFF_PAGES
from tf_lint.core.bilingual import Bilingual, about, both
from tf_lint.core.edits import Edit
from tf_lint.core.findings import Finding, Position, SuggestedFix
from tf_lint.engine.findings.wording import UNREADABLE
from tf_lint.engine.fixing.joint_plan import JointPlan, edits_of, fits
from tf_lint.engine.request import Change, Filter, Notice, RunError
from tf_lint.engine.running.checker import Checker
from tf_lint.engine.verdict import Verdict
from tf_lint.fixes.apply import EditPlan, edited, replace_file
from tf_lint.project.answers import content_question
from tf_lint.project.snapshot import Overlays, Snapshot, digest_of
from tf_lint.source.files import source_of
from tf_lint.source.positions import Locator, split_lines
from tf_lint.source.source import Source
from tf_lint.source.unreadable import UnreadableError

MAX_ROUNDS = 50
_CHANGED = both("it changed while it was being linted", "它在检查期间被改动")
_Fixes = list[tuple[Finding, SuggestedFix]]


@dataclass(slots=True)
class Draft:
    """A file on its way to being fixed."""

    original: bytes | Source
    content: bytes | Source
    broken: set[int | None]
    """The cells that could not be parsed to begin with."""
    rounds: list[tuple[Source, list[Finding]]] = field(default_factory=list)
    """The findings that each round fixed, with the text that they were found in."""
    earlier: set[str] = field(default_factory=set)
    partners: set[Path] = field(default_factory=set)
    """The files that share a fix with it, and so are written only if it is."""

    @property
    def saved(self) -> tuple[bytes, bytes] | None:
        """The file's bytes before and after, or None if it is an editor's text."""
        old, new = self.original, self.content
        return (old, new) if isinstance(old, bytes) and isinstance(new, bytes) else None

    @property
    def fixed(self) -> Counter[str]:
        """How many findings of each rule were fixed."""
        return Counter(finding.name for _, findings in self.rounds for finding in findings)


class FixLoop:
    def __init__(
        self,
        checker: Checker,
        unsaved: Overlays,
        reported: Filter,
        *,
        unsafe: bool,
        may_edit: Callable[[Path], bool] = lambda _: True,
    ) -> None:
        self.drafts: dict[Path, Draft] = {}
        self.warnings: list[Notice] = []
        self.first_verdicts: Mapping[Path, Verdict] = {}
        self._checker = checker
        self._unsaved = unsaved
        self._reported = reported
        self._unsafe = unsafe
        self._may_edit = may_edit
        self._given_up: set[Path] = set()

    def snapshot(self) -> Snapshot:
        return Snapshot({**self._unsaved, **{path: draft.content for path, draft in self.drafts.items()}})

    def settle(self) -> Mapping[Path, Verdict]:
        """Returns the verdicts on the fixed files."""
        while True:
            snapshot = self.snapshot()
            verdicts = self._checker.check(snapshot)
            self.first_verdicts = self.first_verdicts or verdicts
            # Every draft is tested first: a broken module would mislead the fixes of its importers.
            if broken := [path for path, draft in self.drafts.items() if _broken(verdicts[path]) - draft.broken]:
                for path in broken:
                    self._give_up(path, "the fixed code could not be parsed, or not in time")
                continue
            wanted = {path: self._wanted(path, verdicts[path]) for path in sorted(verdicts)}
            if self._fix_together(wanted, verdicts, snapshot):
                continue
            changed = [path for path, fixes in wanted.items() if self._fix(path, fixes, verdicts[path], snapshot)]
            if not changed:
                return verdicts

    def write(self, *, all_or_none: bool = False) -> bool:
        """Returns whether all could be written. The draft of a file that could not is dropped, as are its partners.

        With `all_or_none`, such a file raises `RunError` instead, and every other is put back.
        """
        count, written = len(self.drafts), {}
        kept = {} if all_or_none else self.drafts
        try:
            for path, draft in sorted(self.drafts.items()):
                if path not in self.drafts or path in self._unsaved or (saved := draft.saved) is None:
                    continue
                if (fault := _write(path, *saved)) is None:
                    written[path] = saved[::-1]
                elif all_or_none:
                    outcome = both(f"{fault}, so no file was changed", f"{fault.chinese}，因此未修改任何文件")
                    raise RunError(about(path, outcome))
                else:
                    self._give_up(path, fault)
            kept = self.drafts
        finally:
            for path in written.keys() - kept.keys():
                replace_file(path, *written[path])
        return len(self.drafts) == count

    def applied(self) -> Iterator[Finding]:
        """Yields the findings that were fixed. One whose fix has an effect is moved to its row in the fixed text."""
        for path, draft in sorted(self.drafts.items()):
            fixed = source_of(path, draft.content)
            for source, findings in draft.rounds:
                yield from (_moved(each, source, fixed) if each.fix and each.fix.effect else each for each in findings)

    def changes(self) -> Iterator[Change]:
        for path, draft in sorted(self.drafts.items()):
            before, after = _pieces(source_of(path, draft.original)), _pieces(source_of(path, draft.content))
            for cell, text in before.items():
                if text != after[cell]:
                    yield Change(path, cell, text, after[cell], draft.saved if cell is None else None)

    def _wanted(self, path: Path, verdict: Verdict) -> _Fixes:
        if path in self._given_up or not any(finding.fix for finding in verdict.findings):
            return []
        findings = self._reported(path, verdict.findings)
        return [(each, each.fix) for each in findings if each.fix and (each.fix.is_safe or self._unsafe)]

    def _fix_together(
        self, wanted: Mapping[Path, _Fixes], verdicts: Mapping[Path, Verdict], snapshot: Snapshot
    ) -> bool:
        """Makes the fixes that bear on several files, and returns whether there were any.

        No other fix shares their round, since it could copy a name that is going, or take one that is coming.
        """
        plan = JointPlan(snapshot)
        for path, fixes in wanted.items():
            for finding, fix in (each for each in fixes if _is_joint(*each)):
                barred = (
                    each
                    for each in fix.by_file
                    if each not in verdicts or each in self._given_up or not self._may_edit(each)
                )
                if other := next(barred, None):
                    self._warn(
                        path,
                        f"a fix of {finding.name} was skipped: it also edits {other.name}, which is not being fixed",
                    )
                elif obstacle := plan.add(finding, fix, verdicts[path].answers):
                    self._warn(path, f"a fix of {finding.name} was skipped: {obstacle}")
        for path, part in plan.parts.items():
            self._advance(path, part.content, part.source, part.edits, part.mended, verdicts[path])
            self.drafts[path].partners |= part.partners
        for path, part in plan.parts.items():
            self._stop_if_circling(path, part.mended)
        return bool(plan.parts)

    def _fix(self, path: Path, fixes: _Fixes, verdict: Verdict, snapshot: Snapshot) -> bool:
        """Makes the fixes of the first stage that has any. Returns whether the file now differs from `snapshot`."""
        if path in self._given_up or not (fixes := [each for each in fixes if not _is_joint(*each)]):
            return False
        try:
            content = snapshot.content(path)
        except UnreadableError:
            return self._give_up(path, _CHANGED)
        if digest_of(content) != verdict.answers.get(content_question(path)):
            return self._give_up(path, _CHANGED)
        source = source_of(path, content)
        for stage in FixStage:
            staged = [each for each in fixes if _stage(each[0]) is stage]
            edits, mended = self._plan(content, source, staged) if staged else ([], [])
            if edits:
                break
        else:
            return False
        self._advance(path, content, source, edits, mended, verdict)
        self._stop_if_circling(path, mended)
        return True

    def _advance(
        self,
        path: Path,
        content: bytes | Source,
        source: Source,
        edits: list[Edit],
        mended: list[Finding],
        verdict: Verdict,
    ) -> None:
        draft = self.drafts.setdefault(path, Draft(content, content, _broken(verdict)))
        draft.earlier.add(digest_of(content))
        draft.content = edited(content, source, edits)
        draft.rounds.append((source, mended))

    def _stop_if_circling(self, path: Path, mended: list[Finding]) -> None:
        draft = self.drafts.get(path)
        if draft and (digest_of(draft.content) in draft.earlier or len(draft.earlier) > MAX_ROUNDS):
            names = ", ".join(sorted({finding.name for finding in mended}))
            self._give_up(path, f"the fixes of {names} never settle, which is a bug in a rule")

    def _plan(
        self, content: bytes | Source, source: Source, fixes: Sequence[tuple[Finding, SuggestedFix]]
    ) -> tuple[list[Edit], list[Finding]]:
        """Returns the edits of this round, and the findings that they fix."""
        locator = Locator(source)
        wanted = [(finding, edits_of(fix.edits, locator)) for finding, fix in fixes]
        # Trying each fix on the bytes is slow, and seldom needed.
        for is_careful in (False, True):
            plan, mended = EditPlan(), []
            for finding, edits in wanted:
                before = plan.edits
                if not plan.add(edits):
                    continue
                if is_careful and not fits(content, source, plan.edits):
                    plan.edits = before
                    self._warn(source.path, f"a fix of {finding.name} was skipped: the file's encoding cannot hold it")
                else:
                    mended.append(finding)
            if fits(content, source, plan.edits):
                break
        return plan.edits, mended

    def _give_up(self, path: Path, reason: str) -> bool:
        """Goes back to the original. Returns whether that is a change."""
        self._given_up.add(path)
        self._warn(path, f"not fixed: {reason}")
        draft = self.drafts.pop(path, None)
        for partner in sorted(draft.partners) if draft else ():
            if partner in self.drafts:
                self._give_up(partner, f"it shares a fix with {path.name}")
        return draft is not None

    def _warn(self, path: Path, message: str) -> None:
        if Notice(path, message) not in self.warnings:
            self.warnings.append(Notice(path, message))


def _moved(finding: Finding, before: Source, after: Source) -> Finding:
    """Returns the finding at the start of the row that its own became."""
    at = finding.location
    old, new = (split_lines(_pieces(each)[at.cell]) for each in (before, after))
    row = at.start.row - 1
    _, start, _, new_start, new_end = next(
        each for each in SequenceMatcher(None, old, new).get_opcodes() if row < each[2]
    )
    position = Position(max(min(new_start + row - start, new_end - 1), 0) + 1, 1)
    return replace(finding, location=replace(at, start=position, end=position))


def _write(path: Path, old: bytes, new: bytes) -> Bilingual | None:
    """Replaces a file's content, or returns why that cannot be done."""
    try:
        return None if replace_file(path, old, new) else _CHANGED
    except OSError as error:
        return both(f"it cannot be written ({error.strerror})", f"无法写入（{error.strerror}）")


def _stage(finding: Finding) -> FixStage:
    page = all_pages().get(finding.name) or RUFF_PAGES.get(finding.name)
    return page.fix_stage if page else FixStage.ORDINARY


def _is_joint(finding: Finding, fix: SuggestedFix) -> bool:
    return _stage(finding) is FixStage.RENAMES or any(path != finding.location.path for path in fix.by_file)


def _broken(verdict: Verdict) -> set[int | None]:
    return {finding.location.cell for finding in verdict.findings if finding.name == UNREADABLE}


def _pieces(source: Source) -> dict[int | None, str]:
    return {cell.number: source.text[cell.start : cell.end] for cell in source.cells} or {None: source.text}
