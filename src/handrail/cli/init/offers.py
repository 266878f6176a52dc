"""The starter files that `handrail init` offers, each drafted from what the project holds."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import dataclass

from handrail.send.discovery import CONFIG_NAME, find_config
from handrail.send.proposal import propose_config
from handrail.send.scan import scan
from handrail.system.installation import command_line, plugin_root, resource
from handrail.validation.text_reader import read_text
from handrail.workspace.draft import draft_manifest

SENDER_PATH = "tools/outbound_mail.py"
_STABLE_LAUNCHER = "~/.local/share/handrail/bin/handrail"


@dataclass(frozen=True)
class Offer:
    name: str
    path: str
    purpose: str
    draft: Callable[[str], str]
    present: bool
    default: bool = False
    appends: bool = False
    needs_terminal: bool = False  # An agent has none, so it cannot say yes for the user.


def offers(root: str) -> list[Offer]:
    """Return the offers in the order to make them: the tripwire's draft names the sender."""

    def new_file(name: str, path: str, purpose: str, draft: Callable[[str], str]) -> Offer:
        present = os.path.lexists(os.path.join(root, path))
        return Offer(name, path, purpose, draft, present, default=name in ("manifest", "ledger"))

    return [
        new_file("manifest", "substrate.json", "a map of the project, drafted from it", _manifest),
        new_file("ledger", "deliverables.json", "a ledger of what must be sent", _ledger),
        new_file("sender", SENDER_PATH, "a mail sender; list who may get mail in it", _sender),
        Offer(
            "tripwire",
            CONFIG_NAME,
            "the mail tripwire, which refuses every other way to send",
            _tripwire,
            present=find_config(root) is not None,
            needs_terminal=True,
        ),
        *_notes_offers(root),
    ]


def _notes_offers(root: str) -> list[Offer]:
    """Offer the lines for each instruction file that exists, or for the one both hosts read."""
    files = {name: read_text(os.path.join(root, name)) for name in ("AGENTS.md", "CLAUDE.md")}
    names = [name for name, file in files.items() if not file.missing] or ["AGENTS.md"]
    claude = os.path.join(root, "CLAUDE.md")
    if len(names) == 2 and (os.path.islink(claude) or "@AGENTS.md" in files["CLAUDE.md"].text):
        names = ["AGENTS.md"]
    heading = _notes(root).partition("\n")[0]
    purpose = "a few lines that tell the agent about handrail"
    return [
        Offer("notes", name, purpose, _notes, heading in files[name].text, appends=True)
        for name in names
    ]


def _manifest(root: str) -> str:
    return _as_json(draft_manifest(root))


def _ledger(_root: str) -> str:
    return _as_json({"deliverableGlobs": ["outbox/*"], "deliverables": []})


def _sender(_root: str) -> str:
    return read_text(resource("templates", "outbound_mail.py")).text


def _tripwire(root: str) -> str:
    sender = SENDER_PATH if os.path.isfile(os.path.join(root, SENDER_PATH)) else None
    return _as_json(propose_config(scan(root), sender))


def _notes(_root: str) -> str:
    notes = read_text(resource("templates", "agent-notes.md")).text
    return notes if plugin_root() else notes.replace(_STABLE_LAUNCHER, command_line())


def _as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
