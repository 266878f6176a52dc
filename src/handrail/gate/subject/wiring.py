"""The hook definitions that a host would load, wherever the plugin keeps them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from handrail.gate.subject.declared import DeclaredPath, one_or_many
from handrail.gate.subject.tree import Tree
from handrail.gate.values import as_map, maps_in
from handrail.host.facts import CLAUDE, CODEX
from handrail.host.plugin_facts import DEFAULT_HOOKS, MANIFESTS
from handrail.system.record import Record
from handrail.validation.json_reader import JsonFile


class Wiring(Record):
    """One hooks file, or the hooks written in a manifest."""

    file: str
    hosts: frozenset[str]  # Those that load it.
    events: Mapping[str, Any]
    json: JsonFile | None = None  # None when it is inline.
    is_wrapped: bool = True  # Whether a "hooks" object is around the events.

    def handlers(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield each handler that is where it should be, with its event."""
        for event, groups in self.events.items():
            for group in maps_in(groups):
                for handler in maps_in(group.get("hooks")):
                    yield event, handler


def read_wirings(
    tree: Tree,
    targets: frozenset[str],
    manifests: Mapping[str, Mapping[str, Any]],
    declared: Iterable[DeclaredPath],
) -> list[Wiring]:
    # Codex falls back to Claude Code's manifest, and reads the default file only if none is named.
    codex_reads = CODEX if CODEX in manifests else CLAUDE
    readers = {host: targets & {host, CODEX if host == codex_reads else host} for host in MANIFESTS}
    is_replaced = manifests.get(codex_reads, {}).get("hooks") is not None
    files = {DEFAULT_HOOKS: targets - {CODEX} if is_replaced else targets}
    for each in declared:
        if each.key == "hooks" and each.path is not None:
            files[each.path] = files.get(each.path, frozenset()) | readers[each.host]
    wirings = [_from_file(tree, file, hosts) for file, hosts in files.items() if tree.has(file)]
    for host, manifest in manifests.items():
        for inline in maps_in(one_or_many(manifest.get("hooks"))):
            is_wrapped = "hooks" in inline
            events = as_map(inline["hooks"]) if is_wrapped else inline
            wirings.append(Wiring(MANIFESTS[host], readers[host], events, None, is_wrapped))
    return wirings


def _from_file(tree: Tree, file: str, hosts: frozenset[str]) -> Wiring:
    parsed = tree.json(file)
    return Wiring(file, hosts, as_map(as_map(parsed.value).get("hooks")), parsed)
