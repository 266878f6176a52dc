"""Compiling a pattern when it is first needed. All of them together would take a hook 25 ms."""

from __future__ import annotations

import re


def caseless(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)  # `re` remembers it.
