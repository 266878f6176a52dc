"""The `workspace-status` hook: a summary for the model, and any alarms for the user too."""

from __future__ import annotations

import os

from handrail.host import facts
from handrail.repos.discovery import open_workspace
from handrail.repos.root import find_root, start_directory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.host.event import Event
    from handrail.host.reply import Reply
    from handrail.repos.discovery import Workspace


def handle(event: Event) -> Reply | None:
    if event.name != facts.SESSION_START:
        return None
    workspace = open_workspace(start_directory(event.cwd))
    if not workspace.repos or not workspace.settings["enabled"]:
        return None
    return _report(workspace, event.cwd)


def _report(workspace: Workspace, cwd: str) -> Reply | None:
    from handrail.host.reply import Reply
    from handrail.validation.finding import ERROR
    from handrail.workspace.output.summary import Summary
    from handrail.workspace.survey import AT_SESSION_START, survey

    found = survey(workspace, AT_SESSION_START)
    # After a compaction, the agent's shell may be anywhere.
    cwd = os.path.realpath(cwd)
    is_lost = cwd != workspace.start and find_root(cwd) != workspace.root
    summary = Summary(found, workspace.root if is_lost else None)
    if not found.described and not summary.findings:  # Only ledgers, and nothing is waiting.
        return None
    rules = {finding.rule for finding in summary.findings if finding.severity == ERROR}
    return Reply(
        context=summary.text(for_model=True), message=summary.for_user(), rules=tuple(sorted(rules))
    )
