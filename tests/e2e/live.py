"""A browser on the imitated sites, and what its user does there."""

from e2e.chat import expect, exported
from e2e.sites import CHATGPT

POPUPS = "[role=dialog], [role=tooltip], [data-testid=screen-threadFlyOut]"


class Live:
    def __init__(self, driver, sites):
        self.driver, self.sites = driver, sites

    def open(self, url, turns, **options):
        self.sites.turns, self.sites.options = turns, options
        page = self.driver.open(url)
        page.locator("[data-turn-key]" if url == CHATGPT else ".prose").first.wait_for()
        return page

    def read(self, url, turns, **options):
        page = self.open(url, turns, **options)
        return page, self.driver.read(page)

    def agree_to(self, *origins):
        """Headless, no prompt can be answered. After this the browser grants a request without one."""
        settings = self.driver.open("chrome://extensions/strings.m.js")  # has the API, and nothing to draw
        for origin in origins:
            settings.evaluate(
                "(given) => chrome.developerPrivate.addHostPermission(...given)", [self.driver.extension_id, origin]
            )
        settings.close()

    def granted(self):
        return sorted(self.driver.background.evaluate("chrome.permissions.getAll()")["origins"])


def offer(panel, name):
    return panel.locator(".recovery").get_by_role("button", name=name)


def from_menu(panel, name):
    panel.get_by_role("button", name="More actions").click()
    panel.get_by_role("menuitem", name=name).click()


def expect_outcome(panel, words):
    expect(panel.locator(".outcome")).to_contain_text(words)


def expect_totals(panel, words):
    expect(panel.locator("main[aria-busy=false] .totals")).to_have_text(words)


def cited(panel):
    """Each exported answer's citations' addresses."""
    return [[citation["url"] for citation in answer["citations"]] for answer in exported(panel)["answers"]]


def routes(panel):
    return {source["route"] for answer in exported(panel)["answers"] for source in answer["sources"]}


def expect_unharmed(page):
    expect(page.locator(POPUPS)).to_have_count(0)
    assert page.evaluate("misdeeds") == []
