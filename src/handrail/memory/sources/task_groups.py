"""Codex's MEMORY.md, in which each task group says which folder it is about."""

from __future__ import annotations

import os
import re

from handrail.system.paths import is_within
from handrail.system.repository import find_checkout
from handrail.validation.markdown import HEADING, Block, Document

_FOLDERS = re.compile(r"applies_to\W*cwd\s*=([^;\n]*)")
_SEPARATOR = re.compile(r",| and | or |\||\(")
_ROLLOUTS = "rollout"  # Sections that list past sessions' files.


def blocks_about(document: Document, root: str) -> list[Block]:
    """Return the blocks of the groups whose folder lies in the repository at `root`."""
    groups: list[list[Block]] = [[]]
    for block in document.blocks:
        if block.kind == HEADING and block.level == 1:
            groups.append([])
        groups[-1].append(block)
    checkout = find_checkout(root)
    roots = {root, checkout.main_root if checkout else root}
    kept = []
    for group in groups[1:]:
        named = _FOLDERS.search(document.text, group[0].start, group[-1].end)
        is_group = document.title(group[0]).lower().startswith("task group")
        if is_group and named and _lies_in(named[1], roots):
            kept += _less_rollouts(document, group)
    return kept


def _lies_in(written: str, roots: set[str]) -> bool:
    spellings = (written, *_SEPARATOR.split(written))
    folders = (os.path.expanduser(each.strip(" `'\"").replace("\0", "")) for each in spellings)
    real = [os.path.realpath(folder) for folder in folders if os.path.isabs(folder)]
    return any(is_within(folder, root) for folder in real for root in roots)


def _less_rollouts(document: Document, group: list[Block]) -> list[Block]:
    kept, skipping = [], False
    for block in group:
        if block.kind == HEADING:
            skipping = block.level > 1 and document.title(block).lower().startswith(_ROLLOUTS)
        if not skipping:
            kept.append(block)
    return kept
