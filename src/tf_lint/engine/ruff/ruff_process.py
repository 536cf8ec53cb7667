"""Runs ruff over copies of the sources in a temporary folder.

Copies let one run serve unsaved text, any encoding and every project's settings, and ruff never writes a user's file.
"""

import json
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tf_lint.config.settings import RuffSetup
from tf_lint.core.bilingual import both
from tf_lint.engine.request import RunError
from tf_lint.engine.verdict import FORMAT_CODE

_SECONDS = 30
_SECONDS_PER_FILE = 0.1
_NUMBER = re.compile(r"(\d+)[\\/](?:_?copy|__init__)\.(?:pyi?|ipynb)")
_FAILED = re.compile(rf"^error: .*?{_NUMBER.pattern}(?::cell \d+)?[:\d]* ?(.*)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Copy:
    path: Path
    """The original, whose name says whether it is a notebook, a package or a private module."""
    texts: Sequence[str]
    """A notebook's code cells, or else one text."""
    is_notebook: bool
    setup: RuffSetup
    codes: Sequence[str]


@dataclass(slots=True)
class Reply:
    diagnostics: list[Mapping[str, Any]] = field(default_factory=list)
    formatted: Sequence[str] = ()
    refusal: str | None = None
    """Why ruff could not read the file; empty if it crashed."""


class _CrashError(Exception):
    pass


@cache
def _program() -> str:
    try:
        from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped, unused-ignore]

        return os.fsdecode(find_ruff_bin())
    except (ImportError, FileNotFoundError) as error:
        raise RunError(
            both(
                "ruff is not installed; install it, or set `ruff = false`",
                "未安装 ruff；请安装它，或设置 `ruff = false`",
            )
        ) from error


@cache
def version() -> str:
    return subprocess.run([_program(), "--version"], capture_output=True, text=True, check=False).stdout


def ask(copies: Sequence[Copy], ignore_noqa: bool = False) -> list[Reply]:
    """Returns a reply for each copy. Deep code can crash ruff, and halving then finds the file to blame."""
    if not copies:
        return []
    try:
        with TemporaryDirectory(prefix="tf-lint-") as folder:
            return _ask_in(Path(folder), copies, ignore_noqa)
    except _CrashError:
        half = len(copies) // 2
        return ask(copies[:half], ignore_noqa) + ask(copies[half:], ignore_noqa) if half else [Reply(refusal="")]


def _ask_in(top: Path, copies: Sequence[Copy], ignore_noqa: bool) -> list[Reply]:
    files = _lay_out(top, copies)
    replies = [Reply() for _ in copies]
    flags = ["--ignore-noqa"] if ignore_noqa else []
    checked = _run(top, len(copies), "check", "--exit-zero", "--output-format=json", *flags)
    if checked.returncode:
        raise _rejection(checked.stderr, copies)
    for diagnostic in json.loads(checked.stdout):
        if Path(diagnostic["filename"]).name != "ruff.toml":
            replies[int(Path(diagnostic["filename"]).parent.name)].diagnostics.append(diagnostic)
    # The linter also objects to valid code that is too new, so the formatter says what is unreadable.
    for number, reason in _FAILED.findall(_run(top, len(copies), "format").stderr):
        replies[int(number)].refusal = reason
    for copy, file, reply in zip(copies, files, replies, strict=True):
        text = file.read_bytes().decode()
        reply.formatted = (
            ["".join(cell["source"]) for cell in json.loads(text)["cells"]] if copy.is_notebook else [text]
        )
    return replies


def _lay_out(top: Path, copies: Sequence[Copy]) -> list[Path]:
    """Writes the copies, each in a numbered folder below one for its settings, and returns their paths."""
    import tomlkit

    (top / "ruff.toml").touch()
    groups: dict[str, Path] = {}
    files = []
    for number, copy in enumerate(copies):
        settings: dict[str, Any] = dict(copy.setup.settings)
        # The indentation checks exist only in preview.
        settings["lint"] = settings["lint"] | {"preview": True, "select": sorted({*copy.codes} - {FORMAT_CODE})}
        if (key := repr(settings)) not in groups:
            groups[key] = top / f"settings-{len(groups)}"
            groups[key].mkdir()
            (groups[key] / "ruff.toml").write_text(tomlkit.dumps(settings), "utf-8", "replace")
        files.append(groups[repr(settings)] / str(number) / _name(copy))
        files[-1].parent.mkdir()
        files[-1].write_bytes((_notebook(copy.texts) if copy.is_notebook else copy.texts[0]).encode())
    return files


def _name(copy: Copy) -> str:
    stem = copy.path.stem
    suffix = ".ipynb" if copy.is_notebook else ".pyi" if copy.path.suffix == ".pyi" else ".py"
    is_private = stem.startswith("_") and not (stem.startswith("__") and stem.endswith("__"))
    return (stem if stem == "__init__" else "_copy" if is_private else "copy") + suffix


def _notebook(texts: Sequence[str]) -> str:
    blank: dict[str, object] = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    cells = [blank | {"source": text} for text in texts]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def _run(top: Path, count: int, *arguments: str) -> "subprocess.CompletedProcess[str]":
    environment = {name: value for name, value in os.environ.items() if not name.startswith("RUFF_")}
    environment = {name: value for name, value in environment.items() if "COLOR" not in name} | {"NO_COLOR": "1"}
    try:
        done = subprocess.run(
            [_program(), *arguments, "--no-cache", "--no-respect-gitignore", "."],
            cwd=top,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS + _SECONDS_PER_FILE * count,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise _CrashError from error
    if done.returncode not in (0, 1, 2) or "panicked" in done.stderr.lower():
        raise _CrashError
    return done


def _rejection(complaint: str, copies: Sequence[Copy]) -> RunError:
    origins = sorted({str(copy.setup.origin) for copy in copies if copy.setup.origin})
    # The first lines name our copy of the settings; the last says what is wrong with them.
    cause = complaint.strip().rpartition("\n")[2].strip()
    subject = both(
        f"ruff rejects the settings in {' or '.join(origins)}", f"ruff 不接受 {' 或 '.join(origins)} 中的设置"
    )
    return RunError(both(f"{subject}: {cause}", f"{subject.chinese}：{cause}") if origins else f"ruff: {cause}")
