"""The time by which a check must give its answer."""

from __future__ import annotations

import os
import time

from handrail.system.git import git_bytes
from handrail.system.record import Record

_LONGEST_GIT_SECONDS = 60.0


class OutOfTimeError(Exception):
    """The work was left unfinished at its deadline."""


class Deadline(Record):
    at: float  # A `time.monotonic` value.

    @classmethod
    def after(cls, seconds: float) -> Deadline:
        return cls(time.monotonic() + seconds)

    def remaining(self) -> float:
        """Return the seconds that are left, or raise `OutOfTimeError`."""
        seconds = self.at - time.monotonic()
        if seconds <= 0:
            raise OutOfTimeError
        return seconds

    def within(self, seconds: float) -> Deadline:
        """Return this deadline, or one `seconds` from now if that comes sooner."""
        return Deadline(min(self.at, time.monotonic() + seconds))

    def git_bytes(
        self, directory: str, *arguments: str, stdin: str = "", ok: tuple[int, ...] = (0,)
    ) -> bytes:
        """Run git in the time that is left. Raises `GitError` or `OutOfTimeError`."""
        timeout = min(self.remaining(), _LONGEST_GIT_SECONDS)
        return git_bytes(directory, *arguments, stdin=os.fsencode(stdin), ok=ok, timeout=timeout)

    def git(
        self, directory: str, *arguments: str, stdin: str = "", ok: tuple[int, ...] = (0,)
    ) -> str:
        return os.fsdecode(self.git_bytes(directory, *arguments, stdin=stdin, ok=ok))
