"""Settings are values: a finding may rest on the default of an option or on a key of a file."""

import pytest
from support.files import notebook_json
from support.linting import check_file

import tf_lint
from tf_lint.config.options import Options
from tf_lint.config.resolver import Resolver
from tf_lint.engine.linting.linter import lint
from tf_lint.project.project import Project

SAVE = "import keras\nmodel = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1)])\n"
ARGPARSE = "import argparse\nparser = argparse.ArgumentParser()\n"
ABSL = "from absl import app, flags\nFLAGS = flags.FLAGS\n"
YAML = {"settings.yaml": "# model: none\noutput:\n  model: runs/latest\n"}
INI = "import configparser\nconfig = configparser.ConfigParser()\nconfig.read('a.ini')\n"
HYDRA = (
    "import hydra\n"
    "@hydra.main(config_path='conf', config_name='config')\n"
    "def main(cfg):\n"
    "    model.save(cfg.{})\n"
    "main()"
)


def write(folder, code, files):
    for name, text in {"pyproject.toml": "", "main.py": SAVE + code, **dict(files)}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder / "main.py"


def check(folder, code, files=(), select="invalid-model-path"):
    path = write(folder, code, files)
    verdict = lint(path, Project(Resolver(Options(select=(select,))).settings_for(path)))
    assert not verdict.failures
    return verdict.findings


@pytest.mark.parametrize(
    ("code", "files", "label", "where"),
    [
        (
            ARGPARSE + "parser.add_argument('--a', default=3)\n"
            "parser.add_argument('-o', '--out-dir', default='runs')\n"
            "parser.add_argument('--b', default=4)\nmodel.save(parser.parse_args().out_dir)",
            {},
            "--out-dir",
            "main.py:6",
        ),
        (
            ARGPARSE + "from pathlib import Path\ngroup = parser.add_argument_group()\n"
            "group.add_argument('--out', dest='to', type=Path, default='runs')\n"
            "args, _ = parser.parse_known_args()\nmodel.save(vars(args)['to'])",
            {},
            "--out",
            "main.py:7",
        ),
        (
            "from options import parse\nmodel.save(parse().out)",
            {
                "options.py": ARGPARSE
                + "parser.add_argument('--out', default='runs')\ndef parse():\n    return parser.parse_args()"
            },
            "--out",
            "options.py:3",
        ),
        (
            ABSL + "flags.DEFINE_string('out', 'runs', '')\ndef main(_):\n    model.save(FLAGS.out)\napp.run(main)",
            {},
            "--out",
            "main.py:5",
        ),
        (ABSL + "OUT = flags.DEFINE_string('out', 'runs', '')\nmodel.save(OUT.value)", {}, "--out", "main.py:5"),
        (
            "import click\n"
            "@click.command()\n"
            "@click.option('--out-dir', default='runs')\n"
            "def main(out_dir):\n"
            "    model.save(out_dir)\n"
            "main()",
            {},
            "--out-dir",
            "main.py:5",
        ),
        ("import typer\ndef main(out: str = 'runs'):\n    model.save(out)\ntyper.run(main)", {}, "--out", "main.py:4"),
        (
            "import typer\n"
            "app = typer.Typer()\n"
            "@app.command()\n"
            "def main(out: str = typer.Option('runs')):\n"
            "    model.save(out)\n"
            "app()",
            {},
            "--out",
            "main.py:6",
        ),
        (
            "from pydantic import BaseModel, Field\n"
            "class Config(BaseModel):\n"
            "    out: str = Field('runs')\n"
            "model.save(Config().out)",
            {},
            "Config.out",
            "main.py:5",
        ),
        (
            "import ml_collections\nconfig = ml_collections.ConfigDict({'out': 'runs'})\nmodel.save(config.out)",
            {},
            "ConfigDict",
            "main.py:4",
        ),
        (
            ABSL + "from ml_collections import config_flags\n"
            "config_flags.DEFINE_config_file('config', 'base.py')\n"
            "model.save(FLAGS.config.out)",
            {
                "base.py": "import ml_collections\n"
                "def get_config():\n"
                "    c = ml_collections.ConfigDict()\n"
                "    c.out = 'runs'\n"
                "    return c"
            },
            "out",
            "base.py:4",
        ),
        (
            "import yaml\nwith open('settings.yaml') as file:\n    model.save(yaml.safe_load(file)['output']['model'])",
            YAML,
            "output.model",
            "settings.yaml:3",
        ),
        (
            "import yaml, pathlib\n"
            "from easydict import EasyDict\n"
            "text = (pathlib.Path(__file__).parent / 'settings.yaml').read_text()\n"
            "model.save(EasyDict(yaml.safe_load(text)).output.model)",
            YAML,
            "output.model",
            "settings.yaml:3",
        ),
        (
            ARGPARSE + "import json\nparser.add_argument('--config', default='conf/a.json')\n"
            "model.save(json.load(open(parser.parse_args().config))['out'])",
            {"conf/a.json": '\ufeff{\r\n"size": 3,\r\n"out": "runs"}'},
            "out",
            "a.json:3",
        ),
        (
            "import tomllib\nmodel.save(tomllib.load(open('a.toml', 'rb'))['paths']['out'])",
            {"a.toml": "[paths]\nout = 'runs'"},
            "paths.out",
            "a.toml:2",
        ),
        (INI + "model.save(config['paths']['out'])", {"a.ini": "[paths]\nout = runs"}, "paths.out", "a.ini:2"),
        (INI + "model.save(config.get('paths', 'OUT'))", {"a.ini": "[paths]\r\nOut: runs"}, "paths.out", "a.ini:2"),
        (HYDRA.format("out"), {"conf/config.yaml": "name: runs\nout: ${name}"}, "out", "config.yaml:2"),
        (
            HYDRA.format("paths.out"),
            {"conf/config.yaml": "defaults:\n- paths: local\n- _self_", "conf/paths/local.yaml": "out: runs"},
            "out",
            "local.yaml:1",
        ),
    ],
)
def test_a_finding_names_the_default_that_it_rests_on(tmp_path, code, files, label, where):
    [finding] = check(tmp_path, code, files)
    place = finding.related[-1].location
    assert finding.message.startswith(f"With the default of `{label}`: ") and finding.fix is None
    assert f"{place.path.name}:{place.start.row}" == where


