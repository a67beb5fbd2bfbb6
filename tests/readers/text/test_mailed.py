"""Answers that came by mail or chat, and answers that were pasted together."""

import base64
import re
import textwrap
from email.message import EmailMessage
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

import citelens
from citelens.addresses import redirects
from text_helpers import LIST, A, B, only_answer, read_as, shown

TEXT = "The ferry sails twice a day.[1] Tides turn at noon.[2]"
READ = "The ferry sails twice a day.{A} Tides turn at noon.{B}"


def safe_link(url):
    wrapper = "https://eur01.safelinks.protection.outlook.com/"
    return f"{wrapper}?url={quote(url, safe='')}&data=05%7Cann%40mail.example%7C0&sdata=x%3D&reserved=0"


def proofpoint_2(url):
    coded = quote(url, safe="/").replace("-", "%2D").replace("_", "%5F").replace("%", "-").replace("/", "_")
    return f"https://urldefense.proofpoint.com/v2/url?u={coded}&d=Dw&c=a_b&e="


def proofpoint_3(url):
    moved = re.compile(r"[^A-Za-z0-9:/.?=&-]{1,6}")
    starred = moved.sub(lambda run: "*" if (size := len(run[0].encode())) == 1 else f"**{chr(63 + size)}", url)
    code = base64.urlsafe_b64encode("".join(moved.findall(url)).encode()).decode().rstrip("=")
    return f"https://urldefense.com/v3/__{starred}__;{code}!!AB12!x-y_z$"


def barracuda(url):
    return f"https://linkprotect.cudasvc.com/url?a={quote(url, safe='')}&c=E,1,x&typo=1"


FILTERS = [safe_link, proofpoint_2, proofpoint_3, barracuda]


@given(st.from_regex(r"(/[a-z_é茶~+-]{0,5}[a-z]){1,3}(\?a=%20&b=1)?(#top)?", fullmatch=True), st.data())
def test_filters_give_back_their_target(path, data):
    link = url = f"https://example.com{path}"
    for wrap in data.draw(st.lists(st.sampled_from(FILTERS), min_size=1, max_size=2, unique=True)):
        link = wrap(link)
    assert redirects.unwrap(link) == url
    answer = only_answer(f"It sails.[1] See {link} too.\n\n[1] {link}\n")
    assert [each.url for each in answer.citations] == [url, url]
    assert answer.text == f"It sails. See {url} too."


@pytest.mark.parametrize(
    ("link", "site"),
    [
        ("https://url.uk.m.mimecastprotect.com/s/AbC?domain=example.com", "example.com"),
        ("https://protect-eu.mimecast.com/s/AbC", None),
        ("https://urldefense.com/v3/__https://example.com/fer", None),
        ("https://urldefense.com/v3/__https://example.com/a*b*c__;Iw!!AB!x$", None),
        ("https://nam12.safelinks.protection.outlook.com/?data=05", None),
        (f"https://safelinks.protection.outlook.com.example.org/?url={A}", "example.org"),
    ],
)
def test_a_filter_that_hides_its_target_gets_no_credit(link, site):
    assert [source.site for source in only_answer(f"It sails.[1]\n\n[1] {link}").sources] == [site]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (f"It sails.[1]<{A}> It docks.[2]<{safe_link(B)}>[1]<{A}>", "It sails.{A} It docks.{B}{A}"),
        (f"It sails [1] <{A}>. It docks [2]\n<{B}>.", "It sails{A}. It docks{B}."),
        (f"It sails.1<{A}>2<{B}> Pier 1<{B}> is shut.", "It sails.{A}{B} {B}Pier 1 is shut."),
        (f"It sails (Harbour Times<{A}>, example.org<{B}>).", "It sails{A}{B}."),
        (f"It sails. Example<{A}> See the tide tables<{B}> too.", "It sails.{A} See the tide {B}tables too."),
        (f"See {A}<{safe_link(A)}> or ask Ann<mailto:ann@mail.example>.", f"See {{A}}{A} or ask Ann."),
        (f"See <{A}> (or <{B}>).", f"See {{A}}{A} (or {{B}}{B})."),
        (f"It sails. <{A}|[1]> It docks (<{B}|Tides>).", "It sails.{A} It docks{B}."),
        (f"See <{A}|the times> and `<{B}|code>`.", f"See {{A}}the times and `<{B}|code>`."),
    ],
)
def test_outlooks_and_slacks_links(written, read):
    assert read_as(written) == [read]


