"""What a client reads first, and the comparison behind it."""

import csv
import io
import random
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import simulation
from citelens.exporters.library import report_file
from citelens.library.metrics import noise
from citelens.library.metrics.catalog import Catalog
from citelens.library.metrics.finder import Finder
from citelens.library.metrics.question import Question
from citelens.library.metrics.report import build_report
from citelens.library.metrics.selection import Selection
from citelens.views.report import build_view
from libraries import answer, finder_of, no_answer, report_of

WEEKS = ("2026-12-01", "2026-12-08", "2026-12-15")


def two_weeks(prompts=12):
    """The user gains ten prompts, old.com goes, and the rival loses one."""
    for number in range(prompts):
        yield answer("old.com", "rival.com", prompt=f"P{number}", day=WEEKS[0])
        cited = ["me.com"] * (number < 10) + ["rival.com"] * (number > 0)
        yield answer(*cited, prompt=f"P{number}", day=WEEKS[1])


def page_of(records, **asked):
    return build_view(report_of(list(records), own=["me.com"], rivals=["rival.com"], **asked)).first_page


def texts(cells):
    return [each.text for each in cells]


def test_it_says_what_moved_and_what_is_noise():
    page = page_of(two_weeks(), agency="North", prompts=[f"P{number}" for number in range(11)])
    assert page.byline.startswith("Prepared by North · 2026-12-07 to 2026-12-13, against 2026-11-30 to 2026-12-06")
    assert texts(page.findings) == [
        "Your site was cited in 83% of answers, against 0% before. That rise is real.",
        "old.com was cited in 0% of answers, against 100% before. That fall is real.",
        "With 12 prompts, no other move of a site, brand or engine can be told from noise.",
    ]
    assert list(map(texts, page.engines.rows)) == [["ChatGPT", "12", "83%", "0%", "▲ +83 points"]]
    assert texts(page.turnover) == ["1 new site: me.com.", "1 lost site: old.com."]
    assert list(map(texts, page.prompts.rows)) == [["P10", "0 of 1", "rival.com"]]
    assert len(page.charts) == 2


def test_answers_outside_the_prompt_set_do_not_pass_for_success():
    assert [row[0].text for row in page_of(two_weeks(), prompts=["Never asked"]).prompts.rows] == ["P10", "P11"]
    page = page_of(two_weeks(), prompts=["P0", "Never asked"])
    assert page.prompts.about.endswith("each of the project’s prompts that was answered.")


def test_a_real_fall_in_overviews_is_not_denied_by_the_next_sentence():
    asked = [(f"P{number}", WEEKS[0]) for number in range(10)] + [("P0", WEEKS[1])]
    records = [answer("me.com", prompt=prompt, day=day, engine="google-ai-overview") for prompt, day in asked]
    *_, fall, rest = texts(page_of(records + [no_answer(f"P{number}", WEEKS[1]) for number in range(1, 10)]).findings)
    assert fall.endswith("That fall is real.") and "no other change" in rest


def test_a_few_prompts_are_not_called_noise_or_real():
    assert texts(page_of(two_weeks(3)).findings) == [
        "Your site was cited in 100% of answers, against 0% before.",
        "With only 3 prompts in both periods, no change can be told from noise.",
    ]


@pytest.mark.parametrize(("prompts", "stray"), [(12, "P0"), (12, "Other"), (12, None), (2, "Other")])
def test_a_stray_answer_in_a_new_week_loses_no_site(prompts, stray):
    records = [*two_weeks(prompts), answer("x.com", prompt=stray, day=WEEKS[2])]
    assert report_of(records).changes == report_of(records[:-1]).changes
    assert texts(page_of(records).notes) == ["Too few to compare as a week: 1 answer, 2026-12-14 to 2026-12-20."]


def test_periods_of_other_prompts_compare_nothing():
    records = [answer(f"{day}.com", prompt=f"{day} {n}", day=day) for day in WEEKS[:2] for n in range(9)]
    report, page = report_of(records), page_of(records)
    assert (report.changes.lost, report.changes.new, page.turnover) == ([], [], [])
    assert "18 answers" in page.byline
    assert "compares nothing" in page.findings[-1].text


