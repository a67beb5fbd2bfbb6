import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from citelens.version import VERSION
from citelens_build import addon_lint, browsers, demo, manifest, steps
from citelens_build.extension import archive_of, write_archive
from citelens_build.main import main
from citelens_build.paths import EXTENSION, ROOT, UNPACKED, UNPACKED_FIREFOX

built = pytest.mark.skipif(not archive_of(UNPACKED_FIREFOX).exists(), reason="run python build.py first")
each_build = pytest.mark.parametrize("folder", [UNPACKED, UNPACKED_FIREFOX], ids=lambda folder: folder.name)


def test_a_step_runs_again_only_after_a_change_or_a_failure(tmp_path, monkeypatch):
    monkeypatch.setattr(steps, "ROOT", tmp_path)
    source, stamp, runs = tmp_path / "source", tmp_path / "stamp", []
    for content in ("one", "one", "two"):
        source.write_text(content)
        steps.refresh(stamp, [source], lambda: runs.append(source.read_text()))
    source.write_text("broken")
    with pytest.raises(steps.BuildError):
        steps.refresh(stamp, [source], lambda: steps.run(sys.executable, "-c", "raise SystemExit(1)"))
    source.write_text("two")
    steps.refresh(stamp, [source], lambda: runs.append(source.read_text()))
    assert runs == ["one", "two", "two"]


@pytest.mark.parametrize(
    ("setting", "on_path", "downloaded", "chosen"),
    [
        ("mine", ["mine", "chromium"], "playwright", "mine"),
        ("", ["google-chrome", "chromium"], "playwright", "chromium"),
        ("", ["google-chrome"], "playwright", "playwright"),
        ("", [], None, "apt"),
    ],
)
def test_where_the_browser_comes_from(monkeypatch, setting, on_path, downloaded, chosen):
    monkeypatch.setenv(browsers.SETTING, setting)
    monkeypatch.setattr(browsers.shutil, "which", lambda name: name if name in on_path else None)
    monkeypatch.setattr(browsers, "_from_playwright", lambda: downloaded and Path(downloaded))
    monkeypatch.setattr(browsers, "_from_apt", lambda: Path("apt"))
    assert browsers.find_browser.__wrapped__() == Path(chosen)


def test_a_wrong_setting_is_named(monkeypatch):
    monkeypatch.setenv(browsers.SETTING, "no-such-browser")
    with pytest.raises(steps.BuildError, match="CITELENS_BROWSER is set to no-such-browser"):
        browsers.find_browser.__wrapped__()


@pytest.mark.parametrize("root", [True, False])
def test_the_sandbox_is_off_only_for_root(monkeypatch, root):
    monkeypatch.setattr(demo, "is_root", lambda: root)
    assert ("--no-sandbox" in demo.window_flags()) == root


def test_pinning_keeps_the_profiles_settings(tmp_path):
    demo.pin(tmp_path, "other")
    path = tmp_path / "Default" / "Preferences"
    path.write_text(json.dumps({**json.loads(path.read_text()), "theme": "dark"}))
    demo.pin(tmp_path, "ours")
    demo.pin(tmp_path, "ours")
    assert json.loads(path.read_text()) == {"theme": "dark", "extensions": {"pinned_extensions": ["other", "ours"]}}


def test_an_unknown_command_prints_the_usage(capsys):
    assert main(["fly"], usage="the usage") == 2
    assert capsys.readouterr().out == "the usage\n"


@pytest.mark.parametrize(
    ("on_path", "apt", "installed", "said"),
    [
        (["firefox-esr"], True, [], ""),
        ([], True, ["firefox-esr"], "No Firefox on PATH; installing Debian's firefox-esr package with apt\n"),
        ([], False, [], f"{browsers.NO_FIREFOX} Its tests will be skipped.\n"),
    ],
)
def test_where_firefox_comes_from(monkeypatch, capsys, on_path, apt, installed, said):
    packages = []
    monkeypatch.delenv(browsers.FIREFOX_SETTING, raising=False)
    monkeypatch.setattr(browsers.shutil, "which", lambda name: name if name in on_path else None)
    monkeypatch.setattr(browsers, "_has_apt", lambda: apt)
    monkeypatch.setattr(browsers, "_install", packages.append)
    browsers.provide_firefox()
    assert (packages, capsys.readouterr().out) == (installed, said)