@pytest.mark.parametrize(
    "entries",
    [
        f"  1.  Ferry times<{A}>\n  2.  Tide tables<{safe_link(B)}>",
        f"[1] {A}<{safe_link(A)}>\n[2] example.org/tides <{proofpoint_3(B)}>",
        f"[1]<{A}>\n[2] Tide tables<{B}> - Harbour",
        f"[1] <{A}>\n[2] <{B}>",
        f"• <{A}|Ferry times>\n• <{B}|example.org/ti…>",
        "\n".join(textwrap.fill(f"[{n}] {safe_link(url)}", 76) for n, url in enumerate((A, B), 1)),
        "1. example.com/ferry\n2. Tide tables - example.org/tides",
        "[1] Ferry times. example.com/ferry (accessed 4 May 2026)\n[2] Tides, example.org/tides, 2025",
        "[1] example.com/ferry [2] example.org/tides",
    ],
)
def test_lists_as_they_arrive(entries):
    assert read_as(f"{TEXT}\n\nSources:\n{entries}\n") == [READ]


def test_cards_without_links_say_that_addresses_are_lost():
    answer = only_answer("The ferry sails twice a day.\n\nSources\nFerry times\nexample.com")
    assert [gap.kind for gap in answer.gaps] == ["lossy_save"]


def quoted(text):
    return textwrap.indent(text, "> ", lambda line: True)


FORWARDS = [
    "Is it so?\n\n________________________________\nFrom: Bob <bob@mail.example>\nSent: Monday, 4 May 2026 10:12\n"
    f"To: Ann\nSubject: Ferry\n\n{TEXT}{LIST}\nGet Outlook for iOS<https://aka.ms/o0ukef>",
    "---------- Forwarded message ---------\nFrom: Bob <bob@mail.example>\nDate: Mon, 4 May 2026 at 10:12\n"
    f"Subject: Ferry\n\n{TEXT}{LIST}\n-- \nBob, https://bob.example/",
    f"Is it so?\n\nOn Mon, 4 May 2026 at 10:12, Bob <bob@mail.example>\nwrote:\n\n{quoted(TEXT + LIST)}",
    f"{TEXT}{LIST}\nAm 04.05.2026 um 10:12 schrieb Bob:\n{quoted(TEXT + LIST)}",
    quoted(quoted(TEXT + LIST)),
]


@pytest.mark.parametrize("text", FORWARDS)
def test_what_a_mail_program_adds_is_not_the_answer(text):
    assert read_as(text) == [READ]


@pytest.mark.parametrize(
    "middle",
    ["From: you@mail.example\nTo: harbour@mail.example\nSubject: Tickets", "On 4 May 2026 the captain wrote:\n> Calm."],
)
def test_an_answer_can_draft_a_mail_or_quote_a_letter(middle):
    assert read_as(f"It sails.[1]\n\n{middle}\n\nIt docks.[2]{LIST}") == [
        f"It sails.{{A}}\n\n{middle}\n\nIt docks.{{B}}"
    ]


def mail(text, **encoding):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ann <ann@mail.example>", "Fähre"
    message["Date"] = "Mon, 04 May 2026 10:12:00 +0200"
    message.set_content(text, **encoding)
    return message


