"""Time the library page on a large invented library: opening it in a new browser, and what is done there next."""

import argparse
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from citelens_build.driver import import_library, launch, playwright_with_panels
from citelens_build.sample_library import export_file

TARGET_MS = 2000
IDLE_MS = 2000  # lets the browser finish its own start
REPORT, LIST = ".report[aria-busy=false] table", ".answers[aria-busy=false] .listed"
# Resolves after the frame that first shows the report, with the time since the navigation began.
NOTE_REPORT = f"""
  window.reported = new Promise((done) => new MutationObserver((_, observer) => {{
    if (!document.querySelector("{REPORT}")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now())));
  }}).observe(document, {{ subtree: true, childList: true, attributes: true }}));
"""


def timed(action, page=None, until=None):
    start = time.perf_counter()
    action()
    if until:
        page.locator(until).first.wait_for()
    return (time.perf_counter() - start) * 1000


def processor_ms(driver):
    """Summed over the browser's processes. Other load on the machine changes it far less than the time taken."""
    return 1000 * sum(each["cpuTime"] for each in driver.session.send("SystemInfo.getProcessInfo")["processInfo"])


def fill(playwright, profile, data):
    with launch(playwright, profile=profile) as driver:
        page = driver.open(driver.address("library.html"))
        return timed(lambda: print(import_library(page, data, timeout_ms=0)))


def visit(playwright, profile):
    with launch(playwright, profile=profile) as driver:
        driver.context.add_init_script(NOTE_REPORT)
        page = driver.open("about:blank")
        page.wait_for_timeout(IDLE_MS)
        idle = processor_ms(driver)
        page.goto(driver.address("library.html"))
        times = {"open to report": page.evaluate("window.reported"), "its processor time": processor_ms(driver) - idle}
        engine = page.locator(".report .toggles button", has_text="Claude")
        times["filter by engine"] = timed(engine.click, page, ".report[aria-busy=false] .scope h2:has-text('Claude')")
        times["a figure's answers"] = timed(page.locator("#table-sites td a").first.click, page, LIST)
        page.evaluate("location.hash = 'answers'")
        page.wait_for_selector(".answers[aria-busy=false] .filters .toggles button:nth-child(2)")
        search = page.locator("[type=search]")
        times["first search"] = timed(lambda: search.fill("oolong"), page, ".matches h2:has-text('oolong')")
        with page.expect_download():
            times["export"] = timed(page.locator(".top button", has_text="Export").click, page, ".snack span")
        return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--profile", type=Path, help="a folder that keeps the library for another run")
    options = parser.parse_args()
    with TemporaryDirectory() as folder, playwright_with_panels() as playwright:
        profile = options.profile or Path(folder) / "profile"
        if not profile.exists():
            data = export_file(options.answers, prompts=100)
            print(f"import of {len(data) / 1e6:.0f} MB: {fill(playwright, profile, data) / 1000:.1f} s")
        runs = [visit(playwright, profile) for _ in range(options.runs)]
    print(
        f"{options.answers:,} answers, medians of {options.runs} runs; the target for opening is about {TARGET_MS} ms"
    )
    for name in runs[0]:
        times = [run[name] for run in runs]
        print(f"{name:20}{statistics.median(times):6.0f} ms  ({min(times):.0f} to {max(times):.0f})")


if __name__ == "__main__":
    main()
