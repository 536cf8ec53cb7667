"""A saved model's name says what it is, and which version."""

import re
from collections.abc import Iterator

from tf_lint.api import (
    CALLBACK,
    HOLE,
    MODEL_SUFFIXES,
    NUMBER,
    Artifact,
    Context,
    Format,
    Frame,
    Loop,
    Undecided,
    Use,
    Violation,
    rule,
    undecided,
)

_NAME = re.compile(r"[a-z\d]+(-[a-z\d]+)*-v\d+(\.\d+)*", re.ASCII)


@rule("model-file-name")
def check(file: Artifact, ctx: Context) -> Iterator[Violation | Undecided]:
    if not file.site or file.use not in (Use.SAVE, Use.EXPORT) or file.is_temporary:
        return
    if not (name := _name(file)) or HOLE in name:
        yield undecided(file.site.node, file.use.value, file.location)
    elif not _NAME.fullmatch(name.replace(NUMBER, "1")) and not _is_checkpoint(file):
        yield Violation(file.site.node, details={"name": name.replace(NUMBER, "…")}, related=file.related)


def _name(file: Artifact) -> str | None:
    *folders, last = file.path.parts
    if file.kind is Format.SAVED_MODEL:
        is_version = not last.strip("0123456789" + NUMBER)
        return ((folders[-1] if folders else "") if is_version else last).strip(".")
    return last.rpartition(".")[0] if file.use is Use.SAVE and file.path.ends_with(*MODEL_SUFFIXES) else None


def _is_checkpoint(file: Artifact) -> bool:
    """Returns whether it is written again and again while training goes on."""
    place = file.call.place
    receivers = (frame.receiver for frame in place.around(Frame) if frame.receiver)
    return any(place.around(Loop)) or any(each.is_a(CALLBACK) for each in receivers)
