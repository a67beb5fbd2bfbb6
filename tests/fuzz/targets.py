"""What the fuzzer calls, and the fixtures that each target starts from."""

import ast
import io
import json
import plistlib
import quopri
import zipfile
from contextlib import suppress
from email.message import EmailMessage
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import api_conversations
import api_replies
import audited
import checked
import citelens
import export_helpers
import framework_replies
import gradient_site
import past_limits
import reports
import saved_pages
import tables
import vendor_replies
from citelens import links
from citelens.addresses import redirects, urls
from citelens.browser import library as browser_library
from citelens.checking import checks
from citelens.checking.gradient.building import with_all_gradients
from citelens.checking.gradient.references import Work
from citelens.cli.batch import Outcome
from citelens.cli.terminal.audit import print_audit
from citelens.cli.terminal.library import print_report
from citelens.cli.terminal.table import print_tables
from citelens.exporters import ALL_FORMATS
from citelens.exporters.audit import formats
from citelens.exporters.library import MEDIA_TYPES, report_file
from citelens.judges.interface import RULES
from citelens.judges.models.endpoint import EndpointJudge
from citelens.judges.rules import Passages
from citelens.library import merging, observations, projects, transfer
from citelens.library.metrics import facts
from citelens.library.metrics.finder import Finder
from citelens.library.metrics.question import Question
from citelens.library.metrics.report import build_report
from citelens.library.metrics.selection import Selection
from citelens.library.prompt_lists import read_prompts
from citelens.library.rows import row_of
from citelens.native.capture import capture_whole
from citelens.native.chat import Chat
from citelens.readers.claims import ClaimFinder, readable
from citelens.readers.skeleton import skeleton
from citelens.text.atoms import atoms
from citelens.text.sentences import sentences
from citelens.views.answer import build_view
from citelens.views.checked_answers import build_check_view
from full_record import full_record
from libraries import observed

TESTS = Path(__file__).parent.parent
CHAT = Chat("http://127.0.0.1/v1", "model")  # only reads replies: nothing is sent
WORD_PARTS = ("word/document.xml", "word/_rels/document.xml.rels", "docProps/core.xml")
ENGINES = ("chatgpt", "gemini", "perplexity", "claude")
WORKBOOK = tables.as_workbook(tables.CITATIONS, lambda sheet: setattr(sheet["D2"], "hyperlink", checked.URL))
SHEET = "xl/worksheets/sheet1.xml"
SPLIT_CLAIM = "Green roofs lower the cost of cooling in summer, and absorb most of the rain."


def _text(data):
    return data.decode(errors="replace")


def _read(data):
    record = citelens.read(data)
    build_view(record, anchored=True)
    try:
        citelens.read(record.to_json().encode())
    except citelens.InputError as error:
        raise AssertionError("a record that was read can't be read back") from error


def _page(data):
    _read(data)
    skeleton(capture_whole(_text(data), None))


