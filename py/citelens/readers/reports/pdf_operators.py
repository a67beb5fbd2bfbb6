"""Split a page's content into operators. A browser writes two for each letter, too many for pypdf's parser."""

import re
from collections.abc import Iterator

# No bracket has to close, so that a damaged stream is still read in one pass.
_STRING = rb"\((?:[^()\\]++|\\.|\((?:[^()\\]++|\\.|\([^()]*+\))*+\)?)*+\)?"
_HEX = rb"<[0-9A-Fa-f\s]*+>"
# A browser places each letter of a line with "7.3 0 Td <004C> Tj". A row of those is taken as one operation.
LETTERS = b" Tj"
_LETTER = rb"\s++-?(?:[0-9]++\.?[0-9]*+|\.[0-9]++) 0 Td <[0-9A-Fa-f]{2,8}+>"
_OPERATION = re.compile(
    rb"("
    + _LETTER
    + rb"(?: Tj"
    + _LETTER
    + rb"(?= Tj\s)){0,500}+(?= Tj\s)|(?:[^A-Za-z'\"(/<%]++|"
    + _HEX
    + rb"|<++|/[^\s/\[\]()<>%]*+|"
    + _STRING
    + rb"|true|false|null)*+)"
    rb"( Tj|ID\s.*?(?:\sEI\b|\Z)|[A-Za-z]++\*?|%[^\r\n]*+|.|\Z)",
    re.DOTALL,
)
_SHOWN = re.compile(_HEX + b"|" + _STRING + rb"|[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)", re.DOTALL)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|\r\n|.)", re.DOTALL)
_ESCAPES = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", b"\n": b"", b"\r": b"", b"\r\n": b""}


def operations(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each operator after its operands, which are left as they were written."""
    return map(re.Match.groups, _OPERATION.finditer(content))  # type: ignore[arg-type]


def strings_and_numbers(operands: bytes) -> Iterator[bytes | float]:
    for written in _SHOWN.findall(operands):
        if written.startswith(b"<"):
            digits = b"".join(written[1:-1].split()).decode()
            yield bytes.fromhex(digits + "0" * (len(digits) % 2))
        elif written.startswith(b"("):
            yield _ESCAPE.sub(_unescaped, written[1:-1])
        else:
            yield float(written)


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 8) % 256]) if escape[1][0] in b"01234567" else _ESCAPES.get(escape[1], escape[1])
