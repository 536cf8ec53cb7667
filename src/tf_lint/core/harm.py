"""What a finding costs."""

from enum import Enum


class Harm(str, Enum):
    """The members are in order, worst first."""

    WRONG_RESULT = "wrong-result"
    """The code runs, and computes the wrong thing."""
    RAISES = "raises"
    """The code surely raises when it is reached, on every supported release."""
    FRAGILE = "fragile"
    """The code is not reproducible, or may break later."""
    SLOW = "slow"
    STYLE = "style"

    @property
    def is_bug(self) -> bool:
        """Whether the program fails or is wrong as it stands."""
        return self in (Harm.WRONG_RESULT, Harm.RAISES)
