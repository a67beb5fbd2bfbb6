"""The names that people give engines and models in a table."""

import re
from functools import lru_cache

# Each is matched against lower-case words with one space between them.
NAMES = {
    "google-ai-mode": r"(?:google )?ai ?mode",
    "google-ai-overview": r"(?:google )?(?:ai ?overviews?|aios?|sge)|google overviews?",
    "chatgpt": r"chat ?gpt|open ?ai|search ?gpt|gpt(?![a-z])|o[1-9](?![a-z0-9])",
    "perplexity": r"perplexity(?: ?ai)?|pplx|sonar",
    "claude": r"claude|anthropic",
    "gemini": r"(?:google )?(?:gemini|bard)",
    "copilot": r"(?:microsoft |ms |bing )?co ?pilot|bing ?(?:ai|chat)",
    "grok": r"grok|x ?ai",
    "deepseek": r"deep ?seek",
    "meta-ai": r"meta ?ai",
    "mistral": r"mistral|le ?chat",
    "you-com": r"you com|you ?chat",
    "qwen": r"qwen",
    "kimi": r"kimi",
    "doubao": r"doubao",
}
# These show an AI as well, and keep the table's name for them.
_OTHER_AI = re.compile(
    r"\b(?:ai|llm|\w*gpt|phind|llama|gemma|mixtral|command ?[ra]|cohere|phi|glm|ernie|wenxin|yuanbao|hunyuan|minimax"
    r"|poe|kagi|exa|tavily|linkup|felo|genspark|manus|rufus|duckassist|brave|notebooklm|vicuna|olmo|nemotron)(?![a-z])"
)
_NAME = re.compile(f"(?:{'|'.join(f'({name})' for name in NAMES.values())})(?![a-z])")


@lru_cache(maxsize=256)
def engine_named(name: str) -> str | None:
    """For "ChatGPT Search", "google_ai_overview" or "openai/gpt-5"."""
    for part in (name.rpartition("/")[2], name):
        if found := _NAME.match(" ".join(re.findall(r"[^\W_]+", part[:100].lower()))):
            return list(NAMES)[(found.lastindex or 1) - 1]
    return None


def is_ai(name: str) -> bool:
    return bool(engine_named(name) or _OTHER_AI.search(name[:100].lower().replace("_", " ")))


def engine_of(name: str, model: str) -> str | None:
    """An engine that Citelens does not know keeps the table's name for it, so that two of them stay apart."""
    own = "-".join(re.findall(r"[^\W_]+", name[:40].lower()))
    if own in ("", "unknown", "google"):  # a maker with several engines
        return engine_named(model) or (own if own == "google" else None)
    return engine_named(name) or own
