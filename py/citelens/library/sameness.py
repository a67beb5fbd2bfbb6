"""Whether two observations are of one run, and the keys by which a store finds those that could be."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import pairwise

from citelens.library.metrics.names import page_of
from citelens.library.observations import VERSIONS, Observation
from citelens.readers.references import stable_id
from citelens.record import Answer
from citelens.text.plain import letters, well_formed
from citelens.text.words import words

_OPENING = 24  # characters
_UNSETTLED = 40  # characters at the end of an unfinished answer, which its markup may still change
_SITTING = timedelta(hours=1)  # midnight in UTC is somebody's working day
_DRAWING = timedelta(seconds=30)
_WEEKEND = timedelta(days=3, hours=12)  # a page's export can wait so long, and next week's run is further off
_SHARED_PAIRS = 0.7  # of neighbouring words; two answers to one prompt share far fewer
_UNREPEATABLE = 200  # letters; no chat engine writes so many twice
_FORMS = ("page", "text", "data")
# These show one stored answer for days, and draw it with no sign that more is coming.
_SEARCH_ENGINES = ("google-ai-overview", "google-ai-mode", "copilot")


def keys(observation: Observation) -> list[str]:
    """What a store files it under."""
    found, form = _names(observation), _form(observation)
    if not form:
        return found
    opening = _opening(observation.answer)
    found.append(f"{opening} {observation.day}")
    if is_unfinished(observation.answer):
        found.append(f"{opening} cut")
    if asked := _asked(observation):
        found += [f"{asked} {form}", *(f"{asked} {form} {week}" for week in _weeks(observation, timedelta()))]
        found += _in_thread(observation)
        found += [f"{asked} none {observation.day}"] * (not observation.is_answer)
    return found


def seeks(observation: Observation) -> list[str]:
    """The keys of all that could be the same answer."""
    found, form = _names(observation), _form(observation)
    if not form:
        return found
    opening = _opening(observation.answer)
    days = {str(each.date()) for each in _around(observation, _SITTING)}
    found += [f"{opening} {each}" for each in (*sorted(days), None, "cut")]
    if asked := _asked(observation):
        weeks = _weeks(observation, _WEEKEND)
        for each in _FORMS:
            if each != form or (not days and is_unfinished(observation.answer)):
                found += [f"{asked} {each}", *(f"{asked} {each} {week}" for week in weeks)]
        found += _in_thread(observation)
        found += [f"{asked} none {each}" for each in sorted(days) if observation.answer.engine in _SEARCH_ENGINES]
    return found


def closest(new: Observation, candidates: Iterable[Observation]) -> Observation | None:
    same = [each for each in candidates if each.id == new.id or _is_same(each, new)]
    return min(
        same, key=lambda each: (each.id != new.id, each.day != new.day, each.pages != new.pages, each.id), default=None
    )


def other_versions(one: Observation, candidates: Iterable[Observation]) -> list[str]:
    """The ids of those that corrected it, or that it corrected."""
    first = one.extra.get(VERSIONS)
    return [each.id for each in candidates if each.extra.get(VERSIONS) == first and each.id != one.id] if first else []


def likenesses(observation: Observation) -> list[str]:
    """Keys that outlast a change in how its input is read: one of its words, one of its prompt and pages."""
    answer = observation.answer
    return [
        stable_id("l", letters(answer.text) or observation.prompt_key),
        stable_id("l", observation.prompt_key or letters(answer.text)[:_OPENING], *sorted(observation.pages)),
    ]


def is_read_again(old: Observation, new: Observation, *, exactly: bool) -> bool:
    """Whether both can be readings of one input, whatever dates they were given. Readers improve, so not `exactly`."""
    first, second = old.answer, new.answer
    if old.is_answer != new.is_answer or not _is_same_prompt(old, new) or _are_two_threads(old, new):
        return False
    if old.has_message_id and new.has_message_id and first.engine == second.engine and first.id != second.id:
        return False
    if first.answered_at and second.answered_at and first.answered_at != second.answered_at:
        return False
    if not _is_same_engine(first, second) and (exactly or letters(first.text) != letters(second.text)):
        return False
    if exactly:
        return content(old) == content(new)
    return (first.text == second.text or reads_the_same(first, second)) and _are_nested(old.pages, new.pages)


def is_unfinished(answer: Answer) -> bool:
    return any(gap.kind == "still_streaming" for gap in answer.gaps)


def is_unrepeatable(answer: Answer) -> bool:
    """Whether these words, met again, must be of the same run."""
    return answer.engine not in (*_SEARCH_ENGINES, "unknown") and len(letters(answer.text)) >= _UNREPEATABLE


def is_reply(observation: Observation) -> bool:
    """An API's reply, which no page ever showed."""
    return _form(observation) is None


