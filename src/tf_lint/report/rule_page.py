"""A rule's page as one Markdown text, for the terminal, editors and SARIF."""

import json

from tf_lint.catalog.page import Language, Page, Translations
from tf_lint.report.phrases import phrase


def translated(texts: Translations, language: Language) -> str:
    """Returns the text in that language, or else in English: a plugin's page need not be in Chinese."""
    return texts.get(language) or texts.get("en", "")


def page_markdown(page: Page, language: Language) -> str:
    facts = {
        "preset": f"`{page.preset}`",
        "severity": phrase(page.severity.value, language),
        "harm": ", ".join(f"`{harm.value}`" for harm in page.harms),
        "clauses": ", ".join(page.clauses),
        "options": ", ".join(
            f"`{key} = {json.dumps(value, ensure_ascii=False, default=str)}`" for key, value in page.options.items()
        ),
    }
    listed = "".join(
        f"- {phrase(key, language)}{phrase('colon', language)}{fact}\n" for key, fact in facts.items() if fact
    )
    body = translated(page.body, language) or translated(page.summary, language)
    body = body.partition("\n")[2] if body.startswith("# ") else body
    return f"# {page.name} ({page.code})\n\n{listed}\n{body.strip()}\n"
