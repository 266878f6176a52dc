"""dead-script: a task that no package.json, Makefile or justfile defines."""

from __future__ import annotations

import os

from handrail.memory.checks.problem import Problem, echo
from handrail.memory.evidence.locator import Locator
from handrail.system.tree_paths import inside
from handrail.validation.suggest import nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.memory.citations.citation import ScriptCall
    from handrail.memory.context import Context
    from handrail.memory.evidence.tasks import Tasks
    from handrail.memory.evidence.tree import Tree
    from handrail.memory.page import Page


def dead_scripts(context: Context) -> Iterator[Problem]:
    tasks: dict[Tree, Tasks] = {}
    for page in (page for page in context.pages if page.scripts):
        from handrail.memory.evidence.tasks import Tasks

        locator = Locator(page.source, context.forest)
        own = tasks.setdefault(locator.tree, Tasks(locator.tree, context.forest))
        for call in page.scripts:
            folder = None if context.deadline.passed() else _folder_of(call, locator)
            names = None if folder is None else own.names_if_missing(call, folder)
            if names is not None and _is_claimed(page, call):
                closest = _closest(call.name, names)
                hint = f" — nearest: {echo(closest)}" if closest else ""
                message = f"cites missing script: {echo(call.shown)}{hint}"
                details = {"nearest": closest} if closest else {}
                yield Problem(
                    message, page.place(call.start), call.shown, "undefined", False, details
                )


def _folder_of(call: ScriptCall, locator: Locator) -> str | None:
    """Return the folder that the task is asked for in. None if that is not in the project."""
    request = call.request
    folder = locator.folder_after((*call.moves, *filter(None, [request.directory])))
    if folder is not None and request.file:
        within = not os.path.isabs(request.file) and inside(request.file, folder)
        return folder if within else None
    return folder


def _is_claimed(page: Page, call: ScriptCall) -> bool:
    from handrail.memory.citations.shapes import may_be_made_up
    from handrail.memory.citations.wording import is_an_instruction

    clause = page.clause(call.start, call.start + len(call.name))
    return is_an_instruction(clause) and not may_be_made_up(call.name.replace(":", "-"))


def _closest(name: str, names: list[str]) -> str | None:
    """Prefer a slip of the pen, and then the shortest name that shares most of its words."""
    words = _words(name)
    related = [each for each in names if words & _words(each)]
    ranked = sorted(related, key=lambda each: (-len(words & _words(each)), len(each)))
    return nearest(name, names) or next(iter(ranked), None)


def _words(name: str) -> set[str]:
    return set(name.replace(":", " ").replace("-", " ").replace("_", " ").split())
