import csv
import io
import json
import random
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

import citelens
from citelens.exporters.library import report_file
from citelens.library.metrics import periods
from citelens.library.metrics.names import page_name, prompt_key
from citelens.library.metrics.question import Question
from citelens.library.metrics.report import build_report
from citelens.library.metrics.selection import Selection, selection_from, subject_named
from citelens.readers.references import Reference
from citelens.record import OrganicResult
from citelens.record.errors import InputError
from citelens.views import lookup
from citelens.views.report import build_view
from citelens.views.report.cells import percent
from libraries import answer, finder_of, no_answer, observed, report_of

WEEKS = ("2026-12-01", "2026-12-08")


def test_spellings_of_one_page_are_one_row():
    spellings = ("http://www.a.com/t%C3%A9a/", "a.com/téa?utm_source=x", "A.com/téa#top", "a.com/Téa", "a.com/téa?p=2")
    pages = report_of([answer(*spellings)]).pages
    assert {each.name: each.citations for each in pages} == {"a.com/téa": 3, "a.com/Téa": 1, "a.com/téa?p=2": 1}
    assert pages[0].url == "http://www.a.com/t%C3%A9a/"


@given(st.from_regex(r"https?://(www\.)?[ab]\.com(:81)?(/[a-z%2F0é/]{0,8})?(\?[a-z=/&?]{0,6})?", fullmatch=True))
def test_a_pages_name_finds_that_page(url):
    name = page_name(url)
    found = subject_named(name)
    assert name == (found.page or found.site) == page_name(f"https://{name}")


@given(st.from_regex(r"https?://(www\.){0,2}([ab1-]{1,3}\.){0,2}[a-z]{2,3}(/[A-Za-z0-9/._~-]{0,9})?", fullmatch=True))
def test_a_plain_address_has_the_name_that_it_has_with_a_fragment(url):
    assert page_name(url) == page_name(f"{url}#top")


def test_a_subdomain_finds_all_its_pages_and_no_others():
    cited = ("en.a.com/tea", "en.a.com", "en.a.com/?p=1", "fr.a.com/tea", "a.com", "en.a.com.b.com/tea")
    finder = finder_of([answer(each) for each in cited])
    assert finder.select(subject_named("en.a.com")) == finder.library[:3]
    claims = lookup.cited_claims(observed(answer(*cited)), subject_named("https://en.a.com/"))
    assert [each.url for each in claims] == [f"https://{each}" for each in cited[:3]]


def test_answers_outside_the_prompt_set_are_pointed_out():
    records = [answer("a.com"), answer(prompt="Shorter, please")]
    report = report_of(records, prompts=["which tea"])
    (caveat,) = [each for each in build_view(report).caveats if "outside the set" in each.text]
    assert [each.prompt for each in finder_of(records).select(caveat.behind)] == ["Shorter, please"]
    assert (report.answers_outside_prompt_set, report_of(records).answers_outside_prompt_set) == (1, 0)


def test_what_is_unknown_is_counted_apart_and_credits_no_one():
    gemini = Reference(url="https://vertexaisearch.cloud.google.com/grounding-api-redirect/AbC", host="b.com")
    report = report_of([answer(Reference(label="Leaf Weekly"), "a.com/1", gemini, hidden=2)])
    assert (report.citations, report.citations_without_site, report.citations_without_page) == (3, 1, 2)
    assert report.hidden_sources == 2
    assert [(x.name, x.citation_share[:3], x.first_cited_rate.value) for x in report.sites] == [
        ("a.com", (0.5, 1, 2), 0),
        ("b.com", (0.5, 1, 2), 0),
    ]
    assert [(each.name, each.mean_position.value) for each in report.pages] == [("a.com/1", 2)]


def test_an_ordinary_link_counts_only_when_asked_for_and_is_not_retrieved():
    message = {"role": "assistant", "content": "See [the guide](https://a.com/1)."}
    reply = citelens.read({"object": "chat.completion", "choices": [{"message": message, "finish_reason": "stop"}]})
    plain = report_of([reply])
    assert (plain.sites, plain.uncited_sites) == ([], [])
    assert [each.name for each in report_of([reply], Selection(links=True)).sites] == ["a.com"]


def test_a_prompt_that_was_not_asked_again_loses_no_site():
    records = [answer("a.com/1", day=day) for day in WEEKS] + [answer("b.com/1", prompt="Once?")]
    changes = report_of(records).changes
    assert (changes.matched, changes.answers_left_out) == (True, 1)
    assert [(each.site, each.kind) for each in changes.sites] == [("a.com", "same")]


