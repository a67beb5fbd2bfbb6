"""The local judge in the panel, with tiny models from a loopback hub in place of the published ones."""

import json
import re
import threading

import pytest

import citelens
import tiny_models
from citelens.checking import checks
from citelens.judges.models import catalog
from citelens.judges.models.local import LocalJudge
from citelens.native.checking import Checker
from citelens.native.models.running import Runner
from e2e import checking
from e2e.chat import expect, exported
from e2e.checking import button, check
from e2e.judges import HOST, back, built_with, choose, deciders, judged, model_worker, show, take_folder, verdicts
from e2e.library import expect_accessible
from e2e.thrifty import keep_warm, launch

# As the first release left it: chosen, with a model that has since been replaced.
EARLIER = """() => new Promise((done) => {
  const opening = indexedDB.open("models", 1);
  opening.onupgradeneeded = ({ target: { result } }) => {
    result.createObjectStore("pieces").put(new Blob(["weights"]), ["earlier", 0]);
    result.createObjectStore("verified").put(["sum"], "earlier");
  };
  opening.onsuccess = () => done(opening.result.close());
}).then(() => chrome.storage.local.set({ judge: "local" }))"""
PIECES = """() => new Promise((done) => (indexedDB.open("models").onsuccess = ({ target: { result } }) => {
  result.transaction("pieces").objectStore("pieces").count().onsuccess = ({ target }) => done(target.result);
  result.close();
}))"""
TIDIED = """() => new Promise((done) => {
  const look = async () => (await chrome.storage.local.get("modelsTidiedBy")).modelsTidiedBy && done();
  chrome.storage.local.onChanged.addListener(look);
  look();
})"""
DAMAGE = """(sha256) => new Promise((done) => (indexedDB.open("models").onsuccess = ({ target: { result } }) => {
  const pieces = result.transaction("pieces", "readwrite").objectStore("pieces");
  pieces.get([sha256, 0]).onsuccess = ({ target }) =>
    (pieces.put(new Blob([new Uint8Array(target.result.size)]), [sha256, 0]).onsuccess = done);
  result.close();
}))"""


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return tiny_models.make(tmp_path_factory.mktemp("hub"))


@pytest.fixture(scope="module")
def browser(playwright, source_site, tiny, tmp_path_factory):
    folder = built_with(tiny, tmp_path_factory.mktemp("built") / "extension")
    with launch(playwright, folder, checking.flags(source_site)) as started:
        keep_warm(started)
        yield started


@pytest.fixture
def hub(web, tiny):
    """The path of the last file that is fetched."""
    tiny_models.serve(web.site, tiny)
    web.agree_to("http://hub.example/*")
    yield next(path for path in reversed(web.site.routes) if path.endswith(catalog.WEIGHTS))
    web.driver.background.evaluate("new Promise((done) => (indexedDB.deleteDatabase('models').onsuccess = done))")


def offer(panel):
    return panel.get_by_role("region", name="Local model")


def test_the_first_check_recommends_the_models_and_then_uses_them(web, hub):
    panel = show(web)
    expect(offer(panel)).to_have_count(0)
    check(panel)
    expect(offer(panel)).to_contain_text("Recommended")
    expect_accessible(panel, ".check-bar")
    assert set(deciders(panel)) == {"rules"}
    assert not [each for each in web.asked() if each.startswith("hub.")]

    offer(panel).get_by_role("button", name=re.compile(r"Download [\d.]+\sMB")).click()
    expect(panel.locator(".outcome")).to_contain_text("by the local models", timeout=60_000)
    assert "models" in deciders(panel)
    expect(offer(panel)).to_have_count(0)
    expect(web.reopen().locator(".check-bar")).to_contain_text("Checks use the local models.")


@pytest.mark.thorough
def test_declining_is_remembered(web, hub):
    panel = web.checked()
    button(offer(panel), "No, thanks").click()
    expect(offer(panel)).to_have_count(0)
    panel = web.reopen()
    check(panel, "Re-check")
    expect(offer(panel)).to_have_count(0)
    assert not [each for each in web.asked() if each.startswith("hub.")]


def test_an_earlier_versions_models_are_deleted_and_the_new_ones_offered(web, hub):
    web.driver.background.evaluate(EARLIER)
    panel = show(web)
    panel.evaluate(TIDIED)
    assert panel.evaluate(PIECES) == 0
    check(panel)
    expect(offer(panel)).to_contain_text("does not have yet")
    assert panel.evaluate("chrome.storage.local.get('judge')") == {"judge": "local"}


