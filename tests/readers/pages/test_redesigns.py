import pytest

import corpus
import saved_pages
from mutations import MUTATIONS, outcome, outcomes_by_hook

OURS = [pytest.param(path, id=f"{path.parent.name}/{path.stem}") for path in saved_pages.SAVED]


@pytest.mark.parametrize("mutation", MUTATIONS)
@pytest.mark.parametrize("path", [*OURS, *corpus.sampled_pages()])
def test_a_redesign_gives_the_same_citations_or_a_gap(path, mutation):
    assert outcome(path, saved_pages.expected(path)["url"], mutation) != "silent"


@pytest.mark.parametrize("path", [*OURS, *corpus.sampled_pages(every=16)])
def test_no_single_hook_can_go_unnoticed(path):
    outcomes = outcomes_by_hook(path, saved_pages.expected(path)["url"])
    assert [hook for hook, result in outcomes.items() if result == "silent"] == []
