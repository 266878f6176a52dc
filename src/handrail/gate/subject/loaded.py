"""The components that a host loads from outside the Standard's own places."""

from __future__ import annotations

from handrail.gate.subject.components import (
    Page,
    has_skill,
    is_component_file,
    read_page,
    read_skill,
)
from handrail.gate.subject.plugin import LoneSkill, Plugin
from handrail.gate.subject.tree import Tree
from handrail.system.tree_paths import leaf


def other_skills(plugin: Plugin) -> list[Page]:
    """Return a root `SKILL.md`, and the skills at declared paths."""
    if isinstance(plugin, LoneSkill):
        return []
    tree, paths = plugin.tree, plugin.declared_for("skills")
    folders = ["", *paths, *(child for path in paths for child in tree.folders(path))]
    seen = {_real(tree, skill.folder) for skill in plugin.skills} if folders[1:] else set()
    unseen = {_real(tree, folder): folder for folder in folders if has_skill(tree, folder)}
    return [read_skill(tree, folder) for real, folder in unseen.items() if real not in seen]


def other_pages(plugin: Plugin) -> list[Page]:
    """Return the commands in subfolders, and the commands and agents at declared paths."""
    if isinstance(plugin, LoneSkill):
        return []
    tree = plugin.tree
    seen = {page.file for page in (*plugin.commands, *plugin.agent_files, *plugin.skills)}
    paths = ["commands", *plugin.declared_for("commands"), *plugin.declared_for("agents")]
    files = (file for path in paths for file in (tree.walk(path) or [path]))
    pages = {file for file in files if file.endswith(".md") and is_component_file(file)} - seen
    return [read_page(tree, leaf(file), file) for file in sorted(pages) if tree.has(file)]


def _real(tree: Tree, folder: str) -> str:
    return tree.real(folder) if tree.links else folder
