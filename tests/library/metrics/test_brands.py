"""Brands in answers, and the kinds and owners of sites."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import citelens
from citelens.addresses.sites import as_host
from citelens.library.metrics.selection import Selection
from citelens.library.projects import chosen, project_from
from citelens.library.site_list import ListedSite, read_site_list
from citelens.record.errors import InputError
from citelens.text.mentions import Names
from libraries import answer, finder_of, report_of, run, write


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("Tern", "Tern's bike, **TERN**, _Tern_ and a Tern-made one", ["Tern", "TERN", "Tern", "Tern"]),
        ("Tern", "Eastern Terns, my_Tern, Tern2 and a pattern", []),
        ("Tern", "https://a.com/Tern, Tern.com, www.Tern.de, a.com/x-Tern and Tern@a.com", []),
        ("Tern", "见https://a.com/x，Tern很好（a.com/y）Tern；www.a.com；Tern", ["Tern"] * 3),
        ("Tern", "https://en.wikipedia.org/wiki/Vektron_(Tern) (https://a.com/x) (Tern)", ["Tern"]),
        ("AT&T", "AT&T, AT\\&T and AT&amp;T", ["AT&T", "AT\\&T", "AT&amp;T"]),
        ("Tern Bikes", "by Tern\nBikes. Tern\n\nBikes, Tern\n- Bikes", ["Tern\nBikes"]),
        ("Tern", "Made by Tern.It folds.", ["Tern"]),
        ("Tern", "おすすめはTernです。推荐Tern的车。Tern은 좋다. Ｔｅｒｎ", ["Tern", "Tern", "Tern", "Ｔｅｒｎ"]),
        ("ターン", "パターンとターンの違い。ターンテーブル", ["ターン"]),
        ("大行", "推荐大行折叠车", ["大行"]),
        ("삼성", "삼성은 좋다. 삼성동에 간다.", ["삼성"]),
        ("Nestlé", "Nestle and NESTLÉ", ["Nestle", "NESTLÉ"]),
        ("Nestlé", "Cafe\u0301 by Nestle\u0301, Nestle\u0301s", ["Nestle\u0301"]),
        ("ガスト", "ｶﾞｽﾄとカ\u3099ストとｶｽﾄとｶﾞｽﾄﾛ", ["ｶﾞｽﾄ", "カ\u3099スト"]),
        ("Netflix", "On Net\ufb02ix.", ["Net\ufb02ix"]),
        ("Ben & Jerry's", "Ben & Jerry’s ice", ["Ben & Jerry’s"]),
        ("Coca-Cola", "Coca Cola, Coca‑Cola", ["Coca Cola", "Coca‑Cola"]),
        ("Booking.com", "Use booking.com, not https://booking.com/x", ["booking.com"]),
        ("Notion", "the notion that Notion is", ["Notion"]),
        ("WHO", "Who says? The WHO.", ["WHO"]),
        ("adidas", "Adidas or adidas", ["Adidas", "adidas"]),
        ("Tern", "İstanbul has a Tern shop", ["Tern"]),
    ],
)
def test_a_name_is_found_as_a_whole_word_outside_addresses(name, text, found):
    assert [text[x.start : x.end] for x in Names([[name]], as_host).find(text) if x.is_sure] == found


@given(st.text(), st.text())
def test_a_mention_keeps_its_place_in_any_text(before, after):
    text = f"{before} \n Qzx \n {after}"
    assert (len(before) + 3, len(before) + 6, 0, True) in Names([["Qzx"]], as_host).find(text)


def test_the_longer_of_two_names_stands():
    names = Names([["Apple"], ["Apple Bank"]], as_host)
    assert [each.which for each in names.find("Apple Bank is not Apple.")] == [1, 0]


def test_a_name_without_its_capitals_is_counted_apart():
    (brand,) = report_of([answer(words="The notion"), answer(words="Notion")], brands=["Notion"]).brands
    assert (brand.answers_mentioning, brand.answers_without_capitals) == (1, 1)


def test_an_answer_with_hidden_sources_may_cite_the_brand():
    records = [answer("b.com", words="Tern"), answer("b.com", words="Tern bikes", hidden=1), answer("tern.com")]
    tern, other = report_of(records, brands=["Tern", "Dahon"], own=["tern.com"]).brands
    assert (tern.group, tern.mentioned_not_cited, tern.mentioned_maybe_cited) == ("own", 1, 1)
    assert (tern.cited_not_mentioned, other.group, other.mentioned_not_cited) == (1, "rival", None)


def test_an_answer_whose_text_is_not_known_is_in_no_brands_figure():
    table = citelens.read(
        "prompt,engine,url\nBest bike?,chatgpt,https://tern.com/a\nBest lock?,chatgpt,https://b.com/a\n"
    )
    report = report_of([answer(words="Tern"), table], brands=["Tern"], own=["tern.com"])
    (brand,) = report.brands
    assert (report.answers, report.answers_without_text) == (2, 1)
    assert (brand.mention_rate[1:3], brand.cited_not_mentioned) == ((1, 1), 0)
    assert {each.after[1:3] for each in report.summary.moves if each.measure == "brand"} == {(1, 1)}


@pytest.mark.parametrize(
    "data",
    [
        b"site,owner,kind\na.com,Caf\xc3\xa9,News\n",
        "Our sites\r\n\r\nDomain;Type;Company\r\nhttps://www.a.com/;news;Café\r\n;;\r\n".encode("cp1252"),
        "kind\tsite\towner\nnews\tA.com\tCafé".encode("utf-16"),
    ],
)
def test_a_list_of_sites_is_read_as_people_save_it(data):
    assert read_site_list(data) == (ListedSite("a.com", "Café", "news"),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a.com\nb.com", "needs the headings"),
        ("site,kind\na.com,news\nb.com,blog", "Row 3: 'blog' is not a kind"),
        ("site,kind\nmedium.com/@ann,news", "Row 2: .* is not a site"),
        ("site,kind\na.com,news\na.com,forum", "listed twice"),
    ],
)
def test_a_wrong_list_of_sites_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_site_list(text)


def test_the_users_list_overrides_the_built_in_one():
    listed = read_site_list("Site;Owner;Kind\nreddit.com;;news\nforum.a.com;;forum\na.com;Acme;\nacme.de;Acme;\n")
    cited = ("reddit.com/r", "forum.a.com/1", "a.com/1", "acme.de", "youtu.be/1", "cdc.gov", "ox.ac.uk", "gov.com")
    report = report_of([answer(*cited)], sites=listed, own=["a.com"])
    assert {each.name: each.sites for each in report.kinds} == {
        "own": ["a.com", "acme.de"],
        "forum": ["a.com"],
        "video": ["youtu.be"],
        "news": ["reddit.com"],
        "government": ["cdc.gov"],
        "academic": ["ox.ac.uk"],
        "other": ["gov.com"],
    }
    acme = report.owners[0]
    assert (acme.name, acme.answer_rate[1:3], acme.citation_share[1:3]) == ("Acme", (1, 1), (3, 8))
    finder = finder_of([answer("forum.a.com/1"), answer("a.com/1")], sites=listed)
    assert finder.select(Selection(kind="forum")) == finder.library[:1]


def test_one_clients_brands_and_sides_stay_out_of_anothers_report():
    listed = [{"site": "a.com", "kind": "own"}, {"site": "f.com", "kind": "forum"}]
    given = [{"brands": [{"name": "Acme", "is_own": True}], "sites": listed}, {"name": "B", "own": ["b.com"]}]
    known = list(map(project_from, given))
    catalog = chosen(known, "B").catalog()
    assert (catalog.brands, catalog.own, catalog.standing("f.com", None)) == ([], ["b.com"], (None, "forum"))
    assert [each.sites for each in chosen(known, "New").catalog().brands] == [("a.com",)]


def test_the_command_line_counts_a_projects_brands(tmp_path):
    library = ("--library", tmp_path / "a.db")
    records = [answer("a.com", words=words, prompt=words) for words in ("Tern", "The Link D8", "A pattern")]
    run("add", write(tmp_path / "a.jsonl", records), "--project", "Bikes", *library)
    run("library", "project", "Bikes", "--brand", "Tern=Link D8,ターン", "--brand", "Dahon", *library)
    report = json.loads(run("report", "--project", "Bikes", "--format", "json", *library)[1])
    assert [(x["name"], x["answers_mentioning"]) for x in report["brands"]] == [("Tern", 2), ("Dahon", 0)]
    assert report["no_answer"] == 0
    assert json.loads(run("report", "--format", "json", *library)[1])["brands"] == report["brands"]
    claims = run("library", "claims", "--brand", "tern", "--project", "Bikes", "--format", "jsonl", *library)[1]
    found = sorted((each["claim"][:8], each["url"]) for each in map(json.loads, claims.splitlines()))
    assert found == [("Tern is ", "https://a.com"), ("The Link", "https://a.com")]
