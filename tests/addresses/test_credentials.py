import json
from dataclasses import replace
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citelens import read
from citelens.exporters import ALL_FORMATS, export
from citelens.record import stored

SECRET = "hunter2"
TEXT = f"""It sails at nine [1]. Sign in at https://ann:{SECRET}@example.org/desk to book [2].

[1] https://ann:{SECRET}@example.com/ferry
[2] https://example.net/tides?day=2&api_key={SECRET}
"""
ASKED_AT = f"https://me:{SECRET}@example.com/v1/ask?key={SECRET}&alt=sse&X-Amz-Signature={SECRET}#token={SECRET}"


def test_a_record_keeps_the_addresses_without_their_secrets():
    record = read(TEXT, ASKED_AT)
    assert SECRET not in record.to_json()
    assert record.origin.url == "https://example.com/v1/ask?alt=sse"
    (answer,) = record.answers
    wanted = {"https://example.com/ferry", "https://example.org/desk", "https://example.net/tides?day=2"}
    assert {source.url for source in answer.sources} == wanted
    assert answer.text[answer.claims[-1].start : answer.claims[-1].end].endswith("to book.")


@pytest.mark.parametrize("name", ALL_FORMATS)
def test_a_record_stored_with_them_exports_none(name):
    saved = read(TEXT).to_json().replace("https://example.com", f"https://ann:{SECRET}@example.com")
    record = stored.record_from_dict(json.loads(saved))
    record = replace(record, origin=replace(record.origin, url=ASKED_AT))
    assert SECRET not in "".join(export([record], name))


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/@ann/post",
        "https://example.com/sheet?key=A1&token=b",
        "https://example.com/?to=a@example.org",
        "https://example.com/books?id=7&sig=ACfU3&signature=mozart",
        "https://example.com/go?u=https%3A%2F%2Fexample.org&to=ann%40example.net",
        "https://example.com/go?u=https%3A%2F%2Fexample.org%2F%40ann%3Fkey%3DA1%26sig%3D2",
    ],
)
def test_what_names_a_page_stays(url):
    (answer,) = read(f"It sails, as ann@example.com wrote: {url}").answers
    assert (answer.sources[0].url, answer.text.endswith(url)) == (url, True)


@pytest.mark.parametrize(
    ("signing", "rest"),
    [
        ("AWSAccessKeyId={0}&Signature={0}%3D&x-amz-security-token={0}", "Expires=1767"),
        ("X-Amz-Credential={0}%2Fs3&X-Amz-Security-Token={0}&X-Amz-Signature={0}", "X-Amz-Expires=60"),
        ("Signature={0}~_&Key-Pair-Id={0}", "Expires=1767"),
        ("X-Goog-Credential={0}&X-Goog-Signature={0}", "generation=4"),
        ("GoogleAccessId={0}@example.org&Signature={0}", "Expires=1767"),
        ("skoid={0}&sktid={0}&sig={0}%3D", "sv=2024-08-04"),
    ],
)
def test_a_presigned_address_loses_what_signs_it(signing, rest):
    url = f"https://example.com/fares.pdf?{signing.format(SECRET)}&{rest}"
    record = read(f'It sails [1]. See {url} or <a href="{url.replace("&", "&amp;")}">fares</a>.\n\n[1] {url}', url)
    assert SECRET not in record.to_json()
    assert [each.url for each in record.answers[0].sources] == [f"https://example.com/fares.pdf?{rest}"]


@given(st.text("abc:@%.-_~!$", max_size=12))
def test_any_user_is_dropped(user):
    record = read(f"It [sails](https://{user}:{SECRET}@example.com/ferry).", f"https://{user}{SECRET}@example.com/")
    assert SECRET not in record.to_json()
    assert record.answers[0].sources[0].url == "https://example.com/ferry"


KEY = "Qm7" * 12  # after a provider's prefix, so that no scanner takes this file for a leak
FAILED = f"Error: 401 for https://example.com/v1/ask?key=AIza{KEY}, with the key sk-proj-{KEY}."


@pytest.mark.parametrize(
    "given_input",
    [
        f"$ export KEY=pplx-{KEY}\n$ ask --header 'Bearer {KEY}'\n{TEXT}",
        f"It sails at nine [1].\n\n[1] https://example.com/map?key=AIza{KEY}",
        f'prompt,answer\nWhen?,At nine.\nWhy?,"{FAILED}"\n',
        json.dumps(
            {
                "search_metadata": {"id": "1", "status": "Error"},
                "search_parameters": {"engine": "google", "q": "ferry"},
                "error": f"Failed for https://example.com/search?q=ferry&api_key={KEY}",
            }
        ),
    ],
    ids=["transcript", "address", "table", "vendor"],
)
def test_a_providers_key_is_kept_nowhere(given_input):
    assert KEY not in read(given_input).to_json()