def test_a_real_change_stands_out_from_one_answers():
    records = [answer("old.com", "a.com", prompt=f"P{n}", day=WEEKS[0]) for n in range(20)]
    records += [
        answer("a.com", "new.com" if n < 12 else f"once{n}.com", prompt=f"P{n}", day=WEEKS[1]) for n in range(20)
    ]
    found = [(each.site, each.kind, each.within_noise) for each in report_of(records).changes.sites]
    assert found[:3] == [("old.com", "lost", False), ("new.com", "new", False), ("once12.com", "new", True)]


def test_periods_to_compare_can_be_given_but_must_not_overlap():
    records = [answer(f"{day[5:7]}.com", day=day) for day in ("2026-10-05", "2026-11-05", "2026-12-05")]
    changes = report_of(records, against=(None, "2026-10-31")).changes
    assert (changes.before, changes.after) == (("2026-10-05", "2026-10-31"), ("2026-11-01", "2026-12-05"))
    with pytest.raises(InputError, match="must end before"):
        report_of(records, Selection(since="2026-10-20"), against=("2026-10-01", "2026-10-31"))


def test_a_hidden_organic_address_is_not_taken_for_a_page_that_does_not_rank():
    record = answer("a.com/1", "b.com/1", "c.com/1", engine="google-ai-overview", organic=["a.com/1"])
    hidden = OrganicResult(rank=2, url=None, host="b.com", site="b.com")
    (found,) = report_of([replace(record, organic=(*record.organic, hidden))]).organic
    assert (found.pages[1:3], found.sites[1:3]) == ((1, 2), (2, 3))


def test_named_sites_have_a_row_whatever_their_rank():
    report = report_of([answer("a.com", "a.com", "b.com", "c.com")], own=["me.com"], rivals=["c.com"], top=1)
    table = build_view(report).tables[0]
    assert [(row[0].text, row[0].mark) for row in table.rows] == [
        ("a.com", None),
        ("c.com", "rival"),
        ("me.com", "own"),
    ]
    assert table.more == 1


def mixed_library():
    chance = random.Random(3)
    pages = [f"{site}.com/{page}" for site in "abcde" for page in "12"]
    for number in range(120):
        cited = chance.choices(pages, k=chance.randrange(5))
        yield answer(
            *cited,
            prompt=chance.choice([None, *"PQRSTUVWXYZ"]),
            engine=chance.choice(["chatgpt", "claude", "google-ai-overview"]),
            day=chance.choice([None, "2026-11-20", *WEEKS, *WEEKS]),
            retrieved=chance.choices(pages, k=chance.randrange(3)),
            organic=pages[: chance.randrange(3)],
            hidden=chance.randrange(2),
            verdicts=[chance.choice([None, "supported", "conflict"]) for _ in cited],
            queries=chance.choices(["Tea", "tea", "leaf"], k=chance.randrange(3)),
            words=f"{('Tea', 'Mate', 'Mate or Tea', 'It', 'Tea')[number % 5]} {number}",
        )


@pytest.mark.parametrize("selection", [Selection(), Selection(engines=("chatgpt", "claude"), since="2026-12-01")])
def test_every_figure_opens_exactly_the_answers_that_it_counts(selection):
    listed = [{"site": site, "owner": "Both", "kind": "news"} for site in ("d.com", "e.com")]
    searches = [*mixed_library(), *(no_answer(prompt, day) for prompt in "PQRS" for day in WEEKS)]
    named = {"own": ["a.com"], "rivals": ["b.com", "c.com"], "brands": ["Tea=a.com", "Mate=b.com"], "sites": listed}
    finder = finder_of(searches, **named)
    view = build_view(build_report(finder, Question(selection=selection)))
    counts = {"Answers", "Mentioned, not cited", "Cited, not mentioned", "Searches without one"}
    for table in (view.first_page.engines, *view.first_page.charts, view.first_page.prompts, *view.tables):
        assert table.rows or table.id in ("organic", "work"), table.id
        for column, cell in (pair for row in table.rows for pair in zip(table.columns, row, strict=True)):
            behind = finder.select(selection_from(cell.behind.to_dict())) if cell.behind else []
            assert behind or not cell.behind
            if not column.numeric or table.id in ("turnover", "work"):
                continue
            assert behind or cell.text in ("0", "0%", "–", "0 points"), (table.id, column.name)
            if column.name == "Cited when retrieved" and cell.note:
                assert cell.note.endswith(f"of {len(behind)}")
            elif column.name in counts:
                assert cell.text == str(len(behind)), (table.id, column.name)
            elif re.fullmatch(r"\d+ of \d+", cell.note or "") and table.id not in ("kind-shares", "organic"):
                is_of_citations = column.name in ("Citation share", "Backed the claim")
                assert is_of_citations or cell.note.startswith(f"{len(behind)} of"), (table.id, column.name)


MIXED = finder_of([*mixed_library(), no_answer("P", WEEKS[0])])


