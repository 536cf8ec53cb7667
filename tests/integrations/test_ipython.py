"""`%load_ext tf_lint` in a real Jupyter kernel, whose cells run on real Keras."""

import os
import re

import pytest
from jupyter_client.manager import start_new_kernel
from support.command import write
from support.programs import require_tensorflow

MODEL = "model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1)])"
BAD_SAVE = 'model.save("weights")'


class Kernel:
    def __init__(self, client, folder):
        self._client = client
        self.folder = folder

    def run(self, cell):
        """Returns what the cell showed, in order, without colours."""
        shown = []

        def note(message):
            content = message["content"]
            shown.append(content.get("text") or content.get("ename") or content.get("data", {}).get("text/plain", ""))

        reply = self._client.execute_interactive(cell, output_hook=note, stop_on_error=False, timeout=180)
        self.count = reply["content"]["execution_count"]
        return re.sub(r"\x1b\[[\d;]*m", "", "".join(shown))

    def rules(self, cell):
        return re.findall(r"^(?:error|warning)\[\w+\] (\S+)", self.run(cell), re.MULTILINE)


@pytest.fixture(scope="module")
def shared_kernel(tmp_path_factory):
    require_tensorflow()
    folder = tmp_path_factory.mktemp("kernel")
    homes = dict.fromkeys(("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"), str(tmp_path_factory.mktemp("home")))
    manager, client = start_new_kernel(cwd=folder, env=os.environ | homes, startup_timeout=180)
    try:
        kernel = Kernel(client, folder)
        kernel.run(f"import keras\n{MODEL}")
        kernel.run(BAD_SAVE)
        assert kernel.run("%load_ext tf_lint") == "", "cells that ran before it was loaded are not reported"
        yield kernel
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture
def kernel(shared_kernel):
    yield shared_kernel
    (shared_kernel.folder / "tf-lint.toml").unlink(missing_ok=True)


def test_a_finding_comes_before_the_output_and_the_cell_still_runs(kernel):
    shown = kernel.run(f'print("trained all evening")\n{BAD_SAVE}')
    assert shown.index("invalid-model-path") < shown.index("\ntrained all evening") < shown.index("ValueError")
    assert f"cell {kernel.count}:2:1" in shown


def test_a_finding_is_shown_each_time_that_its_cell_runs_and_on_no_other(kernel):
    assert kernel.rules(BAD_SAVE) == kernel.rules(BAD_SAVE) == ["invalid-model-path"]
    assert kernel.run("1 + 1") == "2"
    assert kernel.run('model.save("mended.keras")') == ""


def test_a_finding_in_an_earlier_function_is_shown_on_the_cell_that_causes_it(kernel):
    assert kernel.rules("def keep(network, path):\n    network.save(path)") == []
    assert kernel.rules('keep(model, "later")') == kernel.rules('keep(model, "later")') == ["invalid-model-path"]
    assert kernel.rules("pass") == []


def test_only_the_lines_that_ran_count(kernel):
    kernel.run('\n\npath = "ran"\n1 / 0\npath = "never.keras"')
    kernel.run('path = "never.keras"\ndef broken(:')
    assert kernel.rules("model.save(path)") == ["invalid-model-path"]
    kernel.run('path = "ran.keras"\n1 / 0\npath = "never"')
    assert kernel.run("model.save(path)") == ""


@pytest.mark.parametrize("magic", ["%time ", "%%time\n", "%%capture\n"])
def test_code_under_a_magic_is_checked_once(kernel, magic):
    assert kernel.rules(magic + BAD_SAVE) == ["invalid-model-path"]


def test_conventions_syntax_errors_and_suppressed_findings_are_left_out(kernel):
    assert kernel.run("optimizer = keras.optimizers.Adam(0.01)") == ""
    assert kernel.run("def broken(:") == "SyntaxError"
    assert kernel.run(f"{BAD_SAVE}  # tf-lint: ignore[invalid-model-path]") == "ValueError"


def test_settings_are_honoured_and_bad_ones_are_told_once_and_stop_no_cell(kernel):
    write(kernel.folder, {"tf-lint.toml": 'lang = "zh"\n'})
    assert "错误[" in kernel.run(BAD_SAVE)
    write(kernel.folder, {"tf-lint.toml": "selct = []\n"})
    assert re.fullmatch(r"tf-lint: cells are not checked .*selct.*\n2", kernel.run("1 + 1"))
    assert kernel.run("1 + 1") == "2"


def test_the_kernels_own_keras_counts_and_not_the_projects(kernel):
    write(kernel.folder, {"tf-lint.toml": "keras-version = 2\n"})
    assert kernel.rules(BAD_SAVE) == ["invalid-model-path"]


def test_it_can_be_unloaded_and_the_cell_that_loads_it_is_checked(kernel):
    kernel.run("%unload_ext tf_lint")
    assert kernel.rules(BAD_SAVE) == []
    assert kernel.rules(f"%load_ext tf_lint\n{BAD_SAVE}") == ["invalid-model-path"]
