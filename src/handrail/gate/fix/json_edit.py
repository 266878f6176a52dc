"""Changing one string in JSON text, and leaving every other character as it was."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence

_TOKEN = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]')


def replace_string(text: str, under: Sequence[str], old: str, new: str, *, is_key: bool) -> str:
    """Replace each value, or key, `old` that the keys `under` lead to. `text` must be valid JSON.

    A key is left alone if the new one is taken, since one of the two values would be lost.
    """
    here = [(value, span) for value, span in _strings(text, list(under), is_key)]
    if is_key and any(value == new for value, _ in here):
        return text
    for value, (start, end) in reversed(here):
        if value == old:
            text = text[:start] + json.dumps(new, ensure_ascii=False) + text[end:]
    return text


def _strings(text: str, under: list[str], keys: bool) -> Iterator[tuple[str, tuple[int, int]]]:
    path: list[str] = []  # The current key of each open object.
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            path.append("")
        elif token[0] == "}":
            path.pop()
        else:
            value, is_key = json.loads(token[1]), token[2] is not None
            if is_key:
                path[-1] = value
            if is_key == keys and (path[:-1] if is_key else path) == under:
                yield value, token.span(1)
