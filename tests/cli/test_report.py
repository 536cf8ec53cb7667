import json
import re
import shutil
from string import Formatter

import pytest
from support.command import CHECKOUT, PYTHON_2, tf_lint, write

from tf_lint.core.topic import Topic
from tf_lint.core.undecided import Reason
from tf_lint.report.compliance.assessment import Obstacle
from tf_lint.report.compliance.phrases import PHRASES

CLEAN = '"""工具。"""\n\nSIZE = 1\n'
BAD_CLASS = '"""工具。"""\n\n\nclass loader:{comment}\n    """加载器。"""\n'
RATE = '"""训练。"""\n\nimport keras\n\noptimizer = keras.optimizers.Adam(0.01){comment}\n'
FIT = """\
import keras

model = keras.Sequential([keras.layers.Dense(1)])
callbacks = [
    keras.callbacks.EarlyStopping(patience=5, restore_best_weights=True),
    keras.callbacks.ModelCheckpoint("net-v1.keras"),
    keras.callbacks.ReduceLROnPlateau(),
]
model.fit([[1.0]], [1.0], validation_split=0.5, callbacks=callbacks)
"""
_CLAUSE = re.compile(r"^  ([A-Z]\d+) +(\w+(?: \w+)?)  +(.*(?:\n {8}.*)*)", re.MULTILINE)


def report(files, *arguments, code=0):
    """Each clause's status, and all that is said of it."""
    write(".", files)
    done = tf_lint("report", "--lang", "en", *arguments)
    assert done.code == code, done.errors
    rows = _CLAUSE.findall(done.out)
    assert len(rows) == 64
    return {row[0]: row[1] for row in rows}, {row[0]: row[2] for row in rows}


def test_each_status_under_the_default_preset():
    status, said = report({"train.py": FIT})
    assert [status[each] for each in ("T4", "M6", "N6", "M1", "B4", "D5")] == [
        *("met", "broken", "partly checked", "not checked", "for review", "not applicable")
    ]
    assert "1 finding in 1 file" in said["M6"] and "train.py:3:27" in said["M6"]
    assert "--preset all" in said["M1"]


def test_a_finding_breaks_only_the_clauses_that_it_is_about():
    files = {"train.py": FIT, "requirements.txt": "tensorflow==2.10\n", "Dockerfile": "FROM python:3.11\n"}
    status, _ = report(files | {"old.py": '"""Old."""\n\nimport tensorflow as tf\n\ntf.Session()\n'})
    assert [each for each in ("T5", "T6", "T7", "T8", "Q2") if status[each] == "broken"] == ["T6", "T8"]
    assert [status[each] for each in ("S1", "S2", "S5")] == ["broken", "met", "not applicable"]
    assert [status[each] for each in ("C1", "C2")] == ["broken", "met"]


def test_the_model_project_breaks_nothing():
    status, _ = report({}, shutil.copytree(CHECKOUT / "examples/image_classifier", "image_classifier"))
    assert "broken" not in status.values()
    assert {status[each] for each in ("S2", "M2", "T5", "T10", "D2", "D5", "P2", "Q4", "Q8", "F3")} == {"met"}


@pytest.mark.parametrize(
    ("files", "clause", "expected", "reason"),
    [
        ({}, "N2", "met", ""),
        ({"tf-lint.toml": "ruff = false"}, "N2", "not checked", "is off"),
        ({"tf-lint.toml": 'preset = "recommended"'}, "N4", "not checked", "`constant-name` is off"),
        ({"tf-lint.toml": 'ignore = ["D100"]'}, "C1", "partly checked", "is off"),
        ({"tf-lint.toml": 'per-file-ignores."b.py" = ["N801"]', "b.py": CLEAN}, "N2", "partly checked", "for b.py"),
        ({"tf-lint.toml": 'rules.docstring-language.language = "any"'}, "C1", "partly checked", "options"),
        ({"b.py": PYTHON_2}, "N2", "partly checked", "read in full: b.py"),
        ({"b.py": PYTHON_2}, "D5", "not checked", "read in full: b.py"),
        ({"b.py": CLEAN + "# fmt: off\nOTHER  =  2\n"}, "F3", "partly checked", "b.py"),
        ({"b.py": BAD_CLASS.format(comment="  # noqa: N801")}, "N2", "partly checked", "suppressed"),
        ({"b.py": BAD_CLASS.format(comment="") + "\n\n# ruff: noqa\n"}, "N2", "partly checked", "suppressed"),
        ({"b.py": RATE.format(comment="  # tf-lint: ignore[TF302]")}, "Q1", "partly checked", "b.py:5:35"),
        ({"b.py": RATE.format(comment="  # tf-lint: ignore[TF302]")}, "F2", "met", ""),
        ({"tf-lint.toml": 'ignore = ["TF105"]', "Dockerfile": "FROM python:3.8\n"}, "S2", "not checked", "is off"),
        ({"b.py": "import keras\n\n\ndef run(net, x):\n    net.fit(x)\n"}, "T4", "not checked", "cannot follow"),
        ({"b.py": '# model.fit(x)\nNOTE = "tf.lite.TFLiteConverter"\n'}, "D5", "not applicable", "TF Lite"),
        ({"b.py": "import keras\n\nkeras.Sequential().fit_generator([])\n"}, "T5", "not checked", "cannot follow"),
        ({"b.py": "import tensorflowjs\n"}, "D7", "not checked", "cannot follow"),
        ({"b.py": RATE.format(comment=""), "requirements.txt": "tensorflow>=2.16\n"}, "S1", "met", ""),
        ({"train.py": FIT, "test_train.py": FIT}, "T4", "met", ""),
    ],
)
def test_what_keeps_a_clause_from_being_met(files, clause, expected, reason):
    status, said = report({"a.py": CLEAN, **files})
    assert status[clause] == expected
    assert reason in said[clause]


