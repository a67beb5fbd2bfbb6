"""The gradient's worker calls in a real browser, on what the panel's own check captured."""

import json

import pytest

from checked import fetched
from e2e.checking import ALL_SITES, answer, check
from gradient_site import CLAIM, add_routes

LISTEN = """() => {
  const post = Worker.prototype.postMessage;
  window.arrivals = [];
  Worker.prototype.postMessage = function (message, ...rest) {
    if (message.request?.includes('"checks.revise"')) arrivals.push([(window.worker = this), message.payload][1]);
    return post.call(this, message, ...rest);
  };
}"""
ASK = """([request, payload]) => new Promise((done) => {
  const id = 1e9 + Math.floor(Math.random() * 1e9);
  worker.addEventListener("message", ({ data }) => data.id === id && done(data.reply ?? data.error));
  worker.postMessage({ id, request: JSON.stringify(request), payload: JSON.stringify(payload) });
})"""


@pytest.mark.thorough
def test_the_browser_captures_the_same_links_and_its_worker_builds_on_them(web):
    add_routes(web.site)
    web.grant(*ALL_SITES)
    panel = web.show(answer((f"{CLAIM}.", "http://roofs.example/blog", "http://town.example/news")))
    panel.evaluate(LISTEN)
    check(panel)
    payloads = [json.loads(each) for each in panel.evaluate("arrivals")]
    given = {"record": payloads[0]["record"], "results": [each for one in payloads for each in one["results"]]}
    native = [fetched(web.site.routes[path]).document.to_list() for path in ("/blog", "/news")]
    assert sorted(held[1] for _, held in given["results"]) == sorted(json.loads(json.dumps(native)))

    about = {"answer": given["record"]["answers"][0]["id"]}
    built = json.loads(panel.evaluate(ASK, [{"kind": "gradient.build", **about}, given]))["reply"]
    [atom] = built["gradient"]["statements"][0]["atoms"]
    assert [each["references"][0]["form"] for each in atom["excerpts"]] == ["link", "footnote"]
    drawn = json.loads(panel.evaluate(ASK, [{"kind": "gradient.map", **about}, json.loads(built["record"])]))["reply"]
    assert [edge["kind"] for edge in drawn["edges"]] == ["support", "support"]
