"""A marketplace as a whole: the context of the collection's checks, and its result."""

from __future__ import annotations

from handrail.gate.marketplace.member import Member
from handrail.gate.subject.catalogue import Catalogue, Entry
from handrail.gate.subject.tree import Tree
from handrail.system.record import Record
from handrail.validation.finding import ERROR, Finding

RED, GREEN, UNKNOWN_VERDICT = "red", "green", "unknown"


class Collection(Record):
    tree: Tree
    catalogue: Catalogue
    members: tuple[Member, ...]
    profile: str | None  # The grader's.

    @property
    def graded(self) -> list[Member]:
        return [member for member in self.members if member.grade is not None]

    def place_of(self, entry: Entry) -> tuple[str, int | None]:
        """Return the catalogue's file, and the line on which an entry's name first stands."""
        return self.catalogue.file, self.tree.line_of(self.catalogue.file, "plugins", entry.name)


class Marketplace(Collection):
    findings: tuple[Finding, ...]  # The collection's own.
    search_roots: tuple[str, ...]
    mode: str
    at_pins: bool

    @property
    def verdict(self) -> str:
        has_error = any(finding.live and finding.severity == ERROR for finding in self.findings)
        if has_error or any(member.fails for member in self.members):
            return RED
        return UNKNOWN_VERDICT if self.members and not self.graded else GREEN

    @property
    def claimed(self) -> list[Finding]:
        """The collection's live findings, and each member's up to the tier that it declares."""
        own = [finding for finding in self.findings if finding.live]
        return [*own, *(f for m in self.members if m.grade for f in m.shown(m.grade.claimed))]

    @property
    def exit_code(self) -> int:
        return int(self.verdict != GREEN)
