"""What the checks are given: the pages, and read-only views of the repositories around them."""

from __future__ import annotations

from handrail.memory.deadline import Deadline
from handrail.memory.evidence.forest import Forest
from handrail.memory.page import Page
from handrail.system.record import Record


class Context(Record):
    pages: list[Page]
    forest: Forest
    verbose: bool = False  # Whether to report missing paths that nothing proves dead.

    @property
    def deadline(self) -> Deadline:
        return self.forest.deadline
