"""Small programs on real TensorFlow. With the slip in `«slip¦mend»` one raises and gets an error; mended, neither."""

import re
from pathlib import Path

import pytest
from support.linting import check_text
from support.programs import run

from tf_lint import Harm

PRELUDE, *_PROGRAMS = re.split(r"^## ", Path(__file__).with_name("slips.txt").read_text("utf-8"), flags=re.MULTILINE)
PROGRAMS = dict(each.split("\n", 1) for each in _PROGRAMS)
SLIP = re.compile("«(.*?)¦(.*?)»", re.DOTALL)
RULES = ["TF1", "TF2", "TF3", "TF8"]


def errors(text):
    return [finding.message for finding in check_text(text, RULES) if finding.harm is Harm.RAISES]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_that_runs_is_not_said_to_raise(name):
    text = PRELUDE + SLIP.sub(r"\2", PROGRAMS[name])
    assert errors(text) == []
    run(text)


@pytest.mark.parametrize(
    ("name", "place"), [(name, each.start()) for name, text in PROGRAMS.items() for each in SLIP.finditer(text)]
)
def test_a_slip_raises_and_is_said_to(name, place):
    text = PRELUDE + SLIP.sub(lambda each: each[1 if each.start() == place else 2], PROGRAMS[name])
    with pytest.raises(Exception):  # noqa: B017
        run(text)
    assert errors(text)
