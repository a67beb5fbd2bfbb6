"""What a script or a site writes where an answer should be."""

import re

_ERROR = re.compile(
    r"\W*+(?:\d{4}-\d\d-\d\d[T ][\d:.,Z+-]++\W++)?"
    r"(?:(?:\w+[. ])?\w*(?:error|exception)(?: code| \d{3})?\s*[:\]]|(?:error|fatal|failed|timeout)\W*$|curl: \("
    r"|(?:HTTP(?:/[\d.]+)? |error )?[45]\d\d\W+"
    r"(?:bad|unauthori[sz]ed|forbidden|not found|too many|internal|service|gateway)"
    r"|(?:hmm\W+)?something (?:went|seems to have gone) wrong|an? (?:unexpected |internal )?error (?:has )?occurred"
    r"|there was an error|too many (?:concurrent )?requests|rate limit (?:exceeded|reached)|internal server error"
    r"|(?:the )?request (?:failed|timed out)|network error"
    r"|(?:\w+[ _])?api[ _]key (?:is )?(?:not (?:configured|set|found|valid)|missing)|(?:no|missing|invalid) api[ _]key"
    r"|you(?:['’]ve| have) (?:reached|hit) (?:the|your|our) [\w -]*(?:limit|cap))",
    re.IGNORECASE,
)
# What a program or a spreadsheet prints for a value that it has lost.
_LOST_VALUE = re.compile(
    r"(?:\[object Object\],?)++|System\.[\w.]++\[\]|#(?:REF|VALUE|NAME|ERROR|SPILL)[!?]|<Response \[\d{3}\]>"
    r"|<[\w. ]{1,200} at 0x\w++>|Loading(?:\.{3}|…)"
)
_LONGEST = 600  # characters; an answer about an error goes on for longer


def is_lost_value(text: str) -> bool:
    return _LOST_VALUE.fullmatch(text) is not None


def is_error_message(text: str) -> bool:
    if is_lost_value(text):
        return True
    return text.startswith("Traceback (most recent call last)") or (len(text) <= _LONGEST and bool(_ERROR.match(text)))
