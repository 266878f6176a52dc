"""An import, as either language's scanner reports it."""

from __future__ import annotations

from typing import NamedTuple


class Import(NamedTuple):
    """A tuple, since a cache stores thousands of them as JSON lists."""

    line: int
    spec: str  # `./money.js`, `a.b` or `..a`
    names: str = ""  # What follows `import` in a Python `from`, separated by spaces.
    deferred: bool = False  # A Python import that does not start its line.
    wrapped: bool = False  # Whether the names run over several lines.
