"""G5: there are release notes, written for users."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate.checks.declare import Check
from handrail.gate.standard import RELEASE_NOTES
from handrail.gate.subject.plugin import Plugin
from handrail.validation.finding import ERROR, Finding
from handrail.validation.rule import HOUSE, Rule


def check(plugin: Plugin) -> Iterator[Finding]:
    file = plugin.tree.text(RELEASE_NOTES)
    notes = file.text.strip()
    if not notes or notes == plugin.tree.text("CHANGELOG.md").text.strip():
        cause = file.problem or ("it is a copy of CHANGELOG.md" if notes else "it is blank")
        message = f"{RELEASE_NOTES} is of no use: {cause}; write what each release means to users"
        yield RULE.finding(message, RELEASE_NOTES)


RULE: Check = Rule(
    id="G5",
    name="release-notes",
    severity=ERROR,
    provenance=HOUSE,
    summary="RELEASE-NOTES.md exists, and is not a copy of CHANGELOG.md.",
    why="A user deciding whether to update needs the few changes that matter.",
    fix="Write RELEASE-NOTES.md, with a heading for each version.",
    failing="CHANGELOG.md",
    passing="CHANGELOG.md\nRELEASE-NOTES.md",
    check=check,
)
