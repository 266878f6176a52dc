"""A small project with one fault for each guard, and the events of a session in it."""

from __future__ import annotations

import json
import os
from typing import Any

from handrail.host import facts

_DRAFT = (
    "Certainly! Here is a draft.\n\nRelay isn't just a queue, it's a way to work.\n\n"
    "Would you like me to continue?\n"
)
_FILES = {
    "deliverables.json": json.dumps(
        {
            "deliverables": [
                {"id": "report", "recipient": "a client", "builtAt": "2025-01-06T09:00:00Z"}
            ]
        }
    ),
    "CLAUDE.md": "Follow @docs/release.md for releases.\n",
    ".send-chokepoint.json": '{"sender": null}\n',
    "notify.py": 'import smtplib\nsmtplib.SMTP("smtp.example.invalid").send_message(None)\n',
    "src/billing.py": "",
    "draft.md": _DRAFT,
}

# The hooks that must speak, and a word that they must say.
EXPECTED = {
    (facts.SESSION_START, "workspace-status"): "UNSENT",
    (facts.SESSION_START, "memory-lint"): "release.md",
    (facts.PRE_TOOL_USE, "send-chokepoint"): "notify.py",
    (facts.PRE_TOOL_USE, "clarity-gate"): "billing.py",
    (facts.POST_TOOL_USE, "prose-smell"): "draft.md:",
    (facts.STOP, "confidence-flag"): "tests pass",
}


def write_project(folder: str) -> None:
    for name, text in _FILES.items():
        path = os.path.join(folder, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "w", encoding="utf-8") as stream:
            stream.write(text)


def events(folder: str) -> dict[str, dict[str, Any]]:
    """Return one payload for each event, in the order of a session. No command in them is run."""
    fields: dict[str, dict[str, Any]] = {
        facts.SESSION_START: {"source": "startup"},
        facts.USER_PROMPT_SUBMIT: {"prompt": "Fix the rounding in src/biling.py."},
        facts.PRE_TOOL_USE: {"tool_name": "Bash", "tool_input": {"command": "python3 notify.py"}},
        facts.POST_TOOL_USE: {
            "tool_name": "Write",
            "tool_input": {"file_path": os.path.join(folder, "draft.md"), "content": _DRAFT},
            "tool_response": {"type": "create"},
        },
        facts.POST_TOOL_USE_FAILURE: {
            "tool_name": "Bash",
            "tool_input": {"command": "pytest"},
            "error": "Exit code 1\n=== 2 failed, 5 passed in 0.31s ===",
        },
        facts.STOP: {"last_assistant_message": "All tests pass.", "stop_hook_active": False},
    }
    common = {"session_id": "doctor", "prompt_id": "1", "cwd": folder}
    return {name: {**common, "hook_event_name": name, **own} for name, own in fields.items()}
