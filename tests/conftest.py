import os
import tempfile
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

from citelens.native.models.store import FOLDER_VARIABLE, default_folder

pytest.register_assert_rewrite("saved_pages")

_REAL_MODELS, _NO_MODELS = str(default_folder()), tempfile.TemporaryDirectory()

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
# Containers often set this, and then each command that a test starts compiles the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_addoption(parser):
    parser.addoption("--models", action="store_true", help="also run the tests that download and run real models")
    parser.addoption("--thorough", action="store_true", help="also run the slow variations of other tests")


def pytest_collection_modifyitems(config, items):
    for name in ("models", "thorough"):
        for item in () if config.getoption(f"--{name}") else items:
            if item.get_closest_marker(name):
                item.add_marker(pytest.mark.skip(reason=f"needs --{name}"))


def pytest_runtest_setup(item):
    # A command uses the models if they are there, and no other test may depend on what this machine has downloaded.
    os.environ[FOLDER_VARIABLE] = _REAL_MODELS if item.get_closest_marker("models") else _NO_MODELS.name
    # Not importorskip: onnxruntime reports its use unless Citelens is the first to load it.
    for mark in item.iter_markers("needs"):
        if not find_spec(*mark.args):
            pytest.skip(f"needs {mark.args[0]}")
