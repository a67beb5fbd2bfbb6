"""Where each letter of a PDF page stands. pypdf's own extraction gives words, but not their widths."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import unquote

from pypdf import PageObject
from pypdf.generic._font import Font

from citelens.readers.reports.document import PICTURE
from citelens.readers.reports.pdf_file import TooLargeError
from citelens.readers.reports.pdf_operators import LETTERS, operations, strings_and_numbers

MAX_LETTERS = 50_000  # on one page; dense print has 8,000
MAX_FORM_DEPTH = 20

_Matrix = tuple[float, ...]
_Shown = list[tuple[str, float] | float]
_IDENTITY: _Matrix = (1, 0, 0, 1, 0, 0)
_MONOSPACED = re.compile(r"mono(?!type)|courier|consolas|menlo|monaco|code", re.IGNORECASE)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\xa0": " ", "\t": " ", "\n": " "})
_INVISIBLE = 3  # the mode in which a scanner lays its guesses over the picture
_SETTINGS = {
    b"Tc": "letter_spacing",
    b"Tw": "word_spacing",
    b"Tz": "stretch",
    b"TL": "leading",
    b"Ts": "rise",
    b"Tr": "mode",
}
_TALLEST_INLINE = 40  # points


@dataclass(slots=True)
class Piece:
    """Letters of one size, drawn one after another on a baseline. A picture has no size."""

    letters: list[str]
    lefts: list[float]
    right: float
    y: float
    size: float
    order: int
    is_code: bool = False
    link: str | None = None
    is_small_number: bool = False  # beside the page's words, as a chip that has lost its link is

    @property
    def left(self) -> float:
        return self.lefts[0]

    @property
    def text(self) -> str:
        return "".join(self.letters)


@dataclass
class Typeface:
    font: Font
    name: str
    is_code: bool
    _known: dict[bytes, _Shown] = field(default_factory=dict)
    _steps: dict[bytes, tuple[float, _Shown]] = field(default_factory=dict)

    def shown(self, operands: bytes) -> _Shown:
        """Each letter with its width, and the moves between them, in ems."""
        if (known := self._known.get(operands)) is None:
            known = self._known[operands] = []
            for item in strings_and_numbers(operands):
                if len(known) + (0 if isinstance(item, float) else len(item) // 2) > 2 * MAX_LETTERS:
                    raise _too_dense()
                known += [-item / 1000] if isinstance(item, float) else map(self._letter, self.font.decode(item))
        return known

    def steps(self, operands: bytes) -> list[tuple[float, _Shown]]:
        """Of `LETTERS`: how far each lies from the one before, and what it shows."""
        return [self._steps.get(each) or self._step(each) for each in operands.split(LETTERS)]

    def _step(self, written: bytes) -> tuple[float, _Shown]:
        across, _, _, letter = written.split()
        return self._steps.setdefault(written, (float(across), self.shown(letter)))

    def _letter(self, code: str) -> tuple[str, float]:
        is_known = self.font.interpretable and (self.font.character_map or self.font.sub_type != "Type0")
        letter = "".join(self.font.get_unicode_characters(code)).translate(_LIGATURES) if is_known else "\ufffd"
        return letter, self.font.get_text_width(code) / 1000


@dataclass
class _State:
    matrix: _Matrix = _IDENTITY
    face: Typeface | None = None
    size: float = 0
    letter_spacing: float = 0
    word_spacing: float = 0
    stretch: float = 100
    leading: float = 0
    rise: float = 0
    mode: float = 0


class PageText:
    """`faces` is shared by the pages of a file, since reading a font costs more than reading a page."""

    def __init__(self, page: PageObject, faces: dict[int, Typeface]) -> None:
        self.pieces: list[Piece] = []
        self.has_picture = False
        self._faces = faces
        self._letters = 0
        self._actual: str | None = None  # what the next letters stand for, where the file says so
        self._is_moved = True
        if (content := page.get_contents()) is not None:
            self._draw(content.get_data(), page.get_inherited("/Resources", {}), _State(), 0)

    def _draw(self, content: bytes, resources: Any, state: _State, depth: int) -> None:
        if depth > MAX_FORM_DEPTH:
            raise TooLargeError(f"The PDF's drawings are nested deeper than the limit of {MAX_FORM_DEPTH}.")
        saved: list[_State] = []
        named: dict[bytes, Typeface] = {}
        matrix = state.matrix
        line_x = line_y = x = 0.0
        for operands, operator in operations(content):
            if operator == LETTERS:
                if face := _legible(state, matrix):
                    line_x, x = self._show(face.steps(operands), state, matrix, line_x, line_y)
                else:
                    x = line_x = line_x + sum(float(each.split()[0]) for each in operands.split(LETTERS))
            elif operator in (b"Tj", b"TJ"):
                x = self._show_string(operands, state, matrix, x, line_y)
            elif operator in (b"Td", b"TD"):
                across, down = map(float, operands.split())
                x = line_x = line_x + across
                line_y += down
                if operator == b"TD":
                    state.leading = -down
            elif operator == b"Tf":
                name, size = operands.split()
                state.face = named.get(name) or named.setdefault(name, self._face(_resource(resources, "/Font", name)))
                state.size = float(size)
            elif operator in (b"Tm", b"BT"):
                matrix = (
                    _product(tuple(map(float, operands.split())), state.matrix) if operator == b"Tm" else state.matrix
                )
                line_x = line_y = x = 0.0
                self._is_moved = True
            elif operator == b"q":
                saved.append(_State(**vars(state)))
            elif operator == b"Q":
                state = saved.pop() if saved else state
            elif operator == b"cm":
                state.matrix = _product(tuple(map(float, operands.split())), state.matrix)
            elif operator in _SETTINGS:
                setattr(state, _SETTINGS[operator], float(operands))
            elif operator in (b"T*", b"'", b'"'):
                if operator == b'"':
                    word_spacing, letter_spacing, operands = operands.split(None, 2)
                    state.word_spacing, state.letter_spacing = float(word_spacing), float(letter_spacing)
                line_y -= state.leading
                x = self._show_string(operands, state, matrix, line_x, line_y)
            elif operator in (b"BDC", b"EMC"):
                self._actual = _actual_text(operands)
            elif operator == b"Do":
                self._draw_object(_resource(resources, "/XObject", operands.strip()), resources, state, depth)

    def _draw_object(self, drawn: Any, resources: Any, state: _State, depth: int) -> None:
        if drawn["/Subtype"] == "/Form":
            matrix = _product(tuple(map(float, drawn.get("/Matrix", _IDENTITY))), state.matrix)
            self._draw(drawn.get_data(), drawn.get("/Resources", resources), replace(state, matrix=matrix), depth + 1)
            return
        self.has_picture = True
        width, _, _, height, x, y = state.matrix
        if width > 0 and abs(height) < _TALLEST_INLINE:
            self.pieces.append(Piece([PICTURE], [x], x + width, min(y, y + height), 0, len(self.pieces)))

    def _face(self, resource: Any) -> Typeface:
        if id(resource) not in self._faces:
            font = Font.from_font_resource(resource)
            name = f"{font.name} {font.font_descriptor.name}"
            self._faces[id(resource)] = Typeface(font, name, bool(_MONOSPACED.search(name.replace("Unicode", ""))))
        return self._faces[id(resource)]

    def _show_string(self, operands: bytes, state: _State, matrix: _Matrix, x: float, y: float) -> float:
        face = _legible(state, matrix)
        return self._show([(0, face.shown(operands))], state, matrix, x, y)[1] if face else x

    def _show(
        self, steps: Sequence[tuple[float, _Shown]], state: _State, matrix: _Matrix, start: float, y: float
    ) -> tuple[float, float]:
        """Returns where the last step started, and where the next letter would."""
        a, _, c, d, e, f = matrix
        em, stretch, is_code = state.size, state.stretch / 100, bool(state.face and state.face.is_code)
        size, origin, baseline = abs(em * d), e + y * c, f + (y + state.rise) * d
        last = self.pieces[-1] if self.pieces else None
        if last and (abs(last.y - baseline) > 0.1 or abs(last.size - size) > 0.1 or last.is_code != is_code):
            last = None
        x, near, count, is_moved = start, 0.15 * size, self._letters, self._is_moved
        for across, shown in steps:
            x = start = start + across
            for item in shown:
                if isinstance(item, float):
                    x += item * em * stretch
                    continue
                letter, width = item
                left = origin + x * a
                x += (width * em + state.letter_spacing + (state.word_spacing if letter == " " else 0)) * stretch
                if self._actual is not None:
                    letter, self._actual = self._actual, ""
                # A justified line widens its spaces. Any other opening may be filled later, by a marker.
                if (
                    last
                    and (opening := left - last.right) > -size
                    and (opening < near or (opening < 3 * size and last.letters[-1] == " " and not is_moved))
                ):
                    last.letters.append(letter)
                    last.lefts.append(left)
                    last.right = origin + x * a
                else:
                    last = Piece([letter], [left], origin + x * a, baseline, size, len(self.pieces), is_code)
                    self.pieces.append(last)
                is_moved = False
                count += 1
        self._letters, self._is_moved = count, is_moved
        if count > MAX_LETTERS:
            raise _too_dense()
        return start, x


def _legible(state: _State, matrix: _Matrix) -> Typeface | None:
    """Slanted or upright words are a watermark or a chart's labels."""
    is_level = matrix[0] * state.size > 10 * abs(matrix[1] * state.size)
    return state.face if is_level and state.mode != _INVISIBLE else None


def _too_dense() -> TooLargeError:
    return TooLargeError(f"A page of the PDF has more than the limit of {MAX_LETTERS:,} letters.")


def _resource(resources: Any, kind: str, name: bytes) -> Any:
    return resources.get_object()[kind][unquote(name.replace(b"#", b"%"))]


def _actual_text(operands: bytes) -> str | None:
    _, is_given, rest = operands.partition(b"/ActualText")
    text = next(strings_and_numbers(rest), None) if is_given else None
    if not isinstance(text, bytes):
        return None
    return text.decode("utf-16" if text.startswith(b"\xfe\xff") else "latin-1", "replace").translate(_LIGATURES)


def _product(inner: _Matrix, outer: _Matrix) -> _Matrix:
    a, b, c, d, e, f = inner
    g, h, i, j, k, m = outer
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m
