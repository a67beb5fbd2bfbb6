"""The commands of build.py."""

import compileall
import subprocess
import sys
from pathlib import Path

from citelens_build.environment import inside_venv, set_up
from citelens_build.paths import CORE, ROOT, VENV_PYTHON
from citelens_build.steps import BuildError, say, succeeds

COMMANDS = ("build", "run", "test", "bench", "images")


def main(arguments: list[str], usage: str) -> int:
    command, *rest = arguments or ["build"]
    if command not in COMMANDS:
        say(usage)
        return 0 if command in ("-h", "--help") else 2
    try:
        set_up(for_tests=command in ("test", "bench"))
        if not inside_venv():
            return subprocess.run([VENV_PYTHON, ROOT / "build.py", *arguments], check=False).returncode
        return 0 if _perform(command, rest) else 1
    except BuildError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _perform(command: str, arguments: list[str]) -> bool:
    # These import packages that only the virtual environment has.
    from citelens_build import checks, demo, extension, images

    compileall.compile_dir(CORE, quiet=1)  # as pip does for an ordinary install, but not for an editable one
    if command == "test":
        return checks.run_all(arguments)
    extension.build()
    if command == "run":
        demo.show()
    elif command == "bench":
        return succeeds(VENV_PYTHON, ROOT / "tests" / "bench" / "speed.py", *arguments, cwd=Path.cwd())
    elif command == "images":
        images.draw_icons()
        extension.build()
        images.take_screenshots()
    return True
