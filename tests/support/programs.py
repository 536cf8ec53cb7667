"""Runs programs on real TensorFlow, to prove what a rule's page says about them."""

import contextlib
import logging
import os
import random
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import pytest

from support.linting import fix_text, write_project
from support.pages import example_file

PROGRAM = "program.py"


def example(rule, heading):
    """The program under `## Bad` or `## Good` on a rule's page."""
    return example_file(rule, heading).text


def fixed(text, rule, unsafe=False):
    result = fix_text(text, [rule], unsafe=unsafe)
    assert result != text, f"{rule} made no {'' if unsafe else 'safe '}fix"
    return result


def require_program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


def require_tensorflow():
    """Skips the test if there is none. `conftest.py` does so by itself for a test that only imports it."""
    if not find_spec("tensorflow"):
        pytest.skip("needs TensorFlow")


def run(text):
    """Run `text` as `__main__` in this process and in a new folder, and return its globals.

    The folder stays until the tests end: it is `Path(result["__file__"]).parent`. What the program raises is raised.
    """
    require_tensorflow()
    # AutoGraph reads a function's source from its file, also after the program has ended.
    path = write_project(text, PROGRAM)
    module = ModuleType("__main__")
    module.__file__ = str(path)
    with (
        _fresh_tensorflow(),
        _fresh_logging(),
        _inside(path.parent),
        _as_main(module),
        patch.object(sys, "argv", [str(path)]),
        patch.dict(os.environ),
    ):
        exec(compile(text, path, "exec", dont_inherit=True), vars(module))
    return vars(module)


def run_isolated(text):
    """Run `text` in a process of its own: for programs that abort, or that set up devices before TensorFlow starts."""
    require_tensorflow()
    path = write_project(text, PROGRAM)
    return subprocess.run(
        [sys.executable, "-X", "utf8", path],
        cwd=path.parent,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=300,
    )


@contextlib.contextmanager
def _inside(folder):
    before = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


@contextlib.contextmanager
def _as_main(module):
    before, sys.modules["__main__"] = sys.modules["__main__"], module
    try:
        yield
    finally:
        sys.modules["__main__"] = before


@contextlib.contextmanager
def _fresh_logging():
    """A script starts with no handlers, which `basicConfig` depends on; pytest has installed its own."""
    root = logging.getLogger()
    handlers, level = root.handlers, root.level
    root.handlers = []
    root.setLevel(logging.WARNING)
    try:
        yield
    finally:
        root.handlers = handlers
        root.setLevel(level)
        logging.getLogger("__main__").handlers.clear()
        logging.getLogger("__main__").setLevel(logging.NOTSET)


@contextlib.contextmanager
def _fresh_tensorflow():
    import keras
    import numpy as np
    import tensorflow as tf
    from keras.src.saving.object_registration import GLOBAL_CUSTOM_NAMES
    from tensorflow.python.framework.config import disable_op_determinism

    with patch.dict(keras.utils.get_custom_objects()), patch.dict(GLOBAL_CUSTOM_NAMES):
        try:
            yield
        finally:
            tf.config.run_functions_eagerly(False)
            tf.debugging.disable_check_numerics()
            disable_op_determinism()
            keras.backend.set_floatx("float32")
            # Clearing the session also forgets the dtype policy, automatic layer names and unsafe deserialization.
            with patch("gc.collect"):  # A collection takes longer than most programs.
                keras.backend.clear_session()
            tf.compat.v1.enable_eager_execution()
            tf.random.set_seed(None)
            np.random.seed()
            random.seed()
