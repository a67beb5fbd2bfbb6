"""Drives the built extension in a headless browser that can reach no network. Tests and the benchmark use it too."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import (
    BrowserContext,
    CDPSession,
    FilePayload,
    Page,
    Playwright,
    Route,
    Worker,
    sync_playwright,
)

from citelens_build.browsers import find_browser, loading_flag
from citelens_build.paths import UNPACKED

TIMEOUT_MS = 60_000
SETTLED = "main[aria-busy=false]:not([data-state=needs-click])"
_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)
# The page's own scripts and styles stay off, so that it holds exactly what was saved.
INERT = {"content-security-policy": "default-src 'none'; style-src 'unsafe-inline'"}


class Driver:
    """One browser with the extension loaded."""

    def __init__(self, context: BrowserContext) -> None:
        assert context.browser is not None
        self.context = context
        self.session = context.browser.new_browser_cdp_session()
        self._background = next(iter(context.service_workers), None) or context.wait_for_event("serviceworker")
        self.extension_id = self._background.url.split("/")[2]
        self.panel: Page | None = None
        self.pressed_at = 0.0  # seconds since the epoch
        # A press that comes before the listener is lost.
        deadline = time.monotonic() + TIMEOUT_MS / 1000
        while not self._background.evaluate("globalThis.chrome?.action?.onClicked.hasListeners()"):
            if time.monotonic() > deadline:
                raise TimeoutError("The extension's background script did not start.")
            time.sleep(0.02)

    @property
    def background(self) -> Worker:
        """Started again if it has stopped, since a call to it would then wait for ever.

        Chromium's process for it sometimes crashes when Playwright attaches to a panel that is just opening.
        """
        self._workers.send("ServiceWorker.startWorker", {"scopeURL": self.address("")})
        return self._background

    @cached_property
    def _workers(self) -> CDPSession:
        session = self.context.new_cdp_session(self.context.pages[0])
        session.send("ServiceWorker.enable")
        return session

    def address(self, name: str) -> str:
        return f"chrome-extension://{self.extension_id}/{name}"

    def open(self, url: str, html: str | None = None) -> Page:
        """A new tab at `url`. With `html`, that is served there and every other request of the tab is aborted."""
        page = self.context.new_page()

        def serve(route: Route) -> None:
            if route.request.is_navigation_request() and route.request.frame == page.main_frame:
                route.fulfill(body=html, content_type="text/html; charset=utf-8", headers=INERT)
            else:
                route.abort()

        if html is not None:
            page.route("**/*", serve)
        page.goto(url)
        return page

    def press(self, page: Page) -> Page:
        """Press the real toolbar button on a tab, and return the panel at once."""
        if self.panel is None or self.panel.is_closed():
            with self.context.expect_page() as opened:
                self.trigger(page)
            self.panel = opened.value
        else:
            self.trigger(page)
        return self.panel

    def trigger(self, page: Page) -> None:
        """The press alone, whatever it opens."""
        page.bring_to_front()
        targets = self.session.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
        tabs = [target for target in targets if target["url"] == page.url]
        if len(tabs) != 1:
            raise LookupError(f"{len(tabs)} tabs are at {page.url}, so the one to press on is unclear.")
        self.pressed_at = time.time()
        self.session.send("Extensions.triggerAction", {"id": self.extension_id, "targetId": tabs[0]["targetId"]})

    def read(self, page: Page) -> Page:
        """Press the button on a tab that has not been read yet, and wait for the panel to show the outcome."""
        if self.panel and not self.panel.is_closed():
            self.panel.wait_for_selector("main[data-state=needs-click]")
        panel = self.press(page)
        panel.wait_for_selector(SETTLED)
        return panel

    def close_panel(self) -> None:
        if self.panel and not self.panel.is_closed():
            with self.panel.expect_event("close"):
                self.panel.evaluate("setTimeout(() => window.close())")


def export_json(panel: Page) -> bytes:
    button = panel.get_by_role("button", name="Export JSON", exact=True)
    if not button.count():
        raise LookupError(f"There is nothing to export. The panel says: {panel.locator('main').text_content()}")
    with panel.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def import_library(page: Page, data: bytes, timeout_ms: float = TIMEOUT_MS) -> str:
    """Import a file on the library page, and return what its dialog says of that. The dialog stays open."""
    file: FilePayload = {"name": "library.jsonl", "mimeType": "application/jsonl", "buffer": data}
    page.locator(".top input[type=file]").set_input_files(file)
    return page.locator("dialog [role=status]:has(p)").inner_text(timeout=timeout_ms)


@contextmanager
def playwright_with_panels() -> Iterator[Playwright]:
    os.environ["PW_CHROMIUM_ATTACH_TO_OTHER"] = "1"  # makes the side panel a Page
    with sync_playwright() as playwright:
        yield playwright


@contextmanager
def launch(
    playwright: Playwright, extension: Path | None = UNPACKED, flags: tuple[str, ...] = (), profile: Path | None = None
) -> Iterator[Driver]:
    """A `profile` folder outlasts the browser, so that it can be started again with what it stored.

    With no `extension`, it is the one that the profile has installed.
    """
    loading = (f"--disable-extensions-except={extension}", loading_flag(extension)) if extension else ()
    with TemporaryDirectory(prefix="citelens-", ignore_cleanup_errors=True) as temporary:
        context = playwright.chromium.launch_persistent_context(
            profile or temporary,
            executable_path=find_browser(),
            headless=True,
            no_viewport=True,
            args=[*_FLAGS, *flags, "--window-size=1280,900", *loading],
            ignore_default_args=None if extension else ["--disable-extensions", "--disable-default-apps"],
        )
        try:
            context.set_default_timeout(TIMEOUT_MS)
            yield Driver(context)
        finally:
            context.close()
