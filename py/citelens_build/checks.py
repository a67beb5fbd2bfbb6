"""The linters, type checkers and tests."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from citelens_build.browsers import find_browser, provide_firefox
from citelens_build.paths import EXTENSION, ROOT, VENV_PYTHON
from citelens_build.steps import outcome, say, succeeds


def run_all(pytest_arguments: list[str]) -> bool:
    """Run every check, even after one fails, so that one run shows all that is wrong."""
    find_browser()  # installs one now, before several test processes look for it at once
    provide_firefox()
    python = (VENV_PYTHON, "-m")
    # Browser tests often wait, hence the extra worker. They lie together, so an idle worker takes some from a busy one.
    workers = ("-n", str(min((os.cpu_count() or 1) + 1, 4)), "--dist", "worksteal")
    checks: dict[str, tuple[Path, tuple[str | Path, ...]]] = {
        "ruff check": (ROOT, (*python, "ruff", "check", ".")),
        "ruff format": (ROOT, (*python, "ruff", "format", "--check", ".")),
        "mypy": (ROOT, (*python, "mypy", "py", "build.py")),
        "import direction": (ROOT, (VENV_PYTHON.with_name(f"lint-imports{VENV_PYTHON.suffix}"), "--no-cache")),
        "biome": (EXTENSION, ("npm", "run", "--silent", "lint")),
        "tsc": (EXTENSION, ("npm", "run", "--silent", "types")),
        "TypeScript unit tests": (EXTENSION, ("npm", "run", "--silent", "test")),
        "web-ext lint": (ROOT, (*python, "citelens_build.addon_lint")),
    }
    failed = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = pool.map(lambda check: outcome(*check[1], cwd=check[0]), checks.values())
        for name, (passed, said) in zip(checks, outcomes, strict=True):
            say(f"== {name}\n{said}".rstrip())
            failed += [name] * (not passed)
    say("== pytest")
    failed += ["pytest"] * (not succeeds(*python, "pytest", "-q", *workers, *pytest_arguments))
    say(f"Failed: {', '.join(failed)}" if failed else "All checks passed.")
    return not failed
