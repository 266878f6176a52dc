"""Listing the files under a declared path, within fixed limits and without leaving the repo."""

from __future__ import annotations

import os

from handrail.system.errors import describe
from handrail.system.paths import is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.workspace.deadline import Deadline

MAX_DEPTH, MAX_ENTRIES = 6, 5000
_FOREIGN = frozenset((".git", "pyvenv.cfg"))  # Marks another checkout, or installed packages.


def leaves_repo(directory: str, path: str) -> bool:
    """Say whether a plain relative path gets out of `directory` by way of a link."""
    try:
        return not is_within(os.path.realpath(os.path.join(directory, path)), directory)
    except ValueError:
        return True


class Walk:
    """Walks paths of the repo at `directory`, and remembers where it fell short."""

    def __init__(self, directory: str, excluded: frozenset[str], deadline: Deadline) -> None:
        self.directory = directory
        self.too_many: list[str] = []
        self.too_deep: list[str] = []
        self.unreadable: list[tuple[str, str]] = []  # Each folder, with the cause.
        self._excluded = excluded
        self.deadline = deadline

    def files(self, path: str) -> Iterator[str]:
        """Yield the regular files at or below `path`, relative to the repo, shallowest first."""
        self.deadline.remaining()
        if leaves_repo(self.directory, path):
            return
        if os.path.isfile(os.path.join(self.directory, path)):
            yield path
            return
        seen = 0
        queue = [("" if path == "." else f"{path}/", 0)]
        for prefix, depth in queue:
            entries = self._entries(prefix)
            if depth and not _FOREIGN.isdisjoint(entries):
                continue
            for name, entry in entries.items():
                seen += 1
                if seen > MAX_ENTRIES:
                    self.too_many.append(path)
                    return
                if entry.is_file(follow_symlinks=False):
                    yield prefix + name
                elif entry.is_dir(follow_symlinks=False) and name not in self._excluded:
                    if depth < MAX_DEPTH:
                        queue.append((f"{prefix}{name}/", depth + 1))
                    elif path not in self.too_deep:
                        self.too_deep.append(path)

    def status(self, file: str) -> os.stat_result | None:
        try:
            return os.stat(f"{self.directory}/{file}")
        except OSError:
            return None

    def _entries(self, prefix: str) -> dict[str, os.DirEntry[str]]:
        self.deadline.remaining()
        try:
            with os.scandir(f"{self.directory}/{prefix}") as entries:
                return dict(sorted((entry.name, entry) for entry in entries))
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            self.unreadable.append((prefix or "./", describe(error)))
            return {}
