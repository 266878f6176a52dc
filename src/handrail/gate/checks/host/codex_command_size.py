"""H9: commands are small enough for Codex, in a plugin that lists no targets."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate.checks.bronze import command_size_cap
from handrail.gate.checks.declare import Check, renamed
from handrail.gate.subject.plugin import Plugin
from handrail.host.facts import CODEX
from handrail.validation.finding import Finding


def check(plugin: Plugin) -> Iterator[Finding]:
    if CODEX in plugin.targets and not plugin.agent_targets:
        yield from renamed(command_size_cap.oversized(plugin), RULE)


RULE: Check = command_size_cap.RULE.replace(
    id="H9",
    name="codex-command-size",
    since=None,
    summary="In a Codex plugin with no agent-targets, no command file is over 4000 bytes.",
    check=check,
)
