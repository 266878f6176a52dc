"""A flag that waits for the agent's next prompt."""

from __future__ import annotations

from handrail.system.files import remove_quietly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.host.session import Session

_STATE = "queued-flag"


def queue_flag(session: Session, text: str) -> None:
    session.save(_STATE, {"version": 1, "text": text})


def take_flag(session: Session) -> str:
    text = session.load(_STATE).get("text")
    if not isinstance(text, str):
        return ""
    remove_quietly(session.path(f"{_STATE}.json"))
    return f"About your previous answer, {text} If it still matters, check it or correct it."
