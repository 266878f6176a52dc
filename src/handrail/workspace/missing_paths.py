"""Declared paths that are not there, and where git says that they went."""

from __future__ import annotations

import os

from handrail.system.git import GitError
from handrail.system.record import Record
from handrail.workspace.deadline import OutOfTimeError
from handrail.workspace.manifest import plain_path
from handrail.workspace.walk import leaves_repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.repos.grouping import Folder
    from handrail.workspace.cache import Cache
    from handrail.workspace.deadline import Deadline
    from handrail.workspace.manifest import Manifest

_MAX_TRACED = 20  # Each path that is traced costs two git processes.


class MissingPath(Record):
    primitive: str
    path: str  # As it was written.
    outside: bool = False
    moved_to: str | None = None


def find_missing_paths(
    folder: Folder, manifest: Manifest, cache: Cache, deadline: Deadline
) -> tuple[MissingPath, ...]:
    found, absent = [], []
    for primitive in manifest.primitives:
        for written in dict.fromkeys(primitive.paths):
            path = plain_path(written)
            if path is None or leaves_repo(folder.path, path):
                found.append(MissingPath(primitive.id, written, outside=True))
            elif not os.path.exists(os.path.join(folder.path, path)):
                absent.append((primitive.id, written, path))
    paths = list(dict.fromkeys(path for _, _, path in absent))
    expected, moves = _ask_git(folder, paths, cache, deadline) if paths else ([], {})
    for name, written, path in absent:
        if path not in expected:
            found.append(MissingPath(name, written, moved_to=moves.get(path)))
    return tuple(found)


def _ask_git(
    folder: Folder, paths: list[str], cache: Cache, deadline: Deadline
) -> tuple[list[str], dict[str, str]]:
    """Return the paths that git expects to be absent, and the new name of those that moved."""
    if folder.checkout is None:
        return [], {}
    is_sparse = os.path.exists(os.path.join(folder.checkout.git_dir, "info", "sparse-checkout"))
    ignore_file = os.path.join(folder.path, ".gitignore")
    inputs = (folder.checkout.head(), paths, _saved_at(ignore_file), is_sparse)
    known = cache.get(folder.path, "paths", inputs) if inputs[0] else None
    if known is not None:
        return known[0], known[1]
    expected: list[str] = []
    moves: dict[str, str] = {}
    try:
        expected = _ignored(folder.path, paths, deadline)
        expected += _not_checked_out(folder.path, paths, deadline) if is_sparse else []
        for path in [path for path in paths if path not in expected][:_MAX_TRACED]:
            if target := _moved_to(folder.path, path, deadline):
                moves[path] = target
    except (GitError, OutOfTimeError):  # The path is missing all the same.
        return expected, moves
    cache.put(folder.path, "paths", inputs, [expected, moves])
    return expected, moves


def _saved_at(path: str) -> float | None:
    return os.path.getmtime(path) if os.path.exists(path) else None


def _ignored(directory: str, paths: list[str], deadline: Deadline) -> list[str]:
    """Return those that git ignores, as a file or a folder: build output that a clone lacks."""
    asked = "".join(f"./{path}\0./{path}/\0" for path in paths)
    answer = deadline.git(directory, "check-ignore", "-z", "--stdin", stdin=asked, ok=(0, 1))
    return sorted({name[2:].rstrip("/") for name in answer.split("\0") if name})


def _not_checked_out(directory: str, paths: list[str], deadline: Deadline) -> list[str]:
    """Return those that HEAD holds, in a sparse checkout."""
    listing = ("ls-tree", "-z", "--name-only", "-t", "HEAD", "--")
    held = deadline.git(directory, *listing, *(f"./{path}" for path in paths)).split("\0")
    return sorted(set(paths).intersection(held))


def _moved_to(directory: str, path: str, deadline: Deadline) -> str | None:
    """Return where most of the files went between the commit that removed `path` and now."""
    search = ("rev-list", "-1", "--parents", "HEAD", "--", f":(literal){path}")
    commits = deadline.git(directory, *search).split()
    if len(commits) < 2:
        return None
    compare = ("diff-tree", "-r", "-z", "-M", "--name-status", "--diff-filter=RD")
    output = deadline.git(directory, *compare, commits[1], "HEAD")
    fields = iter(output.split("\0")[:-1])
    places: list[str | None] = []
    for status in fields:
        old, new = next(fields), next(fields) if status.startswith("R") else ""
        if old == path or old.startswith(f"{path}/"):
            tail = old[len(path) :]
            places.append(new.removesuffix(tail) if new and new.endswith(tail) else None)
    best = max(sorted(set(filter(None, places))), key=places.count, default=None)
    return best if best and places.count(best) * 2 >= len(places) else None
