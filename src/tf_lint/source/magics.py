"""IPython's additions to Python, masked so that a cell parses and every offset stays where it was.

A command becomes `__`, a name that nothing binds. What stands before Python code (`%time`, a prompt, the indent of a
whole cell) becomes line ends: rows are counted in the author's text, so blank lines in the masked one move nothing.
"""

import ast
import re
import warnings
from dataclasses import dataclass

from tf_lint.source.source import Reading, Source

_PYTHON_CELL_MAGICS = frozenset({"time", "timeit", "capture", "prun", "debug"})
# Their bodies hold no TensorFlow code, so nothing is missed there.
_OTHER_LANGUAGES = frozenset({"html", "HTML", "javascript", "js", "latex", "markdown", "svg", "SVG", "perl", "ruby"})
_WRITERS = frozenset({"writefile", "file"})
# Their bodies may look like Python, but are no part of the notebook's own program.
_RUN_ELSEWHERE = _WRITERS | {"script", "python", "python2", "python3", "pypy", "px", "spark", "pyspark", "cython"}
_RUN_ELSEWHERE |= {"R", "julia", "octave", "sql", "bigquery", "skip"}
_SHELL_CELL = re.compile(r"%%(?:script[ \t]+)?(?:bash|sh|zsh|shell|sx|system|cmd|!)(?!\S)")
_CELL_MAGIC = re.compile(r"(?:\s|#[^\r\n]*[\r\n])*(%%(\S*)[^\r\n]*)")
_BLANK_LINES = re.compile(r"(?:[ \t\f]*(?:#[^\r\n]*)?(?:[\r\n]|\Z))*")
_INDENT = re.compile(r"[ \t\f]*")
_PROMPT = re.compile(r"(?<![^\r\n])[ \t]*(?:>>>|\.\.\.:?|In \[\d+\]:)(?: |(?![^\r\n]))")
_FIRST_PROMPT = re.compile(r"(?<![^\r\n])[ \t]*(?:>>>|In \[\d+\]:)(?: |(?![^\r\n]))")
_COMMAND = re.compile(r"(?:\\\r\n|\\[\r\n]|[^\r\n])*")
_TIMED = re.compile(r"%(?:time|timeit|prun)(?:[ \t]+(?:-[nrplsTD][ \t]*\w+|-[tcqo]+|--[\w-]+))*[ \t]+(?=\S)")
_SHELL = re.compile(r"(?:!!?|%(?:sx|system)[ \t]|%?(?=(?:pip|conda|mamba|micromamba|uv)[ \t]))[ \t]*")
AUTOMAGICS = (
    r"(?:pip|conda|mamba|micromamba|uv|cd|ls|ll|pwd|cat|cp|mv|rm|mkdir|rmdir|env|set_env|run|load|load_ext|reload_ext"
    r"|autoreload|matplotlib|pylab|config|history|time|timeit|who|whos|tensorboard|pushd|popd|more|less|man)"
)
_AUTOMAGIC = re.compile(AUTOMAGICS + r"[ \t]+(?![ \t=(\[,]|[-+*/%&|^@<>:]+=)")
_SUPPRESSION = re.compile(r"(?<=\s)#\s*(?:noqa|tf-lint:)[^\r\n]*\Z", re.IGNORECASE)
_TOKEN = re.compile(
    r"""(?P<skipped>\#[^\r\n]*|\\\r\n|\\[\r\n]|[=!<>]=
        |\"\"\"(?:[^"\\]|\\.|"(?!""))*(?:\"\"\")?|'''(?:[^'\\]|\\.|'(?!''))*(?:''')?
        |"(?:[^"\\\r\n]|\\\r\n|\\.)*"?|'(?:[^'\\\r\n]|\\\r\n|\\.)*'?)
    |(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<end>[\r\n])
    |(?P<assigned>=[ \t]*(?=!|%%?[^\W\d]))|(?P<help>\?[ \t]*(?![^\r\n]))""",
    re.VERBOSE | re.DOTALL,
)
# `ast.parse` runs unsupervised here, and code this short cannot overflow its stack.
_LONGEST_TRIED = 1000
_LONGEST_CELL_TRIED = 20_000


@dataclass(frozen=True, slots=True)
class ShellLine:
    """A command without its `!` or `%`. `text` is the source's text from `start` to `end`, continuations included."""

    start: int
    end: int
    text: str


def mask(cell: str) -> str:
    return _read(cell).code()


def reading_of(cell: str) -> Reading:
    """Returns what is made of a cell, given the cell magic that it may start with."""
    return _read(cell).reading if "%%" in cell else Reading.UNDERSTOOD


def _read(cell: str) -> "_Masker":
    """Takes the body of an unknown magic for Python if it parses as Python."""
    masker = _Masker(cell, may_guess=True)
    if masker.reading is Reading.GUESSED and not _is_python(masker.code(), _LONGEST_CELL_TRIED):
        return _Masker(cell, may_guess=False)
    return masker


def shell_lines(source: Source) -> list[ShellLine]:
    """Returns the commands that a notebook gives a shell or a package manager: `!ls`, `%pip`, each line of `%%bash`."""
    return [
        ShellLine(cell.start + start, cell.start + end, source.text[cell.start + start : cell.start + end])
        for cell in source.cells
        for start, end in _read(source.text[cell.start : cell.end]).commands
    ]


