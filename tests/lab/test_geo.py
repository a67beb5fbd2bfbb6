import math
import random

import pytest

from citelens.lab.geo.effects import Outcome, fit
from citelens.lab.geo.factors import POSITION
from lab_runs import asked, lab, lab_json, sources
from loopback import article, pdf
from scripted_chat import endpoint

pytestmark = pytest.mark.needs("statsmodels")


def geo(script, *arguments):
    with endpoint(script) as server:
        result = lab_json(server, "geo", *arguments)
    return result, {each["name"]: each for each in result["factors"]}


def holds(interval, value):
    return interval[0] <= value <= interval[1]


@pytest.mark.parametrize(("reply", "trials", "share"), [("Buy it [1][2].", 4, 1), ("Buy it [3] (Source 2) [1].", 5, 0)])
def test_citing_by_position_is_a_position_effect_and_no_other(reply, trials, share):
    result, factors = geo(lambda body: reply, "--trials", trials)
    assert (result["first_listed_share"], len(factors), factors.pop(POSITION)["win_share"]) == (share, 18, share)
    assert result["position"]["separated"]
    assert not holds(result["position"]["interval"], 1)
    for factor in factors.values():
        assert (factor["trials"], factor["win_share"], factor["separated"]) == (trials, 0.5, False)
        assert holds(factor["odds_ratio_interval"], 1)


def test_planted_odds_are_recovered_apart_from_position():
    def script(body):
        first, second = (2.0 * ("$" in text) - 1.5 * ("rivals" in text) for text in sources(body).values())
        return "[1]" if random.Random(body["seed"]).random() < 1 / (1 + math.exp(second - first - 1)) else "[2]"

    planted = {"price": 2, "comparisons": -1.5, "sections": 0, POSITION: 1}
    _, factors = geo(script, "--trials", 96, *(word for name in planted for word in ("--factor", name)))
    for name, log_odds in planted.items():
        assert holds(factors[name]["odds_ratio_interval"], math.exp(log_odds))
        assert holds(factors[name]["odds_ratio_interval"], 1) == (log_odds == 0)


def test_a_factor_that_always_wins_is_finite_and_flagged():
    _, factors = geo(lambda body: "[1]" if "$" in sources(body)[1] else "[2]", "--trials", 12, "--factor", "price")
    price = factors["price"]
    assert (price["win_share"], price["separated"]) == (1, True)
    assert 1 < price["odds_ratio_interval"][0] < price["odds_ratio"] < 1000


def test_replies_that_cite_nothing_are_counted_and_never_guessed():
    result, factors = geo(lambda body: "<think>[1]?</think> Either will do [7].", "--trials", 2)
    assert (result["first_listed_share"], result["position"], result["uncited"]) == (None, None, 36)
    assert {(each["win_share"], each["odds_ratio"]) for each in factors.values()} == {(None, None)}

    # Citing in one order only cannot be told from position.
    _, factors = geo(lambda body: "[1]" if "$" in sources(body)[1] else "", "--trials", 4, "--factor", "price")
    assert (factors["price"]["uncited"], factors["price"]["wins"], factors["price"]["win_share"]) == (2, 2, None)


@pytest.mark.thorough
def test_intervals_hold_the_truth_when_topics_differ():
    chance, held = random.Random(0), []
    for _ in range(12):
        truth = {f"f{at}": chance.choice([-1, 0, 1]) for at in range(10)}
        own = {(name, group): value + chance.gauss(0, 1) for name, value in truth.items() for group in "abcdef"}
        outcomes = [
            Outcome(name, group, sign > 0, chance.random() < 1 / (1 + math.exp(-0.5 - sign * value)))
            for (name, group), value in own.items()
            for sign in (1, -1) * 5
        ]
        effects = fit(outcomes)
        held += [holds(effects[name].interval, math.exp(value)) for name, value in truth.items()]
    assert 0.88 <= sum(held) / len(held) < 1


def test_own_pages_in_any_format(tmp_path):
    (tmp_path / "new.html").write_text(
        article("The Orla kettle boils fast [1].", "It costs $30 <b>today</b>."), "utf-16"
    )
    (tmp_path / "old.pdf").write_bytes(pdf(["The Orla kettle boils fast."]))
    arguments = ["geo", "--pages", tmp_path / "new.html", tmp_path / "old.pdf", "--question", "Is Orla <b>good?"]
    with endpoint(lambda body: "[1]" if "$" in sources(body)[1] else "[2]") as server:
        (factor,) = lab_json(server, *arguments, "--brand", "Orla", "--trials", 9)["factors"]
        assert not any("Orla" in asked(body) or asked(body).count("[1]") != 1 for body in server.bodies)
        assert lab(server, *arguments, "--trials", 2, "-o", tmp_path / "plot.html").exit_code == 0
        assert "new.html vs old.pdf" in lab(server, *arguments, "--trials", 2).stdout
    assert (factor["name"], factor["win_share"], factor["trials"]) == ("pages", 1, 9)
    page = (tmp_path / "plot.html").read_text()
    assert "<circle" in page and "&lt;b&gt;good" in page and "<script" not in page


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--factor", "prize"], "no factor 'prize'"),
        (["--pages", "a.txt", "a.txt"], "--question go together"),
        (["--pages", "a.txt", "a.txt", "--question", "Why?"], "the same text"),
        (["--pages", "a.txt", "b.txt", "--question", "Why?"], "b.txt: The file cannot be read"),
        (["-o", "plot.png"], "does not write .png"),
        (["-o", "missing/plot.html"], "cannot be written"),
    ],
)
def test_bad_input_is_named_before_any_call(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("A kettle.")
    with endpoint(lambda body: "[1]") as server:
        done = lab(server, "geo", *arguments)
    assert done.exit_code and cause in done.stderr
    assert not server.bodies


def test_one_trial_measures_position_and_claims_no_factor():
    result, factors = geo(lambda body: "Buy it [1].", "--trials", 1)
    assert (result["first_listed_share"], result["trials"]) == (1, 18)
    assert [name for name, each in factors.items() if each["win_share"] is not None] == ["list_position"]
    with endpoint(lambda body: "Buy it [1].") as server:
        assert "--trials 2" in lab(server, "geo", "--trials", 1, "--factor", "price").stdout
