"""Decides which of today's findings are the ones that were recorded, through edits, renames and moves."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from tf_lint.core.anchor import Anchor
from tf_lint.core.findings import Finding
from tf_lint.engine.gating.baseline_file import Entry, Tally
from tf_lint.engine.verdict import IMPORTS_CODE

# With no unchanged definition to go by, a file is taken for a moved one only if this many different findings agree.
_ENOUGH_TO_BE_ONE_FILE = 3


def recognise(known: Tally, findings: Sequence[Finding]) -> dict[int, Entry]:
    """Returns the entry of each known finding of one file, by the finding's index. An entry serves `count` times."""
    left, matched = known.copy(), dict[int, Entry]()

    def pair(key: Callable[[Entry], Hashable], is_same: Callable[[Entry, Entry], bool]) -> None:
        candidates: dict[Hashable, list[Entry]] = defaultdict(list)
        for old in +left:
            candidates[key(old)].append(old)
        for index, new in enumerate(today if candidates else ()):
            if index not in matched:
                fitting = (old for old in candidates.get(key(new), ()) if left[old] > 0 and is_same(old, new))
                if found := next(fitting, None):
                    matched[index] = found
                    left[found] -= 1

    def by(test: Callable[[Anchor, Anchor], bool]) -> Callable[[Entry, Entry], bool]:
        return lambda old, new: bool(old.anchor and new.anchor and test(old.anchor, new.anchor))

    def had_no_sound_twin(old: Anchor, new: Anchor) -> bool:
        return new.of <= old.of == len(flagged[old.scope, old.mark])

    today = [Entry.of(finding) for finding in findings] if known else []
    flagged = defaultdict(set)
    for anchor in (entry.anchor for entry in known if entry.anchor):
        flagged[anchor.scope, anchor.mark].add(anchor.nth)
    # The surest tests go first, so that of two like findings the new one is reported.
    pair(lambda entry: entry, lambda old, new: True)
    for test in (_is_untouched, _has_kept_its_turn, _has_shifted, had_no_sound_twin):
        pair(lambda entry: entry.anchor and (entry.anchor.scope, entry.anchor.mark), by(test))
    pair(lambda entry: entry.anchor and (entry.anchor.body, entry.anchor.mark), by(_is_renamed))
    pair(lambda entry: entry.anchor and (entry.code, entry.anchor.body), by(_uses_what_was_renamed))
    pair(lambda entry: entry.anchor and (entry.code, entry.anchor.scope), by(_borrows_what_was_renamed))
    # Moving or renaming anything edits its importers, whose imports are no more unsorted for that.
    pair(lambda entry: entry.anchor and (entry.code, entry.anchor.scope), _is_one_block_of_imports)
    # An entry of format 1 has only its fingerprint.
    pair(lambda entry: (entry.code, entry.fingerprint), lambda old, new: not (old.anchor and new.anchor))
    return matched


def resemblance(known: Tally, findings: Sequence[Finding]) -> int:
    """Returns how many findings a file shares with one that is gone, or 0 unless that shows it to be the same file."""
    matched = recognise(known, findings)
    anchors = [(old.anchor, findings[index].anchor) for index, old in matched.items()]
    has_same_code = any(old and new and old.body == new.body for old, new in anchors)
    different = Counter(old.fingerprint for old in matched.values())
    has_same_faults = len(different) >= _ENOUGH_TO_BE_ONE_FILE and 2 * len(matched) > max(known.total(), len(findings))
    return len(matched) if has_same_code or has_same_faults else 0


def _is_untouched(old: Anchor, new: Anchor) -> bool:
    return old.is_unique and new.is_unique and (old.statement, old.after) == (new.statement, new.after)


def _has_kept_its_turn(old: Anchor, new: Anchor) -> bool:
    return (old.nth, old.of) == (new.nth, new.of)


def _has_shifted(old: Anchor, new: Anchor) -> bool:
    """Returns whether it is the same statement, now that like ones were added or removed."""
    if old.of == new.of:
        return False
    is_same_turn = old.nth == new.nth and old.of < new.of
    if old.statement != new.statement:
        return is_same_turn and old.after == new.after
    # While a like statement still stands in the old place, that one was mended and this one is new.
    is_place_gone = old.is_unique and new.is_unique and not new.file_has(old.scope, old.after)
    return is_same_turn or old.after == new.after or is_place_gone


def _is_renamed(old: Anchor, new: Anchor) -> bool:
    """Returns whether a definition with the same body has taken the place of one that is gone."""
    return old.nth == new.nth and not new.file_has(old.scope)


def _uses_what_was_renamed(old: Anchor, new: Anchor) -> bool:
    """Returns whether, in a body that differs only in the file's own names, a statement with such a name changed."""
    is_same_scope = old.scope == new.scope or not new.file_has(old.scope)
    return new.uses_own_name and old.statement != new.statement and is_same_scope and _has_kept_its_turn(old, new)


def _borrows_what_was_renamed(old: Anchor, new: Anchor) -> bool:
    """Returns whether the statement differs only in the names of other files' definitions, whose code is the same."""
    is_renamed = old.borrowed == new.borrowed != "" and old.statement != new.statement
    return is_renamed and _has_kept_its_turn(old, new)


def _is_one_block_of_imports(old: Entry, new: Entry) -> bool:
    return new.code == IMPORTS_CODE and old.anchor is not None
