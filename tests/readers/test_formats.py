"""Each input has one owner, and what has none is refused."""

import io
import json
import plistlib
import quopri
import zipfile

import pytest

import citelens
import saved_pages
from checked import FERRY as CLAIM
from checked import answer_citing, check
from citelens.exporters import ALL_FORMATS
from citelens.readers import formats
from citelens.readers.given import Given
from corpus import SHARED
from tables import ANSWERS, FERRY, as_csv, as_workbook

KEY = "sk-INVENTED123"
TEXT = f"The ferry sails twice a day [1].\n\n[1] {FERRY}\n"
MESSAGE = {"role": "assistant", "content": "It sails twice.[1]"}
ABOUT = {"id": "r1", "model": "sonar", "citations": [FERRY]}
REPLY = json.dumps({**ABOUT, "object": "chat.completion", "choices": [{"message": MESSAGE, "finish_reason": "stop"}]})
CHUNK = {**ABOUT, "object": "chat.completion.chunk", "choices": [{"delta": MESSAGE, "finish_reason": "stop"}]}
STREAM = f"data: {json.dumps(CHUNK)}\n\ndata: [DONE]\n\n"
CURL = f"""*   Trying [::1]:443...
* Connected to api.example port 443
> POST /chat/completions HTTP/2
> Host: api.example
> Authorization: Bearer {KEY}
>
}} [52 bytes data]
< HTTP/2 200
< set-cookie: session={KEY}
<
{{ [5 bytes data]
"""
COMMAND = (
    f"""$ curl https://api.example/chat \\\n -H "Authorization: Bearer {KEY}" \\\n -d '\n{{"model": "sonar"}}'\n"""
)
MHTML = 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="B"\n\n--B\nContent-Type: text/html\n\n<p>Tea</p>'
CHECKED = check(answer_citing(f"{CLAIM} [1]"), f"<p>{CLAIM}</p>")


def zipped(name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, "[]")
    return file.getvalue()


def exported(name):
    return "".join(citelens.export([CHECKED], name))


