"""The session's steps on disk."""

from __future__ import annotations

import os

from handrail.checkpoints.ledger.step import Step, from_entry, to_entry
from handrail.system import journal
from handrail.system.files import remove_quietly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.host.session import Session

STEPS_KEPT = 500
_FILE = "ledger.jsonl"
_GAP = "ledger-gap"


def append_step(session: Session, step: Step) -> None:
    try:
        journal.append(session.path(_FILE), to_entry(step))
    except OSError:
        forget_steps(session)


def read_steps(session: Session) -> list[Step]:
    entries = journal.read(session.path(_FILE), last=STEPS_KEPT)
    return [step for step in map(from_entry, entries) if step is not None]


def forget_steps(session: Session) -> None:
    """Drop the ledger once it has missed a step, which may have overturned what came before."""
    if os.path.lexists(session.path(_FILE)):
        session.once(_GAP)
        remove_quietly(session.path(_FILE))
        remove_quietly(session.path(f"{_FILE}.1"))


def has_gap(session: Session) -> bool:
    return os.path.exists(session.path(f"once.{_GAP}"))