def source_names(answer: Answer, *, cited: bool = True) -> frozenset[str]:
    """A redirect comes first, since it stays when a check finds where it leads."""
    return frozenset(x.redirect or page_of(x) or x.id for x in answer.sources if x.cited or not cited)


def _is_same(one: Observation, other: Observation) -> bool:
    first, second = one.answer, other.answer
    if not _is_same_engine(first, second):
        return False
    if one.is_answer != other.is_answer:
        return _is_still_to_come(*sorted((one, other), key=lambda each: each.is_answer))
    is_same_thread = first.thread is not None and first.thread == second.thread
    if one.has_message_id and other.has_message_id:
        return first.id == second.id and _is_same_message(one, other, is_same_thread)
    if not _is_same_prompt(one, other):
        return False
    if _is_other_form(one, other, is_same_thread):
        return True
    if not is_same_thread and _are_days_apart(one, other):
        return False
    if is_reply(one) and is_reply(other):
        return first.id == second.id and _is_same_run(first, second)
    if first.id == second.id:
        return is_same_thread or _are_nested(one.pages, other.pages)
    if first.thread and second.thread and not is_same_thread:
        return False
    return any(_is_start(*pair) or _is_half_drawn(*pair) for pair in ((one, other), (other, one)))


def _is_same_message(one: Observation, other: Observation, is_same_thread: bool) -> bool:
    """Some servers number their replies from a small range, so an id alone is not enough."""
    first, second = one.answer, other.answer
    are_data = one.record.origin.kind == other.record.origin.kind == "api"
    if is_same_thread:  # a browser may have translated a page
        return not are_data or is_unfinished(first) or is_unfinished(second) or _shares_words(one, other)
    if not _is_same_prompt(one, other):
        return False
    return _runs_on(one, other) and _is_same_run(first, second) if are_data else _shares_words(one, other)


def _is_same_run(one: Answer, other: Answer) -> bool:
    """Two replies differ in their time or their sources only if one of them lacks something."""
    if one.answered_at and other.answered_at and one.answered_at != other.answered_at:
        # Some streams stamp each of their pieces anew.
        is_cut = is_unfinished(one) or is_unfinished(other)
        if not is_cut or one.answered_at[:10] != other.answered_at[:10]:
            return False
    fewer, more = sorted((one, other), key=lambda each: len(source_names(each)))
    if fewer.gaps:
        return source_names(fewer) <= source_names(more)
    listed = source_names(one, cited=False), source_names(other, cited=False)
    return source_names(one) == source_names(other) and _are_nested(*listed)


def _is_other_form(one: Observation, other: Observation, is_same_thread: bool) -> bool:
    """A page, its copied text and its export. Outside one thread, the sources or the length must vouch for it."""
    first, second = one.answer, other.answer
    forms = {_form(one), _form(other)}
    if len(forms) < 2 or None in forms or not (first.prompt and second.prompt) or first.engine != second.engine:
        return False
    if not (is_same_thread or _are_nested(one.pages, other.pages)) or not reads_the_same(first, second):
        return False
    has_pages = bool(one.pages and other.pages)
    if is_same_thread or (has_pages and one.day and other.day and not _are_days_apart(one, other)):
        return True
    if _are_two_threads(one, other) or (first.engine in _SEARCH_ENGINES and not (first.thread or second.thread)):
        return False
    spelled = letters(first.text)
    is_word_for_word = len(spelled) >= _UNREPEATABLE and spelled == letters(second.text)
    return is_word_for_word or (has_pages and _interval(one, other) <= _WEEKEND)


def _are_two_threads(one: Observation, other: Observation) -> bool:
    first, second = one.answer, other.answer
    # Perplexity's page and its data name one thread differently.
    is_renamed = first.engine == "perplexity" and (_form(one) == "data") != (_form(other) == "data")
    return bool(first.thread and second.thread and first.thread != second.thread and not is_renamed)


