"""Tree diagrams, drawn with branches or with indentation alone."""

from __future__ import annotations

import re

from handrail.memory.citations.citation import TREE, Citation
from handrail.memory.citations.shapes import MAX_LENGTH, cite, is_explicit, is_path
from handrail.memory.evidence.path_index import composed

_BRANCH = re.compile(r"[├└┣┗╰][─━]|[|`+\\]-- ?[\w.]")
_ENTRY = re.compile(r"([\s│├└┣┗╰┃─━┬|`+\\*📁📂📄-]*)(\S+)(.*)")
# A name with spaces runs up to the first word that ends like a path, before any description.
_REST_OF_NAME = re.compile(r"(?: [\w.-]+){1,4}?(?:/|\.[a-z]{1,5})(?= {2}| #|$)")


def has_branches(text: str) -> bool:
    return _BRANCH.search(text) is not None


def read_tree(text: str, start: int) -> list[Citation] | None:
    """Return the entries of the diagram in `text`, or None if it is something else."""
    rows = list(_rows(text, start))
    named = sum(is_explicit(name) for _, name, _ in rows)
    if len(rows) < 2 or named < len(rows) * (0.3 if has_branches(text) else 0.6):
        return None
    entries = []
    above: list[tuple[int, str]] = []
    for column, name, at in rows:
        while above and above[-1][0] >= column:
            above.pop()
        folders = [folder for _, folder in above]
        above.append((column, name.rstrip("/")))
        under_top = bool(folders) and folders[0] == rows[0][1].rstrip("/")
        own = cite(name, at, TREE)
        if own is None or not is_explicit(own.path) or sum(map(len, folders)) > MAX_LENGTH:
            continue
        path = composed("/".join([*folders, own.path])).removeprefix("./")
        shorter = composed("/".join([*folders[1:], own.path])) if under_top else ""
        if is_path(path) or is_path(shorter):
            entries.append(own.replace(path=path, fenced=True, shorter=shorter))
    return entries


def _rows(text: str, start: int) -> list[tuple[int, str, int]]:
    """Return the column, name and offset of each line that holds more than a comment."""
    rows = []
    for row in text.split("\n"):
        found = _ENTRY.match(row.rstrip()[: MAX_LENGTH * 2])
        if found and not found[2].startswith(("#", "//", "│", "|", "(")):
            drawing, name, rest = found.groups()
            if not is_explicit(name) and (more := _REST_OF_NAME.match(rest)):
                name += more[0] if has_branches(drawing) else ""
            rows.append((len(drawing.expandtabs(4)), name, start + len(drawing)))
        start += len(row) + 1
    return rows
