import pytest

from citelens_build.driver import playwright_with_panels
from citelens_build.paths import UNPACKED

pytest.register_assert_rewrite("e2e.chat", "e2e.checking", "e2e.library", "e2e.live")

import loopback  # noqa: E402
from e2e import chat, checking  # noqa: E402
from e2e.live import Live  # noqa: E402 (after its assertions are registered for rewriting)
from e2e.sites import prepare, serve  # noqa: E402
from e2e.thrifty import keep_warm, launch  # noqa: E402


# Not per session: while Playwright runs, no other test in the process can start an event loop.
@pytest.fixture(scope="module")
def playwright():
    if not UNPACKED.is_dir():
        pytest.fail("The extension is not built. Run: python build.py", pytrace=False)
    with playwright_with_panels() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright, request):
    """In a module that uses `live` or `web`, hosts lead to its loopback server. Elsewhere none can be reached."""
    flags = request.getfixturevalue("sites").flags if "live" in request.fixturenames else ()
    if "web" in request.fixturenames:
        flags = checking.flags(request.getfixturevalue("source_site"))
    with launch(playwright, flags=flags) as started:
        keep_warm(started)
        started.context.add_init_script(chat.COUNT_TIMERS)
        yield started


@pytest.fixture(scope="session")
def imitations(tmp_path_factory):
    return prepare(tmp_path_factory.mktemp("imitations"))


@pytest.fixture(scope="module")
def sites(imitations):
    with serve(imitations) as serving:
        yield serving


@pytest.fixture
def live(driver, sites):
    """The browser on the imitated sites. It holds no optional permission when a test starts."""
    sites.reset()
    live = Live(driver, sites)
    yield live
    sites.go_on.set()
    if origins := live.granted():
        driver.background.evaluate("(origins) => chrome.permissions.remove({origins})", origins)


@pytest.fixture(scope="module")
def source_site():
    with loopback.serving() as site:
        yield site


@pytest.fixture
def web(driver, source_site):
    """The browser on a site of sources, with no panel open, nothing kept, no setting and no optional permission."""
    source_site.routes, source_site.requests = {}, []
    web = checking.Web(driver, source_site)
    yield web
    driver.close_panel()
    driver.context.clear_cookies()
    driver.background.evaluate(
        """async (origins) => {
          await Promise.all([chrome.permissions.remove({origins}), chrome.storage.local.clear()]);
          for (const name of ["checks", "library"])
            await new Promise((done) => (indexedDB.deleteDatabase(name).onsuccess = done));
        }""",
        web.granted(),
    )


@pytest.fixture
def driver(browser):
    """The module's browser. Its panel stays open between tests, but their tabs do not."""
    before = set(browser.context.pages)
    errors = []

    def note(error):
        errors.append(error.error)

    browser.context.on("weberror", note)
    yield browser
    browser.context.remove_listener("weberror", note)
    for page in set(browser.context.pages) - before - {browser.panel}:
        page.close()
    if browser.panel and not browser.panel.is_closed():
        browser.panel.keyboard.press("Escape")
        while (back := browser.panel.locator(".header [aria-label^=Back]")).count():
            back.click()
    assert errors == []
