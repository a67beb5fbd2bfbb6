"""What a user does to save answers and look at the library, and ways to see what is stored."""

import json

from citelens_build.driver import import_library
from citelens_build.paths import EXTENSION
from e2e.chat import expect
from e2e.checking import button

AXE = EXTENSION / "node_modules" / "axe-core" / "axe.min.js"
# The whole database as JSON, or null if there is none.
DUMP = """async () => {
  if (!(await indexedDB.databases()).some(({ name }) => name === "library")) return null;
  const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
  const database = await result(indexedDB.open("library"));
  const stores = {};
  for (const name of database.objectStoreNames) {
    const store = database.transaction(name).objectStore(name);
    const indexes = [...store.indexNames].map((each) => store.index(each));
    const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
    stores[name] = {
      keyPath: store.keyPath,
      indexes: indexes.map(({ name, keyPath, multiEntry }) => ({ name, keyPath, multiEntry })),
      entries: keys.map((key, index) => [key, values[index]]),
    };
  }
  database.close();
  return { version: database.version, stores };
}"""
LOAD = """async ({ version, stores }) => {
  const opening = indexedDB.open("library", version);
  opening.onupgradeneeded = () => {
    for (const [name, { keyPath, indexes, entries }] of Object.entries(stores)) {
      const store = opening.result.createObjectStore(name, { keyPath });
      for (const { name, keyPath, multiEntry } of indexes) store.createIndex(name, keyPath, { multiEntry });
      for (const [key, value] of entries) store.put(value, keyPath ? undefined : key);
    }
  };
  await new Promise((done) => (opening.onsuccess = done));
  opening.result.close();
}"""


def dump(driver):
    return driver.background.evaluate(DUMP)


def stored(driver):
    found = dump(driver)
    return [json.loads(row["observation"]) for _, row in found["stores"]["observations"]["entries"]] if found else []


def eventually(driver, is_so):
    """The stored observations, once `is_so` accepts them."""
    for _ in range(300):
        if is_so(found := stored(driver)):
            return found
        driver.context.pages[0].wait_for_timeout(100)
    raise AssertionError(f"The library holds {found}")


def save(panel, words="Saved to the library."):
    panel.locator(".save > button").first.click()
    expect(panel.locator(".toast")).to_contain_text(words)


def open_library(driver, view="report"):
    return driver.open(driver.address(f"library.html#{view}"))


def go(page, view):
    page.get_by_role("navigation", name="Views").get_by_role("link", name=view).click()


def imported(page, data):
    words = import_library(page, data)
    button(page, "Close").click()
    return words


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path().read_bytes()


def table(page, name):
    """The first line of each cell, by the row's first cell and the column's name."""
    expect(page.locator(f".report[aria-busy=false] #table-{name} table")).to_be_visible()
    head, *rows = page.locator(f"#table-{name} tr").evaluate_all(
        "(rows) => rows.map((row) => [...row.cells].map((cell) => (cell.querySelector('bdi') ?? cell).textContent))"
    )
    return {row[0]: dict(zip(head, row, strict=True)) for row in rows}


def expect_accessible(page, within="html"):
    expect(page.locator(".view:not([hidden]) :is([aria-busy=true], .loading)")).to_have_count(0)
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    for scheme, rules in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        options = {**rules, "resultTypes": ["violations"]}
        violations = page.evaluate("async (given) => (await axe.run(...given)).violations", [within, options])
        assert [(each["id"], [node["html"] for node in each["nodes"][:3]]) for each in violations] == []