OPTION = ARGPARSE + "parser.add_argument('--out', default='runs')\n"
FLAG = "flags.DEFINE_string('out', 'runs', '')\n"
PATCH = "import base\nbase.OUT = 'a.keras'"
LOAD = "import yaml\nconfig = yaml.safe_load(open('settings.yaml'))\n"


@pytest.mark.parametrize(
    ("code", "files"),
    [
        (
            ARGPARSE + "parser.add_argument('--out', default='runs', required=True)\n"
            "model.save(parser.parse_args().out)",
            {},
        ),
        (ARGPARSE + "parser.add_argument('--out', default='path/to/model')\nmodel.save(parser.parse_args().out)", {}),
        (
            ARGPARSE + "parser.add_argument('--out', default='runs', type=suffixed)\n"
            "model.save(parser.parse_args().out)",
            {},
        ),
        (OPTION + "model.save(parser.parse_args(['--out', 'a.keras']).out)", {}),
        (OPTION + "parser.set_defaults(out='a.keras')\nmodel.save(parser.parse_args().out)", {}),
        (OPTION + "args = parser.parse_args()\nargs.out += '.keras'\nmodel.save(args.out)", {}),
        (OPTION + "args = parser.parse_args()\nvars(args).update(more())\nmodel.save(args.out)", {}),
        (
            OPTION + "args = parser.parse_args()\n"
            "for key, value in more():\n"
            "    setattr(args, key, value)\n"
            "model.save(args.out)",
            {},
        ),
        (OPTION + "args = parser.parse_args()\nif args.out.endswith('.keras'):\n    model.save(args.out)", {}),
        (ABSL + "flags.DEFINE_string('out', 'runs', '')\nFLAGS.out = 'a.keras'\nmodel.save(FLAGS.out)", {}),
        (ABSL + FLAG + "FLAGS(['x', '--out=a.keras'])\nmodel.save(FLAGS.out)", {}),
        (ABSL + FLAG + "app.run(lambda _: model.save(FLAGS.out), ['x', '--out', 'a.keras'])", {}),
        (ABSL + FLAG + "FLAGS['out'].value = 'a.keras'\nmodel.save(FLAGS.out)", {}),
        (ABSL + "OUT = " + FLAG + "FLAGS.out = 'a.keras'\nmodel.save(OUT.value)", {}),
        ("import base, local\nmodel.save(base.OUT)", {"base.py": "OUT = 'runs'", "local.py": PATCH}),
        ("import base\nfrom p import local\nmodel.save(base.OUT)", {"base.py": "OUT = 'runs'", "p/local.py": PATCH}),
        (LOAD + "config['output'].update(more())\nmodel.save(config['output']['model'])", YAML),
        (INI + "config.read('local.ini')\nmodel.save(config['paths']['out'])", {"a.ini": "[paths]\nout = runs"}),
        (INI + "config.set('paths', 'out', name)\nmodel.save(config['paths']['out'])", {"a.ini": "[paths]\nout = a"}),
        (INI + "model.save(config['paths']['out'])", {"a.ini": "out = runs"}),
        ("import os\nos.chdir('runs')\n" + LOAD + "model.save(config['output']['model'])", YAML),
        (
            "import pathlib\npathlib.Path('settings.yaml').write_text(text)\n"
            + LOAD
            + "model.save(config['output']['model'])",
            YAML,
        ),
        ("OUT = 'runs'\nexec(open('local.txt').read())\nmodel.save(OUT)", {}),
        ("OUT = 'runs'\nfor key, value in more():\n    globals()[key] = value\nmodel.save(OUT)", {}),
        (
            "import base\nfor key, value in more():\n    setattr(base, key, value)\nmodel.save(base.OUT)",
            {"base.py": "OUT = 'runs'"},
        ),
        (LOAD + "model.save(config['out'])", {}),
        (LOAD + "model.save(config['out'])", {"settings.yaml": "out: ???"}),
        (LOAD + "model.save(config['out'])", {"settings.yaml": "out: [runs"}),
        (LOAD + "model.save(config['out'])", {"settings.yaml": "out: !!python/object/apply:str [runs]"}),
        (LOAD + "model.save(config['out'])", {"settings.yaml": "out: runs\n#" + "x" * 70_000}),
        (LOAD + "model.save(config['a']['a'])", {"settings.yaml": "&a {a: *a, b: *a, c: *a, d: *a, e: *a, f: *a}"}),
        ("open('settings.yaml', 'w').write(text)\n" + LOAD + "model.save(config['output']['model'])", YAML),
    ],
)
def test_what_is_required_overridden_or_unreadable_is_unknown(tmp_path, code, files):
    assert check(tmp_path, code, files) == []


