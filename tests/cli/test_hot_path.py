"""Imports are what a hook costs, so the everyday paths must not load the slow modules."""

import pytest

from tests.support.imports import loaded
from tests.support.projects import ROOT, commit, write_files
from tests.support.running import payload
from tests.support.wiring import handlers

SLOW = {"dataclasses", "pathlib", "subprocess", "argparse", "typing", "platformdirs"}
SLOW |= {"bashlex", "regex", "yaml"}
EVERYDAY = {
    "PreToolUse": ("claude-PreToolUse-Bash", {"tool_input": {"command": "git status | head"}}),
    "PostToolUse": ("claude-PostToolUse-Bash", {}),
    "PostToolUseFailure": ("claude-PostToolUseFailure-Bash", {}),
}


@pytest.mark.parametrize(("event", "hook"), [(e, h) for e, h in handlers() if e in EVERYDAY])
def test_a_tool_call_in_a_guarded_project(event, hook, project):
    commit(project, {".send-chokepoint.json": {"sender": None}})
    write_files(project, {".handrail.json": {"prose-smell": {"enabled": True}}})
    name, changes = EVERYDAY[event]
    assert loaded(hook, payload(name, project, **changes)) & SLOW == set()


@pytest.mark.parametrize("hook", [hook for event, hook in handlers() if event == "SessionStart"])
def test_session_start_with_nothing_to_check(hook, project):
    commit(project, {"app.py": ""})
    assert loaded(hook, payload("claude-SessionStart", project)) & SLOW == set()


def test_every_init_file_is_empty():
    assert [str(p) for p in (ROOT / "src").rglob("__init__.py") if p.read_text().strip()] == []
