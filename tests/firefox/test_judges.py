"""The optional judges in Firefox. The endpoint, the hub and its depot are all played by the loopback proxy."""

import json

import pytest

from citelens.judges.models.catalog import MODELS
from citelens.native.models import Choice, chosen_judge, store
from e2e.chat import URL
from e2e.checking import answer
from e2e.judges import CLAIMS, PAGES
from firefox.driver import eventually
from loopback import article
from scripted_chat import completion

TYPE = """for (const [index, value] of arguments[0].entries()) {
  const input = document.querySelectorAll(".judge form input")[index];
  input.value = value;
  input.dispatchEvent(new window.Event("input"));
}"""
GRANTED = """return ChromeUtils.importESModule("resource://gre/modules/ExtensionPermissions.sys.mjs")
  .ExtensionPermissions.get("citelens@citelens.invalid").then((granted) => granted.data_collection)"""


def choose(firefox, claim, place):
    """Open the settings over an answer of one claim, at the judge in this place."""
    words, path = claim
    firefox.proxy.hosts.add("harbour.example")
    firefox.sites.pages[f"https://harbour.example{path}"] = article(*PAGES[path])
    firefox.open(URL, answer((words, f"https://harbour.example{path}")))
    firefox.read()
    firefox.click("[aria-label='More actions']")
    firefox.click_button("Settings")
    firefox.click("[name=judge]", place)


def says(firefox, selector, words):
    return eventually(lambda: words in "".join(firefox.texts(selector)))


def check(firefox):
    if "Allow all sites" in firefox.texts(".settings button"):
        firefox.click_button("Allow all sites")
        firefox.allow()
        assert says(firefox, ".settings", "from all sites")
    firefox.click("[aria-label=Back]")
    firefox.click_button("Check sources")
    firefox.wait_for(".outcome")
    found = firefox.export_json()[1]["answers"][0]["citations"][0]["check"]
    return found["judge"], found["verdict"]


@pytest.mark.thorough
def test_an_endpoint_on_a_private_network_needs_leave_to_collect_data(firefox):
    def reply(request):
        asked = json.loads(
            json.loads(request.rfile.read(int(request.headers["content-length"])))["messages"][1]["content"]
        )
        verdicts = [{"part": 1, "verdict": "supported", "quotes": asked["passages"]}]
        request.send(json.dumps(completion(json.dumps({"verdicts": verdicts}))), "application/json")

    firefox.proxy.hosts.add("llm.lan")
    firefox.sites.pages["https://llm.lan/v1/chat/completions"] = reply
    choose(firefox, CLAIMS[0], 2)
    firefox.wait_for(".judge form")
    firefox.in_sidebar(TYPE, ["https://llm.lan/v1", "tiny-llm"])
    firefox.click_button("Continue…")
    firefox.click_button("Allow and use")
    firefox.allow()
    assert says(firefox, ".judge", "tiny-llm is the judge")
    assert firefox.in_window(GRANTED) == ["websiteContent"]
    assert check(firefox) == ("endpoint:tiny-llm", "supported")


@pytest.mark.models
def test_the_published_models_are_downloaded_and_run(firefox):
    def moved(target):
        return lambda request: request.send("", status=302, location=target)

    def served(path):
        return lambda request: (request.send("", "application/octet-stream"), request.wfile.write(path.read_bytes()))

    with chosen_judge(Choice(model=True), say=print, failed=print):
        firefox.proxy.hosts.update(("huggingface.co", "depot.hf.co"))
    for model, file in [(each, file) for each in MODELS for file in each.files]:
        kept_at = f"https://depot.hf.co/{file.sha256}"
        firefox.sites.pages[model.address(file)] = moved(kept_at)
        firefox.sites.pages[kept_at] = served(store.default_folder() / model.name / file.name)
    choose(firefox, CLAIMS[1], 1)
    assert says(firefox, ".judge", "They are a download")
    needs_access = "Allow all sites" in firefox.texts(".settings button")
    firefox.click(".judge .primary")
    if needs_access:
        firefox.allow()
    assert says(firefox, ".judge", "They are in this browser")
    assert check(firefox) == ("models", "conflict")
