"""Paths within one folder: relative to it, normalised, and written with `/` on every system."""

from __future__ import annotations


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def leaf(path: str) -> str:
    return path.rpartition("/")[2]


def inside(written: str, folder: str = "") -> str | None:
    """Return a written path, taken from `folder`, as a tree path. None if it leaves the tree."""
    if written.startswith("/"):
        return None
    segments: list[str] = []
    for segment in join(folder, written).split("/"):
        if segment == "..":
            if not segments:
                return None
            segments.pop()
        elif segment not in ("", "."):
            segments.append(segment)
    return "/".join(segments)


def is_below(path: str, folder: str) -> bool:
    """Say whether `path` is `folder` or lies in it."""
    return not folder or path == folder or path.startswith(f"{folder}/")
