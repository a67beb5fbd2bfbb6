"""An answer that a scraper saved as HTML, as Markdown. Links and raised numbers stay tags, as in copied text."""

import html
import re

from citelens.readers.text.verbatim import masked, verbatim_spans

_BLOCKS = r"p|div|section|article|blockquote|[uo]l|table|h[1-6]|pre|body|html"
_OPENS = re.compile(rf"<(?:{_BLOCKS}|li|span|!doctype)[\s>]", re.IGNORECASE)
_CLOSES = re.compile(rf"</(?:{_BLOCKS})>\Z", re.IGNORECASE)
_LINE_BREAK = re.compile(r"(?<=[.:!?\]>]) ?<br ?/?>", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([a-z][\w-]*+(?=[\s/>])|!(?:--[^<]*?--(?=>))?)(?:\"[^\"<]*+\"|[^<>])*+>", re.IGNORECASE)
_BLOCK = re.compile(_BLOCKS)
_UNSEEN = ("script", "style", "svg", "head", "template")
_MARKS = {"b": "**", "strong": "**", "br": "\n", "hr": "\n\n", "code": "`", "pre": "\n```\n"}
_STYLES = {"b": "**", "strong": "**", "code": "`"} | dict.fromkeys(("a", "i", "em", "u", "span", "mark", "font"), "")
_ENTITY = re.compile(r"&(?!lt;|gt;)#?\w{2,8};")  # those two would make tags


def without_tags(text: str) -> str:
    """Markdown loses only the tags that style its words. One in code, or without its pair, is being told of."""
    is_wrapped = (_OPENS.match(text) and text.endswith(">")) or _CLOSES.search(text[-20:])
    if "```" in text or not is_wrapped:
        is_one_line = "\n" not in text and "`" not in text and _LINE_BREAK.search(text)
        return _unstyled(re.sub(r"(?i)<br ?/?>", "\n", text) if is_one_line else text)
    pieces = _TAG.split(text)
    out = [html.unescape(pieces[0])]
    lists: list[int | None] = []  # the last number of each open list
    unseen, is_code, is_fresh, is_linked = "", False, False, False
    for tag, words in zip(_TAG.finditer(text), pieces[3::3], strict=True):
        name, closes = tag[2].lower(), bool(tag[1])
        if unseen:
            unseen = "" if closes and name == unseen else unseen
        elif name in _UNSEEN and not closes and not tag[0].endswith("/>"):
            unseen = name
        elif name == "a" and not is_code:
            was_linked, is_linked = is_linked, "://" in tag[0]
            out.append(tag[0] if is_linked or (closes and was_linked) else "")
        elif name == "pre" or not is_code:
            is_code = name == "pre" and not closes
            mark = _mark(tag, lists)
            # A paragraph that opens a list's item stays on its line.
            out.append("" if is_fresh and mark.isspace() else mark)
            is_fresh = (name == "li" and not closes) or (is_fresh and not mark.strip())
        if not unseen and not (is_fresh and words.isspace()):
            out.append(html.unescape(words if is_code else re.sub(r"\s+", " ", words)))
            is_fresh = is_fresh and not words
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)^ (?! )| $", "", "".join(out))).strip()


def _unstyled(text: str) -> str:
    if "</" not in text:
        return text
    visible = masked(text, verbatim_spans(text))
    opened: dict[str, list[re.Match[str]]] = {name: [] for name in _STYLES}
    paired: list[re.Match[str]] = []
    for tag in (each for each in _TAG.finditer(visible) if each[2].lower() in opened):
        if not tag[1]:
            opened[tag[2].lower()].append(tag)
        elif opened[tag[2].lower()]:
            paired += (opened[tag[2].lower()].pop(), tag)
    if not paired:
        return text
    # Perplexity's export hides markers in a span, which the text's reader must see.
    hidden = {at + end for at in range(0, len(paired), 2) for end in (0, 1) if "display:" in paired[at][0]}
    kept = (tag for at, tag in enumerate(paired) if at not in hidden and tag[2].lower() != "a")
    edits = [(*tag.span(), _STYLES[tag[2].lower()]) for tag in kept]
    edits += ((*each.span(), html.unescape(each[0])) for each in _ENTITY.finditer(_TAG.sub(_blank, visible)))
    pieces, done = list[str](), 0
    for start, end, words in sorted(edits):
        pieces += (text[done:start], words)
        done = end
    return "".join(pieces) + text[done:]


def _blank(tag: re.Match[str]) -> str:
    return " " * len(tag[0])


def _mark(tag: re.Match[str], lists: list[int | None]) -> str:
    name, closes = tag[2].lower(), bool(tag[1])
    if name in ("ul", "ol") and closes:
        del lists[-1:]
    elif name in ("ul", "ol"):
        start = re.search(r"""\sstart=["']?(\d{1,4})""", tag[0])
        lists.append(None if name == "ul" else int(start[1]) - 1 if start else 0)
    match name:
        case "sup":
            return tag[0]
        case "li" if not closes and lists and (last := lists[-1]) is not None:
            lists[-1] = last + 1
            return f"\n{last + 1}. "
        case "li":
            return "" if closes else "\n- "
        case "tr":
            return "" if closes else "\n|"
        case "td" | "th":
            return " |" if closes else " "
        case "h1" | "h2" | "h3" | "h4" | "h5" | "h6" if not closes:
            return f"\n\n{'#' * int(name[1])} "
    return _MARKS.get(name, "\n\n" if _BLOCK.fullmatch(name) else "")
