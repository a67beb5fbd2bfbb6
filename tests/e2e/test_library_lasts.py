"""The library through a restart, a kill, and a trip to the command line and back."""

import json
import os
import signal
import subprocess
import sys
from collections import Counter
from contextlib import suppress

from playwright.sync_api import Error

import checked
import saved_pages
from citelens.checking import reviews
from citelens_build.sample_library import export_file
from e2e.chat import URL, expect, exported, thread
from e2e.checking import open_queue, paste, report
from e2e.library import downloaded, dump, imported, open_library, save, stored, table
from e2e.thrifty import launch

PAGES = ("chatgpt/classic", "perplexity/numbered", "claude/classic", "google/sentences")


def run(*arguments):
    result = subprocess.run([sys.executable, "-m", "citelens", *arguments], capture_output=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_four_engines_are_reported_after_a_restart_and_travel_both_ways(playwright, tmp_path):
    profile, library, file = tmp_path / "profile", tmp_path / "library.db", tmp_path / "library.jsonl"
    answers = []
    with launch(playwright, profile=profile) as driver:
        for name in PAGES:
            path = saved_pages.FOLDER / f"{name}.html"
            panel = driver.read(driver.open(saved_pages.expected(path)["url"], path.read_text("utf-8")))
            answers += exported(panel)["answers"]
            save(panel, "Saved")
            expect(panel.get_by_role("button", name="Saved to library")).to_be_visible()
    assert len({answer["engine"] for answer in answers}) == 4
    citing = Counter(
        site for x in answers for site in {each["site"] for each in x["sources"] if each["cited"]} - {None}
    )

    with launch(playwright, profile=profile) as driver:
        page = open_library(driver)
        sites = table(page, "sites")
        assert set(sites) >= set(citing) != set()
        assert {site: row["Answers citing"] for site, row in sites.items()} == {
            site: f"{citing[site] / len(answers):.0%}" for site in sites
        }
        assert [row["Answers"] for row in table(page, "engines").values()] == [
            str(count) for _, count in sorted(Counter(answer["engine"] for answer in answers).items())
        ]
        measured = json.loads(downloaded(page, "JSON"))
        assert {each["site"]: each["answers_citing"] for each in measured["sites"]} == citing

        record = checked.check(checked.answer_citing(f"{checked.FERRY} [1]"), f"<p>{checked.FERRY}</p>")
        panel = driver.read(driver.open(URL, thread()))
        paste(panel, record.to_json())
        save(panel)
        file.write_bytes(downloaded(page, "Export"))
        run("add", file, "--library", library)
        theirs = json.loads(run("report", "--library", library, "--format", "json"))
        page.bring_to_front()
        expect(page.locator(".top .count")).to_have_text(str(len(answers) + 1))
        assert theirs["sites"] == json.loads(downloaded(page, "JSON"))["sites"]
        assert theirs["judged_citations"] == 1

        # Each side reviews the same citation, and neither review may be lost.
        reviewed = reviews.review(record, checked.first(record).id, "report", checked.LATER, note="From the shell")
        (tmp_path / "reviewed.json").write_text(reviewed.to_json(), "utf-8")
        run("add", tmp_path / "reviewed.json", "--library", library)
        panel.evaluate("() => void (chrome.permissions.request = async () => false)")  # no prompt can be answered
        report(panel, "From the panel")
        page.bring_to_front()
        back = run("library", "export", "--library", library)
        assert imported(page, back) == f"0 answers added, 1 updated, {len(answers)} already here."
        open_queue(panel)
        for note in ("From the shell", "From the panel"):
            expect(panel.locator(".history")).to_contain_text(note)
            assert note in json.dumps(stored(driver))


def test_a_kill_in_mid_import_loses_nothing_that_was_saved(playwright, tmp_path):
    header, *lines = export_file(10).splitlines(keepends=True)
    sample = b"".join([header, *lines[:4], b" " * 600_000, *lines[4:]])  # two chunks
    with suppress(Error), launch(playwright, profile=tmp_path) as driver:
        processes = driver.session.send("SystemInfo.getProcessInfo")["processInfo"]
        page = open_library(driver, "prompts")
        # Holds the second chunk's transaction open, with all its writes made.
        page.evaluate("""() => {
          const { put } = IDBObjectStore.prototype;
          const transactions = new Set();
          IDBObjectStore.prototype.put = function (...given) {
            const linger = () => Object.assign(this.count(), { onsuccess: () => (window.held = linger()) });
            const isFirst = this.name === "words" && !transactions.has(this.transaction);
            if (isFirst && transactions.add(this.transaction).size === 2) linger();
            return put.apply(this, given);
          };
        }""")
        page.locator(".top [type=file]").set_input_files({"name": "a", "mimeType": "text/plain", "buffer": sample})
        while not page.evaluate("'held' in window"):
            page.wait_for_timeout(50)
        [browser] = [each["id"] for each in processes if each["type"] == "browser"]
        os.kill(browser, getattr(signal, "SIGKILL", signal.SIGTERM))

    with launch(playwright, profile=tmp_path) as driver:
        stores = dump(driver)["stores"]
        ids, facts, words = ([key for key, _ in stores[name]["entries"]] for name in ("observations", "facts", "words"))
        assert ids == facts == words == sorted(json.loads(line)["id"] for line in lines[:4])
        assert imported(open_library(driver, "prompts"), sample) == "6 answers added, 4 already here."
