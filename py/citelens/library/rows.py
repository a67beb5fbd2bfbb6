"""An observation in the form that both stores keep. All but its JSON can be derived again."""

import json
import unicodedata
from dataclasses import dataclass

from citelens.library import sameness
from citelens.library.metrics.facts import stored_facts
from citelens.library.observations import Observation
from citelens.record.names import engine_name
from citelens.text.plain import well_formed


@dataclass(frozen=True)
class Row:
    id: str
    keys: list[str]
    observation: str
    facts: str
    words: str


def row_of(observation: Observation) -> Row:
    answer, labels = observation.answer, observation.labels
    facts = stored_facts(observation.id, observation.record, observation.observed_at, labels.projects, labels.tags)
    sources = (words for each in answer.sources for words in (each.url or each.host, each.title))
    searched = (engine_name(answer.engine), answer.prompt, answer.text, *answer.queries, *sources)
    return Row(
        id=observation.id,
        keys=sameness.keys(observation),
        observation=observation.to_json(),
        facts=well_formed(json.dumps(facts, ensure_ascii=False, separators=(",", ":"))),
        words=_folded("\n".join(filter(None, (*searched, *labels.projects, *labels.tags)))),
    )


def search_terms(query: str) -> list[str]:
    """Words, or phrases in double quotes."""
    parts = " ".join(_folded(query).split()).replace("“", '"').replace("”", '"').split('"')
    terms = (term for index, part in enumerate(parts) for term in ([part.strip()] if index % 2 else part.split()))
    return list(dict.fromkeys(filter(None, terms)))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", well_formed(text)).casefold().replace("\0", " ").replace("’", "'")
