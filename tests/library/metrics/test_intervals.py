from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import simulation
from citelens.library.metrics.intervals import Sample, t_quantile


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 9, 19, 99, 100_000])
def test_students_quantile(freedom):
    student = pytest.importorskip("scipy.stats").t
    assert t_quantile(freedom) == pytest.approx(student.ppf(0.975, freedom), rel=2e-3)


@pytest.mark.thorough
def test_the_intervals_hold_the_truth_about_95_times_in_100():
    found = simulation.coverage(200, 20, world=3000)
    assert len(found) == 35
    assert 0.935 < mean(found.values()) < 0.97
    assert min(found.values()) > 0.85


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 50)).filter(any), min_size=2, max_size=30))
def test_a_rate_lies_inside_an_interval_that_is_never_empty(pairs):
    sample = Sample({str(key): yes + no for key, (yes, no) in enumerate(pairs)})
    figure = sample.rate({str(key): yes for key, (yes, _) in enumerate(pairs) if yes})
    assert 0 <= figure.low <= figure.value <= figure.high <= 1
    assert figure.low < figure.high


def test_repeating_the_same_answers_does_not_narrow_an_interval():
    once, often = (Sample(dict.fromkeys("abcdefghij", times)).rate(dict.fromkeys("abc", times)) for times in (1, 100))
    assert (often.low, often.high) == pytest.approx((once.low, once.high))


def test_one_prompt_or_none_gives_no_interval():
    assert Sample({"a": 9}).rate({"a": 3})[::3] == (pytest.approx(1 / 3), None)
    assert Sample({}).rate({}).value is None
    assert Sample().rate().value is None
