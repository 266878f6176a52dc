"""S6: each listed host has its manifest."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate.checks.declare import Check
from handrail.gate.subject.plugin import Plugin
from handrail.host.facts import HOST_NAMES
from handrail.host.plugin_facts import MANIFESTS, MCP_FILE
from handrail.validation.finding import ERROR, Finding
from handrail.validation.rule import HOUSE, Rule

_FIX = 'run "plugin-gate gen-manifest --write"'


def check(plugin: Plugin) -> Iterator[Finding]:
    for host, file in MANIFESTS.items():
        if host not in plugin.agent_targets:
            continue
        pointer = plugin.manifests.get(host, {}).get("mcpServers")
        if not plugin.tree.has(file):
            yield RULE.finding(f"{HOST_NAMES[host]} is a target and has no manifest; {_FIX}", file)
        elif plugin.servers and pointer != f"./{MCP_FILE}":
            yield RULE.finding(f'the manifest lacks "mcpServers": "./{MCP_FILE}"; {_FIX}', file)


RULE: Check = Rule(
    id="S6",
    name="per-target-presence",
    severity=ERROR,
    provenance=HOUSE,
    summary="Each host in agent-targets has a native manifest, which points to any MCP servers.",
    why="A host reads its own manifest, never library.json.",
    fix="Run plugin-gate gen-manifest --write.",
    failing='"agent-targets": ["claude", "codex"]\n.claude-plugin/plugin.json',
    passing='"agent-targets": ["claude", "codex"]\n.claude-plugin/plugin.json\n'
    ".codex-plugin/plugin.json",
    check=check,
)
