"""What a session remembers of one file. It holds hashes, and none of the text."""

from __future__ import annotations

import zlib

from handrail.prose.authorship import EARLIER, NEW, OLD
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from handrail.host.session import Session

_VERSION = 1


class History(Record):
    written: Mapping[str, str] = {}  # The marks of each line that the agent has words in.
    blocks: int = 0  # How many writes in a row were sent back.
    findings: str = ""  # A hash of the findings that were last sent back or let through.

    def marks(self, text: str) -> list[str]:
        """Return the marks of a text as it stood before the write that is being judged."""
        marks = []
        for key, line in _keyed(text):
            stored, count = self.written.get(key), len(line.split())
            marks.append(
                stored if isinstance(stored, str) and len(stored) == count else OLD * count
            )
        return marks


def load(session: Session, path: str) -> History:
    """State that is missing or damaged is empty."""
    state = session.load(_name(path))
    written, blocks = state.get("written"), state.get("blocks")
    if state.get("version") != _VERSION or not (
        isinstance(written, dict) and isinstance(blocks, int)
    ):
        return History()
    return History(written, blocks, str(state.get("findings")))


def save(session: Session, path: str, history: History) -> bool:
    state = {"written": history.written, "blocks": history.blocks, "findings": history.findings}
    return session.save(_name(path), {"version": _VERSION, **state})


def written_lines(text: str, marks: Sequence[str]) -> dict[str, str]:
    keyed = zip(_keyed(text), marks)
    return {key: own.replace(NEW, EARLIER) for (key, _line), own in keyed if own.strip(OLD)}


def digest(text: str) -> str:
    data = text.encode("utf-8", "surrogatepass")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def _name(path: str) -> str:
    return f"prose-{digest(path)}"


def _keyed(text: str) -> Iterator[tuple[str, str]]:
    """Key each line by its words, and by how many lines like it come before."""
    seen: dict[str, int] = {}
    for line in text.split("\n"):
        key = digest(line.strip())
        seen[key] = seen.get(key, 0) + 1
        yield f"{key}.{seen[key]}", line
