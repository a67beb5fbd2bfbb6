"""An endpoint as the judge in the panel, against a scripted one on this machine."""

import json
import threading

import pytest

import scripted_chat
from citelens_build.driver import export_json
from e2e import checking
from e2e.chat import expect, exported
from e2e.checking import button, check, open_queue, report, statuses
from e2e.judges import CLAIMS, back, choose, deciders, judged, show, start
from e2e.library import expect_accessible
from e2e.thrifty import keep_warm, launch

KEY = "sk-not-a-real-key"
NAME = "endpoint:tiny-llm"


def agreeable(body):
    """It finds a claim only in one source's text, so it disagrees with the rules about the passages of two."""
    asked = json.loads(body["messages"][-1]["content"])
    if "passages" not in asked:
        return json.dumps({"parts": [asked["claim"]]})
    is_found = "drug" in asked["claim"]
    verdict = {"verdict": "supported" if is_found else "not_found", "quotes": asked["passages"]}
    return json.dumps({"verdicts": [{"part": part, **verdict} for part in asked["parts"]], "explanation": "So it is."})


@pytest.fixture(scope="module")
def server():
    with scripted_chat.endpoint(agreeable) as serving:
        yield serving


@pytest.fixture(scope="module")
def browser(playwright, source_site, server):
    port = server.server_port
    [rules] = checking.flags(source_site)
    with launch(playwright, flags=(rules.replace("=", f"=MAP localhost:{port} 127.0.0.1:{port}, ", 1),)) as started:
        keep_warm(started)
        yield started


@pytest.fixture
def chat(server):
    server.script, server.bodies, server.headers = agreeable, [], []
    server.address = f"http://localhost:{server.server_port}"
    return server


def fill(panel, address, key=KEY):
    endpoint = choose(panel, "An endpoint")
    for label, value in {"Address": address, "Model": "tiny-llm", "Key": key}.items():
        endpoint.get_by_label(label).fill(value)
    button(endpoint, "Continue…").click()
    return endpoint


def use(panel, address):
    endpoint = fill(panel, address)
    button(endpoint, "Allow and use").click()
    expect(endpoint).to_contain_text("tiny-llm is the judge.")
    back(panel)


def test_nothing_is_sent_before_the_notice_and_the_hosts_permission(web, chat):
    panel = web.show(checking.answer((checking.FERRY, checking.NEWS)))
    expect(fill(panel, "localhost:11434").get_by_role("alert")).to_contain_text("not an http(s) address")
    expect(fill(panel, f"{chat.address}?api_key=1").get_by_role("alert")).to_contain_text("holds a login or a key")
    endpoint = fill(panel, chat.address)
    expect(endpoint.get_by_label("What is sent")).to_contain_text(f"Each claim goes to {chat.address}")
    assert web.granted() == []
    expect_accessible(panel, ".settings")
    web.agree_to("http://localhost/*")
    button(endpoint, "Allow and use").click()
    expect(endpoint).to_contain_text("tiny-llm is the judge.")
    assert (web.granted(), chat.bodies) == (["http://localhost/*"], [])
    assert KEY not in json.dumps(panel.evaluate("chrome.storage.local.get()"))

    button(endpoint, "Forget").click()
    expect(endpoint).to_contain_text("Until then, checks are judged by the rules.")
    assert KEY not in json.dumps(panel.evaluate("chrome.storage.session.get()"))


def test_its_verdicts_follow_the_rules_and_outlast_a_reopening_and_a_review(web, chat):
    web.driver.context.add_cookies([{"name": "session", "value": "mine", "url": chat.address}])
    panel, go_on = show(web), threading.Event()
    use(panel, chat.address)
    chat.script = lambda body: go_on.wait(60) and agreeable(body)
    start(panel)
    expect(panel.locator(".task")).to_contain_text("Judged 0 of 5 citations with tiny-llm")
    by_rules = judged(panel)
    assert [judge for judge, *_ in by_rules["citations"]] == ["rules"] * 5
    assert by_rules["claims"][-1][:2] == ("rules", "supported")

    go_on.set()
    expect(panel.locator(".outcome")).to_contain_text("Read 4 of 4 sources. 4 of 5 verdicts are by tiny-llm.")
    by_model = judged(panel)
    assert by_model["citations"][0][:2] == (NAME, "supported")
    assert by_model["claims"][-1][:2] == (NAME, "not_found")
    expect(panel.locator(".confidence").first).to_have_text("confidence 75%, by tiny-llm")
    expect(panel.locator(".caveat")).to_contain_text("Verdicts by tiny-llm are a language model's")
    assert {(each["Authorization"], each["Cookie"], each["Referer"]) for each in chat.headers} == {
        (f"Bearer {KEY}", None, None)
    }
    assert "How do I reach" not in json.dumps(chat.bodies)
    assert not any(secret.encode() in export_json(panel) for secret in (KEY, "localhost"))

    chat.bodies.clear()
    panel = web.reopen()
    assert judged(panel) == by_model
    report(panel, "Look again", 3)
    open_queue(panel)
    expect(panel.locator(".review")).to_contain_text("by tiny-llm")
    expect(panel.locator(".review")).not_to_contain_text("Reading the source")
    back(panel)
    assert (judged(panel)["claims"], chat.bodies) == (by_model["claims"], [])

    choose(panel, "Rules")
    back(panel)
    check(panel, "Re-check")
    assert (deciders(panel), chat.bodies) == (["rules"] * 5, [])


