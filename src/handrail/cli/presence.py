"""Recording that a session's hooks run, so that a command can notice when they do not."""

from __future__ import annotations

import os
import sys

from handrail.host import facts
from handrail.host.event import Event
from handrail.host.session import enclosing_sessions, session_of
from handrail.system.installation import command_line, plugin_root

STARTED = "started"
FIXES = {
    facts.CLAUDE: "Enable the plugin in /plugin and start a new session.",
    facts.CODEX: "Trust them in /hooks and start a new session.",
}


def mark_started(event: Event) -> bool:
    """Record a session's start, and say whether that worked."""
    return session_of(event).save(STARTED, {"version": 1, "host": event.host, "cwd": event.cwd})


def hosts_without_hooks() -> list[str]:
    """Return the host in whose session this command runs, if no hook has fired in it."""
    sessions = enclosing_sessions()
    fired = any(os.path.isdir(session.directory) for session in sessions.values())
    return [] if fired else list(sessions)


def warn_if_hooks_are_off() -> None:
    # Someone who installed only the console scripts is not expecting hooks.
    for host in hosts_without_hooks() if plugin_root() else []:
        print(
            f"handrail: its hooks have not fired in this {facts.HOST_NAMES[host]} session, so the "
            f"guards are off. {FIXES[host]} To check, run: {command_line('doctor')}",
            file=sys.stderr,
        )
