"""How an entry is put into words. Everything here is sanitised and cut to length."""

from __future__ import annotations

from handrail.deliverables.entry import CLOSED, close_reason
from handrail.validation.sanitise import sanitise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.deliverables.ledger import Deliverable

UNNAMED_RECIPIENT = "unnamed recipient"
NAME_LIMIT, ARTIFACT_LIMIT, WARNING_LIMIT = 80, 120, 160


def short(text: str) -> str:
    return sanitise(text, NAME_LIMIT)


def label(item: Deliverable) -> str:
    return f"{short(item.ledger.name)}/{short(item.id)}"


def recipient_text(item: Deliverable) -> str:
    return short(item.entry.text("recipient") or UNNAMED_RECIPIENT)


def artifact_text(item: Deliverable) -> str:
    return sanitise(item.entry.text("artifact") or "", ARTIFACT_LIMIT)


def ending_text(item: Deliverable) -> str:
    """Return "open", "sent on DAY" or "closed on DAY (reason: because)"."""
    entry = item.entry
    text = f"{item.state} on {entry.ended.day}" if entry.ended else item.state
    if item.state != CLOSED:
        return text
    because = sanitise(entry.text("closedBecause") or "", WARNING_LIMIT)
    return f"{text} ({close_reason(entry.fields)}: {because})"


def ended_line(item: Deliverable) -> str:
    return sanitise(f"{label(item)} for {recipient_text(item)} — {ending_text(item)}")
