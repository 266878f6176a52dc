"""What the grader, and not the graded folder, asks for."""

from __future__ import annotations

from handrail.gate.subject.tree import Pending
from handrail.system.record import Record


class Options(Record):
    profile: str | None = None
    mode: str | None = None
    strict: bool = False  # Ignore the Standard pin.
    spine_only: bool = False
    members: tuple[str, ...] = ()  # Folders in which to look for a marketplace's members.
    at_pins: bool = False
    pending: Pending | None = None