SAMPLES = {
    "account export": [zipped("conversations.json")],
    "PDF report": [b"%PDF-1.7\n"],
    "Word report": [zipped("word/document.xml")],
    "workbook": [as_workbook(ANSWERS)],
    "Parquet": [b"PAR1\x15\x04"],
    "web archive": [plistlib.dumps({}, fmt=plistlib.FMT_BINARY)],
    "MHTML": [MHTML.encode()],
    "mail": [f"From: a@example.com\nDate: Wed, 4 Mar 2026 09:00:00 +0000\nMIME-Version: 1.0\n\n{TEXT}".encode()],
    "re-encoded mail": [f"From: a@example.com\nMIME-Version: 1.0\n\n{TEXT}".encode("utf-16")],
    "re-encoded MHTML": [MHTML.encode("utf-16")],
    "JSON": [REPLY, exported("json"), exported("jsonl"), json.dumps({"html": '<div data-turn="1">'})],
    "quoted JSON": [f"```json\n{REPLY}\n```", f"HTTP/2 200\nage: 0\n\n{REPLY}"],
    "JSON in a string": [json.dumps(REPLY), json.dumps(json.dumps([json.loads(REPLY)], indent=1))],
    "stream": [STREAM, f"HTTP/2 200\nage: 0\n\n{STREAM}", 'data: {"html": "<div data-turn=1>"}\n\n'],
    "printed dict": [str(json.loads(REPLY))],
    "page": [path.read_bytes() for path in sorted(saved_pages.FOLDER.glob("*/classic.html"))],
    "piece of a page": ['and so on</p><div data-turn="1">Tea</div>'],
    "log": [CURL + REPLY, f"# capture 1, of 2\n\n{STREAM}", COMMAND + REPLY],
    "table": [
        *map(exported, ("csv", "tsv")),
        f"| Prompt | Answer |\n| --- | --- |\n| When? | [Twice]({FERRY}) |\n",
        *(
            as_csv([["prompt", "answer"], ["When?", cell]])
            for cell in ('<p data-turn="1">Twice</p>', f"\n{STREAM}", REPLY)
        ),
    ],
    "copied text": [
        TEXT,
        exported("markdown"),
        "Paris, France\nLondon, England\n",
        f"Try these:\n\n| Prompt | Answer |\n| --- | --- |\n| When? | [Twice]({FERRY}) |\n",
        "04/03/2026, 09:00 - Departure: the ferry leaves the quay, and is back by noon.\n",
        f"Put this in the file [1]:\n\nUser-agent: *\nDisallow: /desk\n\n[1] {FERRY}",
        f"| Question | Answer |\n| --- | --- |\n| When? | [Twice]({FERRY}) |\n",
        f"Timetable\t{FERRY}\nFares\t{FERRY}/fares\n",
        f"Run this [1]:\n\n```\n{CURL}{REPLY}\n```\n\n[1] {FERRY}",
        f"Set the hour before you sail [1].\nimport ferry\nhour = ferry.next()\nprint(hour)\n\n[1] {FERRY}",
        "渡轮每天两班。",
    ],
    "Gemini's stream": [')]}\'\n\n204\n[["wrb.fr",null,"[]"]]\n'],
    "chat log": [
        f"[04/03/2026, 09:00:01] Ann: {TEXT}[04/03/2026, 09:02:00] Bo: See {FERRY}/fares too\n",
        f"3/4/26, 9:00\u202fAM - Ann added you\r\n3/4/26, 9:01\u202fAM - Ann: {FERRY}\r\n",
        f"[09:00, 4.3.2026] Ann: When?\n[09:01, 4.3.2026] Bo: {FERRY}",
    ],
    "robots.txt": [f"# Be kind to the site\nUser-agent: *\nDisallow: /desk\n\nSitemap: {FERRY}.xml\n"],
    "a Git LFS pointer to a file that was not downloaded": ["version https://git-lfs.github.com/spec/v1\nsize 9\n"],
    "a file of subtitles": ["WEBVTT\n\n00:01.000 --> 00:02.000\nTea", "1\r\n00:00:01,000 --> 00:00:02,000\r\nTea"],
    "a patch": [f"--- a/x.md\n+++ b/x.md\n@@ -1 +1 @@\n+{TEXT}"],
    "a Python traceback": ['Traceback (most recent call last):\n  File "x.py", line 1\nKeyError: 3\n'],
    "an HTML report by Citelens": [exported("html")],
    "a Re-cite by Citelens": [exported("recited")],
    "a page audit by Citelens": ["# Page audit: Ferries\n\n- Page: example.com\n", '{"format": "citelens-audit/1"}'],
    "a library's report by Citelens": ["unit,name,url,group\r\n", '{\n"format": "citelens-report/1"}'],
    "a table that Citelens printed": [f"Claude\n1 citation, 1 source, 1 site\n {'─' * 40}\n Claim  Sources\n"],
    "a whole library's export": ['{"format":"citelens-library/1","observations":0}\n'],
    "a bibliography (CSL-JSON)": [exported("csl-json")],
    "a bibliography (RIS)": [exported("ris")],
    "a bibliography (BibTeX)": [exported("bibtex")],
    "a drawing (SVG)": [exported("svg")],
    "a graph (GraphML)": [exported("graphml")],
    "a graph (DOT)": [exported("dot")],
}


def claimants(content):
    return [each.name for each in formats.claimants(Given(content))]


@pytest.mark.parametrize("name", [each.name for each in formats.FORMATS])
def test_each_sample_is_claimed_by_its_own_reader_alone(name):
    assert [claimants(sample) for sample in SAMPLES[name]] == [[name]] * len(SAMPLES[name])


