"""How one evaluation ends."""

from __future__ import annotations

from handrail.system.record import Record

PASS, CLARIFY, BLOCKED = "pass", "clarify", "blocked"
SILENT, FLAG = "silent", "flag"
SUPPRESSED, SKIPPED = "suppressed", "skipped"
HIGH, MEDIUM = "high", "medium"
STRONG, SOFT = "strong", "soft"

NO_INPUT, NO_LEDGER, NO_KEY, COOLDOWN = "no-input", "no-ledger", "no-key", "cooldown"
TIMEOUT, NETWORK, HTTP, MALFORMED, ERROR = "timeout", "network", "http", "malformed", "error"


class Verdict(Record):
    action: str
    reason: str  # The finding, or why there is none.
    severity: str = ""
    quote: str = ""  # Our own copy of the words that were judged.
    explanation: str = ""
    probability: float | None = None
    fingerprint: str = ""  # What must change before the checkpoint speaks again.
    notice: str = ""  # For the user, about the checkpoint itself.

    @property
    def speaks(self) -> bool:
        return self.action in (CLARIFY, BLOCKED, FLAG)


class SkipError(Exception):
    """A checkpoint could not judge, and the agent goes on."""

    def __init__(self, reason: str, detail: str = "", *, urgent: bool = False) -> None:
        super().__init__(detail or reason)
        self.reason = reason
        self.detail = detail
        self.urgent = urgent  # Only the user can put it right.
