"""An input as it was handed over, with what the user said of it. Each view of it is worked out once."""

import io
from dataclasses import dataclass
from functools import cached_property

from citelens.readers.decoding import decode, without_colours
from citelens.readers.table_choices import NO_CHOICES, Choices
from citelens.record.errors import InputError

HEAD = 20_000  # bytes or characters that a mark may look at for nothing


@dataclass(frozen=True)
class Given:
    content: bytes | str
    url: str | None = None
    captured_at: str | None = None
    choices: Choices = NO_CHOICES

    @cached_property
    def data(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else self.content.encode(errors="replace")

    @cached_property
    def head(self) -> bytes:
        start = self.content[:HEAD]
        return (start if isinstance(start, bytes) else start.encode(errors="replace")).removeprefix(b"\xef\xbb\xbf")

    @cached_property
    def text(self) -> str:
        """Raises `InputError` for bytes that are no text."""
        text = decode(self.content) if isinstance(self.content, bytes) else self.content.lstrip("\ufeff")
        return without_colours(text)

    @cached_property
    def members(self) -> frozenset[str]:
        """The names in a zip. Anything else has none."""
        if isinstance(self.content, str) or not self.content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return frozenset()
        import zipfile

        try:
            with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
                return frozenset(archive.namelist())
        except (zipfile.BadZipFile, NotImplementedError, OverflowError, ValueError) as error:
            raise InputError(f"The zip is damaged: {error}.") from error
