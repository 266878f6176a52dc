"""What a check reports. Its rule adds the id and the usual severity."""

from __future__ import annotations

from handrail.system.record import Record
from handrail.validation.sanitise import sanitise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_ECHO_LIMIT = 160


class Problem(Record):
    """`message` reads on from the file's name. `place` is the file, the line and the column."""

    message: str
    place: tuple[str | None, int | None, int | None]
    citation: str
    evidence: str
    minor: bool = False  # A note, though its rule is an alarm.
    details: Mapping[str, Any] = {}


def echo(text: str, limit: int = _ECHO_LIMIT) -> str:
    """Make text from a file or from git fit to stand in a message."""
    return sanitise(text, limit)


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
