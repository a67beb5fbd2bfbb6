"""Inputs that once crashed or ran away."""

import cProfile
import json
import re

import pytest

import citelens
from citelens.claims import ClaimFinder
from citelens.native.nesting import refuse_deep_nesting
from export_helpers import checked_sample


@pytest.mark.parametrize("number", [10**400, float("inf"), float("nan")], ids=["huge", "inf", "nan"])
def test_a_stored_confidence_must_be_finite(number):
    record = checked_sample().to_dict()
    record["answers"][0]["citations"][0]["check"]["confidence"] = number
    with pytest.raises(citelens.InputError, match="confidence is not a finite number"):
        citelens.read(json.dumps(record))


def test_a_charset_label_of_only_spaces_says_nothing():
    assert citelens.read(b"Caf\xe9 <meta charset=" + b" " * 65_000).answers[0].text.startswith("Café")


@pytest.mark.parametrize(
    "body",
    [
        "<table>" + "<tr><td><font size=2>a<td><b>b" * 20_000,
        "<ul>" + "<li><p>a<br><img src=a>" * 20_000,
        "<script>" + "if(a<b&&c>d)e();" * 50_000 + "</script>",
        "<svg>" + "<path d='M0 0'/>" * 50_000,
    ],
    ids=["cells", "items", "script", "svg"],
)
def test_a_long_page_with_tags_left_open_is_not_deep(body):
    assert refuse_deep_nesting(f"<html>{body}") is None


@pytest.mark.parametrize(
    "shape",
    [
        lambda count: "Source: [1]\n" * count,
        lambda count: "| a boat | red |\n" * count + "\nSource: " + "[1]" * count,
        lambda count: "| a boat[1] " * count,
    ],
    ids=["source lines", "under a table", "one row"],
)
def test_finding_claims_takes_steps_in_proportion(shape):
    def steps(count):
        text = f"It sails.\n\n{shape(count)}"
        chips = [marker.start() for marker in re.finditer(r"\[1\]", text)]
        finder, profile = ClaimFinder(text, chips), cProfile.Profile()
        assert all(profile.runcall(finder.for_chip, at) for at in chips)
        return sum(entry.callcount for entry in profile.getstats())

    assert steps(500) < 14 * steps(50)
