"""S2: component names start with the plugin's prefix."""

from __future__ import annotations

import re
from collections.abc import Iterator

from handrail.gate.checks.declare import Check
from handrail.gate.standard import LIBRARY
from handrail.gate.subject.plugin import Plugin
from handrail.gate.values import as_text, quote, quote_key
from handrail.validation.finding import ERROR, Finding
from handrail.validation.rule import HOUSE, Rule

_PREFIX = re.compile(r"([a-z0-9]+-)+")


def check(plugin: Plugin) -> Iterator[Finding]:
    if plugin.library is None:
        return
    prefix = as_text(plugin.declares("prefix"))
    if not _PREFIX.fullmatch(prefix):
        found = quote_key(plugin.library, "prefix")
        message = f'"prefix" is {found}; make it lower case with a final hyphen, such as "tidy-"'
        yield RULE.finding(message, LIBRARY, plugin.tree.line_of(LIBRARY, "prefix"))
        return
    for page in (*plugin.skills, *plugin.commands, *plugin.subagents):
        if not page.name.startswith(prefix):
            message = f"{quote(page.name)} lacks the prefix; rename it {quote(prefix + page.name)}"
            yield RULE.finding(message, page.file)


RULE: Check = Rule(
    id="S2",
    name="prefix",
    severity=ERROR,
    provenance=HOUSE,
    summary="library.json has a prefix, and each skill, command and subagent starts with it.",
    why="Where components of several plugins share one folder, equal names collide.",
    fix='Set "prefix" and rename the components, or suppress this if only plugin installs matter.',
    failing='"prefix": "tidy-"\nskills/sort-notes/',
    passing='"prefix": "tidy-"\nskills/tidy-sort-notes/',
    check=check,
)
