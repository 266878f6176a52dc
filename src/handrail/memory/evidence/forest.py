"""Every checkout that one run looks at, so that each is listed and walked only once."""

from __future__ import annotations

import os
from functools import cached_property

from handrail.memory.deadline import Deadline
from handrail.memory.evidence.tree import Tree
from handrail.system.paths import is_within
from handrail.system.repository import checkout_at, project_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.memory.evidence.history import History
    from handrail.repos.discovery import Workspace


class Forest:
    """`main` is the project that holds `start`, the session's folder."""

    def __init__(self, start: str, deadline: Deadline) -> None:
        self.start, self.deadline = start, deadline
        self._trees: dict[str, Tree] = {}
        self._holders: dict[str, Tree] = {}
        self._histories: dict[str, History] = {}
        self.main = self.at(project_root(start))

    def at(self, root: str) -> Tree:
        if root not in self._trees:
            self._trees[root] = Tree(root, self.deadline)
        return self._trees[root]

    def holding(self, folder: str) -> Tree:
        """Return the tree that an absolute folder belongs to."""
        if folder not in self._holders:
            root = project_root(folder)
            loose = checkout_at(root) is None and is_within(folder, self.main.root)
            self._holders[folder] = self.main if loose else self.at(root)
        return self._holders[folder]

    def history(self, tree: Tree) -> History:
        if tree.root not in self._histories:
            from handrail.memory.evidence.history import History

            self._histories[tree.root] = History(tree)
        return self._histories[tree.root]

    @cached_property
    def workspace(self) -> Workspace:
        from handrail.repos.discovery import open_workspace

        return open_workspace(self.start)

    @cached_property
    def neighbours(self) -> list[Tree]:
        """The workspace's own folder, and its other repos."""
        here = self.workspace.here
        roots = [self.workspace.root, *(r.path for r in self.workspace.repos if r is not here)]
        return [self.at(root) for root in roots if root != self.main.root]

    @cached_property
    def worktrees(self) -> list[Tree]:
        """The project's other work trees."""
        from handrail.repos.root import linked_worktrees

        checkout = checkout_at(self.main.root)
        roots = [checkout.main_root, *linked_worktrees(checkout.common_dir)] if checkout else []
        return [self.at(root) for root in roots if root != self.main.root and os.path.isdir(root)]
