"""Split a text into its answers, each with its own prompt and source list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from citelens.readers.text.leftovers import find_leftovers
from citelens.readers.text.restarts import last_restart
from citelens.readers.text.scan import find_markers, masked, verbatim_spans
from citelens.readers.text.source_lists import find_source_lists, with_lists_unfolded
from citelens.readers.text.sources import Sources
from citelens.record import Gap

_ENGINES = {name: name for name in ("chatgpt", "claude", "perplexity", "gemini", "copilot", "grok", "deepseek")}
_ENGINES["bing"] = "copilot"
_ASKERS = ("user", "you", "human", "prompt", "me")
_NAMES = "|".join([*_ASKERS, *_ENGINES, "assistant", "response"])
_SPEAKER = re.compile(
    rf"(?P<open>#{{1,6}} )?[^\w\s*>-]{{0,3}} ?(?P<bold>\*\*)?(?P<name>{_NAMES})"
    r"(?P<said> said| asked)?(?P<colon>:)?(?(bold)\*\*)(?P<late>:)?(?: ++(?P<words>.++))? *+",
    re.IGNORECASE,
)
# Exporters open a file with its title and such lines as "**Link:** https://…".
_HEADER = re.compile(r"#.*+|[-* ]{0,4}\w[\w ]{0,15}:\**+ ++\S.*+|[-*_ ]*+")
_LOGO = re.compile(r"<img src=\"https://r2cdn\.perplexity\.ai/[^<>]*+>")
_FOOTER = re.compile(r"[^:：]{0,30}Perplexity[^:：]{0,20}[:：] ?\[?(?:https://|pplx\.ai/share)\S*+")
_ORNAMENT = re.compile(r"⁂|<div (?:align=\"center\"|style=\"text-align: ?center\")>[⁂?]</div>")
_RULE = re.compile(r"(?:[-*_] ?){3,}+")
_AFTERWORD = re.compile(
    r"[*_>(\s]*+(?:(?:please )?note(?: that\b|\**:)|(?:caveat|disclaimer|hinweis|remarque|nota)\** ?:"
    r"|in (?:summary|conclusion)\b|注[:：])",
    re.IGNORECASE,
)
_TURN_NUMBER = re.compile(r"\^([0-9]{1,3})_")
_FRONT_MATTER = re.compile(r"\A---\n[a-z_]++:.*+\n(?:(?:[\w -]++:|[ -] ).*+\n)*+---\n")


@dataclass
class Turn:
    text: str
    sources: Sources = field(default_factory=Sources)
    prompt: str | None = None
    engine: str | None = None
    gaps: list[Gap] = field(default_factory=list)


def split_turns(text: str, *, may_be_joined: bool = True) -> Iterator[Turn]:
    """`may_be_joined` is for text that a person put together."""
    text = with_lists_unfolded(_FRONT_MATTER.sub("", text))
    lines = text.split("\n")
    hidden = masked(text, verbatim_spans(text, unclosed_fence=False))
    visible = []
    at = 0
    for line in lines:
        visible.append(hidden[at : at + len(line)])
        at += len(line) + 1
    for prompt, engine, start, end in _replies(lines, visible):
        for turn in _answers(lines[start:end], visible[start:end], may_be_joined):
            turn.prompt, turn.engine, prompt = turn.prompt or prompt, engine or turn.engine, None
            yield turn


def _replies(lines: list[str], visible: Sequence[str]) -> Iterator[tuple[str | None, str | None, int, int]]:
    """The prompt, engine and lines of each reply of a transcript. Takes the speakers' names out of `lines`."""
    speakers = list(_speakers(visible))
    if not speakers:
        yield None, None, 0, len(lines)
        return
    prompt = None
    bounds = [_with_question(visible, index, found) for index, found in speakers] + [len(lines)]
    preamble = "\n".join(line for line in visible[: bounds[0]] if not _HEADER.fullmatch(line))
    if find_markers(preamble) or "://" in preamble:
        yield None, None, 0, bounds[0]
    for (index, found), start, end in zip(speakers, bounds, bounds[1:], strict=False):
        lines[index] = lines[index][found.start("words") :] if found["words"] else ""
        name = found["name"].lower()
        if name in _ASKERS:
            prompt = _trimmed(lines[index:end])
        else:
            yield prompt or _trimmed(lines[start:index]).lstrip("# ") or None, _ENGINES.get(name), index, end
            prompt = None


def _speakers(visible: Sequence[str]) -> Iterator[tuple[int, re.Match[str]]]:
    """The lines that name a speaker. An answer can have a heading "Claude" too, so the first must open the text."""
    named = []
    for index, line in enumerate(visible):
        found = _SPEAKER.fullmatch(line)
        if found and (found["colon"] or found["late"] or (not found["words"] and (found["open"] or found["bold"]))):
            named.append((index, found))
    if not named:
        return
    first, opener = named[0]
    replies = [found for _, found in named if found["name"].lower() not in _ASKERS]
    opens = opener["name"].lower() in (*_ASKERS, "bing", "assistant") and all(
        _HEADER.fullmatch(line) and not find_markers(line) for line in visible[:first]
    )
    if not replies or not (opens or opener["said"]):
        return
    for index, found in named:
        like = opener if found["name"].lower() in _ASKERS else replies[0]
        if found["name"].lower() == like["name"].lower() and found.group("open", "bold") == like.group("open", "bold"):
            yield index, found


def _with_question(visible: Sequence[str], index: int, speaker: re.Match[str]) -> int:
    """Where a turn starts: Bing's export puts the question in a heading above the engine's name."""
    above = next((at for at in (index - 1, index - 2) if at >= 0 and visible[at].strip()), None)
    return above if speaker["name"] == "Bing" and above is not None and visible[above].startswith("#") else index


