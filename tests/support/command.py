"""Runs the command line, and git, in a small project."""

import io
import json
import os
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from support.programs import require_program
from support.shared_worker import sharing_a_worker
from tf_lint.cli.main import main

CHECKOUT = Path(__file__).resolve().parents[2]
MAGIC_RATE = "import keras\n\noptimizer = keras.optimizers.Adam(0.01)\n"
"""One TF302, a convention with a safe fix."""
NAMED_RATE = "import keras\n\nRATE = 0.01\noptimizer = keras.optimizers.Adam(RATE)\n"
PYTHON_2 = 'print "hello"\n'


@dataclass
class Done:
    code: int
    raw: bytes
    errors: str

    @property
    def out(self):
        return self.raw.decode()


def tf_lint(*arguments, stdin=b"", encoding="utf-8"):
    """Runs in this process and in its working directory."""
    out, errors = (io.TextIOWrapper(io.BytesIO(), encoding, newline="", write_through=True) for _ in range(2))
    with redirect_stdout(out), redirect_stderr(errors), patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin))):
        try:
            with sharing_a_worker():
                code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
    return Done(code, out.buffer.getvalue(), errors.buffer.getvalue().decode(encoding))


def found(*arguments):
    """The findings of `check` as `file:row:code`."""
    done = tf_lint("check", "--output-format", "json", *arguments)
    assert done.code < 2, done.errors
    return [f"{item['filename']}:{item['location']['row']}:{item['code']}" for item in json.loads(done.out)]


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def git(*arguments, cwd=".", check=True, **variables):
    """Without the user's settings, or the variables of a hook that these tests may be running in."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", **variables}
    settings = ("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main")
    done = subprocess.run(
        [require_program("git"), *settings, *arguments], cwd=cwd, env=environment, capture_output=True, encoding="utf-8"
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def commit(files, cwd="."):
    write(cwd, files)
    git("add", "--all", cwd=cwd)
    git("commit", "--allow-empty", "--message", "Change", cwd=cwd)