WIDTH = ARGPARSE + "parser.add_argument('--width', type=int, default=2)\n"
NESTED = {"c.yaml": "net:\n  width: 2", "conf/c.yaml": "width: 2"}
READ = "import yaml\nc = yaml.safe_load(open('c.yaml'))\n"
OMEGA = "from omegaconf import OmegaConf\nc = OmegaConf.load('c.yaml')\n"
PYDANTIC = "from pydantic import BaseModel, Field\nclass Net(BaseModel):\n    width: int = {}\nclass All(BaseModel):\n"
COLLECTION = "from ml_collections import ConfigDict\nc = ConfigDict()\nc.net = ConfigDict()\nc.net.width = 2\n"


def check_width(folder, code):
    """Returns the findings when the last line is the width of data for a model that takes 3."""
    setup, _, width = code.rpartition("\n")
    files = NESTED | {"defined.py": ABSL + "flags.DEFINE_integer('width', 2, '')"}
    return check(folder, f"import numpy as np\n{setup}\nmodel.predict(np.zeros((8, {width})))", files, "shape-mismatch")


@pytest.mark.parametrize(
    ("code", "label"),
    [
        (WIDTH + "argparse.ArgumentParser(parents=[parser]).parse_args().width", "--width"),
        (WIDTH + "parser.set_defaults(width=4)\nparser.parse_args().width", "width"),
        (WIDTH + "import sys\nsys.argv = ['']\nparser.parse_args(sys.argv[1:]).width", "--width"),
        (ABSL + "import defined\napp.run(print)\nFLAGS.width", "--width"),
        (READ + "import wandb\nwandb.init(config=c)\nprint(yaml.dump(c))\nc['net']['width']", "net.width"),
        (READ + "from box import ConfigBox\nConfigBox(c).net.width", "net.width"),
        (
            READ + "class C:\n    def __init__(self, d):\n        self.__dict__.update(d)\nC(c['net']).width",
            "net.width",
        ),
        ("from ruamel.yaml import YAML\nYAML().load(open('c.yaml'))['net']['width']", "net.width"),
        (OMEGA + "print(OmegaConf.to_yaml(c))\nOmegaConf.to_container(c)['net']['width']", "net.width"),
        (OMEGA + "OmegaConf.merge(c, OmegaConf.from_cli()).net.width", "net.width"),
        ("import hydra\nhydra.initialize(config_path='conf')\nhydra.compose('c').width", "width"),
        (COLLECTION + "c.lock().net.width", "width"),
        (PYDANTIC.format(2) + "    net: Net = Net()\nAll().net.width", "Net.width"),
        (PYDANTIC.format(2) + "    net: Net = Field(default_factory=Net)\nAll().net.width", "Net.width"),
        (READ + PYDANTIC.format(3) + "    net: Net\nAll(**c).net.width", "net.width"),
        (READ + PYDANTIC.format(3) + "    net: Net\nAll.model_validate(c).net.width", "net.width"),
    ],
)
def test_a_setting_is_followed_through_what_hands_it_on(tmp_path, code, label):
    [finding] = check_width(tmp_path, code)
    assert finding.message.startswith(f"With the default of `{label}`: ")


