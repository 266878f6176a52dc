"""What the user and the log are told when a hook cannot do its work."""

from __future__ import annotations

import sys

from handrail.host import log
from handrail.host.event import Event
from handrail.host.reply import Reply
from handrail.host.session import session_of
from handrail.system import setup
from handrail.system.errors import MissingPackageError, describe
from handrail.system.installation import command_line, plugin_root
from handrail.validation.redaction import redact
from handrail.validation.sanitise import sanitise
from handrail.version import VERSION

MISSING_PACKAGES = "missing-packages"
WITHOUT_PACKAGES = "Without them prose-smell is off and send-chokepoint judges from the text alone."


def report_failure(
    name: str, event: Event, error: BaseException, refusal: Reply | None
) -> Reply | None:
    """Log a hook's failure and tell the user, once a session, beside any refusal."""
    if isinstance(error, MissingPackageError):
        notice = missing_package_notice(name, event, error)
    else:
        log_crash(name, event, error)
        notice = ""
        if session_of(event).once(f"broken-{name}"):
            cause = sanitise(redact(describe(error)), 200)
            notice = f"handrail: {name} broke ({cause}). For details, run: {command_line('log')}"
    return (refusal or Reply()).with_message(notice) if notice else refusal


def log_crash(name: str, event: Event, error: BaseException) -> bool:
    """Write a bug's traceback to the log, and say whether that worked."""
    import traceback

    trace = "".join(traceback.format_exception(type(error), error, error.__traceback__, -8))
    versions = f"handrail {VERSION}, Python {sys.version.split()[0]}, {sys.platform}"
    return log.record(name, event, log.ERROR, f"{describe(error)}\n{versions}\n{trace}")


def missing_package_notice(name: str, event: Event, error: MissingPackageError) -> str:
    """Start set-up in the background, and return what to tell the user; usually nothing."""
    if plugin_root() is not None:
        if setup.cannot_write():  # Only SessionStart says so.
            return ""
        setup.start_in_background()
        cause = setup.last_failure()
        if cause is not None:
            return setup_failure_notice(cause) if setup.claim_notice() else ""
    if not session_of(event).once(MISSING_PACKAGES):
        return ""
    return f"handrail: {name} cannot run in full. {error}"


def setup_failure_notice(cause: str) -> str:
    return (
        f"handrail could not install its packages: {sanitise(redact(cause), 300).rstrip('.')}. "
        f"{WITHOUT_PACKAGES} Once that is put right, run: {command_line('setup')}"
    )
