"""What each way of pinning says about the Keras version, and which file is named for it."""

import pytest
from support.command import write

from tf_lint.config.keras_version import Evidence
from tf_lint.config.resolver import Resolver

WHEEL = "https://example.com/gpu/tensorflow_gpu-2.6.0%2Bnv-cp39-cp39-manylinux2010_x86_64.whl"
PROJECT = '[project]\ndependencies = ["{}"]\n'
POETRY = "[tool.poetry.dependencies]\n"


def locked(*packages, table="package"):
    return "".join(f'[[{table}]]\nname = "{name}"\nversion = "{version}"\n\n' for name, version in packages)


def assumed(folder, files):
    write(folder, {".git/HEAD": "", "app/train.py": ""} | files)
    return Resolver().settings_for(folder / "app/train.py").keras


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "-r app/base.txt", "app/base.txt": "-c ../pins.txt", "pins.txt": "tensorflow==2.12"},
        {"requirements.txt": "--requirement=a.pip", "a.pip": "-r requirements.txt\nkeras<3"},
        {"environment.yml": "dependencies:\n- pip:\n  - -r file:deps.txt", "deps.txt": "keras<3"},
        {"Dockerfile": "FROM ubuntu\nRUN pip install -r /tmp/deps.txt", "deps.txt": "keras<3"},
        {"pyproject.toml": '[tool.setuptools.dynamic]\ndependencies = {file = ["a.in"]}', "a.in": "keras<3"},
        {"setup.cfg": "[options]\ninstall_requires = file: a.in", "a.in": "keras<3"},
        {"requirements.txt": "# conda list --export\ntensorflow=2.12.0=pypi_0"},
        {"requirements.txt": "tensorflow \\\r\n  ==2.12.0 \\\r\n  --hash=sha256:00"},
        {"requirements.txt": WHEEL},
        {"requirements.txt": "tensorflow @ https://example.com/tensorflow-2.9.1-cp39-cp39-win_amd64.whl#sha256=0"},
        {"requirements.txt": "./vendor/Keras-2.4.3.tar.gz"},
        {"environment.yml": "dependencies: [python=3.10, tensorflow=2.12]"},
        {"environment.yml": "{name: a, dependencies: [pip, {pip: ['tensorflow==2.12']}]}"},
        {"pixi.toml": '[dependencies]\ntensorflow = "2.12.*"'},
        {"pixi.toml": '[target.linux-64.pypi-dependencies]\ntensorflow = { version = "<2.16" }'},
        {"pyproject.toml": '[tool.pixi.dependencies]\nkeras = ">=2.12,<3"'},
        {"pyproject.toml": POETRY + f'tensorflow-gpu = {{ url = "{WHEEL}" }}'},
        {"pyproject.toml": POETRY + 'tensorflow = "~2.10 || ~2.12"'},
        {"pyproject.toml": POETRY + 'tensorflow = ">= 2.10, < 2.16"'},
        {"pylock.toml": locked(("tensorflow", "2.15.0"), table="packages")},
        {"pylock.gpu.toml": locked(("keras", "2.15.0"), table="packages")},
        {"uv.lock": locked(("keras", "2.13.1"), ("keras", "2.15.0"))},
        {"Dockerfile": "ARG TF=2.12.0\nARG IMAGE=tensorflow/tensorflow:${TF}-gpu\nFROM $IMAGE"},
        {"Dockerfile": 'ARG TF="2.12"\nFROM ubuntu\nARG TF\nRUN pip install \\\n  "tensorflow==${TF}"'},
        {"Dockerfile": "FROM tensorflow/tensorflow:${TF:-2.12.0}"},
        {"Dockerfile": f"FROM ubuntu\nRUN <<EOF\npip install {WHEEL}\nEOF"},
        {"deploy/Dockerfile": "FROM python:3.8\nRUN pip install tensorflow"},
        {"setup.py": "print 'old'\nsetup(install_requires=['keras==2.1'])"},
        {"setup.py": "setup(extras_require={'cpu': ['tensorflow==2.4'], 'gpu': ['tensorflow-gpu==2.4']})"},
        {"setup.py": "tf_extra_install = ['tensorflow<2.16']\nsetup(extras_require={'tf': tf_extra_install})"},
        {
            "pyproject.toml": PROJECT.format("tensorflow<2.16; python_version>='3.11'")
            + 'optional-dependencies.tf = ["tensorflow<2.16"]'
        },
        {"requirements.txt": 'tensorflow==2.12; python_version >= "3.8"'},
        {"requirements.txt": 'tensorflow-macos==2.9; sys_platform=="darwin"\ntensorflow==2.9; sys_platform=="linux"'},
        {"pyproject.toml": PROJECT.format("keras<3; python_version<'3.11'") + 'requires-python = "<3.11"'},
    ],
)
def test_pins_that_mean_keras_2_and_the_file_that_is_named(tmp_path, files):
    keras = assumed(tmp_path, files)
    assert (keras.version, keras.evidence, keras.path) == (2, Evidence.PIN, tmp_path / list(files)[-1])


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": 'tensorflow==2.10; sys_platform == "win32"'},
        {"requirements.txt": 'tensorflow<2.11; os_name == "nt"\ntensorflow>=2.16; os_name != "nt"'},
        {"requirements.txt": 'tensorflow\nnumpy<1.20; python_version < "3.8"'},
        {"requirements.txt": 'keras==2.15; python_version < "3.12"\nkeras>=3; python_version >= "3.12"'},
        {"requirements.txt": "tensorflow==2.17", "requirements-legacy.txt": "tensorflow==2.10"},
        {"pyproject.toml": PROJECT.format("tensorflow") + 'optional-dependencies.old = ["tensorflow<2.16"]'},
        {"pyproject.toml": '[project.optional-dependencies]\nold = ["keras<3"]\nnew = ["keras>=3"]'},
        {"pyproject.toml": POETRY + 'tensorflow = { version = "2.10", platform = "win32" }'},
        {"pyproject.toml": POETRY + 'keras = [{version = "^2", python = "<3.9"}, {version = "^3", python = "^3.9"}]'},
        {"setup.py": "setup(install_requires=['tensorflow'], extras_require={'old': ['keras<3']})"},
        {"setup.cfg": "[options]\ninstall_requires = tensorflow\n[options.extras_require]\nold = keras<3"},
        {"Pipfile": '[packages]\ntensorflow = {version = "==2.10", sys_platform = "== \'win32\'"}'},
        {"pixi.toml": '[dependencies]\ntensorflow = "*"\n[target.win-64.dependencies]\ntensorflow = "2.10.*"'},
        {
            "uv.lock": locked(
                ("keras", "2.10.0"), ("keras", "3.8.0"), ("tensorflow-intel", "2.10.0"), ("tensorflow", "2.18")
            )
        },
    ],
)
def test_a_pin_for_some_installations_allows_both_versions(tmp_path, files):
    keras = assumed(tmp_path, files)
    assert (keras.version, keras.evidence) == (3, Evidence.RANGE)


