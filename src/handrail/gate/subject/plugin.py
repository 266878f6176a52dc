"""The context that every check reads. Each part is loaded once, when it is first asked for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from handrail.gate.standard import CHAIN_CONTRACT, LIBRARY, SKIPPED_FOLDERS
from handrail.gate.subject import components
from handrail.gate.subject.catalogue import Catalogue, Entry, read_catalogues
from handrail.gate.subject.components import Page
from handrail.gate.subject.config import read_config
from handrail.gate.subject.declared import DeclaredPath, declared_paths
from handrail.gate.subject.tree import Tree
from handrail.gate.subject.wiring import Wiring, read_wirings
from handrail.gate.values import as_list, as_map
from handrail.host.facts import CLAUDE, CODEX
from handrail.host.plugin_facts import DEFAULT_HOOKS, MANIFESTS, MCP_FILE, ROOT_HOOKS
from handrail.system.tree_paths import leaf
from handrail.validation.config import Settings
from handrail.validation.yaml_reader import YamlDocument, parse_yaml

Listing = tuple[str, Entry]  # A host, and an entry of its catalogue.


class Plugin:
    """`listings` are the entries that name it in a marketplace around it.

    `member_manifests` are those of its own catalogue's members by position, where they are known.
    """

    def __init__(
        self,
        tree: Tree,
        listings: Sequence[Listing] = (),
        member_manifests: Mapping[int, Mapping[str, Any]] | None = None,
    ) -> None:
        self.tree = tree
        self.member_manifests = member_manifests or {}
        self._outer_listings = listings

    @cached_property
    def config(self) -> Settings:
        return read_config(self.tree)

    @cached_property
    def library(self) -> dict[str, Any] | None:
        """`library.json`, if it is a JSON object."""
        value = self.tree.json(LIBRARY).value
        return value if isinstance(value, dict) else None

    def declares(self, key: str) -> Any:
        return as_map(self.library).get(key)

    @cached_property
    def agent_targets(self) -> list[Any]:
        return as_list(self.declares("agent-targets"))

    @cached_property
    def manifests(self) -> dict[str, dict[str, Any]]:
        """The native manifests that are JSON objects, by host."""
        values = {host: self.tree.json(file).value for host, file in MANIFESTS.items()}
        return {host: value for host, value in values.items() if isinstance(value, dict)}

    @cached_property
    def catalogues(self) -> dict[str, Catalogue]:
        return read_catalogues(self.tree)

    @cached_property
    def listings(self) -> list[Listing]:
        own = [(host, e) for host, each in self.catalogues.items() for e in each.entries]
        return [*self._outer_listings, *((host, e) for host, e in own if e.folder == "")]

    @cached_property
    def targets(self) -> frozenset[str]:
        """The hosts that it is meant for."""
        hosts = {host for host, _ in self.listings}
        hosts.update(h for h, f in MANIFESTS.items() if self.tree.has(f) or h in self.agent_targets)
        return frozenset(hosts if CODEX in hosts else {CLAUDE})

    @cached_property
    def declared(self) -> list[DeclaredPath]:
        sources: list[tuple[str, str | None, Mapping[str, Any]]] = [
            *((host, MANIFESTS[host], data) for host, data in self.manifests.items()),
            *((host, None, entry.data) for host, entry in self.listings),
        ]
        return [path for source in sources for path in declared_paths(*source)]

    def declared_for(self, key: str, host: str | None = None) -> list[str]:
        """Return the tree paths that are declared under a key, for one host or for any."""
        paths = (d.path for d in self.declared if d.key == key and host in (None, d.host))
        return list(dict.fromkeys(path for path in paths if path is not None))

    @cached_property
    def files(self) -> list[str]:
        """Every file outside the skipped folders."""
        return self.tree.walk("", lambda folder: leaf(folder) in SKIPPED_FOLDERS)

    @cached_property
    def skills(self) -> list[Page]:
        return components.read_skills(self.tree, "skills")

    @cached_property
    def agent_files(self) -> list[Page]:
        return components.read_agent_files(self.tree)

    @cached_property
    def subagents(self) -> list[Page]:
        return [page for page in self.agent_files if components.is_component_file(page.file)]

    @cached_property
    def commands(self) -> list[Page]:
        return components.read_flat(self.tree, "commands")

    @cached_property
    def workflows(self) -> list[Page]:
        return components.read_flat(self.tree, "_workflows")

    @cached_property
    def public_pages(self) -> list[Page]:
        files = self.tree.walk("docs", lambda folder: folder == "docs/internal")
        pages = (file for file in files if file.endswith(".md"))
        return [components.read_page(self.tree, file, file, repair=False) for file in pages]

    @cached_property
    def servers(self) -> dict[str, Any]:
        return server_map(self.tree.json(MCP_FILE).value) or {}

    @cached_property
    def hooks_file(self) -> str:
        """The one hooks file that the Standard speaks of."""
        has = self.tree.has
        is_at_root = has(LIBRARY) and has(ROOT_HOOKS) and not has(DEFAULT_HOOKS)
        return ROOT_HOOKS if is_at_root else DEFAULT_HOOKS

    @cached_property
    def wirings(self) -> list[Wiring]:
        return read_wirings(self.tree, self.targets, self.manifests, self.declared)

    @cached_property
    def chain_contract(self) -> YamlDocument | None:
        file = self.tree.text(CHAIN_CONTRACT)
        if file.missing:
            return None
        return YamlDocument(problem=file.problem) if file.problem else parse_yaml(file.text)


class LoneSkill(Plugin):
    """A folder that is one skill."""

    @cached_property
    def skills(self) -> list[Page]:
        return [components.read_skill(self.tree, "")]

    @cached_property
    def agent_files(self) -> list[Page]:
        return []

    @cached_property
    def commands(self) -> list[Page]:
        return []


def server_map(value: object) -> dict[str, Any] | None:
    """Return the MCP servers of a parsed file, which may leave out the `mcpServers` wrapper."""
    if not isinstance(value, dict):
        return None
    if "mcpServers" in value:
        return value["mcpServers"] if isinstance(value["mcpServers"], dict) else None
    return value if all(isinstance(server, dict) for server in value.values()) else None
