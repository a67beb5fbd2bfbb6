"""What the user is asked where the columns that were taken may not be an AI's answers and their sources."""

import re
from collections.abc import Mapping, Sequence

from citelens.readers.table_choices import listed
from citelens.readers.tables import dates
from citelens.readers.tables.engines import engine_named, is_ai
from citelens.readers.tables.headings import LONGEST, LOOSE, SURE, Meaning, engine_in, meanings, words_of
from citelens.readers.tables.sample import Sample, is_own_address
from citelens.readers.tables.source_cells import has_address, sources_in
from citelens.readers.tables.values import flag, kind_of_use, words

_OF_RANKINGS = {"clicks", "impressions", "ctr", "search volume", "volume", "traffic", "cpc", "keyword difficulty"}
_SEARCH_ENGINE = re.compile(r"(?:google|bing|duck ?duck ?go|yahoo|baidu|yandex)\b(?!.*\b(?:ai|llm|chat|answers?)\b)")
_SEARCHED = re.compile(r"quer|search|such|^q$")
_OF_AI = re.compile(r"\b(?:ai|aio|ki|ia|llms?|rag|chatbot|prompts?|grounding|промпт|プロンプト|프롬프트)\b|提示词")
# Only over answers or sources: a survey has a "Completion time", and a paper a count of "Citations".
_OF_AIS_PART = re.compile(
    r"\b(?:bot|assistant|generat\w++|completion|output|prediction|cited|citations?|retrieved)\b|引用"
)
_OF_PEOPLE = re.compile(
    r"\b(?:(?:up|down)?votes|ups|author|user ?name|subreddit|forum|accepted|(?:answered|posted|written) by|tickets?"
    r"|respondent|faqs?|paa|people also ask|related questions?|featured snippets?|answer box)\b"
)
_OF_AUTHORSHIP = re.compile(
    r"(?:(?:is|was|by|used?|uses|written by) )?(?:ai|llm)"
    r"(?: (?:generated|written|assisted|used|detected|flag|label|score|probability))?"
)
_OF_BIBLIOGRAPHY = re.compile(r"(?:references?|refs?|参考文献)(?: .*)?")
_OF_PUPILS = re.compile(r"^(?:student|pupil|candidate|essay|story)(?: id| name| text)?$")  # who get prompts too
_OF_GOODS = re.compile(r"\b(?:brand|make|manufacturer|product|sku|asin)\b")
_OF_RIGHT_ANSWERS = re.compile(r"\b(?:ground truth|gold|(?:expected|correct|reference) answer)\b")
_PICTURE = re.compile(r"\.(?:png|jpe?g|webp|gif|mp[34])(?:\?|$)", re.IGNORECASE)
_CODE = re.compile(r"(?s)(`++).*?\1|<code>.*?</code>|\b\w\[")
# A marker, a chip, an engine's tag or a whole reply. People write Markdown too, with links such as "[this][1]".
_CITES_AS_AI = re.compile(
    r"(?<!\])\[\^?[1-9]\d{0,2}(?:\](?![:\w]| [=+*<>-])|,)|【\d|\(\[[^\[\]]{1,60}+\]\(http"
    r"|utm_source=(?:chatgpt|openai)|\A\[?\s*+\{"
)
_WEIGHED = 20_000  # characters of an answer
_MARKED_SHARE = 4  # one answer in so many
_IS_PLURAL = re.compile(r"s\b|\b(?:list|quellen|bronnen|fonti|источники)\b|来源|参考文献|出典|출처")
_OF_TOTALS = re.compile(
    r"times (?:cited|used)|(?:total|current) citations|citations? (?:count|share|rate|frequency)|share of citations"
)
_OF_CITING = re.compile(r"\b(?:cited|citations?|sources?|domains|references)\b")
_ANSWERS_ADDRESS = re.compile(r"(?:answer|response|ai|chatbot) (?:url|link)s?")
_OF_BLOCKS = re.compile(r"\b(?:blocks|texts|choices|messages|candidates)$")
_OF_AN_ANSWER = ("id", "prompt", "engine", "model", "run", "answer")


