"""Time and memory of `add`, `report` and `export` on invented libraries.

Usage: .venv/bin/python tests/bench/library_scale.py [FOLDER] [ANSWERS ...]

Each prompt is put to four engines in five weeks. An answer has 5.5 citations and 3 more retrieved pages on average,
from 20,000 sites with Zipf's distribution. A FOLDER keeps the inputs for the next run. Needs a POSIX system.
CITELENS_RELEASE may name a built checkout of an earlier version, which is then measured too.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import accumulate, islice, product
from pathlib import Path

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ("", "helpers"))

from libraries import answer, command, write

SITES = range(20_000)
WEIGHTS = list(accumulate(1 / (rank + 1) for rank in SITES))
ENGINES = ("chatgpt", "perplexity", "claude", "google-ai-overview")
DAYS = ("2026-11-02", "2026-11-09", "2026-11-16", "2026-11-23", "2026-11-30")
CUT = (250, 1000)
ROUNDS = 3  # of a report, whose best counts


def records():
    chance = random.Random(1)
    for prompt in range(10**9):
        sites = chance.choices(SITES, cum_weights=WEIGHTS, k=30)
        pages = [f"www.site-{site}.com/guides/how-to-brew-{chance.randrange(500)}" for site in sites]
        for day, engine in product(DAYS, ENGINES):
            yield answer(
                *chance.choices(pages, k=chance.randrange(12)),
                prompt=f"Which tea suits occasion number {prompt}?",
                engine=engine,
                day=day,
                retrieved=chance.choices(pages, k=3),
                organic=pages[:8] if engine.startswith("google") else (),
                queries=[f"tea for occasion {prompt}"],
                words=f"As far as tasters at many different shops could tell, the tea of batch {chance.random()}",
            )


def cut_records():
    """Runs of one prompt that open alike, and stop at a limit on their length."""
    for run in range(10**9):
        words = f"Here is what I found about the teas that you asked for. Garden {run}"
        yield answer(f"www.site-{run}.com/tea", words=words, unfinished=True)


def measure(arguments):
    """Its time, its CPU time, and the megabytes of its largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def written(path, made, size):
    return path if path.exists() else write(path, islice(made(), size))


def measure_all(programs, folder, size):
    inputs = written(folder / f"{size}.jsonl", records, size)
    libraries = {folder / f"{size}-{number}.db": program for number, program in enumerate(programs)}

    def run(name, *arguments, rounds=1):
        """The versions take turns, so that a slow spell of the machine falls on both."""
        commands = [[*program, *arguments, "-l", library] for library, program in libraries.items()]
        best = map(min, zip(*(list(map(measure, commands)) for _ in range(rounds)), strict=True))
        print(f"  {name:<18}", *("{:7.1f} s, {:6.1f} s of CPU, {:4.0f} MB".format(*x) for x in best), flush=True)

    def add(name, *arguments):
        for library in libraries:
            library.unlink(missing_ok=True)
        run(name, "add", *arguments)

    for count in CUT:
        add(f"add {count:,} cut", written(folder / f"cut-{count}.jsonl", cut_records, count))
    add("add", inputs, "--jobs=2")
    run("add again", "add", inputs)
    named, rounds = ("--own=site-9.com", "--rival=site-5.com"), ROUNDS if size <= 100_000 else 1
    for name in ("table", "json", "csv", "html"):
        run(f"report as {name}", "report", "-f", name, *named, rounds=rounds)
    run("search", "library", "list", "occasion number 77?")
    run("export", "library", "export")
    run("export as Parquet", "library", "export", "-f", "parquet", "-o", folder / "tables")
    print("  MB on disk:", *(f"{library.stat().st_size / 1e6:.0f}" for library in libraries))


def main(folder, sizes):
    programs = {"this version": command()}
    if release := os.environ.get("CITELENS_RELEASE"):
        programs["the release"] = [Path(release, ".venv/bin/citelens")]
    for size in sizes:
        print(f"{size:,} answers: {', then '.join(programs)}")
        measure_all(programs.values(), folder, size)


if __name__ == "__main__":
    kept = [Path(each) for each in sys.argv[1:] if not each.isdigit()]
    with tempfile.TemporaryDirectory() as temporary:
        main(kept[0] if kept else Path(temporary), [int(x) for x in sys.argv[1:] if x.isdigit()] or [10_000, 100_000])