@pytest.mark.parametrize(
    "code",
    [
        WIDTH + "parser.parse_args('--width 3'.split()).width",
        WIDTH + "import sys\nsys.argv = ['', '--width', '3']\nparser.parse_args().width",
        WIDTH + "import sys\nsys.argv.append('--width=3')\nparser.parse_args().width",
        WIDTH + "from sys import argv\nargv += ['--width=3']\nparser.parse_args().width",
        ABSL + "flags.DEFINE_integer('width', 2, '')\nFLAGS.set_default('width', 3)\nFLAGS.width",
        "import os\nos.environ['WIDTH'] = '3'\nint(os.getenv('WIDTH', 2))",
        "import dotenv, os\ndotenv.load_dotenv()\nint(os.getenv('WIDTH', 2))",
        "from pydantic import BaseSettings\n"
        "class S(BaseSettings):\n    width: int = 2\n    class Config:\n        env_file = '.env'\nS().width",
        READ + "import mergedeep\nmergedeep.merge(c, more())\nc['net']['width']",
        OMEGA + "OmegaConf.update(c, 'net.width', 3)\nc.net.width",
        OMEGA + "c.merge_with(more())\nc.net.width",
        COLLECTION + "c.update_from_flattened_dict({'net.width': 3})\nc.net.width",
        "from yacs.config import CfgNode\nc = CfgNode()\nc.width = 2\nc.merge_from_file('a.yaml')\nc.width",
    ],
)
def test_a_setting_that_the_program_overrides_is_unknown(tmp_path, code):
    assert check_width(tmp_path, code) == []


def test_no_file_outside_the_project_is_read(tmp_path):
    (tmp_path / "outside.yaml").write_text("out: runs")
    (project := tmp_path / "project").mkdir()
    (project / "settings.yaml").symlink_to(tmp_path / "outside.yaml")
    for name in ("settings.yaml", "../outside.yaml", tmp_path / "outside.yaml"):
        assert check(project, f"import yaml\nmodel.save(yaml.safe_load(open({str(name)!r}))['out'])") == []


