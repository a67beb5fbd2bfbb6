"""The values that a record's fields take. schema.json says what each means.

They are plain strings. A record that a later version wrote may hold others, which are kept as they are, so a table
that is keyed by one of these needs an answer for a value that it lacks.
"""

from typing import Literal, get_args

OriginKind = Literal["page", "text", "api"]
Form = Literal["chip", "marker", "annotation", "footnote", "html_anchor", "markdown_link", "bare_url"]
Route = Literal["page", "props", "conversation", "card", "redirect"]
NoAnswerReason = Literal["none_shown", "not_fetched", "failed"]
# fmt: off
GapKind = Literal[
    "hidden_sources", "unresolved_marker", "uncertain_marker", "unplaced_citation", "still_streaming",
    "partial_thread", "unreadable_frame", "unknown_markup", "copied", "lossy_save", "failed_search", "failed_reply",
    "not_fetched", "joined_answers",
]
VisitStatus = Literal[
    "ok", "redirected", "redirected_home", "not_found", "blocked", "paywalled", "needs_javascript", "timed_out",
    "malformed", "unreachable", "refused", "not_permitted", "too_large", "unsupported", "no_address", "taken_back",
    "unrecognised",
]
ReasonCode = Literal[
    # The rules
    "word_for_word", "all_terms", "most_terms", "part_missing", "differs", "disputed", "no_passage", "no_words",
    "no_text", "other_language", "too_many_figures", "unsure",
    # A model
    "model_agrees", "model_unsure", "model_doubts", "model_few_terms", "model_part", "model_differs",
    "model_no_passage",
    # Checking and reviewing
    "not_read", "passage_gone", "together", "overruled",
    # The gradient
    "source_supports", "only_raised", "other_subject", "narrower",
]
# fmt: on
Via = Literal["fetch", "link", "browser", "tab", "file"]
SourcePart = Literal["description"]
Verdict = Literal["supported", "partial", "conflict", "not_found", "unclear", "unreadable"]
DetailKind = Literal["figure", "date", "name"]
Whereabouts = Literal["passage", "page", "nowhere"]
ChosenBy = Literal["judge", "engine", "user"]
Change = Literal["unchanged", "moved", "modified", "gone"]
ReviewState = Literal["open", "closed"]
ReviewAction = Literal["report", "overrule", "correct", "revert", "close"]
ReviewStep = Literal[ReviewAction, "reopen"]  # the last is no user's: the claim came to have other words
ExcerptKind = Literal["support", "relayed_support", "relayed_contradiction", "contradiction", "partial", "unclear"]
ReferenceForm = Literal["link", "footnote", "number", "author_year", "doi", "arxiv", "mention"]

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
TAB_VIAS: tuple[Via, ...] = ("browser", "tab")
