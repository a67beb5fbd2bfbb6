"""A vendor's reply that was flattened into one row, as pandas' json_normalize and the vendors' own downloads do."""

import re
from typing import Any

from citelens.readers.api import envelopes
from citelens.readers.api.fields import Json, child
from citelens.readers.vendors import VENDORS

_STEP = re.compile(r"[./\[\]]++|__")
_DEEPEST = 20


def vendor_of(reply: Json) -> str | None:
    values = (child(reply, *path) for path in envelopes.PATHS)
    return next((vendor.name for value in values for vendor in VENDORS if vendor.is_own(value)), None)


def nested(row: Json) -> Json:
    """Keys such as "a.b" and "a/0/b" as objects and lists. A null is a key that only other rows have."""
    whole: dict[str, Any] = {}
    for key, value in row.items():
        *steps, last = _STEP.split(str(key).rstrip("]"), _DEEPEST)
        if value is None and steps:
            continue
        holder = whole
        for step in steps:
            if not isinstance(holder.get(step), _Branch):
                holder[step] = _Branch()
            holder = holder[step]
        holder.setdefault(last, value)
    return {key: _with_lists(value) for key, value in whole.items()}


class _Branch(dict[str, Any]):
    """Made here, so it may be changed."""


def _with_lists(value: object) -> object:
    if not isinstance(value, _Branch):
        return value
    if all(key.isdecimal() and len(key) < 9 for key in value):
        return [_with_lists(value[key]) for key in sorted(value, key=int)]
    return {key: _with_lists(each) for key, each in value.items()}
