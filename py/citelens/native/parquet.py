"""A library as Parquet tables, written a slice at a time so that memory does not grow with it."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import datetime
from itertools import chain, count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from citelens.library.metrics.facts import hidden_sources, is_incomplete
from citelens.library.metrics.names import page_of, prompt_key
from citelens.library.observations import Labels, Observation
from citelens.native.extras import missing_extra
from citelens.native.library import without_collector
from citelens.native.processes import in_order
from citelens.record import Citation, Origin, counts_as_citation
from citelens.record.verdicts import evidence_of, is_overruled, verdict_of
from citelens.views.citations import cited

_Rows = dict[str, list[tuple[object, ...]]]

_SLICE = 500  # answers
_MOST_PROCESSES = 4  # each takes about 100 MB
# A column is text unless its name is followed by a type.
TABLES = {
    "answers": (
        "observation answer engine origin model prompt prompt_key observed_at:time url projects:list tags:list "
        "queries:list text hidden_sources:int is_incomplete:bool gaps:list citelens suffix_list"
    ),
    "citations": "observation citation position:int counts:bool form claim url page host site title verdict passage"
    " overruled:bool judge judge_version:int support:float",
    "sources": "observation source url page host site title cited:bool retrieved:bool status",
    "organic": "observation rank:int url page host site title",
    "unanswered": "observation engine origin prompt prompt_key observed_at:time url projects:list tags:list",
}
# In copied text every link counts, so reading an answer as such gives its ordinary links too.
_EVERY_LINK = Origin(kind="text")
_DECODER = json.JSONDecoder(object_hook=lambda fields: SimpleNamespace(**fields))


def write_parquet(stored: Iterable[bytes], folder: Path) -> None:
    """`stored` are whole observations, as this version writes them."""
    try:
        from pyarrow import parquet
    except ImportError:
        raise missing_extra("Parquet needs pyarrow", "parquet") from None
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".") as unfinished:
        paths = {name: Path(unfinished, f"{name}.parquet") for name in TABLES}
        with ExitStack() as stack:
            writers = {name: stack.enter_context(parquet.ParquetWriter(paths[name], _schema(name))) for name in TABLES}
            for tables in _converted(iter(stored)):
                for name, table in tables.items():
                    writers[name].write_table(table)
        for path in paths.values():
            path.replace(folder / path.name)


def _converted(stored: Iterator[bytes]) -> Iterator[dict[str, Any]]:
    slices = iter(lambda: list(islice(stored, _SLICE)), [])
    first = next(slices, [])
    if len(first) < _SLICE:
        return iter([_tables(first)])
    return in_order(_tables, chain([first], slices), min(os.cpu_count() or 1, _MOST_PROCESSES), ahead=2)


def _schema(name: str) -> Any:
    import pyarrow as arrow

    types = {"": arrow.string(), "int": arrow.int64(), "float": arrow.float64(), "bool": arrow.bool_()}
    types |= {"list": arrow.list_(arrow.string()), "time": arrow.timestamp("ms", "UTC")}
    return arrow.schema([(each.partition(":")[0], types[each.partition(":")[2]]) for each in TABLES[name].split()])


@without_collector()
def _tables(stored: list[bytes]) -> dict[str, Any]:
    import pyarrow as arrow

    rows: _Rows = {name: [] for name in TABLES}
    for text in stored:
        _add_rows(_read(text), rows)
    return {
        name: arrow.table(list(zip(*each, strict=True)), schema=_schema(name)) for name, each in rows.items() if each
    }


def _read(text: bytes) -> Observation:
    """Its record has every field of a real one, but no methods. Checking each part again would double the time."""
    found = _DECODER.decode(text.decode())
    found.record.versions = vars(found.record.versions)
    return Observation(
        id=found.id,
        has_message_id=found.has_message_id,
        observed_at=found.observed_at,
        saved_at=found.saved_at,
        labels=Labels(found.projects, found.tags),
        record=found.record,
    )


def _add_rows(observation: Observation, rows: _Rows) -> None:
    key, record, answer = observation.id, observation.record, observation.answer
    places = {x.id: (x.url, page_of(x), x.host, x.site, x.title) for x in answer.sources}
    if observation.is_answer:
        rows["answers"].append(_answer(observation))
    else:
        rows["unanswered"].append((key, answer.engine, record.origin.kind, *_asking(observation)))
    positions = count(1)
    for each in cited(answer, _EVERY_LINK):
        citation = each.citation
        counts = counts_as_citation(citation, record.origin)
        about = (key, citation.id, next(positions) if counts else None, counts, citation.form, each.claim)
        rows["citations"].append(about + places[citation.source] + _finding(citation))
    rows["sources"] += [
        (key, x.id, *places[x.id], x.cited, x.retrieved, x.visit and x.visit.status) for x in answer.sources
    ]
    rows["organic"] += [(key, x.rank, x.url, page_of(x), x.host, x.site, x.title) for x in record.organic]


def _asking(observation: Observation) -> tuple[object, ...]:
    prompt, at, labels = observation.answer.prompt, observation.observed_at, observation.labels
    key, moment = prompt_key(prompt) if prompt else observation.id, at and datetime.fromisoformat(at)
    return prompt, key, moment, observation.record.origin.url, labels.projects, labels.tags


def _answer(observation: Observation) -> tuple[object, ...]:
    record, answer = observation.record, observation.answer
    about = (observation.id, answer.id, answer.engine, record.origin.kind, answer.model, *_asking(observation))
    gaps = [gap.kind for gap in (*answer.gaps, *record.gaps)]
    content = (answer.queries, answer.text, hidden_sources(answer), is_incomplete(record), gaps)
    return *about, *content, *map(record.versions.get, ("citelens", "suffix_list"))


def _finding(citation: Citation) -> tuple[object, ...]:
    check = citation.check
    if not check and not citation.review:
        return None, None, False, None, None, None
    passage = next((evidence.quote.exact for evidence in evidence_of(citation)), None)
    judge = (check.judge, check.judge_version, check.support) if check else (None, None, None)
    return verdict_of(citation), passage, is_overruled(citation), *judge
