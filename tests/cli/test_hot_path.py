"""Imports are what a hook costs, so the everyday paths must not load the slow modules."""

import json
import sys

import pytest

from tests.support.projects import ROOT, commit, write_files
from tests.support.running import payload, run
from tests.support.wiring import handlers

SLOW = {"dataclasses", "pathlib", "subprocess", "argparse", "typing", "platformdirs"}
SLOW |= {"bashlex", "regex", "yaml"}
REPORT = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); from handrail.cli.main import main; main();"
    "print(*sys.modules, file=sys.stderr)"
)
EVERYDAY = {
    "PreToolUse": ("claude-PreToolUse-Bash", {"tool_input": {"command": "git status | head"}}),
    "PostToolUse": ("claude-PostToolUse-Bash", {}),
    "PostToolUseFailure": ("claude-PostToolUseFailure-Bash", {}),
}


def loaded(hook, event):
    program = [sys.executable, "-I", "-S", "-c", REPORT, ROOT / "src"]
    done = run(hook, "--hook", stdin=json.dumps(event), cwd=event["cwd"], program=program)
    assert done.stdout == ""
    modules = set(done.stderr.split())
    assert "handrail.host.event" in modules
    return modules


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
