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
    r"|you(?:['’]ve| have) (?:reached|hit) (?:the|your|our) [\w -]*(?:limit|cap)"
    # An answer can tell its reader to sign in too, but not to the chat itself.
    r"|(?:please |you (?:need to|must) )?(?:log|sign)[ -]?(?:in|up)"
    r"(?: or (?:(?:log|sign)[ -]?(?:in|up)|create an account))?"
    r"(?: to (?:continue(?: chatting)?\W*+$|keep chatting|get (?:smarter )?(?:answers|responses))|\W*+$)"
    r"|thanks for trying chatgpt|your session has expired|just a moment\W*+$"
    r"|verify(?:ing)? (?:that )?you are (?:a )?human"
    r"|(?:our systems have detected )?unusual (?:activity|traffic) (?:has been detected|from your)"
    r"|(?:please )?enable javascript and cookies|before you continue to google)",
    re.IGNORECASE,
)
# What a program or a spreadsheet prints for a value that it has lost.
_LOST_VALUE = re.compile(
    r"(?:\[object Object\],?)++|System\.[\w.]++\[\]|#(?:REF|VALUE|NAME|ERROR|SPILL)[!?]|<Response \[\d{3}\]>"
    r"|<[\w. ]{1,200} at 0x\w++>|Loading(?:\.{3}|…)"
)
# What a site's notices speak of, and some answers too.
_OF_THE_SITE = re.compile(
    r"\b(?:(?:log(?:ged)?|sign(?:ed)?)[ -]?(?:in|up|out)|captcha|cookies|javascript|try again|upgrade to"
    r"|not available in|(?:your|an?|free) account|your (?:browser|session|plan)|high demand|at capacity"
    r"|anmelden|melden? (?:sie s|d)ich|connectez-vous|se connecter|inici(?:a|e|ar) sesión|accedi|faça login"
    r"|inloggen|войдите)\b|登录|登入|ログイン|로그인",
    re.IGNORECASE,
)
_LONGEST_NOTICE = 300
_LONGEST = 600  # characters; an answer about an error goes on for longer


def is_lost_value(text: str) -> bool:
    return _LOST_VALUE.fullmatch(text) is not None


def may_be_notice(text: str) -> bool:
    return len(text) <= _LONGEST_NOTICE and _OF_THE_SITE.search(text) is not None


def is_error_message(text: str) -> bool:
    if is_lost_value(text):
        return True
    return text.startswith("Traceback (most recent call last)") or (len(text) <= _LONGEST and bool(_ERROR.match(text)))
