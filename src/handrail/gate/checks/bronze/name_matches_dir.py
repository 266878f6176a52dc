"""U4: a skill is named as its folder is."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate.checks.declare import Check
from handrail.gate.subject.plugin import Plugin
from handrail.gate.values import quote
from handrail.validation.finding import ERROR, Finding
from handrail.validation.rule import VENDOR_CITED, Rule


def check(plugin: Plugin) -> Iterator[Finding]:
    for skill in plugin.skills:
        name = skill.front.data.get("name")
        if isinstance(name, str) and name != skill.name:
            message = f"the name is {quote(name)} and the folder is {quote(skill.name)}; rename one"
            yield RULE.finding(message, skill.file, skill.front.line_of("name"))


RULE: Check = Rule(
    id="U4",
    name="name-matches-dir",
    severity=ERROR,
    provenance=VENDOR_CITED,
    summary="A skill's name equals the name of its folder.",
    why="The open skill format requires it, and hosts differ on which of the two they show.",
    fix="Change the name or rename the folder.",
    failing="# skills/sort-old/SKILL.md\nname: sort-notes",
    passing="# skills/sort-notes/SKILL.md\nname: sort-notes",
    check=check,
)