@pytest.mark.parametrize(
    ("selection", "against"),
    [
        (Selection(), ("2026-11-30", None)),
        (Selection(), (None, "2026-12-06")),
        (Selection(since="2026-12-07"), ("2026-11-30", None)),
        (Selection(until="2026-12-06"), ("2026-12-07", "2026-12-13")),
    ],
)
def test_the_days_to_compare_can_come_in_any_order(selection, against):
    assert [each.site for each in report_of(list(two_weeks()), selection, against=against).changes.lost] == ["old.com"]


@pytest.mark.parametrize("tail", [1, None])
def test_the_csv_of_a_comparison_has_every_lost_site(tail):
    finder = finder_of([*two_weeks(), answer("once.com", prompt="P1")])
    question = Question(selection=Selection(since="2026-12-07"), against=(None, "2026-12-06"), tail=tail)
    rows = csv.DictReader(io.StringIO(report_file(build_report(finder, question), finder, "csv")[1:]))
    lost = {x["name"]: (x["answers_citing"], x["answer_rate_before"]) for x in rows if x["change_kind"] == "lost"}
    assert lost == {"old.com": ("0", "0.923077"), "once.com": ("0", "0.076923")}


def test_every_new_site_is_counted_and_listed():
    sites = [f"site{number}.com" for number in range(80)]
    view = build_view(report_of([answer("a.com"), answer("a.com", *sites, day=WEEKS[1])], top=5, tail=5))
    assert view.first_page.turnover[0].text.startswith("80 new sites: site0.com, ")
    (table,) = (each for each in view.tables if each.id == "turnover")
    assert table.rows[0][2].text.split(", ") == sorted(sites)


def test_the_chart_names_the_rivals_that_it_does_not_draw():
    rivals = [f"r{number}.com" for number in range(9)]
    view = build_view(report_of([answer(*rivals[1:], day=day) for day in WEEKS], own=["me.com"], rivals=rivals))
    (chart,) = (each.chart for each in view.tables if each.chart)
    assert [each.name for each in chart.series] == ["me.com", *rivals[1:8]]
    assert chart.note == "Not drawn, but in the table: r8.com, r0.com."


def test_an_interval_that_says_nothing_is_not_shown():
    others = [f"s{number}.com" for number in range(16)]
    report = report_of([answer("a.com"), answer(*others, "a.com", prompt="Other?")])
    assert report.sites[0].mean_position.high > 80
    assert [each.interval for each in build_view(report).tables[0].rows[0] if each.text == "9.0"] == [None]


def test_searches_without_any_answer_are_reported():
    page = page_of([no_answer("P0", WEEKS[0]), no_answer("P1", WEEKS[0])])
    assert "Google AI Overview showed an AI answer for 0 of 2 searches." in texts(page.findings)


@pytest.mark.parametrize("name", ["html", "csv", "json"])
def test_a_report_holds_no_address_of_a_chat(name):
    record = answer("a.com", words="Tern")
    record = replace(record, origin=replace(record.origin, url="https://chatgpt.com/c/secret"))
    finder = finder_of([record], brands=["Tern"])
    assert "secret" not in report_file(build_report(finder, Question(selection=Selection())), finder, name)


@given(st.lists(st.integers(-4, 4), max_size=9))
def test_the_chance_of_a_move_is_that_of_trying_every_swap(steps):
    sums = [sum(map(int.__mul__, steps, signs)) for signs in product((1, -1), repeat=len(steps))]
    assert noise.sign_flip(steps).p == pytest.approx(sum(abs(x) >= abs(sum(steps)) for x in sums) / len(sums))


def test_a_world_that_does_not_change_seldom_has_a_real_move():
    chance, alarms = random.Random(5), 0
    for _ in range(60):
        finder = Finder(list(simulation.draw(chance, 20)), catalog=Catalog(["common.com"], ["a.com"]))
        report = build_report(finder, Question(selection=Selection()))
        moves = [*(x for x in report.summary.moves if x.measure == "own"), *report.changes.sites]
        alarms += any(not x.within_noise and getattr(x, "site", None) != "rising.com" for x in moves)
    assert alarms <= 5


def test_an_engine_that_the_total_leaves_out_is_named():
    table = build_view(report_of([*two_weeks(), answer("a.com", engine="claude", day=WEEKS[1])])).first_page.engines
    assert [[cell.text for cell in row[:2]] for row in table.rows] == [
        ["All engines", "12"],
        ["ChatGPT", "12"],
        ["Claude", "1"],
    ]
    assert table.about.endswith("not in All engines: Claude.")
    assert "All engines" not in build_view(report_of(two_weeks())).first_page.engines.about
