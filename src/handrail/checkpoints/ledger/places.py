"""Which work tree and which package a path belongs to."""

from __future__ import annotations

import os

from handrail.checkpoints.ledger.step import Fact
from handrail.system.paths import display, is_within
from handrail.system.repository import find_checkout

_WORKTREE_FOLDERS = ("worktrees", ".worktrees")
_PACKAGE_FOLDERS = ("packages", "apps", "crates", "services")


def fact_at(kind: str, path: str, project: str) -> Fact:
    """Return a fact placed at the absolute `path`, in a session that works on `project`."""
    checkout = find_checkout(path)
    tree = checkout.root if checkout else ""
    if is_within(path, project) and not is_within(tree, project):
        tree = project
    segments = display(path, tree).split("/") if tree else []
    for number, segment in enumerate(segments[:2]):  # One that has since been removed.
        if segment in _WORKTREE_FOLDERS and segments[number + 1 :]:
            tree = os.path.join(tree, *segments[: number + 2])
    return Fact(kind, path=path, tree=tree, package=package_of(segments))


def package_of(segments: list[str]) -> str:
    name = segments[1] if len(segments) > 1 and segments[0] in _PACKAGE_FOLDERS else ""
    return "" if "." in name or "*" in name else name
