"""The linters, type checkers and tests."""

import json
import os
import subprocess
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from citelens_build import extension
from citelens_build.browsers import find_browser, provide_firefox
from citelens_build.paths import EXTENSION, ROOT, VENV_PYTHON
from citelens_build.steps import outcome, say, succeeds

_PYTHON = (VENV_PYTHON, "-m")
_FAILED = ROOT / ".pytest_cache" / "v" / "cache" / "lastfailed"
_IN_A_BROWSER, _MOST_TRIED_AGAIN = ("tests/e2e/", "tests/firefox/"), 3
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
    failed += ["pytest"] * (not _tests_pass(pytest_arguments))
    say(f"Failed: {', '.join(failed)}" if failed else "All checks passed.")
    return not failed


def _tests_pass(arguments: list[str]) -> bool:
    """A few browser tests get a second try in a fresh browser, since one that is being driven can crash."""
    _FAILED.unlink(missing_ok=True)
    # Browser tests often wait, hence the extra worker. They lie together, so an idle worker takes some from a busy one.
    workers = ("-n", str(min((os.cpu_count() or 1) + 1, 4)), "--dist", "worksteal")
    code = subprocess.run([*_PYTHON, "pytest", "-q", *workers, *arguments], cwd=ROOT, check=False).returncode
    if code != 1:  # any other failure may have left tests out
        return not code
    names = list(json.loads(_FAILED.read_bytes())) if _FAILED.exists() else []
    if not 0 < len(names) <= _MOST_TRIED_AGAIN or not all(name.startswith(_IN_A_BROWSER) for name in names):
        return False
    say(f"== These failed, and are tried once more: {', '.join(names)}")
    return succeeds(*_PYTHON, "pytest", "-q", "--last-failed", *arguments)


def _provide_browsers() -> None:
    """Before several test processes look for one at once."""
    find_browser()
    provide_firefox()
