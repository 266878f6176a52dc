"""What is concluded about a citation that points at nothing."""

from __future__ import annotations

from handrail.memory.evidence.locator import Spot
from handrail.memory.evidence.suspects import Suspect
from handrail.memory.evidence.whereabouts import Fate
from handrail.system.record import Record
from handrail.system.tree_paths import leaf

TRACKED, ANCHORED, UNVERIFIED = "was-tracked", "anchored", "unverified"


class Verdict(Record):
    suspect: Suspect
    evidence: str
    spot: Spot
    fate: Fate | None = None
    certain: bool = True  # False if other deleted paths end the same way.
    example: bool = False  # Its sentence reads like an example.

    @property
    def name(self) -> str:
        return leaf(self.spot.path)
