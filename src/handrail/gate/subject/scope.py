"""Telling a skill, a plugin and a marketplace apart."""

from __future__ import annotations

from collections.abc import Iterable

from handrail.gate.standard import LIBRARY
from handrail.gate.subject.catalogue import read_catalogues
from handrail.gate.subject.tree import FILE, Tree
from handrail.host.plugin_facts import MANIFESTS, MCP_FILE, SKILL_FILE

COMPONENT, PLUGIN, MARKETPLACE, UNKNOWN = "component", "plugin", "marketplace", "unknown"

_MANIFESTS = (LIBRARY, *MANIFESTS.values())
_SHARED_SIGNS = (*_MANIFESTS, MCP_FILE, "skills/", "agents/", "commands/", "hooks/")
_NOT_IN_A_MARKETPLACE = (*_SHARED_SIGNS, "_workflows/", "output-styles/", "themes/", "monitors/")
_PLUGIN_SIGNS = (*_SHARED_SIGNS, "AGENTS.md", SKILL_FILE, ".lsp.json")


def detect(tree: Tree) -> str:
    if tree.has(SKILL_FILE) and not _has_any(tree, _MANIFESTS):
        return COMPONENT
    catalogue = next(iter(read_catalogues(tree).values()), None)
    lists_plugins = catalogue and not any(entry.skill_name for entry in catalogue.entries)
    if lists_plugins and not _has_any(tree, _NOT_IN_A_MARKETPLACE):
        return MARKETPLACE
    return PLUGIN if looks_like_plugin(tree) else UNKNOWN


def looks_like_plugin(tree: Tree) -> bool:
    return _has_any(tree, _PLUGIN_SIGNS)


def _has_any(tree: Tree, signs: Iterable[str]) -> bool:
    for sign in signs:
        kind = tree.kind(sign.rstrip("/"))
        if kind is not None and not (kind == FILE and sign.endswith("/")):
            return True
    return False
