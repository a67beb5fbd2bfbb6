"""DataForSEO: Google's and Bing's results, AI Mode, and its scraped, asked and stored answers of chat engines."""

from collections.abc import Iterator

from citelens.readers.api.compose import compose
from citelens.readers.api.fields import Json, child, children, integer, string, strings
from citelens.readers.api.reply import Note, Reply
from citelens.readers.draft import Draft
from citelens.readers.references import Reference
from citelens.readers.vendors.blocks import read_blocks
from citelens.readers.vendors.markdown import read_markdown
from citelens.readers.vendors.search import AI_MODE, OVERVIEW, Search, engine_at, first, source, sources, time_of
from citelens.record.errors import InputError

_ENGINES = {
    "google/organic": OVERVIEW,
    "google/ai_mode": AI_MODE,
    "bing/organic": "copilot",
    "chat_gpt/llm_scraper": "chatgpt",
    "chat_gpt/llm_responses": "chatgpt",
    "gemini/llm_scraper": "gemini",
    "gemini/llm_responses": "gemini",
    "claude/llm_responses": "claude",
    "perplexity/llm_responses": "perplexity",
}
_PLATFORMS = {"google": OVERVIEW, "chat_gpt": "chatgpt"}
_DONE = 20000
_WAITING = (20100, 40601, 40602)  # created, handed on, in the queue


def is_own(value: Json) -> bool:
    """A whole reply, one of its tasks, or a task's result."""
    is_reply = "status_code" in value and ("tasks" in value or {"path", "result"} <= value.keys())
    return is_reply or {"keyword", "item_types", "check_url"} <= value.keys()


def read(value: Json) -> Iterator[Search]:
    if "status_code" not in value:
        yield _result(_engine_of(value) or "unknown", {}, value)
        return
    tasks = children(value, "tasks") if "tasks" in value else [value]
    if not tasks:
        raise InputError(f"it holds no task: {string(value, 'status_message')}")
    for task in tasks:
        yield from _task(task)


def _task(task: Json) -> Iterator[Search]:
    path, asked, status = strings(task, "path"), child(task, "data"), integer(task, "status_code")
    engine = _ENGINES.get("/".join(path[2:4] or (string(asked, "se"), first(asked, "se_type", "function"))))
    results = children(task, "result")
    if not path and results:
        engine = engine or _engine_of(results[0])
    if "llm_mentions" in path and (
        found := [each for result in results for each in children(result, "items") if "answer" in each]
    ):
        yield from map(_mention, found)
    elif engine is None or "tasks_ready" in path:
        cause = "has no AI answer" if status == _DONE else f"failed: {string(task, 'status_message')}"
        raise InputError(f"its request {'/'.join(path)} {cause}")
    elif results:
        yield from (_result(engine, asked, result) for result in results)
    else:
        search = Search(engine, "dataforseo", first(asked, "keyword", "user_prompt"))
        cause = f"{string(task, 'status_message')} ({status})"
        yield search.not_fetched(cause) if status in (_DONE, *_WAITING) else search.failed(cause)


def _engine_of(result: Json) -> str | None:
    """For a result that was saved without its request."""
    return "copilot" if string(result, "se_domain") == "bing.com" else engine_at(string(result, "check_url"))


def _result(engine: str, asked: Json, result: Json) -> Search:
    prompt = string(result, "keyword") or first(asked, "keyword", "user_prompt")
    search = Search(engine, "dataforseo", prompt, time_of(result, "datetime"), first(result, "model", "model_name"))
    elements = children(result, "items")
    if engine in (OVERVIEW, AI_MODE, "copilot"):
        search.organic = [source(each) for each in elements if each.get("type") == "organic"]
        overview = next((each for each in elements if each.get("type") == "ai_overview"), None)
        if overview and (search.answered(_overview(overview), overview).drafts or search.reason == "failed"):
            return search
        if overview or "ai_overview" in strings(result, "item_types"):
            return search.not_fetched("there was one, which takes an advanced request with load_async_ai_overview")
        return search.none_shown() if engine != AI_MODE and elements else search
    if "model_name" in result:
        messages = (each for each in elements if each.get("type") != "reasoning")
        draft = _asked(engine, [section for each in messages for section in children(each, "sections")])
    else:
        text = string(result, "markdown") or "\n\n".join(string(each, "markdown") for each in elements)
        cited = [page for holder in (result, *elements) for page in sources(holder, "sources")]
        draft = read_markdown(text, cited=cited, listed=sources(result, "search_results"))
    draft.queries = strings(result, "fan_out_queries")
    return search.answered(draft, result, marks_cited=True)


def _overview(overview: Json) -> Draft:
    """An element's references are cited, and the overview's own only "may have been used"."""
    elements: list[object] = [each for each in children(overview, "items") if "paid" not in string(each, "type")]
    by_element = read_blocks(elements, children(overview, "references"))
    cited = [page for place in by_element.places if place.form == "chip" for page in place.references]
    text = string(overview, "markdown")
    if not text or ("]](" not in text and cited and by_element.text):  # older Markdown has no markers
        return by_element
    return read_markdown(text, cited=cited, listed=by_element.listed)


def _asked(engine: str, sections: list[Json]) -> Draft:
    """Each provider's annotations keep their own meaning."""
    pages = [page for section in sections for page in sources(section, "annotations")]
    text = "".join(string(section, "text") for section in sections)
    if engine == "perplexity":
        return read_markdown(text, listed=pages, numbered={number: [page] for number, page in enumerate(pages, 1)})
    if engine == "chatgpt":
        return read_markdown(text, cited=pages)
    reply = Reply(engine, "dataforseo", unfinished=None, results_withheld=True)
    for section in sections:
        start = len(reply.text)
        reply.write(string(section, "text"))
        for annotation in children(section, "annotations"):
            page: tuple[Reference, ...] = (source(annotation),)
            if end := integer(annotation, "end_index"):
                begin = integer(annotation, "start_index") or 0
                reply.note(Note(page, begin, end, start, "utf-8", words=string(annotation, "text")))
            elif engine == "claude" and len(sections) > 1:
                reply.note(Note(page, start, len(reply.text), unit=None))
            else:
                reply.unplaced += page
    return compose(reply)


def _mention(item: Json) -> Search:
    engine = _PLATFORMS.get(string(item, "platform"), "unknown")
    when = time_of(item, "last_response_at", "first_response_at")
    search = Search(engine, "dataforseo", string(item, "question"), when)
    draft = read_markdown(
        string(item, "answer"), cited=sources(item, "sources"), listed=sources(item, "search_results")
    )
    return search.answered(draft, item, marks_cited=True)
