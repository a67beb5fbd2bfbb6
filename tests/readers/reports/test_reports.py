"""Reports as PDF and Word: each is read right, or has a gap, or is refused."""

import io
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfWriter

import citelens
from citelens.readers.gaps import worth_telling
from corpus import SHARED, faults, labels
from reports import SAMPLE, SOURCES, TITLE, Run, expected, lines, pdf, pdf_report, word, word_file, word_report

FERRY, TIDES, LIGHT = SOURCES
SENTENCES = [words for paragraph in SAMPLE for words, _ in paragraph]
CITED = st.tuples(st.sampled_from(SENTENCES), st.lists(st.integers(1, 3), max_size=3, unique=True))
REPORTS = st.lists(st.lists(CITED, min_size=1, max_size=4), max_size=5).map(lambda more: [*SAMPLE, *more])


def assert_read(data, engine, paragraphs=SAMPLE):
    (answer,) = citelens.read(data).answers
    text = "\n\n".join(" ".join(words for words, _ in paragraph) for paragraph in paragraphs)
    # Only the layout says whether a new page opens a paragraph.
    assert answer.text.removeprefix(f"# {TITLE}").split() == text.split()
    assert (answer.engine, answer.gaps) == (engine, ())
    for citation, (url, sentence) in zip(answer.citations, expected(paragraphs), strict=True):
        assert (citation.url.partition("#")[0], answer.text[: citation.at].endswith(sentence)) == (url, True)


def gaps(data):
    return [(gap.kind, gap.detail) for gap in worth_telling(citelens.read(data).answers[0].gaps)]


@settings(max_examples=12)
@pytest.mark.parametrize("engine", ["chatgpt", "gemini", "perplexity", "claude"])
@given(REPORTS, st.integers(300, 500), st.integers(200, 700))
def test_a_pdf_reads_the_same_wherever_its_lines_and_pages_break(engine, paragraphs, width, height):
    assert_read(pdf_report(engine, paragraphs, width=width, height=height), engine, paragraphs)


@settings(max_examples=12)
@pytest.mark.parametrize("engine", ["chatgpt", "gemini", "perplexity"])
@given(REPORTS, st.booleans(), st.integers(1, 30))
def test_a_word_file_reads_the_same_however_its_runs_are_cut(engine, paragraphs, as_fields, cut):
    assert_read(word_report(engine, paragraphs, as_fields=as_fields, cut=cut), engine, paragraphs)


@pytest.mark.parametrize("engine", ["chatgpt", "gemini", "perplexity"])
def test_a_print_without_links_has_the_printed_addresses(engine):
    assert_read(pdf_report(engine, has_links=False), engine)


@pytest.mark.parametrize("engine", ["chatgpt", "gemini"])
def test_a_word_report_saved_as_pdf(engine):
    written = lines(engine, in_word=True)
    if engine == "chatgpt":  # its list's paragraphs stand no further apart than lines do
        written[4:] = [[run for runs in written[4:] for run in (*runs, Run(" "))]]
    assert_read(pdf(written), engine)


def test_a_perplexity_thread_has_an_answer_for_each_question():
    first, second = lines("perplexity", SAMPLE[:2]), lines("perplexity", SAMPLE[2:])
    second[0] = [Run("How old is the light?", style="heading")]
    answers = citelens.read(pdf([*first[:-3], *second])).answers
    assert [(each.prompt, [source.url for source in each.sources]) for each in answers] == [
        (TITLE, [FERRY, TIDES]),
        ("How old is the light?", [LIGHT]),
    ]


def test_closing_advice_is_not_the_list_of_sources():
    written = lines("claude")
    for number in (1, 2, 3):
        written[number].insert(0, Run(f"{number}. "))
    (answer,) = citelens.read(pdf(written)).answers
    assert [each.url for each in answer.citations] == [FERRY, TIDES, FERRY, LIGHT]


def test_a_chips_padding_is_no_space_before_the_stop():
    written = lines("chatgpt", [[("It sails", [1])], [("It docks", [2])]])
    for runs in written[1:3]:
        runs.append(Run("."))
    assert citelens.read(pdf(written, padding=4)).answers[0].text.endswith("It sails.\n\nIt docks.")


def test_a_file_of_no_known_export_is_read_with_a_gap():
    (answer,) = citelens.read(pdf(lines("claude"))).answers
    assert (answer.engine, len(answer.citations), answer.gaps[0].kind) == ("unknown", 4, "unknown_markup")


def test_a_list_that_is_left_in_the_text_is_a_gap():
    written = lines("chatgpt", in_word=True)
    written[3] += [Run(" "), *written.pop(4)]
    assert [kind for kind, _ in gaps(word(written))] == ["unknown_markup"]


def test_geminis_markers_can_be_level_with_the_words():
    paragraphs = [[(SENTENCES[0], [1]), (SENTENCES[1], [2]), (SENTENCES[2], [3])]]
    level = [
        [run._replace(style="") if run.style == "raised" else run for run in runs]
        for runs in lines("gemini", paragraphs)
    ]
    assert_read(word(level), "gemini", paragraphs)


def test_a_power_is_not_a_marker():
    written = lines("gemini")
    written[1].append(Run(" The deck has 90 m"))
    written[1].append(Run("2", style="raised"))
    (answer,) = citelens.read(word(written)).answers
    assert ("90 m²" in answer.text, len(answer.citations)) == (True, 4)


