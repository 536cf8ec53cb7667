"""The one place where arguments are matched to parameters, for the project's functions and for a library's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import Generic, TypeVar

from tf_lint.syntax import nodes

T = TypeVar("T")


@dataclass(frozen=True)
class Signature:
    """A function's parameters. `defaults` has only those that are literals, with tuples for sequences."""

    positional: tuple[str, ...] = ()
    keyword_only: tuple[str, ...] = ()
    defaults: Mapping[str, object] = field(default_factory=dict, hash=False)
    required: tuple[str, ...] = ()
    has_varargs: bool = False
    has_kwargs: bool = False

    @staticmethod
    def of(parameters: Sequence[nodes.Parameter]) -> "Signature":
        named = [each for each in parameters if each.kind not in ("*", "**")]
        return Signature(
            tuple(each.name for each in named if each.kind != "keyword-only"),
            tuple(each.name for each in named if each.kind == "keyword-only"),
            required=tuple(each.name for each in named if each.default is None),
            has_varargs=any(each.kind == "*" for each in parameters),
            has_kwargs=any(each.kind == "**" for each in parameters),
        )

    def takes(self, name: str) -> bool:
        return name in self.positional or name in self.keyword_only


@dataclass(slots=True)
class Binding(Generic[T]):
    """Where each argument of one call went."""

    signature: Signature
    given: dict[str, T]
    """Every argument that has a name, those in `unknown` too."""
    surplus: Sequence[T]
    """The positional arguments after the last parameter."""
    unknown: list[str]
    """The keywords that name no parameter."""
    doubled: list[str]
    missing: list[str]

    @property
    def fails(self) -> bool:
        """Whether Python refuses the call before it enters the function."""
        is_too_long = self.surplus and not self.signature.has_varargs
        return bool(self.doubled or self.missing or is_too_long or (self.unknown and not self.signature.has_kwargs))


def bind(signature: Signature, positional: Sequence[T], keywords: Mapping[str, T], is_whole: bool) -> Binding[T]:
    """Returns where the arguments go. Unless the call `is_whole`, a `*` or `**` may supply those that it lacks."""
    given = dict(zip(signature.positional, positional, strict=False))
    doubled = list(filter(given.__contains__, keywords))
    given.update(keywords)
    return Binding(
        signature,
        given,
        positional[len(signature.positional) :],
        list(filterfalse(signature.takes, keywords)),
        doubled,
        list(filterfalse(given.__contains__, signature.required)) if is_whole else [],
    )
