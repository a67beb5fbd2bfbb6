"""Past each stated limit, the refusal names it and comes within caps on memory and CPU time."""

import subprocess
import sys

import pytest

pytest.importorskip("resource")
import past_limits


@pytest.mark.parametrize("name", past_limits.CASES)
def test_the_refusal_comes_under_the_caps(name):
    done = subprocess.run([sys.executable, past_limits.__file__, name], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert past_limits.CASES[name][2] in done.stdout
