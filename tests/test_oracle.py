"""Holds tf-lint to what TensorFlow did with the oracle's slips, and the record to what TensorFlow does now."""

import random
from dataclasses import replace

import pytest
from support.programs import require_tensorflow

from benchmarks.oracle.cases import KEPT_ASIDE, OPEN, Case, Outcome, drawn, programs_in, recorded, run
from benchmarks.oracle.judge import Finding, judge

# The share of the sampled raising slips that get an error. Raise it when more are found.
FLOOR = 0.96
SAMPLE_SEED, SAMPLED = 1, 300
RERUN_SEED, RERUNS = 1, 4


@pytest.fixture(scope="module")
def verdict():
    """Returns the verdict on every open case that ran and on a sample of those that raised, to keep the test short."""
    cases = recorded(OPEN)
    raising = [case for case in cases if case.outcome.result == "raised"]
    sample = set(random.Random(SAMPLE_SEED).sample(raising, SAMPLED))
    return judge([case for case in cases if case.outcome.result == "ran" or case in sample])


def test_no_program_that_runs_is_said_to_raise(verdict):
    assert verdict.false_claims() == []


def test_the_share_of_slips_found_does_not_fall(verdict):
    assert len(verdict.found()) / len(verdict.raising()) >= FLOOR


@pytest.mark.parametrize("group", [OPEN, KEPT_ASIDE], ids=lambda group: group.name)
def test_the_record_holds_every_drawn_slip_of_programs_that_run(group):
    cases = recorded(group)
    expected = [case for program in programs_in(group) for case in drawn(program)]
    assert [replace(case, outcome=None) for case in cases] == expected, "Run `make oracle ORACLE_ARGS=--record`"
    assert {case.outcome.result for case in cases if not case.slip} == {"ran"}


def test_tensorflow_still_does_what_was_recorded():
    require_tensorflow()
    chance, cases = random.Random(RERUN_SEED), recorded(OPEN)
    for_result = {result: [case for case in cases if case.outcome.result == result] for result in ("ran", "raised")}
    sample = [*chance.sample(for_result["ran"], 1), *chance.sample(for_result["raised"], RERUNS - 1)]
    # Messages vary with the versions of Python and Keras.
    before, now = ([replace(case.outcome, message="") for case in each] for each in (sample, run(sample)))
    assert now == before


def test_only_a_new_error_counts_and_only_a_program_that_ran_refutes_a_claim():
    program = programs_in(OPEN)[0]
    results = ["ran", "raised", "raised", "raised", "timed out"]
    cases = [Case(program, case.slip, Outcome(result)) for case, result in zip(drawn(program), results, strict=False)]

    def linter(folder):
        for index, row, is_error in [(0, 1, True), (1, 1, True), (2, 2, False), (3, 2, True), (4, 2, True)]:
            yield Finding(folder / str(index) / "main.py", row, "TF000", "", is_error, says_it_raises=True)

    verdict = judge(cases, linter)
    assert verdict.found() == {cases[3]}
    assert [case for case, _ in verdict.false_claims()] == [cases[0]]