@pytest.mark.parametrize(
    "files",
    [
        {"docs/Dockerfile": "FROM python:3.8\nRUN pip install -r requirements.txt", "requirements.txt": "tensorflow"},
        {"Dockerfile.docs": "FROM python:3.8"},
        {"ci/Dockerfile": "FROM python:3.8\nRUN pip install black"},
        {"pyproject.toml": POETRY + 'python = "~3.10 || ~3.11"'},
        {"pyproject.toml": POETRY + 'tensorflow = "*"\ntensorflow-addons = { version = "*", optional = true }'},
        {"pyproject.toml": PROJECT.format("tensorflow") + 'optional-dependencies.more = ["tensorflow-addons"]'},
        {"environment.yml": "dependencies:\n- conda-forge::tensorflow-gpu"},
        {"Dockerfile": "FROM ubuntu\nARG TF\nENV\nARG \\\n\nRUN pip install tensorflow==$TF"},
        {"requirements.txt": "-r missing.txt\n-r app\n-r \0\n-r https://example.com/a.txt\ntensorflow; nonsense"},
        {"environment.yml": "dependencies: " + "[" * 5000},
        {
            "pyproject.toml": "dependencies = " + "[" * 5000,
            "uv.lock": "package = [1]",
            "Pipfile.lock": '{"default": 1}',
        },
    ],
)
def test_what_is_no_evidence(tmp_path, files):
    assert assumed(tmp_path, files).evidence is Evidence.NONE
