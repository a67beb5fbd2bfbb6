"""Lists the compiled regular expressions that are slow on 50,000 characters of one repeat.

The repeats are made from each pattern's own syntax tree: the text that leads to a loop, then what the loop takes, over
and over. A pattern that is listed may still be safe, if its caller cuts the text first or only matches at one place.
"""

import pkgutil
import re
import signal
import sys
import time
from dataclasses import fields, is_dataclass
from importlib import import_module
from re import _compiler, _parser

import citelens

LENGTH = 50_000
SLOW = 0.25  # seconds of CPU
SAMPLES = " a1A\n\t.,-_/:([<*\"'é中"


def compiled():
    found = {}
    for each in pkgutil.walk_packages(citelens.__path__, "citelens."):
        if each.name.endswith("__main__"):
            continue
        try:
            module = import_module(each.name)
        except ImportError:  # an extra that is not installed
            continue
        for name, value in vars(module).items():
            for pattern in _patterns_in(value):
                found.setdefault(pattern, f"{each.name.removeprefix('citelens.')}:{name}")
    return found


def _patterns_in(value, depth=0):
    if isinstance(value, re.Pattern):
        yield value
    elif is_dataclass(value) and not isinstance(value, type):
        yield from _patterns_in([getattr(value, each.name) for each in fields(value)], depth)
    elif depth < 3 and isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _patterns_in(item, depth + 1)


def _taken(tree, before, loops):
    """A text that `tree` takes. Each long loop is noted in `loops`, with the text that leads to it."""
    text = ""
    for op, value in tree:
        if op.name in ("LITERAL", "NOT_LITERAL", "IN", "ANY"):
            text += _characters(tree, (op, value))[0]
        elif op.name == "BRANCH":
            text += [_taken(branch, before + text, loops) for branch in value[1][:12]][0]  # noqa: RUF015
        elif op.name in ("SUBPATTERN", "ATOMIC_GROUP"):
            text += _taken(value[-1] if op.name == "SUBPATTERN" else value, before + text, loops)
        elif op.name in ("ASSERT", "ASSERT_NOT"):
            seen = _taken(value[1], before + text, loops)
            text += seen if op.name == "ASSERT" and value[0] < 0 else ""
        elif op.name.endswith("_REPEAT"):
            least, most, body = value
            once = _taken(body, before + text, loops)
            if most > 100:
                is_one = len(body) == 1 and body[0][0].name in ("NOT_LITERAL", "IN", "ANY")
                loops.update((before + text, each) for each in (_characters(body, body[0]) if is_one else [once]))
            text += once * least
    return text


def _characters(tree, item):
    if item[0].name == "LITERAL":
        return [chr(item[1])]
    named = item[1] if item[0].name == "IN" else []
    own = [chr(at if op.name == "LITERAL" else at[0]) for op, at in named if op.name in ("LITERAL", "RANGE")]
    one = _compiler.compile(_parser.SubPattern(tree.state, [item]))
    is_bytes = not tree.state.flags & re.UNICODE
    taken = (each for each in dict.fromkeys([*own[:2], *SAMPLES]) if one.match(each))
    return [each for each in taken if not is_bytes or each.isascii()][:5] or ["a"]


def repeats(pattern):
    loops = set()
    _taken(_parser.parse(pattern.pattern, pattern.flags), "", loops)
    return sorted({pair for lead, unit in loops for pair in ((lead, unit), ("", lead + unit)) if pair[1]})


def _stop(*_):
    raise TimeoutError


def seconds(call, text):
    start = time.process_time()
    signal.signal(signal.SIGVTALRM, _stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, SLOW)
    try:
        call(text)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except TimeoutError:
        return SLOW
    return time.process_time() - start


def slow_repeat(pattern, call):
    for lead, unit in repeats(pattern):
        text = lead + unit * (LENGTH // len(unit)) + "\ue123"
        if seconds(call, text.encode() if isinstance(pattern.pattern, bytes) else text) >= SLOW:
            return lead, unit
    return None


if __name__ == "__main__":
    patterns = {pattern: name for pattern, name in compiled().items() if name.startswith(tuple(sys.argv[1:]) or "")}
    slow = 0
    for pattern, name in patterns.items():
        if searched := slow_repeat(pattern, pattern.findall):
            slow += 1
            matched = slow_repeat(pattern, pattern.fullmatch)
            print(name, "search", searched, *(["match", matched] if matched else []), flush=True)
    print(f"{slow} of {len(patterns)} patterns are slow on some repeat")