@given(
    st.builds(
        Selection,
        engines=st.sampled_from([(), ("claude",), ("chatgpt", "claude")]),
        since=st.sampled_from([None, *WEEKS]),
        until=st.sampled_from([None, *WEEKS]),
        site=st.sampled_from([None, "a.com", "z.com"]),
        role=st.sampled_from(["cited", "first", "retrieved", "seen"]),
        any_site=st.sampled_from([(), ("b.com", "c.com")]),
        query=st.sampled_from([None, "tea"]),
        answered=st.booleans(),
    )
)
def test_one_finder_gives_any_selection_what_a_look_at_each_answer_gives(asked):
    def passes(each):
        is_cited, is_listed = asked.site in each.sites, asked.site in each.retrieved_sites
        roles = {"cited": is_cited, "first": each.sites[:1] == (asked.site,), "retrieved": is_listed and not is_cited}
        roles["seen"] = each.shows_retrieved and (is_cited or is_listed)
        return (
            (not asked.engines or each.engine in asked.engines)
            and (not asked.since or (each.at and each.at >= asked.since))
            and (not asked.until or (each.at and each.at[:10] <= asked.until))
            and (not asked.site or roles[asked.role])
            and (not asked.any_site or set(asked.any_site) & set(each.sites))
            and (not asked.query or asked.query in map(str.lower, each.queries))
            and not (asked.answered and each.no_answer)
        )

    assert MIXED.select(asked) == list(filter(passes, MIXED.library))


def test_a_column_that_would_be_all_dashes_is_left_out():
    def last_columns(**more):
        table = build_view(build_report(finder_of([answer("a.com", **more)]), Question(selection=Selection()))).tables[
            0
        ]
        assert len(table.rows[0]) == len(table.columns)
        return [each.name for each in table.columns[5:]]

    assert last_columns() == ["Mean position"]
    assert last_columns(verdicts=["conflict"]) == ["Mean position", "Backed the claim"]
    assert last_columns(retrieved=["b.com"]) == ["Mean position", "Cited when retrieved"]


def test_the_csv_marks_own_and_rival_pages_as_it_does_their_sites():
    finder = finder_of([answer("blog.a.com/x", "b.com/y", "nota.com/a.com")], own=["a.com"], rivals=["b.com"])
    text = report_file(build_report(finder, Question(selection=Selection())), finder, "csv")
    rows = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))
    assert {row["name"]: row["group"] for row in rows if row["unit"] == "page"} == {
        "blog.a.com/x": "own",
        "b.com/y": "rival",
        "nota.com/a.com": "",
    }


def test_hostile_text_stays_text_in_every_file():
    hostile = '=1+1<script>alert(1)</script>"><img src=x>'
    records = [answer(f"a.com/{hostile}", "-b.com", prompt=hostile, queries=[hostile], engine=hostile, words=hostile)]
    listed = [{"site": "a.com", "owner": hostile}]
    finder = finder_of(records, own=["me.com"], rivals=["a.com"], brands=["<img src=x>"], sites=listed)
    report = build_report(finder, Question(selection=Selection(), agency=hostile))
    page = LexborHTMLParser(report_file(report, finder, "html").replace("template>", "div>"))
    assert (len(page.css("script")), page.css("img")) == (1, [])
    assert hostile in page.body.text()
    assert all(link.attributes["href"].startswith(("#", "https://")) for link in page.css("a"))
    rows = list(csv.DictReader(io.StringIO(report_file(report, finder, "csv").removeprefix("\ufeff"))))
    assert [row["name"] for row in rows][:2] == ["'-b.com", "a.com"]
    assert (rows[1]["group"], rows[1]["citation_share"], rows[1]["citation_share_denominator"]) == ("rival", "0.5", "2")
    assert json.loads(report_file(report, finder, "json"))["missed"][0]["prompt"] == hostile


@pytest.mark.parametrize("name", ["json", "csv", "html"])
@pytest.mark.parametrize("records", [[], [answer()], [answer(day=day, prompt=None) for day in WEEKS]])
def test_a_library_with_nothing_cited_still_has_a_report(name, records):
    finder = finder_of(records, own=["a.com"], brands=["Tea"])
    assert "answers" in report_file(build_report(finder, Question(selection=Selection())), finder, name)


def test_only_none_is_0_and_only_all_is_100_percent():
    assert list(map(percent, (0, 0.0001, 0.042, 0.0996, 0.999, 1))) == ["0%", "<0.1%", "4.2%", "10%", ">99%", "100%"]


def test_prompts_and_periods():
    assert prompt_key("What’s  the BEST tea?") == prompt_key("what's the best tea") != prompt_key("what's best tea")
    assert periods.bounds("2027-01-01", "week") == ("2026-12-28", "2027-01-03")
    assert periods.bounds("2028-02-10", "month") == ("2028-02-01", "2028-02-29")
    assert periods.bounds("9999-12-31", "week")[1] == "9999-12-31"