@pytest.mark.parametrize("folder", [EXTENSION, EXTENSION / "web-ext"], ids=lambda folder: folder.name)
def test_the_lock_file_names_no_registry(folder):
    packages = json.loads((folder / "package-lock.json").read_text("utf-8"))["packages"]
    assert [name for name, entry in packages.items() if "resolved" in entry] == []


def test_a_key_added_for_chromium_reaches_firefox():
    firefox = manifest.for_firefox({**manifest.for_chromium(), "optional_permissions": ["downloads"]})
    assert firefox["optional_permissions"] == ["downloads"]
    assert firefox["sidebar_action"]["default_panel"] == "panel.html"
    assert not {"side_panel", "minimum_chrome_version"} & set(firefox)


@built
@each_build
def test_the_zip_is_the_unpacked_extension_and_asks_for_no_site(folder):
    with zipfile.ZipFile(archive_of(folder)) as archive:
        files = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
        assert set(archive.namelist()) == files
        described = json.loads(archive.read("manifest.json"))
    assert described["version"] == VERSION
    assert set(described["permissions"]) - {"sidePanel"} == {
        "activeTab",
        "declarativeNetRequestWithHostAccess",
        "scripting",
        "storage",
        "unlimitedStorage",
    }
    assert not {"host_permissions", "content_scripts", "externally_connectable"} & set(described)
    assert ("sidePanel" in described["permissions"]) == ("pyodide/snapshot.bin" in files) == (folder == UNPACKED)


@built
def test_the_zip_depends_on_no_time_or_file_mode(tmp_path):
    copy = shutil.copytree(UNPACKED_FIREFOX, tmp_path / "firefox")
    os.utime(copy / "panel.js", (1e9, 1e9))
    (copy / "panel.js").chmod(0o700)
    write_archive(copy)
    assert archive_of(copy).read_bytes() == archive_of(UNPACKED_FIREFOX).read_bytes()


@built
@each_build
def test_no_path_of_this_machine_is_built_in(folder):
    here = str(EXTENSION).encode(), str(ROOT / "py").encode(), str(ROOT / ".cache").encode()
    contents = {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    for path in folder.rglob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            contents |= {name: archive.read(name) for name in archive.namelist()}
    assert [name for name, data in contents.items() if any(path in data for path in here)] == []


@pytest.mark.parametrize(("module", "passes"), [("node_modules/library/index.js", True), ("src/ours.ts", False)])
def test_mozillas_linter_may_warn_only_about_libraries(tmp_path, capsys, module, passes):
    described = manifest.for_firefox(manifest.for_chromium())
    shutil.copytree(EXTENSION / "static", tmp_path, dirs_exist_ok=True)
    (tmp_path / "manifest.json").write_text(json.dumps(described))
    bundle = (
        f"// node_modules/first/index.js\n// src/second.ts\n// {module}\ndocument.body.innerHTML = location.hash;\n"
    )
    (tmp_path / "background.js").write_text(bundle)
    assert addon_lint.passes(tmp_path) == passes
    assert ("background.js:4: UNSAFE_VAR_ASSIGNMENT" in capsys.readouterr().out) != passes


@built
@each_build
def test_a_build_carries_the_licence_of_all_that_it_bundles(folder):
    parts = {part.split()[0]: part for part in (folder / "LICENSES.txt").read_text("utf-8").split("=" * 78)}
    bundled = json.loads((EXTENSION / "package.json").read_text("utf-8"))["dependencies"]
    for name in ("Citelens", *bundled, "pypdf", "publicsuffixlist", "charset_normalizer"):
        assert any(word in parts[name] for word in ("Copyright", "Licen")), name
