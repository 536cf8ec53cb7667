"""Text for users that is made before their language is known, such as help and the message of an error."""

from collections.abc import Iterable


class Bilingual(str):
    """It is its English text, so `str(error)` stays English for callers of the Python API."""

    chinese: str


def both(english: str, chinese: str) -> Bilingual:
    text = Bilingual(english)
    text.chinese = chinese
    return text


def in_language(message: str | Exception, language: str) -> str:
    """Returns a text, or an error's, in Chinese if that is asked for and it has any, and otherwise in English."""
    text = message.args[0] if isinstance(message, Exception) and message.args else message
    return text.chinese if language == "zh" and isinstance(text, Bilingual) else str(message)


def about(subject: object, message: str | Exception) -> Bilingual:
    """Returns a message with the file or key that it is about in front."""
    return both(f"{subject}: {message}", f"{subject}：{in_language(message, 'zh')}")


def listed(names: Iterable[object]) -> Bilingual:
    """Returns names as a message lists them: each once, as code, with the language's own comma."""
    quoted = [f"`{name}`" for name in dict.fromkeys(names)]
    return both(", ".join(quoted), "、".join(quoted))
