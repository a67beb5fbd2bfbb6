"""The linters, type checkers and tests."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from citelens_build import extension
from citelens_build.browsers import find_browser, provide_firefox
from citelens_build.paths import EXTENSION, ROOT, VENV_PYTHON
from citelens_build.steps import outcome, say, succeeds


def run_all(pytest_arguments: list[str]) -> bool:
    """Build, then run every check, even after one fails, so that one run shows all that is wrong."""
    with ThreadPoolExecutor() as pool:
        browsers = pool.submit(_provide_browsers)
        extension.build()
        failed = _lint()
        browsers.result()
    say("== pytest")
    # Browser tests often wait, hence the extra worker. They lie together, so an idle worker takes some from a busy one.
    workers = ("-n", str(min((os.cpu_count() or 1) + 1, 4)), "--dist", "worksteal")
    failed += ["pytest"] * (not succeeds(VENV_PYTHON, "-m", "pytest", "-q", *workers, *pytest_arguments))
    say(f"Failed: {', '.join(failed)}" if failed else "All checks passed.")
    return not failed


def _provide_browsers() -> None:
    """Before several test processes look for one at once."""
    find_browser()
    provide_firefox()


def _lint() -> list[str]:
    """The names of the checks that failed."""
    python = (VENV_PYTHON, "-m")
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
    return failed
