"""The linters, type checkers and tests."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from citelens_build import extension
from citelens_build.browsers import find_browser, provide_firefox
from citelens_build.paths import EXTENSION, ROOT, VENV_PYTHON
from citelens_build.steps import outcome, say, succeeds

_PYTHON = (VENV_PYTHON, "-m")
_Checks = dict[str, tuple[Path, tuple[str | Path, ...]]]
_OF_SOURCE: _Checks = {
    "mypy": (ROOT, (*_PYTHON, "mypy", "py", "build.py")),
    "ruff check": (ROOT, (*_PYTHON, "ruff", "check", ".")),
    "ruff format": (ROOT, (*_PYTHON, "ruff", "format", "--check", ".")),
    "import direction": (ROOT, (VENV_PYTHON.with_name(f"lint-imports{VENV_PYTHON.suffix}"), "--no-cache")),
}
_OF_BUILD: _Checks = {
    "web-ext lint": (ROOT, (*_PYTHON, "citelens_build.addon_lint")),
    "biome": (EXTENSION, ("npm", "run", "--silent", "lint")),
    "tsc": (EXTENSION, ("npm", "run", "--silent", "types")),
    "TypeScript unit tests": (EXTENSION, ("npm", "run", "--silent", "test")),
}


def run_all(pytest_arguments: list[str]) -> bool:
    """Build, then run every check, even after one fails, so that one run shows all that is wrong."""
    failed = []
    with ThreadPoolExecutor() as pool:

        def start(checks: _Checks) -> dict[str, Future[tuple[bool, str]]]:
            return {name: pool.submit(outcome, *command, cwd=folder) for name, (folder, command) in checks.items()}

        browsers, running = pool.submit(_provide_browsers), start(_OF_SOURCE)
        extension.build()
        for name, check in (running | start(_OF_BUILD)).items():
            passed, said = check.result()
            say(f"== {name}\n{said}".rstrip())
            failed += [name] * (not passed)
        browsers.result()
    say("== pytest")
    # Browser tests often wait, hence the extra worker. They lie together, so an idle worker takes some from a busy one.
    workers = ("-n", str(min((os.cpu_count() or 1) + 1, 4)), "--dist", "worksteal")
    failed += ["pytest"] * (not succeeds(*_PYTHON, "pytest", "-q", *workers, *pytest_arguments))
    say(f"Failed: {', '.join(failed)}" if failed else "All checks passed.")
    return not failed


def _provide_browsers() -> None:
    """Before several test processes look for one at once."""
    find_browser()
    provide_firefox()
