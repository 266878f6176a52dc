"""The `setup` hook: at each session start, make sure that everything else can run."""

from __future__ import annotations

from handrail.cli.presence import mark_started
from handrail.host import facts
from handrail.host.event import Event
from handrail.host.reply import Reply
from handrail.host.session import prune_sessions, session_of
from handrail.system import setup
from handrail.system.installation import plugin_root
from handrail.system.launcher import refresh_stable_launcher

WAIT_SECONDS = 20.0


def handle(event: Event) -> Reply | None:
    if event.name != facts.SESSION_START:
        return None
    mark_started(event)
    prune_sessions()
    if plugin_root() is None:
        return None
    refresh_stable_launcher()
    if setup.is_done():
        setup.mark_used()
        return None
    return Reply(message=_set_up(event))


def _set_up(event: Event) -> str:
    """Install the packages, and return what the user should be told."""
    from handrail.host.failure import MISSING_PACKAGES, WITHOUT_PACKAGES, setup_failure_notice

    problem = setup.cannot_write()
    if problem is not None:
        return setup_failure_notice(problem)
    if not setup.wait(setup.start_in_background(), WAIT_SECONDS):
        session_of(event).once(MISSING_PACKAGES)  # So that no other hook says it again.
        return f"handrail is still installing its packages in the background. {WITHOUT_PACKAGES}"
    if setup.is_done() or not setup.claim_notice():
        return ""
    return setup_failure_notice(setup.last_failure() or "the install was interrupted")
