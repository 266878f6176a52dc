"""Finding the agent session that a console command means."""

from __future__ import annotations

import os

from handrail.checkpoints.turn import TURN
from handrail.host.facts import HOST_NAMES
from handrail.host.session import Session, enclosing_sessions, session_named, sessions_directory
from handrail.system.errors import HandrailError
from handrail.system.repository import project_root

_STATES_WITH_A_FOLDER = (TURN, "started")


def find_session(given: str | None, directory: str) -> Session | None:
    """Return the session named, else the one around this command, else the latest here."""
    if given is not None:
        named = [session_named(host, given) for host in HOST_NAMES]
        for session in (*named, *(each for each in all_sessions() if name_of(each) == given)):
            if os.path.isdir(session.directory):
                return session
        raise HandrailError(
            f'no session has the id "{given}". "checkpoints log" shows recent ones.'
        )
    around = list(enclosing_sessions().values())
    if around:  # One host can be started from the other's shell.
        return max(around, key=last_active)
    root = os.path.realpath(project_root(directory))
    return next((session for session in all_sessions() if _root_of(session) == root), None)


def all_sessions() -> list[Session]:
    """Return every session that has state, the latest first."""
    try:
        names = os.listdir(sessions_directory())
    except OSError:
        return []
    sessions = [Session(os.path.join(sessions_directory(), name)) for name in names]
    return sorted(sessions, key=last_active, reverse=True)


def name_of(session: Session) -> str:
    return os.path.basename(session.directory)


def last_active(session: Session) -> float:
    paths = (session.path(f"{name}.json") for name in _STATES_WITH_A_FOLDER)
    return max((os.path.getmtime(path) for path in paths if os.path.exists(path)), default=0)


def _root_of(session: Session) -> str | None:
    folders = (session.load(name).get("cwd") for name in _STATES_WITH_A_FOLDER)
    folder = next((each for each in folders if each and isinstance(each, str)), None)
    return os.path.realpath(project_root(folder)) if folder else None
