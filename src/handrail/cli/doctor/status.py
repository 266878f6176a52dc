"""One line of the doctor's report."""

from __future__ import annotations

from handrail.system.record import Record

OK, NOTE, FAULT = "ok", "note", "fault"


class Status(Record):
    topic: str
    state: str
    text: str
    fix: str = ""  # Every fault has one.
