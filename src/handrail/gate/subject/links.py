"""Markdown links as the Standard counts them.

Its rules are textual and differ from CommonMark's, so grades agree between tools only if these
are used in place of the shared Markdown reader.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

_CUT_LINE = "\0"  # Stands for a line end that was deleted, so that lines can still be counted.
_CODE_SPAN = re.compile(r"(`(?<!``)`*)(?!`)[^\n]*?(?<!`)\1(?!`)")
_MAYBE_LOCAL = re.compile(r"\]\((?!https?:|#)")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")


def without_fences(text: str, line_end: str = "") -> str:
    """Delete each span from three backticks or tildes to the next three, wherever they stand."""
    for fence in ("```", "~~~"):
        pieces = text.split(fence)
        if len(pieces) % 2 == 0:
            pieces[-2:] = [fence.join(pieces[-2:])]
        pieces[1::2] = [line_end * piece.count("\n") for piece in pieces[1::2]]
        text = "".join(pieces)
    return text


def local_links(text: str) -> Iterator[tuple[str, int]]:
    """Yield the target of each link outside code that names no URL, and the lines before it."""
    if not _MAYBE_LOCAL.search(text):
        return
    text = _CODE_SPAN.sub(_cut_lines, without_fences(text, _CUT_LINE))
    counted = lines = 0
    for start, end in _targets(text):
        target = _bare(text[start:end].replace(_CUT_LINE, ""))
        if not _SCHEME.match(target):
            lines += text.count("\n", counted, start) + text.count(_CUT_LINE, counted, start)
            counted = start
            yield target, lines


def _cut_lines(span: re.Match[str]) -> str:
    return _CUT_LINE * span[0].count(_CUT_LINE)


def _targets(text: str) -> Iterator[tuple[int, int]]:
    position = 0
    while (middle := text.find("](", position)) >= 0:
        start = middle + len("](")
        if text.rfind("[", position, middle) <= text.rfind("]", position, middle):
            position = start
            continue
        position = text.find(")", start)
        if position < 0:
            return
        if position > start:
            yield start, position


def _bare(target: str) -> str:
    """Drop a trailing quoted title, and then enclosing angle brackets."""
    target = target.strip()
    if target.endswith(('"', "'")):
        before = target[:-1].rpartition(target[-1])[0]
        if before[-1:].isspace():
            target = before.rstrip()
    return target[1:-1] if target.startswith("<") and target.endswith(">") else target
