"""A deliverable as `--json` shows it."""

from __future__ import annotations

from handrail.deliverables.entry import CLOSED, close_reason
from handrail.validation.sanitise import sanitise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.deliverables.ledger import Deliverable


def deliverable_json(item: Deliverable) -> dict[str, str | None]:
    """Every key is always there, and null when it does not apply."""
    entry, closed = item.entry, item.state == CLOSED
    values = {
        "repo": item.ledger.name,
        "id": item.id,
        "state": item.state,
        "recipient": entry.text("recipient"),
        "artifact": entry.text("artifact"),
        "warning": item.warning,
        "builtAt": entry.built.text if entry.built else None,
        "sendingAt": item.claimed_at,
        "endedAt": entry.ended.text if entry.ended else None,
        "closedReason": close_reason(entry.fields) if closed else None,
        "closedBecause": entry.text("closedBecause") if closed else None,
    }
    return {key: value and sanitise(value) for key, value in values.items()}