def _word(data):
    """The parts of a Word file, unpacked so that a mutation reaches their XML."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, part in zip(WORD_PARTS, data.split(b"\f"), strict=False):
            archive.writestr(name, part)
    _read(file.getvalue())


def _stream(data):
    events = json.loads(data)
    events = events if isinstance(events, list) else [events]
    with suppress(citelens.InputError):
        list(citelens.stream(events))
    _read("".join(f"data: {json.dumps(event)}\n\n" for event in events).encode())


def _stored(data):
    record = citelens.read(data)
    for name in ALL_FORMATS:
        "".join(citelens.export([record], name)).encode()
    build_view(record, anchored=True)
    build_check_view(record)
    print_tables([Outcome("input", [record])], io.BytesIO(), named=True)


def _links(data):
    text = _text(data)
    found = links.extract(text)
    assert all(0 <= link.start < link.end <= len(text) for link in found)
    links.tally(found)
    for url in (text, *(link.url for link in found[:5])):
        for call in (urls.canonical, urls.host, urls.page_key, urls.fragment_quote, redirects.unwrap):
            call(url)


def _sentences(data):
    text = _text(data)
    assert all(0 <= start < end <= len(text) for start, end in sentences(text, 0, len(text)))
    places = range(0, len(text) + 1, len(text) // 7 + 1)
    finder = ClaimFinder(text, places)
    for span in filter(None, (find(at) for at in places for find in (finder.for_chip, finder.for_link))):
        assert 0 <= span[0] <= span[1] <= len(text)
    readable(text)


def _judge(data):
    """The first line is the claim, and the rest its source."""
    claim, _, source = data.partition(b"\n")
    record = checked.answer_citing(f"{_text(claim)}[1]")
    results = dict.fromkeys(checks.addresses(record), checked.fetched(source, "text/plain"))
    with_all_gradients(checks.apply(record, results), results, RULES)


def _atoms(data):
    text = _text(data)
    assert all(0 <= start <= end <= len(text) for atom in atoms(text) for start, end in atom.spans)
    if document := checked.fetched(data, "text/plain").document:
        work = Work(document, checked.URL)
        for span in document.spans[:20]:
            work.references(span)
            work.references_for(frozenset(), span)


def _prompts(data):
    for name in ("list.txt", "list.csv"):
        read_prompts(data, name)


def _library(data):
    observation = observations.from_json(data)
    merging.combine(observation, observation).to_json().encode()
    finder = Finder(facts.from_json([row_of(observation).facts]))
    report = build_report(finder, Question(selection=Selection()))
    for name in MEDIA_TYPES:
        report_file(report, finder, name).encode()
    print_report(report, io.BytesIO())


def _audit(data):
    result = audited.audited(data, audited.rival())
    for name in formats.WRITERS:
        formats.written(result, name).encode()
    print_audit(result, io.BytesIO())


def _source(data):
    """A page or a PDF that an answer cites: its text, its links and its references."""
    record = checked.answer_citing(f"{gradient_site.CLAIM}.[1]")
    results = dict.fromkeys(checks.addresses(record), result := checked.fetched(data, ""))
    if document := result.document:
        assert all(0 <= link.start <= link.end <= len(document.text) for link in document.links)
    with_all_gradients(checks.apply(record, results), results, RULES).to_json().encode()


def _endpoint(data):
    """A chat completion, whose content is the model's verdicts. That content may be given as a value to mutate."""
    with suppress(LookupError, TypeError):
        whole = json.loads(data)
        if isinstance((message := whole["choices"][0]["message"])["content"], dict):
            message["content"] = json.dumps(message["content"])
            data = json.dumps(whole).encode()
    judge = EndpointJudge("model", lambda _: CHAT._reply(data).text)
    found = judge(SPLIT_CLAIM, Passages([gradient_site.OTHERWISE, gradient_site.RAIN]))
    assert all(0 <= start <= end <= len(SPLIT_CLAIM) for start, end in found.uncovered)
    found.reason.encode()


def _import(data):
    """A library's export, as the values of its lines."""
    values = json.loads(data)
    first, *rest = map(json.dumps, values if isinstance(values, list) and values else [values])
    for project in transfer.read_header(first).projects:
        json.dumps(projects.joined(project, project).to_dict(), ensure_ascii=False).encode()
    json.dumps(browser_library.read_lines("\n".join(rest), line=2))


def _sheet(data):
    """A workbook with this XML as its sheet, since changing a zip's own bytes only breaks its checksums."""
    with zipfile.ZipFile(io.BytesIO(WORKBOOK)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, data if name == SHEET else old.read(name))
    _read(file.getvalue())


def _sheet_xml():
    return zipfile.ZipFile(io.BytesIO(WORKBOOK)).read(SHEET)