@pytest.mark.skipif(not SHARED.is_dir(), reason="the captures are not there")
def test_each_capture_has_one_owner():
    labels = [*SHARED.glob("corpus/**/*.expected.json"), *SHARED.glob("field/**/*.expected.json")]
    files = (file for each in labels for file in each.parent.glob(f"{each.name.removesuffix('.expected.json')}.*"))
    owners = {file: claimants(file.read_bytes()) for file in files if file not in labels and file.suffix != ".html"}
    assert {file.name: names for file, names in owners.items() if len(names) > 1} == {}
    assert {file.suffix for file, names in owners.items() if names == ["copied text"]} == {".md", ".txt"}


@pytest.mark.parametrize("name", ALL_FORMATS)
def test_an_export_reads_back_or_is_refused_by_name(name):
    if name in ("json", "jsonl", "csv", "tsv", "markdown"):
        (answer,) = citelens.read(exported(name).encode()).answers
        assert [each.url for each in answer.citations] == [each.url for each in CHECKED.answers[0].citations]
    else:
        with pytest.raises(citelens.InputError, match=r"The input is .*, not an answer\. Give Citelens"):
            citelens.read(exported(name).replace("\n", "\r\n").encode("utf-16"))


@pytest.mark.parametrize(
    "log",
    [
        f"{CURL}{REPLY}* Connection #0 to host api.example left intact\n",
        f"{COMMAND}{CURL}{json.dumps(json.loads(REPLY), indent=2)}\n* Closing connection\n".replace("\n", "\r\n"),
        CURL + STREAM.replace("data: [", "{ [5 bytes data]\ndata: ["),
        f"{CURL}100   451    0   399  100    52    380     49  0:00:01  0:00:01 --:--:--   430\n{REPLY}",
        (CURL + REPLY).replace("\n", "\r"),
        COMMAND + REPLY,
        f"Request headers\nAuthorization: Bearer {KEY}\n\nThe reply of 4 March:\n{STREAM}",
        "# capture\n\n"
        + STREAM.replace("data: {", "\x1b[32mdata:\x1b[0m {").replace("sails", "\x1b[1;31m\x1b[Ksails\x1b[m"),
    ],
    ids=["curl", "indented", "stream", "meter", "CR", "command", "notes", "colours"],
)
def test_a_log_gives_its_reply_and_no_key(log):
    record = citelens.read(log)
    assert (record.answers[0].citations, record.gaps) == (citelens.read(REPLY).answers[0].citations, ())
    assert KEY not in record.to_json()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CURL + "The service is being moved, and will be back soon. " * 20, "log of curl's. It holds no reply"),
        (CURL + '{"error": {"message": "No credit."}}', "log of curl's.*No credit"),
        (f'# capture\n\ndata: {{"said": "{FERRY}"}}\n\ndata: {{"said": "more"}}\n', "no whole event of a known"),
        (f"GET /chat HTTP/1.1\nHost: api.example\nAuthorization: Bearer {KEY}\n", "looks like a log"),
        (f"2026-03-04 09:00:01 INFO the request went to {FERRY}\n" * 3, "looks like a log"),
        (f"ChatCompletion(id='r1', citations=['{FERRY}'], model='sonar')", "printed Python object.*model_dump_json"),
        (f'  "url": "{FERRY}",\n  "title": "Ferry times in winter"\n}}]}}', "a piece of JSON"),
        (f"<rss>\n<item>\n<link>{FERRY}</link>\n</item>\n</rss>", "looks like XML"),
        (f"import httpx\n\n# Get the times\nreply = httpx.get('{FERRY}')\nprint(reply.json()[1])\n", "program code"),
        (f"API_KEY={KEY}\nBASE_URL={FERRY}\n", "program code or settings"),
        (f"{FERRY}\r\n{FERRY}/fares\r\n", "a list of addresses"),
        (f"# To check\n- {FERRY}, example.org/tides\n", "a list of addresses"),
        (f"**Sources:**\n[1] {FERRY}", "a list of addresses"),
        (f"# To read\n\n## Boats\n- [Ferry times]({FERRY})\n- [x] [Why tides?]({FERRY}/2) (Ann Roe)", "list of links"),
        (f"Reading list:\n1. Ferry times - {FERRY}\n2. Fares in 2026: {FERRY}/2", "list of links"),
        (f"{FERRY} | Ferry times\n{FERRY}/2 | Fares, by season", "list of links"),
        (f"Ferry times in winter\n{FERRY}\n\n渡轮的票价\n<{FERRY}/2>", "list of links"),
        (f"Sources\n[1] Roe, Ann. Ferry times. {FERRY}\n[2] Doe, Bo. Fares. {FERRY}/2", "list of links"),
        (f"[1] Ferry times. Harbour Press. {FERRY}\n[2] Fares. {FERRY}/2", "list of links"),
        (f"Roe, A. (2020). Ferry times. {FERRY}\nDoe, B., & Roe, A. (2021). Fares. {FERRY}/2", "list of links"),
        ("ann@example.com\nbo@example.com\ncy@example.org", "a list of mail addresses"),
        ("1.5\n2\n3\n", "a list of numbers"),
        ("VGhlIGZlcnJ5" * 20, "encoded data"),
        (zipped("content.xml"), "OpenDocument"),
        (b"SQLite format 3\0\x10\0", "SQLite"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "",
)
def test_what_is_no_answer_is_refused(text, cause):
    with pytest.raises(citelens.InputError, match=cause) as refusal:
        citelens.read(text)
    assert KEY not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "gaps"),
    [
        ("Here are two good guides:\n- [Times]({0})\n- [Fares]({0}/2)", []),
        ("- [Times]({0})\n- [Fares]({0}/2)\n\nBoth are kept up to date.", []),
        ("- It sails twice a day ([Ferry]({0}))\n- Bikes go [free]({0}/2)", []),
        ("It sails twice a day. {0}\nBikes go free. {0}/2", []),
        ("- Twice a day [1]\n- Bikes free [2]\n\n[1] {0}\n[2] {0}/2", []),
        ("It opened in 1974.[^1][^2]\n\n[^1]: {0}\n[^2]: {0}/2", []),
        ("Times\n{0}\nLists each sailing.\n\nFares\n{0}/2\nHas all prices.", ["unknown_markup"]),
        ("# Boats\n- [Times]({0}) - Lists each sailing.\n- [Fares]({0}/2) - Has all prices.", ["unknown_markup"]),
    ],
)
def test_an_answer_can_be_mostly_a_list_of_links(text, gaps):
    record = citelens.read(text.format(FERRY))
    assert (len(record.answers[0].citations), [gap.kind for gap in record.gaps]) == (2, gaps)


