"""Fenced blocks, at any indent, with HTML comments left out."""

from __future__ import annotations

import re
from collections.abc import Iterator

from handrail.system.record import Record

_OPENING = re.compile(r"(`{3,})([^`]*)$|(~{3,})(.*)")


class Fence(Record):
    opening: str  # The line that opens it, trimmed.
    line: int
    lines: list[str]
    closed: bool


def read_fences(text: str) -> Iterator[Fence]:
    lines = text.split("\n")
    last_closer = max((n for n, line in enumerate(lines) if "-->" in line), default=-1)
    numbered = enumerate(lines)
    in_comment = False
    for index, line in numbered:
        opening = None if in_comment else _OPENING.match(line.strip())
        if opening:
            body, closed = _read_body(numbered, opening[1] or opening[3])
            yield Fence(line.strip(), index + 1, body, closed)
        else:
            in_comment = index < last_closer and _ends_in_comment(line, in_comment)


def _read_body(numbered: Iterator[tuple[int, str]], marker: str) -> tuple[list[str], bool]:
    body: list[str] = []
    for _, line in numbered:
        trimmed = line.strip()
        if trimmed.startswith(marker) and not trimmed.strip(marker[0]):
            return body, True
        body.append(line)
    return body, False


def _ends_in_comment(line: str, starts_in_comment: bool) -> bool:
    opener, closer = line.rfind("<!--"), line.rfind("-->")
    if opener > closer and line.count("`", 0, opener) % 2 == 0:
        return True
    return starts_in_comment and closer < 0
