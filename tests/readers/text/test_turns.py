import pytest

from citelens.readers.text import read_text
from text_helpers import A, B, C, only_answer, read_as, shown, uncited

LOGO = '<img src="https://r2cdn.perplexity.ai/pplx-full-logo-primary-dark%402x.png" style="height:64px"/>\n\n'
ORNAMENT = '\n\n<div align="center">⁂</div>\n\n'


@pytest.mark.parametrize("entry", ["Citations:\n[1] {}", "[1] {}", "[1]: {}", "[^1]: {}", "1. {}", "Sources\n- {}"])
@pytest.mark.parametrize("between", ["\n\n", "\n\n---\n\n"])
def test_two_turns_that_each_use_1(entry, between):
    """Bug log 5."""
    text = f"It sails.[1]\n\n{entry.format(A)}{between}It floods.[1]\n\n{entry.format(B)}"
    assert read_as(text) == ["It sails.{A}", "It floods.{B}"]


def test_a_turn_without_a_list_does_not_borrow_one():
    assert read_as(f"It sails.[1]\n\nSources:\n[1] {A}\n\nIt floods.[1]") == ["It sails.{A}", "It floods.{?}"]


@pytest.mark.parametrize("opening", ["Note that", "**Note:**", "In summary,", "Hinweis:"])
def test_a_note_below_the_list_cites_from_it(opening):
    text = f"It sails.[1]\n\nSources:\n[1] {A}\n\n{opening} it floods."
    assert read_as(f"{text}[1]") == [f"It sails.{{A}}\n\n{opening} it floods.{{A}}"]
    assert len(read_as(f"{text}[1][2]")) == 2


def test_lists_that_come_before_their_answers():
    text = f"Sources:\n[1] {A}\n\nIt sails.[1]\n\nSources:\n[1] {B}\n\nIt floods.[1]"
    assert read_as(text) == ["It sails.{A}", "It floods.{B}"]


def test_a_closing_remark_belongs_to_the_answer():
    assert read_as(f"It sails.[1]\n\nSources:\n[1] {A}\n\nAnything else?") == ["It sails.{A}\n\nAnything else?"]


def test_footnotes_under_each_section_are_one_answer():
    text = f"It sails.[^1]\n\n[^1]: {A}\n\nIt floods.[^2][^1]\n\n[^2]: {B}"
    assert read_as(text) == ["It sails.{A}\n\nIt floods.{B}{A}"]


def test_perplexity_copy_loses_its_footer():
    answer = only_answer(f"It sails[1].\n\nCitations:\n[1] {A}\n\n---\nAnswer from Perplexity: pplx.ai/share")
    assert (answer.engine, shown(answer), len(answer.sources)) == ("perplexity", "It sails{A}.", 1)


def test_perplexity_export():
    first, second, third = read_text(
        f'{LOGO}# When?\n\nAt noon.[^1_2]\n<span style="display:none">[^1_1]</span>{ORNAMENT}'
        f"[^1_1]: {A}\n\n[^1_2]: {B}\n\n\n---\n\n# Thanks\n\nWelcome.\n\n---\n\n"
        f"# Where?\n\nThe pier.[^3_1]\n\n---\n\n# Details\n\nNorth side.{ORNAMENT}[^3_1]: {C}\n"
    ).answers
    assert (first.engine, first.prompt, shown(first), uncited(first)) == ("perplexity", "When?", "At noon.{B}", [A])
    assert (second.prompt, second.text, second.sources) == ("Thanks", "Welcome.", ())
    assert (third.prompt, shown(third)) == ("Where?", "The pier.{C}\n\n---\n\n# Details\n\nNorth side.")


@pytest.mark.parametrize(
    ("asker", "engine"),
    [("### User\n", "### Assistant\n"), ("You said:\n", "ChatGPT said:\n"), ("**User:** ", "**Claude:** ")],
)
def test_a_transcript_keeps_prompts_out_of_answers(asker, engine):
    text = f"# Trip\n\n{asker}Is {C} right [1]?\n\n{engine}No.\n\n---\n\n{asker}When?\n\n{engine}Noon.[1]\n\n[1] {A}"
    answers = read_text(text).answers
    assert [(each.prompt, shown(each)) for each in answers] == [(f"Is {C} right [1]?", "No."), ("When?", "Noon.{A}")]


@pytest.mark.parametrize(
    "text",
    [
        "## ChatGPT\nIt is quick.\n\n## Claude\nIt is careful.",
        "Here is an example:\n\nUser: hello\nAssistant: hi",
        "```\nUser: hello\nAssistant: hi\n```",
    ],
)
def test_names_inside_an_answer_are_not_speakers(text):
    assert read_as(text) == [text]


def test_a_notes_front_matter_is_not_the_answer():
    assert read_as(f"---\ntitle: Trip\nsource: {C}\n---\nIt sails.[1]\n\n[1] {A}") == ["It sails.{A}"]


def test_bing_export():
    answer = only_answer(
        f"### When?\n\n**Bing**\n\n> It sails daily1. It docks (2).\n\n1. [example.com]({A})\n2. [example.org]({B})\n"
        "3. [bing.com](https://bing.com/search?q=When)"
    )
    assert (answer.engine, answer.prompt, shown(answer)) == ("copilot", "When?", "> It sails daily{A}. It docks{B}.")
    assert len(answer.sources) == 2
