"""The session's current turn: its prompt, what was said before, and what was done once in it."""

from __future__ import annotations

import os

from handrail.checkpoints.text import clip
from handrail.system.files import remove_quietly
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.checkpoints.config import Config
    from handrail.host.event import Event
    from handrail.host.session import Session

TURN = "turn"
PROMPT_LIMIT = 6000
_MESSAGE_LIMIT = 800
_MESSAGES_KEPT = 6
_MARKER = "turn-"


class Turn(Record):
    """All of its text is redacted. Number 0 means that no prompt has been recorded."""

    number: int = 0
    id: str = ""
    cwd: str = ""
    prompt: str = ""
    answered: bool = False
    answer: str = ""  # This and `earlier` are kept only for Jev.
    earlier: list[dict[str, str]] = []

    def holds(self, event: Event) -> bool:
        """Say whether this is the turn that `event` belongs to."""
        return self.number > 0 and (not self.id or event.turn_id in ("", self.id))


def current_turn(session: Session) -> Turn:
    stored = session.load(TURN)
    blank = vars(Turn())
    return Turn(**{n: stored[n] for n in blank if type(stored.get(n)) is type(blank[n])})


def open_turn(session: Session, event: Event, config: Config) -> Turn:
    """Record a prompt. Both hooks call this at the same moment, and come to the same turn."""
    last = current_turn(session)
    prompt = clip(config.redact(event.text("prompt")).strip(), PROMPT_LIMIT)
    if last.number and (last.id, last.prompt, last.answered) == (event.turn_id, prompt, False):
        return last
    said = (("user", clip(last.prompt, _MESSAGE_LIMIT)), ("assistant", last.answer))
    earlier = [*last.earlier, *({"role": role, "text": text} for role, text in said if text)]
    kept = earlier[-_MESSAGES_KEPT:] if config.uses_jev else []
    turn = Turn(last.number + 1, event.turn_id, event.cwd, prompt, earlier=kept)
    _save(session, turn)
    _forget_markers(session, turn)
    return turn


def close_turn(session: Session, turn: Turn, answer: str, config: Config) -> bool:
    """Record that the turn was answered, and say whether that worked."""
    kept = clip(config.redact(answer), _MESSAGE_LIMIT) if config.uses_jev else ""
    return _save(session, turn.replace(answered=True, answer=kept))


def once_in_turn(session: Session, turn: Turn, what: str) -> bool:
    """Return True to one caller in this turn, and to none if that cannot be recorded."""
    return session.once(_prefix(turn) + what)


def done_in_turn(session: Session, turn: Turn, what: str) -> bool:
    return os.path.exists(session.path(f"once.{_prefix(turn)}{what}"))


def _prefix(turn: Turn) -> str:
    return f"{_MARKER}{turn.number}-"


def _save(session: Session, turn: Turn) -> bool:
    return session.save(TURN, {"version": 1, **vars(turn)})


def _forget_markers(session: Session, turn: Turn) -> None:
    try:
        names = os.listdir(session.directory)
    except OSError:
        return
    for name in names:
        if name.startswith(f"once.{_MARKER}") and not name.startswith(f"once.{_prefix(turn)}"):
            remove_quietly(session.path(name))
