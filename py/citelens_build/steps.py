"""Running programs, and skipping work whose inputs have not changed."""

import hashlib
import shutil
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path

from citelens_build.paths import ROOT


class BuildError(Exception):
    """A step failed. The message says what to do about it."""


def say(message: str) -> None:
    print(message, flush=True)


def succeeds(*command: str | Path, cwd: Path = ROOT) -> bool:
    return subprocess.run(_found(command), cwd=cwd, check=False).returncode == 0


def outcome(*command: str | Path, cwd: Path = ROOT) -> tuple[bool, str]:
    """Whether it succeeded, and what it printed, for a program that runs beside others."""
    done = subprocess.run(_found(command), cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    return done.returncode == 0, done.stdout.decode(errors="replace")


def _found(command: tuple[str | Path, ...]) -> list[str | Path]:
    # `which` finds npm.cmd on Windows, where a bare "npm" is not a program.
    program = shutil.which(str(command[0]))
    if program is None:
        raise BuildError(f"{command[0]} is not installed, or not on PATH.")
    return [program, *command[1:]]


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    if not succeeds(*command, cwd=cwd):
        raise BuildError(f"This command failed: {' '.join(map(str, command))}")


def refresh(stamp: Path, inputs: Iterable[Path], step: Callable[[], None]) -> None:
    """Run `step` unless `stamp` shows that it last finished on these same inputs."""
    digest = hashlib.sha256()
    for path in sorted(inputs):
        digest.update(path.relative_to(ROOT).as_posix().encode() + b"\0" + path.read_bytes())
    if stamp.is_file() and stamp.read_text("ascii") == digest.hexdigest():
        return
    stamp.unlink(missing_ok=True)
    stamp.parent.mkdir(parents=True, exist_ok=True)
    step()
    stamp.write_text(digest.hexdigest(), "ascii")
