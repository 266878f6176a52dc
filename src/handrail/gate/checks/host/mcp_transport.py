"""H7: a remote MCP server names its transport."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.gate.checks.declare import Check
from handrail.gate.subject.plugin import Plugin, server_map
from handrail.gate.values import as_map, is_text, quote
from handrail.host.facts import CLAUDE
from handrail.host.plugin_facts import MANIFESTS, MCP_FILE
from handrail.validation.finding import ERROR, Finding
from handrail.validation.rule import VENDOR_CITED, Rule


def check(plugin: Plugin) -> Iterator[Finding]:
    if CLAUDE not in plugin.targets:
        return
    tree = plugin.tree
    files = dict.fromkeys((MCP_FILE, *plugin.declared_for("mcpServers", CLAUDE)))
    maps = {file: server_map(tree.json(file).value) for file in files if file.endswith(".json")}
    maps[MANIFESTS[CLAUDE]] = server_map(plugin.manifests.get(CLAUDE, {}).get("mcpServers"))
    for file, servers in maps.items():
        for name, server in as_map(servers).items():
            if is_text(as_map(server).get("url")) and not server.keys() & {"type", "command"}:
                message = f'Claude Code drops the server {quote(name)}; add "type": "http"'
                yield RULE.finding(message, file, tree.line_of(file, name))


RULE: Check = Rule(
    id="H7",
    name="mcp-transport",
    severity=ERROR,
    provenance=VENDOR_CITED,
    summary="An MCP server with a url has a type.",
    why="Without one Claude Code takes it for a local server with no command, and drops it.",
    fix='Add "type": "http", or "sse" or "ws" if the server uses that.',
    failing='{"url": "https://notes.example.com/mcp"}',
    passing='{"type": "http", "url": "https://notes.example.com/mcp"}',
    check=check,
)
