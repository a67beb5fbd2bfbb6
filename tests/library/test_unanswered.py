"""A search that showed no AI answer is an observation, and no answer."""

import json

from citelens.library import merging, observations
from citelens.library.metrics import facts
from citelens.library.metrics.finder import Finder
from citelens.library.metrics.question import Question
from citelens.library.metrics.report import build_report
from citelens.library.metrics.selection import Selection
from citelens.library.rows import row_of
from citelens.readers.draft import Draft, make_record
from citelens.record import Origin, Unanswered


def observed():
    searches = [
        Unanswered(engine="google-ai-overview", prompt=x, reason=x) for x in ("none_shown", "not_fetched", "failed")
    ]
    answer = Draft("google-ai-overview", prompt="kettles", text="Kettles boil water.")
    record = make_record(Origin(kind="api", captured_at="2026-12-01T10:00:00Z"), [answer], unanswered=searches)
    return list(observations.observe(record, observations.Labels(), "2026-12-02T00:00:00Z"))


def test_only_a_search_that_is_known_to_have_shown_none_is_observed():
    answer, search = (observations.from_json(each.to_json()) for each in observed())
    assert (answer.is_answer, search.is_answer, search.answer.prompt) == (True, False, "none_shown")
    assert "not_fetched" not in answer.to_json() + search.to_json()
    assert (search.as_read.answers, len(search.as_read.unanswered)) == ((), 1)


def test_it_is_counted_once_and_apart_from_the_answers():
    _, kept = merging.merge([*observed(), *observed()], lambda _: ())
    finder = Finder(facts.from_lists(json.loads(row_of(each).facts) for each in kept))
    report = build_report(finder, Question(selection=Selection())).to_dict()
    assert (report["answers"], report["no_answer"], report["engines"][0]["answers"]) == (1, 1, 1)