def test_a_list_of_addresses_is_an_answer_if_the_user_says_where_it_is_from():
    assert len(citelens.read(f"{FERRY}\n{FERRY}/fares", "https://claude.ai/chat/1").answers[0].citations) == 2


@pytest.mark.parametrize("before", ["09:00:01 ", "[09:00:01] ", "< "])
def test_an_event_behind_a_logs_prefix_is_read_or_missed_aloud(before):
    opening = f"data: {json.dumps({**CHUNK, 'choices': [{'delta': {'role': 'assistant', 'content': ''}}]})}\n\n"
    assert citelens.read(opening + before + STREAM).answers == citelens.read(STREAM).answers
    record = citelens.read(f'{opening}{before}data: {{"choices": [\n\n{STREAM}')
    assert [gap.kind for gap in record.gaps] == ["unknown_markup"]


def test_the_pasted_source_of_a_mail_is_decoded():
    text = f"The café on the ferry opens at nine [1].\n\n[1] {FERRY}/{'timetable-' * 6}?day=2&from=quay\n"
    for encoding in ("utf-8", "cp1252"):
        pasted = quopri.encodestring(text.encode(encoding)).decode()
        assert citelens.read(pasted).answers == citelens.read(text).answers


@pytest.mark.parametrize("query", ["q=3D", "q=3D&page=2", "from=20&to=40"])
def test_an_address_that_only_looks_encoded_stays(query):
    assert citelens.read(f"See {FERRY}?{query} for it.").answers[0].sources[0].url == f"{FERRY}?{query}"
