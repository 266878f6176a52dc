"""Reading text as people really save it. A missing or unreadable file is a value."""

from __future__ import annotations

import codecs

from handrail.system.errors import describe
from handrail.system.files import read_bytes
from handrail.system.record import Record

DEFAULT_LIMIT = 1 << 20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LEADS = frozenset(mark[:1] for mark, _ in _MARKS)
_SNIFF_BYTES = 4096


class TextFile(Record):
    """A file's text with `\\n` line ends, and what is needed to save it the way it was."""

    text: str = ""
    problem: str | None = None  # Why it could not be read; `text` is then empty.
    missing: bool = False
    encoding: str = "utf-8"
    bom: bool = False
    newline: str = "\n"
    damaged: bool = False  # Some bytes fit no encoding, so saving `text` would lose them.

    @property
    def binary(self) -> bool:
        return "\0" in self.text[:_SNIFF_BYTES]

    def encode(self, text: str) -> bytes:
        """Return `text` in this file's encoding, byte order mark and line ends."""
        marked = "\ufeff" + text if self.bom else text
        return marked.replace("\n", self.newline).encode(self.encoding)


def read_text(path: str, limit: int = DEFAULT_LIMIT, *, follow_links: bool = True) -> TextFile:
    """Read a regular file of at most `limit` bytes. Never raises and never blocks."""
    try:
        return decode(read_bytes(path, limit, follow_links=follow_links))
    except (FileNotFoundError, NotADirectoryError):
        return TextFile(problem="it does not exist", missing=True)
    except OSError as error:
        return TextFile(problem=describe(error))


def decode(data: bytes) -> TextFile:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a mark, or else Windows-1252."""
    marked = [each for each in _MARKS if data.startswith(each[0])] if data[:1] in _LEADS else []
    mark, encoding = marked[0] if marked else (b"", _sniff(data))
    body, damaged = data[len(mark) :], False
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError:
        text = body.decode(encoding, "replace")
        legacy = None if mark or encoding != "utf-8" else _as_legacy(body, text)
        if legacy is None:
            damaged = True
        else:
            text, encoding = legacy, "cp1252"
    newline = "\n"
    if "\r" in text:
        if text.count("\r\n") * 2 > text.count("\n"):
            newline = "\r\n"
        text = text.replace("\r\n", "\n")
        if "\n" not in text:
            text, newline = text.replace("\r", "\n"), "\r"
    return TextFile(text, None, False, encoding, bool(mark), newline, damaged)


def _sniff(data: bytes) -> str:
    """Recognise unmarked UTF-16 by the zero in every second byte of mostly Latin text."""
    head = data[:_SNIFF_BYTES]
    if b"\0" in head and len(data) % 2 == 0:
        even, odd, half = head[0::2].count(0), head[1::2].count(0), len(head) / 4
        if odd > half and even * 20 <= odd:
            return "utf-16-le"
        if even > half and odd * 20 <= even:
            return "utf-16-be"
    return "utf-8"


def _as_legacy(data: bytes, as_utf8: str) -> str | None:
    if not as_utf8.replace("\ufffd", "").isascii():  # It holds real UTF-8 too.
        return None
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return None
