"""U9: `package.json` agrees with `library.json`."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate.checks.declare import Check
from handrail.gate.standard import LIBRARY
from handrail.gate.subject.plugin import Plugin
from handrail.gate.values import as_map, not_json, quote
from handrail.validation.finding import ERROR, Finding
from handrail.validation.rule import Rule

PACKAGE = "package.json"


def check(plugin: Plugin) -> Iterator[Finding]:
    if "version" not in as_map(plugin.library) or not plugin.tree.has(PACKAGE):
        return
    file, wanted = plugin.tree.json(PACKAGE), plugin.declares("version")
    found = as_map(file.value).get("version", wanted)
    if file.problem is not None:
        yield RULE.finding(not_json(file.problem), PACKAGE, file.line)
    elif found != wanted:
        message = f"the version is {quote(found)} here and {quote(wanted)} in {LIBRARY}; change one"
        yield RULE.finding(message, PACKAGE, plugin.tree.line_of(PACKAGE, "version"))


RULE: Check = Rule(
    id="U9",
    name="version-match",
    severity=ERROR,
    summary="package.json, if it has a version, has library.json's.",
    why="One release with two version numbers cannot be told from two releases.",
    fix="Set both files to the same version.",
    failing='library.json: "version": "1.1.0"\npackage.json: "version": "1.0.0"',
    passing='library.json: "version": "1.1.0"\npackage.json: "version": "1.1.0"',
    check=check,
)
