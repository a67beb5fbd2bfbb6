"""Two answers on one subject, with only a blank line between them and one list."""

import pytest

import citelens
from citelens.readers.text import read_text

A, B, C = (f"https://example.com/{number}" for number in (1, 2, 3))  # they say nothing of the subject
LIST = f"\n\nSources:\n[1] {A}\n[2] {B}\n[3] {C}\n"
FIRST = (
    "The island boat leaves the harbour every morning{}",
    "Winter storms often close the crossing, and low water delays the boat{}",
    "Island residents travel without tickets{}",
)
SECOND = (
    "A ferry crosses from the harbour to the island every morning{}",
    "In winter the crossing depends on storms and tides{}",
    "Residents need no tickets, and visitors can climb the lighthouse{}",
)


def answer(sentences, numbers, style=".[{}]"):
    return " ".join(each.format(style.format(number)) for each, number in zip(sentences, numbers, strict=False))


def outcome(text):
    """For each answer, how many citations it has and whether it may be two."""
    answers = read_text(text + LIST).answers
    return [(len(each.citations), any(gap.kind == "joined_answers" for gap in each.gaps)) for each in answers]


@pytest.mark.parametrize("between", ["\n\n", "\n"])
@pytest.mark.parametrize(
    "first",
    [
        answer(FIRST, [1, 2, 3], " [{}]."),
        answer(FIRST, [4, 1, 5]),
        answer(FIRST, [1, 2, 3]) + " Let me know if you need the times.",
        answer(FIRST, [1, 2, 3]) + " In summary, go in summer.",
    ],
    ids=["markers set otherwise", "numbers that the list lacks", "a farewell", "a conclusion"],
)
def test_signs_that_add_up_part_the_answers_and_say_so(first, between):
    assert outcome(first + between + answer(SECOND, [1, 2, 3])) == [(0, False), (3, True)]


def test_numbers_that_only_start_again_give_a_gap_that_names_the_place():
    (read,) = read_text(f"{answer(FIRST, [1, 2, 3])}\n\n{answer(SECOND, [1, 2, 3])}{LIST}").answers
    (gap,) = read.gaps
    assert (len(read.citations), gap.kind) == (6, "joined_answers")
    assert "“A ferry crosses from the harbour…”" in gap.detail


def test_a_paragraph_that_either_answer_could_own_gives_a_gap():
    middle = "Every boat to the island leaves the harbour in the morning.[1]"
    text = f"{answer(FIRST, [4, 5, 1])} Overall, go.\n\n{middle}\n\n{answer(SECOND, [1, 2, 3])}"
    assert outcome(text) == [(0, False), (4, True)]


@pytest.mark.parametrize(
    "text",
    [
        f"{answer(FIRST, [1, 2])}\n\n{answer(SECOND, [3, 1, 2])}",
        f"{answer(FIRST, [1, 2, 3])}\n\n{answer(SECOND, [1, 3, 1])}",
        f"{answer(FIRST, [1, 2])}\n\nHowever, {answer(SECOND, [1, 2, 3])}",
        f"{answer(FIRST, [2, 1])} In detail:\n\n{answer(SECOND, [1, 2, 3])}",
    ],
)
def test_one_answer_in_two_paragraphs_has_no_gap(text):
    assert outcome(text) == [(text.count("["), False)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Green leaves steep in water, and green leaves taste sweet", "Island boats leave early, as island boats must"),
        ("绿茶需要温水冲泡，绿茶味道清甜，温水最好", "渡轮每天早上出发，渡轮冬天停航，早上人多"),
    ],
    ids=["English", "Chinese"],
)
@pytest.mark.parametrize("paragraphs", [2, 80])
def test_a_change_of_subject_shows_at_any_length_and_in_any_script(first, second, paragraphs):
    def written(words, numbers):
        return "\n\n".join([answer([words + "{}"] * 3, numbers)] * paragraphs)

    # The English pair's signs are enough for a gap, but not to part it.
    shown = (6 * paragraphs, True) if first.isascii() else (0, False)
    assert outcome(f"{written(first, [2, 3, 1])}\n\n{written(second, [1, 3, 2])}")[0] == shown
    assert outcome(f"{written(second, [2, 3, 1])}\n\n{written(second, [3, 1, 2])}") == [(6 * paragraphs, False)]


def test_a_tables_cell_is_one_answer():
    text = f"{answer(FIRST, [1, 2, 3], ' [{}].')}\n\n{answer(SECOND, [1, 2, 3])}{LIST}"
    (read,) = citelens.read([{"prompt": "When?", "engine": "Perplexity", "answer": text}]).answers
    assert ([each.url for each in read.citations], read.gaps) == ([A, B, C] * 2, ())