@pytest.mark.parametrize(
    ("words", "raised", "more", "doubts"), [(" It is red.", "1–3", 3, 0), (" It suits Gen Z", "2", 0, 1)]
)
def test_a_raised_range_and_a_doubtful_power(words, raised, more, doubts):
    written = lines("gemini")
    written[1] += [Run(words), Run(raised, style="raised")]
    (answer,) = citelens.read(word(written)).answers
    assert (len(answer.citations), [gap.kind for gap in answer.gaps]) == (4 + more, ["uncertain_marker"] * doubts)


@pytest.mark.parametrize(
    ("at", "runs", "more", "kinds"),
    [
        (2, [Run("1", style="raised"), Run("Check this with Ann.")], 0, ["uncertain_marker"]),
        (2, [Run("It is dated by "), Run("2", style="raised"), Run("H and salt.")], 0, []),
        (99, [Run("Write to "), Run("us", "https://example.edu/")], 1, ["unknown_markup"]),
        (0, [Run("Prepared by "), Run("us", "https://example.edu/")], 1, ["unknown_markup"]),
    ],
    ids=["a footnote", "an isotope", "an afterword", "a cover"],
)
def test_what_an_editor_adds(at, runs, more, kinds):
    written = lines("gemini")
    written.insert(at, runs)
    (answer,) = citelens.read(word(written)).answers
    assert (len(answer.citations), [gap.kind for gap in answer.gaps]) == (4 + more, kinds)


def test_a_page_number_in_the_contents_is_no_marker():
    contents = [Run("Tides "), Run("2", "#tides")]
    assert len(citelens.read(word([contents, *lines("gemini")])).answers[0].citations) == 4


def test_two_answers_above_one_list_get_a_gap():
    said = ("Answer 1:", "It is red.[1] It is old.[2]", "Answer 2:", "It sails.[1] It docks.[2]", "Sources")
    written = [[Run(each)] for each in (*said, "[1] https://example.com/a", "[2] https://example.org/b")]
    assert "joined_answers" in [kind for kind, _ in gaps(word(written))]


def test_lost_addresses_are_told_once_with_the_export_that_keeps_them():
    unmarked = [[run for run in runs if run.style != "raised"] for runs in lines("gemini")]
    ((kind, detail),) = gaps(pdf(unmarked))
    assert (kind, "lost its markers" in detail, "Export to Docs" in detail) == ("lossy_save", True, True)
    ((_, detail),) = gaps(word([[Run("It sails. citeturn0search1 It docks. citeturn1view0")]]))
    assert "Its PDF and Word downloads keep them" in detail


def test_a_report_attached_to_a_mail():
    mail = EmailMessage()
    mail["From"] = "ann@mail.example"
    mail.set_content("Could you check this?")
    mail.add_attachment(word_report("gemini"), "application", "octet-stream", filename="Fähre.docx")
    assert_read(mail.as_bytes(), "gemini")


def locked():
    writer = PdfWriter(clone_from=io.BytesIO(pdf_report("gemini")))
    writer.encrypt("secret", algorithm="RC4-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()


PAPER = [
    [Run("Ferries are slow [1]. Tides are quick [2].")],
    [Run("References")],
    *([Run(f"[{n}] Doe, J. (2019). On boats. "), Run(url, url)] for n, url in enumerate(SOURCES, 1)),
]
REFUSED = {
    "a paper": (pdf(PAPER), "not recognisably an AI answer"),
    "a manuscript": (word(PAPER), "not recognisably an AI answer"),
    "a letter": (word([[Run("Dear Ann, see "), Run("the times", FERRY)]]), "not recognisably an AI answer"),
    "an empty Word file": (word_file("<w:p/>"), "holds no text"),
    "broken XML": (word_file("<w:p>"), "damaged in word/document.xml"),
    "a cut PDF": (pdf_report("gemini")[:900], "damaged"),
    "a password": (locked(), "encrypted"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_name_their_cause(name):
    data, cause = REFUSED[name]
    with pytest.raises(citelens.InputError, match=cause):
        citelens.read(data)


# gemini-table-cells.md is left out: a bare digit in it can't be told from a name's, and is a gap.
REAL = [
    *(
        each
        for pattern in ("*.pdf", "*.docx", "chatgpt*.md", "*number.md")
        for each in SHARED.glob(f"field/reports/{pattern}")
    ),
    *(each for pattern in ("mail*", "slack*", "li*", "*.md") for each in SHARED.glob(f"field/text/{pattern}")),
]


@pytest.mark.parametrize("path", sorted(each for each in REAL if each.suffix != ".json"), ids=lambda path: path.name)
def test_real_files(path):
    assert faults(citelens.read(path).to_dict(), labels(path)) == []


@pytest.mark.parametrize("width", [200, 240])
def test_a_pdf_in_two_columns_says_so(width):
    written = lines("gemini", SAMPLE * 2)
    left, right = (PdfWriter(clone_from=io.BytesIO(pdf(part, width=width))) for part in (written[1:4], written[4:7]))
    page = left.pages[0]
    page.mediabox.right = 700
    page.merge_translated_page(right.pages[0], width + 30, 0)
    left.append(io.BytesIO(pdf(written[7:])))
    left.write(file := io.BytesIO())
    (answer,) = citelens.read(file.getvalue()).answers
    assert (answer.engine, sum("set in columns" in (gap.detail or "") for gap in answer.gaps)) == ("gemini", 1)
