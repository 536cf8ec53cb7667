"""Reads a page: TOML front matter between `+++` lines, English Markdown, `<!-- zh -->`, Chinese Markdown."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import TypeVar

from tf_lint.catalog.page import FixStage, Language, Message, Page, Translations
from tf_lint.catalog.toml import tomllib
from tf_lint.core.harm import Harm
from tf_lint.core.severity import Severity

K = TypeVar("K")
V = TypeVar("V")

_CHINESE_MARK = "<!-- zh -->"
_EXAMPLE_HEADINGS = {"Bad": "反例", "Good": "正例"}
_CODE_BLOCK = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)
_SECTION = re.compile(r"^```.*?^```$|^## ", re.MULTILINE | re.DOTALL)


class _Lazy(Mapping[K, V]):
    """Every run needs each page's code and options, but few need its prose, which is most of the cost."""

    def __init__(self, load: Callable[[], Mapping[K, V]]) -> None:
        self._load = load

    @cached_property
    def _loaded(self) -> Mapping[K, V]:
        return self._load()

    def __getitem__(self, key: K) -> V:
        return self._loaded[key]

    def __iter__(self) -> Iterator[K]:
        return iter(self._loaded)

    def __len__(self) -> int:
        return len(self._loaded)

    def __repr__(self) -> str:
        return repr(self._loaded)


def read_page(name: str, text: str) -> Page:
    front, _, markdown = text.removeprefix("+++").partition("\n+++\n")
    tables = front.split("\n[")
    head = tomllib.loads("\n[".join(table for table in tables if not table.startswith("messages")))
    return Page(
        name=name,
        code=head["code"],
        preset=head["preset"],
        severity=Severity(head["severity"]),
        harm=Harm(head["harm"]),
        clauses=tuple(head.get("clauses", ())),
        options=head.get("options", {}),
        messages=_Lazy(partial(_messages, front)),
        summary=_Lazy(partial(_summaries, markdown)),
        body=_Lazy(partial(_bodies, markdown)),
        skips_tests=head.get("skips-tests", False),
        needs_keras3=head.get("needs-keras3", False),
        migration=head.get("migration"),
        choices={option: tuple(values) for option, values in head.get("choices", {}).items()},
        fix_stage=FixStage(head.get("fix-stage", "ordinary")),
    )


def _messages(front: str) -> dict[str, Message]:
    return {key: _message(**fields) for key, fields in tomllib.loads(front)["messages"].items()}


def _message(harm: str | None = None, **texts: Translations) -> Message:
    return Message(**texts, harm=Harm(harm) if harm else None)


def _summaries(markdown: str) -> dict[Language, str]:
    english, _, chinese = markdown.partition(_CHINESE_MARK)
    # Chinese lines are wrapped with no space to stand for.
    return {"en": " ".join(_first_paragraph(english)), "zh": "".join(_first_paragraph(chinese))}


def _first_paragraph(markdown: str) -> list[str]:
    paragraphs = (paragraph.strip() for paragraph in markdown.split("\n\n"))
    return next((text.splitlines() for text in paragraphs if text and not text.startswith("#")), [])


def _bodies(markdown: str) -> dict[Language, str]:
    english, _, chinese = (half.strip() for half in markdown.partition(_CHINESE_MARK))
    title = english.partition("\n")[0]
    examples = [
        "\n\n".join([f"## {heading}", *_CODE_BLOCK.findall(section)])
        for section in _sections(english)
        if (heading := _EXAMPLE_HEADINGS.get(section.partition("\n")[0].removeprefix("## ")))
    ]
    # As in English, the examples follow the summary and the reason.
    sections = _sections(chinese)
    return {"en": english + "\n", "zh": "\n\n".join([title, *sections[:2], *examples, *sections[2:]]) + "\n"}


def _sections(markdown: str) -> list[str]:
    starts = [0, *(match.start() for match in _SECTION.finditer(markdown) if match[0] == "## ")]
    return [markdown[start:end].strip() for start, end in zip(starts, [*starts[1:], len(markdown)], strict=True)]
