"""What confidence-flag judges: a final answer, and the session that led to it."""

from __future__ import annotations

from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from handrail.checkpoints.ledger.step import Step
    from handrail.checkpoints.turn import Turn

# An answer with none of these makes no claim that the rules know, and they need not be loaded.
_CUES = (
    "pass green clean succe ok happy ✅ ✓ ✔ issues errors problems failures violations offenses "
    "warnings compile buil fine commit push opened created raised submitted filed mail @ wrote "
    "written saved [x] http sent check"
).split()


class Answer(Record):
    text: str
    turn: Turn
    load_steps: Callable[[], Sequence[Step]]
    project: str
    # Slower questions, asked only when there is a finding: were calls missed, and did a
    # background job end without its output being fetched?
    missed_calls: Callable[[Sequence[Step]], bool]
    job_ended: Callable[[], bool]

    @property
    def may_claim(self) -> bool:
        lowered = self.text.lower()
        return any(cue in lowered for cue in _CUES)
