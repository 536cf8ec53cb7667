"""Builds HTML in which every plain string is text."""

import re
from collections.abc import Iterable
from html import escape

from tf_lint.report.text import printable


class Markup(str):
    """HTML that is ready for the page."""


def tag(name: str, /, *children: str | Iterable[str], **attributes: object) -> Markup:
    """Returns an element. `name` may carry classes, as in `p.note`, and `_` in an attribute stands for a hyphen."""
    name, *classes = name.split(".")
    attributes = {"class": " ".join(classes), **attributes} if classes else attributes
    written = "".join(
        f' {key.replace("_", "-")}="{escape(printable(str(value)))}"' for key, value in attributes.items()
    )
    parts = (part for child in children for part in ([child] if isinstance(child, str) else child))
    content = "".join(part if isinstance(part, Markup) else escape(printable(part), quote=False) for part in parts)
    return Markup(f"<{name}{written}>" + ("" if name in ("meta", "input") else f"{content}</{name}>"))


def prose(text: str) -> list[str]:
    """Sets what is between backticks as code."""
    return [tag("code", part) if index % 2 else part for index, part in enumerate(re.split(r"`([^`]+)`", text))]
