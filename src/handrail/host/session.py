"""State that lasts for one agent session. Each event is a new process, so it lives on disk."""

from __future__ import annotations

import os
import time

from handrail.host import facts
from handrail.system import quickjson
from handrail.system.directories import state_directory
from handrail.system.files import create_once, make_private_directory, read_bytes, write_atomic
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from handrail.host.event import Event

KEEP_DAYS = 7
_SAFE = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")
_MAX_NAME = 80
_STATE_LIMIT = 16 << 20


def safe_name(text: str) -> str:
    """Turn any text into a short file name. Different texts get different names."""
    if 0 < len(text) <= _MAX_NAME and _SAFE.issuperset(text):
        return text
    import zlib

    data = text.encode("utf-8", "surrogatepass")
    readable = "".join(c if c in _SAFE else "-" for c in text[-40:])
    return f"{readable}+{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def sessions_directory() -> str:
    return os.path.join(state_directory(), "sessions")


class Session(Record):
    """A session's private folder. No method raises: state that cannot be read is empty."""

    directory: str

    def path(self, name: str) -> str:
        return os.path.join(self.directory, name)

    def once(self, what: str) -> bool:
        """Return True the first time in this session, and never if that cannot be recorded."""
        try:
            make_private_directory(self.directory)
            return create_once(self.path(f"once.{safe_name(what)}"))
        except OSError:
            return False

    def load(self, name: str) -> dict[str, Any]:
        try:
            data = read_bytes(self.path(f"{safe_name(name)}.json"), _STATE_LIMIT)
            value = quickjson.loads(data.decode())
        except (OSError, ValueError, RecursionError):
            return {}
        return value if isinstance(value, dict) else {}

    def save(self, name: str, value: dict[str, Any]) -> bool:
        """Replace the state called `name`, and say whether that worked."""
        try:
            make_private_directory(self.directory)
            data = quickjson.dumps(value).encode()
            write_atomic(self.path(f"{safe_name(name)}.json"), data, mode=0o600, durable=False)
        except OSError:
            return False
        return True


def session_named(host: str, session_id: str) -> Session:
    return Session(os.path.join(sessions_directory(), f"{host}-{safe_name(session_id)}"))


def session_of(event: Event) -> Session:
    return session_named(event.host, event.session_id)


def enclosing_sessions() -> dict[str, Session]:
    """Return, by host, the session in whose shell this command is running."""
    return {
        host: session_named(host, os.environ[variable])
        for host, variable in facts.SESSION_VARIABLES.items()
        if os.environ.get(variable)
    }


def prune_sessions() -> None:
    """Delete the state of sessions that have written nothing for `KEEP_DAYS`."""
    cutoff = time.time() - KEEP_DAYS * 86400
    try:
        with os.scandir(sessions_directory()) as entries:
            old = [entry.path for entry in entries if entry.stat().st_mtime < cutoff]
        for folder in old:
            with os.scandir(folder) as entries:
                if any(entry.stat().st_mtime >= cutoff for entry in entries):
                    continue
            import shutil

            shutil.rmtree(folder, ignore_errors=True)
    except OSError:
        return