def check(sample: Sample) -> None:
    _check_roles(sample)
    _check_rankings(sample)
    _check_unused(sample)
    _check_author(sample)
    _check_subject(sample)
    _check_citing(sample)


def _check_roles(sample: Sample) -> None:
    """Asks where what was taken does not amount to answers, or would leave their sources out."""
    taken = sample.taken
    has_sources = "sources" in taken or "site" in taken
    if "answer" not in taken and not has_sources and all(each.startswith("Column ") for each in sample.headings):
        raise sample.question(
            "answer", "The table has no row of headings. Which column, from “Column 1”, holds the answers?"
        )
    if "answer" not in taken and not has_sources:
        raise sample.question("answer", f"No column is headed as answers or sources: {listed(sample.headings, 'and')}.")
    if "answer" not in taken and "prompt" not in taken and "id" not in taken:
        raise sample.question("prompt", "The table has sources, but no column is headed as prompts or answers.")
    if sample.ranks.get("answer") == LOOSE and has_sources and _varies_by_source(sample, taken["answer"][0]):
        raise sample.question("answer", f"Does “{taken['answer'][0]}” hold the answers, or the sources' own text?")
    if sample.ranks.get("answer") == LOOSE and not {"prompt", "engine", "model"} & set(taken):
        raise sample.question("answer", f"Does “{taken['answer'][0]}” hold an AI's answers?")
    if not has_sources and "sources" not in sample.named:
        linked = [each for each in sample.free() if _holds_links(sample, each)]
        if any("://" in words(cell) for cell in sample.cells(taken["answer"][0])):
            linked = [each for each in linked if _OF_CITING.search(words_of(each))]
        if linked:
            raise sample.question("sources", f"Are the addresses in {listed(linked)} the answers' sources?", linked)
    if "date" in taken and "date" not in sample.named and has_sources and _dates_sources(sample, taken["date"][0]):
        question = f"Does “{taken['date'][0]}” say when an answer was given? It differs for each of its sources."
        raise sample.question("date", question, taken["date"])
    if "date" not in taken and "date" not in sample.named:
        for heading in sample.free():
            if Meaning("date", SURE) in meanings(heading) and (cells := sample.cells(heading)):
                raise sample.question("date", f"“{str(cells[0])[:40]}” in the column “{heading}” is not a whole date.")


def _check_rankings(sample: Sample) -> None:
    """A report of search rankings has queries and addresses too."""
    taken = sample.taken
    if {"answer", "model"} & set(taken) or sample.ranks.get("sources", sample.ranks.get("site", SURE)) == SURE:
        return
    sources = taken.get("sources") or taken["site"]
    engines = [words(cell)[:40] for heading in taken.get("engine", ()) for cell in sample.cells(heading, every=True)]
    plain = [each for each in engines if _SEARCH_ENGINE.match(words_of(each)) and not engine_named(each)]
    # Such a report lists one site's own pages, even where it says that an AI answer was shown or cited them.
    is_report = _OF_RANKINGS & set(map(words_of, sample.headings))
    if not is_report and {"cited", "shown"} & set(taken):
        return
    if plain:
        question = f"The rows of “{plain[0]}” may be search rankings. Does a column hold what AI answers cited?"
        raise sample.question("sources", question, sources)
    is_ranked = "position" in taken and any(_SEARCHED.search(words_of(each)) for each in taken.get("prompt", ()))
    if not engines and (is_report or sample.ranks.get("prompt") == LOOSE or (is_ranked and not _names_ai(sample))):
        question = "The rows may be search rankings. Which column holds the addresses that an AI answer cited?"
        raise sample.question("sources", question)