@given(st.sampled_from(["quoted-printable", "base64", "8bit"]), st.sampled_from(["utf-8", "cp1252"]), st.booleans())
def test_a_saved_mail_reads_as_its_text(cte, charset, has_pictures):
    text = f"The café’s ferry sails from the old pier at the end of the long harbour road, at 9 = 21 h.[1]{LIST}"
    message = mail(text, cte=cte, charset=charset)
    if has_pictures:
        message.add_related(b"GIF89a", "image", "gif", filename="logo.gif")
    record = citelens.read(message.as_bytes().replace(b"\n", b"\r\n"))
    assert (record.answers, record.gaps) == (citelens.read(text).answers, ())
    assert (record.origin.title, record.origin.captured_at) == ("Fähre", "2026-05-04T08:12:00Z")


@pytest.mark.parametrize(("line_end", "encoding"), [("\r", "utf-8"), ("  \n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_a_mail_that_an_editor_saved_again(line_end, encoding):
    saved = mail(f"{TEXT} The café = a kiosk.{LIST}", cte="quoted-printable").as_string()
    assert citelens.read(saved.replace("\n", line_end).encode(encoding)) == citelens.read(saved)


def test_flowed_lines_are_joined():
    text = f"> The ferry sa \n> ils twice a day.[1] Tides turn at noon.[2]\n>\n> [1] {A[:-3]} \n> {A[-3:]}\n> [2] {B}\n"
    message = mail(text, params={"format": "flowed", "delsp": "yes"}, cte="base64")
    assert list(map(shown, citelens.read(message.as_bytes()).answers)) == [READ]


def test_attachments_are_read_or_named():
    message = mail("See the answer.\n\nAnn, https://ann.example/")
    message.add_attachment(TEXT + LIST, filename="answer.md")
    message.add_attachment(mail(f"It docks.[3]{LIST}"))
    message.add_attachment(b"%PDF-1.7", "application", "pdf", filename="paper.pdf")
    record = citelens.read(message.as_bytes())
    assert sorted(map(shown, record.answers)) == ["It docks.{C}", READ]
    assert ["“paper.pdf” was not read. The PDF is damaged" in gap.detail for gap in record.gaps] == [True, False]


def test_a_mail_whose_links_are_only_in_its_html():
    message = mail("The ferry sails twice a day.")
    message.add_alternative(f'<p>The ferry sails twice a day. <a href="{safe_link(A)}">Times</a></p>', subtype="html")
    (answer,) = citelens.read(message.as_bytes()).answers
    assert ([each.url for each in answer.citations], [gap.kind for gap in answer.gaps]) == ([A], ["unknown_markup"])


def test_a_mail_with_only_ordinary_links_has_a_gap():
    (answer,) = citelens.read(mail(f"The times are at {A}.").as_bytes()).answers
    assert (len(answer.citations), [gap.kind for gap in answer.gaps]) == (1, ["copied"])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (mail("Lunch at one?").as_bytes(), "no answer with citations"),
        ((b"From - Mon May 04 10:12:00 2026\n" + mail(TEXT + LIST).as_bytes()) * 2, "mailbox of several"),
        (mail("Content-Type: text/plain\n" * 201).as_bytes(), "limit of 200 parts"),
        (b"From: a@b.example\nContent-Type: text/plain" + b"; a=b" * 20_000 + b"\n\nIt sails.", "2,000 characters"),
    ],
    ids=["no answer", "mailbox", "parts", "header"],
)
def test_refused_mails(data, cause):
    with pytest.raises(citelens.InputError, match=cause):
        citelens.read(data)


@pytest.mark.parametrize(
    "first",
    [
        "The ferry is red.[1] It is old.[2]\n\n---\n\n",
        "The ferry is red.[4] It is old.[1]\n\n\n\n",
        "The ferry is red.[2] It is old.[4]\n\n",
        "Answer 1:\nThe ferry is red.[2] It is old.[1]\n\nAnswer 2:\n",
        "Here is what ChatGPT said:\n\nThe ferry is red.[3] It is old.[1]\n\nPerplexity:\n",
        "# Colour\nThe ferry is red.[1] It is old.[2]\n\n# Times\n",
        "Green leaves want warm water.[1] Coffee is bitter.[2]\n\n",
    ],
)
def test_an_answer_without_a_list_does_not_take_the_next_ones(first):
    one, two = read_as(f"{first}{TEXT} It is lit.[3]{LIST}")
    assert (re.findall("{.*?}", one), two.endswith(f"{READ} It is lit.{{C}}")) == (["{?}", "{?}"], True)


def test_a_rule_between_two_subjects_parts_them_however_they_number():
    tea = "Green leaves prefer cooler water, while black blends stand boiling. Bitter tannins emerge when steeping"
    tea += " lasts longer"
    boat = "Ferries leave every morning, unless heavy storms close either harbour. Island residents travel gratis"
    boat += " through winter"
    assert len(read_as(f"{tea}.[3][1]\n\n---\n\n{boat}.[2][1]{LIST}")) == 2
    assert len(read_as(f"{tea}.[3][1]\n\n---\n\n{tea}. {boat}.[2][1]{LIST}")) == 1


@pytest.mark.parametrize(
    "first",
    [
        "The ferry is red.[1] It is old.[2]\n\n",
        "The ferry is red.[1] It is old.[2][3]\n\n---\n\n",
        "It is red.[1] It is old.[2]\n\n---\n\n## Times\n",
        "## ChatGPT\nIt is red.[2] It is old.[3]\n\n## Claude\n",
    ],
)
def test_one_answer_can_cite_its_first_sources_again(first):
    (read,) = read_as(first + TEXT + LIST)
    assert "?" not in read


@pytest.mark.parametrize(
    ("around", "is_known"),
    [
        ("{}\nBest regards,\nAnn Roe\nRoe Ltd. | https://example.net/\n", True),
        ("{}\nMit freundlichen Grüßen\n\nAnn\nwww.example.net<http://www.example.net/>\n", True),
        ("{}\n[cid:image001.png@01]\n[image: logo] <https://example.net/>\n", True),
        ("Learn why this is important<https://aka.ms/LearnAboutSenderIdentification>\n\n{}", True),
        ("Thanks,\nAnn\n\n{}", True),
        ("{}\nThis mail is private. See https://example.net/notice.\n", False),
    ],
)
def test_a_senders_own_links_are_left_out_or_doubted(around, is_known):
    text = around.format(f"{TEXT}{LIST}\n")
    for data in (mail(text).as_bytes(), f"From: Ann\nSent: 4 May 2026 10:12\nTo: Bo\n\n{text}"):
        (answer,) = citelens.read(data).answers
        assert (shown(answer) == READ, [gap.kind for gap in answer.gaps]) == (is_known, ["copied"] * (not is_known))


@pytest.mark.parametrize(
    ("again", "doubts"),
    [
        (f"Here it is again:\n\n{TEXT}", [0]),
        ("The ferry sails twice a day.[1]", [0]),
        (TEXT.replace("twice", "once"), [0, 1]),
    ],
    ids=["under a note", "in part", "edited"],
)
def test_an_answer_that_a_reply_repeats_counts_once(again, doubts):
    quoted = textwrap.indent(TEXT + LIST, "> ", lambda line: True)
    text = f"{again}{LIST}\n\nOn Mon, 4 May 2026 at 10:12, Ann <ann@mail.example> wrote:\n{quoted}\n"
    for data in (text, mail(text).as_bytes()):
        answers = citelens.read(data).answers
        assert (shown(answers[-1]), [len(each.gaps) for each in answers]) == (READ, doubts)


def test_a_terminals_colours_are_no_part_of_a_mail():
    assert shown(citelens.read(mail(f"\x1b[32m{TEXT}\x1b[0m{LIST}").as_bytes()).answers[0]) == READ
