"""Every tool's declared settings and rules, for the verbs that speak of them all."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from handrail.checkpoints.config import load_config
from handrail.validation.config import Settings
from handrail.validation.config_files import load_settings
from handrail.validation.rule import Registry
from handrail.validation.settings import Section

_SETTINGS = {
    "workspace-status": "handrail.workspace.settings",
    "memory-lint": "handrail.memory.settings",
    "prose-smell": "handrail.prose.settings",
    "send-chokepoint": "handrail.send.settings",
    "checkpoints": "handrail.checkpoints.settings",
    "plugin-gate": "handrail.gate.settings",
}
_RULES = {
    "workspace-status": "handrail.workspace.rules",
    "deliverable": "handrail.deliverables.rules",
    "memory-lint": "handrail.memory.rules",
    "prose-smell": "handrail.prose.rules",
    "send-chokepoint": "handrail.send.rules",
    "checkpoints": "handrail.checkpoints.rules",
    "plugin-gate": "handrail.gate.registry",
    "handrail": "handrail.cli.rules",
}


def sections() -> dict[str, Section]:
    return {tool: import_module(module).SECTION for tool, module in _SETTINGS.items()}


def settings_in(section: Section, directory: str) -> Settings:
    """Return a tool's settings as it sees them: the checkpoints add layers of their own."""
    if section.name == "checkpoints":
        return load_config(directory).settings
    return load_settings(section, directory)


def registries(*tools: str) -> dict[str, Registry[Any]]:
    """Return the registries of `tools`, or of all."""
    return {tool: import_module(_RULES[tool]).REGISTRY for tool in tools or _RULES}
