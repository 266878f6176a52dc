"""Changing valid JSON as text, so that every character outside the change stays as it was.

A `path` is the keys and indexes that lead to an object or a list. New text copies the layout of its
neighbours. The text may start with a byte order mark and may have any line ends.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Union

Path = Sequence[Union[str, int]]

_SPACE = re.compile("[ \t\r\n\ufeff]*")
_LINE_START = re.compile(r"(\r\n|\r|\n)([ \t]*)\Z")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    key_end: int
    value_start: int
    end: int


class _Container(NamedTuple):
    start: int  # Just inside the opening bracket.
    end: int  # At the closing one.
    members: list[_Member]


class _Layout(NamedTuple):
    """The text before the first member, between two, after a key and after the last."""

    opening: str
    comma: str
    colon: str
    closing: str


def set_member(text: str, path: Path, key: str, value: Any, *, ascii_only: bool = False) -> str:
    """Give `key` a value. It keeps its place, or else comes last."""
    container, layout = _find(text, path)
    written = json.dumps(value, ensure_ascii=ascii_only)
    for member in container.members:
        if member.key == key:
            return text[: member.value_start] + written + text[member.end :]
    name = json.dumps(key, ensure_ascii=ascii_only)
    return _append(text, container, layout, name + layout.colon + written)


def remove_member(text: str, path: Path, key: str) -> str:
    """Remove `key` with its comma, if it is there."""
    container, _ = _find(text, path)
    members = container.members
    for index, member in enumerate(members):
        if member.key != key:
            continue
        if index > 0:
            return text[: members[index - 1].end] + text[member.end :]
        if len(members) > 1:
            return text[: member.start] + text[members[1].start :]
        return text[: container.start] + text[container.end :]
    return text


def append_object(
    text: str, path: Path, fields: Mapping[str, Any], *, ascii_only: bool = False
) -> str:
    """Add an object to the end of a list, laid out like the last object there."""
    container, layout = _find(text, path)
    siblings = (m for m in reversed(container.members) if text[m.value_start] == "{")
    models = (_scan(text, member.value_start) for member in siblings)
    model = next((model for model in models if model.members), _Container(0, 0, []))
    inner = _layout(text, model, layout)
    pairs = (
        inner.colon.join(json.dumps(part, ensure_ascii=ascii_only) for part in pair)
        for pair in fields.items()
    )
    written = "{" + inner.opening + inner.comma.join(pairs) + inner.closing + "}"
    return _append(text, container, layout, written)


def _append(text: str, container: _Container, layout: _Layout, written: str) -> str:
    if container.members:
        end = container.members[-1].end
        return text[:end] + layout.comma + written + text[end:]
    inside = layout.opening + written + layout.closing
    return text[: container.start] + inside + text[container.end :]


def _find(text: str, path: Path) -> tuple[_Container, _Layout]:
    container = _scan(text, _skip(text, 0))
    layout = _layout(text, container, _Layout("", ", ", ": ", ""))
    for step in path:
        member = next(member for member in container.members if member.key == step)
        container = _scan(text, member.value_start)
        layout = _layout(text, container, layout)
    return container, layout


def _scan(text: str, bracket: int) -> _Container:
    members: list[_Member] = []
    position = _skip(text, bracket + 1)
    while text[position] not in "]}":
        key, key_end, value_start = len(members), position, position
        if text[bracket] == "{":
            key, key_end = _DECODER.raw_decode(text, position)
            value_start = _skip(text, _skip(text, key_end) + 1)
        end = _DECODER.raw_decode(text, value_start)[1]
        members.append(_Member(key, position, key_end, value_start, end))
        position = _skip(text, end)
        if text[position] == ",":
            position = _skip(text, position + 1)
    return _Container(bracket + 1, position, members)


def _skip(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _layout(text: str, container: _Container, outer: _Layout) -> _Layout:
    """Read a container's layout. What it cannot show follows from the one around it."""
    members = container.members
    if not members:
        return _one_level_in(outer)
    last = members[-1]
    opening = text[container.start : members[0].start]
    colon = text[last.key_end : last.value_start] or outer.colon
    if len(members) > 1:
        comma = text[members[-2].end : last.start]
    elif line_start := _LINE_START.search(opening):
        comma = "," + line_start[0]
    else:
        comma = _inline_comma(colon)
    return _Layout(opening, comma, colon, text[last.end : container.end])


def _one_level_in(outer: _Layout) -> _Layout:
    inside, outside = _LINE_START.search(outer.opening), _LINE_START.search(outer.closing)
    if inside is None:
        return _Layout("", _inline_comma(outer.colon), outer.colon, "")
    step = inside[2].removeprefix(outside[2] if outside else "")
    return _Layout(inside[0] + step, "," + inside[0] + step, outer.colon, inside[0])


def _inline_comma(colon: str) -> str:
    return "," if colon.endswith(":") else ", "
