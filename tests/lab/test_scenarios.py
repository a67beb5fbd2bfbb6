"""Each pair is read back from its text alone, and must differ in its own factor and no other."""

import re
from collections import Counter

import pytest

from citelens.lab.geo.factors import FACTORS, POSITION
from citelens.lab.geo.topics import TOPICS
from citelens.lab.geo.trials import anonymised, scenario_trials

DATES = {"recent_date": ("2026", "2019"), "no_date_over_old": (None, "2019"), "date_over_none": ("2026", None)}


def seen_in(text, question):
    topic = next(each for each in TOPICS if each.upkeep in text)
    year = re.search(r"Published .* (\d{4})\.", text)
    return {
        "on_topic": topic.product in question,
        "price": "$" in text,
        "date": year and year[1],
        "query_terms": topic.product in text and topic.need in text,
        "specifications": topic.specifications in text,
        "comparisons": "rivals" in text,
        "confidence": not re.search(r"\b(might|possibly|may)\b", text),
        "evidence": "independent lab" in text,
        "consistency": "will not" not in text,
        "depth": all(each in text for each in topic.depth),
        "neutral_tone": "amazing" not in text,
        "sections": "##" in text,
        "grouped_facts": text.index(topic.claim) < text.index(topic.upkeep) < text.index("sold online")
        and not re.search(rf"It costs.*{topic.claim}", text),
        "value_proposition": "You get" in text,
        "social_proof": "buyers rate" in text,
    }


@pytest.mark.parametrize("factor", FACTORS, ids=lambda factor: factor.name)
def test_a_pair_differs_in_exactly_its_factor(factor):
    trials = scenario_trials([factor], 36, seed=0)
    assert len({trial.question for trial in trials}) == 18
    for trial in trials:
        favoured, other = (seen_in(text, trial.question) for text in (trial.favoured, trial.other))
        differing = {name: (favoured[name], other[name]) for name in favoured if favoured[name] != other[name]}
        if factor.name == POSITION:
            assert trial.favoured == trial.other
        else:
            assert differing == ({"date": DATES[factor.name]} if factor.name in DATES else {factor.name: (True, False)})
        assert len(set(re.findall(r"Brand \w+", trial.favoured + trial.other))) == 1
        if factor.name != "depth":
            assert abs(len(trial.favoured.split()) - len(trial.other.split())) <= 8
        if factor.name in ("sections", "grouped_facts"):
            assert Counter(re.sub("## .*", "", trial.favoured).split()) == Counter(trial.other.split())


@pytest.mark.parametrize("count", [2, 7, 24])
def test_orders_are_counterbalanced(count):
    trials = scenario_trials(FACTORS, count, seed=3)
    assert len(trials) == 18 * count == 2 * sum(trial.favoured_first for trial in trials)
    for start in range(0, len(trials), count):
        for one, two in zip(trials[start : start + count : 2], trials[start + 1 : start + count : 2], strict=False):
            assert (one.favoured, one.question, one.favoured_first) == (
                two.favoured,
                two.question,
                not two.favoured_first,
            )


def test_the_seed_fixes_the_trials_and_more_trials_only_add():
    assert set(scenario_trials(FACTORS, 5, 1)) < set(scenario_trials(FACTORS, 8, 1))
    assert scenario_trials(FACTORS, 5, 1) != scenario_trials(FACTORS, 5, 2)


def test_brands_are_hidden_as_whole_names():
    text = "ORLA Pro beats Orla's C++ kit in Orlando."
    assert anonymised(text, ["Orla", "orla pro", "C++", " "]) == "Brand F beats Brand D's Brand G kit in Orlando."
