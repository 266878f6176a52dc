"""Whether the top line of a tree diagram is the project itself, or a folder in it."""

from __future__ import annotations

import os

from handrail.memory.citations.citation import TREE, Citation
from handrail.memory.citations.shapes import is_path, is_placeholder
from handrail.memory.evidence.locator import Locator, tail_of
from handrail.memory.page import Page
from handrail.system.tree_paths import inside, leaf, parent


def with_trees_rooted(page: Page, locator: Locator) -> list[Citation]:
    """Return a page's citations, without each top line that stands for the project."""
    diagrams: dict[int, list[Citation]] = {}
    for citation in page.citations:
        if citation.form == TREE:
            block = page.outline.at(citation.start).block
            diagrams.setdefault(block.start, []).append(citation)
    rooted = [citation for citation in page.citations if citation.form != TREE]
    for entries in diagrams.values():
        inner = [entry for entry in entries if entry.shorter]
        if inner and _top_is_project(inner, locator):
            rooted += [entry.replace(path=entry.shorter, shorter=entry.path) for entry in inner]
            entries = [entry for entry in entries if entry.start > inner[-1].start]
        rooted += [entry for entry in entries if is_path(entry.path)]
    return sorted(rooted, key=lambda citation: citation.start)


def _top_is_project(entries: list[Citation], locator: Locator) -> bool:
    tree, bases = locator.tree, locator.bases
    top = parent(entries[0].path.removesuffix(entries[0].shorter))
    with_top = sum(bool(tree.index.ending_with(tail_of(entry.path))) for entry in entries)
    without = sum(any(inside(e.shorter, b) in tree.index for b in bases) for e in entries)
    if with_top >= without and (with_top or top in tree.index.folders - {""}):
        return False
    roots = (tree.root, tree.checkout.main_root if tree.checkout else tree.root)
    if leaf(top).lower() in (
        "",
        ".",
        *(os.path.basename(r).lower() for r in roots),
    ):
        return True
    is_elsewhere = top.startswith("/") or not is_path(f"{top}/") or is_placeholder(top)
    return not is_elsewhere and without * 2 >= len(entries)
