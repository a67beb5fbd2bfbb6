import pytest

from citelens.readers.gaps import worth_telling
from text_helpers import LIST, A, B, C, only_answer, read_as, shown

MORE = [f"https://example.com/{number}" for number in range(4, 21)]


def works_cited(prose, heading="Works cited", accessed=", accessed April 25, 2025, "):
    entries = (f"{n}. Page \\- {n}{accessed}[{url}]({url})  " for n, url in enumerate([A, B, C, *MORE], 1))
    return only_answer(f"{prose}\n\n#### **{heading}**\n\n" + "\n".join(entries))


def copilot(prose, sources=3):
    entries = (f"({n}) undefined. {url}." for n, url in enumerate([A, B, C, *MORE][:sources], 1))
    return only_answer(f"{prose}\n\nSource: Conversation with Copilot, 10/11/2024\n" + "\n".join(entries))


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("It sails.1 It docks.2", "It sails.{A} It docks.{B}"),
        (r"It began in 2025\.2 Then it grew.", r"It began in 2025\.{B} Then it grew."),
        ("It began in 2025.2 Then it grew.", "It began in 2025.{B} Then it grew."),
        ("It rose **36.7%**.3 Then it fell.", "It rose **36.7%**.{C} Then it fell."),
        ('They said "go."1 We went.', 'They said "go."{A} We went.'),
        ("A ticket costs $4.50.2 The bus is free.", "A ticket costs $4.50.{B} The bus is free."),
        ("It is run by the NHS.2 It suits Gen X.3 It sails.", "It is run by the NHS.{B} It suits Gen X.{C} It sails."),
        ("It is **free**.1 It is **quick.**2 It sails.", "It is **free**.{A} It is **quick.**{B} It sails."),
        (
            "The rule, from Doe et al. 2, holds for the top 3, too.",
            "The rule, from Doe et al.{B}, holds for the top 3, too.",
        ),
        ("See the timetables 2:", "See the timetables{B}:"),
        ("It has ferries 1, buses 2, and more.", "It has ferries{A}, buses{B}, and more."),
        ("船は毎日出る。1次に港へ行く 2。表面3。", "船は毎日出る。{A}次に港へ行く{B}。表面{C}。"),
        ("It sails1. It docks2, and waits3.", "It sails{A}. It docks{B}, and waits{C}."),
        ("| Boats | Source |\n| - | - |\n| 2 | 1, 3 |", "| Boats | Source |\n| - | - |\n| 2 | {A}{C} |"),
        ("It has ferries 1 and buses 2 but no trams.", "It has ferries{A} and buses{B} but no trams."),
        ("It sails<sup>1</sup>, and docks.<sup>2</sup>", "It sails{A}, and docks.{B}"),
        ("It sails.44 It docks.", "It sails.{?} It docks."),
    ],
)
def test_gemini_digits(written, read):
    assert shown(works_cited(written)) == read


@pytest.mark.parametrize(
    "prose",
    [
        "Qwen2.5 Instruct scored 3.2 on April 2, 2025, at 10:15 and 1,200 rpm.",
        "See Fig.2 and No.1 in Table 3: it rose by 2, then to 3.",
        "## Phase 2: Boats\n\n1. Buy 2 boats\n2. Sell 1",
        "| Boats | 2 |\n| Piers | 3.1 |",
        "**Boats:** 2\n\nUse python3, (a+b)² or $x.1$ or `v.2` at a ratio of 2:1.",
        "It needs 2 or 3 boats, and Python 3, as in boats\\[2\\];",
        "第 2，图3。",
    ],
)
def test_gemini_numbers_that_are_not_markers(prose):
    assert shown(works_cited(f"It sails.1 It docks.1\n\n{prose}")) == f"It sails.{{A}} It docks.{{A}}\n\n{prose}"


def test_a_doubtful_number_stays_and_is_reported():
    answer = works_cited("It sails.1 The crew numbered 19, all told.")
    assert shown(answer) == "It sails.{A} The crew numbered 19, all told."
    assert [gap.kind for gap in answer.gaps] == ["uncertain_marker"]


@pytest.mark.parametrize(
    ("heading", "accessed"),
    [
        ("Works cited", ", accessed April 25, 2025, "),
        ("引用的著作", ", 访问时间为 七月 8, 2025， "),
        ("Viitteet", ", "),
    ],
)
def test_gemini_titles_in_any_language(heading, accessed):
    answer = works_cited("It sails.1", heading, accessed)
    assert (answer.engine, shown(answer), answer.sources[0].title) == ("gemini", "It sails.{A}", "Page - 1")


def test_a_report_without_its_list_says_so_once():
    answer = only_answer("It sails at noon.1 It docks at dusk.2 It rests at night.3 It costs 4.50 a trip.")
    assert shown(answer) == "It sails at noon.{?} It docks at dusk.{?} It rests at night.{?} It costs 4.50 a trip."
    assert [gap.kind for gap in worth_telling(answer.gaps)] == ["lossy_save"]


def test_chatgpts_markdown_download_names_the_export_that_keeps_addresses():
    answer = only_answer("It sails.\ue200cite\ue202turn1view0\ue201 It docks.\ue200cite\ue202turn2view0\ue201")
    (gap,) = worth_telling(answer.gaps)
    assert "PDF and Word downloads keep them" in gap.detail


def test_the_models_own_bibliography_is_not_citations():
    own = "\n".join(f"{n}. {url}" for n, url in enumerate(MORE[:3], 1))
    assert shown(works_cited(f"It sails.1 It docks.2\n\n## References\n\n{own}")) == "It sails.{A} It docks.{B}"


def test_an_address_in_code_that_lost_its_fence_is_not_cited():
    code = f'client = Client(base_url="{B}")'
    assert shown(works_cited(f"It sails.1\n\n{code}")) == f"It sails.{{A}}\n\n{code}"


def test_bare_digits_need_gemini():
    assert read_as(f"It sails.1 It docks 2, twice.{LIST}") == ["It sails.1 It docks 2, twice."]


def test_copilot_superscripts():
    answer = copilot("It sails¹². The deck is 9 m², or 10³ tiles of ¹⁴C. It docks⁷.")
    assert shown(answer) == "It sails{A}{B}. The deck is 9 m², or 10³ tiles of ¹⁴C. It docks{?}."
    assert (answer.engine, answer.sources[0].title) == ("copilot", None)


def test_superscripts_that_read_two_ways_are_a_gap():
    answer = copilot("It sails¹². It docks²¹. It waits¹¹[^10^].", sources=12)
    assert shown(answer) == f"It sails{{?}}. It docks{{B}}{{A}}. It waits{{{MORE[7]}}}{{{MORE[6]}}}."


def test_superscripts_beside_bracketed_markers_are_text():
    assert read_as(f"Take speed².[1]{LIST}") == ["Take speed².{A}"]


@pytest.mark.parametrize(
    ("words", "gaps"),
    [("Gen Z²", 1), ("Windows 11²", 1), ("a² + b² = c²", 0), ("an R² of 1", 0), ("O(n²) or 9 m²", 0)],
)
def test_a_power_of_a_lone_word_may_be_a_marker(words, gaps):
    answer = copilot(f"It sails¹. It suits {words} today.")
    assert (len(answer.citations), words in answer.text) == (1, True)
    assert [gap.kind for gap in answer.gaps] == ["uncertain_marker"] * gaps
