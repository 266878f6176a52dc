"""The manifests that are generated from `library.json` and the components."""

from __future__ import annotations

import json
from typing import Any

from handrail.gate.subject.components import Page
from handrail.gate.subject.plugin import Plugin
from handrail.gate.values import as_map, as_text
from handrail.host.facts import CODEX
from handrail.host.plugin_facts import MANIFESTS, MCP_FILE, ROOT_HOOKS

RESOLVED = "resolved"
FILES = {RESOLVED: "manifest.generated.json", **MANIFESTS}
_COPIED = ("name", "version", "description", "license", "author", "homepage", "repository")


def build(plugin: Plugin, target: str) -> dict[str, Any]:
    return _resolved(plugin) if target == RESOLVED else _native(plugin, target)


def render(plugin: Plugin, target: str) -> str:
    return json.dumps(build(plugin, target), indent=2, ensure_ascii=False) + "\n"


def dropped_keys(plugin: Plugin, target: str) -> list[str]:
    """Return the keys in the file on disk that generating it again would lose."""
    found, wanted = as_map(plugin.tree.json(FILES[target]).value), build(plugin, target)
    dropped = [key for key, value in found.items() if key not in wanted and value is not None]
    for key, value in wanted.items():
        dropped += [f"{key}.{k}" for k in as_map(found.get(key)) if k not in as_map(value)]
    return dropped


def is_stale(plugin: Plugin, target: str) -> bool:
    """Say whether the file on disk has the generator's keys, in its order, and other values."""
    found, wanted = as_map(plugin.tree.json(FILES[target]).value), build(plugin, target)
    is_generated = list(found) == list(wanted) and not dropped_keys(plugin, target)
    return found != wanted and (is_generated or (target == RESOLVED and bool(found)))


def _native(plugin: Plugin, host: str) -> dict[str, Any]:
    declares = plugin.declares
    manifest = {key: declares(key) for key in _COPIED if declares(key) is not None}
    if isinstance(manifest.get("author"), str):  # Claude Code takes only an object.
        manifest["author"] = {"name": manifest["author"]}
    manifest["keywords"] = declares("keywords") or []
    if host == CODEX:
        words = as_text(declares("name")).split("-")
        manifest["skills"] = "./skills/"
        manifest["interface"] = {
            "displayName": declares("displayName")
            or " ".join(w[:1].upper() + w[1:] for w in words),
            "category": declares("category") or "Engineering",
        }
    if plugin.tree.has(MCP_FILE):
        manifest["mcpServers"] = f"./{MCP_FILE}"
    if plugin.hooks_file == ROOT_HOOKS:
        manifest["hooks"] = f"./{ROOT_HOOKS}"
    return manifest


def _resolved(plugin: Plugin) -> dict[str, Any]:
    manifest = {key: plugin.declares(key) for key in ("name", "version", "tier", "standard")}
    manifest["skills"] = [_described(skill) for skill in plugin.skills]
    manifest["commands"] = [
        {**_described(command), "mapsTo": as_text(command.front.data.get("maps-to")) or None}
        for command in plugin.commands
    ]
    if plugin.servers:
        manifest["mcpServers"] = [
            {
                "name": name,
                "transport": "http" if isinstance(as_map(s).get("url"), str) else "stdio",
            }
            for name, s in sorted(plugin.servers.items())
        ]
    return manifest


def _described(page: Page) -> dict[str, Any]:
    return {"name": page.name, "path": page.file, "description": page.description or None}
