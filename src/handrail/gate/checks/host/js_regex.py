"""Whether JavaScript's `new RegExp(text)` would throw. Python's own syntax differs both ways."""

from __future__ import annotations

import re

_TOKEN = re.compile(
    r"""(?P<assertion>[$^|]|\\[bB])
    |(?P<set>\[(?:\\.|[^\\\]])*\])
    |(?P<lookbehind>\(\?<[=!])
    |(?P<group>\((?!\?)|\(\?(?:[=!]|<(?:[^\W\d]|\$)[\w$]*>|(?!-:)[ims]*(?:-[ims]*)?:))
    |(?P<close>\))
    |(?P<repeat>(?:[*+?]|\{(?P<low>[0-9]+)(?:,(?P<high>[0-9]*))?\})\??)
    |(?P<atom>\\.|[^\\[(])
    |(?P<stray>.)""",
    re.VERBOSE | re.DOTALL,
)
_SET_ITEM = r"(\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\.|.)"
_STRAYS = {
    "\\": "it ends in a backslash",
    "[": 'a "[" is never closed',
    "(": 'JavaScript has no group that starts as this "(?" does',
}


def problem_in(pattern: str) -> str | None:
    open_groups: list[str | None] = []
    can_repeat = False
    for token in _TOKEN.finditer(pattern):
        kind = token.lastgroup
        if kind == "stray":
            return _STRAYS[token[0]]
        if kind == "repeat" and not can_repeat:
            return f'"{token[0][:20]}" has nothing to repeat'
        if _is_backwards(token):
            return "a range runs backwards"
        if kind == "close" and not open_groups:
            return 'a ")" closes nothing'
        if kind in ("group", "lookbehind"):
            open_groups.append(kind)
        can_repeat = open_groups.pop() == "group" if kind == "close" else kind in ("atom", "set")
    return 'a "(" is never closed' if open_groups else None


def _is_backwards(token: re.Match[str]) -> bool:
    if token["high"]:
        return float(token["low"]) > float(token["high"])
    items = (token["set"] or "")[1:-1].removeprefix("^")
    ranges = re.findall(f"{_SET_ITEM}(?:-{_SET_ITEM})?", items, re.DOTALL)
    ends = ((_code(low), _code(high)) for low, high in ranges if high)
    return any(low is not None and high is not None and low > high for low, high in ends)


def _code(item: str) -> int | None:
    """Return the character that an item of a set stands for, where that is certain."""
    if len(item) > 2:
        return int(item[2:], 16)
    return None if len(item) == 2 and item[1].isalnum() else ord(item[-1])
