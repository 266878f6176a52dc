"""What a scan finds."""

from __future__ import annotations

from handrail.send.policy import Policy
from handrail.send.survey.routes import Route
from handrail.send.verdict import Refusal
from handrail.system.record import Record

KINDS = ("script", "server", "route", "command", "task", "module")
SCRIPT, SERVER, ROUTE, COMMAND, TASK, MODULE = KINDS


class MailPath(Record):
    """One way to send mail. `file` is relative to the folder that was scanned."""

    kind: str
    name: str  # What is typed or requested: a file, `npm run digest`, `/api/invite`.
    file: str
    line: int | None
    refusal: Refusal  # What the hook would say to running it.
    approved: bool = False
    route: Route | None = None

    @property
    def mailer(self) -> str:
        return self.refusal.what


class Survey(Record):
    directory: str
    policy: Policy | None
    paths: tuple[MailPath, ...]
    unjudged: tuple[MailPath, ...]  # Refused because a file or a limit got in the way.
