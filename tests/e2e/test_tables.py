"""A table that is dropped on the panel or on the library page."""

import citelens
from e2e.chat import GREEN, URL, expect, expect_state, exported, thread
from e2e.checking import button
from e2e.library import eventually, expect_accessible, imported, open_library, stored
from tables import ANSWERS, FERRY, as_csv, as_workbook

DOUBTFUL = as_csv(
    [["Question", "Answer", "Output", "URL", "Date"], ["When?", "Once.", "Twice [1].", FERRY, "03/04/2026"]], ";"
).encode()


def field(page, name):
    return page.get_by_role("combobox", name=name, exact=True)


def drop(page, name, data):
    make = """([name, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], name));
      return data;
    }"""
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(make, [name, list(data)])})


def test_the_panel_says_which_columns_it_took_and_asks_where_it_cannot_tell(driver):
    panel = driver.read(driver.open(URL, thread(GREEN)))
    drop(panel, "study.xlsx", workbook := as_workbook(ANSWERS))
    expect(panel.locator(".columns-taken")).to_contain_text("prompt “Prompt”, answer “Answer”, sources “Sources”")
    assert exported(panel) == citelens.read(workbook).to_dict()
    button(panel, "Change the columns").click()
    field(panel, "Engine").select_option(label="None")
    button(panel, "Read").click()
    expect(panel.locator(".columns-taken")).to_contain_text("sources “Sources”, date “Date”")

    drop(panel, "doubtful.csv", DOUBTFUL)
    expect(panel.get_by_text("Which column holds the answer: “Answer” or “Output”?")).to_be_visible()
    expect_accessible(panel)
    field(panel, "Answer").select_option(label="Output")
    button(panel, "Read").click()
    field(panel, "03/04/2026 is").select_option(label="Day first: 3 April")
    button(panel, "Read").click()
    expect_state(panel, "listed")
    assert exported(panel) == citelens.read(DOUBTFUL, columns={"answer": "Output"}, day_first=True).to_dict()


def test_the_library_takes_a_table_once_its_columns_are_confirmed_and_a_saved_page(driver):
    page = open_library(driver)
    expect(page.get_by_text("Your library is empty")).to_be_visible()
    for outcome in ("3 answers added.", "0 answers added, 3 already here."):
        drop(page, "study.csv", as_csv(ANSWERS).encode())
        dialog = page.get_by_role("dialog")
        expect(field(dialog, "Sources").locator("option:checked")).to_have_text("Sources")
        button(dialog, "Import").click()
        expect(dialog.get_by_role("status")).to_have_text(outcome)
        button(dialog, "Close").click()
    assert sorted(each["observed_at"][:10] for each in stored(driver)) == [row[2] for row in ANSWERS[1:]]
    assert imported(page, thread(GREEN).encode()) == "1 answer added."


def test_an_edited_row_replaces_its_earlier_version_or_is_asked_about(driver):
    def bring(word):
        rows = [["Prompt", "Engine", "Date", "Answer", "Sources"]]
        for number, engine in enumerate(("ChatGPT", "AI Overview", "Claude", "Claude")):
            text = " ".join(f"Boat {number} calls at pier {pier}." for pier in range(20))
            rows.append([f"Boat {number}?", engine, "2026-11-02", f"{word if number < 2 else ''} {text}", FERRY])
        drop(page, "boats.csv", as_csv(rows).encode())
        button(dialog, "Import").click()

    page = open_library(driver)
    expect(page.get_by_role("navigation", name="Views")).to_be_visible()
    dialog, before = page.get_by_role("dialog"), len(stored(driver))
    bring("Yse.")
    expect(dialog.get_by_role("status")).to_have_text("4 answers added.")
    button(dialog, "Close").click()
    bring("Yes.")
    expect(dialog.get_by_role("status")).to_contain_text("1 answer added, 1 corrected, 2 already here.Nearly")
    texts = [each["record"]["answers"][0]["text"][:11] for each in stored(driver)]
    assert (len(texts) - before, texts.count("Yes. Boat 0"), texts.count("Yse. Boat 0")) == (5, 1, 0)
    expect(dialog.get_by_role("status")).to_contain_text("“Boat 1?”")
    button(dialog, "Replace the earlier versions").click()
    expect(dialog.get_by_role("status")).to_have_text("0 answers added, 2 corrected, 2 already here.")
    assert not [each for each in stored(driver) if each["record"]["answers"][0]["text"].startswith("Yse.")]

    button(dialog, "Close").click()
    button(page, "Bin (2)").click()
    page.get_by_role("button", name="Restore").first.click()
    eventually(driver, lambda found: len(found) == before + 4 and "Yse." in str(found))