def _check_author(sample: Sample) -> None:
    """Surveys, forums, help desks and Google's "People also ask" have questions, answers and links too."""
    taken = sample.taken
    if sample.named or _has_maker(sample):
        return
    for heading in _authorship(sample) if "answer" in taken else ():
        if any(flag(cell) is False or words(cell).lower() == "human" for cell in sample.cells(heading, every=True)):
            question = f"Does “{taken['answer'][0]}” hold an AI's answers? “{heading}” says that not all are."
            raise sample.question("answer", question)
    if _names_ai(sample) and not _has_heading(sample, _OF_PUPILS):
        return
    texts = [words(cell) for each in taken.get("answer", ()) for cell in sample.cells(each, every=True)]
    marked = sum(bool(_CITES_AS_AI.search(_CODE.sub("", each[:_WEIGHED]))) for each in texts)
    is_marked = _MARKED_SHARE * marked >= max(len(texts), 1)
    if not _has_heading(sample, _OF_PEOPLE) and (is_marked or _lists_sources(sample, texts)):
        return
    if "answer" in taken:
        raise sample.question("answer", f"Does “{taken['answer'][0]}” hold an AI's answers? No engine is named.")
    sources = taken.get("sources") or taken["site"]
    raise sample.question("sources", f"Does “{sources[0]}” hold what an AI's answers cited? No engine is named.")


def _authorship(sample: Sample) -> list[str]:
    """Columns such as "Is AI", unless they say yes in every row."""
    found = (each for each in sample.free() if _OF_AUTHORSHIP.fullmatch(words_of(each[:LONGEST])))
    return [each for each in found if not all(flag(x) or is_ai(words(x)) for x in sample.cells(each, every=True))]


def _has_heading(sample: Sample, pattern: re.Pattern[str]) -> bool:
    return any(pattern.search(words_of(each[:LONGEST])) for each in (*sample.headings, sample.name))


def _has_maker(sample: Sample) -> bool:
    taken = sample.taken
    makers = {words(cell) for role in ("engine", "model") for x in taken.get(role, ()) for cell in sample.cells(x)}
    kinds = (cell for each in taken.get("cited", ()) for cell in sample.cells(each))  # such as "AI overview"
    if any(map(engine_named, makers)) or any(engine_named(words(cell)) for cell in kinds):
        return True
    return any(map(is_ai, makers)) and not _has_heading(sample, _OF_GOODS)  # cars have engines and models too


def _lists_sources(sample: Sample, texts: Sequence[str]) -> bool:
    """Whether answers have lists of sources. A snippet has one page, a quiz no sentence, and a person "References"."""
    columns = sample.taken.get("sources") or sample.taken.get("site") or []
    if not columns or 2 * sum(len(each) < 40 and each[-1:].isalnum() for each in texts) > len(texts):
        return False
    if texts and _OF_BIBLIOGRAPHY.fullmatch(words_of(columns[0])):
        return False
    is_headed = sample.ranks.get("sources", sample.ranks.get("site")) == SURE
    if is_headed and (len(columns) > 1 or _IS_PLURAL.search(words_of(columns[0]))):
        return True
    hosts: dict[str, set[str | None]] = {}
    for row in sample.rows:
        answer = str([row.get(each) for role in _OF_AN_ANSWER for each in sample.taken.get(role, ())])
        found = (each for column in columns for each in sources_in(row.get(column)))
        hosts.setdefault(answer, set()).update(each.reference.resolved().host for each in found)
    is_asked = is_headed or bool(texts and "prompt" in sample.taken)
    return is_asked and _MARKED_SHARE * sum(len(each) > 1 for each in hosts.values()) >= len(hosts)


def _names_ai(sample: Sample) -> bool:
    """A heading that is a question, such as "Which AI do you use?", is a survey's."""
    doubtful = _authorship(sample)
    names = (each for each in (*sample.headings, sample.name) if not _is_question(each) and each not in doubtful)
    parts = (
        each for role in ("answer", "sources", "site", "cited", "retrieved") for each in sample.taken.get(role, ())
    )
    is_named = any(_OF_AI.search(words_of(each[:LONGEST])) or engine_in(each) for each in names)
    return is_named or any(_OF_AIS_PART.search(words_of(each[:LONGEST])) for each in parts)


