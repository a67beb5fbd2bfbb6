import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citelens.lab.divergence import lower_bound
from citelens.lab.influence.cases import Passage
from citelens.lab.influence.mapping import read_map
from citelens.lab.influence.measures import correctness, parts, surface_change
from citelens.lab.influence.support import quality, support
from citelens.lab.replies import without_markers

DOCUMENTS = {1: Passage("Bridge", "The bridge opened in 1932."), 2: Passage("Town", "Tolna is a market town.")}
WEIGHTS = st.lists(st.floats(0.001, 1), min_size=6, max_size=6)
REPLIES = st.lists(
    st.sampled_from(
        ["[1]", "[2]", "[9]", "[1-2]", "According to ", ", ", " and ", "ß", "Tolna", ". ", "\n", "Answer:", " "]
    )
).map("".join)


@given(WEIGHTS, WEIGHTS, st.integers(1, 6))
def test_the_bound_never_passes_the_true_divergence(first, second, top):
    p, q = ([each**3 / sum(one**3 for one in weights) for each in weights] for weights in (first, second))
    true = sum(own * math.log(own / other) for own, other in zip(p, q, strict=True))
    ranked = (sorted(enumerate(each), key=lambda pair: -pair[1])[:top] for each in (p, q))
    bound = lower_bound(*({str(token): math.log(value) for token, value in each} for each in ranked))
    assert 0 <= bound <= true + 1e-4
    assert top < 6 or bound == pytest.approx(true, abs=1e-4)


def test_a_token_that_drops_off_the_list_is_a_large_divergence():
    assert lower_bound({"1932": math.log(0.99)}, {"1950": math.log(0.9), "1951": math.log(0.01)}) > 4


@pytest.mark.parametrize(
    ("reply", "answer", "evidence"),
    [
        ("Answer: 1932 [1]\nEvidence: It opened then [1].", "1932", "It opened then [1]."),
        ("**Answer:** 1932 **Evidence:** It opened then [1].", "1932", "It opened then [1]."),
        ("Evidence: It opened then [1].\nAnswer: 1932", "1932", "It opened then [1]."),
        ("<think>Answer: 1950</think>It opened then [1].\nAnswer:\n1932", "1932", "It opened then [1]."),
        ("It opened in 1932 [1].", "It opened in 1932.", "It opened in 1932 [1]."),
    ],
)
def test_the_short_answer_and_its_evidence(reply, answer, evidence):
    assert parts(reply) == (answer, evidence)


@pytest.mark.parametrize(
    ("answer", "gold", "scores"),
    [
        ("The Orla.", "orla", (True, 1, True)),
        ("28 km west", "28 km", (False, 0.8, True)),
        ("128 km", "28 km", (False, 0.5, False)),
        ("Yes, with no doubt", "no", (False, 0, False)),
        ("", "Orla", (False, 0, False)),
    ],
)
def test_correctness(answer, gold, scores):
    found = correctness(answer, gold)
    assert (found.exact, found.f1, found.contains) == scores


def test_a_changed_marker_is_no_change_of_surface():
    assert surface_change("According to [1], it opened [1].", "It opened [2][3].") == 0
    assert surface_change("橋は開いた", "橋は閉じた") == 0.4


def test_recall_precision_and_overrun():
    reply = (
        "According to [1] and [2], the bridge opened in 1932. According to [2], Tolna has 40 hotels. "
        "The river floods every spring [9]."
    )
    found = support(reply, DOCUMENTS)
    assert [(each.text, each.cited) for each in found.statements] == [
        ("The bridge opened in 1932.", (1, 2)),
        ("Tolna has 40 hotels.", (2,)),
        ("The river floods every spring.", ()),
    ]
    scores = quality([found])
    assert [(each.count, each.of) for each in (scores.recall, scores.precision, scores.overrun)] == [
        (1, 3),
        (1, 3),
        (1, 2),
    ]


@given(REPLIES)
def test_any_reply_can_be_read(reply):
    prose, places = without_markers(reply)
    assert all(0 <= at <= len(prose) for at, _ in places)
    assert prose.count("Tolna") == reply.count("Tolna")
    assert all(set(each.cited) <= {1, 2} for each in support(parts(reply)[1], DOCUMENTS).statements)
    assert all(unit.text and {1, 2} >= set(unit.documents) != set() for unit in read_map(reply, DOCUMENTS))
