"""What the generator is asked. Small models keep to a format only after an example, and with the request last."""

from collections.abc import Mapping

from citelens.lab.generators import Prompt
from citelens.lab.influence.cases import Passage

MOST_DOCUMENTS = 50

Numbered = Mapping[int, Passage]

# Numbered past any real document, so that a copied marker is seen to name none.
_EXAMPLE = {
    91: Passage("Orla bridge", "The Orla bridge was built by Ines Varga."),
    92: Passage("Orla", "The Orla river floods in spring."),
    93: Passage("Ines Varga", "Ines Varga was an engineer. She was born in Tolna."),
}
_EXAMPLE_QUESTION = "Where was the builder of the Orla bridge born?"
_ANSWER = (
    'Write "Answer:" and the answer in a few words. On the next line write "Evidence:" and one or two sentences, '
    'each starting with "According to" and its source\'s number in square brackets.'
)
_MAP = (
    'List the facts that answer the question, one short line each, starting with "According to" and its '
    "source's number in square brackets. If the sources have none, write NONE."
)
_SENTENCE = "Write this fact as one short sentence. Say only what the sources say."


def answer_prompt(question: str, documents: Numbered) -> Prompt:
    reply = (
        "Answer: Tolna\nEvidence: According to [91], the Orla bridge was built by Ines Varga. "
        "According to [93], Ines Varga was born in Tolna."
    )
    shown = _asked(_EXAMPLE, f"Question: {_EXAMPLE_QUESTION}", _ANSWER)
    return _after_example(shown, reply, _asked(documents, f"Question: {question}", _ANSWER))


def map_prompt(question: str, documents: Numbered) -> Prompt:
    reply = "- According to [91], Ines Varga built the Orla bridge\n- According to [93], Ines Varga was born in Tolna"
    shown = _asked(_EXAMPLE, f"Question: {_EXAMPLE_QUESTION}", _MAP)
    return _after_example(shown, reply, _asked(documents, f"Question: {question}", _MAP))


def sentence_prompt(unit: str, documents: Numbered) -> Prompt:
    shown = _asked({93: _EXAMPLE[93]}, "Fact: Ines Varga born in Tolna", _SENTENCE)
    return _after_example(shown, "Ines Varga was born in Tolna.", _asked(documents, f"Fact: {unit}", _SENTENCE))


def _asked(documents: Numbered, subject: str, request: str) -> str:
    lines = [f"[{number}] {f'{each.title}: ' if each.title else ''}{each.text}" for number, each in documents.items()]
    return "\n".join(["Sources:", *(lines or ["(none)"]), "", subject, request])


def _after_example(shown: str, reply: str, asked: str) -> Prompt:
    turns = (("system", "Use only the numbered sources."), ("user", shown), ("assistant", reply), ("user", asked))
    return tuple({"role": role, "content": content} for role, content in turns)
