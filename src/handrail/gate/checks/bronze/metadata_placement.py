"""U16: the Standard's own keys stand under `metadata`."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate.checks.declare import Check
from handrail.gate.subject.plugin import Plugin
from handrail.validation.finding import ERROR, Finding
from handrail.validation.rule import HOUSE, Rule

_KEYS = (
    *("version", "updated", "tier", "audience", "category", "agent-targets", "status"),
    *("deprecated-by", "remove-in", "chain"),
)


def check(plugin: Plugin) -> Iterator[Finding]:
    for skill in plugin.skills:
        for key in _KEYS:
            if key in skill.front.data:
                message = f'"{key}" is at the top level; move it under "metadata"'
                yield RULE.finding(message, skill.file, skill.front.line_of(key))


RULE: Check = Rule(
    id="U16",
    name="metadata-placement",
    severity=ERROR,
    provenance=HOUSE,
    since="0.14",
    summary="Keys such as version, tier and status stand under a skill's metadata.",
    why="The open skill format keeps the top level for its own keys, and tools look under "
    "metadata.",
    fix="Indent the key under metadata.",
    failing="name: sort-notes\nversion: 1.0.0",
    passing="name: sort-notes\nmetadata:\n  version: 1.0.0",
    check=check,
)