def _is_question(heading: str) -> bool:
    return heading.endswith("?") and len(heading.split()) > 3


def _check_unused(sample: Sample) -> None:
    """Asks where a column that was not taken casts doubt on those that were."""
    taken, free = sample.taken, sample.free()
    if "sources" in sample.named or "answer" in sample.named:
        return
    if "answer" not in taken and not {"id", "position", "date", "run", "cited"} & set(taken):
        if totals := [each for each in free if _OF_TOTALS.fullmatch(words_of(each))]:
            question = f"“{totals[0]}” sums up many answers. Does a column hold the sources of single ones?"
            raise sample.question("sources", question)
        texts = [each for each in free if {"answer", "response"} & set(words_of(each).split())]
        texts = [each for each in texts if any(" " in words(cell) for cell in sample.cells(each))]
        if texts and not {"engine", "model"} & set(taken):
            raise sample.question("answer", f"Does {listed(texts)} hold an AI's answers?", texts)
    for heading in free if "answer" not in taken else ():
        is_answers = Meaning("answer", SURE) in meanings(heading)
        if is_answers and any(isinstance(cell, list) for cell in sample.cells(heading)):
            raise sample.question("answer", f"“{heading}” holds lists. Does a column hold one answer a row?")
        # What is left of a flattened reply whose keys were renamed. Only its text says which sources are cited.
        if _OF_BLOCKS.search(words_of(heading)) and any(str(cell).startswith("[{") for cell in sample.cells(heading)):
            question = f"“{heading}” is part of a reply: give that as JSON. Or does a column hold what it cited?"
            raise sample.question("sources", question)
    if "sources" in taken:
        # An audit can list the right source beside the one that the answer gave.
        rivals = [each for each in free if _ANSWERS_ADDRESS.fullmatch(words_of(each)) and _holds_links(sample, each)]
        if rivals and len(taken["sources"]) == 1:
            both = [*taken["sources"], *rivals]
            raise sample.question("sources", f"Which column holds the sources: {listed(both)}?", both)
    elif "answer" in taken and not any("://" in words(cell) for cell in sample.cells(taken["answer"][0])):
        is_one_site = "site" not in taken or len(set(map(str, sample.cells(taken["site"][0])))) == 1
        named = [x for x in free if _OF_CITING.search(words_of(x)) and any(map(has_address, sample.cells(x)))]
        if named and is_one_site and not all(is_own_address(cell) for x in named for cell in sample.cells(x)):
            raise sample.question("sources", f"Are the sites in {listed(named)} the answers' sources?", named)


def _check_subject(sample: Sample) -> None:
    """A plain "URL" or "domain" can be the brand's that is tracked, the page with the right answer, or a picture."""
    taken = sample.taken
    role = "sources" if "sources" in taken else "site"
    if sample.named or sample.ranks.get(role, SURE) == SURE or not sample.has_one_source_a_row():
        return
    heading = taken[role][0]
    cells = [words(cell) for cell in sample.cells(heading)]
    texts = [words(cell) for each in taken.get("answer", ()) for cell in sample.cells(each)]
    is_one_each = len(set(texts)) == len(texts) == len(cells)
    is_fixed = is_one_each and role == "site" and len(cells) > len(set(cells)) == 1
    is_given = is_one_each and _has_heading(sample, _OF_RIGHT_ANSWERS)
    if cells and (is_fixed or is_given or _is_the_brands(sample, heading) or all(map(_PICTURE.search, cells))):
        raise sample.question(role, f"Does “{heading}” hold what the answers cited? It may be what was looked for.")


def _is_the_brands(sample: Sample, heading: str) -> bool:
    """In a table of which brands were mentioned, whether each has one address."""
    headings = {words_of(each): each for each in sample.headings}
    if not {"brand", "mentioned"} <= headings.keys() or "cited" in sample.taken:
        return False
    pairs = {(str(row.get(headings["brand"])), str(row[heading])) for row in sample.rows if row.get(heading)}
    return len(pairs) == len(dict(pairs))


