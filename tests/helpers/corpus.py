"""The real captures beside the checkout. Tests that need them are skipped where they are absent."""

import importlib.util
import json
from functools import cache
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"
CORPUS = SHARED / "corpus"

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="../shared/corpus is not here")


def inputs(*folders):
    """Every input under the corpus folders, as parameters named after their files."""
    found = sorted(path for folder in folders for path in (CORPUS / folder).rglob("*.*"))
    return [
        pytest.param(path, id=f"{path.parent.name}/{path.name}")
        for path in found
        if not path.name.endswith(".expected.json")
    ]


def field(pattern):
    """The inputs of today's sites that match `pattern`."""
    found = sorted(path for folder in ("today", "sites") for path in (SHARED / "field" / folder).glob(pattern))
    return [pytest.param(path, id=path.name) for path in found if not path.name.endswith(".expected.json")]


def pages():
    return [*inputs("pages"), *field("*.html")]


def sampled(params, every):
    """For the slow tests: some of their cases, and the others with --thorough."""
    return [
        pytest.param(*each.values, id=each.id, marks=[*each.marks, *[pytest.mark.thorough] * bool(number % every)])
        for number, each in enumerate(params)
    ]


def sampled_pages(every=4):
    return sampled(pages(), every)


def labels(path):
    return json.loads(path.with_suffix(".expected.json").read_text("utf-8"))


def faults(record, expected):
    """What the corpus's own scorer finds wrong with a record, given as a dict."""
    return _scorer().grade(record, expected)[1]


@cache
def _scorer():
    spec = importlib.util.spec_from_file_location("score", SHARED / "tools" / "score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
