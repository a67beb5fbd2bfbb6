"""The virtual environment and the npm packages. Uses only the standard library, since nothing else is there yet."""

import re
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from citelens_build.paths import CONSTRAINTS, EXTENSION, ROOT, VENV, VENV_PYTHON
from citelens_build.steps import BuildError, refresh, run, say

OLDEST_NODE = 20
# The extras that come where they have wheels, and what a user goes without otherwise.
OPTIONAL = {"models": "--model", "parquet": "the export to Parquet", "lab": "citelens lab geo"}

_PROJECT = ROOT / "pyproject.toml"
_PIP_INSTALL = (str(VENV_PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check", "-c", CONSTRAINTS.name)
_NO_WHEEL = re.compile("No matching distribution|ResolutionImpossible")


def set_up(*, for_tests: bool) -> None:
    _check_node()
    with ThreadPoolExecutor() as pool:
        node_packages = pool.submit(provide_node_packages, EXTENSION)
        if not VENV_PYTHON.exists():
            _make_venv()
        refresh(VENV / "citelens.stamp", [_PROJECT, CONSTRAINTS], _install_python_packages)
        if for_tests:
            refresh(VENV / "citelens-dev.stamp", [_PROJECT, CONSTRAINTS], _install_test_tools)
        node_packages.result()


def provide_node_packages(folder: Path) -> None:
    stamp = folder / "node_modules" / "citelens.stamp"
    refresh(stamp, [folder / "package-lock.json"], lambda: _install_node_packages(folder))


def inside_venv() -> bool:
    return Path(sys.prefix).resolve() == VENV.resolve()


def _check_node() -> None:
    node = shutil.which("node")
    version = subprocess.run([node, "--version"], capture_output=True, text=True, check=False).stdout if node else ""
    major = re.match(r"v(\d+)", version)
    if not major or int(major[1]) < OLDEST_NODE:
        found = version.strip() or "none"
        raise BuildError(f"The build needs Node.js {OLDEST_NODE} or newer (found: {found}). See https://nodejs.org.")


def _make_venv() -> None:
    say("Making .venv")
    try:
        run(sys.executable, "-m", "venv", VENV)
    except BuildError:
        # Half an environment would pass for a whole one next time.
        VENV_PYTHON.unlink(missing_ok=True)
        raise


def _install_python_packages() -> None:
    say("Installing the Python packages")
    run(*_PIP_INSTALL, "--editable", ".[build]")
    for extra in OPTIONAL:
        install_optional(extra)


def install_optional(extra: str) -> None:
    """Only from wheels: to compile these takes long, and tools that few have."""
    packages = tomllib.loads(_PROJECT.read_text("utf-8"))["project"]["optional-dependencies"][extra]
    command = [*_PIP_INSTALL, "--no-compile", "--only-binary", ":all:", *packages]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace", check=False)
    if not done.returncode:
        return
    # pip ends with the same words when it could not reach the index, and then the next build must try again.
    if not _NO_WHEEL.search(done.stderr) or "Retrying" in done.stderr:
        raise BuildError(f"{done.stderr}The extra [{extra}] could not be installed.")
    say(
        f"Skipped the extra [{extra}], which lacks a wheel for this Python and system. Only {OPTIONAL[extra]} needs it."
    )


def _install_test_tools() -> None:
    say("Installing the Python packages for the tests")
    run(*_PIP_INSTALL, "--no-compile", "--editable", ".[dev]")  # the tests import little of these large packages


def _install_node_packages(folder: Path) -> None:
    say(f"Installing the npm packages in {folder.relative_to(ROOT)}")
    run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error", cwd=folder)