def test_a_baseline_does_not_excuse_a_finding():
    write(".", {"a.py": RATE.format(comment="")})
    assert tf_lint("baseline").code == 0
    status, said = report({})
    assert status["Q1"] == "broken"
    assert "1 is in the baseline" in said["Q1"]


def test_a_failed_rule_leaves_its_clause_unchecked(project, monkeypatch):
    monkeypatch.syspath_prepend(project)
    monkeypatch.setenv("TF_LINT_ALLOW_PLUGINS", "1")
    plugin = "from tf_lint.checks.style import constant_name\n\nconstant_name.Violation = None\n"
    files = {"sabotage.py": plugin, "tf-lint.toml": 'plugins = ["sabotage"]', "a.py": '"""工具。"""\n\nmaxSize = 10\n'}
    monkeypatch.setattr("tf_lint.checks.style.constant_name.Violation", None)
    status, said = report(files, "a.py", code=2)
    assert (status["N4"], status["N2"]) == ("not checked", "met")
    assert "internal failure" in said["N4"]


def test_no_files_prove_nothing():
    assert set(report({})[0].values()) == {"not checked", "for review"}


MISMATCH = '"""网络。"""\n\nimport keras\n\nmodel = keras.Sequential([keras.Input((8,)), keras.layers.Conv2D(4, 3)])\n'


@pytest.mark.parametrize(
    ("files", "verdict", "headline"),
    [
        ({}, "empty", "There is no code to check"),
        ({"a.py": CLEAN}, "clean", "No findings"),
        ({"a.py": RATE.format(comment="")}, "findings", "1 finding to mend"),
        ({"a.py": CLEAN, "b.py": PYTHON_2}, "incomplete", "1 file could not be checked"),
        ({"a.py": MISMATCH, "b.py": "def broken(:\n"}, "bugs", "2 findings raise or give wrong results"),
    ],
)
def test_the_verdict_counts_every_finding_and_every_unread_file(project, files, verdict, headline):
    write(".", files)
    done = tf_lint("report", "--lang", "en", "--output-format", "json", "--html", "page.html")
    document = json.loads(done.out)
    assert (document["verdict"], document["unread"]) == (verdict, [name for name in files if name == "b.py"])
    assert sum(document["harms"].values()) == len(document["findings"])
    assert f"<strong>{headline}" in (project / "page.html").read_text(encoding="utf-8")
    text = tf_lint("report", "--lang", "en").out
    assert f"\n{headline}" in text and ("checked in full: b.py" in text) == ("b.py" in files)
    assert "A person must review N6, D1, D3, C6, B4, B5." in text


def test_json_has_the_clauses_the_findings_of_check_and_the_models():
    write(".", {"train.py": FIT.replace("[keras.layers.Dense", "[keras.Input((4,)), keras.layers.Dense")})
    document = json.loads(tf_lint("report", "--output-format", "json").out)
    clauses = {each["id"]: each for each in document["clauses"]}
    assert (len(clauses), clauses["T4"]["status"], clauses["M6"]["findings"]) == (64, "met", 1)
    checked = json.loads(tf_lint("check", "--preset", "standard", "--output-format", "json").out)
    assert [each["message"] for each in document["findings"]] == [each["message"] for each in checked]
    assert document["models"][0]["layers"][-1] == {"layer": "Dense", "row": 3, "shape": [None, 1], "parameters": 5}


def test_a_source_file_is_not_taken_for_the_page(project):
    write(".", {"a.py": CLEAN})
    assert tf_lint("report", "--html", "a.py").code == 2
    assert (project / "a.py").read_text(encoding="utf-8") == CLEAN


def test_chinese_on_any_console():
    write(".", {"train.py": FIT})
    assert "T8   不符合" in tf_lint("report", "--lang", "zh").out
    done = tf_lint("report", "--lang", "zh", encoding="ascii")
    assert (done.code, "T8   \\u4e0d" in done.out) == (0, True)


def test_an_unknown_is_shown_by_the_report_alone(project):
    write(".", {"train.py": "import tracker\n" + FIT.replace("callbacks = [", "callbacks = [tracker.Callback(),")})
    assert tf_lint("check", "--select", "missing-callback").code == 0
    assert "train.py:10:1 的 `TensorBoard`：它取决于 tf-lint 不了解的库" in tf_lint("report", "--lang", "zh").out
    tf_lint("report", "--lang", "en", "--html", "report.html")
    page = (project / "report.html").read_text(encoding="utf-8")
    clause = page[page.index('id="T8"') : page.index('id="T9"')]
    assert "a library that tf-lint does not know" in clause and "<mark>model.fit(" in clause


def test_every_phrase_is_translated():
    assert {*(f"no-{each.value}" for each in Topic), *(f"gap-{each.value}" for each in Obstacle)} <= PHRASES.keys()
    assert {f"why-{each.value}" for each in Reason} <= PHRASES.keys()
    for key, texts in PHRASES.items():
        english, chinese = ({field for _, field, _, _ in Formatter().parse(text) if field} for text in texts)
        assert english == chinese or key == "more", key
        assert re.search("[一-鿿]", texts[1]) or not re.search("[a-z]", texts[0]), key
