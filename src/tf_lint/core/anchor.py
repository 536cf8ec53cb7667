"""Where a finding stands in its file, told without rows or wording, so that a baseline can recognise it later."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Anchor:
    """Baselines store every field but `outline` and `uses_own_name`, so neither their names nor the way they are
    computed may change.

    Statements are alike when they stand in one definition and call a function of one name, as `a.compile(...)` and
    `b.compile(...)` do.
    """

    scope: str
    """The dotted names of the definitions around the finding."""
    mark: str
    """A digest of the rule's code, the flagged code and the kind of statement that holds it."""
    nth: int
    of: int
    """The statement is the `nth`, from 1, of this many that are alike."""
    statement: str
    """A digest of the statement."""
    is_unique: bool
    """Whether none of the like statements has the same digest."""
    after: str
    """A digest of the nearest earlier statement of another kind."""
    body: str
    """A digest of the innermost definition, or else of the file, without imports and the file's own names."""
    borrowed: str = field(default="", compare=False)
    """A digest of a statement that names other files' functions or classes, with their code in place of their names."""
    outline: str = field(default="", compare=False, repr=False)
    """Today's scopes and their `after` digests, between spaces. All of a file's findings share it."""
    uses_own_name: bool = field(default=False, compare=False, repr=False)
    """Whether the statement, which is no import, names one of the file's functions or classes."""

    def file_has(self, scope: str, after: str = "") -> bool:
        """Returns whether the file has that definition today, and in it a statement with that `after`."""
        return f" {scope}:{after}" in self.outline
