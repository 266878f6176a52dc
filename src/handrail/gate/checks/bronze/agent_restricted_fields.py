"""U14: an agent in a plugin sets no field that the host ignores there."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate.checks.declare import Check
from handrail.gate.subject.plugin import Plugin
from handrail.gate.values import quote
from handrail.host.plugin_facts import RESTRICTED_AGENT_KEYS
from handrail.validation.finding import ERROR, Finding
from handrail.validation.rule import VENDOR_CITED, Rule


def check(plugin: Plugin) -> Iterator[Finding]:
    for agent in plugin.agent_files:
        keys = [key for key in RESTRICTED_AGENT_KEYS if key in agent.front.data]
        if keys:
            message = (
                f"Claude Code ignores {' and '.join(map(quote, keys))} on an agent in a plugin; "
                "remove it, and use the plugin's own hooks or .mcp.json"
            )
            yield RULE.finding(message, agent.file, agent.front.line_of(keys[0]))


RULE: Check = Rule(
    id="U14",
    name="agent-restricted-fields",
    severity=ERROR,
    provenance=VENDOR_CITED,
    since="0.13",
    summary="No agent file sets hooks, mcpServers or permissionMode.",
    why="Claude Code ignores them in a plugin, so the agent runs without the limits you wrote.",
    fix="Remove the key. Put hooks in hooks/hooks.json and servers in .mcp.json.",
    failing="name: checker\npermissionMode: plan",
    passing="name: checker\ntools: Read, Grep",
    check=check,
)
