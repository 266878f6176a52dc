"""The table of mail providers, which `providers.json` holds.

In a path, `*` is one segment and `**` any number. A host's `*` is any text. Patterns for a
request's text are regular expressions that ignore case.
"""

from __future__ import annotations

import os

from handrail.system import quickjson
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence


class Provider(Record):
    name: str
    hosts: Sequence[str]
    sends: Sequence[str] = ()
    sends_and_reads: Sequence[str] = ()  # Paths that code may name for a GET as well.
    sends_if: Mapping[str, str] = {}  # Paths that send only if the request holds a pattern.
    test_switch: str | None = None  # The vendor's own way to accept a message and drop it.
    words: Sequence[str] = ()  # Names that mean mail and nothing else, in an MCP tool's name.


def _load() -> tuple[Provider, ...]:
    with open(os.path.join(os.path.dirname(__file__), "providers.json"), "rb") as stream:
        return tuple(Provider(**row) for row in quickjson.loads(stream.read().decode()))


PROVIDERS = _load()