def _answers(lines: Sequence[str], visible: Sequence[str], may_be_joined: bool) -> Iterator[Turn]:
    """A source list closes an answer, unless what follows only carries on from it."""
    turn: Turn | None = None
    parts: list[str] = []
    for piece in _with_sources(lines, visible, may_be_joined):
        if turn and _carries_on(turn, piece):
            parts.append(piece.text)
            turn.sources.add(piece.sources)
            turn.gaps += piece.gaps
            turn.engine = turn.engine or piece.engine
            continue
        if turn:
            yield replace(turn, text="\n\n".join(filter(None, parts)))
        turn, parts = piece, [piece.text]
    if turn:
        yield replace(turn, text="\n\n".join(filter(None, parts)))


def _with_sources(lines: Sequence[str], visible: Sequence[str], may_be_joined: bool) -> Iterator[Turn]:
    """Each stretch of prose, with the list that belongs to it."""
    is_export = any(_LOGO.fullmatch(line.strip()) for line in visible[:20])
    lists = find_source_lists(lines, visible)
    bounds = zip([0, *(each.end for each in lists)], [*(each.start for each in lists), len(lines)], strict=True)
    owned = [each.sources() for each in lists]
    lists_lead = lists and not _trimmed(lines[: lists[0].start]) and _trimmed(lines[lists[-1].end :])
    owned.insert(0 if lists_lead else len(owned), Sources())
    number = 0
    for (start, end), sources in zip(bounds, owned, strict=True):
        previous, number = number, _turn_number(sources) or 0
        # An export's turn with no sources has no list to close it, and shows only as a number skipped.
        breaks = max(number - previous - 1, 0) if sources.entries else len(lines)
        pieces = _pieces(lines[start:end], visible[start:end], breaks if is_export else 0, is_export=is_export)
        if may_be_joined and not (is_export or sources.engine):
            pieces[-1:] = _parted(pieces[-1], sources)
        pieces[-1].sources = sources
        yield from pieces


def _parted(turn: Turn, sources: Sources) -> list[Turn]:
    cut, doubt = last_restart(turn.text, sources)
    texts = [_trimmed(each.split("\n")) for each in (turn.text[:cut], turn.text[cut:])] if cut else [turn.text]
    parts = [replace(turn, text=text, gaps=[]) for text in texts]
    parts[-1].gaps += [doubt] if doubt else []
    return parts


def _turn_number(sources: Sources) -> int | None:
    found = _TURN_NUMBER.match(next(iter(sources.entries), ""))
    return int(found[1]) if found else None


def _pieces(lines: Sequence[str], visible: Sequence[str], breaks: int, *, is_export: bool) -> list[Turn]:
    """The prose between two source lists, without the engine's logo and footer. A footer ends an answer."""
    pieces: list[Turn] = []
    kept: list[str] = []
    engine = "perplexity" if is_export else None
    last = ""
    for line, shown in zip(lines, map(str.strip, visible), strict=True):
        is_footer = _FOOTER.fullmatch(shown) and ("pplx.ai/share" in shown or "perplexity.ai/search" in shown)
        if is_footer:
            pieces.append(_turn(kept, "perplexity", is_export=is_export))
            kept = []
        elif _LOGO.fullmatch(shown) or _ORNAMENT.fullmatch(shown):
            engine = "perplexity"
        else:
            if breaks and shown.startswith("# ") and _RULE.fullmatch(last) and _trimmed(kept):
                pieces.append(_turn(kept, engine, is_export=is_export))
                kept, breaks = [], breaks - 1
            kept.append(line)
        last = shown or last
    return [*pieces, _turn(kept, engine, is_export=is_export)]


def _turn(lines: Sequence[str], engine: str | None, *, is_export: bool) -> Turn:
    text = _trimmed(lines)
    if is_export and text.startswith("# "):
        question, *rest = text.split("\n")
        return Turn(_trimmed(rest), prompt=question[2:], engine=engine)
    return Turn(text, engine=engine)


def _carries_on(turn: Turn, piece: Turn) -> bool:
    keys, known = piece.sources.entries, turn.sources.entries
    if not piece.text and not piece.prompt:
        return True
    if piece.prompt or not known or any(key in known for key in keys):
        return False
    if keys:
        return "1" not in keys and _turn_number(piece.sources) == _turn_number(turn.sources)
    # Markers after a list may belong to an answer whose own list was not copied. Definitions hold for a whole file.
    is_defined = bool(turn.sources.defined) or next(iter(known)).startswith("^")
    cites = bool(find_markers(piece.text) or find_leftovers(piece.text)) and not _is_afterword(piece.text, turn.sources)
    return not piece.text.startswith("# ") and not turn.engine and (not cites or (is_defined and "1" not in known))


def _is_afterword(text: str, sources: Sources) -> bool:
    """One paragraph that opens as no answer does, and cites only what the list above it has."""
    numbers = [number for marker in find_markers(text) for number in marker.numbers]
    is_listed = bool(numbers) and all(str(number) in sources.entries for number in numbers)
    return is_listed and "\n\n" not in text and _AFTERWORD.match(text) is not None


def _trimmed(lines: Sequence[str]) -> str:
    """Without the blank lines and rules at either end."""
    filled = [index for index, line in enumerate(lines) if line.strip() and not _RULE.fullmatch(line.strip())]
    return "\n".join(lines[filled[0] : filled[-1] + 1]) if filled else ""
