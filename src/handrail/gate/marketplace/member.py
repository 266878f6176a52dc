"""A catalogue's entry, and what grading it gave."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from handrail.gate.checks.bronze import agent_restricted_fields
from handrail.gate.grade import Grade
from handrail.gate.standard import LIBRARY
from handrail.gate.subject.catalogue import Entry
from handrail.gate.subject.components import Page
from handrail.gate.subject.plugin import Plugin
from handrail.host.facts import CLAUDE
from handrail.system.record import Record
from handrail.validation.finding import Finding

RESOLVED, NOT_GRADED, UNRESOLVABLE = "resolved", "not-graded", "unresolvable"


class Location(Record):
    """Where an entry's plugin is on this machine, or why it is nowhere."""

    status: str
    directory: str | None = None
    reason: str | None = None
    identity_confirmed: bool | None = None  # None unless the place was a guess.


class SkillFacts(Record):
    name: str
    description: str
    fingerprint: int | None  # Equal for equal files within one run; None for an empty file.


class Contents(Record):
    """The little that the collection needs of a member, so that the rest can be let go."""

    has_library: bool = False
    library_version: Any = None
    manifest_version: Any = None
    claude_manifest: Mapping[str, Any] = {}
    skills: tuple[SkillFacts, ...] = ()
    commands: tuple[str, ...] = ()
    restricted_agents: tuple[Finding, ...] = ()


class Member(Record):
    entry: Entry
    location: Location
    folder: str | None = None  # From the catalogue's root, with `/`.
    graded_commit: str | None = None
    grade: Grade | None = None
    contents: Contents = Contents()

    @property
    def name(self) -> str:
        return self.entry.label

    @property
    def fails(self) -> bool:
        return self.grade is not None and self.grade.exit_code != 0

    @property
    def diverged(self) -> bool:
        pin, graded = self.entry.source.commit, self.graded_commit
        return pin is not None and graded is not None and not graded.startswith(pin.lower())

    def path_to(self, file: str | None) -> str | None:
        """Return one of its files' paths from the catalogue's root."""
        return file if file is None or self.folder == "." else f"{self.folder}/{file}"

    def shown(self, findings: Iterable[Finding]) -> list[Finding]:
        return [finding.replace(file=self.path_to(finding.file)) for finding in findings]


def read_contents(plugin: Plugin) -> Contents:
    versions = (manifest.get("version") for manifest in plugin.manifests.values())
    return Contents(
        plugin.tree.has(LIBRARY),
        plugin.declares("version"),
        next((version for version in versions if version is not None), None),
        plugin.manifests.get(CLAUDE, {}),
        tuple(map(_skill_facts, plugin.skills)),
        tuple(command.name for command in plugin.commands),
        tuple(agent_restricted_fields.check(plugin)),
    )


def _skill_facts(skill: Page) -> SkillFacts:
    text = skill.source.text
    return SkillFacts(skill.name, skill.description, hash(text) if text.strip() else None)
