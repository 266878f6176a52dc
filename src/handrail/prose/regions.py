"""Sets of spans in a text."""

from __future__ import annotations

from bisect import bisect_right

Region = tuple[int, int]


def merge(regions: list[Region]) -> list[Region]:
    """Return the regions in order, with those that overlap joined."""
    merged: list[Region] = []
    for start, end in sorted(regions):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        elif start < end:
            merged.append((start, end))
    return merged


def overlaps(merged: list[Region], start: int, end: int) -> bool:
    """Say whether a span shares a character with any region that `merge` returned."""
    index = bisect_right(merged, (end, -1))
    return index > 0 and merged[index - 1][1] > start
