"""tf-lint as a flake8 plugin, with the same settings, baseline and cache as the command line."""

import atexit
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from tokenize import detect_encoding

from tf_lint.config.errors import SettingsError
from tf_lint.config.files import absolute
from tf_lint.config.resolver import Resolver
from tf_lint.config.spelling import as_on_disk
from tf_lint.engine.fixing.destinations import cache_dir_in
from tf_lint.engine.gating.baseline import Baselines, NewFindings
from tf_lint.engine.request import Request, RunError, Stdin
from tf_lint.engine.run import run
from tf_lint.engine.running.workers import Workers
from tf_lint.report.text import printable

# flake8 has no way to report a plugin's own trouble but as a finding.
_TROUBLE = "TF000"


class Checker:
    def __init__(self, tree: object, filename: str, lines: Sequence[str]) -> None:
        """flake8 passes arguments by name, and runs a plugin once a file only if it asks for `tree`."""
        self._path = absolute(*as_on_disk([Path(filename)]))
        self._lines = lines

    def run(self) -> Iterator[tuple[int, int, str, type]]:
        for row, column, code, message in self._findings():
            yield row, column - 1, f"{code} {printable(message)}", type(self)

    def _findings(self) -> Iterator[tuple[int, int, str, str]]:
        resolver, baselines, workers = _shared()
        try:
            options = resolver.options_in(self._path.parent)
            request = Request(
                resolver,
                stdin=Stdin(_as_saved(self._lines), self._path),
                force_exclude=True,
                use_cache=not options.no_cache,
                cache_dir=cache_dir_in(resolver, self._path.parent),
                filter=NewFindings(baselines.known_in),
            )
            result = run(request, workers)
        except (RunError, SettingsError, SyntaxError) as error:  # The last is a coding line that names no encoding.
            yield 1, 1, _TROUBLE, str(error)
            return
        for failure in result.failures:
            yield 1, 1, _TROUBLE, f"internal failure in {failure.rule or 'tf-lint'}: {failure.detail}"
        for finding in result.findings:
            # Other codes are those of other flake8 plugins, which would report the same things again.
            if finding.code.startswith("TF"):
                yield finding.location.start.row, finding.location.start.column, finding.code, finding.message


@cache
def _shared() -> tuple[Resolver, Baselines, Workers]:
    """Returns what the files that one of flake8's processes checks have in common."""
    workers = Workers(1)
    atexit.register(workers.close)
    return Resolver(), Baselines(), workers


def _as_saved(lines: Sequence[str]) -> bytes:
    """flake8 may have read standard input, so the text comes from it, in the encoding that its coding line names."""
    encoding, _ = detect_encoding((line.encode() for line in lines).__next__)
    return "".join(lines).encode(encoding)
