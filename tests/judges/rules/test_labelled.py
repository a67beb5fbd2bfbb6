"""Floors on the labelled data, for the judge without a model. tests/bench/fit_judge.py cross-validates both."""

import subprocess
import sys
from statistics import mean

import pytest

from bench import falsifications
from checked import fetched
from citelens.judges.documents import judge_against
from citelens.judges.rules import Passages, judge
from corpus import SHARED

pytestmark = pytest.mark.skipif(not (SHARED / "support").is_dir(), reason="../shared/support is not here")


@pytest.mark.parametrize(
    ("name", "options", "floors"),
    [
        ("claims", [], "supported_precision=92 caught=98 conflict_precision=92 doubts_right=90 hit2=95"),
        ("wice", [], "hit2=95 leaning=71 doubts_right=90 no_false_conflict=98"),
        ("wice", ["--near-copies"], "refused=99 supported_recall=99 conflict_recall=95"),
        ("attrbench", [], "leaning=78 supported_precision=85 doubts_right=90 no_false_conflict=99"),
        ("climate_fever", [], "refused=90 no_false_conflict=99"),
    ],
)
def test_the_scorers_figures(name, options, floors):
    scorer = [
        sys.executable,
        SHARED / "tools" / "score_support.py",
        "--args=--no-model",
        "--cmd",
        f'"{sys.executable}" -m citelens',
    ]
    minimums = [f"--min={floor}" for floor in floors.split()]
    data = SHARED / "support" / f"{name}.dev.jsonl"
    done = subprocess.run([*scorer, *options, *minimums, data], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.thorough
def test_falsified_claims_are_refused():
    refused = {"copy": [], "paraphrase": []}
    for start, _, _, found, _ in falsifications.cases(falsifications.rows("attrbench")[::3]):
        refused[start].append(found.verdict != "supported")
    assert sum(refused["copy"]) >= 0.98 * len(refused["copy"]) > 1000
    assert sum(refused["paraphrase"]) >= 0.8 * len(refused["paraphrase"]) > 20


@pytest.mark.thorough
def test_the_chance_of_support_is_calibrated():
    rows = falsifications.rows("claims") + falsifications.rows("attrbench")
    said = [(judge(row["claim"], Passages(row["source"])).support, row["label"] == "supported") for row in rows]
    for fifth in range(5):
        chances, truths = zip(*(pair for pair in said if int(pair[0] * 5) == fifth), strict=True)
        assert abs(mean(chances) - mean(truths)) < 0.12, (fifth, len(chances))


@pytest.mark.parametrize(
    ("page", "claim", "deciding"),
    [
        ("webmd-1", "About 17% of children who ate peanuts early got an allergy, versus 3% of the others.", "17%"),
        ("zdnet-listicle", "Amazon's Echo Buds cost $235.", "Echo Buds for $130"),
        ("reuters-markets", "The benchmark 10-year note's yield fell to 1.5%.", "1.786%"),
        ("polygraph-factcheck", "U.S. forces in al-Tanf control bandit formations.", "bandit formations"),
    ],
)
def test_a_false_claim_is_set_beside_the_passage_that_decides_it(page, claim, deciding):
    document = fetched((SHARED / "support" / "sources" / f"{page}.html").read_bytes()).document
    found = judge_against(document, claim)
    assert found.verdict != "supported"
    assert deciding in document.text[slice(*document.spans[found.evidence[0]])]
    assert found.correction in (None, "$130", "1.786%")