def header_end(cell: str) -> int | None:
    """Returns where the line of a cell magic ends. Nothing may be put before it."""
    magic = _CELL_MAGIC.match(cell)
    return magic.end() if magic else None


class _Masker:
    def __init__(self, text: str, may_guess: bool) -> None:
        self.reading = Reading.UNDERSTOOD
        self.commands: list[tuple[int, int]] = []
        self._text = text
        self._code = list(text)
        offset = 0
        while magic := _CELL_MAGIC.match(text, offset):
            if magic[2] not in _PYTHON_CELL_MAGICS:
                if not may_guess or magic[2] in _OTHER_LANGUAGES | _RUN_ELSEWHERE or _SHELL_CELL.match(magic[1]):
                    self._hide_foreign_body(magic)
                    return
                self.reading = Reading.GUESSED
            self._fill(*magic.span(1), " ")
            offset = magic.end()
        first_line = _end(_BLANK_LINES, text, offset)
        self._has_prompts = bool(_FIRST_PROMPT.match(text, first_line))
        self._margin = "" if self._has_prompts else text[first_line : _end(_INDENT, text, first_line)]
        while offset < len(text):
            offset = self._mask_logical_line(offset) + 1

    def code(self) -> str:
        return "".join(self._code)

    def _hide_foreign_body(self, magic: re.Match[str]) -> None:
        self._fill(magic.start(1), len(self._text), " ")
        is_data = magic[2] in _WRITERS and not magic[1].rstrip(" \t\"'").endswith(".py")
        if not (is_data or magic[2] in _OTHER_LANGUAGES or _SHELL_CELL.match(magic[1])):
            self.reading = Reading.SKIPPED
        if _SHELL_CELL.match(magic[1]):
            for line in _COMMAND.finditer(self._text, magic.end()):
                if (command := line[0].lstrip()) and not command.startswith("#"):
                    self.commands.append((line.end() - len(command), line.end()))
                    self._keep_suppression(*line.span())

    def _mask_logical_line(self, line: int) -> int:
        """Returns where it ends."""
        text = self._text
        indent = self._after_prompt(line)
        if text.startswith(self._margin, indent):
            indent += len(self._margin)
        self._fill(line, indent, "\n")
        start = _end(_INDENT, text, indent)
        if text.startswith(("!", "%", "?", ",", ";", "/"), start):
            end = _end(_COMMAND, text, start)
            timed = _TIMED.match(text, start, end)
            if not timed or not _is_python(text[timed.end() : end]):
                return self._mask_command(start)
            self._code[indent : timed.end()] = "\n" * (timed.end() - start) + text[indent:start]
            return end
        end = self._mask_python(start)
        if _AUTOMAGIC.match(text, start) and end - start < _LONGEST_TRIED and not _is_python(text[start:end]):
            return self._mask_command(start)
        return end

    def _mask_python(self, start: int) -> int:
        depth = 0
        for token in _TOKEN.finditer(self._text, start):
            kind = token.lastgroup
            if kind == "open":
                depth += 1
            elif kind == "close":
                depth = max(depth - 1, 0)
            elif depth:
                if kind == "end":
                    self._fill(token.end(), self._after_prompt(token.end()), " ")
            elif kind == "end":
                return token.start()
            elif kind == "assigned":
                return self._mask_assigned(token.end())
            elif kind == "help":
                self._hide(start, token.end())
                return token.end()
        return len(self._text)

    def _mask_assigned(self, start: int) -> int:
        end = _end(_COMMAND, self._text, start)
        timed = _TIMED.match(self._text, start, end)
        # `%timeit` and `%prun` return their measurements, not the expression's value.
        if timed and timed[0].split()[0] == "%time" and _is_python(f"_ = {self._text[timed.end() : end]}"):
            self._fill(*timed.span(), " ")
            return end
        return self._mask_command(start)

    def _mask_command(self, start: int) -> int:
        end = _end(_COMMAND, self._text, start)
        self._hide(start, end)
        self._keep_suppression(start, end)
        if shell := _SHELL.match(self._text, start, end):
            self.commands.append((shell.end(), end))
        return end

    def _keep_suppression(self, start: int, end: int) -> None:
        if comment := _SUPPRESSION.search(self._text, start, end):
            self._code[comment.start() : end] = comment[0]

    def _after_prompt(self, line: int) -> int:
        return _end(_PROMPT, self._text, line) if self._has_prompts else line

    def _hide(self, start: int, end: int) -> None:
        self._code[start:end] = "__".ljust(end - start)[: end - start]

    def _fill(self, start: int, end: int, filler: str) -> None:
        self._code[start:end] = re.sub(r"[^\r\n]", filler, self._text[start:end])


def _end(pattern: re.Pattern[str], text: str, offset: int) -> int:
    match = pattern.match(text, offset)
    return match.end() if match else offset


def _is_python(code: str, longest: int = _LONGEST_TRIED) -> bool:
    return len(code) <= longest and as_python_reads(code) is not None


def as_python_reads(text: str) -> ast.Module | None:
    """Returns the tree that Python itself makes of a text, or None if it refuses it."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return None