def test_words_that_only_begin_like_a_key_stay():
    text = "See sk-hynix-posts-record-profit-in-2026 and xai-raises-20-billion. Send Bearer YOUR_API_KEY."
    assert read(text).answers[0].text == text


@pytest.mark.parametrize("encodings", [0, 1, 2])
@pytest.mark.parametrize(
    ("target", "rest"),
    [
        (f"https://ann:{SECRET}@example.org/desk", "https://example.org/desk"),
        (f"https://example.org/?api_key={SECRET}&day=2", "https://example.org/?day=2"),
        (f"https://example.org/?key=AIza{SECRET}0123456789abcdef&day=2", "https://example.org/?day=2"),
        (f"https://example.org/f?AWSAccessKeyId={SECRET}&Signature=a%2B{SECRET}&day=2", "https://example.org/f?day=2"),
    ],
)
def test_an_address_inside_another_loses_them_too(target, rest, encodings):
    for _ in range(encodings):
        target, rest = quote(target, safe=""), quote(rest, safe="")
    wrapper = "https://example.com/go?u={}&n=1".format
    text = f"Book at {wrapper(target)} today."
    record = read(text, wrapper(target))
    assert SECRET not in record.to_json()
    assert (record.origin.url, record.answers[0].sources[0].url) == (wrapper(rest), wrapper(rest))
    assert len(record.answers[0].text) == len(text)


@pytest.mark.parametrize("inner", ["https://a.example", "http://a.example:8080", "https%3A%2F%2Fa.example"])
def test_a_mail_address_after_an_inner_address_is_no_password(inner):
    url = f"https://example.com/go?to={inner}&from=ann@b.example"
    answer = read(text := f"Book at {url} today.").answers[0]
    assert (answer.text, answer.sources[0].url) == (text, url)
    assert SECRET not in read(f"Book at https://ann:{SECRET}&a=b@example.com/ today.").to_json()


RECIPIENT = f"data=05%7C02%7C{SECRET}%40example.net%7C1f2e%7C0%7C0%7CUnknown%7CTWFp%3D%7C0%7C%7C%7C"
TARGET = "https://example.com/ferry_(winter)"
SAFE_LINK = f"https://eur01.safelinks.protection.outlook.com/?url={quote(TARGET, safe='()')}&{RECIPIENT}&reserved=0"


def test_a_filters_link_becomes_its_target_in_every_field():
    words, plain = (f"Is it right ({link})?" for link in (SAFE_LINK, TARGET))
    source = {"url": "https://example.org/", "title": words, "snippet": words}
    rows = [{"prompt": words, "answer": "Yes [1].", "sources": [source]}, {"prompt": words, "error": words}]
    record = read(rows)
    (answer,), (failed,) = record.answers, record.unanswered
    assert {answer.prompt, answer.sources[0].title, answer.citations[0].title, failed.prompt} == {plain}
    assert "safelinks" not in record.to_json()
    assert (
        SECRET not in read([{"prompt": f"See {TARGET}?api_key={SECRET}", "answer": "", "error": "Timed out"}]).to_json()
    )


@pytest.mark.parametrize(
    "link",
    [
        SAFE_LINK,
        SAFE_LINK.replace("&", "&amp;"),
        SAFE_LINK.replace("ferry", "fer\nry"),
        f"https://eur01.safelinks.protection.outlook.com/?url=&{RECIPIENT}",
        f"https://example.org/go?to={quote(SAFE_LINK, safe='')}",
    ],
    ids=["whole", "HTML", "wrapped", "no target", "inside another"],
)
def test_no_reader_keeps_the_recipient(link):
    text = f"See {link} today. It sails at nine [1]."
    reply = {"object": "chat.completion", "citations": [link], "choices": [{"message": {"content": text}}]}
    for data in (reply, f"{text}\n\n[1] {TARGET}", [{"prompt": link, "answer": text, "sources": [TARGET]}]):
        record = read(data)
        assert SECRET not in record.to_json()
        assert record.answers[0].text[: record.answers[0].citations[-1].at].endswith("at nine")
