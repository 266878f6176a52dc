"""What clarity-gate judges: a prompt, and what the agent is about to do with it."""

from __future__ import annotations

from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from handrail.checkpoints.ledger.step import Step
    from handrail.checkpoints.turn import Turn


class Change(Record):
    """A tool call that has not yet run."""

    tool: str
    arguments: str
    paths: Sequence[str]  # Absolute.


class Request(Record):
    turn: Turn
    load_steps: Callable[[], Sequence[Step]]
    change: Change | None = None  # None at the prompt.