def _check_citing(sample: Sample) -> None:
    """Asks where rows of addresses may not say what an answer cited."""
    taken = sample.taken
    sources = taken.get("sources") or taken.get("site")
    if not sources:
        return
    if "cited" in taken and "cited" not in sample.named and _flags_answers(sample, taken["cited"][0], sources[0]):
        question = f"Does “{taken['cited'][0]}” say whether each row's source was cited? It may be about your site."
        raise sample.question("cited", question, taken["cited"])


def check_engines(sample: Sample, columns: Mapping[str | None, Mapping[str, Sequence[str]]]) -> None:
    """With columns for each engine, asks about addresses that would be left out."""
    used = {name for each in columns.values() for names in each.values() for name in names}
    bare = {engine for engine, each in columns.items() if "sources" not in each}
    for heading in sample.free():
        is_anyones = bool(bare) and not engine_in(heading) and _OF_CITING.search(words_of(heading))
        if heading not in used and (is_anyones or engine_in(heading) in bare) and _holds_links(sample, heading):
            question = f"Are the addresses in “{heading}” an answer's sources? Read one engine's columns at a time."
            raise sample.question("sources", question, [heading])


def _flags_answers(sample: Sample, heading: str, sources: str) -> bool:
    """Whether a no may be about the user's own site: in a tracker's "status", or alike in all an answer's rows."""
    if len({each.reference.resolved().host for cell in sample.cells(sources) for each in sources_in(cell)}) < 2:
        return False  # with one site, both readings are the same
    roles = (each for each in _OF_AN_ANSWER if each != "answer" or "prompt" not in sample.taken)
    context = [each for role in roles for each in sample.taken.get(role, ())]
    answers: dict[str, list[bool]] = {}
    key = ""
    for row in sample.rows:
        days = [(day or "")[:10] for x in sample.taken.get("date", ()) for day in dates.readings(words(row.get(x)))]
        key = str((cells, days)) if any(cells := [row.get(each) for each in context]) else key
        if has_address(row.get(sources)):
            answers.setdefault(key, []).append(bool(flag(row.get(heading))))
    if any(kind_of_use(cell) is False and "cited" not in words(cell).lower() for cell in sample.cells(heading)):
        return False  # "retrieved" is said only of a source
    is_of_answers = words_of(heading) == "cited status" or all(len(set(each)) == 1 for each in answers.values())
    return is_of_answers and not all(map(all, answers.values()))


def _dates_sources(sample: Sample, heading: str) -> bool:
    """Days of publication would split an answer into one for each source."""
    context, own = (
        [x for role in roles for x in sample.taken.get(role, ())] for roles in (_OF_AN_ANSWER, ("position",))
    )
    own = own or sample.taken.get("sources") or sample.taken["site"]
    answers: dict[str, list[tuple[str, str]]] = {}
    for row in sample.rows:
        day = next(filter(None, dates.readings(words(row.get(heading)))), "")[:10]
        answers.setdefault(str([row.get(each) for each in context]), []).append((day, str(row.get(own[0]))))
    rows = [(key, *row) for key, each in answers.items() if len(each) > 1 for row in each]
    days, sources = {row[:2] for row in rows}, {row[::2] for row in rows}
    is_spread = len(days) > len({row[0] for row in rows}) and 3 * len(days) > 2 * len(rows)
    return is_spread and len(sources) == len(rows) and sample.has_one_source_a_row()


def _varies_by_source(sample: Sample, heading: str) -> bool:
    context = [each for role in ("prompt", "engine", "model", "date", "run") for each in sample.taken.get(role, ())]
    texts: dict[str, str] = {}
    pairs = ((str([row.get(each) for each in context]), words(row.get(heading))) for row in sample.rows)
    return sample.has_one_source_a_row() and any(texts.setdefault(key, text) != text for key, text in pairs if text)


def _holds_links(sample: Sample, heading: str) -> bool:
    return any("://" in str(cell) and not is_own_address(cell) for cell in sample.cells(heading))