def test_a_download_is_asked_for_and_survives_a_bad_file_and_a_cancel(web, hub):
    whole = web.site.routes[hub]
    panel = web.show(checking.answer((checking.FERRY, checking.NEWS)))
    local = choose(panel, "Local models")
    expect(local).to_contain_text("MB from hub.example")
    expect(local).to_contain_text("Until then, checks are judged by the rules.")
    assert web.asked() == []

    download = local.get_by_role("button", name="Download")
    web.site.routes[hub] = (403, {}, b"")
    download.click()
    expect(local.get_by_role("alert")).to_contain_text("could not be downloaded: the hub answered 403.")
    expect_accessible(panel, ".settings")
    web.site.routes[hub] = lambda request: (200, {}, whole(request)[2][::-1])
    download.click()
    expect(local.get_by_role("alert")).to_contain_text("has the wrong checksum, and was discarded.")

    go_on = threading.Event()

    def breaking(request):
        return go_on.wait(60) and None if "Range" in request.headers else (200, {}, whole(request)[2][:5000])

    web.site.routes[hub] = breaking
    with panel.expect_request(lambda request: "range" in request.headers):
        download.click()
    expect(local.get_by_role("progressbar")).to_be_visible()
    button(local, "Cancel").click()
    expect(local.get_by_role("status")).to_contain_text("are here.")
    with panel.expect_request(lambda request: "range" in request.headers):
        download.click()
    web.driver.background.evaluate("chrome.permissions.remove({ origins: ['http://hub.example/*'] })")
    expect(local.get_by_role("alert")).to_contain_text("Access to the sites was taken away")
    go_on.set()

    web.site.routes[hub], web.site.requests = whole, []
    button(local, "Download the rest").click()
    expect(local.get_by_role("status")).to_contain_text("They are in this browser")
    assert [(each.path, each.headers["Range"], each.headers["Cookie"]) for each in web.site.requests] == [
        (hub, "bytes=5000-", None)
    ]
    back(panel)
    expect(panel.locator(".check-bar")).to_contain_text("Checks use the local models.")
    assert (web.granted(), model_worker(panel)) == ([], None)

    button(choose(panel, "Local models"), "Remove").click()
    expect(panel.get_by_role("radio", name="Rules")).to_be_checked()
    expect(choose(panel, "Local models").get_by_role("status")).to_contain_text("They are a download")
    assert "models" not in panel.evaluate("indexedDB.databases().then((all) => all.map((each) => each.name))")


@pytest.mark.needs("onnxruntime")
@pytest.mark.thorough
def test_models_from_a_folder_judge_as_they_do_natively_and_a_killed_worker_is_told(web, hub, tiny):
    panel, folder = show(web), tiny[0].folder.parent
    unchecked = citelens.read(json.dumps(exported(panel)))
    local = take_folder(panel, tiny[0].folder)
    expect(local.get_by_role("alert")).to_have_text(f"The folder has no {tiny[1].name}/{catalog.WEIGHTS}.")
    expect(take_folder(panel, folder).get_by_role("status")).to_contain_text("They are in this browser")
    assert web.asked() == []
    back(panel)

    check(panel)
    packed = Runner([tiny_models.Packed(each, folder) for each in tiny], folder)
    pages = {url: web.site.routes[url.removeprefix(HOST)] for url in checks.addresses(unchecked).values()}
    with Checker(supplied=pages, judge=LocalJudge(packed.logits)) as checker:
        results = {source: result for source, _, result in checker.results(checker.addresses(unchecked))}
        expected = verdicts(checker.apply(unchecked, results).to_dict()["answers"][0])
    assert judged(panel) == expected
    assert model_worker(panel).evaluate("crossOriginIsolated")  # so it has threads
    assert {judge for judge, *_ in expected["citations"]} == {"models", "rules"}
    expect(panel.locator(".confidence", has_text="by the local models").first).to_be_visible()
    expect(panel.locator(".caveat")).to_contain_text("The local models are small")

    model_worker(panel).evaluate("void (self.postMessage = () => self.close())")  # it dies over its next pair
    panel = show(web)
    check(panel)
    expect(panel.locator(".outcome")).to_contain_text("the local models failed. The models’ worker was ended.")
    expect(panel.locator(".outcome")).to_contain_text("The rules’ verdicts stand for 5 citations.")
    assert deciders(panel) == ["rules"] * 5
    check(panel, "Re-check")
    assert deciders(panel) == [judge for judge, *_ in expected["citations"]]

    with model_worker(panel).expect_event("close"):
        choose(panel, "Rules")
    panel.evaluate(DAMAGE, next(each.sha256 for each in tiny[0].files if each.name == catalog.WEIGHTS))
    choose(panel, "Local models")
    back(panel)
    check(panel, "Re-check")
    expect(panel.locator(".outcome")).to_contain_text("was missing or damaged. Download it again in Settings.")
    expect(button(choose(panel, "Local models"), "Download the rest")).to_be_visible()
