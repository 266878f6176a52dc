"""G4: `INDEX.md` is up to date."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate import repairs
from handrail.gate.checks.declare import Check
from handrail.gate.generate import index
from handrail.gate.standard import INDEX
from handrail.gate.subject.plugin import Plugin
from handrail.validation.finding import ERROR, Finding
from handrail.validation.rule import HOUSE, Rule

_FIX = 'run "plugin-gate gen-index --write"'


def check(plugin: Plugin) -> Iterator[Finding]:
    file = plugin.tree.text(INDEX)
    if file.problem is not None:
        yield RULE.finding(f"{INDEX} cannot be read: {file.problem}; {_FIX}", INDEX)
        return
    found, wanted = file.text.rstrip(), index.render(plugin).rstrip()
    is_ours = index.MARKER in found.split("\n")
    compared = str if is_ours else index.facts
    if compared(found) == compared(wanted):
        return
    renamed_command = found.replace(f"`{index.VENDORED_COMMAND}`", f"`{index.COMMAND}`", 1)
    until = "0.14" if compared(renamed_command) == compared(wanted) else None
    is_generated = is_ours or index.COMMAND_LABEL in found
    repair = repairs.regenerate(INDEX) if is_generated else None
    yield RULE.finding(f"{INDEX} is out of date; {_FIX}", INDEX, until=until, repair=repair)


RULE: Check = Rule(
    id="G4",
    name="index-drift",
    severity=ERROR,
    provenance=HOUSE,
    summary="INDEX.md is what the generator writes. One from another tool must have the "
    "same facts.",
    why="People and agents use the index to learn what the plugin holds.",
    fix="Run plugin-gate gen-index --write.",
    failing='library.json: "version": "1.1.0"\nINDEX.md: Version 1.0.0.',
    passing='library.json: "version": "1.1.0"\nINDEX.md: Version 1.1.0.',
    check=check,
)
