"""Starting from the snapshot, which leaves the standard library and the core's files unread until Python asks."""

import shutil

import pytest

from citelens_build.paths import UNPACKED
from e2e.chat import GREEN, URL, expect, exported, thread
from e2e.thrifty import launch


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(UNPACKED, tmp_path / "extension")


def test_reading_and_exporting_need_only_the_snapshot(playwright, copy):
    """Without the two zips there is no bytecode to fall back on, which would hide a broken snapshot."""
    for name in ("python_stdlib.zip", "core.zip"):
        (copy / "pyodide" / name).unlink()
    with launch(playwright, copy) as driver:
        [answer] = exported(driver.read(driver.open(URL, thread(GREEN))))["answers"]
    assert [citation["form"] for citation in answer["citations"]].count("chip") == 4


def test_a_module_outside_the_snapshot_is_loaded_when_imported(driver, tmp_path):
    """Each codec is a module of the standard library, imported on its first use."""
    path = tmp_path / "page.html"
    path.write_bytes(thread('<meta charset="koi8-r">', GREEN.replace("Café", "Чай"), title="Чай").encode("koi8-r"))
    panel = driver.read(driver.open(URL, thread()))
    panel.get_by_role("button", name="Paste or open a file").click()
    panel.locator("input[type=file]").set_input_files(path)
    expect(panel.locator(".totals")).to_contain_text("4 citations")
    assert exported(panel)["origin"]["title"] == "Чай"
