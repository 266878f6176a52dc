"""The component paths that a manifest or a catalogue entry declares."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from handrail.gate.values import as_map
from handrail.host.plugin_facts import COMPONENT_KEYS
from handrail.system.record import Record
from handrail.system.tree_paths import inside


class DeclaredPath(Record):
    host: str
    manifest: str | None  # None when a catalogue entry declares it.
    key: str
    written: str

    @property
    def path(self) -> str | None:
        return inside(self.written)


def declared_paths(
    host: str, manifest: str | None, data: Mapping[str, Any]
) -> Iterator[DeclaredPath]:
    values = {**as_map(data.get("experimental")), **data}
    for key in filter(values.__contains__, COMPONENT_KEYS[host]):
        value = values[key]
        if key == "commands" and isinstance(value, dict):
            value = [as_map(command).get("source") for command in value.values()]
        for item in one_or_many(value):
            if isinstance(item, str) and not _is_bundle_url(key, item):
                yield DeclaredPath(host, manifest, key, item)


def one_or_many(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_bundle_url(key: str, value: str) -> bool:
    return key == "mcpServers" and value.startswith(("https://", "http://"))