def test_a_failure_or_a_stop_is_told_and_leaves_the_rules_verdicts(web, chat):
    panel, go_on = show(web), threading.Event()
    outcome = panel.locator(".outcome")
    use(panel, chat.address)

    chat.script = lambda _: (401, {}, {"error": {"message": f"Wrong key {KEY}"}})
    check(panel)
    expect(outcome).to_contain_text("Judging with tiny-llm failed.")
    expect(outcome).to_contain_text("answered 401: Wrong key …. Check the key in Settings.")
    expect(outcome).to_contain_text("The rules’ verdicts stand for")

    chat.script = lambda _: (307, {"Location": web.site.url("/elsewhere", "localhost")}, "")
    check(panel, "Re-check")
    expect(outcome).to_contain_text("redirects elsewhere")

    broken = {"finish_reason": "error", "error": {"message": "The provider went away"}}
    chat.script = lambda body: scripted_chat.completion(agreeable(body), **broken)
    check(panel, "Re-check")
    expect(outcome).to_contain_text("failed in the middle of its reply: The provider went away.")

    chat.script = lambda _: scripted_chat.completion("<think>Well", finish_reason="length")
    check(panel, "Re-check")
    expect(outcome).to_contain_text("stopped before the end of its reply.")

    chat.script = lambda _: "I would rather not."
    check(panel, "Re-check")
    expect(outcome).to_contain_text("The rules stood in for 4: the model's reply was not the JSON that was asked for.")
    assert deciders(panel) == ["rules"] * 5

    chat.script = lambda body: ("drug" in json.dumps(body) or go_on.wait(60)) and agreeable(body)
    start(panel, "Re-check")
    expect(panel.locator(".task")).to_contain_text("Judged 1 of 5 citations")
    button(panel.locator(".task"), "Cancel").click()
    expect(outcome).to_contain_text("1 of 1 verdict is by tiny-llm. The rules’ verdicts stand for 4 other citations.")
    assert deciders(panel) == [NAME, *["rules"] * 4]
    go_on.set()

    chat.bodies.clear()
    panel.evaluate("chrome.storage.session.remove('endpointKey')")  # as closing the browser does
    check(panel, "Re-check")
    expect(outcome).to_contain_text("key was forgotten when the browser closed.")
    assert (deciders(panel)[0], chat.bodies) == (NAME, [])


@pytest.mark.thorough
def test_only_anthropic_is_told_that_a_browser_is_asking(web, chat):
    header, address, sent = "anthropic-dangerous-direct-browser-access", "https://api.anthropic.com/v1", []

    def imitate(route):
        sent.append(route.request.headers.get(header))
        route.fulfill(json=scripted_chat.completion(agreeable(route.request.post_data_json)))

    panel = show(web, claims=CLAIMS[:1])
    panel.route(f"{address}/**", imitate)
    use(panel, address)
    check(panel)
    assert (deciders(panel), sent) == ([NAME], ["true"])
    button(choose(panel, "An endpoint"), "Forget").click()
    use(panel, chat.address)
    check(show(web, claims=CLAIMS[1:2]))
    assert [each[header] for each in chat.headers] == [None]


def test_a_server_is_asked_as_it_wishes_and_its_host_stays_closed_to_sources(web, chat):
    def particular(body):
        if "max_tokens" in body:
            return 400, {}, {"error": {"message": "Use max_completion_tokens instead."}}
        if body["max_completion_tokens"] < 5000:
            return scripted_chat.completion("", finish_reason="length")
        return (429, {"Retry-After": "0"}, "Slow down") if len(chat.bodies) < 6 else agreeable(body)

    chat.script = particular
    panel = show(web)
    use(panel, chat.address)
    check(panel)
    assert deciders(panel).count(NAME) == 4
    panel.get_by_role("button", name="Trace evidence").first.click()
    for _ in range(100):
        if gradients := exported(panel)["answers"][0].get("gradients"):
            break
        panel.wait_for_timeout(100)
    assert [each["judge"] for each in gradients[0]["atoms"][0]["excerpts"]] == [NAME]

    web.site.routes["/away"] = 302, {"Location": f"{chat.address}/v1/models"}, b""
    panel = web.show(checking.answer((checking.FERRY, "http://harbour.example/away")))
    check(panel)
    assert statuses(panel) == ["refused"]