def test_a_default_hides_nothing_in_the_branch_that_it_rules_out(tmp_path):
    code = (
        ARGPARSE + "parser.add_argument('--save', action='store_true')\n"
        "if parser.parse_args().save:\n"
        "    model.save('runs')"
    )
    [finding] = check(tmp_path, code)
    assert "default" not in finding.message


def test_a_switch_that_is_off_by_default_breaks_no_convention(tmp_path):
    code = (
        "parser.add_argument('--seed', action='store_true')\n"
        "if parser.parse_args().seed:\n"
        "    keras.utils.set_random_seed(1)\n"
    )
    assert check(tmp_path, ARGPARSE + code + "model.fit(x, y)", select="missing-seed") == []


def test_a_size_is_followed_into_the_model(tmp_path):
    code = (
        "parser.add_argument('--width', type=int, default='2')\n"
        "model.predict(np.zeros((8, parser.parse_args().width * 2)))"
    )
    [finding] = check(tmp_path, ARGPARSE + "import numpy as np\n" + code, select="shape-mismatch")
    assert finding.message.startswith("With the default of `--width`: ")


def test_the_cache_follows_a_file_that_appears_and_changes(tmp_path):
    code = LOAD + "model.save(config['out'])"
    texts = [{}, {"settings.yaml": "out: runs"}, {"settings.yaml": "out: a.keras"}]
    assert [len(tf_lint.check_paths(write(tmp_path, code, files), select=["TF601"])) for files in texts] == [0, 1, 0]


def test_a_path_climbs_from_the_script_as_it_is_written(tmp_path):
    code = "import yaml, pathlib\nmodel.save(yaml.safe_load(open(pathlib.Path(__file__).{} / 'c.yaml'))['out'])"
    write(tmp_path, "", {"c.yaml": "out: a.keras", "src/c.yaml": "out: runs"})
    for steps, count in (("parent", 1), ("parent.parent", 0), ("parents[1]", 0)):
        (path := tmp_path / "src/main.py").write_text(SAVE + code.format(steps))
        assert len(check_file(path, ["invalid-model-path"])) == count


@pytest.mark.parametrize(
    "code",
    [
        ABSL + "flags.DEFINE_float('rate', 1, '')\nkeras.optimizers.Adadelta(FLAGS.rate)",
        "import click\n@click.command()\n@click.option('--rate', type=float, default=1)\n"
        "def main(rate):\n    keras.optimizers.Adadelta(rate)\nmain()",
    ],
)
def test_a_whole_default_of_a_float_is_converted(tmp_path, code):
    assert check(tmp_path, code, select="invalid-value") == []
    assert check(tmp_path, code.replace("float", "integer" if "flags" in code else "int"), select="invalid-value")


@pytest.mark.parametrize(
    ("command", "count"), [("!ls", 2), ("%cd runs", 1), ("!cp a settings.yaml", 1), ("%env OUT=a", 1)]
)
def test_a_command_in_a_notebook_may_change_a_setting(tmp_path, command, count):
    uses = "import os\nmodel.save(config['output']['model'])\nmodel.save(os.getenv('OUT', 'net.ckpt'))"
    write(tmp_path, "", YAML | {"main.ipynb": notebook_json(command, SAVE + LOAD + uses)})
    assert len(check_file(tmp_path / "main.ipynb", ["invalid-model-path"])) == count


@pytest.mark.parametrize(
    ("first", "cell", "count"),
    [
        ("runs", "%ls", 1),
        ("runs", "%run paths.py", 0),
        ("runs", "%store -r out", 0),
        ("a.keras", "%%time\nout = 'runs'", 1),
        ("a.keras", "%%timeit\nout = 'runs'", 0),
        ("a.keras", "%timeit out = 'runs'", 0),
    ],
)
def test_a_magic_may_decide_what_a_variable_holds(tmp_path, first, cell, count):
    write(tmp_path, "", {"main.ipynb": notebook_json(f"{SAVE}out = {first!r}", cell, "model.save(out)")})
    assert len(check_file(tmp_path / "main.ipynb", ["invalid-model-path"])) == count
