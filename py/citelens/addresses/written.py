"""Where an address in running text ends, and Markdown's escapes."""

import html
import re
from itertools import islice

from citelens.addresses import mail_filters, redirects, sites, urls
from citelens.text.sentences import Span

_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
# A comma before another address separates the two; a slash does not, as in an archive's links.
_RUN = re.compile(
    r"(?:(?![,;]https?://|\*\*|\]\(|&(?:quot|lt|gt|nbsp|#8203);|:contentReference)"
    r"[^\s\x00-\x1f<>\"`|()\[\]“”‘«»—…¹²³⁰⁴-⁹\u200b\ufeff\ue200-\ue20f、。〈-】〔-〛，；：！？（）［］])*+",
    re.IGNORECASE,
)
# Square brackets belong to an address as a query key or an IPv6 host, but not as a marker after it.
_BRACKETED = re.compile(
    r"\((?!https?://)(?:[^\s\x00<>\"()]|\([^\s\x00<>\"()]*+\))*+\)"
    r"|(?:\[[\w.-]*+\]){1,5}(?==)|(?<=//)\[[0-9a-fA-F:.]++\]"
)
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_CJK_LETTER = re.compile(f"[{_CJK}]")
_CJK_IN_HOST = re.compile(rf"[^/]*//[!-.0-~]*\.[A-Za-z0-9:]++(?=[{_CJK}])")
_PATH_GOES_ON = re.compile(r"/[0-9A-Za-z%]|[?&]\w{1,40}=|\.(?:s?html?|pdf|php|aspx?|docx?)\b")
_ENTRY_END = re.compile(r" *+(?:[\r\n]|\Z)| [-–—|] ")
# An address that has lost its scheme. A host alone is only a site's name, and "ASP.NET/Core" is not even that.
_SCHEMELESS = re.compile(r"(?<![^\s(<*|])(?:www\.(?:[a-z0-9-]++\.)++[a-z]{2,}+|(?:[a-z0-9-]++\.)++[a-z]{2,}+(?=/\w))")
# A Proofpoint link ends in a dollar sign, and its stars are no emphasis.
_FILTERED = re.compile(
    r"(?P<starred>https://urldefense\.[a-z.]{2,14}/v3/__[^\s<>$]{1,4000}+(?<=[\w-])\$)"
    r"|https?://(?=[\w.-]{0,60}?(?:safelinks|urldefense|cudasvc|slack-redir|office\.net|microsoft/"
    r"|secure-web\.cisco|trendmicro|fireeye|protection\.sophos))"
)


def unescape(words: str) -> str:
    """Undo backslash escapes and character references. `&copy=1` in a query is not one: it has no semicolon."""
    return _ESCAPE.sub(_unescaped, words) if "\\" in words or "&" in words else words


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1]:
        return escape[1]
    decoded = html.unescape(escape[0])
    return escape[0] if len(decoded) > 1 and decoded.endswith(";") else decoded


def is_web(url: str) -> bool:
    return urls.split(url) is not None


def unfiltered(text: str) -> str:
    """With each link of a mail filter, which names the recipient, replaced by its target."""
    pieces, done, end = [], 0, 0
    while found := _FILTERED.search(text, end):
        end = max(found.end(), 0 if found["starred"] else bare_url_end(text, found.start()))
        link = unescape(text[found.start() : end])
        address = urls.split(link)
        # One that the margin cut is mended later, with its list.
        is_cut = text.startswith("\n", end) and not link.endswith(("$", "&reserved=0", "&e=", "&typo=1"))
        if address and mail_filters.is_filtered(address) and not is_cut and (target := redirects.unwrap(link)) != link:
            pieces += [text[done : found.start()], urls.web_address(target) or link]
            done = end
    return "".join(pieces) + text[done:]


def schemeless(words: str) -> Span | None:
    """The address that has lost its "https://", where it opens or closes an item of a list, or is set apart in it."""
    for found in islice(_SCHEMELESS.finditer(words), 5):
        end = bare_url_end(words, found.start())
        is_at_edge = not words[: found.start()].strip("*<( ") or not words[end:].strip("*>).| \n")
        is_set_apart = (
            words.endswith((". ", ", ", ": ", " - ", " – "), 0, found.start()) and "/" in words[found.end() : end]
        )
        if (is_at_edge or (is_set_apart and words.startswith((" (", ", ", ". ", " - ", " – "), end))) and sites.as_host(
            found[0]
        ):
            return found.start(), end
    return None


def bare_url_end(text: str, start: int) -> int:
    """The end of the address that starts at `start`, without the sentence's punctuation."""
    end = start
    while True:
        run = _RUN.match(text, end)
        end = run.end() if run else end
        bracketed = _BRACKETED.match(text, end)
        if not bracketed:
            break
        end = bracketed.end()
    end = _before_unspaced_prose(text, start, end)
    # An underscore can end a video's id, so it goes only where one also opens the address.
    trailing = ".,;:!?*~'’\\" + ("_" if text[start - 1 : start] == "_" else "")
    return start + len(text[start:end].rstrip(trailing))


def _before_unspaced_prose(text: str, start: int, end: int) -> int:
    """Chinese, Japanese and Korean prose follows an address without a space, but can also be its path."""
    letter = _CJK_LETTER.search(text, start, end)
    if not letter:
        return end
    if in_host := _CJK_IN_HOST.match(text, start, end):
        return in_host.end()
    if not text[letter.start() - 1].isalnum() or _PATH_GOES_ON.search(text, letter.start(), end):
        return end
    opening = text[start - 1 : start]
    # Korean puts a space after the particle that follows an address.
    is_spaced = not opening.strip() and text[end : end + 1] in (" ", "\t") and letter[0] < "\uac00"
    is_enclosed = opening + text[end : end + 1] in ("()", "（）", '""', "“”", "「」", "||")
    ends_entry = not _CJK_LETTER.match(opening) and opening != "：" and _ENTRY_END.match(text, end)
    return end if is_spaced or is_enclosed or ends_entry else letter.start()