def _tables():
    grids = [tables.as_csv(rows, delimiter) for rows in (tables.ANSWERS, tables.CITATIONS) for delimiter in ",;\t"]
    cells = _strings("readers/tables/*.py")
    filled = [tables.as_csv([["prompt", "date", "answer", "sources"], ["Why?", "3.4.26", x, x]]) for x in cells]
    return [*grids, *filled, tables.as_lines(tables.CITATIONS), "".join(citelens.export(_records(), "csv"))]


def _logs():
    texts = _strings("readers/test_formats.py")
    request = "> POST / HTTP/2\n> Host: a.example\n< HTTP/2 200\n<\n"
    replies = [json.dumps(each) for each in _replies(0)[:3]]
    return [*texts, *(head + body for head in (request, "Notes:\n") for x in replies for body in (x, f"data: {x}\n"))]


def _strings(*patterns):
    """The longer string literals of these tests."""
    trees = (ast.parse(path.read_text("utf-8")) for pattern in patterns for path in sorted(TESTS.glob(pattern)))
    values = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return list(dict.fromkeys(each for each in values if isinstance(each, str) and len(each) > 20))


def _answers():
    found = _strings("readers/text/*.py")
    return [*found, *(f"{each}\n\nSources:\n[1] {checked.URL}\n[2] Tides https://b.example/" for each in found[::3])]


def _replies(index):
    examples = [api_replies.example(name, lambda text: api_replies.pieces(text, 25)) for name in api_replies.EXAMPLES]
    return [*(each[index] for each in examples), *api_conversations.CONVERSATIONS]


def _handed_on():
    raw = {"response_raw": json.loads(vendor_replies.chatgpt_stream(vendor_replies.RANKED, vendor_replies.RANKED))}
    others = (vendor_replies.CLAUDE, vendor_replies.CLORO, vendor_replies.APIFY, vendor_replies.oxylabs_results())
    examples = (*vendor_replies.VENDORS.values(), *framework_replies.FRAMEWORKS.values())
    return [*(reply for _, reply in examples), *others, vendor_replies.VENDORS["bright-data"][1] | raw]


def _records():
    return [full_record(), export_helpers.checked_sample(), export_helpers.sample(), export_helpers.links_only()]


def _claims():
    found = _strings("judges/rules/*.py")
    return [f"{claim}\n{source} {claim[:-9]}" for claim, source in pairwise(found)]


def _sources():
    cited = [gradient_site.page("Roofs", each) for each in _strings("checking/gradient/test_references.py")]
    return [*_strings("text/test_atoms.py", "checking/gradient/test_references.py"), *cited]


def _audited():
    return [audited.rival(), *(audited.page(audited.INTRO, each) for each in _strings("audit/*.py"))]


def _archives():
    page = min((path.read_bytes() for path in saved_pages.SAVED), key=len)
    mhtml = (
        b"Snapshot-Content-Location: https://a.example/\r\nDate: Fri, 25 Dec 2026 10:00:00 +0100\r\n"
        b'Content-Type: multipart/related; boundary="B"\r\n\r\n--B\r\nContent-Type: text/html; charset=utf-8\r\n'
        b"Content-Transfer-Encoding: quoted-printable\r\n\r\n" + quopri.encodestring(page[:600]) + b"\r\n--B--\r\n"
    )
    resource = {"WebResourceData": page[:300], "WebResourceURL": checked.URL, "WebResourceTextEncodingName": "UTF-8"}
    zips = [past_limits.zipped(json.dumps([each])) for each in api_conversations.CONVERSATIONS]
    safari = plistlib.dumps({"WebMainResource": resource}, fmt=plistlib.FMT_BINARY)
    return [mhtml, safari, *zips, past_limits.zipped(zips[0], "conversations.zip")]


def _word_parts():
    files = (reports.word_report(engine, as_fields=as_fields) for engine in ENGINES for as_fields in (False, True))
    return [b"\f".join(map(zipfile.ZipFile(io.BytesIO(each)).read, WORD_PARTS)) for each in files]


