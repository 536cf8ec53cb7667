"""JSON that is safe to print."""

import json
from collections.abc import Iterable

from tf_lint.report.style import Style
from tf_lint.report.text import UNSAFE


def to_json(value: object, style: Style) -> str:
    text = json.dumps(value, ensure_ascii=not style.is_unicode)
    return UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def to_json_array(items: Iterable[object], style: Style) -> str:
    """Returns one item a line, which is easy to grep, and much quicker to write than indented JSON."""
    lines = ",\n".join(f"  {to_json(item, style)}" for item in items)
    return f"[\n{lines}\n]\n" if lines else "[]\n"
