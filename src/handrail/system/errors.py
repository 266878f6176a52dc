"""The failures that handrail expects. Their text names the cause and the fix."""

from __future__ import annotations


class HandrailError(Exception):
    """The work was refused or could not be done."""

    exit_code = 1


class UsageError(HandrailError):
    """The command was called wrongly."""

    exit_code = 2


class MissingPackageError(HandrailError):
    """A dependency is not installed yet."""

    exit_code = 2


def describe(error: BaseException) -> str:
    """Return one line that names an error's cause."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    lines = str(error).strip().splitlines()
    if isinstance(error, HandrailError) and lines:
        return lines[0]
    return f"{type(error).__name__}: {lines[0]}" if lines else type(error).__name__