def _mails():
    for number, text in enumerate(_strings("readers/text/test_mailed.py")):
        mail = EmailMessage()
        mail["From"], mail["Subject"] = "Änn <ann@mail.example>", "Fähre"
        mail.set_content(f"{text}\n\n[1] {checked.URL}", params={"format": "flowed"})
        if number % 9 == 0:
            mail.add_alternative(f'<p><a href="{checked.URL}">Ferry</a></p>', subtype="html")
            mail.add_attachment(text, filename="Fähre.md")
        yield mail.as_bytes()


def _served(kind):
    site = SimpleNamespace(routes={}, url=lambda path: f"https://a.example{path}")
    gradient_site.add_routes(site)
    if kind == "pages":
        written = (
            gradient_site.page("Roofs", each) for each in _strings("sources/test_visits.py", "checking/gradient/*.py")
        )
        return [each for each in (*site.routes.values(), *written) if isinstance(each, str) and each.count("<") > 14]
    linked = gradient_site.linked_pdf("Roofs", [[f"{gradient_site.CLAIM}."]], [(0, 0, "cooling", checked.URL)])
    return [site.routes["/report.pdf"][2], linked, past_limits.pdf_of_forms(b"BT /F1 9 Tf (A.) Tj ET", 2)]


def _completions():
    verdicts = [{"part": part, "verdict": "supported", "quotes": [gradient_site.RAIN]} for part in (1, 2)]
    parts = ["Green roofs lower the cost of cooling in summer", "Green roofs absorb most of the rain"]
    said = {"parts": parts, "verdicts": verdicts, "explanation": 'It says "most of the rain".'}
    token = {"token": "a", "logprob": -0.5}
    rest = {"finish_reason": "stop", "logprobs": {"content": [{**token, "top_logprobs": [token]}]}}
    contents = (said, [{"type": "text", "text": f"<think>a</think>```json\n{json.dumps(said)}```"}])
    return [{"model": "model", "choices": [{"message": {"content": each}, **rest}]} for each in contents]


def _exports():
    lines = (TESTS / "library/version-1/export.jsonl").read_text("utf-8").splitlines()
    return [[json.loads(lines[0]), json.loads(line)] for line in lines[1:5]]


# Each target's call, its seeds, and whether they are values to mutate as JSON.
TARGETS = {
    "text": (_read, _answers, False),
    "tables": (_read, _tables, False),
    "rows": (_read, lambda: [tables.as_objects(tables.ANSWERS), tables.as_objects(tables.CITATIONS)], True),
    "sheets": (_sheet, lambda: [_sheet_xml()], False),
    "logs": (_read, _logs, False),
    "pages": (_page, lambda: [path.read_text("utf-8") for path in saved_pages.SAVED], False),
    "api": (_read, lambda: _replies(0), True),
    "vendors": (_read, _handed_on, True),
    "streams": (_stream, lambda: _replies(1), True),
    "stored": (_stored, lambda: [each.to_dict() for each in _records()], True),
    "links": (_links, lambda: _strings("test_links.py", "addresses/test_urls.py"), False),
    "sentences": (_sentences, lambda: _strings("readers/test_claims.py"), False),
    "judge": (_judge, _claims, False),
    "atoms": (_atoms, _sources, False),
    "prompts": (_prompts, lambda: _strings("library/test_projects.py"), False),
    "library": (_library, lambda: [json.loads(observed(each).to_json()) for each in _records()], True),
    "audit": (_audit, _audited, False),
    "archives": (_read, _archives, False),
    "pdf-reports": (_read, lambda: [reports.pdf_report(each, height=150) for each in ENGINES], False),
    "word-reports": (_word, _word_parts, False),
    "mails": (_read, _mails, False),
    "sources": (_source, lambda: _served("pages"), False),
    "pdfs": (_source, lambda: _served("pdfs"), False),
    "endpoint": (_endpoint, _completions, True),
    "imports": (_import, _exports, True),
}