def _is_start(start: Observation, whole: Observation) -> bool:
    text = start.answer.text
    settled = text[: max(len(text) - _UNSETTLED, _OPENING)]
    return whole.answer.text.startswith(settled) and is_unfinished(start.answer) and start.pages <= whole.pages


def _is_half_drawn(start: Observation, whole: Observation) -> bool:
    """The start of a page that did not say it was unfinished."""
    first, second = start.answer, whole.answer
    if not _OPENING <= len(first.text) < len(second.text) or not second.text.startswith(first.text.rstrip("….")):
        return False
    breaks_off = first.text[-1].isalnum() and second.text[len(first.text)] != "\n"
    can_be = first.engine in _SEARCH_ENGINES or (first.thread and first.thread == second.thread) or breaks_off
    return (
        bool(can_be) and start.record.origin.kind == whole.record.origin.kind == "page" and start.pages <= whole.pages
    )


def _is_still_to_come(search: Observation, answer: Observation) -> bool:
    """A page of results that was saved a moment before its overview was drawn."""
    are_pages = search.record.origin.kind == answer.record.origin.kind == "page"
    is_next = (search.observed_at or "") < (answer.observed_at or "") and _interval(search, answer) <= _DRAWING
    return are_pages and bool(search.observed_at) and is_next and search.prompt_key == answer.prompt_key


def _runs_on(one: Observation, other: Observation) -> bool:
    first, second = one.answer.text, other.answer.text
    return first.startswith(second) or second.startswith(first) or _is_start(one, other) or _is_start(other, one)


def _shares_words(one: Observation, other: Observation) -> bool:
    """A page and a conversation's data give one answer in slightly different text."""
    shorter, longer = (set(words(text.casefold())) for text in sorted((one.answer.text, other.answer.text), key=len))
    return len(shorter & longer) >= 0.9 * len(shorter) or _runs_on(one, other)


def reads_the_same(one: Answer, other: Answer) -> bool:
    first, second = (set(pairwise(["", *words(each.text.casefold())])) for each in (one, other))
    return bool(first) and len(first & second) >= _SHARED_PAIRS * max(len(first), len(second))


def content(observation: Observation) -> object:
    record, answer = observation.record, observation.answer
    return record.origin.kind, letters(answer.text), source_names(answer), [each.url for each in record.organic]


def _is_same_engine(one: Answer, other: Answer) -> bool:
    return one.engine == other.engine or "unknown" in (one.engine, other.engine)


def _is_same_prompt(one: Observation, other: Observation) -> bool:
    return not one.prompt_key or not other.prompt_key or one.prompt_key == other.prompt_key


def _are_nested(one: frozenset[str], other: frozenset[str]) -> bool:
    return one <= other or other <= one


def _are_days_apart(one: Observation, other: Observation) -> bool:
    return one.day != other.day and _interval(one, other) > _SITTING


def _interval(one: Observation, other: Observation) -> timedelta:
    """None at all if either has no date."""
    if not one.observed_at or not other.observed_at:
        return timedelta()
    return abs(datetime.fromisoformat(one.observed_at) - datetime.fromisoformat(other.observed_at))


def _around(observation: Observation, leeway: timedelta) -> list[datetime]:
    if not observation.observed_at:
        return []
    moment = datetime.fromisoformat(observation.observed_at)
    return [moment - leeway, moment + leeway] if datetime.min.year < moment.year < datetime.max.year else [moment]


def _weeks(observation: Observation, leeway: timedelta) -> list[int]:
    return sorted({each.toordinal() // 7 for each in _around(observation, leeway)})


def _form(observation: Observation) -> str | None:
    """None for an API's reply. A live page can hold turns from the site's data."""
    kind = observation.record.origin.kind
    if observation.has_message_id and observation.answer.thread:
        return "data"
    return kind if kind in _FORMS else None


def _names(observation: Observation) -> list[str]:
    first = observation.extra.get(VERSIONS)
    return [observation.id, *map(well_formed, [observation.answer.id] + [f"{VERSIONS} {first}"] * bool(first))]


def _asked(observation: Observation) -> str | None:
    return observation.prompt_key and stable_id("w", observation.answer.engine, observation.prompt_key)


def _in_thread(observation: Observation) -> list[str]:
    answer = observation.answer
    return [stable_id("w", answer.engine, observation.prompt_key, answer.thread)] if answer.thread else []


def _opening(answer: Answer) -> str:
    return stable_id("t", answer.engine, answer.prompt, answer.text[:_OPENING])
