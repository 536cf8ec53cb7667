"""A Python file's bytes as text, and edits to that text as edits to the bytes."""

import codecs
import re
import tokenize
from collections.abc import Sequence

from tf_lint.core.edits import Edit
from tf_lint.source.positions import position_after
from tf_lint.source.unreadable import UnreadableError

WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def decode(content: bytes) -> str:
    if content.startswith(WIDE_MARKS):
        raise UnreadableError("utf16")
    _, body, encoding = _take_apart(content)
    try:
        return body.decode(encoding)
    except UnicodeDecodeError as error:
        position = position_after(body[: error.start].decode(encoding, "replace"))
        cause = "not-utf8" if encoding == "utf-8" else "wrong-encoding"
        raise UnreadableError(cause, position, encoding=encoding, byte=f"0x{body[error.start]:02x}") from None
    except (LookupError, UnicodeError) as error:
        raise UnreadableError("coding-line", detail=str(error).partition(";")[0]) from None


def splice(content: bytes, edits: Sequence[Edit]) -> bytes:
    """Applies sorted edits. Raises UnicodeError if the file's encoding cannot hold them.

    The rest is copied, not encoded again: in cp932 and others, one character has several spellings.
    """
    mark, body, encoding = _take_apart(content)
    text = body.decode(encoding)
    pieces = [mark]
    expected: list[str] = []
    offset = byte = 0
    for edit in edits:
        kept = len(text[offset : edit.start].encode(encoding))
        pieces += body[byte : byte + kept], edit.text.encode(encoding)
        expected += text[offset : edit.start], edit.text
        byte += kept + len(text[edit.start : edit.end].encode(encoding))
        offset = edit.end
    spliced = b"".join(pieces) + body[byte:]
    try:
        is_faithful = decode(spliced) == "".join(expected) + text[offset:]
    except UnreadableError:
        is_faithful = False
    if not is_faithful:
        raise UnicodeError(f"{encoding} does not give the edited text back")
    return spliced


def _take_apart(content: bytes) -> tuple[bytes, bytes, str]:
    """Returns the byte order mark, the rest, and the encoding of the rest."""
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    body = content[len(mark) :]
    # Only the coding line is wanted here: bytes that do not decode are reported later, with their place.
    first, second = [*re.split(rb"\r\n|\r|\n", body, maxsplit=2), b""][:2]
    lines = [re.sub(rb"[\x00\x80-\xff]", b"?", line) + b"\n" for line in (first, second)]
    try:
        encoding = tokenize.detect_encoding(iter([mark + lines[0], lines[1]]).__next__)[0]
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise UnreadableError("coding-line", detail=str(error).partition(";")[0]) from None
    return mark, body, "utf-8" if mark else encoding
