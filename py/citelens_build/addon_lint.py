"""Mozilla's `web-ext lint` on dist/firefox. Any error fails, and so does a warning about our own code."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from citelens_build.environment import provide_node_packages
from citelens_build.paths import EXTENSION, UNPACKED_FIREFOX
from citelens_build.steps import BuildError, say

Finding = dict[str, Any]

_PACKAGE = EXTENSION / "web-ext"
_WEB_EXT = _PACKAGE / "node_modules" / "web-ext" / "bin" / "web-ext.js"
_PYODIDE = ("pyodide/pyodide.mjs", "pyodide/pyodide.asm.mjs")
# esbuild heads each module of a bundle with its path.
_MODULE_HEADING = re.compile(r" *// (src|node_modules)/\S+")


def passes(folder: Path) -> bool:
    report = _lint(folder)
    ours = [warning for warning in report["warnings"] if not _in_library(folder, warning)]
    for finding in report["errors"] + ours:
        place = ":".join(str(finding[key]) for key in ("file", "line") if finding.get(key))
        say(f"{place}: {finding['code']}: {finding['message']}")
    theirs = len(report["warnings"]) - len(ours)
    say(f"{len(report['errors'])} errors, {len(ours)} warnings in our code, {theirs} in bundled libraries")
    return not report["errors"] and not ours


def _lint(folder: Path) -> dict[str, list[Finding]]:
    provide_node_packages(_PACKAGE)
    command = ["node", str(_WEB_EXT), "lint", "--no-config-discovery", "--output=json", f"--source-dir={folder}"]
    offline = {**os.environ, "NO_UPDATE_NOTIFIER": "1"}
    finished = subprocess.run(command, capture_output=True, encoding="utf-8", env=offline, check=False)
    try:
        report: dict[str, list[Finding]] = json.loads(finished.stdout)
    except ValueError:
        raise BuildError(f"web-ext lint gave no report:\n{finished.stdout}{finished.stderr}") from None
    return report


def _in_library(folder: Path, finding: Finding) -> bool:
    name = finding.get("file") or ""
    if name in _PYODIDE or name.startswith("vendor/"):
        return True
    if not name.endswith(".js") or not finding.get("line"):
        return False
    above = (folder / name).read_text("utf-8").split("\n")[: finding["line"]]
    heading = next(filter(None, map(_MODULE_HEADING.fullmatch, reversed(above))), None)
    return heading is not None and heading[1] == "node_modules"


if __name__ == "__main__":
    sys.exit(0 if passes(UNPACKED_FIREFOX) else 1)
