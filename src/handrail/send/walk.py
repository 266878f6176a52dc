"""Listing a project's own files."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_NOT_OWN = frozenset(
    """
    .git .hg .svn node_modules site-packages vendor venv .venv .tox __pycache__ .next .nuxt .cache
    .svelte-kit .turbo .yarn .mypy_cache .terraform
    """.split()
)


def files_below(folder: str, depth: int | None = None) -> Iterator[str]:
    """Yield the files at most `depth` levels down, shallowest first. Links are not entered."""
    queue = [(folder, 1)]
    for current, level in queue:
        try:
            with os.scandir(current) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except (OSError, ValueError):
            continue
        if level > 1 and any(entry.name == "pyvenv.cfg" for entry in entries):
            continue
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                yield entry.path
            elif entry.name not in _NOT_OWN and (depth is None or level < depth):
                queue.append((entry.path, level + 1))


def go_package(folder: str) -> list[str]:
    paths = files_below(folder, 1)
    return [path for path in paths if path.endswith(".go") and not path.endswith("_test.go")]
