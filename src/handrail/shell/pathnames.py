"""Pathname expansion: the files that `jobs/*.py` or `packages/**` stand for."""

from __future__ import annotations

import os

_MAX_FOLDERS = 1000  # How many are listed for one segment of a pattern.


def matching_paths(pattern: str, directory: str) -> list[str]:
    """Return what exists, spelled as the pattern is. `**` does not enter `node_modules`."""
    paths = ["/" if pattern.startswith("/") else ""]
    for segment in pattern.split("/"):
        if segment == "**":
            for path in paths:  # The list grows as it is read, so this goes all the way down.
                paths += _subfolders(path, directory) if len(paths) < _MAX_FOLDERS else []
        elif is_pattern(segment):
            paths = [
                each for path in paths[:_MAX_FOLDERS] for each in _list(path, segment, directory)
            ]
        else:
            paths = [os.path.join(path, segment) for path in paths]
    return [path for path in paths if path and os.path.lexists(os.path.join(directory, path))]


def is_pattern(text: str) -> bool:
    return "*" in text or "?" in text


def fits(name: str, pattern: str) -> bool:
    if pattern == "*" or not is_pattern(pattern):
        return pattern in ("*", name)
    from fnmatch import fnmatchcase  # It imports `re`, which is slow.

    return fnmatchcase(name, pattern)


def _list(folder: str, pattern: str, directory: str) -> list[str]:
    try:
        names = sorted(n for n in os.listdir(os.path.join(directory, folder)) if fits(n, pattern))
    except (OSError, ValueError):
        return []
    return [os.path.join(folder, name) for name in names if pattern[0] == "." or name[0] != "."]


def _subfolders(folder: str, directory: str) -> list[str]:
    return [
        path
        for path in _list(folder, "*", directory)
        if os.path.basename(path) != "node_modules" and os.path.isdir(os.path.join(directory, path))
    ]
