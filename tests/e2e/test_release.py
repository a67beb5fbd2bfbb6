"""A real profile and a real library file, made by the first release and opened by this version.

CITELENS_RELEASE names a checkout of commit 74797be in which `python build.py` has run.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import saved_pages
from citelens_build.paths import UNPACKED
from e2e.chat import GREEN, URL, expect, thread
from e2e.checking import button
from e2e.library import downloaded, dump, imported, open_library, save
from e2e.thrifty import launch
from libraries import run

RELEASE = Path(os.environ.get("CITELENS_RELEASE", "absent"))
PAGES = [saved_pages.FOLDER / f"{name}.html" for name in ("perplexity/numbered", "claude/classic", "google/sentences")]
FROZEN = Path(__file__).parents[1] / "library" / "version-1" / "export.jsonl"
pytestmark = pytest.mark.skipif(not RELEASE.is_dir(), reason="needs CITELENS_RELEASE")


def holds(new, old):
    """Whether all of `old` is in `new`, which may have further fields."""
    if isinstance(old, dict):
        return all(holds(new[name], value) for name, value in old.items())
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


def contents(export):
    header, *lines = map(json.loads, export.splitlines())
    return header["projects"], {each["id"]: each for each in lines}


def counts(report):
    found = json.loads(report)
    return found["answers"], {each["site"]: (each["answers_citing"], each["citations"]) for each in found["sites"]}


def test_a_browser_profile_is_upgraded_whole(playwright, tmp_path):
    profile, extension = tmp_path / "profile", tmp_path / "extension"  # its path gives an extension its id
    shutil.copytree(RELEASE / "dist" / "chromium", extension)
    with launch(playwright, extension, profile=profile) as driver:
        panel = driver.read(driver.open(f"{URL}?access_token=s3cret", thread(GREEN)))
        button(panel, "Library options").click()
        panel.get_by_label("New project").fill("Drinks")
        panel.keyboard.press("Enter")
        expect(panel.locator(".toast")).to_contain_text("Drinks")
        save(panel, "Saved to “Drinks”")
        for path in PAGES:
            panel = driver.read(driver.open(saved_pages.expected(path)["url"], path.read_text("utf-8")))
            save(panel, "Saved")
            expect(button(panel, "Saved to library")).to_be_visible()
        page = open_library(driver)
        imported(page, FROZEN.read_bytes())  # with a project's prompts and sites, a check and a review
        report, export = downloaded(page, "JSON"), downloaded(page, "Export")
        assert (dump(driver)["version"], b"s3cret" in export) == (1, True)

    shutil.rmtree(extension)
    shutil.copytree(UNPACKED, extension)
    with launch(playwright, extension, profile=profile) as driver:
        panel = driver.read(driver.open(URL, thread(GREEN)))
        expect(panel.locator(".save-project")).to_have_text("Project DrinksThis is in it")
        save(panel, "in “Drinks”")
        page = open_library(driver)
        assert counts(downloaded(page, "JSON")) == counts(report)
        projects, found = contents(downloaded(page, "Export"))
        old_projects, old = contents(export.replace(b"?access_token=s3cret", b""))
        assert holds(projects, old_projects) and found.keys() == old.keys()
        assert [key for key in old if not holds(found[key], old[key])] == []
        assert imported(page, export) == f"0 answers added, {len(old)} already here."
        assert "s3cret" not in json.dumps(dump(driver))


def test_a_library_file_and_its_export_open_whole(tmp_path):
    def released(*arguments):
        return subprocess.run([RELEASE / ".venv/bin/citelens", *arguments], capture_output=True, check=True).stdout

    library, export, folder = tmp_path / "a.db", tmp_path / "a.jsonl", tmp_path / "pages"
    folder.mkdir()
    for number, path in enumerate(PAGES):
        shutil.copy(path, folder / f"{number}.html")
    released("add", folder, FROZEN, "-l", library, "--captured-at", "2026-12-01", "--tag", "first")
    export.write_bytes(released("library", "export", "-l", library))
    report = released("report", "-l", library, "-f", "json")
    old_projects, old = contents(export.read_bytes())
    assert run("add", export, "-l", tmp_path / "b.db")[0] == 0
    for path in (library, tmp_path / "b.db"):
        projects, found = contents(run("library", "export", "-l", path)[1])
        assert holds(projects, old_projects) and found.keys() == old.keys() and holds(found, old)
        assert run("add", folder, "-l", path, "--captured-at", "2026-12-08")[1].startswith("0 answers added")
        assert counts(run("report", "-l", path, "-f", "json")[1]) == counts(report)
